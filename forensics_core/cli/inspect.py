"""The `inspect` command."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from forensics_core.cli.commands import Json, command

SHOWN_DUPLICATES = 10
SHOWN_TEXTS = 40


@command
def inspect(
    corpus: Annotated[Path, Argument(help="A folder, file, manifest, table or zip.")],
    everything: Annotated[bool, Option("--all", help="List every text and duplicate.")] = False,
    encoding: Annotated[str | None, Option(help="Of plain text; else detected.")] = None,
    keep_gutenberg: Annotated[
        bool, Option("--keep-gutenberg", help="Keep Project Gutenberg's header and licence.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show a corpus's authors, lengths, encodings, duplicates and other trouble."""
    from forensics_core.cli import terminal
    from forensics_core.inspection import summary as inspection

    found = inspection.inspect(corpus, encoding=encoding, keep_gutenberg=keep_gutenberg)
    if as_json:
        terminal.show_json(found.plain())
        return
    authors, documents, copies, warnings = found.tables.values()
    if not everything and (more := len(copies.rows[SHOWN_DUPLICATES:])):
        note = f"... and {more:,} more; --all lists them."
        copies = replace(copies, rows=copies.rows[:SHOWN_DUPLICATES], note=note)
    # With no authors to sum over, the texts themselves are the summary.
    listed = everything or (len(authors.rows) == 1 and len(documents.rows) <= SHOWN_TEXTS)
    shown = [authors, *[documents] * listed, *[copies] * bool(copies.rows), warnings]
    terminal.show_tables(shown, most=None)
