"""From documents to the passages that they share, and each document's copied share."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

import numpy as np

from forensics_core import Batch, Bools, Document, Ints, Pipeline, Spec, Tokens, View
from forensics_plugins.tasks.reuse.alignment import Piece
from forensics_plugins.tasks.reuse.matches import search_all, search_pairs

Pair = tuple[int, int]
"""A questioned text and a source, each by its place in its own list."""

_WHOLE_SOURCE = 0.8
"""What makes up this much of a source is that source's substance, and not its boilerplate."""
_MOST_MARKS = 4
_OPENING = re.compile(r"""(?:[(\[“‘«„「『¿¡]|(?<!\S)["'])*\Z""")
_CLOSING = re.compile(r"""(?:[.!?…)\]”’»。！？」』।؟%]|["'](?!\w))*""")


@dataclass(frozen=True)
class Passage:
    """Offsets count characters of the decoded files. The fields are described in docs/reuse.md."""

    document: str
    start: int
    end: int
    source: str
    source_start: int
    source_end: int
    words: int
    matched_words: int
    verbatim: bool
    score: float
    holders: int
    boilerplate: bool
    text: str
    source_text: str


@dataclass(frozen=True)
class Share:
    """How many of a document's words lie in passages."""

    document: str
    words: int
    copied_words: int
    boilerplate_words: int
    main_source: str | None


@dataclass(frozen=True)
class Shared:
    """What a search found: passages by document and position, and a share for each document."""

    passages: list[Passage]
    shares: list[Share]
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

    def run(
        self,
        questioned: Sequence[Document],
        sources: Sequence[Document] | None = None,
        *,
        pairs: Collection[Pair] | None = None,
        excluded: Collection[Pair] = (),
    ) -> Shared:
        """Search the `pairs`, or else all but the `excluded`. With no sources, each other."""
        documents = [*questioned, *(sources or ())]
        first = 0 if sources is None else len(questioned)
        batch = Batch.of(self.pipeline, documents)
        tokens = batch[first:].texts(self.normalizers, self.view.tokenizer).of(batch).tokens
        texts = range(len(questioned))
        if pairs is None:
            found = search_all(tokens, texts, range(first, len(documents)), self.min_words)
        else:
            found = search_pairs(tokens, ((q, first + s) for q, s in pairs), self.min_words)
        matches = [
            [m for m in found.get(text, ()) if (text, m.source - first) not in excluded]
            for text in texts
        ]
        spans = _spans(tokens, [match for own in matches for match in own])
        passages, shares = [], []
        for text, own in enumerate(matches):
            cover = _Cover.of(tokens, text, own, self)
            shares.append(cover.share(documents, own))
            located = [cover.passage(documents, match, next(spans)) for match in own]
            passages += sorted(located, key=lambda p: (p.start, -p.score, p.source))
        return Shared(passages, shares, tokens.sizes[first:].tolist())


@dataclass(frozen=True, eq=False)
class _Cover:
    """For each word of one questioned text, how many sources hold it within a passage."""

    tokens: Tokens
    text: int
    holders: Ints
    stock: Bools
    """Whether the word is boilerplate."""
    min_words: int

    @classmethod
    def of(cls, tokens: Tokens, text: int, matches: list[Piece], search: Search) -> "_Cover":
        start, stop = tokens.bounds[text : text + 2].tolist()
        holders, in_passing = np.zeros((2, stop - start), np.int32)
        for source, group in groupby(matches, attrgetter("source")):
            own, reached = list(group), start
            size = tokens.bounds[source + 1] - tokens.bounds[source]
            minor = sum(match.matched for match in own) < _WHOLE_SOURCE * size
            for match in own:
                words = slice(max(reached, match.start) - start, match.end - start)
                holders[words] += 1
                in_passing[words] += minor
                reached = max(reached, match.end)
        stock = in_passing >= (search.boilerplate_sources or np.inf)
        return cls(tokens, text, holders, stock, search.min_words)

    def share(self, documents: Sequence[Document], matches: list[Piece]) -> Share:
        by_source = Counter[str]()
        for match in matches:
            if not self._is_boilerplate(match):
                by_source[documents[match.source].name] += match.matched
        stock = int(np.count_nonzero(self.stock))
        copied = int(np.count_nonzero(self.holders)) - stock
        main = max(by_source, key=by_source.__getitem__, default=None)
        return Share(documents[self.text].name, len(self.holders), copied, stock, main)

    def passage(self, documents: Sequence[Document], match: Piece, span: list[int]) -> Passage:
        document, source, ids = documents[self.text], documents[match.source], self.tokens.ids
        start, end, source_start, source_end = _with_marks(document.text, source.text, *span)
        words = ids[match.start : match.end]
        verbatim = np.array_equal(words, ids[match.source_start : match.source_end])
        return Passage(
            document.name,
            document.offset + start,
            document.offset + end,
            source.name,
            source.offset + source_start,
            source.offset + source_end,
            words=len(words),
            matched_words=len(words) if verbatim else match.matched,
            verbatim=verbatim,
            score=round(match.score, 1),
            holders=int(np.sort(self.holders[self._words(match)])[len(words) // 2]),
            boilerplate=self._is_boilerplate(match),
            text=document.text[start:end],
            source_text=source.text[source_start:source_end],
        )

    def _words(self, match: Piece) -> slice:
        start = int(self.tokens.bounds[self.text])
        return slice(match.start - start, match.end - start)

    def _is_boilerplate(self, match: Piece) -> bool:
        """A copy that runs on into a disclaimer is still a copy, if enough of it is left."""
        stock = self.stock[self._words(match)]
        own = len(stock) - int(np.count_nonzero(stock))
        return own < min(self.min_words, len(stock) / 2)


def _spans(tokens: Tokens, matches: list[Piece]) -> Iterator[list[int]]:
    """For each match, its first and last characters in the text and then in the source."""
    edges = np.array([match[1:5] for match in matches], np.int64).reshape(-1, 2)
    places = tokens.places(np.arange(len(edges), dtype=np.uint64), edges[:, 0], edges[:, 1] - 1)
    edges[places.keys] = np.column_stack([places.starts, places.ends])
    return iter(edges.reshape(-1, 4).tolist())


def _with_marks(
    text: str, source: str, start: int, end: int, source_start: int, source_end: int
) -> tuple[int, int, int, int]:
    """Widened over the opening and closing punctuation that both sides have."""
    before = _agreeing(_opening(text, start), _opening(source, source_start))
    after = _agreeing(_closing(text, end), _closing(source, source_end))
    return start - before, end + after, source_start - before, source_end + after


def _agreeing(marks: str, others: str) -> int:
    return max(size for size in range(len(marks) + 1) if others.startswith(marks[:size]))


def _opening(text: str, start: int) -> str:
    """Nearest first."""
    marks = _OPENING.search(text, max(0, start - _MOST_MARKS), start)
    return marks[0][::-1] if marks else ""


def _closing(text: str, end: int) -> str:
    marks = _CLOSING.match(text, end, end + _MOST_MARKS)
    return marks[0] if marks else ""
