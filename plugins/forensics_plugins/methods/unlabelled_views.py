"""The views with which `auto` measures texts that have no labels.

They count equally, since nothing can teach it weights. Attribution's views of capitals and
spacing would then group texts by their edition, so these all work on case-folded words.
"""

from typing import Any

UNLABELLED_VIEWS: list[dict[str, Any]] = [
    {"punctuation": True, **view}
    for view in (
        {"measure": "pareto", "dictionary": "word-ngrams"},
        {"measure": "fcd"},
        {"measure": "cosine", "dictionary": "lzw"},
    )
]
