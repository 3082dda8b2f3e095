"""The recipe of the default method: six views, from plain words to their bare shapes."""

from typing import Any

_PHRASES = {"name": "phrases", "n": 2}
_DELTA = {"name": "cosine-delta", "root": True}

_VIEWS: list[dict[str, Any]] = [
    {"normalizers": ["lowercase"], "measure": {**_DELTA, "L": 3000}},
    {"dictionary": _PHRASES, "measure": {**_DELTA, "L": 2000}},
    {"dictionary": _PHRASES},
    {"dictionary": {"name": "char-ngrams", "n": 4}},
    {
        "dictionary": {"name": "phrases", "n": 3},
        "normalizers": [{"name": "word-shapes", "keep": 150}],
    },
    {"dictionary": {"name": "char-ngrams", "n": 8}, "normalizers": ["word-shapes"]},
]
# Capitals, endings and punctuation are habits too, so a view keeps them unless it says otherwise.
_AS_WRITTEN = {"normalizers": [], "punctuation": True, "language_normalizers": "spelling"}

AUTO: dict[str, Any] = {
    "description": "Several views fused, with weights learned from the known texts",
    "views": [{"measure": "pareto", **_AS_WRITTEN, **view} for view in _VIEWS],
    "rule": {"name": "ridge", "penalty": 0.01},
    "match_length": True,
}
