"""The report of `reuse`."""

import re
from collections import defaultdict
from typing import Any

from forensics_core import (
    Block,
    Figure,
    Fold,
    Result,
    Run,
    SideBySide,
    Story,
    canonical,
    count,
    marked,
)
from forensics_plugins.tasks.reuse import figures

DRAWN, PASSAGES = 25, 100
"""Texts in the picture, and passages shown side by side."""
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff]+")


def story(result: Result) -> Story:
    copied = [d for d in result["documents"] if d["copied_words"]]
    copied.sort(key=lambda document: -document["copied_share"])
    finding: list[Block] = ["No questioned text shares a passage of its own with a source."]
    if copied:
        most = copied[0]
        finding = [
            f"{len(copied):,} of {count(len(result['documents']), 'questioned text')} "
            f"{'share' if len(copied) > 1 else 'shares'} passages with other texts. Most is in "
            f"{most['document']}: {most['copied_share']:.0%} of its words, chiefly with "
            f"{most['main_source']}."
        ]
    finding.append(result["search"]["summary"])
    passages = sorted(result["passages"], key=lambda p: (p["boilerplate"], -p["matched_words"]))
    evidence: list[Block] = [_side_by_side(p, at < 3) for at, p in enumerate(passages[:PASSAGES])]
    if evidence:
        rest = f" The longest {PASSAGES} are here; passages.csv has all." * (
            len(passages) > PASSAGES
        )
        evidence.insert(0, f"Words that both sides have in the same order are highlighted.{rest}")
    if copied:
        evidence.insert(0, _coverage(result, [d["document"] for d in copied[:DRAWN]]))
    shares = result.tables["documents"]
    return Story(
        "What was copied from where?",
        finding,
        [
            "Shared text is not in itself misconduct: it may be quoted, licensed or the author's "
            "own. Read each passage with its citations.",
            "A match does not show who copied whom, nor rule out a third source of both.",
            "Finding nothing clears a text only of the sources that were searched.",
        ],
        [*evidence, Fold(shares.title, [shares], open=len(shares.rows) <= 30)],
    )


def _coverage(result: Result, names: list[str]) -> Figure:
    files = result["provenance"]["files"]
    lengths = {f["document"]: f["characters"] for f in files if f["corpus"] == "questioned"}
    offsets = {f["document"]: f["offset"] for f in files if f["corpus"] == "questioned"}
    spans = defaultdict(list)
    for p in result["passages"]:
        offset = offsets[p["document"]]
        spans[p["document"]].append((p["start"] - offset, p["end"] - offset, p["boilerplate"]))
    picture = figures.coverage([(name, lengths[name], spans[name]) for name in names])
    return Figure("passages", "Where the passages lie, from the most copied text down.", picture)


def _side_by_side(passage: dict[str, Any], opened: bool) -> Fold:
    kind = (
        "boilerplate"
        if passage["boilerplate"]
        else "verbatim"
        if passage["verbatim"]
        else "reworded"
    )
    left, right = _aligned(passage["text"], passage["source_text"])
    sides = [
        (f"{passage[side]}, characters {start:,} to {end:,}", runs)
        for side, start, end, runs in (
            ("document", passage["start"], passage["end"], left),
            ("source", passage["source_start"], passage["source_end"], right),
        )
    ]
    summary = f"{passage['document']} and {passage['source']}: {passage['words']:,} words, {kind}"
    return Fold(summary, [SideBySide(sides)], open=opened)


def _aligned(*texts: str) -> list[list[Run]]:
    """Both texts, with their longest common sequence of words marked where it runs to two."""
    from rapidfuzz.distance import LCSseq

    words = [list(_WORD.finditer(text)) for text in texts]
    left, right = ([canonical(word[0]).casefold() for word in some] for some in words)
    blocks = [b for b in LCSseq.editops(left, right).as_matching_blocks() if b.size > 1]
    firsts = ([block.a for block in blocks], [block.b for block in blocks])
    return [
        marked(
            text,
            (
                (own[at].start(), own[at + block.size - 1].end(), "shared")
                for at, block in zip(starts, blocks, strict=True)
            ),
        )
        for text, own, starts in zip(texts, words, firsts, strict=True)
    ]
