"""Does the author change within a text, and where?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Self, Unpack

import numpy as np
from pydantic import Field, model_validator

from forensics_core.corpus import Source
from forensics_core.errors import InputError
from forensics_core.inference import duplicates
from forensics_core.inference.attributor import Attributor
from forensics_core.profiles.batch import Batch
from forensics_core.registry.recipes import Method
from forensics_core.runner.case import Case, candidates, with_words
from forensics_core.runner.results import Findings, Result, file_name
from forensics_core.runner.running import Options, call
from forensics_core.runner.taskfile import Count, Task
from forensics_core.runtime import tracked
from forensics_core.tables import Table
from forensics_plugins.tasks.attribute.analysis import attributed
from forensics_plugins.tasks.rolling import marks
from forensics_plugins.tasks.rolling.marks import Mark, Marks, Passage
from forensics_plugins.tasks.rolling.segmentation import (
    Course,
    among_blocks,
    by_authors,
    by_itself,
    seams_of,
)
from forensics_plugins.tasks.rolling.windows import MOST_BLOCKS, Windows

CONTRAST = 2.0
NO_SEAMS = np.empty(0, np.int64)
OPENING = 48
"""Characters of a passage's first words that are stored, by which a reader can find it."""
LIKEST = 10
"""Passages listed for each text as most like the marked ones."""


class Settings(Task):
    needs = ("questioned",)
    accepts = ("known",)
    window: Count | None = None
    step: Count | None = None
    copied: Marks = Field(default=[])
    open_set: bool = True
    smooth: bool = True
    contrast: Annotated[float, Field(gt=0, allow_inf_nan=False)] = CONTRAST
    clusters: Count | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.window and self.step and self.step > self.window:
            raise InputError(
                f"step = {self.step} is longer than window = {self.window}, which would skip "
                "words. Take a step no longer than the window."
            )
        if self.clusters and "known" in self.corpus:
            raise InputError(
                "`clusters` is for a text with no known authors. Remove it or `known`."
            )
        return self


def rolling(
    questioned: Source,
    known: Source | None = None,
    *,
    window: int | None = None,
    step: int | None = None,
    copied: Sequence[Passage] | None = None,
    open_set: bool = True,
    smooth: bool = True,
    contrast: float = CONTRAST,
    clusters: int | None = None,
    **options: Unpack[Options],
) -> Result:
    """Slide a window over each text: name each window's author, or find the parts that differ."""
    return call(
        "rolling",
        {"questioned": questioned, "known": known},
        options,
        window=window,
        step=step,
        copied=copied,
        open_set=open_set,
        smooth=smooth,
        contrast=contrast,
        clusters=clusters,
    )


def run(case: Case[Settings]) -> Findings:
    task = case.task
    labelled = [case.documents("known", labelled=True)] if "known" in task.corpus else []
    *given, questioned = case.batches(*labelled, case.documents("questioned"))
    questioned = with_words(questioned, "questioned")
    texts = [Windows.over(questioned[[i]], task.window, task.step) for i in range(len(questioned))]
    copied = marks.by_text(task.copied, texts)
    attributors = _attributors(case, candidates(given[0]), questioned) if given else None
    methods = {}
    for method in case.methods:
        attributor = next(attributors) if attributors else None
        courses = [
            _followed(task, method, attributor, text, copied[text.name])
            for text in tracked(texts, f"Rolling {method.name}", len(texts))
        ]
        methods[method.name] = {
            **({"authors": attributor.authors} if attributor else {}),
            "verdicts": [course.verdict for course in courses],
            "stretches": [stretch for course in courses for stretch in course.stretches],
            "changes": [change for course in courses for change in course.changes],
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
    return Findings({"texts": described, "methods": methods})


def _attributors(case: Case[Settings], known: Batch, questioned: Batch) -> Iterator[Attributor]:
    groups = duplicates.groups(known, questioned)
    return (Attributor(method, known, groups, case.task.seed) for method in case.methods)


def _followed(
    task: Settings, method: Method, attributor: Attributor | None, text: Windows, copied: list[Mark]
) -> Course:
    if attributor:
        batches = (attributed(attributor, some, task.open_set) for some in text.batches())
        own = [answer for found in batches for answer in found["answers"]]
        guided = task.smooth and text.block_count <= MOST_BLOCKS
        left = among_blocks(method, text) if guided or copied else None
        seams = seams_of(text, left, task.contrast) if left is not None and guided else NO_SEAMS
        course = by_authors(text, attributor.authors, own, seams, task.smooth)
    else:
        left = among_blocks(method, text)
        course = by_itself(text, left, task.contrast, task.clusters)
    if copied and left is not None:
        for segment, like in zip(course.segments, marks.likeness(text, copied, left), strict=True):
            segment.update(like)
    document = text.text.documents[0]
    for entry in (*course.stretches, *course.segments):
        start = entry["start"] - document.offset
        entry["opening"] = " ".join(document.text[start : start + 4 * OPENING].split())[:OPENING]
    return course


def _likest(course: Course) -> list[dict[str, Any]]:
    """The windows most like the marked passages, none overlapping another."""
    chosen: list[dict[str, Any]] = []
    scored = [segment for segment in course.segments if (segment.get("likeness") or 0) > 0]
    for segment in sorted(scored, key=lambda segment: -segment["likeness"]):
        apart = (segment["end"] <= c["start"] or c["end"] <= segment["start"] for c in chosen)
        if len(chosen) < LIKEST and all(apart):
            chosen.append({key: segment[key] for key in (*_PLACE, "likeness", "opening")})
    return chosen


_PLACE = ("document", "start", "end", "word_start", "word_end")


def tables(result: Result) -> Iterator[Table]:
    for method, found in result["methods"].items():
        name, named = file_name(method), "authors" in found
        facts = ("author", "named", "best") if named else ("cluster", "flagged", "strangeness")
        columns: tuple[str, ...] = (*_PLACE, *facts, "opening")
        note = " ".join(finding(verdict, found) for verdict in found["verdicts"][:LIKEST])
        stretches = [{**s, "author": s.get("author") or "(declined)"} for s in found["stretches"]]
        brief = [column for column in columns if column not in ("start", "end", "best")]
        title, rows = f"Stretches by {method}", _rows(stretches, columns)
        yield Table(f"stretches/{name}", title, columns, rows, note=note, brief=brief)
        marked = ("marked", "likeness") if any(text["copied"] for text in result["texts"]) else ()
        if marked:
            columns = (*_PLACE, "likeness", "opening")
            title = f"Most like the copied passages, by {method}"
            yield Table(f"like-copied/{name}", title, columns, _rows(found["like_copied"], columns))
        columns = (*_PLACE, *(("best", "author", "reason", "alone") if named else facts), *marked)
        authors = found.get("authors", [])
        rows = [
            (*row, *(segment["scores"].get(author) for author in authors))
            for row, segment in zip(
                _rows(found["segments"], columns), found["segments"], strict=True
            )
        ]
        title = f"Windows by {method}"
        yield Table(f"segments/{name}", title, (*columns, *authors), rows, main=False)


def _rows(entries: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> list[tuple[Any, ...]]:
    return [tuple(map(entry.get, columns)) for entry in entries]


def finding(verdict: Mapping[str, Any], found: Mapping[str, Any]) -> str:
    """One text's outcome in plain words. `found` is the method's part of the results."""
    name, count = verdict["document"], verdict["voices"]
    stretches = [stretch for stretch in found["stretches"] if stretch["document"] == name]
    changes = f"{len(stretches) - 1} change{'s' * (len(stretches) != 2)}"
    if "authors" in found:
        named = list(dict.fromkeys(s["author"] for s in stretches if s["author"]))
        if not named:
            return f"No part of '{name}' can be given to a candidate."
        if len(stretches) == 1:
            return f"'{name}' reads as {named[0]} throughout."
        rest = "" if all(s["author"] for s in stretches) else "; some stretches are given to no one"
        return f"'{name}' has {changes}, and reads as {', '.join(named)}{rest}."
    if count is None:
        return f"'{name}' is too short to tell."
    if count == 1:
        return f"No part of '{name}' stands clearly apart from the rest."
    return f"'{name}' has {count} voices and {changes}: of author, or else of genre or subject."
