"""The report of `classroom`, for the person who ran the check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from forensics_core import Block, Later, Points, Result, Story, Table, count, either
from forensics_plugins.tasks.classroom import QUESTION
from forensics_plugins.tasks.classroom.pages import Pages
from forensics_plugins.tasks.classroom.wording import (
    STYLE_LIMIT,
    UNTESTABLE,
    name_of,
    risk_sentence,
    style_word,
)
from forensics_plugins.tasks.reuse import wording
from forensics_plugins.tasks.reuse.evidence import LEGEND
from forensics_plugins.tasks.reuse.report import first_rows, points, sharing_tables
from forensics_plugins.tasks.reuse.stored import Record
from forensics_plugins.tasks.reuse.wording import named, percent

_ROWS = 250  # Students in one table; a longer class continues in another.
_CONFIDENTIAL = (
    "This report names every student, so hand out only the separate pages, each to its own "
    "student. They are in the folder students."
)


def story(result: Result) -> Story:
    pages, students = Pages(result), result["students"]
    table = _table(result, students)

    def panels() -> list[Block]:
        return either("Student", {f"{name_of(s)}: {_share(s)}": pages.panel(s) for s in students})

    return Story(
        QUESTION,
        list(_finding(result)),
        [*wording.LIMITS, *[STYLE_LIMIT] * bool(result["style"]), _CONFIDENTIAL],
        [
            *(
                replace(
                    table,
                    title="Students, continued" if start else table.title,
                    rows=table.rows[start : start + _ROWS],
                )
                for start in range(0, len(students), _ROWS)
            ),
            *sharing_tables(result),
            f"Choose a student to read each passage beside its source. {LEGEND}",
            Later(panels),
        ],
        handouts=lambda: {student["page"]: pages.handout(student) for student in students},
    )


def _share(student: Record) -> str:
    return "not checked" if (share := student["copied_share"]) is None else percent(share)


def _finding(result: Result) -> Iterator[Block]:
    students, style = result["students"], result["style"]
    everyone = count(len(students), "student")
    if sharing := [student for student in students if student["copied_words"]]:
        verb = "share" if len(sharing) > 1 else "shares"
        highest = wording.most_shared(sharing, name_of, itemgetter("main_sources"))
        yield f"{len(sharing):,} of {everyone} {verb} passages with other texts. {highest}"
    else:
        yield f"None of the {everyone} has a passage that counts as shared."
    names = {
        document: name_of(student) for student in students for document in student["documents"]
    }
    found = points(result, names)
    if faulty := [name_of(student) for student in students if student["unreadable"]]:
        found.append(f"A file could not be read, and so was not checked, for {named(faulty)}.")
    if found:
        yield Points(found)
    if len(sharing) > 1:
        yield first_rows(_table(result, sharing), "students")
    if style and style["tested"]:
        unlike = [name_of(student) for student in students if student["same"] is False]
        verdict = (
            "No submission is clearly unlike its student's earlier work. That clears no one: "
            "most essays by someone else pass this test."
        )
        if unlike:
            verdict = f"The work of {named(unlike)} is unlike their own earlier work."
        yield f"{verdict} {risk_sentence(style)}"
    if untested := [name_of(s) for s in students if s["earlier"] and s["same"] is None]:
        yield f"The style of {named(untested)} could not be tested. {UNTESTABLE}"
    yield f"{wording.COUNTED} {wording.CHANCE}"
    yield result["search"]["summary"]


def _table(result: Result, students: Sequence[Record]) -> Table:
    disguises: dict[str, list[str]] = {}
    for disguise in result["disguises"]:
        disguises.setdefault(disguise["document"], []).append(wording.DISGUISES[disguise["kind"]])
    rows = []
    for student in students:
        notes = [kind for name in student["documents"] for kind in disguises.get(name, ())]
        notes += [
            f"could not read {fault['file'].rpartition('/')[2]}" for fault in student["unreadable"]
        ]
        rows.append(
            (
                name_of(student),
                _share(student),
                named(student["main_sources"]) or None,
                style_word(student) if result["style"] else None,
                "; ".join(dict.fromkeys(notes)) or None,
            )
        )
    columns = ("student", "words shared", "chiefly with", "style", "notes")
    return Table("students", "Students, from the highest share down", columns, rows)
