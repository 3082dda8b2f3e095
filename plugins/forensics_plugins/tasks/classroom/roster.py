"""Whose each file is, and which earlier work is that same student's."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from forensics_core import Case, Document, InputError, fold, listing, tidy, usual_spellings, warn
from forensics_plugins.tasks.classroom import Settings

_SUFFIX = re.compile(r"\.[a-zA-Z][a-zA-Z0-9]{0,4}$")


@dataclass
class Student:
    documents: list[Document] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    """Each file's name, with the cause."""

    def column(self, name: str) -> str | None:
        return next(filter(None, (d.columns.get(name) for d in self.documents)), None)


def read(case: Case[Settings], key: str) -> dict[str, Student]:
    """The students under a corpus key, by name. A file that names no one stands for a student."""
    documents = case.documents(key, skip_unreadable=True)
    unreadable = case.unreadable[key]
    authors = [d.author or _stem(d.name, is_file=bool(d.reader)) for d in documents]
    authors += [fault.author or _stem(name, is_file=True) for name, fault in unreadable.items()]
    usual = usual_spellings(authors)
    students = defaultdict[str, Student](Student)
    for document, author in zip(documents, authors, strict=False):
        students[usual[author]].documents.append(replace(document, author=usual[author]))
    for (name, fault), author in zip(unreadable.items(), authors[len(documents) :], strict=True):
        students[usual[author]].unreadable[name] = fault.cause
    return dict(sorted(students.items()))


def check_several(students: Mapping[str, Student]) -> None:
    """A class that was taken for one student would be cleared of all that it shares."""
    if len(students) == 1 and len(submissions(students)) > 1:
        raise InputError(
            f"All the `submissions` are taken to be by one student, '{next(iter(students))}'. Give "
            "the export as it was downloaded, or a folder that holds one file or folder for each "
            "student. To check one student's several texts, use `forensics reuse`."
        )


def earlier_work(
    students: Mapping[str, Student], earlier: Mapping[str, Student]
) -> dict[str, Student]:
    """By the names in `students`. Where two could be meant, neither is."""
    filed = defaultdict(list)
    for author, student in earlier.items():
        for key in _keys(author, student):
            filed[key].append(author)
    claims = defaultdict(list)
    for author, student in students.items():
        found = next((filed[key] for key in _keys(author, student) if key in filed), [])
        if len(found) == 1:
            numbers = {student.column("student_id"), earlier[found[0]].column("student_id")}
            if len(numbers - {None}) < 2:
                claims[found[0]].append(author)
    matched = {own[0]: earlier[author] for author, own in claims.items() if len(own) == 1}
    if not matched:
        raise InputError(
            f"No one in `earlier` ({listing(list(earlier), 3)}) is among the students "
            f"({listing(list(students), 3)}). Give exports from the same system, or put each "
            "student's earlier work in a folder of that name."
        )
    if strays := [author for author in earlier if len(claims[author]) != 1]:
        warn(
            "earlier-unmatched",
            f"The earlier work of {listing(strays)} matches no one student who submitted. If a "
            "name is spelled in two ways, put that work in a folder named as the student is.",
            [document.name for author in strays for document in earlier[author].documents],
        )
    return matched


def _keys(author: str, student: Student) -> list[tuple[str, ...]]:
    """The surest first. "Lee, Ann" and "ann_lee" are "Ann Lee"."""
    names = filter(None, (author, student.column("student_name")))
    number = student.column("student_id")
    keys = [
        ("name", fold(author)),
        *(("words", *sorted(re.findall(r"[^\W_]+", fold(n)))) for n in names),
    ]
    return list(dict.fromkeys([("number", number), *keys] if number else keys))


def _stem(name: str, *, is_file: bool) -> str:
    return tidy(_SUFFIX.sub("", name) if is_file else name) or name


def submissions(students: Mapping[str, Student]) -> Sequence[Document]:
    return sorted((d for s in students.values() for d in s.documents), key=lambda d: d.name)
