"""Who shares text with whom: pairs of writers, and the groups that those pairs connect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from forensics_core import Bools, Document, Ints
from forensics_plugins.tasks.reuse.counting import Counted, Cover, by_source
from forensics_plugins.tasks.reuse.seeds import MOST_PLACES

_LARGEST_RING = 8


class Link(NamedTuple):
    """What one questioned text has copied in common with another."""

    text: int
    other: int
    words: int
    binding: bool
    """Whether it is enough to join a group. One stock phrase must not merge two groups."""
    widespread: bool


def links(cover: Cover, texts: int) -> Iterator[Link]:
    """Text that most of the `texts` hold is kept apart, or it would hide every smaller group."""
    if not (shared := [found for found in cover.counted if found.peer and found.kind == "copied"]):
        return
    wide = cover.holders >= min(MOST_PLACES - 1, max(_LARGEST_RING, texts / 2))

    def unmarked(widespread: bool, found: Counted) -> Ints:
        """Someone who quotes a book does not join those who copied from it."""
        quoted, listed = cover.words.credited(found.match.source)
        marked = listed[found.there] | quoted[found.there]
        marked &= ~cover.words.credited(cover.text)[0][found.here]
        chosen: Bools = found.copied & ~marked & (wide[found.here] == widespread)
        return found.here[chosen]

    for widespread in (False, True):
        for other, words in by_source(shared, partial(unmarked, widespread)).items():
            if words >= cover.min_words:
                yield Link(
                    cover.text, other, words, widespread or cover.is_ample(words), widespread
                )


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
        binding = [link for link in found if link.binding and link.widespread == widespread]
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
