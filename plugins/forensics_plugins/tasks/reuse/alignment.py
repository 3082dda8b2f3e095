"""Grows seeds into pieces: stretches where two texts use the same words in much the same order.

A piece's score reads like a log-odds of copying against chance. A matched word earns more the
rarer it is in the two texts and the nearer it stands to where the last match predicts; every
word without a match costs a little. From each end of a seed, a beam search follows the best
few paths until they have fallen too far below their peak. No word list is needed.
"""

from typing import NamedTuple

import numpy as np

from forensics_core import Bools, Floats, Ints, Tokens, inline, kernel
from forensics_plugins.tasks.reuse.seeds import RAREST, Limits

LEAST_SCORE = 10.0
"""Unrelated texts on one topic often reach lower scores."""
_RUN_BASE, _RUN_RATE = 0.5, 0.3  # A word that continues a run: its neighbours half predict it.
_JUMP_RATE, _JUMP_COST = 0.8, 2.3  # A word matched after a gap, or out of order.
_BACKWARDS = 0.5
_MISS = 0.3
_DROP = 10.0  # How far below its peak a path may fall.
_EDGE, _EDGE_RUN = 4.0, 8  # What a piece must gain to end anywhere but with a run this long.
_REACH = 60  # How far, in source words, a match may be from the last.
_BEAM, _BEAM_WIDTH = 8, 4.0
_MOST_VISITS = 24  # Searches through one word for one source: the bound on repetitive text.
_SETTLED = 30.0  # Seeds within a weaker piece are still tried: one may find a better path.
_RING = 512
_DISTANCE_COST = _JUMP_RATE * np.log1p(np.arange(1024) / 2)  # By half words.

# The columns of a path: its score, its last match in each text, its matches in all and in its
# last run, and the source positions that it spans.
_SCORE, _AT, _THERE, _MATCHED, _RUN, _LOW, _HIGH = range(7)


class Piece(NamedTuple):
    """Positions are in the token stream."""

    source: int
    start: int
    end: int
    source_start: int
    source_end: int
    matched: int
    """Words from `start` to `end` that have a match in the source."""
    seed: int
    """The length of the run that it grew from."""
    score: float


def rarities(tokens: Tokens) -> Floats:
    """For each token, minus the logarithm of its word's frequency in its own text."""
    rarity = np.empty(len(tokens.ids), np.float32)
    _frequencies(tokens.ids, tokens.bounds, np.zeros(len(tokens.vocabulary), np.int32), rarity)
    return np.negative(np.log(rarity, out=rarity), out=rarity)


def grow(
    tokens: Tokens, rarity: Floats, closed: Bools, text: int, seeds: Ints, sure: int
) -> list[Piece]:
    """The pieces that score enough, or grew from a seed of `sure` words, source by source."""
    size = tokens.bounds[text + 1] - tokens.bounds[text]
    pieces = np.empty((len(seeds), len(Piece._fields)))
    count = _grow(
        tokens.ids, tokens.bounds, rarity, closed, text, seeds, sure, pieces,
        np.full(size, -1, np.int32), np.zeros(size, np.int32),
        np.empty((2 * _BEAM + 1, 7)), np.empty(_RING, np.int64),
    )  # fmt: skip
    columns = pieces[:count].T
    return list(map(Piece, *columns[:-1].astype(np.int64).tolist(), columns[-1].tolist()))


@kernel
def _frequencies(ids: Ints, bounds: Ints, counts: Ints, frequencies: Floats) -> None:
    for text in range(len(bounds) - 1):
        start, stop = bounds[text], bounds[text + 1]
        for at in range(start, stop):
            counts[ids[at]] += 1
        for at in range(start, stop):
            frequencies[at] = counts[ids[at]] / (stop - start)
        for at in range(start, stop):
            counts[ids[at]] = 0


@inline
def _evidence(rarity: Floats, at: int, there: int) -> float:
    return min(RAREST, float(rarity[at] + rarity[there]) / 2)


@inline
def _gain(evidence: float, ahead: int, source_ahead: int) -> float:
    """What a match earns, this many words after the last one in each text."""
    if ahead == 1 and source_ahead == 1:
        return _RUN_BASE + _RUN_RATE * evidence
    distance = min(2 * abs(source_ahead - ahead) + ahead - 1, len(_DISTANCE_COST) - 1)
    cost = _JUMP_COST + _DISTANCE_COST[distance] + _BACKWARDS * (source_ahead <= 0)
    return float(_JUMP_RATE * evidence - cost)


@inline
def _occurrences(ids: Ints, word: int, first: int, final: int) -> int:
    """This loop vectorises, and for most words it saves the search for their places."""
    count = np.int32(0)
    for there in range(np.uint64(first), np.uint64(final)):
        count = np.int32(count + (ids[there] == word))
    return int(count)


@inline
def _copy(paths: Floats, old: int, new: int) -> None:
    for column in range(_HIGH + 1):
        paths[new, column] = paths[old, column]


@inline
def _branch(
    paths: Floats, live: int, new: int, at: int, there: int, step: int, evidence: float, used: bool
) -> None:
    """Write into row `new` the best way to continue a live path with this match."""
    best, parent, runs = -np.inf, 0, False
    for path in range(live):
        ahead = (at - int(paths[path, _AT])) * step
        source_ahead = (there - int(paths[path, _THERE])) * step
        # A source word is evidence once, however often the questioned text repeats it.
        gain = min(_gain(evidence, ahead, source_ahead), -_MISS if used else np.inf)
        if paths[path, _SCORE] + gain > best:
            best, parent, runs = paths[path, _SCORE] + gain, path, ahead == source_ahead == 1
    # Misses are charged for every word at once, in `_extend`, so a match takes one back.
    paths[new, _SCORE], paths[new, _AT], paths[new, _THERE] = best + _MISS, at, there
    paths[new, _MATCHED] = paths[parent, _MATCHED] + 1
    paths[new, _RUN] = paths[parent, _RUN] * runs + 1
    paths[new, _LOW] = min(paths[parent, _LOW], there)
    paths[new, _HIGH] = max(paths[parent, _HIGH], there)


@inline
def _admit(paths: Floats, live: int, fresh: int) -> tuple[int, int]:
    """Move the fresh paths into the beam, over worse ones. Returns its size and its best path."""
    for new in range(_BEAM, _BEAM + fresh):
        worst = 0
        for path in range(live):
            worst = path if paths[path, _SCORE] < paths[worst, _SCORE] else worst
        if live < _BEAM:
            worst, live = live, live + 1
        elif paths[worst, _SCORE] >= paths[new, _SCORE]:
            continue
        _copy(paths, new, worst)
    top = 0
    for path in range(live):
        top = path if paths[path, _SCORE] > paths[top, _SCORE] else top
    return live, top


@kernel
def _extend(
    ids: Ints,
    rarity: Floats,
    closed: Bools,
    limits: Limits,
    step: int,
    paths: Floats,
    used: Ints,
    visits: Ints,
    budget: int,
) -> None:
    """Carry the path in the last row of `paths` as far as it pays, forwards or backwards."""
    start, stop, low, high = limits
    peak = len(paths) - 1
    _copy(paths, peak, 0)
    live, top, paid = 1, 0, 0.0
    at = int(paths[0, _AT]) + step
    while start <= at < stop and not closed[at] and visits[at - start] < budget:
        visits[at - start] = max(visits[at - start], budget - _MOST_VISITS) + 1
        word, last, fresh = ids[at], int(paths[top, _THERE]), 0
        paid += _MISS
        first, final = max(low, last - _REACH), min(high, last + _REACH + 1)
        left = _occurrences(ids, word, first, final)
        for there in range(first, final):
            if not left:
                break
            if ids[np.uint64(there)] == word:
                left -= 1
                evidence, again = _evidence(rarity, at, there), used[there % _RING] == there
                _branch(paths, live, _BEAM + fresh, at, there, step, evidence, again)
                if paths[_BEAM + fresh, _SCORE] > paths[top, _SCORE] - _BEAM_WIDTH:
                    fresh += 1
                if fresh == _BEAM or (fresh and not left):
                    live, top = _admit(paths, live, fresh)
                    fresh = 0
        score = paths[top, _SCORE] - paid
        if paths[top, _AT] == at:
            used[int(paths[top, _THERE]) % _RING] = paths[top, _THERE]
            leaves_run = paths[top, _RUN] < _EDGE_RUN <= paths[peak, _RUN]
            if score > paths[peak, _SCORE] + _EDGE * leaves_run:
                _copy(paths, top, peak)
                paths[peak, _SCORE] = score
        if score < paths[peak, _SCORE] - _DROP:
            break
        at += step


@kernel
def _grow(
    ids: Ints,
    bounds: Ints,
    rarity: Floats,
    closed: Bools,
    text: int,
    seeds: Ints,
    sure: int,
    pieces: Floats,
    owners: Ints,
    visits: Ints,
    paths: Floats,
    used: Ints,
) -> int:
    """Fill `pieces`, and count them. `owners` has the first piece to cover each word."""
    count, start, path = 0, bounds[text], paths[-1]
    for seed in range(len(seeds)):
        source, at, there, length = seeds[seed, 0], seeds[seed, 1], seeds[seed, 2], seeds[seed, 3]
        # Each source's visits count on from the last one's, so nothing needs clearing.
        budget = (source + 1) * _MOST_VISITS
        owner = owners[at - start]
        if owner >= 0 and pieces[owner, 0] == source and at + length <= pieces[owner, 2]:
            within = pieces[owner, 3] <= there < pieces[owner, 4]
            if (within and pieces[owner, 7] >= _SETTLED) or visits[at - start] >= budget:
                continue
        for slot in range(_RING):
            used[slot] = -1
        path[_SCORE], path[_MATCHED], path[_LOW], path[_HIGH] = 0, length, there, there + length - 1
        for word in range(length):
            path[_SCORE] += _gain(_evidence(rarity, at + word, there + word), 1, 1)
            used[(there + word) % _RING] = there + word
        limits = (start, bounds[text + 1], bounds[source], bounds[source + 1])
        end = at
        for step, edge in ((1, length - 1), (-1, 0)):
            end = int(path[_AT]) + 1
            path[_AT], path[_THERE], path[_RUN] = at + edge, there + edge, length
            _extend(ids, rarity, closed, limits, step, paths, used, visits, budget)
        if path[_SCORE] < LEAST_SCORE and length < sure:
            continue
        piece = pieces[count]
        piece[0], piece[1], piece[2] = source, path[_AT], end
        piece[3], piece[4], piece[5] = path[_LOW], path[_HIGH] + 1, path[_MATCHED]
        piece[6], piece[7] = length, path[_SCORE]
        for word in range(int(path[_AT]) - start, end - start):
            if owners[word] < 0 or pieces[owners[word], 0] != source:
                owners[word] = count
        count += 1
    return count
