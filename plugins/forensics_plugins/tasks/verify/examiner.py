"""Answers a plan's problems with one method."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from forensics_core import Comparison, Floats, Method, Stage, Usual, blame, tracked
from forensics_plugins.tasks.verify.cohort import Cohort, Trial
from forensics_plugins.tasks.verify.mismatch import MISMATCH
from forensics_plugins.tasks.verify.plan import Plan
from forensics_plugins.tasks.verify.scored import ScoredTrials
from forensics_plugins.tasks.verify.trials import build_trials
from forensics_plugins.tasks.verify.verdicts import Judge, Verdict


@dataclass(frozen=True)
class Finding:
    """The outcome for the plan's problem number `problem`."""

    problem: int
    score: float
    verdict: Verdict
    scored: bool = True
    """If not, `score` is only the rule's default threshold."""


@dataclass(frozen=True, eq=False)
class Examiner:
    plan: Plan
    refusals: Mapping[int, str]
    """The problems that get a score and nothing more, and why."""
    mismatched: Set[int]
    """The problems for which a likeness is no evidence, though an unlikeness is."""
    rule: Stage
    cohort: Cohort
    seed: int

    @staticmethod
    def of(
        plan: Plan, refusals: Mapping[int, str], mismatched: Set[int], method: Method, seed: int
    ) -> "Examiner":
        rule = plan.batch.pipeline.stage("rule", method.verify_rule, plan.fitted)
        plan = plan.apart_from_calibration() if rule.worker.keeps_threshold else plan
        return Examiner(plan, refusals, mismatched, rule, plan.cohort(method.verify_views), seed)

    def findings(self) -> Iterator[tuple[list[Finding], dict[str, Any] | None]]:
        """Every problem once, in sets, each with the calibration that served it, if one did."""
        plan, neutral = self.plan, self.rule.worker.threshold
        obstacles = enumerate(plan.obstacles)
        unscored = [Finding(n, neutral, Verdict(reason=why), False) for n, why in obstacles if why]
        yield unscored, None
        for band, numbers in plan.ready.items():
            trials = [plan.trials[number] for number in numbers]
            scores = dict(zip(numbers, self._scores(trials).tolist(), strict=True))
            refused = [n for n in numbers if n in self.refusals]
            yield (
                [Finding(n, scores.pop(n), Verdict(reason=self.refusals[n])) for n in refused],
                None,
            )
            if scores:
                judge = self._judge(band)
                findings = [Finding(n, s, self._verdict(judge, n, s)) for n, s in scores.items()]
                yield findings, {**self._scope(band), **judge.summary()} if judge.evidence else None

    def _verdict(self, judge: Judge, problem: int, score: float) -> Verdict:
        verdict = judge.verdict(score, self._own(problem))
        return Verdict(reason=MISMATCH) if verdict.same and problem in self.mismatched else verdict

    def _judge(self, band: int) -> Judge:
        def built() -> ScoredTrials:
            return self._scored(build_trials(self.plan, band, self.seed))

        rule, one_case = self.rule.worker, self.plan.material.suspect is not None
        if self.plan.material.calibration:
            return Judge(rule, self._calibration_problems, built, one_case)
        if self.plan.reference_authors:
            evidence = built()
            return Judge(rule, evidence, lambda: evidence, one_case)
        return Judge(rule, None, built, one_case)

    def _own(self, problem: int) -> list[int]:
        """A case's known texts rightly help to calibrate it; no problem calibrates itself."""
        trial = self.plan.trials[problem]
        known = trial.known if self.plan.material.calibration else ()
        return list(self.plan.catalogue.works[[trial.questioned, *known]].tolist())

    def _scope(self, band: int) -> dict[str, Any]:
        material = self.plan.material
        return {
            "source": "calibration" if material.calibration else "reference",
            "language": material.language,
            "words": None if material.calibration else [band, 2 * band],
        }

    @cached_property
    def _calibration_problems(self) -> ScoredTrials:
        plan = self.plan
        return self._scored(
            [t for t in plan.calibration if not (plan.obstacle(t) or plan.is_copy(t))]
        )

    def _scored(self, trials: Sequence[Trial]) -> ScoredTrials:
        works = self.plan.catalogue.works
        return ScoredTrials(
            self._scores(trials),
            np.array([trial.same for trial in trials], bool),
            [int(works[trial.questioned]) for trial in trials],
            [works[list(trial.known)].tolist() for trial in trials],
        )

    def _comparisons(self, trials: Sequence[Trial]) -> Iterator[Comparison]:
        rule, empty = self.rule.worker, np.empty((0, 0))
        unmeasured = Comparison(empty, empty, empty[None], Usual(empty, empty), Usual(empty, empty))
        found = self.cohort.comparisons(trials) if rule.needs_distances else repeat(unmeasured)
        texts = self.cohort.compared(trials, self.seed) if rule.needs_texts else repeat(None)
        for _, comparison, compared in zip(trials, found, texts, strict=False):
            yield replace(comparison, compared=compared)

    def _scores(self, trials: Sequence[Trial]) -> Floats:
        scores = np.empty(len(trials))
        for at, comparison in enumerate(
            tracked(self._comparisons(trials), "Verifying", len(trials))
        ):
            name = self.plan.batch.documents[trials[at].questioned].name
            with blame(self.rule.component, f"'{name}'"):
                scores[at] = self.rule.worker.score(comparison)
                if not np.isfinite(scores[at]):
                    raise ValueError(f"its score is {scores[at]}")
        return scores
