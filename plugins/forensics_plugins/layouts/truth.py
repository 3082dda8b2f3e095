"""The true authors of questioned texts."""

import os
from collections.abc import Iterable, Mapping, Sequence

from forensics_core import Document, File, FileIndex, InputError, fold, listing, usual_spellings
from forensics_plugins.layouts import sheets

PAN_TRUTH = "ground-truth.json"
NONE_OF_THEM = "<UNK>"


def read_truth(
    path: str | os.PathLike[str], documents: Sequence[Document], authors: Iterable[str]
) -> dict[str, str | None]:
    """Each document's author, spelled as in `authors`; None where it is none of the candidates.

    `path` is a table of `document,author`, PAN's ground-truth.json or the folder that holds it.
    """
    path = os.path.expanduser(path)
    if os.path.isdir(path):
        path = os.path.join(path, PAN_TRUTH)
    known: dict[str, str | None] = {fold(author): author for author in authors}
    known[fold(NONE_OF_THEM)] = None
    try:
        table = sheets.read(File.at(path))
        stated = _stated(table, [document.name for document in documents])
        _check_accents(set(map(fold, stated.values())), known)
    except InputError as error:
        raise InputError(f"Cannot use `truth` ('{path}'). {error}") from None
    usual = usual_spellings(stated.values())
    return {name: known.get(fold(author), usual[author]) for name, author in stated.items()}


def _check_accents(stated: set[str], known: Mapping[str, str | None]) -> None:
    """A table with one accent is too little to tell its encoding by: Brontë may come out Brontė."""
    bare = {name.encode("ascii", "replace"): author for name, author in known.items()}
    for name in sorted(stated - known.keys()):
        masked = name.encode("ascii", "replace")
        if masked in bare and 2 * masked.count(b"?") < len(name.replace(" ", "")):
            raise InputError(
                f"It has '{name}' where the known texts have '{bare[masked]}'. Correct the "
                "spelling, or save the table as UTF-8."
            )


def _stated(table: sheets.Sheet, names: Sequence[str]) -> dict[str, str]:
    naming = table.naming or "text"
    if naming not in table.roles or "author" not in table.roles:
        raise InputError(table.lacking("'document'" if "author" in table.roles else "'author'"))
    index = FileIndex(names)
    rows: dict[str, sheets.Row] = {}
    for row in table.rows:
        # Rows for other texts do no harm: one table may serve several corpora.
        name = index.find(table.cell(row, naming))
        if name is not None and (author := fold(table.cell(row, "author"))):
            first = rows.setdefault(name, row)
            if author != fold(table.cell(first, "author")):
                raise InputError(
                    f"Lines {first.line} and {row.line} give '{name}' different authors. Keep one."
                )
    if missing := [name for name in names if name not in rows]:
        raise InputError(
            f"It gives no author for {listing(missing)}. Add a row for each, with {NONE_OF_THEM} "
            "where the author is none of the candidates."
        )
    return {name: table.cell(rows[name], "author") for name in names}
