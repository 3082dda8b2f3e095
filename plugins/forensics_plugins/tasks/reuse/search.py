"""From documents to the passages that they share, and each document's counts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from forensics_core import Batch, Document, Ints, Pipeline, Spec, View, fold
from forensics_plugins.tasks.reuse.counting import Cover, by_source
from forensics_plugins.tasks.reuse.disguise import Disguise, undisguised
from forensics_plugins.tasks.reuse.groups import Link, links
from forensics_plugins.tasks.reuse.matches import search_all, search_pairs
from forensics_plugins.tasks.reuse.passages import Passage, located
from forensics_plugins.tasks.reuse.template import template_words
from forensics_plugins.tasks.reuse.words import Words

Pair = tuple[int, int]
"""A questioned text and a source, each by its place in its own list."""
_TIED = 0.95
"""A source with this share of the main source's words is as likely a source as that one."""


@dataclass(frozen=True)
class Scope:
    """What is compared with what."""

    questioned: Sequence[Document]
    sources: Sequence[Document] = ()
    each_other: bool = False
    """Whether the questioned texts are sources too. They then come first among them."""
    ignore: Sequence[Document] = ()
    pairs: Collection[Pair] | None = None
    twins: Mapping[int, int] = field(default_factory=dict)
    """For each of the `sources` that is the very file of a questioned text, that text."""
    same_author: bool = False


@dataclass(frozen=True)
class Shared:
    """What a search found: passages by document and position, and counts for each document."""

    passages: list[Passage]
    counts: list[dict[str, Any]]
    links: list[Link]
    disguises: list[Disguise]
    source_words: list[int]


@dataclass(frozen=True)
class Search:
    """How to look for passages. Only the view's tokenizer and normalizers matter."""

    pipeline: Pipeline
    view: View
    min_words: int
    boilerplate_sources: int
    """How many sources must hold a word for it to be boilerplate; 0 for never."""

    @property
    def normalizers(self) -> tuple[Spec, ...]:
        """A change of case never hides a copy, whatever the view says."""
        listed = self.view.normalizers
        return listed if Spec("lowercase") in listed else (Spec("lowercase"), *listed)

    def run(self, scope: Scope) -> Shared:
        documents = [*scope.questioned, *scope.sources, *scope.ignore]
        texts, end = range(len(scope.questioned)), len(documents) - len(scope.ignore)
        sources = range(0 if scope.each_other else len(texts), end)
        plain, disguises = undisguised(documents)
        batch = Batch.of(self.pipeline, plain)
        fitted = batch[sources.start : end].texts(self.normalizers, self.view.tokenizer)
        words = Words(documents, tokens := fitted.of(batch).tokens)
        closed = template_words(words, texts, range(end, len(documents)))
        if scope.pairs is None:
            found = search_all(tokens, closed, texts, sources, self.min_words)
        else:
            listed = ((text, sources[source]) for text, source in scope.pairs)
            found = search_pairs(tokens, closed, listed, self.min_words)
        peers = {len(texts) + source: text for source, text in scope.twins.items()}
        peers |= {text: text for text in texts}
        authors = [None if scope.same_author else d.author and fold(d.author) for d in documents]

        def is_own(text: int, source: int) -> bool:
            return bool(authors[text]) and authors[text] == authors[peers.get(source, source)]

        shared = Shared([], [], [], [], tokens.sizes[sources.start : end].tolist())
        for text in texts:
            cover = Cover(
                words,
                text,
                [match for match in found.get(text, ()) if peers.get(match.source) != text],
                peers.__contains__,
                partial(is_own, text),
                self.min_words,
                self.boilerplate_sources,
            )
            ignored = np.flatnonzero(closed[words.start(text) : words.start(text + 1)])
            shared.counts.append(_counts(cover, ignored))
            shared.passages.extend(_passages(cover))
            shared.links.extend(x._replace(other=peers[x.other]) for x in links(cover, len(texts)))
            shared.disguises.extend(disguises[text])
        return shared


def main_sources(words: Mapping[str, int]) -> list[str]:
    """The source with most words, and those that tie with it."""
    most = max(words.values(), default=0)
    return sorted(name for name in words if words[name] >= _TIED * most)


def _counts(cover: Cover, ignored: Ints) -> dict[str, Any]:
    documents = cover.words.documents
    copied = by_source(cover.counted, cover.credited)
    by_name = {documents[source].name: words for source, words in copied.items()}
    return {
        "document": documents[cover.text].name,
        "author": documents[cover.text].author,
        "words": cover.words.size(cover.text),
        **cover.counts(),
        "ignored_words": len(ignored),
        "ignored_spans": cover.words.stretches(cover.text, ignored, -documents[cover.text].offset),
        "words_by_source": dict(sorted(by_name.items())),
        "main_source": max(sorted(by_name), key=by_name.__getitem__, default=None),
        "main_sources": main_sources(by_name),
    }


def _passages(cover: Cover) -> list[Passage]:
    passages = []
    for found in cover.counted:
        holders = np.sort(cover.holders[found.here])[len(found.here) // 2]
        passages.append(located(cover.words, cover.text, found, max(1, int(holders))))
    return sorted(passages, key=lambda p: (p.start, -p.score, p.source))
