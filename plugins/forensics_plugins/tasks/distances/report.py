"""The report of `distances`."""

from collections.abc import Sequence

from forensics_core import (
    Block,
    Figure,
    Fold,
    Result,
    Story,
    count,
    either,
    file_name,
    plots,
    whole_name,
)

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
    order = sorted(range(len(names)), key=lambda at: authors[at] if authors else "")
    maps: dict[str, Sequence[Block]] = {m: [heat_map(result, m, order, authors)] for m in methods}
    return Story(
        "How far apart are these texts?",
        [finding],
        LIMITS,
        [*either("Method", maps), Fold(nearest.title, [nearest], open=len(nearest.rows) <= 30)],
    )


def heat_map(
    result: Result, method: str, order: Sequence[int], groups: Sequence[str] | None
) -> Figure:
    return Figure(
        f"distances-{file_name(method)}",
        f"Distances by {method}, from each text (rows) to each other (columns, in the same order).",
        plots.distance_map(result.matrix(method), order, result["documents"], groups),
    )


def labels(result: Result, names: Sequence[str]) -> dict[str, list[str]]:
    """For the author and each manifest column that any text has, its value for each text."""
    files = {
        file["document"]: {"author": file["author"], **file["columns"]}
        for file in result["provenance"]["files"]
    }
    rows = [files.get(name) or files.get(whole_name(name), {}) for name in names]
    columns = dict.fromkeys(column for row in rows for column in row if row[column])
    return {column: [row.get(column) or "(none)" for row in rows] for column in columns}
