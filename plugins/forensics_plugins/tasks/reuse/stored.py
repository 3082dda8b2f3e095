"""A result's records, with every field filled in, whichever release stored them."""

import re
from collections import defaultdict
from typing import Any

from forensics_core import Result, canonical

Record = dict[str, Any]
_COUNTS = ("quoted_words", "reference_words", "similar_words", "same_author_words", "ignored_words")
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff]+")


def counts_matches(result: Result) -> bool:
    """Version 0.1 counted every word of a passage, and stored no matches, groups or disguises."""
    return "disguises" in result.findings.fields


def records(result: Result, field: str) -> list[Record]:
    return list(result.findings.fields.get(field, ()))


def documents(result: Result) -> list[Record]:
    """From the most copied down."""
    defaults = {"author": None, **dict.fromkeys(_COUNTS, 0)}
    filled = [
        {**defaults, "main_sources": [d["main_source"]] if d["main_source"] else [], **d}
        for d in result["documents"]
    ]
    return sorted(filled, key=lambda document: -(document["copied_share"] or 0))


def passages(result: Result) -> list[Record]:
    if counts_matches(result):
        return [*result["passages"], *result["same_author_passages"]]
    return [
        {
            **passage,
            "kind": "boilerplate" if passage["boilerplate"] else "copied",
            "copied_words": 0 if passage["boilerplate"] else passage["matched_words"],
            "source_author": None,
            "source_questioned": False,
        }
        for passage in result["passages"]
    ]


def by_document(result: Result) -> dict[str, list[Record]]:
    found = defaultdict(list)
    for passage in passages(result):
        found[passage["document"]].append(passage)
    return found


def matches(passage: Record) -> list[list[list[int]]]:
    """The stretches that count as copied, those that do not, and those of the source."""
    if "source_spans" in passage:
        return [passage[f"{side}_spans"] for side in ("copied", "uncounted", "source")]
    from rapidfuzz.distance import LCSseq

    words = [list(_WORD.finditer(passage[side])) for side in ("text", "source_text")]
    left, right = ([canonical(word[0]).casefold() for word in some] for some in words)
    blocks = [b for b in LCSseq.editops(left, right).as_matching_blocks() if b.size > 1]
    here = [[words[0][b.a].start(), words[0][b.a + b.size - 1].end()] for b in blocks]
    there = [[words[1][b.b].start(), words[1][b.b + b.size - 1].end()] for b in blocks]
    return [[], here, there] if passage["boilerplate"] else [here, [], there]
