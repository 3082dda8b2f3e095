"""A match as a passage: its place in both files, its text, and its matched words."""

import re
from dataclasses import dataclass

import numpy as np

from forensics_plugins.tasks.reuse.counting import Counted
from forensics_plugins.tasks.reuse.words import Words

_MOST_MARKS = 4
_OPENING = re.compile(r"""(?:[(\[“‘«„「『¿¡]|(?<!\S)["'])*\Z""")
_CLOSING = re.compile(r"""(?:[.!?…)\]”’»。！？」』।؟%]|["'](?!\w))*""")


@dataclass(frozen=True)
class Passage:
    """Offsets count characters of the decoded files. See docs/reference/reuse.md."""

    document: str
    start: int
    end: int
    source: str
    source_start: int
    source_end: int
    source_author: str | None
    source_questioned: bool
    kind: str
    words: int
    matched_words: int
    copied_words: int
    verbatim: bool
    score: float
    holders: int
    boilerplate: bool
    text: str
    source_text: str
    copied_spans: list[list[int]]
    uncounted_spans: list[list[int]]
    source_spans: list[list[int]]


def located(words: Words, text: int, found: Counted, holders: int) -> Passage:
    match, ids = found.match, words.tokens.ids
    document, source = words.documents[text], words.documents[match.source]
    edges = []
    for own, first, last in (
        (text, match.start, match.end),
        (match.source, match.source_start, match.source_end),
    ):
        starts, ends = words.spans(own)
        edges += [int(starts[first - words.start(own)]), int(ends[last - 1 - words.start(own)])]
    start, end, source_start, source_end = _with_marks(document.text, source.text, *edges)
    return Passage(
        document.name,
        document.offset + start,
        document.offset + end,
        source.name,
        source.offset + source_start,
        source.offset + source_end,
        source_author=source.author,
        source_questioned=found.peer,
        kind=found.kind,
        words=match.end - match.start,
        matched_words=len(found.here),
        copied_words=int(np.count_nonzero(found.copied)),
        verbatim=np.array_equal(
            ids[match.start : match.end], ids[match.source_start : match.source_end]
        ),
        score=round(match.score, 1),
        holders=holders,
        boilerplate=found.kind == "boilerplate",
        text=document.text[start:end],
        source_text=source.text[source_start:source_end],
        copied_spans=words.stretches(text, found.here[found.copied], start),
        uncounted_spans=words.stretches(text, found.here[~found.copied], start),
        source_spans=words.stretches(match.source, np.unique(found.there), source_start),
    )


def _with_marks(
    text: str, source: str, start: int, end: int, source_start: int, source_end: int
) -> tuple[int, int, int, int]:
    """Widened over the opening and closing punctuation that both sides have."""
    before = _agreeing(_opening(text, start), _opening(source, source_start))
    after = _agreeing(_closing(text, end), _closing(source, source_end))
    return start - before, end + after, source_start - before, source_end + after


def _agreeing(marks: str, others: str) -> int:
    return max(size for size in range(len(marks) + 1) if others.startswith(marks[:size]))


def _opening(text: str, start: int) -> str:
    """Nearest first."""
    marks = _OPENING.search(text, max(0, start - _MOST_MARKS), start)
    return marks[0][::-1] if marks else ""


def _closing(text: str, end: int) -> str:
    marks = _CLOSING.match(text, end, end + _MOST_MARKS)
    return marks[0] if marks else ""
