"""Runs simulated cases through `attribute`, and keeps what its test for outsiders was given.

Any calibration can then be tried on them without measuring the texts again.
"""

import pickle
import random
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np

from cases import SHAPES, draw
from forensics_core import Registry, attribute
from forensics_plugins.tasks.attribute import decision, reasons
from forensics_plugins.tasks.attribute.predictors import against_runner_up

BENCHMARK = ("bloggers", "c50", "pan12-i", "enron-masked")
FURTHER = ("sms", "pan18", "novel-excerpts", "italian", "blogs-b", "japanese")
CANDIDATES = (2, 3, 5, 10)
METHODS = ("fcd", "delta", "cng", "cosine-delta", "fcd-paper")
ROUNDS = 20
REGISTRY = Registry()
OUTSIDER_TESTS = decision.SelectiveClassifier.outsider_tests


@dataclass
class Outcome:
    corpus: str
    shape: str
    method: str
    candidates: int
    reference: int
    outsider: np.ndarray
    """For each questioned text; and so are the next three."""
    right: np.ndarray
    second: np.ndarray
    """Whether its author ranks second."""
    judged: np.ndarray
    """Whether it is long enough and not foreign, and the method does better than luck."""
    pairs: list
    """For each band of length: its texts, and their predictors against the runner-up."""
    tests: list
    """The same against an outsider, and then the case's own outsiders."""

    def allowed(self, runner_up):
        """Whether each text would be named at the highest risk."""
        allowed = self.judged.copy()
        for rows, predictors in self.pairs:
            allowed[rows] &= runner_up.log_odds(predictors) >= reasons.CLOSE
        return allowed

    def named(self, experience, risk):
        p_values = np.ones(len(self.outsider))
        for rows, predictors, outsiders in self.tests:
            p_values[rows] = experience.p_values(predictors, outsiders)
        return self.allowed(experience.runner_up) & (p_values <= risk)


def outcome(case):
    pairs, tests, guessed = [], [], set()

    def paired(trials, texts, rows, authors):
        predictors = against_runner_up(trials, texts, rows, authors)
        pairs.append((np.array(texts.names, int)[rows], predictors))
        return predictors

    def tested(self, texts, *rest):
        for test, rows, predictors in OUTSIDER_TESTS(self, texts, *rest):
            tests.append((np.array(texts.names, int)[rows], predictors, test.outsiders))
            guessed.update(np.array(texts.names)[rows] if test.validation.guesses else ())
            yield test, rows, predictors

    asked = {str(number): text for number, (_, text) in enumerate(case.questioned)}
    keys = {"methods": case.method, "evidence": 0, "registry": REGISTRY, "jobs": 1}
    with (
        patch.object(decision, "against_runner_up", paired),
        patch.object(decision.SelectiveClassifier, "outsider_tests", tested),
    ):
        result = attribute(case.known, asked, case.reference or None, **keys)
    found = sorted(result.answers(), key=lambda answer: int(answer["document"]))
    truth = np.array([author for author, _ in case.questioned])
    first, second = np.array([list(answer["scores"])[:2] for answer in found]).T
    return Outcome(
        *(case.corpus, case.shape, case.method, len(case.known), len(case.reference)),
        *(~np.isin(truth, list(case.known)), truth == first, truth == second),
        np.array([bool(a["against_outsider"]) and a["document"] not in guessed for a in found]),
        pairs,
        tests,
    )


def cases(seed):
    """One case for each cell of the benchmark, and some of other corpora, shapes and methods."""
    lot = random.Random(seed)
    for name in BENCHMARK:
        for count in CANDIDATES:
            yield from (draw(name, count, seed, reference=writers) for writers in (0, 10))
    for name in (*BENCHMARK, *FURTHER):
        kinds = [{"shape": lot.choice(SHAPES)}, {"method": lot.choice(METHODS)}]
        for kind in kinds + [{}, {}] * (name in FURTHER):
            parts = {
                "pan18": [f"/problem0000{n}" for n in range(1, 10, 2)],
                "italian": ["", "/3000"],
            }
            corpus, count = name + lot.choice(parts.get(name, [""])), lot.choice((2, *CANDIDATES))
            writers = lot.choice((0, 0, 0, 5, 10))
            yield draw(corpus, count, lot.random(), reference=writers, asked=16, **kind)


def simulated(folder=None):
    """Every round's outcomes. A folder keeps them for the next run, so empty it after a change."""
    found = []
    for seed in range(ROUNDS):
        file = folder and Path(folder, f"{seed}.pickle")
        if file and file.exists():
            found += pickle.loads(file.read_bytes())
            continue
        found += (outcomes := [outcome(case) for case in cases(seed)])
        if file:
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(pickle.dumps(outcomes))
    return found
