"""Does the author change within a text, and where?"""

from typing import Any

import numpy as np

from forensics_core import (
    Case,
    Findings,
    Method,
    candidates,
    tracked,
    with_words,
)
from forensics_plugins.preparation.boilerplate import Cleaned, without_shared
from forensics_plugins.tasks.attribute.analysis import classifiers, reference_of
from forensics_plugins.tasks.attribute.decision import SelectiveClassifier
from forensics_plugins.tasks.rolling import Settings, marks
from forensics_plugins.tasks.rolling.marks import Mark
from forensics_plugins.tasks.rolling.segmentation import (
    Course,
    among_blocks,
    by_authors,
    by_itself,
    nearest_miss,
    seams_of,
)
from forensics_plugins.tasks.rolling.tables import LIKEST, PLACE
from forensics_plugins.tasks.rolling.windows import MOST_BLOCKS, Windows

NO_SEAMS = np.empty(0, np.int64)
CONTEXT = 100
"""Words that are stored on each side of a change."""
OPENING = 48
"""Characters of a passage's first words that are stored, by which a reader can find it."""


def run(case: Case[Settings]) -> Findings:
    settings = case.settings
    labelled = [case.documents("known"), reference_of(case)] if "known" in settings.corpus else []
    # The questioned texts stay whole, or the places of their words would shift.
    cleaned = without_shared(case, *labelled) if labelled else Cleaned([], [])
    *given, questioned = case.batches(*cleaned.sides[:-1], case.documents("questioned"))
    questioned = with_words(questioned, "questioned")
    texts = [
        Windows.over(questioned[[i]], settings.window, settings.step)
        for i in range(len(questioned))
    ]
    copied = marks.by_text([Mark(**mark) for mark in settings.copied], texts)
    fitted = classifiers(case, candidates(given[0]), given[1], questioned) if given else None
    methods = {}
    for method in case.methods:
        classifier = fitted(method) if fitted else None
        courses = [
            _followed(settings, method, classifier, text, copied[text.name])
            for text in tracked(texts, f"Rolling {method.name}", len(texts))
        ]
        methods[method.name] = {
            **(
                {"authors": classifier.attributor.authors, "risk": classifier.risk}
                if classifier
                else {}
            ),
            "verdicts": [course.verdict for course in courses],
            "stretches": [stretch for course in courses for stretch in course.stretches],
            "changes": [
                _in_context(text, change)
                for text, course in zip(texts, courses, strict=True)
                for change in course.changes
            ],
            "like_copied": [passage for course in courses for passage in _likest(course)],
            "segments": [segment for course in courses for segment in course.segments],
        }
    described = [
        {
            **text.place(0, text.words),
            "window": text.size,
            "step": text.step,
            "copied": [{"start": mark.start, "end": mark.end} for mark in copied[text.name]],
        }
        for text in texts
    ]
    return Findings({"texts": described, "methods": methods, "left_out": cleaned.left_out})


def _followed(
    settings: Settings,
    method: Method,
    classifier: SelectiveClassifier | None,
    text: Windows,
    copied: list[Mark],
) -> Course:
    if classifier:
        batches = (classifier.findings(some) for some in text.batches())
        own = [answer for found in batches for answer in found["answers"]]
        guided = settings.smooth and text.block_count <= MOST_BLOCKS
        left = among_blocks(method, text) if guided or copied else None
        seams = seams_of(text, left, settings.contrast) if left is not None and guided else NO_SEAMS
        course = by_authors(
            text, classifier.attributor.authors, own, seams, settings.smooth, settings.open_set
        )
        course.verdict["reliability"] = own[0]["reliability"]
    else:
        left = among_blocks(method, text)
        course = by_itself(text, left, settings.contrast, settings.clusters)
    if left is not None and not course.changes and (short := nearest_miss(text, left)):
        short["changes"] = [_in_context(text, change) for change in short["changes"]]
        course.verdict["nearest_miss"] = short
    if copied and left is not None:
        for segment, like in zip(course.segments, marks.likeness(text, copied, left), strict=True):
            segment.update(like)
    document = text.text.documents[0]
    for entry in (*course.stretches, *course.segments):
        start = entry["start"] - document.offset
        entry["opening"] = " ".join(document.text[start : start + 4 * OPENING].split())[:OPENING]
    return course


def _in_context(text: Windows, change: dict[str, Any]) -> dict[str, Any]:
    """With the words on both sides, by which a reader can find it and judge it."""
    document, word = text.text.documents[0], change["word"]
    edges = [max(word - CONTEXT, 0), word, min(word + CONTEXT, text.words)]
    start, middle, end = (text.characters[edges] - document.offset).tolist()
    return change | {
        "text_before": document.text[start:middle],
        "text_after": document.text[middle:end],
    }


def _likest(course: Course) -> list[dict[str, Any]]:
    """The windows most like the marked passages, none overlapping another."""
    chosen: list[dict[str, Any]] = []
    scored = [segment for segment in course.segments if (segment.get("likeness") or 0) > 0]
    for segment in sorted(scored, key=lambda segment: -segment["likeness"]):
        apart = (segment["end"] <= c["start"] or c["end"] <= segment["start"] for c in chosen)
        if len(chosen) < LIKEST and all(apart):
            chosen.append({key: segment[key] for key in (*PLACE, "likeness", "opening")})
    return chosen
