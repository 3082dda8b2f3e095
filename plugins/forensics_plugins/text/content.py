"""A normalizer that masks content words and names, after Halvani and Graner's POSNoise.

POSNoise has a list of the English verbs and adverbs that carry no topic. Here they are the ones
that most of the known texts use, so that no language needs a list.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import Dictionaries, Normalizer, Part, Texts, Tokens, canonical, keys_of, warn
from forensics_plugins.text.tagging import Tagger, for_tagging
from forensics_plugins.text.words import Words

CLOSED_CLASSES = frozenset(["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"])
MASKS = {"NOUN": "N", "PROPN": "P", "VERB": "V", "ADJ": "J", "ADV": "B", "NUM": "D", "SYM": "S"}
"""The letters that the R package idiolect writes, so that texts masked there can be read here."""
ANY_WORD = "W"
_MASKED = frozenset([*MASKS.values(), ANY_WORD])
ALREADY_MASKED = 0.2
"""A text with a larger share of these letters is left alone: they would mislead the tagger."""
PADDING = "\u2060"
"""The word joiner: invisible, and gone from a token's canonical spelling."""
MORE_ADVERBS = 10
"""An adverb or interjection seldom tells a topic, so it may be this many times further down."""


@dataclass(frozen=True)
class MaskContent(Normalizer):
    """Write content words and names as letters: by part of speech, or else by frequency."""

    tagger: Annotated[Tagger, Part("tagger", "hanta")]
    keep: Annotated[int, Field(ge=0)] = 150
    language: str | None = None

    @property
    def versions(self) -> Mapping[str, str]:
        return getattr(self.tagger, "versions", {})

    def fit(self, known: Texts) -> Normalizer:
        common = most_widespread(known.tokens, self.keep * MORE_ADVERBS)
        commonest, adverbs = frozenset(common[: self.keep]), frozenset(common)
        languages = getattr(self.tagger, "languages", None) or [self.language]
        if not self.language or self.language not in languages:
            spoken = f"the language '{self.language}'" if self.language else "an unknown language"
            warn(
                "masked-by-frequency",
                f"There is no tagger for {spoken}, so all but the {self.keep} commonest words were "
                "masked. A few of those may still tell the topic. Set `language` if it is wrong.",
            )
            return _ByFrequency(commonest)
        kept = {"VERB": commonest, "ADV": adverbs, "INTJ": adverbs}
        return _ByPartOfSpeech(self.tagger, self.language, kept)


def most_widespread(tokens: Tokens, count: int) -> list[str]:
    """The words that most texts use, and among equals the most frequent, with case folded.

    A topic's words may be very frequent, but only in the texts on that topic. A word does not
    count where it is Capitalised, which leaves out names.
    """
    vocabulary = tokens.vocabulary
    words = vocabulary.strings[: vocabulary.word_count]
    folded = ["" if word.istitle() or word[0].isdigit() else word.casefold() for word in words]
    keys = keys_of([*folded, *[""] * len(vocabulary.marks)])
    counts = Dictionaries.count(tokens, lambda some: (keys[some.ids], some.bounds))
    texts = np.bincount(counts.ids)
    # Rounding lets equal sums tie, whatever the order in which they were added up.
    shares = np.bincount(counts.ids, counts.values / counts.each(counts.sums())).astype(np.float32)
    best = counts.table.keys[np.lexsort((counts.table.keys, -shares, -texts))[: count + 1]]
    spelled = dict(zip(keys.tolist(), folded, strict=False))
    return [word for key in best.tolist() if (word := spelled.get(key))][:count]


@dataclass(frozen=True)
class _ByFrequency(Normalizer):
    kept: frozenset[str]

    def words(self, lines: str) -> str:
        return "".join([f"{self._masked(word)}\n" for word in lines.split("\n")[:-1]])

    def _masked(self, word: str) -> str:
        if word in _MASKED or word.casefold() in self.kept:
            return word
        return (
            MASKS["NUM"] if word[0].isdigit() else MASKS["PROPN"] if word[0].isupper() else ANY_WORD
        )


@dataclass(frozen=True, eq=False)
class _ByPartOfSpeech(Normalizer):
    tagger: Tagger
    language: str
    kept: Mapping[str, frozenset[str]]
    """For some open classes, the words that stay."""

    def text(self, text: str) -> str:
        """Each mask is as long as its word, so that every token keeps its place in the text."""
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        starts, ends = Words().split([text], codes)
        if not len(starts):
            return text
        edges = [0, *np.column_stack([starts, ends]).ravel().tolist(), len(text)]
        pieces = list(map(text.__getitem__, map(slice, edges, edges[1:])))
        tokens = canonical("\n".join(pieces[1::2])).split("\n")
        words = np.char.isalnum(np.array(tokens, "U1"))
        if sum(map(_MASKED.__contains__, tokens)) > ALREADY_MASKED * words.sum():
            return text
        spaced = np.append(True, starts[1:] > ends[:-1])
        shown, places = for_tagging(
            [token or "-" for token in tokens], words, spaced, self.language
        )
        for at, tag in zip(places.tolist(), self.tagger(shown, self.language), strict=True):
            if tag in CLOSED_CLASSES or not words[at] or tokens[at] in _MASKED:
                continue
            if tokens[at].casefold() not in self.kept.get(tag, ()):
                pieces[2 * at + 1] = MASKS.get(tag, ANY_WORD).ljust(
                    len(pieces[2 * at + 1]), PADDING
                )
        for at in np.flatnonzero(words[:-1] & words[1:] & ~spaced[1:]).tolist():
            pieces[2 * at + 2] = " "  # Masks that touch, as in Chinese, would be read as one word.
        return "".join(pieces)
