"""What a token class is given: the tokens of many texts, and what is known about each."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forensics_core import Bools, Ints, Keys, KeyTable, Tokens, keys_of
from forensics_plugins.text.tagging import Tagger, for_tagging


@dataclass(frozen=True, eq=False)
class Census:
    """How often each word occurs in the known texts, whatever its case. Copies count once."""

    table: KeyTable
    counts: Ints
    fingerprints: frozenset[bytes]

    @staticmethod
    def of(tokens: Tokens) -> "Census":
        texts = {_fingerprint(words): words for words in _folded_words(tokens)}
        table = KeyTable()
        numbers = table.add(np.concatenate([np.empty(0, np.uint64), *texts.values()]))
        # The last count serves the words that the table does not find.
        return Census(table, np.bincount(numbers, minlength=len(table) + 1), frozenset(texts))

    @cached_property
    def size(self) -> int:
        return int(self.counts.sum())

    def occurrences(self, words: Keys) -> Ints:
        """In the known texts and this one. A known text's words count themselves, so a
        questioned text's must too, or they would all look rarer."""
        counts = self.counts[self.table.find(words)]
        if _fingerprint(words) not in self.fingerprints:
            numbers = KeyTable().add(words)
            counts += np.bincount(numbers)[numbers]
        return counts


@dataclass(frozen=True, eq=False)
class Stream:
    """Every array has an item for each token of `tokens`: all the texts, end to end."""

    tokens: Tokens
    census: Census
    tagger: Tagger
    language: str | None

    def each(self, function: Callable[[str], Any]) -> NDArray[Any]:
        """A function of each token as written. It is called once for each distinct one."""
        return np.array(list(map(function, self.tokens.vocabulary.strings)))[self.tokens.ids]

    @cached_property
    def words(self) -> Bools:
        """Which tokens are words; the others are punctuation."""
        return self.tokens.ids < self.tokens.vocabulary.word_count

    @cached_property
    def lengths(self) -> Ints:
        return self.each(len)

    @cached_property
    def occurrences(self) -> Ints:
        """How often each word occurs in the known texts and its own text; 0 for punctuation."""
        counts = np.zeros(len(self.words), np.int32)
        counts[self.words] = np.concatenate(
            [self.census.occurrences(words) for words in _folded_words(self.tokens)]
        )
        return counts

    def tagged(self, *tags: str) -> Bools:
        """Which tokens have one of these parts of speech."""
        numbers, codes = self._tags
        return np.isin(codes, [numbers[tag] for tag in tags if tag in numbers])

    @cached_property
    def _tags(self) -> tuple[dict[str, int], Ints]:
        numbers: dict[str, int] = {}
        codes = np.full(len(self.words), -1, np.int16)
        for text, (start, end) in enumerate(pairwise(self.tokens.bounds.tolist())):
            words, spaced = self.words[start:end], self.tokens.spaced[start:end]
            tokens, places = for_tagging(self.tokens[text], words, spaced, self.language)
            tags = self.tagger(tokens, str(self.language)) if tokens else []
            if len(tags) != len(tokens):
                raise ValueError(f"its tagger gave {len(tags)} tags for {len(tokens)} tokens")
            for tag in set(tags):
                numbers.setdefault(tag, len(numbers))
            codes[start + places] = list(map(numbers.__getitem__, tags))
        return numbers, codes


def _folded_words(tokens: Tokens) -> Iterator[Keys]:
    """For each text, the keys of its words with case folded."""
    keys = keys_of(map(str.casefold, tokens.vocabulary.strings))
    for start, end in pairwise(tokens.bounds.tolist()):
        ids = tokens.ids[start:end]
        yield keys[ids[ids < tokens.vocabulary.word_count]]


def _fingerprint(words: Keys) -> bytes:
    return hashlib.blake2b(words.tobytes(), digest_size=16).digest()
