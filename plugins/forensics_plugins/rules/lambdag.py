"""LambdaG (Nini and others): is the text's grammar the known author's, or the population's?

One n-gram model is fitted to the known sentences, and one to each of several samples of as many
reference sentences. A token's share of the score is the log10 of its probability under the first,
less its mean log10 probability under the others.
"""

import unicodedata
from dataclasses import dataclass
from typing import Annotated
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import Field

from forensics_core import Comparison, Floats, Ints, Keys, Texts, Tokens, VerifyRule
from forensics_plugins.rules.lambdag_models import probabilities

FULL_STOPS = ".!?。؟۔।॥։።။។"
"""In canonical spelling, of the Latin, Chinese, Arabic, Indian and some other scripts."""
SAMPLES, ENOUGH_SENTENCES = 30, 60_000
"""As published; but samples of thousands of sentences hardly differ, so fewer of those do."""


@dataclass(frozen=True)
class LambdaG(VerifyRule):
    """How much better a grammar of the known texts predicts the text than other writers' do."""

    order: Annotated[int, Field(ge=2, le=20)] = 10
    samples: Annotated[int, Field(ge=1, le=1000)] | None = None
    discount: Annotated[float, Field(gt=0, le=1)] = 0.75
    needs_texts, needs_distances = True, False

    def score(self, comparison: Comparison) -> float:
        return float(self.shares(comparison).sum())

    def shares(self, comparison: Comparison) -> Floats:
        """The end of a sentence is predicted too, and counts for its last token."""
        compared = comparison.compared
        assert compared is not None
        sentences = Sentences.of(compared.texts)
        questioned = sentences.in_texts(np.array([compared.questioned]))
        known, reference = map(sentences.in_texts, (compared.known, compared.reference))
        if not (len(questioned) and len(known) and len(reference)):
            return np.zeros(compared.texts.tokens.sizes[compared.questioned])
        own, others = self._drawn(known, reference, compared.seed)
        ids, bounds = compared.texts.tokens.ids, sentences.bounds
        samples = [*own, *others]
        logs = np.log10(probabilities(ids, bounds, questioned, samples, self.order, self.discount))
        ratios = logs[: len(own)].mean(axis=0) - logs[len(own) :].mean(axis=0)
        ends = np.cumsum(bounds[questioned + 1] - bounds[questioned] + 1) - 1
        ratios[ends - 1] += ratios[ends]
        return np.delete(ratios, ends)

    def _drawn(self, known: Ints, reference: Ints, seed: int) -> tuple[list[Ints], list[Ints]]:
        """Samples of both sides, of one size: the larger sample's model would predict better."""
        random, size = np.random.default_rng(seed), min(len(known), len(reference))
        count = self.samples or min(SAMPLES, -(-ENOUGH_SENTENCES // size))

        def of(side: Ints) -> list[Ints]:
            if len(side) == size:
                return [side]
            return [random.choice(side, size, replace=False) for _ in range(count)]

        return of(known), of(reference)


@dataclass(frozen=True, eq=False)
class Sentences:
    """Sentence i is the tokens from `bounds[i]`. Text i is the sentences from `firsts[i]`."""

    bounds: Ints
    firsts: Ints
    digests: Keys
    """A hash of each text's tokens."""

    @staticmethod
    def of(texts: Texts) -> "Sentences":
        """Found once for all the comparisons that share these texts."""
        if texts not in _FOUND:
            _FOUND[texts] = Sentences.split(texts.tokens)
        return _FOUND[texts]

    @staticmethod
    def split(tokens: Tokens) -> "Sentences":
        """A sentence ends with its text, or with a full stop and the marks that cling to it."""
        vocabulary, ids = tokens.vocabulary, tokens.ids
        stops = np.array([token[0] in FULL_STOPS for token in vocabulary.strings], np.bool_)
        kinds = [unicodedata.category(token[0]) for token in vocabulary.strings]
        # Chinese and Japanese go on without a space. Elsewhere that is no end, as in 3.5.
        opens = np.isin(kinds, ("Ps", "Lo"))[ids] | tokens.spaced
        breaks = np.append(np.flatnonzero(opens | (ids < vocabulary.word_count)), len(ids))
        after = breaks[np.searchsorted(breaks, np.flatnonzero(stops[ids]), "right")]
        bounds = np.union1d(after[np.append(opens, True)[after]], tokens.bounds)
        places = np.arange(len(ids)) - np.repeat(tokens.bounds[:-1], tokens.sizes)
        sums = np.append(np.uint64(0), np.cumsum(vocabulary.keys[ids] * np.uint64(2 * places + 1)))
        return Sentences(
            bounds, np.searchsorted(bounds, tokens.bounds), np.diff(sums[tokens.bounds])
        )

    def in_texts(self, texts: Ints) -> Ints:
        """Ordered by the texts' content, so that a seed draws the same however they are listed."""
        texts = texts[np.argsort(self.digests[texts])]
        counts = self.firsts[texts + 1] - self.firsts[texts]
        shifts = np.repeat(self.firsts[texts + 1] - counts.cumsum(), counts)
        return np.asarray(shifts + np.arange(len(shifts)))


_FOUND: WeakKeyDictionary[Texts, Sentences] = WeakKeyDictionary()
