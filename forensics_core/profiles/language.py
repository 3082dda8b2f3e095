"""Which language some texts are in."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

SAMPLE = 2000
"""Characters looked at, from the middle of a text."""
VOTERS = 15
SURE = 0.9
"""The probability, as py3langid calibrates it by length, below which a language is a guess."""
_JOINED = 100
"""The most short texts that are joined into one vote."""


def language_of(text: str) -> str | None:
    """An ISO 639 code, or None if the text does not show its language beyond doubt."""
    start = max(0, (len(text) - SAMPLE) // 2)
    sample = text[start : start + SAMPLE]
    if not any(map(str.isalpha, sample)):
        return None
    code, probability = _identifier().classify(sample)
    return str(code) if probability >= SURE and code != "zxx" else None  # zxx: no language.


def detect_language(texts: Sequence[str]) -> str | None:
    """The commonest language in a sample that does not depend on the texts' order."""
    ordered = sorted(texts, key=lambda text: (-len(text), text))
    step = len(ordered) // VOTERS + 1
    samples = (
        ordered[at] if len(ordered[at]) >= SAMPLE else " ".join(ordered[at : at + _JOINED])
        for at in range(0, len(ordered), step)
    )
    votes = Counter(filter(None, map(language_of, samples)))
    return min(votes, key=lambda code: (-votes[code], code), default=None)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
