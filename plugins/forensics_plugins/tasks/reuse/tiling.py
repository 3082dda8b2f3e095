"""Which words of a passage were matched: string tiling, with the long runs laid first."""

import numpy as np

from forensics_core import Bools, Ints, inline, kernel
from forensics_plugins.tasks.reuse.alignment import Piece
from forensics_plugins.tasks.reuse.seeds import LONG, SHORT

_TRIES = 16  # Places tried for one run: the bound on repetitive text.
_PAIR_REACH, _WORD_REACH = 30, 5
"""How near to the last match, in both texts, two words in a row or one alone must stand."""


def partners(ids: Ints, match: Piece) -> Ints:
    """For each word of a match, its partner's place in the source's side, or -1."""
    words, source = ids[match.start : match.end], ids[match.source_start : match.source_end]
    if np.array_equal(words, source):
        return np.arange(len(words))
    found = np.full(len(words), -1, np.int64)
    heads = np.empty(1 << len(source).bit_length(), np.int64)
    _tile(words, source, found, np.zeros(len(source), np.bool_), heads, np.empty_like(heads))
    return found


@kernel
def _tile(words: Ints, source: Ints, found: Ints, used: Bools, heads: Ints, links: Ints) -> None:
    for least in (LONG, SHORT):
        _lay_runs(words, source, found, used, heads, links, least)
    for least, reach in ((2, _PAIR_REACH), (1, _WORD_REACH)):
        for step in (1, -1):
            _lay_near(words, source, found, used, least, reach, step)


@inline
def _slot(words: Ints, at: int, length: int, slots: int) -> int:
    value = 0
    for word in range(at, at + length):
        value = (value * 8191 + words[word]) & (slots - 1)
    return value


@kernel
def _agreeing(
    words: Ints, source: Ints, found: Ints, used: Bools, at: int, there: int, again: bool
) -> int:
    """How many free words agree from two places. `again` lets a source word serve twice."""
    length = 0
    while at + length < len(words) and there + length < len(source):
        taken = found[at + length] >= 0 or (used[there + length] and not again)
        if taken or words[at + length] != source[there + length]:
            break
        length += 1
    return length


@inline
def _lay(found: Ints, used: Bools, at: int, there: int, length: int) -> None:
    for word in range(length):
        found[at + word], used[there + word] = there + word, True


@kernel
def _lay_runs(
    words: Ints, source: Ints, found: Ints, used: Bools, heads: Ints, links: Ints, least: int
) -> None:
    """Runs of at least `least` words, wherever they stand. A long one may be copied twice."""
    for slot in range(len(heads)):
        heads[slot] = -1
    for there in range(len(source) - least, -1, -1):
        if not used[there]:
            slot = _slot(source, there, least, len(heads))
            links[there], heads[slot] = heads[slot], there
    for at in range(len(words) - least + 1):
        if found[at] < 0:
            there, longest, best = heads[_slot(words, at, least, len(heads))], 0, 0
            for _ in range(_TRIES):
                if there < 0:
                    break
                length = _agreeing(words, source, found, used, at, there, least == LONG)
                if length > longest or (length == longest and used[best]):
                    longest, best = length, there
                there = links[there]
            if longest >= least:
                _lay(found, used, at, best, longest)


@kernel
def _lay_near(
    words: Ints, source: Ints, found: Ints, used: Bools, least: int, reach: int, step: int
) -> None:
    """Shorter runs, which chance gives anywhere, count only close to the last match."""
    last, expected = (-1, -1) if step > 0 else (len(words), len(source))
    for number in range(len(words)):
        at = number if step > 0 else len(words) - 1 - number
        if found[at] < 0 and abs(at - last) <= reach:
            for turn in range(2 * reach + 1):
                there = expected + step * (1 - turn // 2 if turn % 2 == 0 else 2 + turn // 2)
                if 0 <= there < len(source) and source[there] == words[at]:
                    length = _agreeing(words, source, found, used, at, there, False)
                    if length >= least:
                        _lay(found, used, at, there, length)
                        break
        if found[at] >= 0:
            last, expected = at, found[at]
