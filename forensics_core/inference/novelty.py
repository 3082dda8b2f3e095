"""Whether a text is unlike all the known ones, by overlaps of frequencies that are never fitted.

A method's scores only rank the candidates, and can be high for a text in another genre or
language. Nor would its own distances do: whatever was fitted on the known texts treats them
differently from a new text.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forensics_core.arrays import Bools, Floats, Ints, bounds_of
from forensics_core.distance.sparse import overlap
from forensics_core.inference.trials import Probes
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.dictionaries import Dictionaries

DEVIATIONS = 3.0
"""How much farther from every author a text may lie than their texts do from each other."""
TRIFLE = 0.01
"""A distance too small to count."""
LEAST_WORDING, LEAST_TYPING = 1.03, 2.5
"""However alike the known texts are, a foreign text lies at least so many times as far."""
SAME_LANGUAGE = 0.42
"""Of the overlap to be expected. Writers of one language reach 0.6, of French and Spanish 0.35."""


def vocabulary(texts: Batch) -> Dictionaries:
    """Counts of the case-folded words."""
    return Dictionaries.of_tokens(texts.words)


def typing(texts: Batch) -> Dictionaries:
    """Counts of marks, and of words with no capital, with a leading one, and in capitals."""
    tokens = texts.texts((), punctuation=True).tokens
    codes, edges = tokens.vocabulary.spellings
    first, last = (np.char.isupper(codes[at].view("U1")) for at in (edges[:-1], edges[1:] - 2))
    kinds = (1 + first + (first & last & (np.diff(edges) > 2))).astype(np.uint64)
    kinds[tokens.vocabulary.word_count :] = 0
    return Dictionaries.count(tokens, lambda t: (kinds[t.ids], t.bounds))


@dataclass(frozen=True, eq=False)
class Overlap:
    """The mean Bhattacharyya coefficient of a text's frequencies with each author's texts'."""

    count: Callable[[Batch], Dictionaries]
    known: Batch
    labels: Ints

    @cached_property
    def centres(self) -> Dictionaries:
        """Each author's mean root frequencies."""
        totals = _summed(self.count(self.known), self.labels, roots=True)
        return totals.weighted(totals.values / totals.each(np.bincount(self.labels) * 1.0))

    def of(self, texts: Batch) -> Floats:
        """A row for each text and a column for each author."""
        found = texts.own.get(self, lambda: overlap(_roots(self.count(texts)), self.centres))
        return found.astype(np.float64)

    def held_out(self, probes: Probes, works: Ints) -> Floats:
        """The same for probes, each without the known texts of its own work."""
        found, drawn = self.of(probes.texts), np.flatnonzero(np.isin(works, probes.works))
        each = overlap(_roots(self.count(probes.texts)), _roots(self.count(self.known[drawn])))
        own, authors = probes.works[:, None] == works[drawn], np.eye(found.shape[1])
        authors, totals = authors[self.labels[drawn]], np.bincount(self.labels)
        left = totals - own @ authors
        return np.asarray((found * totals - (each * own) @ authors) / np.maximum(left, 1))


def _roots(counts: Dictionaries) -> Dictionaries:
    return counts.weighted(np.sqrt(counts.values / counts.each(counts.sums())))


def _summed(texts: Dictionaries, labels: Ints, roots: bool = False) -> Dictionaries:
    """Each author's totals, of the counts or of the root frequencies."""
    totals, ids, sums = np.zeros(len(texts.table)), [], []
    order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
    for own in np.split(order, np.cumsum(sizes)[:-1]):
        some = _roots(texts.take(own)) if roots else texts.take(own)
        np.add.at(totals, some.ids, some.values.astype(np.float64))
        held = np.sort(some.ids)
        ids.append(held := held[np.diff(held, prepend=-1) > 0])
        sums.append(totals[held].astype(np.float32))
        totals[held] = 0
    bounds = bounds_of(map(len, ids))
    return Dictionaries(np.concatenate(ids), np.concatenate(sums), bounds, texts.table)


def length_effect(values: Floats, seen: Ints, lengths: Ints) -> Floats:
    """What each of `lengths` adds to a value, by a line through `values` over log `seen`.

    The line is followed little beyond the lengths that were seen.
    """
    sizes = np.log(np.maximum(seen, 1))
    offsets = sizes - sizes.mean()
    # Shrunk a little, so that texts of nearly one length suggest no steep slope.
    slope = offsets @ values / (offsets @ offsets + 0.02)
    asked = np.clip(np.log(np.maximum(lengths, 1)), sizes.min() - 0.35, sizes.max() + 0.35)
    return np.asarray(slope * (asked - sizes.mean()))


class Novelty:
    """`labels` number the authors from 0. Give each text of an unknown author its own number."""

    def __init__(self, known: Batch, labels: Ints) -> None:
        self.vocabulary = Overlap(vocabulary, known, labels)
        self.typing = Overlap(typing, known, labels)

    def foreign(self, texts: Batch, probes: Probes, form: bool = False) -> Bools:
        """Whether each text lies far beyond where the probes do from their nearest other author.

        That is in vocabulary, and with `form` also in punctuation and capitals.
        """
        found = np.asarray(self.vocabulary.of(texts).max(axis=1) == 0)
        tests = (self.vocabulary, LEAST_WORDING), (self.typing, LEAST_TYPING)
        for yardstick, least in tests[: 1 + form]:
            others = yardstick.of(probes.texts)
            others[np.arange(len(others)), probes.labels] = 0
            usual, asked = (np.log1p(TRIFLE - o.max(axis=1)) for o in (others, yardstick.of(texts)))
            # Medians, so that one odd or tiny author does not stretch the limit for everyone.
            excess = np.abs(usual - np.median(usual))
            kept = excess <= 2 * DEVIATIONS * np.median(excess) + TRIFLE
            usual, seen = usual[kept], probes.texts.lengths[kept]
            asked -= length_effect(usual, seen, texts.lengths)
            usual -= length_effect(usual, seen, seen)
            found |= asked > usual.mean() + max(DEVIATIONS * usual.std(), np.log(least))
        return found

    @cached_property
    def _totals(self) -> Dictionaries:
        return _summed(vocabulary(self.vocabulary.known), self.vocabulary.labels)

    @cached_property
    def among_authors(self) -> Floats:
        """The overlap of each two authors' whole vocabularies."""
        roots = _roots(self._totals)
        return overlap(roots, roots)

    def languages(self) -> Ints:
        """A number for each author, shared by those whose words overlap as in one language."""
        counts = self._totals
        # Good and Turing: the words met only once show how much of a new text would be new.
        covered = np.sqrt(
            1 - counts.sums((counts.values == 1) * 1.0) / np.maximum(counts.sums(), 1)
        )
        alike = self.among_authors >= SAME_LANGUAGE * np.outer(covered, covered)
        # From the best-attested author down, so that a few words never link two languages.
        numbers = np.full(len(alike), -1)
        for author in np.lexsort((covered, counts.sums()))[::-1].tolist():
            kin = np.flatnonzero(alike[author] & (numbers >= 0))
            numbers[author] = numbers[kin].min() if len(kin) else numbers.max() + 1
        return numbers
