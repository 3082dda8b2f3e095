"""Footnotes: small type at the foot of a column, from the first line that has a note's mark."""

import re
from dataclasses import replace

from forensics_plugins.readers.pdf.lines import NOTE_MARK, RAISED, Line, body_size

_SMALL = 0.95
"""Of the body's size."""
_CLOSE, _APART = 1.6, 2.2
"""Letter heights between two baselines of one block, and between two blocks."""
_START = re.compile(
    rf"{RAISED}({NOTE_MARK}){RAISED}|\[?({NOTE_MARK})[].)]?(?: |$|(?=[^\W\d]{{3}}))|([¹²³⁴-⁹⁰]+)"
)
_RAISED = re.compile(f"( ?)(?:{RAISED}([^{RAISED}]+){RAISED}|([¹²³⁴-⁹⁰]+))")
_CELL, _CELLS = 4, 500
"""The page's width is cut into cells of so many points, to tell what stands above what."""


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
    return start[1] or start[2] or start[3] if start else None


def _raised(line: Line) -> list[str]:
    return [found[2] or found[3] for found in _RAISED.finditer(line.text)]


def _notes(page: list[Line], size: float, unfinished: bool) -> list[Line]:
    """`unfinished` says that the last page's notes go on, with no mark."""
    if all(line.size >= _SMALL * size for line in page):
        return []
    downwards = sorted(page, key=lambda line: (-round(line.base), line.left))
    foot, body_below = set(), set[int]()
    for line in reversed(downwards):
        if line.size >= _SMALL * size:
            body_below.update(_cells(line))
        elif body_below.isdisjoint(_cells(line)):
            foot.add(id(line))
    if not body_below:
        return []
    cited = {mark for line in page for mark in _raised(line)}
    notes: list[Line] = []
    above: dict[int, tuple[Line, list[Line]]] = {}
    """For each cell, the last line in it and that line's block."""
    for line in downwards:
        over = [above[cell] for cell in _cells(line) if cell in above]
        last, block = min(over, key=lambda pair: pair[0].base, default=(None, []))
        if id(line) in foot:
            space = (last.base - line.base) / (line.size or 1) if last else 0
            if space > _CLOSE and block is not notes:
                block = []
            block.append(line)
            # A numbered line of a list or a program is neither cited nor set apart.
            is_note = _mark(line) in cited or (space > _APART and _mark(line) is not None)
            is_beside = bool(notes) and line.is_level_with(notes[-1])
            if block is not notes and (is_note or is_beside or (unfinished and space > _CLOSE)):
                notes += block
                block = notes
        else:
            block = []
        above.update(dict.fromkeys(_cells(line), (line, block)))
    return notes


def _notes_in_large_type(page: list[Line]) -> list[Line]:
    """These begin with a raised mark that the text above has too."""
    cited: set[str] = set()
    for number, line in enumerate(page):
        if _RAISED.match(line.text) and _mark(line) in cited:
            return [note for note in page[number:] if note.base <= line.base + 1]
        cited.update(_raised(line)[bool(_RAISED.match(line.text)) :])
    return []


def _cells(line: Line) -> range:
    left, right = (int(min(_CELLS, max(0, x / _CELL))) for x in (line.left, line.right))
    return range(left, right + 1)


def _unmarked(line: Line, marks: set[str | None]) -> Line:
    def unmarked(found: re.Match[str]) -> str:
        return "" if (found[2] or found[3]) in marks else found[0].replace(RAISED, "")

    if not marks and RAISED not in line.text:
        return line
    return replace(line, text=_RAISED.sub(unmarked, line.text).strip())
