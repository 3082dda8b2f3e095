"""From scores to answers: a name or the reason for none, with the strength of the evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from forensics_core import (
    Answer,
    Attributor,
    Batch,
    Cache,
    Floats,
    InputError,
    Ints,
    answers,
    listing,
    warn,
)
from forensics_plugins.tasks.attribute.experience import experience
from forensics_plugins.tasks.attribute.lineup import Lineup, measured, works_of
from forensics_plugins.tasks.attribute.outsiders import OutsiderTest
from forensics_plugins.tasks.attribute.predictors import Predictors, against_runner_up
from forensics_plugins.tasks.attribute.reasons import (
    NO_RIVAL,
    TOO_CLOSE,
    TOO_FEW,
    TOO_LITTLE,
    UNLIKE,
    reason_for,
    tied,
    would_help,
)
from forensics_plugins.tasks.attribute.reference import lineups
from forensics_plugins.tasks.attribute.validation import Validation

SHORT, SHORTEST = 100, 10
"""Fewer words are too few: the second where the known texts are themselves that short."""
UNGRADED = dict.fromkeys(("reliability", "against_runner_up", "against_outsider"))

Banded = list[tuple[Validation, Ints]]


@dataclass(frozen=True, eq=False)
class SelectiveClassifier:
    """Learns each band of length once, however many batches it is given.

    `risk` is the share of an outsider's texts that may be named, or None in a closed set.
    """

    attributor: Attributor
    reference: Batch
    risk: float | None
    cache: Cache = field(default_factory=Cache, init=False)

    def findings(self, texts: Batch, *, reliability: bool = False) -> dict[str, Any]:
        """One method's part of the results. In an open set, reliability comes with declining."""
        source, tried = self.attributor, reliability or self.risk is not None
        if source.known.tabled and self.risk is not None:
            raise InputError(
                "A table of frequencies cannot be cut into trials, so an outsider cannot be ruled "
                "out. Give the texts themselves, or set open_set = false (--closed-set).",
                "open_set",
            )
        tried &= not source.known.tabled
        scores = measured(source, texts)[0] if tried else source.score(texts)
        fewest = np.clip(np.quantile(source.known.lengths, 0.25) / 2, SHORTEST, SHORT)
        found = answers(texts.names, source.authors, scores, [None] * len(texts))
        for answer, words in zip(found, texts.lengths.tolist(), strict=True):
            answer.update(words=words, **UNGRADED)
            answer["reason"] = TOO_LITTLE if words < fewest else TOO_CLOSE if tied(answer) else None
        rows = np.flatnonzero((texts.lengths >= fewest) & tried)
        banded = self._banded(self._lineup, texts, rows) if len(rows) else []
        self._grade(texts, banded, scores, found)
        bands, best = [trials.described() for trials, _ in banded], scores.argmax(axis=1)
        facts = {
            "authors": source.authors,
            "risk": self.risk,
            "answers": found,
            "validation": bands,
        }
        referenced: set[int] = set()
        if self.risk is not None:
            rows = np.array([row for row in rows.tolist() if not found[row]["reason"]], np.int64)
            for test, some in self._decline(self.risk, texts, rows, best, found):
                described = test.described(self.risk, scores=test.validation.lineup is self._lineup)
                for band, (_, own) in zip(bands, banded, strict=True):
                    band.update(described if np.isin(some, own).any() else {})
            aided = [own.candidates for own in self._rivals if own.candidates.min() < 0]
            referenced = {number for own in aided for number in own.tolist()}
            facts["reference_writers"] = sum(int((own < 0).sum()) for own in aided)
        for answer, top in zip(found, best.tolist(), strict=True):
            works = int(self._works[top])
            answer["author"] = None if answer["reason"] else answer["best"]
            answer["would_help"] = would_help(answer, works, top in referenced)
        self._warn(found)
        return facts

    def outsider_tests(
        self, texts: Batch, rows: Ints, best: Ints
    ) -> Iterator[tuple[OutsiderTest, Ints, Predictors]]:
        """Each test that some texts need, with their rows and their predictors."""
        unnamed = self.reference[[n for n, d in enumerate(self.reference) if not d.author]]
        for lineup in self._rivals:
            # The last place takes the reference writers' -1.
            places = np.full(len(self.attributor.authors) + 1, -1)
            places[lineup.candidates] = np.where(lineup.works > 1, np.arange(len(lineup.works)), -1)
            for trials, some in self._banded(lineup, texts, rows[places[best[rows]] >= 0]):
                test = self.cache.get(trials, partial(OutsiderTest, trials, unnamed))
                yield test, some, test.nearness.of(texts, some, places[best[some]])

    @cached_property
    def _lineup(self) -> Lineup:
        return Lineup.of(self.attributor, self.attributor.authors)

    @cached_property
    def _works(self) -> Ints:
        return works_of(self.attributor)

    @cached_property
    def _rivals(self) -> list[Lineup]:
        named = self.reference[[n for n, d in enumerate(self.reference) if d.author]]
        return list(lineups(self._lineup, self.attributor, named))

    def _banded(self, lineup: Lineup, texts: Batch, rows: Ints) -> Banded:
        """Each validation that some texts need, with their rows."""
        if not lineup.triable:
            return []
        bands, found = lineup.bands(texts.lengths), []
        for classifier, own in lineup.attributor.classifiers(texts[rows]):
            for band in np.unique(bands[rows[own]]).tolist():
                make = partial(Validation, lineup, classifier, band)
                some = rows[own][bands[rows[own]] == band]
                found.append((self.cache.get((classifier, band), make), some))
            Validation.measure([one for one, _ in found if one.classifier is classifier])
        return sorted(found, key=lambda pair: pair[0].band)

    def _grade(self, texts: Batch, banded: Banded, scores: Floats, found: list[Answer]) -> None:
        """Give each answer the method's record, and its ratio against the runner-up."""
        for band, (trials, some) in enumerate(banded):
            pairs = np.argsort(-scores[some], axis=1, kind="stable")[:, :2]
            ratios = experience().runner_up.ratios(against_runner_up(trials, texts, some, pairs))
            for row, ratio, (_, second) in zip(some.tolist(), ratios, pairs.tolist(), strict=True):
                ratio["author"] = self.attributor.authors[second]
                record = trials.reliability and {**trials.reliability, "band": band}
                found[row].update(reliability=record, against_runner_up=ratio)

    def _decline(
        self, risk: float, texts: Batch, rows: Ints, best: Ints, found: list[Answer]
    ) -> Iterator[tuple[OutsiderTest, Ints]]:
        """Give some answers their reason and their ratio against an outsider; yield the tests."""
        past, lineup = experience(), self._lineup
        rivalled = {number for own in self._rivals for number in own.candidates.tolist()}
        for row in rows.tolist():  # These reasons stand for the texts that no test can take.
            alone = best[row] not in rivalled and lineup.triable and lineup.works[best[row]] > 1
            found[row]["reason"] = NO_RIVAL if alone else TOO_FEW
        for test, some, predictors in self.outsider_tests(texts, rows, best):
            trials, rivals = test.validation, test.validation.lineup
            foreign = rivals.novelty.foreign(texts[some], trials.probes, lineup.sees_form)
            ratios = past.outsider.ratios(predictors)
            p_values = past.p_values(predictors, test.outsiders).tolist()
            tops = measured(rivals.attributor, texts)[0][some][:, rivals.candidates >= 0].max(
                axis=1
            )
            for at, answer in enumerate(found[row] for row in some.tolist()):
                if foreign[at]:  # No trial was of such a text, so there is no ratio to give.
                    answer["reason"] = UNLIKE
                    continue
                answer["against_outsider"] = {**ratios[at], "p_value": round(p_values[at], 4)}
                answer["reason"] = reason_for(answer, trials, tops[at], p_values[at] <= risk)
            yield test, some

    def _warn(self, found: list[Answer]) -> None:
        source, labels = self.attributor, self.attributor.classifier.labels
        totals = np.bincount(labels, source.known.lengths)
        if len(slight := np.flatnonzero(totals < min(SHORT, np.median(totals) / 2))):
            names = listing([source.authors[author] for author in slight])
            warn(
                "slight-candidate",
                f"Under {SHORT} words in all are known of {names}, too few to recognise anyone "
                "by. Add texts, or remove the candidate.",
                source.known[np.flatnonzero(np.isin(labels, slight))].names,
            )
        if any(answer["reason"] == TOO_FEW for answer in found):
            warn(
                "few-known-texts",
                "The known texts are too few to learn which scores to trust. Add independent works "
                "by each candidate, or set open_set = false (--closed-set) if one surely wrote it.",
            )
        if any(answer["against_runner_up"] for answer in found) and self._lineup.split.any():
            names = listing(np.array(source.authors, object)[self._lineup.split].tolist())
            warn(
                "single-work",
                f"Only one work is known of {names}, so the trials set its parts against each "
                "other. Those share a subject, so they cannot show how reliable the method is. Add "
                "a second work.",
            )
