"""The features that one set of texts prefers and avoids, against another."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from forensics_core import (
    Batch,
    Case,
    Dictionaries,
    Findings,
    FittedView,
    Floats,
    InputError,
    Keys,
    KeyTable,
    Occurrences,
    View,
    among,
    count,
    listing,
    warn,
    with_words,
)
from forensics_plugins.tasks.contrast import Settings, scores
from forensics_plugins.tasks.contrast.segments import FEWEST, segments, usual_size

SIDES = ("primary", "secondary")
QUOTED, LINES, CONTEXT = 20, 3, 50
"""Features of each list that get a concordance, its lines from each side, and their characters."""


def run(case: Case[Settings]) -> Findings:
    settings, view = case.settings, _view(case)
    given = [case.documents(side) for side in SIDES]
    (both,) = case.batches([*given[0], *given[1]])
    sides = list(map(with_words, (both[: len(given[0])], both[len(given[0]) :]), SIDES))
    _check(settings, sides)
    fitted = FittedView.of(view, both)
    whole = _counted(fitted, both)
    table, counted = whole.table, [_counted(fitted, side) for side in sides]
    counts = np.array([_sums(side, table, side.values) for side in counted])
    totals = np.array([side.totals.sum() for side in counted])
    keyness = scores.log_likelihood(counts, np.maximum(totals, 1))
    figures: dict[str, Floats] = {"log_likelihood": keyness}
    size, cut, shares = settings.segment or usual_size(*sides), [], None
    if not both.tabled:
        cut = [_segmented(fitted, side, size, key) for side, key in zip(sides, SIDES, strict=True)]
        shares = np.array([_sums(side, table) / len(side) for side in cut])
        figures |= {"craig": scores.craig(shares), "eder": scores.eder(shares)}
    score = figures[settings.score.replace("-", "_")]
    usable = counts.sum(axis=0) >= settings.least
    if settings.score == "eder":  # Any word that one side lacks would tie for first place.
        usable &= np.abs(score) < 1
    holders = np.array([_sums(side, table) for side in counted])
    fields: dict[str, Any] = {"score": settings.score, "segment": size if cut else None}
    markers = []
    for name, sign in (("preferred", 1), ("avoided", -1)):
        found = np.flatnonzero(usable & (sign * score > 0))
        order = np.lexsort(
            (table.keys[found], -sign * keyness[found], -sign * score[found].round(9))
        )
        best = found[order[: settings.top]]
        markers.append(keys := table.keys[best])
        fields[f"{name}_in_all"] = len(found)
        fields[name] = [
            {
                "feature": feature,
                "score": float(score[at]),
                **{key: float(values[at]) for key, values in figures.items()},
                "counts": counts[:, at].round().astype(int).tolist(),
                "texts": holders[:, at].astype(int).tolist(),
                "segments": None if shares is None else shares[:, at].tolist(),
                "concordance": lines,
            }
            for feature, at, lines in zip(
                whole.names(keys), best, _concordances(fitted, sides, keys), strict=True
            )
        ]
    for at, (key, side) in enumerate(zip(SIDES, sides, strict=True)):
        fields[key] = {
            "name": _name(side, sides[1 - at], key, settings.corpus[key]),
            "texts": len(side),
            "words": int(side.lengths.sum()),
            "points": _points(cut[at], markers) if cut else [],
        }
    fields["questioned"] = list(_placed(case, fitted, size, markers))
    return Findings(fields)


def _view(case: Case[Settings]) -> View:
    view, *others = (view for method in case.methods for view in method.views)
    gives = case.pipeline.registry.component("dictionary", view.dictionary.name).traits["gives"]
    if others or gives != "dictionaries":
        raise InputError(
            "`contrast` counts one kind of feature, so it needs one method with one view that "
            "counts words or n-grams. Leave `methods` out for words, or give one such as cng.",
            "methods",
        )
    return view


def _check(settings: Settings, sides: Sequence[Batch]) -> None:
    if sides[0].tabled and (settings.score != "log-likelihood" or "questioned" in settings.corpus):
        raise InputError(
            "Zeta and `questioned` need the texts cut into segments, which a table of frequencies "
            'does not allow. Give the texts, or set score = "log-likelihood" and give two sets.'
        )
    first = set(sides[0].contents)
    if twice := [n for n, c in zip(sides[1].names, sides[1].contents, strict=True) if c in first]:
        message = f"Both sets hold {listing(twice)}, which weakens the contrast. Remove one copy."
        warn("duplicates-across-sides", message, twice)


def _counted(fitted: FittedView, texts: Batch) -> Dictionaries:
    counts: Any = fitted.profiles(texts)
    return counts  # type: ignore[no-any-return]


def _sums(counts: Dictionaries, table: KeyTable, values: Floats | None = None) -> Floats:
    """For each key of the table: the sum of its values, or how many of the texts hold it."""
    return np.bincount(counts.numbers_in(table) + 1, values, len(table) + 1)[1:].astype(np.float64)


def _segmented(fitted: FittedView, side: Batch, size: int, key: str) -> Dictionaries:
    if not (cut := segments(side, size)):
        words = count(int(side.lengths.sum()), "word")
        raise InputError(
            f"`{key}` has {words}, too few for a segment of {size:,}. Lower `segment`."
        )
    if len(cut) < FEWEST:
        message = f"`{key}` fills only {count(len(cut), 'segment')}, so Zeta is coarse."
        warn("few-segments", f"{message} Lower `segment`, or add texts.")
    return _counted(fitted, side.fresh(cut))


def _points(cut: Dictionaries, markers: Sequence[Keys]) -> list[list[int]]:
    """How many of the preferred, and of the avoided, features each segment holds."""
    held = [cut.where(among(cut.keys, keys)).sizes for keys in markers]
    return [list(point) for point in zip(*(sizes.tolist() for sizes in held), strict=True)]


def _placed(
    case: Case[Settings], fitted: FittedView, size: int, markers: Sequence[Keys]
) -> Iterator[dict[str, Any]]:
    if "questioned" not in case.settings.corpus:
        return
    texts = case.batch(case.documents("questioned"))
    for text, name in enumerate(texts.names):
        cut = segments(texts[[text]], size)
        points = _points(_counted(fitted, texts.fresh(cut)), markers) if cut else []
        yield {"document": name, "points": points}
    if short := texts[np.flatnonzero(texts.lengths < size)].names:
        message = f"Too short for a segment of {size:,} words, and so not placed: {listing(short)}."
        warn("sampling", f"{message} Lower `segment`.", short)


def _concordances(
    fitted: FittedView, sides: Sequence[Batch], keys: Keys
) -> Iterator[list[dict[str, Any]]]:
    found = [fitted.occurrences(side, keys[:QUOTED]) for side in sides if not side.tabled]
    for key in keys.tolist():
        own = ((name, side[key]) for name, side in zip(SIDES, found, strict=False) if key in side)
        yield [line for name, places in own for line in _lines(name, places)]


def _lines(side: str, places: Occurrences) -> Iterator[dict[str, Any]]:
    for at in np.unique(np.linspace(0, len(places), 2 * LINES + 1)[1::2].astype(int))[
        : len(places)
    ]:
        document, start, end = places[at]
        before, after = (
            document.text[max(start - CONTEXT, 0) : start],
            document.text[end : end + CONTEXT],
        )
        where = {"side": side, "document": document.name, "start": document.offset + start}
        yield {**where, "before": before, "match": document.text[start:end], "after": after}


def _name(side: Batch, other: Batch, key: str, source: object) -> str:
    """What the report calls a side: its one author, or else its folder."""
    (author, _), *others = Counter(document.author for document in side).most_common()
    if author and not others and all(document.author != author for document in other):
        return author
    return (Path(source).stem if isinstance(source, str | os.PathLike) else "") or key
