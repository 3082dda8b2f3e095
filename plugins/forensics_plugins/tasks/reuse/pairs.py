"""The list of pairs to compare: a questioned file and a source file on each line."""

import csv
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence

from forensics_core import Document, File, FileIndex, InputError, count, decode, fold, listing, warn

Pairs = str | os.PathLike[str] | Sequence[tuple[str, str]]
_HEADER = re.compile(r"\W*(question|document|susp|file)[^\d.]*(source|src)[^\d.]*|sep=.")
_LONGEST_LINE = 4096


def read_pairs(
    given: Pairs, questioned: Sequence[str], sources: Sequence[str], *, skip: bool = False
) -> tuple[list[tuple[int, int]], Document]:
    """The distinct pairs, as places in the two lists of names, and the list as a document.

    `skip` goes on, with a warning, without the lines that name a file which was not read.
    """
    where = f"`pairs` ('{given}')" if isinstance(given, str | os.PathLike) else "`pairs`"
    try:
        listed = _file(given) if isinstance(given, str | os.PathLike) else _in_memory(given)
        names = set(_pairs(listed.text, FileIndex(questioned), FileIndex(sources), skip))
        if not names:
            raise InputError("It lists no pair. Add some, or leave it out to compare all.")
    except InputError as error:
        raise InputError(f"Cannot use {where}. {error}") from None
    rows, columns = ({name: at for at, name in enumerate(some)} for some in (questioned, sources))
    return sorted((rows[text], columns[source]) for text, source in names), listed


def _file(path: str | os.PathLike[str]) -> Document:
    data = File.at(path).read()
    reading, digest = decode(data), hashlib.sha256(data).hexdigest()
    return Document(os.path.basename(path), reading.text, sha256=digest, encoding=reading.encoding)


def _in_memory(given: object) -> Document:
    lines = []
    for pair in given if isinstance(given, Iterable) else [given]:
        if not (isinstance(pair, tuple | list) and list(map(type, pair)) == [str, str]):
            raise InputError("Give a path, or a list of (questioned name, source name).")
        lines.append("\t".join('"' + name.replace('"', '""') + '"' for name in pair))
    return Document("pairs", "\n".join(lines))


def _pairs(
    text: str, questioned: FileIndex, sources: FileIndex, skip: bool
) -> Iterator[tuple[str, str]]:
    skipped = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if len(line) > _LONGEST_LINE:
            raise InputError(f"Line {number} is too long for two file names. Check the path.")
        for splits in _splits(line):
            named = ((questioned.find(first), sources.find(second)) for first, second in splits)
            if found := {(first, second) for first, second in named if first and second}:
                break
        if len(found) > 1:
            raise InputError(f"Line {number} can be read in two ways. Put a tab between its names.")
        if not (found or _is_aside(line)):
            fault, absent = _fault(line, questioned, sources)
            if not (skip and absent):
                raise InputError(f"Line {number} {fault}")
            skipped.append(absent)
        yield from found
    if skipped:
        names, lines = sorted(set(skipped)), count(len(skipped), "line")
        warn("unreadable", f"Went on without {lines} of `pairs`, for {listing(names)}.", names)


def _splits(line: str) -> Iterator[list[tuple[str, str]]]:
    """The ways to read a line as two names, the surest first."""
    for delimiter in "\t,; ":
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        cells = [cell.strip() for cell in row if cell.strip()]
        if len(cells) == 2:
            yield [(cells[0], cells[1])]
    yield [(line[: gap.start()], line[gap.end() :]) for gap in re.finditer(r"\s+", line)]


def _is_aside(line: str) -> bool:
    """Empty, a comment or a row of headings, which unlike file names have no digit or dot."""
    heading = _HEADER.fullmatch(fold(line))
    return bool(not line.strip(",;\t ") or line.startswith("#") or heading)


def _fault(line: str, questioned: FileIndex, sources: FileIndex) -> tuple[str, str]:
    """What is wrong with a line, and the file that is absent, if that is it."""
    splits = [split for some in _splits(line) for split in some]
    if any(sources.find(first) and questioned.find(second) for first, second in splits):
        return "names the source first. Put the questioned file first.", ""
    for first, second in splits:
        if questioned.find(first):
            return (
                f"names '{second}', which is not among the sources. Correct or remove it.",
                second,
            )
    if splits:
        first = splits[0][0]
        return f"names '{first}', which is not a questioned text. Correct or remove it.", first
    return f"is '{line}'. Write a questioned file, a space and a source file.", ""
