"""Seeds: short runs of words that a questioned text shares with a source.

The sources' word trigrams go into one inverted dictionary, so a search costs one look-up per
questioned word and a little per hit, however many sources there are.
"""

from dataclasses import dataclass
from math import log

import numpy as np

from forensics_core import (
    WORD_BASE,
    Bools,
    Floats,
    Ints,
    Keys,
    Tokens,
    bounds_of,
    extended,
    inline,
    kernel,
)

SHORT = 3
"""Words in a seed."""
LONG = 8
"""Words in a seed whose first three are too frequent to point anywhere."""
MOST_PLACES = 32
"""A trigram in more places is too frequent, and a long seed leads to this many sources at most."""
LONGEST = 64
"""A shared run is measured this far, which keeps the cost of repetitive text linear."""
RAREST = 7.0
"""No word counts as rarer than one in 1,100, or any name in a novel would be strong evidence."""
_CHANCE_RATE, _CHANCE_BASE = 2.5, -16.0
_MOST_REPEATS = 4  # Places kept for a frequent long seed within one source.
_AROUND = 16  # Words on each side of a short seed that may support it.
_COMMON = 3.0  # The rarity of a word that makes up a twentieth of a text: it supports nothing.
_SUPPORT_SHARE, _AMPLE_SUPPORT = 0.9, 28.0  # The share is of the score that a passage needs.
_DIAGONALS = 1024

# An entry is a 32-bit hash above a 32-bit position, so one plain sort builds the dictionary.
# Hits are checked against the words themselves: a collision cannot make a false seed.
_POSITION = np.uint64(0xFFFFFFFF)
_HASH = ~_POSITION
_TOO_FREQUENT = _POSITION

Limits = tuple[int, int, int, int]
"""Where the questioned text starts and stops in the token stream, then the source."""


@dataclass(frozen=True, eq=False)
class SeedIndex:
    """Where each seed stands in some of the texts."""

    tokens: Tokens
    entries: Keys
    buckets: Ints
    """The first entry for each value of a hash's top bits."""
    shift: np.uint64

    @classmethod
    def of(cls, tokens: Tokens, sources: list[int]) -> "SeedIndex":
        ids, keys, bounds = tokens.ids, tokens.vocabulary.keys, tokens.bounds
        entries = np.empty(
            sum(bounds[source + 1] - bounds[source] for source in sources), np.uint64
        )
        entries = entries[: _enter(ids, keys, bounds, np.array(sources, np.int64), entries)]
        entries.sort()
        if _lengthen(ids, keys, entries, markers := np.zeros_like(entries[::MOST_PLACES])):
            entries = np.append(entries, markers[markers > 0])
            entries.sort()
            entries = entries[: _thin(entries, bounds)]
        bits = max(1, len(entries).bit_length() - 2)
        shift = np.uint64(64 - bits)
        sizes = np.bincount((entries >> shift).view(np.int64), minlength=2**bits)
        return cls(tokens, entries, bounds_of(sizes), shift)

    def seeds(self, text: int, rarity: Floats, closed: Bools, sure: int) -> Ints:
        """Rows of (source, position, source position, length): by source, the longest first.

        A run of `sure` words needs no support. A text is never its own source, and no seed
        holds one of its `closed` words.
        """
        ids, keys, bounds = self.tokens.ids, self.tokens.vocabulary.keys, self.tokens.bounds
        room = 4096 + int(bounds[text + 1] - bounds[text])
        while True:
            seeds, ends = np.empty((room, 4), np.int64), np.zeros((_DIAGONALS, 2), np.int64)
            count = _look_up(
                ids, keys, bounds, rarity, closed, self.entries, self.buckets, self.shift,
                text, sure, ends, seeds,
            )  # fmt: skip
            if count <= room:
                return seeds[np.lexsort((-seeds[:count, 3], seeds[:count, 0]))]
            room = count


@kernel
def needed_score(size: int, source_size: int) -> float:
    """The best score that chance gives grows with the logarithm of the places to try."""
    return _CHANCE_RATE * log(size * source_size) + _CHANCE_BASE


@kernel
def _hash(ids: Ints, keys: Keys, start: int, stop: int) -> np.uint64:
    value = np.uint64(0)
    for at in range(start, stop):
        value = extended(value, keys[np.uint32(ids[np.uint64(at)])], WORD_BASE, 0)
    return value & _HASH


@kernel
def _text_at(bounds: Ints, position: int) -> int:
    low, high = 0, len(bounds) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if bounds[middle] <= position else (low, middle)
    return low


@inline
def _group_end(entries: Keys, first: int) -> int:
    last = first + 1
    while last < len(entries) and entries[last] & _HASH == entries[first] & _HASH:
        last += 1
    return last


@kernel
def _enter(ids: Ints, keys: Keys, bounds: Ints, sources: Ints, entries: Keys) -> int:
    count = 0
    for source in sources:
        for at in range(bounds[source], bounds[source + 1] - SHORT + 1):
            entries[count] = _hash(ids, keys, at, at + SHORT) | np.uint64(at)
            count += 1
    return count


@kernel
def _lengthen(ids: Ints, keys: Keys, entries: Keys, markers: Keys) -> int:
    """Turn the entries of each frequent trigram into long seeds, and write a marker for it."""
    count, first = 0, 0
    while first < len(entries):
        last = _group_end(entries, first)
        if last - first > MOST_PLACES:
            markers[count] = entries[first] | _TOO_FREQUENT
            count += 1
            for entry in range(first, last):
                at = int(np.int64(entries[entry] & _POSITION))
                entries[entry] = _hash(ids, keys, at, min(at + LONG, len(ids))) | np.uint64(at)
        first = last
    return count


@kernel
def _thin(entries: Keys, bounds: Ints) -> int:
    """Keep a frequent long seed's first places in its first sources. Returns the entries left."""
    count, first = 0, 0
    while first < len(entries):
        last = _group_end(entries, first)
        holders = repeats = holder_end = 0
        for entry in entries[first:last]:
            if last - first > MOST_PLACES and entry & _POSITION != _TOO_FREQUENT:
                at = int(np.int64(entry & _POSITION))
                if at >= holder_end:
                    holders, repeats, holder_end = holders + 1, 0, bounds[_text_at(bounds, at) + 1]
                repeats += 1
            if entry & _POSITION == _TOO_FREQUENT or (
                holders <= MOST_PLACES and repeats <= _MOST_REPEATS
            ):
                entries[count] = entry
                count += 1
        first = last
    return count


@inline
def _run(ids: Ints, closed: Bools, at: int, there: int, step: int, most: int) -> int:
    """How many words agree, going one way from two positions."""
    length = 0
    while length < min(most, LONGEST) and ids[at + step * length] == ids[there + step * length]:
        if closed[at + step * length]:
            break
        length += 1
    return length


@kernel
def _supported(ids: Ints, rarity: Floats, limits: Limits, at: int, there: int) -> bool:
    """Whether the words around two places have enough in common to be worth aligning."""
    start, stop, low, high = limits
    first, final = max(low, there - _AROUND), min(high, there + SHORT + _AROUND)
    support = 0.0
    for near in range(max(start, at - _AROUND), min(stop, at + SHORT + _AROUND)):
        word, shared = ids[near], 0
        for other in range(np.uint64(first), np.uint64(final)):
            shared += ids[other] == word
        support += (shared > 0) * max(0.0, min(RAREST, rarity[near]) - _COMMON)
    return support >= min(_AMPLE_SUPPORT, _SUPPORT_SHARE * needed_score(stop - start, high - low))


@kernel
def _look_up(
    ids: Ints,
    keys: Keys,
    bounds: Ints,
    rarity: Floats,
    closed: Bools,
    entries: Keys,
    buckets: Ints,
    shift: np.uint64,
    text: int,
    sure: int,
    ends: Ints,
    seeds: Ints,
) -> int:
    """Fill `seeds` as far as they fit, and count them all.

    `ends` remembers where the latest run on a diagonal ended, so that a run gives one seed.
    """
    count, start, stop = 0, bounds[text], bounds[text + 1]
    for at in range(start, stop - SHORT + 1):
        if closed[at]:
            continue
        for size in (SHORT, LONG):
            key = _hash(ids, keys, at, min(at + size, stop))
            bucket, frequent = np.int64(key >> shift), False
            for entry in range(buckets[bucket], buckets[bucket + 1]):
                frequent |= entries[entry] == key | _TOO_FREQUENT
                if entries[entry] & _HASH != key or entries[entry] == key | _TOO_FREQUENT:
                    continue
                there = int(np.int64(entries[entry] & _POSITION))
                slot = (there - at) % _DIAGONALS
                if start <= there < stop or (ends[slot, 0] == there - at and at < ends[slot, 1]):
                    continue
                source = _text_at(bounds, there)
                low, high = bounds[source], bounds[source + 1]
                after = _run(ids, closed, at, there, 1, min(stop - at, high - there))
                if after < SHORT:
                    continue
                before = _run(ids, closed, at - 1, there - 1, -1, min(at - start, there - low))
                ends[slot, 0], ends[slot, 1] = there - at, at + after
                limits, length = (start, stop, low, high), before + after
                if length >= min(LONG, sure) or _supported(ids, rarity, limits, at, there):
                    if count < len(seeds):
                        seeds[count, 0], seeds[count, 1] = source, at - before
                        seeds[count, 2], seeds[count, 3] = there - before, length
                    count += 1
            if not frequent:
                break
    return count
