"""Whether a text is unlike the whole cohort, in which case a score against it means nothing.

Many measures cannot tell: Delta, for one, finds a near neighbour for any text. So every method
shares one test, on views that notice a foreign vocabulary, spelling or syntax.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from forensics_core import Bools, Floats, Ints, MethodResolver, View, warn
from forensics_plugins.tasks.verify.cohort import AT_ONCE, NO_AUTHOR, Cohort
from forensics_plugins.tasks.verify.plan import FEWEST_WORDS, Plan

LIMIT = 4.0
"""Standard deviations beyond the cohort's own texts, where the cohort is large."""
NEIGHBOURHOOD = 0.25
"""A text's remoteness is its mean distance to this share of the cohort, the nearest."""
KNOWN_WARNED, KNOWN_REFUSED = 0.7, 1.25
"""Multiples of the limit. A distinctive author is remote too, so known texts get more room."""
TINY = 1e-9
Side = tuple[int, ...]

_WORDING = {
    "punctuation": True,
    "views": [
        {"measure": {"name": "cosine", "tf": "binary"}, "dictionary": "lzw"},
        {"measure": "cosine", "dictionary": {"name": "char-ngrams", "n": 3}, "normalizers": []},
        {
            "measure": "cosine",
            "dictionary": {"name": "word-ngrams", "n": 2},
            "normalizers": ["lowercase", {"name": "mask-topics", "keep": 150}],
        },
    ],
}
_REGISTER = {"measure": {"name": "delta", "L": 50, "root": True}}


def refusals(plan: Plan) -> dict[int, str]:
    """The reason, by problem number, wherever a score is no evidence of authorship."""
    trials = {n: plan.trials[n] for numbers in plan.ready.values() for n in numbers}
    if not trials:
        return {}
    cohort = plan.cohort(views_of(plan, _WORDING))
    questioned = _strangeness(plan, cohort, {t.questioned for t in trials.values()}, NO_AUTHOR)
    sides = {trial.known for trial in trials.values()}
    known = _of_known(plan, cohort, sides) if plan.material.cut else dict.fromkeys(sides, 0.0)
    if any(KNOWN_WARNED < strangeness <= KNOWN_REFUSED for strangeness in known.values()):
        warn(
            "reference-differs",
            "The known texts differ much from all of `reference`. If that is their kind, and not "
            "their author, any text of that kind will look like theirs. Check that the reference "
            "matches them in genre, period and subject.",
        )
    reasons = {}
    for number, trial in trials.items():
        if plan.is_copy(trial):
            reasons[number] = (
                "the questioned text copies the known text, which says nothing of style"
            )
        elif questioned[trial.questioned] > 1:
            reasons[number] = "the questioned text is unlike the whole reference set"
        elif known[trial.known] > KNOWN_REFUSED:
            reasons[number] = "the known texts are unlike the whole reference set"
    return reasons


def views_of(plan: Plan, recipe: Mapping[str, Any]) -> Sequence[View]:
    return MethodResolver(plan.batch.pipeline.registry, {"test": recipe}).methods(["test"])[0].views


def _of_known(plan: Plan, wording: Cohort, sides: set[Side]) -> dict[Side, float]:
    """Against a reference of another kind, any two texts of one kind would look alike."""
    catalogue = plan.catalogue
    texts = {text for side in sides for text in side if catalogue.lengths[text] >= FEWEST_WORDS}
    others = catalogue.members[catalogue.apart_from([], [plan.suspect])]
    register = plan.with_members(others).cohort(views_of(plan, _REGISTER))
    tests = [_strangeness(plan, cohort, texts, plan.suspect) for cohort in (wording, register)]
    return {
        side: max(float(np.median([test[t] for t in side if t in test] or 0)) for test in tests)
        for side in sides
    }


def _strangeness(plan: Plan, cohort: Cohort, texts: set[int], absent: int) -> dict[int, float]:
    """Above 1 for a text far more remote than the cohort's own are at its length.

    The author `absent` is set aside, both as a neighbour and as a yardstick.
    """
    catalogue = cohort.catalogue
    authors, lengths = catalogue.authors, catalogue.lengths
    found: dict[int, float] = {}
    for band in {plan.band(text) for text in texts}:
        probes = [p for p in plan.probes[band].values() if absent < 0 or authors[p] != absent]
        # A text's author is seldom in a reference set, so where that can spare one, a probe's goes.
        beside = [
            catalogue.apart_from([p], [absent, authors[p] if plan.population else NO_AUTHOR])
            for p in probes
        ]
        yardstick = _Yardstick.of(_remoteness(cohort, np.array(probes), beside), lengths[probes])
        some = sorted(text for text in texts if plan.band(text) == band)
        beside = [catalogue.apart_from([text], [absent]) for text in some]
        read = yardstick.read(_remoteness(cohort, np.array(some), beside), lengths[some])
        found.update(zip(some, read.tolist(), strict=True))
    return found


def _remoteness(cohort: Cohort, texts: Ints, neighbours: Sequence[Bools]) -> Floats:
    """[text, view]: how far each text is from the nearest of the members allowed to it."""
    found = []
    for start in range(0, len(texts), AT_ONCE):
        run = slice(start, start + AT_ONCE)
        rows = cohort.to_members(texts[run]).swapaxes(0, 1)
        for row, allowed in zip(rows, neighbours[run], strict=True):
            count = max(3, round(NEIGHBOURHOOD * allowed.sum()))
            found.append(np.sort(row[:, allowed])[:, :count].mean(axis=1))
    return np.array(found)


@dataclass(frozen=True)
class _Yardstick:
    """The usual remoteness in each view, as a line over the logarithm of a text's length."""

    intercepts: Floats
    slopes: Floats
    span: tuple[float, float]
    spreads: Floats
    limit: float
    """The mean standard score over the views at which a text is a stranger."""

    @staticmethod
    def of(seen: Floats, lengths: Ints) -> "_Yardstick":
        sizes = np.log(lengths)
        offsets = sizes - sizes.mean()
        # Shrunk a little, so that texts of nearly one length suggest no steep slope.
        slopes = offsets @ seen / (offsets @ offsets + 0.01)
        residuals = seen - seen.mean(axis=0) - np.outer(offsets, slopes)
        spreads = residuals.std(axis=0) + TINY
        # Student's t to first order: few probes leave their own spread in doubt.
        deviations = LIMIT * (1 + (LIMIT**2 + 1) / (4 * (len(seen) - 1)))
        limit = float(deviations * (residuals / spreads).mean(axis=1).std() + TINY)
        intercepts = seen.mean(axis=0) - slopes * sizes.mean()
        return _Yardstick(intercepts, slopes, (sizes.min(), sizes.max()), spreads, limit)

    def read(self, seen: Floats, lengths: Ints) -> Floats:
        sizes = np.log(lengths)
        # Outside the lengths that were seen, the text gets the benefit of the doubt.
        expected = self.intercepts + np.maximum(
            np.outer(sizes, self.slopes), np.outer(np.clip(sizes, *self.span), self.slopes)
        )
        return np.asarray(((seen - expected) / self.spreads).mean(axis=1) / self.limit)
