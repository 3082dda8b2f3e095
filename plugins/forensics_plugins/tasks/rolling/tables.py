"""The tables of `rolling`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from forensics_core import Result, Table, file_name
from forensics_plugins.preparation.tables import preparation_tables

LIKEST = 10
"""Passages listed for each text as most like the marked ones."""

PLACE = ("document", "start", "end", "word_start", "word_end")


def tables(result: Result) -> Iterator[Table]:
    for method, found in result["methods"].items():
        name, named = file_name(method), "authors" in found
        facts = ("author", "named", "best") if named else ("cluster", "flagged", "strangeness")
        columns: tuple[str, ...] = (*PLACE, *facts, "opening")
        stretches = [{**s, "author": s.get("author") or "(declined)"} for s in found["stretches"]]
        title, rows = f"Stretches by {method}", _rows(stretches, columns)
        yield Table(f"stretches/{name}", title, columns, rows)
        marked = ("marked", "likeness") if any(text["copied"] for text in result["texts"]) else ()
        if marked:
            columns = (*PLACE, "likeness", "opening")
            title = f"Most like the copied passages, by {method}"
            yield Table(f"like-copied/{name}", title, columns, _rows(found["like_copied"], columns))
        columns = (*PLACE, *(("best", "author", "reason", "alone") if named else facts), *marked)
        authors = found.get("authors", [])
        rows = [
            (*row, *(segment["scores"].get(author) for author in authors))
            for row, segment in zip(
                _rows(found["segments"], columns), found["segments"], strict=True
            )
        ]
        title = f"Windows by {method}"
        yield Table(f"segments/{name}", title, (*columns, *authors), rows, main=False)
    yield from preparation_tables(result)


def _rows(entries: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> list[tuple[Any, ...]]:
    return [tuple(map(entry.get, columns)) for entry in entries]
