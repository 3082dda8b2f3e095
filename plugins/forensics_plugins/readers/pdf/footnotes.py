"""Footnotes: small type at the foot of a column, from the first line that has a note's mark."""

import re
from dataclasses import replace

from forensics_plugins.readers.pdf.lines import NOTE_MARK, RAISED, Line, body_size

_SMALL = 0.95
_START = re.compile(
    rf"{RAISED}({NOTE_MARK}){RAISED}|\[?({NOTE_MARK})[].)]?(?: |$|(?=[^\W\d]{{3}}))|([¹²³⁴-⁹])"
)
_RAISED = re.compile(f"( ?){RAISED}([^{RAISED}]+){RAISED}")
_WIDEST = 20_000


def without_footnotes(pages: list[list[Line]]) -> list[list[Line]]:
    """The notes' marks go too. Any other raised number stays, as in 10 m2."""
    size, kept, unfinished = body_size(pages), [], False
    for page in pages:
        notes = _notes(page, size, unfinished) or _notes_in_large_type(page)
        unfinished = bool(notes) and not notes[-1].text.endswith(tuple(".!?)”’\"'"))
        marks, unwanted = set(map(_mark, notes)), set(map(id, notes))
        kept.append([_unmarked(line, marks) for line in page if id(line) not in unwanted])
    return kept


def _mark(line: Line) -> str | None:
    start = _START.match(line.text)
    return start and (start[1] or start[2] or start[3])


def _notes(page: list[Line], size: float, unfinished: bool) -> list[Line]:
    """`unfinished` says that the last page's notes go on, with no mark."""
    foot, body_below = [], 0
    for line in sorted(page, key=lambda line: (round(line.base), -line.left)):
        if line.size >= _SMALL * size:
            body_below |= _span(line)
        elif not body_below & _span(line):
            foot.append(line)
    if not body_below:
        return []
    # A mark may be set a little higher than its note, and far to the left of it.
    first = max((line.base for line in foot if _mark(line)), default=None)
    top = min(line.base for line in page if line.size >= _SMALL * size)
    return [
        line
        for line in reversed(foot)
        if (first is not None and line.base <= first + 1) or (unfinished and line.base < top)
    ]


def _notes_in_large_type(page: list[Line]) -> list[Line]:
    """These begin with a raised mark that the text above has too."""
    marks: set[str] = set()
    for number, line in enumerate(page):
        if line.text.startswith(RAISED) and _mark(line) in marks:
            return [note for note in page[number:] if note.base <= line.base + 1]
        marks.update(found[2] for found in _RAISED.finditer(line.text) if found.start())
    return []


def _span(line: Line) -> int:
    """One bit for each point of the page's width that the line takes."""
    left, right = (int(min(_WIDEST, max(0, x))) for x in (line.left, line.right))
    return (1 << right + 1) - (1 << left)


def _unmarked(line: Line, marks: set[str | None]) -> Line:
    if RAISED not in line.text:
        return line
    text = _RAISED.sub(lambda found: "" if found[2] in marks else found[1] + found[2], line.text)
    return replace(line, text=text.strip())
