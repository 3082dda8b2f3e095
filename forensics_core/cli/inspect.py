"""The `inspect` command."""

import re
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from forensics_core.cli.commands import Json, command

SHOWN_DUPLICATES = 10
SHOWN_TEXTS = 40


@command
def inspect(
    corpus: Annotated[Path, Argument(help="A folder, file, table, mailbox, chat or zip.")],
    everything: Annotated[bool, Option("--all", help="List every text and duplicate.")] = False,
    text: Annotated[
        bool, Option("--text", help="Show each text exactly as it will be analysed.")
    ] = False,
    sender: Annotated[
        list[str] | None, Option(help="Only this sender's texts. May be repeated.")
    ] = None,
    since: Annotated[str | None, Option(help="Only texts from this date on: 2021-03-31.")] = None,
    before: Annotated[str | None, Option(help="Only texts before this date.")] = None,
    text_column: Annotated[str | None, Option(help="The heading of a table's texts.")] = None,
    author_column: Annotated[str | None, Option(help="The heading of a table's authors.")] = None,
    encoding: Annotated[str | None, Option(help="Of plain text; else detected.")] = None,
    keep_gutenberg: Annotated[
        bool, Option("--keep-gutenberg", help="Keep Project Gutenberg's header and licence.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show a corpus's authors, lengths, encodings, duplicates and other trouble."""
    from forensics_core.cli import terminal

    options: dict[str, Any] = {"senders": sender or (), "since": since, "before": before}
    options |= {"text_column": text_column, "author_column": author_column}
    options |= {"encoding": encoding, "keep_gutenberg": keep_gutenberg}
    if text:
        _show_texts(corpus, options, as_json)
        return
    from forensics_core.inspection import summary

    found = summary.inspect(corpus, **options)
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


def _show_texts(corpus: Path, options: dict[str, Any], as_json: bool) -> None:
    from forensics_core.cli import terminal
    from forensics_core.documents import Notice
    from forensics_core.inspection.loading import load
    from forensics_core.runner.results import FORMAT_VERSION
    from forensics_core.runtime import Runtime, running
    from forensics_core.tables import printable

    with running(Runtime(notices=(notices := list[Notice]()))):
        documents = load(corpus, skip_unreadable=True, **options)
    if as_json:
        texts = [
            {"document": d.name, "author": d.author, "columns": dict(d.columns), "text": d.text}
            for d in documents
        ]
        warnings = list(map(asdict, notices))
        terminal.show_json(
            {"format_version": FORMAT_VERSION, "documents": texts, "warnings": warnings}
        )
        return
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    for document in documents:
        about = filter(None, (document.name, document.author, document.columns.get("date")))
        lines = printable(re.sub(r"\r\n?", "\n", document.text), keep="\n\t")
        terminal.write(f"==> {printable(' | '.join(about))} <==\n{lines}\n\n")
    for notice in notices:
        terminal.say(f"Warning: {notice.message}")
