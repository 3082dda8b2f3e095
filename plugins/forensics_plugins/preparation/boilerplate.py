"""Leaves out the passages that texts share word for word, which say nothing of a writer's style.

This is exact-substring deduplication over runs of words. What leaves the known texts depends on
them alone, so that no answer depends on another questioned text. A passage is overwritten with
spaces, which keeps every offset true.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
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
    take_rows,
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
        batch = batch.revised({text: documents[text] for text in runs})
        _warn(left_out)
    return Cleaned(batch.split(groups), left_out)


def _shared_runs(batch: Batch, known: int) -> Iterator[tuple[int, Ints]]:
    """Each text that loses words, with a row for each run: its first word and the next after it."""
    from forensics_plugins.preparation.runs import cover, recurring

    words = batch.words
    places, keys = recurring(words, known, RUN)
    cuts, table = np.searchsorted(places, words.bounds), KeyTable()
    table.reserve(int(cuts[known]) // 2)
    numbers = np.append(table.add(keys[: cuts[known]]), table.find(keys[cuts[known] :]))
    del keys
    holders, routine = _holders(batch[:known], numbers, cuts, len(table))
    gone = np.zeros(words.bounds[-1], np.bool_)
    held, usual, edges = holders[numbers] >= HOLDERS, routine[numbers], cuts.tolist()
    shared = numbers >= 0
    shared[: cuts[known]] = (np.bincount(numbers[: cuts[known]]) > 1)[numbers[: cuts[known]]]
    counts = [np.diff(np.searchsorted(np.flatnonzero(flags), cuts)) for flags in (shared, usual)]
    for text in np.flatnonzero((counts[0] > PASSAGE - RUN) | (counts[1] > 0)).tolist():
        own, lost = slice(*edges[text : text + 2]), gone[slice(*words.bounds[text : text + 2])]
        cover(places[own], usual[own], RUN, RUN, gone)
        cover(places[own], held[own], RUN, PASSAGE, gone)
        if text >= known:
            # Where nothing else would remain, it is a known text, and is reported as one.
            before = lost.copy()
            cover(places[own], shared[own], RUN, PASSAGE, gone)
            lost = lost if len(lost) - np.count_nonzero(lost) >= RUN else before
        if 0 < np.count_nonzero(lost) <= max(COPY, len(lost) / 2):
            yield text, _stretches(lost)


def _holders(known: Batch, runs: Ints, cuts: Ints, size: int) -> tuple[Ints, Bools]:
    """For each run: how many different texts hold it, and whether it is some author's routine.

    The number -1, for a run in no known text, reaches a last entry that stays empty.
    """
    from forensics_plugins.preparation.runs import count_holders

    holders, routine = np.zeros(size + 1, np.int32), np.zeros(size + 1, np.bool_)
    _, authors, sizes = np.unique([d.author or "" for d in known], False, True, True)
    words, firsts = known.words, dict[bytes, int]()
    for text in range(len(known)):  # Copies of one text count once.
        spelled = words.ids[words.bounds[text] : words.bounds[text + 1]]
        firsts.setdefault(blake2b(spelled.tobytes(), digest_size=16).digest(), text)
    texts = np.array(sorted(firsts.values(), key=authors.__getitem__), np.int32)
    needed = np.maximum(np.ceil(ROUTINE * sizes), 2).astype(np.int64)
    holding = np.repeat(texts, np.diff(cuts)[texts])
    count_holders(take_rows(runs, cuts, texts), holding, authors, needed, holders, routine)
    return holders, routine


def _stretches(flags: Bools) -> Ints:
    padded = np.concatenate([[False], flags, [False]])
    return np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)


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
