"""Texts that are the same, or nearly, and so must not validate each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from forensics_core.arrays import Ints
from forensics_core.documents import Document, Notice
from forensics_core.inference.shingles import copies
from forensics_core.names import listing
from forensics_core.profiles.batch import Batch
from forensics_core.runtime import warn


@dataclass(frozen=True, slots=True)
class Pair:
    """Two texts by number: about `share` of `text` stands in `source`."""

    text: int
    source: int
    share: float
    exact: bool
    """Whether their words are the same, whatever their case, punctuation and spacing."""


def pairs(*batches: Batch) -> list[Pair]:
    """Enough pairs to connect all duplicates. Texts are numbered through the batches."""
    if batches[0].tabled:
        firsts: dict[str, int] = {}
        rows = enumerate(row for batch in batches for row in batch.contents)
        return [Pair(n, firsts[row], 1.0, True) for n, row in rows if firsts.setdefault(row, n) < n]
    found = copies([batch.words for batch in batches])
    best = {
        (first, text): Pair(text, first, 1.0, True)
        for text, first in enumerate(found.exact.tolist())
        if first != text
    }
    near = zip(found.share.tolist(), found.text.tolist(), found.source.tolist(), strict=True)
    for share, text, source in sorted(near):
        best[min(text, source), max(text, source)] = Pair(text, source, share, False)
    return [best[key] for key in sorted(best)]


def works(batch: Batch) -> Ints:
    """A number from 0 for each text, shared by duplicates and by one `Document.group`."""
    return _works(batch.documents, pairs(batch))


def groups(known: Batch, questioned: Batch | None = None) -> Ints:
    """The `works` of the known texts, with warnings. The questioned texts never change them."""
    found = pairs(known) if questioned is None else pairs(known, questioned)
    within = [pair for pair in found if max(pair.text, pair.source) < len(known)]
    warnings = list(notices(known.documents, within))
    if questioned is not None:
        warnings += _on_both_sides(known.documents, questioned.documents, found)
    for notice in warnings:
        warn(notice.kind, notice.message, notice.documents)
    return _works(known.documents, within)


def notices(documents: Sequence[Document], found: Sequence[Pair]) -> Iterator[Notice]:
    """Warnings of the same text under several authors, and under one."""
    mixed, plain = [], []
    for members in _sets(len(documents), found):
        texts = [documents[text] for text in members]
        if len({text.author for text in texts} - {None}) > 1:
            mixed.append(texts)
        else:
            plain.append(texts)
    if mixed:
        yield _notice(
            "duplicates-across-authors",
            mixed,
            "The same or nearly the same text stands under different authors",
            "No method can tell whose it is: correct the labels or remove the copies.",
        )
    if plain:
        yield _notice(
            "duplicates",
            plain,
            "Some texts repeat half or more of another",
            "Validation keeps each set together.",
        )


def _on_both_sides(
    known: Sequence[Document], questioned: Sequence[Document], found: Sequence[Pair]
) -> Iterator[Notice]:
    documents = [*known, *questioned]
    shared = [
        [documents[text] for text in reversed(members)]
        for members in _sets(len(documents), found)
        if members[0] < len(known) <= members[-1]
    ]
    if shared:
        yield _notice(
            "duplicates-across-sides",
            shared,
            "The same or nearly the same text is both questioned and known",
            "An answer for it reflects the copying, and is no evidence of style.",
        )


def _notice(kind: str, sets: Sequence[Sequence[Document]], finding: str, advice: str) -> Notice:
    example = listing([text.name for text in sets[0]], 3)
    more = f" (and {len(sets) - 1:,} more such sets)" if len(sets) > 1 else ""
    names = tuple(text.name for texts in sets for text in texts)
    return Notice(kind, f"{finding}: {example}{more}. {advice}", names)


def _works(documents: Sequence[Document], found: Sequence[Pair]) -> Ints:
    firsts: dict[str, int] = {}
    grouped = [(n, firsts.setdefault(d.group, n)) for n, d in enumerate(documents) if d.group]
    return _connected(len(documents), [*grouped, *((pair.text, pair.source) for pair in found)])


def _sets(count: int, found: Sequence[Pair]) -> list[list[int]]:
    """The texts that these pairs connect, in order."""
    members = defaultdict(list)
    for text, label in enumerate(_connected(count, ((p.text, p.source) for p in found)).tolist()):
        members[label].append(text)
    return [texts for texts in members.values() if len(texts) > 1]


def _connected(count: int, links: Iterable[tuple[int, int]]) -> Ints:
    """Union-find, since importing scipy's graph package costs more than the whole search."""
    parents = list(range(count))

    def root(text: int) -> int:
        while parents[text] != text:
            parents[text] = parents[parents[text]]
            text = parents[text]
        return text

    for link in links:
        low, high = sorted(map(root, link))
        parents[high] = low
    return np.unique(np.fromiter(map(root, range(count)), np.int64), return_inverse=True)[1]
