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
from forensics_plugins.tasks.attribute.lineup import Lineup, measured
from forensics_plugins.tasks.attribute.outsiders import OutsiderTest
from forensics_plugins.tasks.attribute.predictors import Predictors, against_runner_up
from forensics_plugins.tasks.attribute.reference import lineups
from forensics_plugins.tasks.attribute.validation import Validation

TOO_LITTLE, TOO_FEW = "too little text", "too little known text"
UNLIKE, TOO_CLOSE = "unlike any candidate", "too close to call"
NO_RIVAL, NOT_RULED_OUT = "no rival in its language", "an outsider is not ruled out"
SHORT, SHORTEST = 100, 10
"""Fewer words are too few: the second where the known texts are themselves that short."""
TIE = 1e-6
CLOSE, CLEARLY = 0.3, 1.0
"""Likelihood ratios of 2 and of 10, as logarithms."""
ENOUGH_WORKS, ENOUGH_WORDS = 8, 1000
"""With fewer works by the top candidate, or words in the text, more are worth asking for."""
UNGRADED = dict.fromkeys(("reliability", "against_runner_up", "against_outsider"))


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
        facts = {"authors": source.authors, "risk": self.risk, "answers": found}
        facts["validation"] = self._grade(texts, rows, scores, found) if len(rows) else []
        if self.risk is not None:
            rows = np.array([row for row in rows.tolist() if not found[row]["reason"]], np.int64)
            self._decline(self.risk, texts, rows, scores.argmax(axis=1), facts)
            facts["reference_writers"] = sum(
                int((own.candidates < 0).sum()) for own in self._rivals
            )
        for answer in found:
            answer["author"] = None if answer["reason"] else answer["best"]
            answer["would_help"] = self._would_help(answer) if answer["reason"] else []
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
    def _rivals(self) -> list[Lineup]:
        named = self.reference[[n for n, d in enumerate(self.reference) if d.author]]
        return list(lineups(self._lineup, self.attributor, named))

    def _banded(self, lineup: Lineup, texts: Batch, rows: Ints) -> list[tuple[Validation, Ints]]:
        """Each validation that some texts need, with their rows."""
        if not lineup.triable:
            return []
        bands, found = lineup.bands(texts.lengths), []
        for classifier, own in lineup.attributor.classifiers(texts[rows]):
            for band in np.unique(bands[rows[own]]).tolist():
                make = partial(Validation, lineup, classifier, band)
                some = rows[own][bands[rows[own]] == band]
                found.append((self.cache.get((classifier, band), make), some))
        return sorted(found, key=lambda pair: pair[0].band)

    def _grade(self, texts: Batch, rows: Ints, scores: Floats, found: list[Answer]) -> list[Any]:
        """Give each answer the method's record, and its ratio against the runner-up."""
        banded = self._banded(self._lineup, texts, rows)
        for band, (trials, some) in enumerate(banded):
            pairs = np.argsort(-scores[some], axis=1, kind="stable")[:, :2]
            ratios = experience().runner_up.ratios(against_runner_up(trials, texts, some, pairs))
            for row, ratio, (_, second) in zip(some.tolist(), ratios, pairs.tolist(), strict=True):
                ratio["author"] = self.attributor.authors[second]
                record = {**trials.reliability, "band": band}
                found[row].update(reliability=record, against_runner_up=ratio)
        return [trials.described() for trials, _ in banded]

    def _decline(
        self, risk: float, texts: Batch, rows: Ints, best: Ints, facts: dict[str, Any]
    ) -> None:
        found, past, lineup = facts["answers"], experience(), self._lineup
        rivalled = {number for own in self._rivals for number in own.candidates.tolist()}
        for row in rows.tolist():
            alone = best[row] not in rivalled and lineup.triable and lineup.works[best[row]] > 1
            found[row]["reason"] = NO_RIVAL if alone else TOO_FEW
        for test, some, predictors in self.outsider_tests(texts, rows, best):
            trials = test.validation
            foreign = trials.lineup.novelty.foreign(texts[some], trials.probes, lineup.sees_form)
            ratios = past.outsider.ratios(predictors)
            chances = past.p_values(predictors, test.outsiders).tolist()
            outsiders = test.described(risk, scores=trials.lineup is lineup)
            for row, ratio, chance, odd in zip(
                some.tolist(), ratios, chances, foreign, strict=True
            ):
                record = (answer := found[row])["reliability"]
                band = facts["validation"][record["band"]] if record else {}
                band.update(outsiders)
                # No trial was of a text so foreign, so there is no ratio to give.
                answer["against_outsider"] = None if odd else {**ratio, "p_value": round(chance, 4)}
                answer["reason"] = UNLIKE if odd else _reason(answer, band, chance <= risk)

    def _would_help(self, answer: Answer) -> list[str]:
        reason = answer["reason"]
        if reason in (TOO_LITTLE, UNLIKE) or tied(answer):
            return ["a longer text"] * (reason == TOO_LITTLE)
        author = self.attributor.authors.index(answer["best"])
        unaided = not any((o.candidates < 0).any() and author in o.candidates for o in self._rivals)
        wanted = {
            "a reference": reason == NO_RIVAL or (unaided and reason == NOT_RULED_OUT),
            "more known texts": reason != NO_RIVAL
            and (
                reason != NOT_RULED_OUT or not unaided or self._lineup.works[author] < ENOUGH_WORKS
            ),
            "a longer text": reason in (TOO_CLOSE, NOT_RULED_OUT)
            and answer["words"] < ENOUGH_WORDS,
        }
        return [remedy for remedy, helps in wanted.items() if helps]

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
        if any(answer["reliability"] for answer in found) and self._lineup.split.any():
            names = listing(np.array(source.authors, object)[self._lineup.split].tolist())
            warn(
                "single-work",
                f"Only one work is known of {names}, so the trials set its parts against each "
                "other. Those share a subject, which flatters the reliability. Add a second work.",
            )


def tied(answer: Answer) -> bool:
    """Whether the top two candidates score the same, so that `best` is only the first by name."""
    return answer["margin"] is not None and answer["margin"] <= TIE


def _reason(answer: Answer, band: dict[str, Any], unusual: bool) -> str | None:
    """`unusual`: whether outsiders' texts so seldom look like this that the risk allows a name."""
    if not band:  # Only the reference let any trials be made.
        return None if unusual else NOT_RULED_OUT
    rival, outsider = (answer[key]["log10_lr"] for key in ("against_runner_up", "against_outsider"))
    luck, (least, most) = 1 / len(answer["scores"]), band["interval"]
    if least <= luck and most < luck + (1 - luck) / 3:
        return TOO_FEW  # The trials show that the method does about as well as guessing.
    if unusual and rival >= CLOSE:
        return None
    low = answer["scores"][answer["best"]] < band["other_scores"][-2]
    if (low and outsider < 0) or (outsider <= -CLEARLY and rival >= CLOSE):
        return UNLIKE
    # A ratio below 1 means that the parts of an only work point elsewhere than the whole.
    return NOT_RULED_OUT if rival >= CLOSE else TOO_CLOSE if rival >= 0 else TOO_FEW
