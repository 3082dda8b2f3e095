"""The dictionary D(x) of the FCD paper: LZW over words instead of characters."""

import numpy as np

from forensics_core import (
    WORD_BASE,
    Bools,
    Builder,
    Dictionaries,
    Entries,
    Ints,
    Keys,
    Places,
    Texts,
    Tokens,
    among,
    extended,
    inline,
    kernel,
)


class Lzw(Builder):
    """Every distinct word, and each phrase that LZW adds as it reads the words."""

    def build(self, texts: Texts) -> Dictionaries:
        tokens = texts.tokens
        return Dictionaries.build(tokens, _entries, expected=len(tokens.ids) // 3)

    def locate(self, texts: Texts, keys: Keys) -> Places:
        tokens, found = texts.tokens, []
        words = tokens.vocabulary.keys[tokens.ids]
        # A phrase's beginnings are in the dictionary too, so only those need following up.
        entries = np.append(_entries(tokens)[0], keys)
        first, phrases = np.arange(len(words)), words
        room = np.repeat(tokens.bounds[1:], tokens.sizes) - first
        for length in range(1, len(words) + 2):
            hits = among(phrases, keys)
            found.append((phrases[hits], first[hits], first[hits] + length - 1))
            alive = room[first] > length
            if length > 3:
                alive &= among(phrases, entries)
            if not len(first := first[alive]):
                break
            phrases = _extended_all(phrases[alive], words[first + length])
        return tokens.places(*map(np.concatenate, zip(*found, strict=True)))


def _entries(tokens: Tokens) -> Entries:
    sizes = tokens.sizes
    keys = np.empty(2 * len(tokens.ids) + 1, np.uint64)
    table = np.empty(3 * int(sizes.max(initial=0)) + 2, np.uint64)
    seen = np.zeros(len(tokens.vocabulary), np.bool_)
    count = _lzw(tokens.ids, tokens.bounds, tokens.vocabulary.keys, table, seen, keys, sizes)
    return keys[:count], np.ones(count, np.float32), sizes


@inline
def _extended(phrase: np.uint64, word: np.uint64) -> np.uint64:
    """The key of a phrase with one more word. It is never 0, which marks a free slot."""
    mixed = extended(phrase, word, WORD_BASE, 23)
    return mixed if mixed else WORD_BASE


@kernel
def _extended_all(phrases: Keys, words: Keys) -> Keys:
    for at in range(len(phrases)):
        phrases[at] = _extended(phrases[at], words[at])
    return phrases


@kernel
def _lzw(
    ids: Ints, bounds: Ints, words: Keys, table: Keys, seen: Bools, keys: Keys, sizes: Ints
) -> int:
    count, one = np.uint64(0), np.uint64(1)
    for text in range(len(sizes)):
        own, first = ids[bounds[text] : bounds[text + 1]], count
        if not len(own):
            continue
        for word in own:  # The dictionary starts as the text's distinct words.
            keys[count] = words[np.uint32(word)]
            count += np.uint64(not seen[np.uint32(word)])
            seen[np.uint32(word)] = True
        room = 2
        while 2 * room < 3 * len(own):
            room *= 2
        for slot in range(room):
            table[slot] = 0
        mask, phrase = np.uint64(room - 1), words[own[0]]
        seen[own[0]] = False
        for word in own[1:]:
            seen[np.uint32(word)] = False
            longer = _extended(phrase, words[np.uint32(word)])
            place = (longer >> np.uint64(32)) & mask
            while table[place] and table[place] != longer:
                place = (place + one) & mask
            if table[place]:
                phrase = longer
            else:  # A mismatch: add the phrase, and start again from its last word.
                table[place] = keys[count] = longer
                count += one
                phrase = words[np.uint32(word)]
        sizes[text] = count - first
    return np.int64(count)  # type: ignore[return-value]
