"""The `demo` and `report` commands."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from forensics_core.cli.commands import carried_out, command


class Demo(StrEnum):
    sample = "sample"
    federalist = "federalist"


@command
def report(
    folder: Annotated[Path, Argument(help="A folder of results.")],
    colour_by: Annotated[
        str | None, Option("--colour-by", "--color-by", help="A manifest column for the pictures.")
    ] = None,
) -> None:
    """Draw report.html again from stored results."""
    from forensics_core.cli.terminal import say
    from forensics_core.runner import results

    say(f"Wrote {results.report(folder, colour_by=colour_by)}")


@carried_out
def demo(
    case: Annotated[Demo, Argument(help="The bundled case, or one to download.")] = Demo.sample,
    source: Annotated[
        str | None,
        Option(
            "--source",
            "--url",
            envvar="FORENSICS_FEDERALIST_URL",
            help="The address or path of Project Gutenberg's Federalist file.",
        ),
    ] = None,
    folder: Annotated[
        Path | None,
        Option(help="Put the case's texts here. The Federalist's otherwise go to federalist-case."),
    ] = None,
) -> Path:
    """Run the bundled sample case, or the Federalist papers."""
    from forensics_core.cli.terminal import say
    from forensics_core.demo import INTRODUCTION, SAMPLE_TASK, copy_sample

    if case is Demo.sample:
        say(INTRODUCTION)
        return copy_sample(folder) if folder else SAMPLE_TASK
    from forensics_core.demo.federalist import ADDRESS, federalist

    folder = folder or Path("federalist-case")
    task = federalist(folder, source or ADDRESS)
    say(f"The papers are in {folder}. Scholars give all twelve disputed ones to Madison.\n")
    return task
