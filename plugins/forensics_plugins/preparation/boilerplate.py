"""Leaves out the passages that texts share word for word, which say nothing of a writer's style.

This is exact-substring deduplication over runs of words. What leaves the known texts depends on
them alone, so that no answer depends on another questioned text. A passage is overwritten with
spaces, which keeps every offset true.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from forensics_core import (
    Batch,
    Bools,
    Case,
    Document,
    Ints,
    KeyTable,
    count,
    ngram_keys,
    warn,
)
from forensics_plugins.preparation.tables import opening

RUN = 12
"""The fewest words in a shared passage. Shorter runs recur by habit, and habit is style."""
ROUTINE = 0.2
"""Such a run is left out where this share of one author's texts, and at least two, hold it."""
PASSAGE, HOLDERS = 30, 3
"""A run this long is left out where that many known texts hold it, or a questioned one does."""
COPY = 1000
"""A text that shares more words than this, and over half of its own, is a copy and no notice."""
STORED = 2000
"""Characters of a passage that are stored."""

_MARKS = re.compile(r"[^\w\s]*")


@dataclass(frozen=True)
class Cleaned:
    """The texts of each side without their shared passages, and those passages, for the results."""

    sides: list[Batch]
    left_out: list[dict[str, Any]]


def without_shared(
    case: Case[Any], *sides: Sequence[Document], questioned: Sequence[Document] = ()
) -> Cleaned:
    """`sides` are the known and reference texts. The questioned ones come last in the result."""
    groups, known = [*sides, questioned], sum(map(len, sides))
    batch = case.batch([document for group in groups for document in group])
    left_out: list[dict[str, Any]] = []
    kept = case.settings.keep_shared or batch.tabled
    if not kept and (runs := dict(_shared_runs(batch, known))):
        documents, left_out = _blanked(batch, runs)
        batch = case.batch(documents)
        _warn(left_out)
    return Cleaned(batch.split(groups), left_out)


def _shared_runs(batch: Batch, known: int) -> Iterator[tuple[int, Ints]]:
    """Each text that loses words, with a row for each run: its first word and the next after it."""
    words = batch.words
    keys, edges = ngram_keys(words.vocabulary.keys[words.ids], words.bounds, RUN)
    table = KeyTable()
    table.reserve(int(edges[known]))
    numbers = np.append(table.add(keys[: edges[known]]), table.find(keys[edges[known] :]))
    repeated = np.append(np.bincount(numbers[: edges[known]]) > 1, False)
    places = np.append(
        np.flatnonzero(repeated[numbers[: edges[known]]]),
        edges[known] + np.flatnonzero(numbers[edges[known] :] >= 0),
    )
    texts, numbers = np.searchsorted(edges, places, "right") - 1, numbers[places]
    holders, routine = _holders(batch[:known], texts[texts < known], numbers[texts < known])
    holders, routine = np.pad(holders, (0, len(table))), np.pad(routine, (0, len(table)))
    cuts = np.flatnonzero(np.diff(texts, prepend=-1, append=len(batch))).tolist()
    for own in map(slice, cuts, cuts[1:]):
        text, runs = int(texts[own.start]), numbers[own]
        starts, length = places[own] - edges[text], int(batch.lengths[text])
        if len(starts) <= PASSAGE - RUN and not routine[runs].any():
            continue
        gone = _covered(starts[routine[runs]], length, RUN)
        gone |= _covered(starts[holders[runs] >= HOLDERS], length, PASSAGE)
        if text >= known:
            # Where nothing else would remain, it is a known text, and is reported as one.
            more = gone | _covered(starts, length, PASSAGE)
            gone = more if length - more.sum() >= RUN else gone
        if gone.any() and gone.sum() <= max(COPY, length / 2):
            yield text, _stretches(gone)


def _holders(known: Batch, texts: Ints, runs: Ints) -> tuple[Ints, Bools]:
    """For each run: how many different texts hold it, and whether it is some author's routine."""
    firsts: dict[bytes, int] = {}
    words, wanted = known.words, np.unique(texts).tolist()
    original = np.zeros(len(known), np.bool_)
    for text in wanted:  # Copies of one text count once.
        spelled = words.ids[words.bounds[text] : words.bounds[text + 1]].tobytes()
        original[text] = firsts.setdefault(spelled, text) == text
    pairs = np.unique((runs.astype(np.int64) * len(known) + texts)[original[texts]])
    runs, texts = np.divmod(pairs, max(len(known), 1))
    _, authors, sizes = np.unique([d.author or "" for d in known], False, True, True)
    cells, held = np.unique(runs * len(sizes) + authors[texts], return_counts=True)
    holders = np.bincount(runs)
    usual = held >= np.maximum(ROUTINE * sizes[cells % len(sizes)], 2)
    return holders, np.isin(np.arange(len(holders)), cells[usual] // len(sizes))


def _covered(starts: Ints, length: int, shortest: int) -> Bools:
    """The words within the runs at these places, where they make a stretch of at least so many."""
    steps = np.bincount(starts, minlength=length + 1)
    covered = np.cumsum(steps - np.bincount(starts + RUN, minlength=length + 1))[:-1] > 0
    for first, stop in _stretches(covered).tolist():
        covered[first:stop] = stop - first >= shortest
    return np.asarray(covered)


def _stretches(flags: Bools) -> Ints:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _blanked(batch: Batch, runs: dict[int, Ints]) -> tuple[list[Document], list[dict[str, Any]]]:
    documents, words = list(batch.documents), batch.words
    passages: dict[bytes, list[dict[str, Any]]] = defaultdict(list)
    spelled: dict[bytes, str] = {}
    for text, own in runs.items():
        document, (starts, ends) = documents[text], words.spans(text)
        ids, parts, done = words.ids[words.bounds[text] :], [], 0
        for first, stop in own.tolist():
            start, end = int(starts[first]), int(ends[stop - 1])
            end += len(marks[0]) if (marks := _MARKS.match(document.text, end)) else 0
            parts += [document.text[done:start], " " * (end - start)]
            done, key = end, ids[first:stop].tobytes()
            spelled[key] = min(spelled.get(key, "\U0010ffff"), document.text[start:end])
            place = {"start": document.offset + start, "end": document.offset + end}
            passages[key].append({"document": document.name, **place})
        documents[text] = replace(document, text="".join([*parts, document.text[done:]]).rstrip())
    listed: list[dict[str, Any]] = [
        {"words": len(key) // words.ids.itemsize, "text": spelled[key][:STORED], "places": places}
        for key, places in passages.items()
    ]
    listed.sort(key=lambda passage: (-passage["words"] * len(passage["places"]), passage["text"]))
    return documents, listed


def _warn(left_out: list[dict[str, Any]]) -> None:
    names = sorted({place["document"] for passage in left_out for place in passage["places"]})
    warn(
        "shared-passages",
        f"Left out of the comparison, as no sign of style: {count(len(left_out), 'passage')} that "
        f'texts share word for word, such as "{opening(left_out[0])}". left-out.csv lists them.',
        names,
    )
