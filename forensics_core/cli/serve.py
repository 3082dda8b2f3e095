"""The `serve` command."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from forensics_core.cli.commands import command


@command
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 0,
    folder: Annotated[Path, Option(help="Where cases are kept.")] = Path("~/forensics-cases"),
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Open a page in the browser, to go from files to a report."""
    from forensics_core.cli.terminal import say
    from forensics_core.web import server

    say(f"Cases are kept in {folder}. Leave this window open; Ctrl-C stops the page.")
    with suppress(KeyboardInterrupt):
        server.serve(folder, port, browser=not no_browser)
