"""From pieces to matches: choose among rivals, join neighbours, and keep what chance can't give."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter

from forensics_core import Bools, Floats, Tokens, spread, tracked
from forensics_plugins.tasks.reuse.alignment import LEAST_SCORE, Piece, grow, rarities
from forensics_plugins.tasks.reuse.seeds import SeedIndex, needed_score

_GAP = 15  # Unmatched words that a passage may hold in a row.
_NEAR = 60  # Source words that a passage may skip...
_FAR = 800  # ...and that a summary may.
_CLOSE_COPY = 25  # This many words, four in five of them matched, are no part of a summary.

Matches = dict[int, list[Piece]]
"""For each questioned text, by source and then by position."""


def search_all(
    tokens: Tokens, closed: Bools, questioned: Sequence[int], sources: Sequence[int], min_words: int
) -> Matches:
    """Each questioned text against every source but itself, through one dictionary.

    A word that is `closed` is in no match, and no match reaches across it.
    """
    rarity, index = rarities(tokens), SeedIndex.of(tokens, list(sources))
    found = spread(lambda text: _search(index, rarity, closed, text, min_words), questioned)
    return dict(zip(questioned, tracked(found, "Searching", len(questioned)), strict=True))


def search_pairs(
    tokens: Tokens, closed: Bools, pairs: Iterable[tuple[int, int]], min_words: int
) -> Matches:
    """The listed (questioned, source) pairs, through a dictionary for each source."""
    rarity, partners = rarities(tokens), defaultdict(list)
    for text, source in pairs:
        partners[source].append(text)

    def search(source: int) -> list[tuple[int, list[Piece]]]:
        index = SeedIndex.of(tokens, [source])
        return [
            (text, _search(index, rarity, closed, text, min_words)) for text in partners[source]
        ]

    matches: Matches = {}
    for found in tracked(spread(search, sorted(partners)), "Searching", len(partners)):
        for text, pieces in found:
            matches.setdefault(text, []).extend(pieces)
    return matches


def _search(
    index: SeedIndex, rarity: Floats, closed: Bools, text: int, min_words: int
) -> list[Piece]:
    bounds = index.tokens.bounds
    start, size = int(bounds[text]), int(bounds[text + 1] - bounds[text])
    seeds = index.seeds(text, rarity, closed, min_words)
    pieces = grow(index.tokens, rarity, closed, text, seeds, min_words)
    matches: list[Piece] = []
    for source, rivals in groupby(pieces, attrgetter("source")):
        needed = needed_score(size, int(bounds[source + 1] - bounds[source]))
        stands = partial(_stands, needed, min_words)
        matches += filter(stands, _joined(_best(list(rivals), stands, start, size), closed))
    return matches


def _stands(needed: float, min_words: int, piece: Piece) -> bool:
    return piece.seed >= min_words or (piece.matched >= min_words and piece.score >= needed)


def _best(
    rivals: list[Piece], stands: Callable[[Piece], bool], start: int, size: int
) -> list[Piece]:
    """In text order, without the pieces that better ones mostly cover."""
    if len(rivals) == 1:
        return rivals
    taken, kept = bytearray(size), []
    for piece in sorted(rivals, key=lambda piece: (stands(piece), piece.score), reverse=True):
        first, last = piece.start - start, piece.end - start
        if 2 * taken.count(1, first, last) <= last - first:
            taken[first:last] = b"\1" * (last - first)
            kept.append(piece)
    return sorted(kept)


def _joined(pieces: list[Piece], closed: Bools) -> Iterator[Piece]:
    passage = last = pieces[0]
    for piece in pieces[1:]:
        skipped = max(
            piece.source_start - passage.source_end, passage.source_start - piece.source_end
        )
        reach = _NEAR if _is_close_copy(piece) or _is_close_copy(last) else _FAR
        near = piece.start - passage.end <= _GAP and skipped <= reach
        if near and not closed[passage.end : piece.start].any():
            passage = _union(passage, piece)
        else:
            yield passage
            passage = piece
        last = piece
    yield passage


def _is_close_copy(piece: Piece) -> bool:
    return piece.matched >= max(_CLOSE_COPY, 0.8 * (piece.end - piece.start))


def _union(first: Piece, second: Piece) -> Piece:
    twice = max(0, min(first.end, second.end) - second.start)
    return Piece(
        first.source,
        first.start,
        max(first.end, second.end),
        min(first.source_start, second.source_start),
        max(first.source_end, second.source_end),
        first.matched + max(0, second.matched - twice),
        max(first.seed, second.seed),
        first.score + second.score - LEAST_SCORE / 2,
    )
