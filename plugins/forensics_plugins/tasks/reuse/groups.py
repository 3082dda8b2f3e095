"""Who shares text with whom: pairs of writers, and the groups that those pairs connect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from forensics_core import Bools, Document, Ints
from forensics_plugins.tasks.reuse.counting import Counted, Cover, by_source
from forensics_plugins.tasks.reuse.seeds import MOST_PLACES

_LARGEST_RING = 8
_WIDESPREAD = -2


class Link(NamedTuple):
    """What one questioned text has copied in common with another."""

    text: int
    other: int
    words: int
    binding: bool
    """Whether it is enough to join a group. One stock phrase must not merge two groups."""
    widespread: bool
    source: str | None
    """An outside source that holds these words too."""


def links(cover: Cover, texts: int) -> Iterator[Link]:
    """Text that a source explains, or that most `texts` hold, is kept apart from the rest.

    Otherwise it would chain strangers into one group, and hide every smaller group in it.
    """
    if not (shared := [found for found in cover.counted if found.peer and found.kind == "copied"]):
        return
    wide = cover.holders >= min(MOST_PLACES - 1, max(_LARGEST_RING, texts / 2))
    layers = np.where(wide & (cover.origins < 0), _WIDESPREAD, cover.origins)

    def unmarked(layer: int, found: Counted) -> Ints:
        """Someone who quotes a book does not join those who copied from it."""
        quoted, listed = cover.words.credited(found.match.source)
        marked = listed[found.there] | quoted[found.there]
        marked &= ~cover.words.credited(cover.text)[0][found.here]
        chosen: Bools = found.copied & ~marked & (layers[found.here] == layer)
        return found.here[chosen]

    for layer in np.unique(layers).tolist():
        widespread = layer == _WIDESPREAD
        source = cover.words.documents[layer].name if layer >= 0 else None
        for other, words in by_source(shared, partial(unmarked, layer)).items():
            if words >= cover.min_words:
                binding = widespread or cover.is_ample(words)
                yield Link(cover.text, other, words, binding, widespread, source)


def writers(documents: Sequence[Document], by_author: bool) -> list[str]:
    """A text with no author stands for itself."""
    return [(by_author and document.author) or document.name for document in documents]


def pairs(found: Iterable[Link], names: Sequence[str]) -> list[dict[str, Any]]:
    """The most words first."""
    words = defaultdict[tuple[str, ...], int](int)
    for link in found:
        pair = tuple(sorted({names[link.text], names[link.other]}))
        if len(pair) == 2 and not (link.widespread or link.source):
            words[pair] = max(words[pair], link.words)
    ranked = sorted(words, key=lambda pair: (-words[pair], pair))
    return [{"authors": list(pair), "words": words[pair]} for pair in ranked]


def groups(
    found: Sequence[Link], names: Sequence[str], documents: Sequence[Document]
) -> list[dict[str, Any]]:
    """The connected components of the binding pairs, the most words first."""
    layers = defaultdict(list)
    for link in found:
        if link.binding:
            layers[link.widespread, link.source].append(link)
    records: list[dict[str, Any]] = []
    for (widespread, source), binding in layers.items():
        for component in _components(binding, names):
            texts = {text for link in component for text in (link.text, link.other)}
            record = {
                "authors": sorted({names[text] for text in texts}),
                "documents": sorted(documents[text].name for text in texts),
                "words": max(link.words for link in component),
                "widespread": widespread,
                "source": source,
            }
            records.append(record)
    direct = [set(g["authors"]) for g in records if not (g["widespread"] or g["source"])]
    # Those who share text directly are not listed again for a source that they have in common.
    records = [
        g for g in records if not (g["source"] and any(set(g["authors"]) <= d for d in direct))
    ]
    return sorted(
        records, key=lambda g: (g["widespread"], bool(g["source"]), -g["words"], g["authors"])
    )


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
