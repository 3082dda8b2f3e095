"""The commands that write and run a task file."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from forensics_core.cli.commands import carried_out, command


@carried_out
def run(task: Annotated[Path, Argument(help="A TOML task file.")]) -> Path:
    """Run a task file."""
    return task


@command
def init(
    path: Annotated[Path, Argument(help="The file to write.")] = Path("task.toml"),
    task: Annotated[str, Option(help="The task that it starts with.")] = "attribute",
) -> None:
    """Write a commented task file."""
    from forensics_core.cli.terminal import say
    from forensics_core.runner.template import init

    written = init(path, task)
    say(f"Wrote {written}. Edit its [corpus] paths, then: forensics run {written}")
