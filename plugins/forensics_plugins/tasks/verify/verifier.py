"""Answers a plan's problems with one method."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, islice, repeat
from typing import Any, Final

import numpy as np

from forensics_core import (
    Comparison,
    Floats,
    Method,
    Stage,
    Usual,
    blame,
    spread,
    strength,
    tracked,
)
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR, Cohort, Trial
from forensics_plugins.tasks.verify.mismatch import MISMATCH
from forensics_plugins.tasks.verify.plan import Plan
from forensics_plugins.tasks.verify.screening import Screening
from forensics_plugins.tasks.verify.trials import ScoredTrials, build_trials
from forensics_plugins.tasks.verify.validation import Validation, shortage
from forensics_plugins.tasks.verify.verdicts import DecisionRule, Verdict

UNCALIBRATED = (
    "uncalibrated: a ratio needs `calibration` problems in this language, "
    "or a `reference` with an author for each text"
)
PUBLISHED = "the rule's published threshold gave the answer, and no ratio supports it"
CALIBRATION: Final = None
"""The source of trials that is no band: the calibration problems, wherever they are enough."""


@dataclass(frozen=True, eq=False)
class Verifier:
    plan: Plan
    screening: Screening
    rule: Stage
    cohort: Cohort
    risk: float | None
    seed: int
    _validations: dict[int | None, Validation] = field(default_factory=dict)

    @staticmethod
    def of(
        plan: Plan, screening: Screening, method: Method, risk: float | None, seed: int
    ) -> "Verifier":
        rule = plan.batch.pipeline.stage("rule", method.verify_rule, plan.fitted)
        plan = plan.apart_from_calibration() if rule.worker.keeps_threshold else plan
        return Verifier(plan, screening, rule, plan.cohort(method.verify_views), risk, seed)

    def answers(self, first: int = 0) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """One for each problem, in order, and their calibrations, numbered from `first`."""
        plan, used = self.plan, dict[int | None, int]()
        found = {
            number: self._answer(number, None, Verdict(reason=obstacle))
            for number, obstacle in enumerate(plan.obstacles)
            if obstacle
        }
        for band, numbers in plan.ready.items():
            scores = self._scores([plan.trials[number] for number in numbers]).tolist()
            for number, score in zip(numbers, scores, strict=True):
                if refusal := self.screening.refusals.get(number):
                    found[number] = self._answer(number, score, Verdict(reason=refusal))
                    continue
                source = band if shortage(self._trials_for(number, CALIBRATION)) else CALIBRATION
                verdict, place = (
                    self._verdict(number, score, source),
                    used.setdefault(source, first + len(used)),
                )
                found[number] = self._answer(number, score, verdict, place)
        calibrations = [self._scope(source) | self._validation(source).summary() for source in used]
        return [found[number] for number in range(len(found))], calibrations

    def _verdict(self, problem: int, score: float, source: int | None) -> Verdict:
        plan, trials = self.plan, self._trials_for(problem, source)
        fault = self._validation(source).fault or shortage(trials)
        verdict = Verdict(reason=fault) if fault else self._weighed(problem, score, source)
        if self.risk is None and self.rule.worker.keeps_threshold:
            supported = (verdict.log10_lr or 0) * (score - self.rule.worker.threshold) > 0
            return self._at_threshold(verdict, score, trials, None if supported else PUBLISHED)
        if plan.halved and not fault:
            # Halves of one text show that the method works, but are too alike to set its threshold.
            verdict = Verdict(reason=UNCALIBRATED)
            return (
                verdict if self.risk else self._at_threshold(verdict, score, trials, UNCALIBRATED)
            )
        return verdict

    def _weighed(self, problem: int, score: float, source: int | None) -> Verdict:
        plan, trials = self.plan, self._trials_for(problem, source)
        trial, rule = plan.trials[problem], self._validation(source).rule
        if source is CALIBRATION and plan.suspect != NO_AUTHOR:
            own = self._trials_for(problem, plan.band(trial.questioned))
            rule = DecisionRule(trials, self.risk, own)
        elif trials is not rule.trials:
            rule = DecisionRule(trials, self.risk)
        (verdict,) = rule.verdicts(np.array([score]), np.array([plan.suspect]))
        if problem in self.screening.mismatched and (verdict.log10_lr or 0) > 0:
            return Verdict(reason=MISMATCH)
        if source is CALIBRATION or plan.gives_ratios:
            return verdict
        return Verdict(verdict.same, verdict.reason or UNCALIBRATED, pan_value=verdict.pan_value)

    def _at_threshold(
        self, verdict: Verdict, score: float, trials: ScoredTrials, reason: str | None
    ) -> Verdict:
        """The rule's own answer, which holds no risk."""
        excess = score - self.rule.worker.threshold
        spread = float(trials.scores.std()) if len(trials.scores) else 0.0
        value = (1 + math.tanh(excess / (spread or 1))) / 2
        return replace(verdict, same=excess > 0, reason=reason, pan_value=value)

    def _trials_for(self, problem: int, source: int | None) -> ScoredTrials:
        """No problem calibrates itself, though trials built from its known texts rightly do."""
        trial = self.plan.trials[problem]
        texts = [trial.questioned, *(trial.known if source is CALIBRATION else ())]
        return self._validation(source).rule.trials.without(self.plan.catalogue.works[texts])

    def _validation(self, source: int | None) -> Validation:
        """Of the trials that are built for a band, or of the calibration problems."""
        if source not in self._validations:
            plan = self.plan
            trials = (
                [t for t in plan.calibration if not (plan.obstacle(t) or plan.is_copy(t))]
                if source is CALIBRATION
                else build_trials(plan, source, self.seed)
            )
            scored = ScoredTrials.of(trials, self._scores(trials), plan)
            self._validations[source] = Validation(DecisionRule(scored, self.risk))
        return self._validations[source]

    def _answer(
        self, problem: int, score: float | None, verdict: Verdict, calibration: int | None = None
    ) -> dict[str, Any]:
        asked, trial = self.plan.material.problems[problem], self.plan.trials[problem]
        lengths = self.plan.catalogue.lengths
        return {
            "problem": asked.name,
            "words": int(lengths[trial.questioned]),
            "known_words": int(lengths[list(trial.known)].sum()),
            "score": self.rule.worker.threshold if score is None else score,
            "scored": score is not None,
            **asdict(verdict),
            "verbal": None if verdict.log10_lr is None else _verbal(verdict.log10_lr),
            "truth": asked.same,
            "calibration": calibration,
        }

    def _scope(self, source: int | None) -> dict[str, Any]:
        plan = self.plan
        built = "reference" if plan.gives_ratios else "problems"
        return {
            "source": "calibration" if source is CALIBRATION else built,
            "language": plan.material.language,
            # The lengths that lie nearest to the band.
            "words": [round(source / 2**0.5), round(source * 2**0.5)] if source else None,
        }

    def comparisons(self, trials: Sequence[Trial]) -> Iterator[Comparison]:
        """What the rule is shown of each trial."""
        rule, empty = self.rule.worker, np.empty((0, 0))
        unmeasured = Comparison(empty, empty, empty[None], Usual(empty, empty), Usual(empty, empty))
        found = self.cohort.comparisons(trials) if rule.needs_distances else repeat(unmeasured)
        texts = self.cohort.compared(trials, self.seed) if rule.needs_texts else repeat(None)
        for _, comparison, compared in zip(trials, found, texts, strict=False):
            yield replace(comparison, compared=compared)

    def _scores(self, trials: Sequence[Trial]) -> Floats:
        def score(pair: tuple[Trial, Comparison]) -> float:
            name = self.plan.batch.documents[pair[0].questioned].name
            with blame(self.rule.component, f"'{name}'"):
                if not np.isfinite(found := float(self.rule.worker.score(pair[1]))):
                    raise ValueError(f"its score is {found}")
            return found

        pairs = zip(trials, self.comparisons(trials), strict=True)
        scores: Iterator[float] = map(score, pairs)
        if not self.rule.worker.needs_distances:
            # Such a rule does the work itself. The first trial finds the tokens that all share.
            scores = chain(list(islice(scores, 1)), spread(score, list(pairs)))
        return np.fromiter(tracked(scores, "Verifying", len(trials)), np.float64)


def _verbal(log10_lr: float) -> str:
    """The ratio in the words of the verbal scale. They describe the evidence, not the author."""
    if not (word := strength(log10_lr)):
        return "no support for either the same author or a different one"
    return f"{word} support for {'the same' if log10_lr > 0 else 'a different'} author"
