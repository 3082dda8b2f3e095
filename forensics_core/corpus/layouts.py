"""Which files of a corpus are its texts, and whose they are."""

import hashlib
import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from forensics_core.corpus import files, tables
from forensics_core.corpus.decoding import decode
from forensics_core.corpus.files import File
from forensics_core.corpus.tables import Row, Table
from forensics_core.documents import Document, Notice
from forensics_core.errors import InputError
from forensics_core.names import FileIndex, clean_path, fold, listing, tidy

PAN_INFO = "problem-info.json"
_ROLES = ("known", "questioned")
_ABOUT = re.compile(r"(?i)(read_?me|licen[cs]e|copying)(\.\w+)?")


class Entry(NamedTuple):
    """A file still to be read, and what the layout says about it."""

    file: File
    author: str | None = None
    group: str | None = None
    columns: Mapping[str, str] = {}


@dataclass
class Layout:
    """What has been found so far."""

    encoding: str | None
    entries: list[Entry] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    """Texts that stood in a table's column."""
    unreadable: dict[str, str] = field(default_factory=dict)
    warnings: list[Notice] = field(default_factory=list)
    remedy: str = (
        "Put each text in a folder named after its author, name it Author_Title.txt, or list it "
        "in a CSV manifest with the columns file and author."
    )
    """For texts with no author."""

    def pass_over(self, names: Sequence[str], why: str) -> None:
        if names := sorted(names):
            self.warnings.append(
                Notice("passed-over", f"Passed over {listing(names)}: {why}", tuple(names))
            )


def of_table(path: str, encoding: str | None) -> Layout:
    """A manifest of the files around it, or a table with the texts in a column."""
    layout = Layout(encoding)
    folder, name = os.path.split(path)
    table, origin = _read_table(files.on_disk(name, path), encoding)
    if "text" in table.roles:
        _add_rows(layout, table, origin, "")
    elif table.naming:
        found = _files_near(folder or ".", [table.cell(row, table.naming) for row in table.rows])
        unlisted = _add_listed(layout, table, name, found)
        kinds = {_kind(entry.file.name) for entry in layout.entries}
        layout.pass_over(
            [f.name for f in unlisted if _kind(f.name) in kinds], f"not listed in '{name}'."
        )
    else:
        raise InputError(table.lacking("'file' or 'text'"))
    return layout


def _kind(name: str) -> tuple[str, str]:
    return posixpath.dirname(name), files.suffix(name)


def _files_near(folder: str, cells: Sequence[str]) -> list[File]:
    """The folders that a manifest points to; all below it only if some file is not there."""
    paths = {clean_path(cell) for cell in cells if cell.strip()}
    found = {}
    for parent in {posixpath.dirname(path) for path in paths}:
        if os.path.isdir(os.path.join(folder, parent)):
            for file in files.in_folder(os.path.join(folder, parent), nested=False):
                found[posixpath.join(parent, file.name)] = file.read
    if not paths <= found.keys():
        found.update(files.in_folder(folder))
    return [File(*item) for item in found.items() if files.suffix(item[0]) not in tables.SUFFIXES]


def of_files(found: list[File], *, key: str, labelled: bool, encoding: str | None) -> Layout:
    """The files of a folder or zip."""
    layout = Layout(encoding)
    if info := next((file for file in found if file.name == PAN_INFO), None):
        _add_pan_problem(layout, info, found, "known" if labelled else key)
        return layout
    tasks = {file.name for file in found if files.suffix(file.name) == ".toml"}
    layout.pass_over(list(tasks), "such a file is a task, for `forensics run`, and not a text.")
    found = [file for file in found if file.name not in tasks]
    if len(found) > 1:
        about = {file.name for file in found if _ABOUT.fullmatch(file.name)}
        layout.pass_over(list(about), "such a file describes a corpus. Rename it if it is a text.")
        found = [file for file in found if file.name not in about]
    texts = [file for file in found if files.suffix(file.name) not in tables.SUFFIXES]
    manifests = _add_tables(layout, sorted(set(found) - set(texts)), alone=len(found) == 1)
    if len(manifests) > 1:
        raise InputError(
            f"It holds several manifests: {listing(list(manifests))}. Give the one that you mean."
        )
    for name, table in manifests.items():
        try:
            unlisted = _add_listed(layout, table, name, texts)
        except InputError as error:
            raise InputError(f"In '{name}': {error}") from None
        layout.entries += map(Entry, unlisted)
        if "author" in table.roles:
            return layout
    entries = layout.entries or list(map(Entry, texts))
    authors = authors_of([entry.file.name for entry in entries], labelled)
    if labelled and (roles := sorted(a for a in set(authors) if a and fold(a) in _ROLES)):
        raise InputError(
            f"It looks like a whole case: {listing(roles)} would be taken for authors. Give the "
            "folder that holds only the authors' folders, and keep the questioned texts outside it."
        )
    layout.entries = [
        Entry(e.file, a, e.group, e.columns) for e, a in zip(entries, authors, strict=True)
    ]
    return layout


def authors_of(names: Sequence[str], labelled: bool) -> list[str | None]:
    """From the first folder of each path or, where there are no folders, from Author_Title."""
    mark = "/" if any("/" in name for name in names) else "_"
    authors = [name.partition(mark)[0].strip() or None if mark in name else None for name in names]
    # Unless authors were asked for, text_1 and text_2 are no sign of a writer called "text".
    if (
        mark == "_"
        and not labelled
        and (2 * authors.count(None) >= len(names) or len(set(authors) - {None}) < 2)
    ):
        return [None] * len(names)
    return authors


def _add_pan_problem(layout: Layout, info: File, found: list[File], key: str) -> None:
    table = tables.load_json(decode(info.read()).text)
    try:
        unknown = f"{table['unknown-folder']}/"
        candidates = {str(entry["author-name"]) for entry in table["candidate-authors"]}
    except (KeyError, TypeError):
        raise InputError(
            f"Its {PAN_INFO} lacks 'unknown-folder' or 'candidate-authors'. Mend or remove it."
        ) from None
    strays = []
    for file in found:
        folder, slash, _ = file.name.partition("/")
        if file.name.startswith(unknown):
            if key not in ("known", "reference"):
                layout.entries.append(Entry(file))
        elif folder in candidates:
            if key != "questioned":
                layout.entries.append(Entry(file, folder))
        elif slash:
            strays.append(file.name)
    layout.pass_over(strays, f"{PAN_INFO} does not list the folder.")


def _read_table(file: File, encoding: str | None) -> tuple[Table, Document]:
    """The table, and the file that it came from as a document without text."""
    data, suffix = file.read(), files.suffix(file.name)
    reading = decode(data)
    table = tables.parse(reading.text, suffix)
    # A task's `encoding` is that of its texts; a manifest was usually saved by another program.
    if encoding and "text" in table.roles:
        reading = decode(data, encoding)
        table = tables.parse(reading.text, suffix)
    digest = hashlib.sha256(data).hexdigest()
    return table, Document(file.name, "", sha256=digest, encoding=reading.encoding, reader="table")


def _add_tables(layout: Layout, found: Sequence[File], *, alone: bool) -> dict[str, Table]:
    """Adds the texts of the tables that hold some, and returns the manifests."""
    manifests = {}
    for file in found:
        try:
            table, origin = _read_table(file, layout.encoding)
            if "text" in table.roles:
                folder, slash, _ = file.name.partition("/")
                origin = replace(origin, author=folder if slash else None)
                _add_rows(layout, table, origin, "" if alone else f"{file.name}/")
            elif "/" not in file.name and (
                "file" in table.roles or (table.naming and "author" in table.roles)
            ):
                manifests[file.name] = table
            else:
                layout.pass_over(
                    [file.name],
                    "it has no column headed 'text', and is no manifest of this folder.",
                )
        except InputError as error:
            layout.unreadable[file.name] = str(error)
    return manifests


def _add_rows(layout: Layout, table: Table, origin: Document, prefix: str) -> None:
    names = [table.cell(row, table.naming).strip() for row in table.rows]
    if "" in names or len(set(names)) < len(names):
        # Titles repeat and ids may be an author's: such a column is kept, and names nothing.
        table = replace(
            table, roles={r: h for r, h in table.roles.items() if r not in ("file", "id")}
        )
        stem = "" if prefix else f"{posixpath.splitext(origin.name)[0]}-"
        names = [f"{stem}{n:0{len(str(len(names)))}}" for n in range(1, len(names) + 1)]
    for name, row in zip(names, table.rows, strict=True):
        author, group, columns = _labels(table, row)
        layout.documents.append(
            replace(
                origin,
                name=prefix + name,
                text=table.cell(row, "text"),
                author=author or origin.author,
                group=group,
                columns=columns,
            )
        )
    layout.remedy = _table_remedy(table, origin.name)


def _labels(table: Table, row: Row) -> tuple[str | None, str | None, dict[str, str]]:
    author, group = (tidy(table.cell(row, role)) or None for role in ("author", "group"))
    return author, group, table.other_cells(row)


def _table_remedy(table: Table, name: str) -> str:
    if "author" in table.roles:
        return f"Give each a row with its author in '{name}'."
    return f"See '{name}'. {table.lacking(repr('author'))}"


def _add_listed(layout: Layout, table: Table, name: str, found: Sequence[File]) -> list[File]:
    """Adds the files that a manifest lists, and returns the others."""
    by_name = {file.name: file for file in found}
    index = FileIndex(by_name)
    seen: dict[str, Row] = {}
    missing = {}
    for row in table.rows:
        typed = table.cell(row, table.naming).strip()
        match = index.find(typed) if typed else None
        if match is None:
            cause = "lists it, but there is no such file" if typed else "names no file"
            missing[typed or f"{name}:{row.line}"] = (
                f"Line {row.line} of '{name}' {cause}. Correct or remove the line."
            )
        elif match not in seen:
            seen[match] = row
            layout.entries.append(Entry(by_name[match], *_labels(table, row)))
        elif fold(table.cell(row, "author")) != fold(table.cell(seen[match], "author")):
            raise InputError(
                f"Lines {seen[match].line} and {row.line} give '{match}' different authors. "
                "Keep one."
            )
    if len(missing) > 1 and not seen:
        missing = {
            name: f"It is read as a manifest, but none of the {len(missing):,} files that it lists "
            f"exists: {listing(list(missing), 2)}. Correct the paths or, "
            "if it is no manifest, give a folder that does not hold it."
        }
    layout.unreadable.update(missing)
    layout.remedy = _table_remedy(table, name)
    return [file for file in found if file.name not in seen]
