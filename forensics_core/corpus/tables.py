"""CSV, TSV and JSON Lines, as spreadsheets and scripts save them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from forensics_core.corpus.limits import MAX_FILE_BYTES
from forensics_core.errors import InputError
from forensics_core.names import fold, listing, tidy

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".tab", *JSON_SUFFIXES)
HEADINGS = {
    "file": ("file", "filename", "filepath", "path", "document", "documentname", "unknowntext"),
    "id": ("id", "documentid", "docid", "textid", "doc", "name", "title"),
    "author": ("author", "authorname", "trueauthor", "authorid", "writer", "label"),
    "text": ("text", "content", "body"),
    "group": ("group",),
}
"""The headings of each role, best first, with case, spaces and marks taken out."""
_DELIMITERS = ",;\t|"
_HEADER_ROWS = 50
_FILE_NAME = re.compile(r"(?i)[^\n]{1,250}\.(txt|md|html?|xml|docx|odt|rtf|pdf|epub|eml)\s*")


class Row(NamedTuple):
    line: int
    cells: Mapping[str, str]


@dataclass(frozen=True)
class Table:
    """Rows by heading, and the heading that plays each role."""

    headings: tuple[str, ...]
    roles: Mapping[str, str]
    rows: tuple[Row, ...]

    @property
    def naming(self) -> str | None:
        """The role that names a row's document."""
        return next((role for role in ("file", "id") if role in self.roles), None)

    def cell(self, row: Row, role: str | None) -> str:
        return row.cells.get(self.roles[role], "") if role in self.roles and role else ""

    def other_cells(self, row: Row) -> dict[str, str]:
        used = {self.roles.get(role or "") for role in (self.naming, "author", "text", "group")}
        return {heading: cell.strip() for heading, cell in row.cells.items() if heading not in used}

    def lacking(self, wanted: str) -> str:
        found = f"Its columns are {listing(self.headings, 10)}" if self.headings else "It is empty"
        return f"It has no column headed {wanted}. {found}. Add or rename the heading."


def parse(text: str, suffix: str) -> Table:
    headings, rows = _json(text) if suffix in JSON_SUFFIXES else _delimited(text)
    roles = _roles(headings)
    if "text" in roles and "file" not in roles:
        cells = [row.cells.get(roles["text"], "") for row in rows]
        if cells and all(map(_FILE_NAME.fullmatch, cells)):
            roles["file"] = roles.pop("text")
    return Table(tuple(headings), roles, tuple(rows))


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", fold(heading[:100]))


def _roles(headings: Sequence[str]) -> dict[str, str]:
    plain = {_plain(heading): heading for heading in headings}
    return {
        role: plain[found]
        for role, names in HEADINGS.items()
        if (found := next((name for name in names if name in plain), None))
    }


def _delimited(text: str) -> tuple[list[str], list[Row]]:
    csv.field_size_limit(MAX_FILE_BYTES)
    delimiter, skipped = _find_header(text)
    lines = io.StringIO(text, newline="")
    header = tuple(map(tidy, _split(next(islice(lines, skipped, None), ""), delimiter)))
    headings = [heading for heading in header if heading]
    plain = list(map(_plain, headings))
    for heading in _roles(headings).values():
        if plain.count(_plain(heading)) > 1:
            raise InputError(f"Two columns are headed '{heading}'. Rename or remove one.")
    headed = max((n for n, heading in enumerate(header, 1) if heading), default=0)
    rows = []
    for line, cells in _records(list(lines), delimiter, skipped + 2):
        if len(cells) > len(header) and any(cell.strip() for cell in cells[headed:]):
            raise InputError(
                f"Line {line} has more cells than the header. Put quotation marks around any "
                f"cell that holds {delimiter!r}."
            )
        repeats_header = (
            cells and cells[0].strip() == header[0] and tuple(map(tidy, cells)) == header
        )
        if any(cell.strip() for cell in cells) and not repeats_header:
            rows.append(Row(line, {h: c for h, c in zip(header, cells, strict=False) if h}))
    return headings, rows


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _find_header(text: str) -> tuple[str, int]:
    """The delimiter, and the first line with two known headings or else one: a title has none."""
    lines = list(islice(io.StringIO(text[:100_000], newline=""), _HEADER_ROWS))

    def merit(choice: tuple[str, int]) -> tuple[int, bool, int, int]:
        cells = _split(lines[choice[1]], choice[0])
        filled = sum(bool(cell.strip()) for cell in cells)
        return min(2, len(_roles(cells))), filled > 0, -choice[1], len(cells)

    choices = [(delimiter, line) for line in range(len(lines)) for delimiter in _DELIMITERS]
    return max(choices, key=merit, default=(",", 0))


def _records(lines: list[str], delimiter: str, first: int) -> list[tuple[int, list[str]]]:
    """Each record with the line that it starts on."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    records, line = [], first
    try:
        for cells in reader:
            records.append((line, cells))
            line = first + reader.line_num
    except csv.Error:
        if delimiter == "\t":  # Scripts write TSV with no quoting: a quotation mark is then text.
            return [(n, text.rstrip("\r\n").split("\t")) for n, text in enumerate(lines, first)]
        raise InputError(
            f"A quotation mark in the row on line {line} is not closed at the end of its cell. "
            'Close it, and double ("") any quotation mark inside the cell.'
        ) from None
    return records


def _json(text: str) -> tuple[list[str], list[Row]]:
    spellings: dict[str, str] = {}
    rows = []
    for line, record in _json_records(text):
        if not isinstance(record, dict):
            raise InputError(f'Record {line} is not an object. Write {{"text": "..."}}.')
        for key in record:
            if key not in spellings:
                same = (known for known in spellings.values() if fold(known) == fold(key))
                spellings[key] = next(same, tidy(key))
        rows.append(Row(line, {spellings[key]: _cell(value) for key, value in record.items()}))
    return list(dict.fromkeys(spellings.values())), rows


def _json_records(text: str) -> Iterator[tuple[int, object]]:
    # Either suffix is found on either kind of file.
    if text.strip() and not re.match(r"\s*\{.*\}\s*?[\r\n]\s*\S", text):
        whole = load_json(text)
        if isinstance(whole, dict) and len(whole) == 1:  # As PAN's {"ground_truth": [...]}.
            (inner,) = whole.values()
            whole = inner if isinstance(inner, list) else whole
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
        return
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            yield number, load_json(line.rstrip(), number)


def load_json(text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"Line {line} is not valid JSON ({error.msg}). Mend it.") from None
    except (RecursionError, ValueError):
        raise InputError(
            "Its JSON is nested too deeply or has too long a number. Simplify it."
        ) from None


def _cell(value: object) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half an emoji, which no later stage could encode.
    return text if text.isascii() else text.encode(errors="replace").decode()
