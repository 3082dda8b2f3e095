"""The tables of `contrast`."""

from collections.abc import Iterator
from typing import Any

from forensics_core import Result, Table

SCORES = {"craig": "Craig's Zeta", "eder": "Eder's Zeta", "log-likelihood": "log-likelihood"}
LISTS = ("preferred", "avoided")


def names(result: Result) -> tuple[str, str]:
    """What the two sides are called."""
    first, second = result["primary"]["name"], result["secondary"]["name"]
    return ("primary", "secondary") if first == second else (first, second)


def tables(result: Result) -> Iterator[Table]:
    sides, others = names(result), [score for score in SCORES if score != result["score"]]
    uses = [f"uses in {side}" for side in sides]
    columns = ("feature", "score", *uses, *(f"texts of {side}" for side in sides))
    for key, side in zip(LISTS, sides, strict=True):
        rows = [
            (
                *(entry["feature"], entry["score"], *entry["counts"], *entry["texts"]),
                *(entry.get(score.replace("-", "_")) for score in others),
            )
            for entry in result[key]
        ]
        note = f"The score is {SCORES[result['score']]}."
        if (rest := result[f"{key}_in_all"] - len(rows)) > 0:
            note += f" Raise `top` for the {rest:,} weaker ones."
        every = (*columns, *map(SCORES.__getitem__, others))
        yield Table(key, f"Typical of {side}", every, rows, note=note, brief=columns[:4])
    if result["questioned"]:
        yield placed(result)
    fields = ("side", "document", "start", "before", "match", "after")
    lines = [
        (entry["feature"], *(_flat(line[field]) for field in fields))
        for key in LISTS
        for entry in result[key]
        for line in entry["concordance"]
    ]
    yield Table("concordance", "The words in use", ("feature", *fields), lines, main=False)


def _flat(cell: Any) -> Any:
    return " ".join(cell.split()) if isinstance(cell, str) else cell


def placed(result: Result) -> Table:
    rows = [
        (text["document"], len(points), *_means(points))
        for text in result["questioned"]
        for points in [text["points"]]
    ]
    sides = names(result)
    usual = [
        (f"({name})", len(result[key]["points"]), *_means(result[key]["points"]))
        for key, name in zip(("primary", "secondary"), sides, strict=True)
    ]
    columns = ("document", "segments", *(f"words of {side}" for side in sides))
    note = "How many of each side's typical words an average segment holds."
    return Table("questioned", "The questioned texts", columns, [*usual, *rows], note=note)


def _means(points: list[list[int]]) -> list[float | None]:
    return [sum(point[at] for point in points) / len(points) if points else None for at in (0, 1)]
