"""The tables of `reuse`."""

from collections.abc import Iterator, Sequence

from forensics_core import Result, Table

_SHOWN_TEXT = 40  # Characters of a passage in a table.


def tables(result: Result) -> Iterator[Table]:
    passages = sorted(result["passages"], key=lambda p: (p["boilerplate"], -p["matched_words"]))
    documents = sorted(result["documents"], key=lambda d: -(d["copied_share"] or 0))
    columns: Sequence[str] = (
        *("document", "start", "end", "source", "source_start", "source_end"),
        *("words", "matched_words", "verbatim", "boilerplate"),
    )
    rows = [(*(p[c] for c in columns), _opening(p["text"])) for p in passages]
    title = "Shared passages, longest first"
    stock = ["boilerplate"] * any(p["boilerplate"] for p in passages)
    brief = ("document", "source", "words", "verbatim", *stock, "begins")
    yield Table("passages", title, (*columns, "begins"), rows, main=bool(rows), brief=brief)
    columns = ("document", "words", "copied_share", "boilerplate_share", "main_source")
    rows = [tuple(document[column] for column in columns) for document in documents]
    yield Table("documents", "Copied shares", columns, rows, note=result["search"]["summary"])


def _opening(text: str) -> str:
    return " ".join(text[: 4 * _SHOWN_TEXT].split())[:_SHOWN_TEXT]
