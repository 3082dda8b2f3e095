"""The tables of `classroom`."""

from collections.abc import Iterator

from forensics_core import Result, Table
from forensics_plugins.tasks.classroom.wording import style_word
from forensics_plugins.tasks.reuse import tables as reuse


def tables(result: Result) -> Iterator[Table]:
    disguised = {disguise["document"] for disguise in result["disguises"]}
    plain = ("author", "name", "words", "copied_words", "copied_share", "same", "p_for_class")
    rows = [
        (
            *(student[column] for column in plain),
            style_word(student) if result["style"] else None,
            "; ".join(student["main_sources"]) or None,
            not disguised.isdisjoint(student["documents"]),
            "; ".join(fault["file"] for fault in student["unreadable"]) or None,
            student["page"],
        )
        for student in result["students"]
    ]
    yield Table(
        "students",
        "Students, from the highest share down",
        (*plain, "style", "main_sources", "disguise", "unreadable", "page"),
        rows,
        brief=("author", "copied_share", "style", "main_sources", "unreadable"),
    )
    yield from reuse.sharing(result)
    yield reuse.passages(result)
