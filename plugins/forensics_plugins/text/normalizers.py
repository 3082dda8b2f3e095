"""Normalizers: case, accents, endings and masks."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import InputError, Normalizer, Texts, composed

_CAPITAL_DOTLESS = re.compile("I(?!\u0307)")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]")


@dataclass(frozen=True)
class Lowercase(Normalizer):
    """Unicode case folding: ß is ss, a final sigma is σ, and in Turkish I is ı."""

    language: str | None = None

    def text(self, text: str) -> str:
        turkish = self.language in ("tr", "az") if self.language else _looks_turkish(text)
        return _CAPITAL_DOTLESS.sub("ı", text) if turkish else text

    def words(self, lines: str) -> str:
        return composed(lines.casefold().replace("i\u0307", "i"))


def _looks_turkish(text: str) -> bool:
    """In Turkish about one character in 25 is ı, or in capitals İ; a quoted name is too few."""
    if "ı" not in text and "İ" not in text and "\u0307" not in text:
        return False
    return sum(map(text.count, "ıİ\u0307")) * 100 > len(text)


def english_s(word: str) -> str:
    """The FCD paper's rule for English: drop a final "s"."""
    return word.removesuffix("s") or word


def italian_vowel(word: str) -> str:
    """The FCD paper's rule for Italian: drop a final vowel."""
    return word[:-1] if len(word) > 1 and word[-1] in "aeiouàáèéìíòóùú" else word


class FoldAccents(Normalizer):
    """Drop Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points."""

    def words(self, lines: str) -> str:
        return composed(_ACCENTS.sub("", unicodedata.normalize("NFD", lines)))


class MaskDigits(Normalizer):
    """Write every digit as 0, so that a number's shape counts and its value does not."""

    def words(self, lines: str) -> str:
        return re.sub(r"\d", "0", lines)


class Stem(Normalizer):
    """Snowball stems, in the task's language or the one given."""

    def __init__(self, language: str) -> None:
        import Stemmer

        try:
            self._stemmer = Stemmer.Stemmer(language, 0)
        except KeyError:
            raise InputError(
                f"Snowball has no stemmer for '{language}'. Leave out `stem`, or set its option "
                f"`language` to one of: {', '.join(Stemmer.algorithms())}."
            ) from None

    def words(self, lines: str) -> str:
        return "\n".join(self._stemmer.stemWords(lines.split("\n")))


@dataclass(frozen=True)
class MaskTopics(Normalizer):
    """Write all but the known texts' `keep` most frequent words as stars, one for each letter."""

    keep: Annotated[int, Field(ge=0)] = 300

    def fit(self, known: Texts) -> Normalizer:
        return _Masked(commonest(known, self.keep))


def commonest(known: Texts, count: int) -> frozenset[str]:
    """The most frequent tokens."""
    tokens = known.tokens
    # Each text has one vote, so that a long one cannot make its own topic frequent.
    votes = np.repeat(1 / np.maximum(tokens.sizes, 1), tokens.sizes)
    shares = np.bincount(tokens.ids, votes, len(tokens.vocabulary)).astype(np.float32)
    best = np.lexsort((tokens.vocabulary.keys, -shares))[:count]
    strings = tokens.vocabulary.strings
    return frozenset(strings[word] for word in best[shares[best] > 0].tolist())


@dataclass(frozen=True)
class _Masked(Normalizer):
    kept: frozenset[str]

    def words(self, lines: str) -> str:
        return "\n".join([w if w in self.kept else "*" * len(w) for w in lines.split("\n")])
