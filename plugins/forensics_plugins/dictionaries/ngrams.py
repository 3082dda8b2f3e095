"""Dictionaries of word and character n-grams."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import (
    Builder,
    Dictionaries,
    Ints,
    Keys,
    Places,
    Texts,
    Tokens,
    among,
    ngram_keys,
)

Length = Annotated[int, Field(ge=1, le=32)]
BASE = np.uint64(0x110001)
"""Just above the last code point: the keys of up to three characters sort as the characters do."""


def _fitting(bounds: Ints, n: int) -> np.typing.NDArray[np.bool_]:
    """Whether n symbols of the same text start at each position."""
    fits = np.ones(bounds[-1], np.bool_)
    last = (bounds[1:, None] - np.arange(1, n)).ravel()
    fits[last[last >= 0]] = False
    return fits


def _found(keys: Keys, bounds: Ints, n: int, wanted: Keys) -> tuple[Keys, Ints]:
    """Those of the windows' keys that are wanted, and the positions at which they start."""
    hits = among(keys, wanted)
    return keys[hits], np.flatnonzero(_fitting(bounds, n))[hits]


@dataclass(frozen=True)
class WordNgrams(Builder):
    """Counts of every run of n tokens."""

    n: Length = 1

    def build(self, texts: Texts) -> Dictionaries:
        if self.n == 1 and texts.batch.tabled:
            return texts.listed
        return Dictionaries.count(texts.tokens, self._keys)

    def locate(self, texts: Texts, keys: Keys) -> Places:
        tokens = texts.tokens
        found, first = _found(self._keys(tokens)[0], tokens.bounds, self.n, keys)
        return tokens.places(found, first, first + self.n - 1)

    def _keys(self, tokens: Tokens) -> tuple[Keys, Ints]:
        return ngram_keys(tokens.vocabulary.keys[tokens.ids], tokens.bounds, self.n)


@dataclass(frozen=True)
class CharacterNgrams(Builder):
    """Counts of every run of n characters, white space being one space."""

    n: Length = 3

    def build(self, texts: Texts) -> Dictionaries:
        return Dictionaries.count(texts.tokens, lambda t: ngram_keys(*t.characters(), self.n, BASE))

    def locate(self, texts: Texts, keys: Keys) -> Places:
        tokens = texts.tokens
        codes, bounds = tokens.characters()
        found, first = _found(ngram_keys(codes, bounds, self.n, BASE)[0], bounds, self.n, keys)
        # Each character belongs to a token, and a space to the token after it.
        lengths = np.diff(tokens.vocabulary.spellings[1])[tokens.ids] - 1
        gaps = tokens.spaced.copy()
        gaps[tokens.bounds[:-1][tokens.sizes > 0]] = False
        closes = np.cumsum(lengths + gaps)

        def place(characters: Ints) -> tuple[Places, Ints]:
            """Where each character starts in the text. Normalizing may have changed a length."""
            token = np.searchsorted(closes, characters, "right")
            at, into = (
                tokens.places(found, token, token),
                characters - closes[token] + lengths[token],
            )
            ends = np.where(into == lengths[token] - 1, at.ends, at.starts + into + 1)
            starts = np.minimum(at.starts + into, at.ends - 1)
            return Places(at.keys, at.texts, starts, at.ends), np.minimum(ends, at.ends)

        opening, _ = place(first)
        return Places(opening.keys, opening.texts, opening.starts, place(first + self.n - 1)[1])
