"""Whether a pair's likeness may be only that of their kind, which the reference does not share.

Against blogs, any two novels look alike, though neither is remote enough to be a stranger. Two
signs are needed together, because a distinctive author often shows one of them alone.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from forensics_core import Dictionaries, Floats, Ints
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR
from forensics_plugins.tasks.verify.plan import Plan

MISMATCH = (
    "the reference may be of another kind: both sides differ from it in the same way, which "
    "alone would make them look alike. Give a `reference` of their genre and period"
)
LACKING = 0.1
"""How much less of the reference's shared vocabulary known texts may use than its own do."""
APART = 7.0
"""Standard deviations of the reference by which a pair may lie to one side of it."""
COMMONEST, VOCABULARY = 100, 5000
LONGEST_SAMPLE = 2000
"""In a longer sample, nearly every shared word would turn up whatever the kind of text."""
TINY = 1e-9


def mismatched(plan: Plan) -> set[int]:
    """The problems for which "same author" cannot be told from "same kind of text"."""
    if not (plan.material.cut and plan.ready):
        return set()
    sides = defaultdict(list)
    for numbers in plan.ready.values():
        for number in numbers:
            sides[plan.trials[number].known].append(number)
    catalogue, tokens = plan.catalogue, plan.batch.texts(punctuation=True).tokens
    counts = Dictionaries.of_tokens(tokens)
    others = catalogue.members[catalogue.apart_from([], [plan.suspect])]
    reference = _Reference(counts.take(others), _writers(catalogue.authors[others]))
    found: set[int] = set()
    for side, numbers in sides.items():
        known = counts.take(np.array(side))
        if reference.lacked_by(known) > LACKING:
            questioned = counts.take(np.array([plan.trials[n].questioned for n in numbers]))
            found.update(np.array(numbers)[reference.apart(known, questioned) > APART].tolist())
    return found


def _writers(authors: Ints) -> Ints:
    """A number for each text's writer. With under three named writers, each text is one."""
    names, numbers = np.unique(authors, return_inverse=True)
    return numbers if len(names) >= 3 and NO_AUTHOR not in names else np.arange(len(authors))


@dataclass(frozen=True, eq=False)
class _Reference:
    counts: Dictionaries
    writers: Ints
    _norms: dict[int, tuple[Floats, float]] = field(default_factory=dict)

    def lacked_by(self, known: Dictionaries) -> float:
        """How much less of the writers' shared vocabulary the known texts use than another would.

        Vocabulary grows with length, so all texts are judged by a sample of one size.
        """
        lengths = known.sums()
        most = np.min([np.median(self.counts.sums()), np.median(lengths), LONGEST_SAMPLE])
        size = int(2 ** (np.floor(8 * np.log2(most)) / 8))  # Few sizes, so problems share norms.
        if size not in self._norms:
            self._norms[size] = self._norm(size)
        weights, expected = self._norms[size]
        present = _in_a_sample(_dense(known, self._vocabulary), lengths, size)[lengths >= size]
        return float((expected - present.mean(axis=0) @ weights) / (expected + TINY))

    def apart(self, known: Dictionaries, questioned: Dictionaries) -> Floats:
        """How far each pair lies from the reference, along the line from it to the known texts.

        It is the geometric mean of the two sides' standard scores, and 0 if they are opposed.
        """
        shares = self._shares + _mean_shares(known)
        tokens = self._foremost(shares, COMMONEST)
        theirs, own, asked = (
            _dense(texts, tokens) / texts.sums()[:, None]
            for texts in (self.counts, known, questioned)
        )
        centre = theirs.mean(axis=0)
        # A token that the reference hardly uses still varies by chance, as a Poisson count does.
        chance = shares[tokens] / 2 * (1 / self.counts.sums()).mean()
        offset = own.mean(axis=0) - centre
        line = offset / np.maximum(theirs.var(axis=0, ddof=1), chance)
        together = np.maximum((asked - centre) @ line * (offset @ line), 0)
        return np.asarray(np.sqrt(together) / ((theirs @ line).std() + TINY))

    def _norm(self, size: int) -> tuple[Floats, float]:
        """The words' weights, and their usual sum in a sample by a writer who was left out."""
        lengths = self.counts.sums()
        present = _in_a_sample(_dense(self.counts, self._vocabulary), lengths, size)
        usual = np.stack([present[self.writers == w].mean(axis=0) for w in np.unique(self.writers)])
        # Row w holds the weights as the writers other than w set them. A word counts by how many
        # use it, and hardly at all if no text does without it.
        users, rest = (usual > 0).sum(axis=0) - (usual > 0), len(usual) - 1
        weights = np.where(users > 1, users, 0) * (1 - (usual.sum(axis=0) - usual) / rest) ** 3
        left_out = np.einsum("tw,tw->t", present, weights[self.writers])[lengths >= size]
        return weights.mean(axis=0), float(np.median(left_out))

    @cached_property
    def _shares(self) -> Floats:
        return _mean_shares(self.counts)

    @cached_property
    def _vocabulary(self) -> Ints:
        holders = np.bincount(self.counts.ids)
        return self._foremost(holders - 1.0, VOCABULARY)

    def _foremost(self, merits: Floats, most: int) -> Ints:
        """Ties go by key, since the tokens' numbers depend on which texts are questioned."""
        tokens = np.flatnonzero(merits > 0)
        return tokens[np.lexsort((self.counts.table.keys[tokens], -merits[tokens]))[:most]]


def _in_a_sample(counts: Floats, lengths: Floats, size: float) -> Floats:
    """[text, word]: the chance that the word is among so many tokens drawn from the text."""
    return np.asarray(1 - (1 - np.minimum(size / lengths, 1))[:, None] ** counts)


def _mean_shares(counts: Dictionaries) -> Floats:
    shares = counts.values / counts.each(counts.sums())
    return np.bincount(counts.ids, shares, len(counts.table.keys)) / len(counts)


def _dense(counts: Dictionaries, tokens: Ints) -> Floats:
    """[text, token]"""
    columns = np.full(len(counts.table.keys), len(tokens))  # The last takes all other tokens.
    columns[tokens] = np.arange(len(tokens))
    table = np.zeros((len(counts), len(tokens) + 1), np.float32)
    table[np.repeat(np.arange(len(counts)), counts.sizes), columns[counts.ids]] = counts.values
    return table[:, :-1]
