"""Finds texts that share most of their wording, in time linear in their words.

A shingle is a run of five words. Each text draws a fixed number of its shingles by their hashes,
and one pass over all texts finds who holds them. The share of a text's draw that another text
holds estimates how much of it stands there, however different their lengths.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from forensics_core.arrays import Floats, Ints, Keys, bounds_of, chunks
from forensics_core.compiled import kernel
from forensics_core.profiles.keys import KeyTable
from forensics_core.profiles.ngrams import WORD_BASE, extended
from forensics_core.profiles.tokens import Tokens

WIDTH = 5
DRAWN = 64
"""Shingles drawn from each text. A share is then right to about 0.06."""
HOLDERS = 16
"""Texts noted for one shingle. Many copies of a text still all meet in the first of them."""
PASSAGE = 50
"""Words below which a text inside one twice as long is a quotation, and no copy."""
FORMULA = 15
"""Words below which equal texts are a formula, such as "Okay, see you there", and no copies."""
_CHUNK = 1 << 16
_UNDRAWN = np.uint64(2**64 - 1)
_BASE = np.uint64(1 << -(-64 // WIDTH))


@dataclass(frozen=True)
class Copies:
    """Pairs of texts: `share` of `text`, at least half, stands in `source`."""

    text: Ints
    source: Ints
    share: Floats
    exact: Ints
    """For every text, the first one with the very same words."""


def copies(sides: Sequence[Tokens]) -> Copies:
    """Texts are numbered through all sides. No side changes the pairs among earlier ones."""
    edges, lengths = bounds_of(map(len, sides)), np.concatenate([side.sizes for side in sides])
    drawn, digests = np.full((len(lengths), DRAWN), _UNDRAWN), np.zeros(len(lengths), np.uint64)
    for side, first in zip(sides, edges.tolist(), strict=False):
        for rows, keys, bounds in _shingled(side, np.arange(len(side))):
            _draw(keys, bounds, rows + first, drawn, digests)
    _, firsts, kinds = np.unique(digests, return_index=True, return_inverse=True)
    exact = np.where(lengths >= FORMULA, firsts[kinds], np.arange(len(lengths)))
    is_first = exact == np.arange(len(lengths))

    table, numbers = KeyTable(), np.full(drawn.shape, -1, np.int32)
    wanted = (drawn != _UNDRAWN) & is_first[:, None]
    table.reserve(int(wanted.sum()))
    numbers[wanted] = table.add(drawn[wanted])
    holders = _Holders(len(table))
    for side, first in zip(sides, edges.tolist(), strict=False):
        # Longest first, then by content, so that the order of the files decides nothing.
        own = np.flatnonzero(is_first[first : first + len(side)])
        order = own[np.lexsort((digests[own + first], -lengths[own + first]))]
        for rows, keys, bounds in _shingled(side, order):
            holders.note(table.find(keys), bounds, rows + first)

    text, source, share = holders.majorities(numbers)
    short, long = np.sort([lengths[text], lengths[source]], axis=0)
    kept = (short >= PASSAGE) | ((short >= FORMULA) & (2 * short >= long))
    return Copies(text[kept], source[kept], share[kept], exact)


def _shingled(words: Tokens, texts: Ints) -> Iterator[tuple[Ints, Keys, Ints]]:
    """A few texts at a time: their rows, a key for each word, and their bounds in those keys."""
    sizes = words.sizes[texts]
    for run in chunks(bounds_of(sizes), _CHUNK):
        rows, bounds = texts[run], bounds_of(sizes[run])
        keys = np.empty(bounds[-1], np.uint64)
        _shingle(words.ids, words.vocabulary.keys, words.bounds[rows], bounds, keys)
        yield rows, keys, bounds


class _Holders:
    """For each drawn shingle, a linked list of the texts that hold it."""

    def __init__(self, shingles: int) -> None:
        self._heads = np.zeros((shingles, 3), np.int32)  # Last link, its text, links in all.
        self._links = [np.zeros((1, 2), np.int32)]  # Text, previous link. Link 0 ends every list.
        self._size = 1

    def note(self, numbers: Ints, bounds: Ints, texts: Ints) -> None:
        links = np.empty((len(numbers), 2), np.int32)
        added = _note(numbers, bounds, texts, self._heads, self._size, links)
        self._links.append(links[:added].copy())
        self._size += added

    def majorities(self, numbers: Ints) -> tuple[Ints, Ints, Floats]:
        """Each text with every other that holds at least half of its draw, and that share."""
        found = np.empty((len(numbers) * 2 * HOLDERS, 3), np.int32)
        size = _majorities(
            numbers,
            self._heads,
            np.concatenate(self._links),
            found,
            np.zeros(len(numbers), np.int32),
        )
        text, source, held = found[:size].T
        return text, source, held / (numbers[text] >= 0).sum(axis=1)


@kernel
def _shingle(ids: Ints, word_keys: Keys, starts: Ints, bounds: Ints, keys: Keys) -> None:
    for text in range(len(starts)):
        rolling, word = np.uint64(0), np.uint64(starts[text])
        for at in range(bounds[text], bounds[text + 1]):
            # After WIDTH steps a word has been shifted out.
            rolling = extended(rolling, word_keys[np.uint32(ids[word])], _BASE, 0)
            mixed = (rolling ^ (rolling >> np.uint64(32))) * WORD_BASE
            keys[np.uint64(at)] = mixed ^ (mixed >> np.uint64(32))
            word += np.uint64(1)


@kernel
def _draw(keys: Keys, bounds: Ints, texts: Ints, drawn: Keys, digests: Keys) -> None:
    """Deals a text's shingles into piles by their hashes, and draws the least of each."""
    for row in range(len(texts)):
        piles, digest = drawn[texts[row]], np.uint64(0)
        for at in range(bounds[row], bounds[row + 1]):
            key = keys[np.uint64(at)]
            digest = extended(digest, key, WORD_BASE, 0)
            if at - bounds[row] >= WIDTH - 1:
                pile = key % np.uint64(DRAWN)
                piles[pile] = min(piles[pile], key)
        digests[texts[row]] = digest


@kernel
def _note(numbers: Ints, bounds: Ints, texts: Ints, heads: Ints, size: int, links: Ints) -> int:
    added = 0
    for row in range(len(texts)):
        for at in range(bounds[row], bounds[row + 1]):
            shingle = numbers[np.uint64(at)]
            if shingle < 0:
                continue
            last, holder, count = heads[shingle, 0], heads[shingle, 1], heads[shingle, 2]
            if count == 0 or (holder != texts[row] and count < HOLDERS):
                links[added, 0], links[added, 1] = texts[row], last
                heads[shingle, 0], heads[shingle, 1] = size + added, texts[row]
                heads[shingle, 2] = count + 1
                added += 1
    return added


@kernel
def _majorities(numbers: Ints, heads: Ints, links: Ints, found: Ints, held: Ints) -> int:
    size = 0
    for text in range(len(numbers)):
        drawn = 0
        # The first walk counts for each holder; the second reports and clears the counts.
        for walk in range(2):
            for shingle in numbers[text]:
                drawn += (walk == 0) & (shingle >= 0)
                link = heads[shingle, 0] if shingle >= 0 else 0
                while link:
                    other, link = links[link, 0], links[link, 1]
                    if walk and other != text and 2 * held[other] >= drawn:
                        found[size, 0], found[size, 1], found[size, 2] = text, other, held[other]
                        size += 1
                    held[other] = 0 if walk else held[other] + 1
    return size
