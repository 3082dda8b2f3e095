"""Tables with texts in a column, and manifests, which list files."""

import os
import posixpath
from collections.abc import Iterator, Sequence

from forensics_core import Document, File, FileIndex, InputError, Listing, fold, listing, tidy
from forensics_plugins.layouts import sheets
from forensics_plugins.layouts.folders import authors_of, folder_of
from forensics_plugins.layouts.sheets import Row, Sheet


def arrange(corpus: Listing) -> None:
    """Texts in a column of a table or workbook, and manifests that list files with authors."""
    tables = [f for f in corpus.files if f.suffix in sheets.SUFFIXES and not corpus.has_reader(f)]
    alone = len(corpus.files) == len(tables) == 1 and not corpus.entries
    corpus.drop(tables)
    if alone and _was_given(tables[0], corpus):
        _given_table(corpus, tables[0])
        return
    manifests = {}
    for file in tables:
        try:
            sheet = _read(file, corpus)
        except InputError as error:
            corpus.refuse(file, str(error))
            continue
        if "text" in sheet.roles:
            corpus.add(_texts(sheet, file, "" if alone else f"{file.name}/"))
            corpus.remedy = _remedy(sheet, file.name, corpus)
        elif "/" not in file.name and (
            "file" in sheet.roles or (sheet.naming and "author" in sheet.roles)
        ):
            manifests[file.name] = sheet
        else:
            heading = corpus.text_column or "text"
            corpus.pass_over(
                [file], f"it has no column headed '{heading}', and is no manifest of this folder."
            )
    if len(manifests) > 1:
        raise InputError(
            f"It holds several manifests: {listing(list(manifests))}. Give the one that you mean."
        )
    for name, sheet in manifests.items():
        _manifest_in_folder(corpus, sheet, name)


def _was_given(file: File, corpus: Listing) -> bool:
    """Whether the user gave the table itself, and not a folder or zip that holds it."""
    return not corpus.path or (
        os.path.isfile(corpus.path) and File.at(corpus.path).name == file.name
    )


def _read(file: File, corpus: Listing) -> Sheet:
    columns = {"text": corpus.text_column, "author": corpus.author_column}
    sheet = sheets.read(file, columns=columns)
    # A task's `encoding` is that of its texts; a manifest was usually saved by another program.
    if corpus.encoding and sheet.encoding and "text" in sheet.roles:
        sheet = sheets.read(file, corpus.encoding, columns)
    return sheet


def _given_table(corpus: Listing, file: File) -> None:
    sheet = _read(file, corpus)
    corpus.remedy = _remedy(sheet, file.name, corpus)
    if "text" in sheet.roles:
        corpus.add(_texts(sheet, file, ""))
        return
    lacking = sheet.lacking(repr(corpus.text_column or "text"), "text_column")
    if not sheet.naming:
        raise InputError(lacking)
    found = _files_near(corpus, [sheet.cell(row, sheet.naming) for row in sheet.rows])
    rows = _listed(corpus, sheet, file.name, found)
    if not rows and "file" not in sheet.roles:
        raise InputError(f"Its column '{sheet.roles['id']}' names no files. {lacking}")
    for listed, row in rows.items():
        corpus.take(listed, *_labels(sheet, row), stated=True)
    kinds = set(map(_kind, rows))
    unlisted = [f for f in found if f not in rows and _kind(f) in kinds]
    corpus.pass_over(unlisted, f"not listed in '{file.name}'.")


def _manifest_in_folder(corpus: Listing, sheet: Sheet, name: str) -> None:
    files = corpus.files
    try:
        rows = _listed(corpus, sheet, name, files)
    except InputError as error:
        raise InputError(f"In '{name}': {error}") from None
    stated = "author" in sheet.roles
    authors = [None] * len(files) if stated else authors_of([f.name for f in files], corpus)
    for file, by_name in zip(files, authors, strict=True):
        author, group, columns = _labels(sheet, rows[file]) if file in rows else (None, None, {})
        corpus.take(file, author or by_name, group, columns, stated=stated)
    corpus.remedy = _remedy(sheet, name, corpus)


def _kind(file: File) -> tuple[str, str]:
    return posixpath.dirname(file.name), file.suffix


def _files_near(corpus: Listing, cells: Sequence[str]) -> list[File]:
    """The folders that a manifest points to; all below it only if some file is not there."""
    paths = {posixpath.normpath(cell.strip().replace("\\", "/")) for cell in cells if cell.strip()}
    parents = {posixpath.dirname(path) for path in paths}
    found = {file.name: file for parent in parents for file in corpus.beside(parent, nested=False)}
    if not paths <= found.keys():
        found |= {file.name: file for file in corpus.beside()}
    return [f for f in found.values() if f.suffix not in sheets.SUFFIXES or f.name in paths]


def _texts(sheet: Sheet, file: File, prefix: str) -> Iterator[Document]:
    names = [sheet.cell(row, sheet.naming).strip() for row in sheet.rows]
    if "" in names or len(set(names)) < len(names):
        # Titles repeat and ids may be an author's: such a column is kept, and names nothing.
        sheet = sheet.without("file", "id")
        stem = "" if prefix else f"{posixpath.splitext(file.name)[0]}-"
        width = len(str(len(names)))
        names = [f"{stem}{n:0{width}}" for n in range(1, len(names) + 1)]
    folder = folder_of(file.name)
    for name, row in zip(names, sheet.rows, strict=True):
        author, group, columns = _labels(sheet, row)
        yield Document(
            prefix + name,
            sheet.cell(row, "text"),
            author or folder,
            group,
            sha256=sheet.sha256,
            encoding=sheet.encoding,
            reader="table",
            columns=columns,
        )


def _labels(sheet: Sheet, row: Row) -> tuple[str | None, str | None, dict[str, str]]:
    author, group = sheet.cell(row, "author"), sheet.cell(row, "group")
    return (
        (author and tidy(author)) or None,
        (group and tidy(group)) or None,
        sheet.other_cells(row),
    )


def _remedy(sheet: Sheet, name: str, corpus: Listing) -> str:
    if "author" in sheet.roles:
        return f"Give each a row with its author in '{name}'."
    return f"See '{name}'. {sheet.lacking(repr(corpus.author_column or 'author'), 'author_column')}"


def _listed(corpus: Listing, sheet: Sheet, name: str, found: Sequence[File]) -> dict[File, Row]:
    """The files that a manifest lists, each with its row. Missing ones are refused."""
    by_name = {file.name: file for file in found}
    index = FileIndex(by_name)
    seen: dict[File, Row] = {}
    missing = {}
    for row in sheet.rows:
        typed = sheet.cell(row, sheet.naming).strip()
        match = index.find(typed) if typed else None
        if match is None:
            cause = "lists it, but there is no such file" if typed else "names no file"
            missing[typed or f"{name}:{row.line}"] = (
                f"Line {row.line} of '{name}' {cause}. Correct or remove the line."
            )
            continue
        first = seen.setdefault(by_name[match], row)
        if fold(sheet.cell(row, "author")) != fold(sheet.cell(first, "author")):
            raise InputError(
                f"Lines {first.line} and {row.line} give '{match}' different authors. Keep one."
            )
    if len(missing) > 1 and not seen:
        missing = {
            name: f"It is read as a manifest, but none of the {len(missing):,} files that it lists "
            f"exists: {listing(list(missing), 2)}. Correct the paths or, "
            "if it is no manifest, give a folder that does not hold it."
        }
    for typed, cause in missing.items():
        corpus.refuse(typed, cause)
    return seen
