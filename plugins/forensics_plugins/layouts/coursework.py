"""The submissions that Moodle, Canvas and Blackboard export, with each student in a file's name."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from forensics_core import Document, File, InputError, Listing, Reading, decode, fold

# Each pattern is matched against one part of a path: a student's folder, zip or file.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
_CANVAS = re.compile(
    r"(?:(?:LATE_)?(?P<code>anon_[a-zA-Z0-9]{5})|(?P<name>\D[^_]*(?:_[^\d_][^_]*)*?)"
    r"(?:_LATE|_late)?_(?P<id>[1-9]\d*))_(?:(?P<upload>[1-9]\d*)_.+|text\.html|link\.html)"
)
_BLACKBOARD = re.compile(
    r"(?P<stem>.+_.+)_(?P<attempt>[^\W\d_]+)_\d{4}(?:-\d\d){5}(?:_.+|(?P<receipt>\.txt))"
)
_RECEIPT = re.compile(r"[^:\n]{1,20}: ?(?P<name>[^\n]*?)(?: ?\((?P<user>[^()\n]+)\))?\r?\n")
_TYPED = re.compile(r"(?s)\nSubmission Field:\s*+(.*)\nComments:")
_NOTHING_TYPED = "There is no student submission text"
_ONLY_A_LINK = "It is only a link to a web page. Save the page's text in its place."
_ONLY_A_RECEIPT = "It is a receipt with no file, and no typed text was found. Check the attempt."
_LONGEST_PART = 500
_CLASS_KEYS = ("submissions", "earlier")
_SURE_DIGITS = 5  # In Canvas's number for a file or a student. A year or a chapter has fewer.


class _Match(NamedTuple):
    file: File
    export: str
    """The folder or zip that holds all of one export."""
    part: re.Match[str]


class _Student(NamedTuple):
    name: str
    number: str
    realm: str | None
    """Where the number tells people apart: in one export, or if None in all."""


def arrange(corpus: Listing) -> None:
    """The author is the student that Moodle, Canvas or Blackboard named the file after."""
    students = {
        file: _Student(part["name"].replace("_", " "), part["id"] or "", export)
        for file, export, part in _matching(corpus.files, _MOODLE)
    }
    _blackboard(corpus, [file for file in corpus.files if file not in students])
    students |= _canvas(corpus, [file for file in corpus.files if file not in students])
    numbers = defaultdict(set)
    for name, number, realm in students.values():
        numbers[fold(name), realm].add(number)
    namesakes = {name for (name, _), own in numbers.items() if len(own) > 1}
    for file, (name, number, realm) in students.items():
        author = f"{name} ({number})" if fold(name) in namesakes else name
        if realm is None and file.name.endswith(f"{number}_link.html"):
            file = _unreadable(corpus, file, _ONLY_A_LINK)
        corpus.take(file, author, columns={"student_id": number} if realm is None else {})


def _matching(files: Sequence[File], pattern: re.Pattern[str]) -> Iterator[_Match]:
    for file in files:
        parts = file.name.split("/") if "_" in file.name else []
        for depth, part in enumerate(parts):
            if len(part) < _LONGEST_PART and (match := pattern.fullmatch(part)):
                yield _Match(file, "/".join(parts[:depth]), match)
                break


def _by_export(matches: Iterator[_Match]) -> dict[str, list[_Match]]:
    exports = defaultdict(list)
    for match in matches:
        exports[match.export].append(match)
    return exports


def _canvas(corpus: Listing, files: Sequence[File]) -> dict[File, _Student]:
    """Other files are also called NAME_1850_2_TITLE, so the numbers must be like Canvas's."""
    students: dict[File, _Student] = {}
    for matches in _by_export(_matching(files, _CANVAS)).values():
        found = {
            file: _Student(part["name"] or part["code"], part["id"] or part["code"][5:], None)
            for file, _, part in matches
        }
        names, numbers = {s.name for s in found.values()}, {s.number for s in found.values()}
        uploads = [part["upload"] for *_, part in matches if part["upload"]]
        sure = all(len(number) >= _SURE_DIGITS for number in uploads or numbers)
        expected = corpus.key in _CLASS_KEYS and (len(names) > 1 or not uploads)
        one_to_one = len(set(found.values())) == len(numbers) <= 2 * len(names)
        if one_to_one and (sure or expected):
            students |= found
    return students


def _unreadable(corpus: Listing, file: File, cause: str) -> File:
    """A stand-in that fails when it is read, so that it is listed under its student."""

    def read() -> bytes:
        raise InputError(cause)

    corpus.drop([file])
    return File(file.name, read)


def _blackboard(corpus: Listing, files: Sequence[File]) -> None:
    """A receipt for each attempt gives the student's full name, and any text that was typed in."""
    for matches in _by_export(_matching(files, _BLACKBOARD)).values():
        receipts = {file: _receipt(file) for file, _, part in matches if part["receipt"]}
        people = {
            part["stem"]: (receipt["user"], receipt["name"])
            for file, _, part in matches
            if (receipt := receipts.get(file)) and part["stem"].endswith(f"_{receipt['user']}")
        }
        uploaded = {part["stem"] for *_, part in matches if not part["receipt"]}
        # Both the assignment and the user name may hold an underscore.
        stems = [part["stem"] for *_, part in matches]
        shared = os.path.commonprefix(stems).rfind("_") + 1  # noqa: RUF071
        for file, _, part in matches:
            stem = part["stem"]
            if stem in people or part["attempt"] == "attempt":
                user, name = people.get(stem) or (stem[shared or stem.rfind("_") + 1 :], "")
                columns = {"student_name": name} if name else {}
                if not (receipt := receipts.get(file)):
                    corpus.take(file, user, columns=columns)
                elif typed := _typed(receipt.string):
                    document = Document("", typed.text, columns=columns, hidden=typed.hidden)
                    corpus.take_texts(file, [document], user, reader="html")
                elif stem in uploaded:
                    corpus.drop([file])
                else:
                    corpus.take(_unreadable(corpus, file, _ONLY_A_RECEIPT), user)


def _receipt(file: File) -> re.Match[str] | None:
    with suppress(InputError):  # It is reported when its turn comes to be read.
        return _RECEIPT.match(decode(file.read()).text)
    return None


def _typed(receipt: str) -> Reading | None:
    typed = _TYPED.match(receipt, max(0, receipt.find("\nSubmission Field:")))
    if not typed or not typed[1].strip() or typed[1].startswith(_NOTHING_TYPED):
        return None
    from forensics_plugins.readers import html

    return html.read(typed[1].encode(), "utf-8")
