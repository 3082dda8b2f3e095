"""The views with which `auto` verifies.

With no rival candidates to learn from, nothing tells topic from style. So most of these views
see no content words: two texts on one subject must not pass for two texts by one hand.
"""

from typing import Any

_COMMON = {"name": "mask-topics", "keep": 150}
_NONE = {"name": "mask-topics", "keep": 0}
_DELTA = {"name": "cosine-delta", "L": 300, "root": True}

VERIFY_VIEWS: list[dict[str, Any]] = [
    {"punctuation": True, **view}
    for view in (
        {"measure": {"name": "cosine", "tf": "binary"}, "dictionary": "lzw"},
        {"measure": "cosine", "dictionary": {"name": "char-ngrams", "n": 3}, "normalizers": []},
        {
            "measure": "cosine",
            "dictionary": {"name": "word-ngrams", "n": 2},
            "normalizers": ["lowercase", _COMMON],
        },
        {"measure": _DELTA},
        {"measure": _DELTA, "dictionary": {"name": "char-ngrams", "n": 4}, "normalizers": [_NONE]},
    )
]
