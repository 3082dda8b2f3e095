"""Each token's share of a score, for a rule that can tell it."""

from collections.abc import Iterator, Sequence, Set
from typing import Any

import numpy as np

from forensics_core import ComparedTexts, Floats, blame
from forensics_plugins.tasks.attribute.evidence import SHOWN_TEXT
from forensics_plugins.tasks.verify.verifier import Verifier

LISTED = 10
"""Distinct tokens, for each side."""


def gather(
    verifier: Verifier, answers: Sequence[dict[str, Any]], wanted: Set[str]
) -> Iterator[dict[str, Any]]:
    """For the wanted problems that have a score. `answers` are in the plan's order."""
    rule = verifier.rule
    for answer, trial in zip(answers, verifier.plan.trials, strict=True):
        if rule.worker.needs_texts and answer["scored"] and answer["problem"] in wanted:
            (comparison,) = verifier.comparisons([trial])
            with blame(rule.component, f"'{answer['problem']}'"):
                shares = rule.worker.shares(comparison)
                if shares is not None and comparison.compared:
                    yield {"problem": answer["problem"], **_placed(comparison.compared, shares)}


def _placed(compared: ComparedTexts, shares: Floats) -> dict[str, Any]:
    texts, text = compared.texts, compared.questioned
    written, (starts, ends) = texts.batch.documents[text].text, texts.tokens.spans(text)
    if len(shares) != len(starts):
        raise ValueError(f"it gave {len(shares)} shares for {len(starts)} tokens")
    tokens, numbers, counts = np.unique(
        np.array(texts.tokens[text], object), return_inverse=True, return_counts=True
    )
    totals = np.bincount(numbers, shares)
    ranked = np.argsort(-totals, kind="stable")
    listed = [*ranked[totals[ranked] > 0][:LISTED], *ranked[totals[ranked] < 0][-LISTED:]]
    shown = ends <= SHOWN_TEXT
    return {
        "text": written[:SHOWN_TEXT],
        "characters": len(written),
        "starts": starts[shown].tolist(),
        "ends": ends[shown].tolist(),
        "shares": np.asarray(shares)[shown].tolist(),
        "totals": [
            {"token": tokens[n], "count": int(counts[n]), "share": float(totals[n])} for n in listed
        ],
    }
