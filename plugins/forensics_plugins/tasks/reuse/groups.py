"""Who shares text with whom: pairs of writers, and the groups that those pairs connect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from forensics_core import Document, Ints
from forensics_plugins.tasks.reuse.counting import Counted, Cover
from forensics_plugins.tasks.reuse.seeds import MOST_PLACES

BINDING_WORDS, BINDING_SHARE = 40, 0.1
"""A pair joins a group with this many words, or this share of a text. One stock phrase must not."""
_LARGEST_RING = 8


class Link(NamedTuple):
    """What one questioned text has copied in common with another."""

    text: int
    other: int
    words: int
    share: float
    widespread: bool


def links(cover: Cover, texts: int) -> Iterator[Link]:
    """Text that most of the `texts` hold is kept apart, or it would hide every smaller group."""
    if not any(found.peer for found in cover.counted):
        return
    wide = cover.holders >= min(MOST_PLACES - 1, max(_LARGEST_RING, texts / 2))

    def unmarked(found: Counted) -> Ints:
        """Someone who quotes a book does not join those who copied from it."""
        if not found.peer:
            return found.here[:0]
        quoted, listed = cover.words.credited(found.match.source)
        marked = listed[found.there] | quoted[found.there]
        marked &= ~cover.words.credited(cover.text)[0][found.here]
        return found.here[found.copied & ~marked]

    for widespread in (False, True) if wide.any() else (False,):
        counts = cover.by_source(lambda f: (own := unmarked(f))[wide[own] == widespread])  # noqa: B023
        for other, words in counts.items():
            if words >= cover.min_words or not np.any(wide):
                yield Link(cover.text, other, words, words / len(wide), widespread)


def writers(documents: Sequence[Document], by_author: bool) -> list[str]:
    """A text with no author stands for itself."""
    return [(by_author and document.author) or document.name for document in documents]


def pairs(found: Iterable[Link], names: Sequence[str]) -> list[dict[str, Any]]:
    """The most words first."""
    words = defaultdict[tuple[str, ...], int](int)
    for link in found:
        pair = tuple(sorted({names[link.text], names[link.other]}))
        if len(pair) == 2 and not link.widespread:
            words[pair] = max(words[pair], link.words)
    ranked = sorted(words, key=lambda pair: (-words[pair], pair))
    return [{"authors": list(pair), "words": words[pair]} for pair in ranked]


def groups(
    found: Sequence[Link], names: Sequence[str], documents: Sequence[Document]
) -> list[dict[str, Any]]:
    """The connected components of the binding pairs, the most words first."""
    records = []
    for widespread in (False, True):
        binding = [
            link
            for link in found
            if link.widespread == widespread
            and (widespread or link.words >= BINDING_WORDS or link.share >= BINDING_SHARE)
        ]
        for component in _components(binding, names):
            texts = {text for link in component for text in (link.text, link.other)}
            record = {
                "authors": sorted({names[text] for text in texts}),
                "documents": sorted(documents[text].name for text in texts),
                "words": max(link.words for link in component),
                "widespread": widespread,
            }
            records.append(record)
    return sorted(records, key=lambda g: (g["widespread"], -g["words"], g["authors"]))


def _components(found: Sequence[Link], names: Sequence[str]) -> Iterable[list[Link]]:
    parents: dict[str, str] = {}

    def root(name: str) -> str:
        while parents.setdefault(name, name) != name:
            parents[name] = parents[parents[name]]
            name = parents[name]
        return name

    for link in found:
        parents[root(names[link.text])] = root(names[link.other])
    components = defaultdict(list)
    for link in found:
        components[root(names[link.text])].append(link)
    return components.values()
