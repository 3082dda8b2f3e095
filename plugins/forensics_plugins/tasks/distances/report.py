"""The report of `distances`."""

from collections.abc import Mapping, Sequence
from typing import Any

from forensics_core import (
    Block,
    Figure,
    Fold,
    Later,
    Result,
    Story,
    Table,
    count,
    drawing,
    either,
    file_name,
    plots,
    printable,
    series,
    whole_name,
)

NONE = "(none)"
LIMITS = (
    "A distance means something only beside other distances of the same method and corpus.",
    "Texts are also near through topic, genre, date, length or copying. Nearness alone does not "
    "show a common author.",
)


def story(result: Result) -> Story:
    names, methods, nearest = result["documents"], list(result["methods"]), result.tables["nearest"]
    finding = f"{count(len(names), 'text')} were measured against each other."
    if rows := [row for row in nearest.records() if row["method"] == methods[0]]:
        pair = min(rows, key=lambda row: float(row["distance"] or 0))
        finding += (
            f" By {methods[0]}, the nearest two are {pair['document']} and {pair['nearest']}."
        )
    authors = labels(result, names).get("author")
    if authors and rows:
        finding += _by_author(dict(zip(names, authors, strict=True)), rows)
    if len(names) == 2:
        finding += " With only two texts there is nothing to judge their distance by."
    order = sorted(range(len(names)), key=lambda at: authors[at] if authors else "")
    maps = Later(
        lambda: either("Method", {m: heat_map(result, m, order, authors) for m in methods})
    )
    return Story(
        "How far apart are these texts?",
        [finding],
        LIMITS,
        [maps, Fold(nearest.title, [nearest], open=len(nearest.rows) <= 30)],
    )


def _by_author(authors: Mapping[Any, str], rows: Sequence[Mapping[str, Any]]) -> str:
    pairs = [(r["document"], r["nearest"]) for r in rows if authors[r["document"]] != NONE]
    if len({authors[text] for text, _ in pairs}) < 2:
        return ""
    apart = [a for a, b in pairs if authors[a] != authors[b]]
    if not apart:
        return " Every labelled text is nearest to one by its own author."
    return (
        f" Of {len(pairs):,} labelled texts, {len(pairs) - len(apart):,} are nearest to one by "
        f"their own author. That is not so for {series(apart)}."
    )


def too_long(names: Sequence[str]) -> bool:
    """Whether a heat map or a map would have to cut any of them."""
    return any(drawing.label(name, 22) != printable(name) for name in names)


def heat_map(
    result: Result, method: str, order: Sequence[int], groups: Sequence[str] | None
) -> list[Block]:
    """With a key, where the names do not fit beside the rows."""
    names, key = result["documents"], []
    caption = (
        f"Distances by {method}, from each text (rows) to each other (columns, in that order)."
    )
    if len(names) > plots.LABELLED:
        step = -(-len(names) // plots.PIXELS)
        caption += f" Only one text in {step} is drawn." * (step > 1)
        caption += " There is no room to name each: the results' folder distances has every figure."
    elif too_long(names):
        rows = [(place, names[text]) for place, text in enumerate(order, 1)]
        names, key = ["text"] * len(names), [Table("", "", ("number", "text"), rows)]
    picture = plots.distance_map(result.matrix(method), order, names, groups)
    return [Figure(f"distances-{file_name(method)}", caption, picture), *key]


def labels(result: Result, names: Sequence[str]) -> dict[str, list[str]]:
    """For the author and each manifest column that any text has, its value for each text."""
    files = {
        file["document"]: {"author": file["author"], **file["columns"]}
        for file in result["provenance"]["files"]
    }
    rows = [files.get(name) or files.get(whole_name(name), {}) for name in names]
    columns = dict.fromkeys(column for row in rows for column in row if row[column])
    return {column: [row.get(column) or NONE for row in rows] for column in columns}
