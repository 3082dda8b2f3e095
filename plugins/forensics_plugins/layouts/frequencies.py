"""A table of word frequencies, as stylo writes it or as a spreadsheet, either way round."""

import hashlib
import os
import re
from collections.abc import Sequence

import numpy as np

from forensics_core import (
    Counts,
    Document,
    File,
    Floats,
    InputError,
    Listing,
    Notice,
    fold,
    tidy,
)
from forensics_plugins.layouts import sheets, workbooks
from forensics_plugins.layouts.folders import authors_of
from forensics_plugins.layouts.grids import GROUPED, NUMBER, Grid, first_number, read_grid

SUFFIXES = (".txt", ".csv", ".tsv", ".tab", ".jsonl", *workbooks.SUFFIXES)
WORD_HEADINGS = ("word", "words", "feature", "features", "token", "term", "type")
NARROW, WIDE = 8, 50
"""Under so many columns, a table of numbers is a manifest if it names authors; or files nearby."""
TOTALS = ("total", "totals", "sum", "grand total", "all")
ADVICE = "choose a method that only counts words: delta, cosine-delta, eder-delta or min-max"
_NAME = re.compile(r"[_/]|\.\w{2,4}$|[^\W\d][ #-]?\d")


def arrange(corpus: Listing) -> None:
    """A corpus that is one table of word frequencies."""
    file, *others = corpus.files
    if others or corpus.entries or corpus.text_column or file.suffix not in SUFFIXES:
        return
    try:
        data = file.read()
        grid, encoding = read_grid(file, data, corpus.encoding)
    except InputError:
        return  # Whoever reads the file next reports this.
    if grid and not _is_manifest(grid, corpus):
        corpus.drop([file])
        corpus.add(_documents(grid, corpus, file, hashlib.sha256(data).hexdigest(), encoding))
        corpus.remedy = "Name each text Author_Title, or add a second column headed 'author'."


def _is_manifest(grid: Grid, corpus: Listing) -> bool:
    """Or a table of texts, which has many columns of numbers beside them."""
    header, first, *_ = grid
    cells = zip(header[1:], first[1:], strict=True)
    worded = {fold(heading) for heading, cell in cells if cell and not NUMBER.fullmatch(cell)}
    if worded & {*sheets.HEADINGS["text"], *sheets.HEADINGS["file"]} - {"document"}:
        return True
    if fold(header[0]) in sheets.HEADINGS["text"] and len(first[0].split()) > 3:
        return True
    if not header[0] or len(header) >= WIDE:
        return False
    roles = {*sheets.HEADINGS["author"], *sheets.HEADINGS["date"], *sheets.HEADINGS["group"]}
    beside = os.path.join(os.path.dirname(corpus.path or ""), first[0])
    return os.path.isfile(beside) or (len(header) < NARROW and bool(roles & {*map(fold, header)}))


def _documents(
    grid: Grid, corpus: Listing, file: File, digest: str, encoding: str | None
) -> list[Document]:
    first, (header, *rows) = first_number(grid), grid
    if all(NUMBER.fullmatch(row[0]) for row in rows) and header[0] and not _is_naming(header[0]):
        raise InputError(
            f"The first column of '{file.name}' holds numbers, where the names of the texts or "
            "words belong. Put those first, headed 'document' or 'word'; in pandas, reset_index()."
        )
    if _has_thousands(rows, first):
        rows = [[*row[:first], *(re.sub(r"[.,'\s]", "", c) for c in row[first:])] for row in rows]
    values = np.array([_numbers(row, header, first) for row in rows])
    if _is_total(header[-1], values.T):
        header, values = header[:-1], values[:, :-1]
    if _is_total(rows[-1][0], values):
        rows, values = rows[:-1], values[:-1]
    names, words = [_plain(row[0]) for row in rows], list(map(_plain, header[first:]))
    labels = {fold(header[at]): [tidy(row[at]) or None for row in rows] for at in range(1, first)}
    sure = False if labels else _words_in_rows(header[0], names, words)
    if _spread(values) > _spread(values.T) if sure is None else sure:
        names, words, values = words, names, values.T
    if sure is None:
        message = (
            f"'{file.name}' was read as the frequencies of {len(words):,} words in "
            f"{len(names):,} texts. If it is the other way round, head its first column "
            "'word' or 'document'."
        )
        corpus.warnings.append(Notice("frequency-table", message))
    if "" in (*names, *words):
        raise InputError(f"A row or column of '{file.name}' has no name. Give each one.")
    authors = labels.get("author") or authors_of(names, corpus)
    groups, listed = labels.get("group") or [None] * len(names), tuple(words)
    return [
        Document(
            name,
            "",
            author,
            group,
            sha256=digest,
            encoding=encoding,
            reader="frequencies",
            counts=Counts(listed, row, length, file.name, ADVICE),
        )
        for name, author, group, row, length in zip(
            names, authors, groups, *_as_counts(values), strict=True
        )
    ]


def _has_thousands(rows: Grid, first: int) -> bool:
    """Among whole numbers, and with no other fraction, 3,232 and 3.232 are counts."""
    cells = (cell for row in rows for cell in row[first:] if cell not in ("", "0", "NA"))
    kinds = set()
    for cell in cells:
        if not (whole := cell.isdecimal()) and not GROUPED.fullmatch(cell):
            return False
        kinds.add(whole)
    return len(kinds) == 2


def _is_total(name: str, rows: Floats) -> bool:
    """Whether the last row is a spreadsheet's sum of the others. "total" may also be a word."""
    return fold(name) in TOTALS and np.allclose(rows[-1], rows[:-1].sum(axis=0), rtol=1e-2)


def _numbers(row: list[str], header: list[str], first: int) -> Floats:
    """An empty cell, or R's NA, is a word that the text lacks."""
    if len(row) != len(header):
        raise InputError(
            f"The row '{row[0]}' has {len(row):,} cells and the header {len(header):,}. "
            "Give every row one frequency for each column."
        )
    numbers = np.empty(len(row) - first)
    for at, cell in enumerate(row[first:]):
        try:
            numbers[at] = 0 if cell in ("", "NA") else float(cell.replace(",", "."))
        except ValueError:
            numbers[at] = np.nan
    for at in np.flatnonzero(~((numbers >= 0) & (numbers < 1e15)))[:1] + first:
        raise InputError(
            f"In the row '{row[0]}', under '{header[at]}', '{row[at][:30]}' is no frequency. "
            "Give counts or percentages; z-scores cannot be used."
        )
    return numbers


def _plain(cell: str) -> str:
    """Less the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[-=+@])", "", cell)


def _is_naming(heading: str) -> bool:
    return fold(heading) in ("text", *sheets.HEADINGS["file"], *sheets.HEADINGS["id"])


def _words_in_rows(corner: str, rows: Sequence[str], columns: Sequence[str]) -> bool | None:
    """By the first heading, or else by which side looks like the names of files."""
    if fold(corner) in WORD_HEADINGS:
        return True
    if _is_naming(corner):
        return False
    down, across = (2 * sum(map(bool, map(_NAME.search, s))) > len(s) for s in (rows, columns))
    return None if down == across else across


def _spread(values: Floats) -> float:
    """Words differ in frequency far more than texts do."""
    sums = values.sum(axis=1)
    return float(np.log(sums[sums > 0]).std()) if sums.any() else 0.0


def _as_counts(values: Floats) -> tuple[Floats, list[float]]:
    """With each text's length. From shares, the least at which its rarest word occurs once."""
    sums = values.sum(axis=1)
    if (values == values.round()).all():
        return values, sums.tolist()
    # Shares of 1, of 100 or of a million. Rounding may take a whole row a little past its unit.
    unit = next((unit for unit in (1, 100, 1e3, 1e4, 1e6) if sums.max() <= 1.02 * unit), sums.max())
    rarest = values.min(axis=1, where=values > 0, initial=np.inf)
    lengths = np.minimum(np.ceil(unit / rarest - 1e-6), 1e9)
    return values * (lengths / unit)[:, None], lengths.tolist()
