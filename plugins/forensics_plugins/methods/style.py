"""The recipes that see no topic: every view masks the content words first."""

from typing import Any

_MASKED = {"normalizers": ["mask-content"], "punctuation": True, "language_normalizers": "spelling"}
_FOLDED = {**_MASKED, "normalizers": ["mask-content", "lowercase"]}
_DELTA = {"name": "cosine-delta", "root": True}

_VIEWS: list[dict[str, Any]] = [
    {**_FOLDED, "measure": {**_DELTA, "L": 3000}},
    _FOLDED,
    {"dictionary": {"name": "phrases", "n": 2}, "measure": {**_DELTA, "L": 2000}},
    {"dictionary": {"name": "phrases", "n": 3}},
    {"dictionary": {"name": "char-ngrams", "n": 4}},
    {"dictionary": {"name": "char-ngrams", "n": 8}, "normalizers": ["word-shapes"]},
]

STYLE: dict[str, Any] = {
    "description": "Several views fused, with content words and names masked in all",
    "views": [{"measure": "pareto", **_MASKED, **view} for view in _VIEWS],
    "rule": {"name": "ridge", "penalty": 0.01},
    "match_length": True,
}
LAMBDAG: dict[str, Any] = {
    "description": "For verify: models of the known author's grammar and of other writers'",
    "measure": "pareto",
    "dictionary": {"name": "phrases", "n": 3},
    **_FOLDED,
    "verify_rule": "lambdag",
}
