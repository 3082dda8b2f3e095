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
        note = " ".join(finding(verdict, found) for verdict in found["verdicts"][:LIKEST])
        stretches = [{**s, "author": s.get("author") or "(declined)"} for s in found["stretches"]]
        brief = [column for column in columns if column not in ("start", "end", "best")]
        title, rows = f"Stretches by {method}", _rows(stretches, columns)
        yield Table(f"stretches/{name}", title, columns, rows, note=note, brief=brief)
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


def finding(verdict: Mapping[str, Any], found: Mapping[str, Any]) -> str:
    """One text's outcome in plain words. `found` is the method's part of the results."""
    name, count = verdict["document"], verdict["voices"]
    stretches = [stretch for stretch in found["stretches"] if stretch["document"] == name]
    changes = f"{len(stretches) - 1} change{'s' * (len(stretches) != 2)}"
    if "authors" in found:
        named = list(dict.fromkeys(s["author"] for s in stretches if s["author"]))
        if not named:
            return f"No part of '{name}' can be given to a candidate."
        if len(stretches) == 1:
            return f"'{name}' reads as {named[0]} throughout.{_nearest_miss(verdict)}"
        rest = "" if all(s["author"] for s in stretches) else "; some stretches are given to no one"
        return f"'{name}' has {changes}, and reads as {', '.join(named)}{rest}."
    if count is None:
        return f"'{name}' is too short to tell."
    if count == 1:
        return f"No part of '{name}' stands clearly apart from the rest.{_nearest_miss(verdict)}"
    return f"'{name}' has {count} voices and {changes}: of author, or else of genre or subject."


def _nearest_miss(verdict: Mapping[str, Any]) -> str:
    if not (miss := verdict.get("nearest_miss")):
        return ""
    words = [f"{change['word']:,}" for change in miss["changes"]]
    place = f"word {words[0]}" if len(words) == 1 else f"words {', '.join(words)}"
    return f" The strongest sign of a change, too weak to count as one, is at {place}."
