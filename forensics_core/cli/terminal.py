"""Prints results to standard output, and all else to standard error. Users' text stays text."""

import json
import os
import re
import sys
import time
import traceback as tracebacks
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from forensics_core.errors import InputError, PluginError
from forensics_core.reporting.wording import series
from forensics_core.runtime import Progress
from forensics_core.tables import SHOWN_ROWS, Table, printable, shown

if TYPE_CHECKING:
    from rich.console import Console

    from forensics_core.reporting.blocks import Story

SHOWN_WARNINGS = 10
SCREEN, FEWEST_ROWS, TABLE_LINES = 24, 12, 12
"""Lines of the smallest screen, rows that tables get even there, and the room for one more."""
PATIENCE = 1.0
"""Seconds before progress is shown."""
LOG_EVERY = 15.0
"""Seconds between lines of progress where there is no terminal to draw a bar on."""


def say(text: str) -> None:
    print(printable(text, keep="\n"), file=sys.stderr)


def message(error: Exception) -> str:
    if isinstance(error, InputError | PluginError | ConnectionError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        place = f" ('{error.filename}')" if error.filename else ""
        return f"{error.strerror}{place}. Check the path, its permissions and the room on the disk."
    if isinstance(error, MemoryError):
        return "The job ran out of memory. Use fewer or shorter texts, or fewer --jobs."
    return f"{type(error).__name__}: {error}. Run again with --debug to see where."


def complain(error: Exception, *, traceback: bool) -> None:
    if traceback:
        say("".join(tracebacks.format_exception(error)))
    say(f"Error: {message(error)}")


def show_warnings(warnings: list[Mapping[str, Any]]) -> None:
    for warning in warnings[:SHOWN_WARNINGS]:
        say(f"Warning: {warning['message']}")
    if len(warnings) > SHOWN_WARNINGS:
        say(f"{len(warnings) - SHOWN_WARNINGS} more warnings are in the results.")


def write(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        _hang_up()


def _hang_up() -> None:
    """The reader has seen enough, as `head` does. That is no failure: the rest goes nowhere."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


@contextmanager
def prints_aside() -> Iterator[None]:
    """Send what plugins print to standard error, from worker processes too."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def show_finding(story: "Story", tables: Iterable[Table]) -> None:
    """The finding's words, then as much of its tables, or else of the main ones, as fits."""
    from rich.text import Text

    from forensics_core.cli.layout import said

    console = _console()
    lines, own = said(story.finding)
    wanted = own or [table for table in tables if table.main]
    console.print(Text(printable(story.question), "bold"), end="\n\n")
    room = max(console.height, SCREEN) if sys.stdout.isatty() else 2 * SCREEN
    for line in map(printable, lines):
        console.print(Text(line))
        room -= len(line) // min(console.width, 100) + 1
    wanted = [replace(t, note="") if any(t.note in line for line in lines) else t for t in wanted]
    fitting = max(room // TABLE_LINES, 1)
    printed, rest = wanted[:fitting], wanted[fitting:]
    # Each table needs lines for its title, heading and note, and the command for its last words.
    each = (room - 4) // max(len(printed), 1) - 6
    show_tables(printed, max(each, FEWEST_ROWS // max(len(printed), 1)))
    if names := [f"{table.name}.csv" if table.name else table.title for table in rest]:
        console.print(Text(printable(f"No room here for {series(names)}.")))


def show_tables(tables: Iterable[Table], most: int | None = SHOWN_ROWS) -> None:
    from rich.console import Group
    from rich.text import Text

    from forensics_core.cli.layout import fitted

    console = _console()
    for table in tables:
        wanted = table.brief or table.columns
        filled = {at: number for at, number in table.filled(most) if table.columns[at] in wanted}
        headings = [shown(table.columns[at]) for at in filled]
        rows = [[shown(row[at]) for at in filled] for row in table.rows[:most]]
        where = f"{printable(table.name)}.csv" if table.name else "the report"
        if table.title:
            console.print(Text(printable(table.title), "bold"))
        if filled:
            console.print(Group(*fitted(console, headings, rows, list(filled.values()))))
        if len(rows) < len(table.rows):
            console.print(Text(f"... {len(table.rows) - len(rows):,} more in {where}"))
        elif table.brief:
            console.print(Text(f"More columns are in {where}"))
        if table.note:
            console.print(Text(printable(table.note)))
        console.print()


def _console() -> "Console":
    from rich.console import Console

    class Output(Console):
        def on_broken_pipe(self) -> None:
            _hang_up()

    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    # In a pipe or a file every row and paragraph stays on one line, for grep.
    return Output(width=None if sys.stdout.isatty() else 10_000)


def json_text(text: str) -> str:
    """JSON in ASCII, which any console or pipe carries and no terminal acts on."""
    return re.sub("[^\n -~]+", lambda match: json.dumps(match[0])[1:-1], text) + "\n"


def show_json(data: object) -> None:
    write(json.dumps(data, indent=1, default=str) + "\n")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Shows work that takes a while: as a bar on a terminal, else as an occasional line."""
    last, bar = time.monotonic(), None
    with ExitStack() as stack:

        def step(label: str, done: int, total: int) -> None:
            nonlocal last, bar
            waited = time.monotonic() - last
            if not sys.stderr.isatty():
                if waited > LOG_EVERY:
                    last += waited
                    say(f"{label}: {done} of {total}")
            elif waited > PATIENCE:
                bar = bar or stack.enter_context(_bar())
                bar.update(
                    bar.task_ids[0], description=printable(label), completed=done, total=total
                )

        yield step


def _bar() -> Any:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("")
    return bar
