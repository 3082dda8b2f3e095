"""Reads a corpus: each file through the reader for its format."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter

from forensics_core.corpus import files, layouts, memory, tables
from forensics_core.corpus.layouts import Entry, Layout
from forensics_core.corpus.reading import Keep, Readers
from forensics_core.documents import Document, Notice
from forensics_core.errors import InputError
from forensics_core.ledger import LEDGER
from forensics_core.names import listing, tidy, usual_spellings
from forensics_core.registry.registry import Registry

Path = str | os.PathLike[str]
Source = Path | memory.Texts
"""A string is always a path."""


@dataclass(frozen=True)
class Corpus:
    """Documents with unique names, sorted by name."""

    documents: tuple[Document, ...]
    warnings: tuple[Notice, ...] = ()


def load(
    source: Source,
    registry: Registry,
    *,
    key: str,
    labelled: bool,
    encoding: str | None = None,
    skip_unreadable: bool = False,
    keep_gutenberg: bool = False,
    keep: Keep | None = None,
) -> Corpus:
    """The texts of a folder, file, table or zip, or of strings in memory.

    `key` is the corpus's key in the task, such as "known". `labelled` demands an author for each.
    `keep` replaces each file's document as it is read, so that not all need be held whole.
    """
    if not isinstance(source, str | os.PathLike):
        documents = memory.documents_of(source, key, labelled)
        return _checked(documents, [], f"`{key}`", labelled, "Give a dict of author: texts.")
    path = os.path.expanduser(source)
    if "\n" in path and not os.path.exists(path):
        raise InputError(f"`{key}` is a string, which is taken for a path. Put a text in a list.")
    place = f"`{key}` ('{path}')"
    readers = Readers(registry, encoding, keep_gutenberg)
    with ExitStack() as opened:
        try:
            layout = _layout(path, opened, key, labelled, encoding)
            documents = layout.documents + readers.read(layout.entries, layout.unreadable, keep)
        except InputError as error:
            raise InputError(f"Cannot read {place}. {error}") from None
    if layout.unreadable:
        account = _account(layout.unreadable)
        count = f"{len(layout.unreadable):,} file(s) of {place}"
        if not documents:
            raise InputError(f"Cannot read {count}, and there are no others:\n{account}")
        if not skip_unreadable:
            raise InputError(
                f"Cannot read {count}:\n{account}\n"
                "To go on without them, set skip_unreadable = true (--skip-unreadable)."
            )
        layout.warnings.append(
            Notice(
                "unreadable",
                f"Went on without {count}:\n{account}",
                tuple(sorted(layout.unreadable)),
            )
        )
    return _checked(documents, layout.warnings, place, labelled, layout.remedy)


def read_files(
    paths: Mapping[str, Path],
    registry: Registry,
    *,
    encoding: str | None = None,
    keep_gutenberg: bool = False,
) -> tuple[Document, ...]:
    """A document for each name and path, in the given order. One error lists all that fail."""
    unreadable: dict[str, str] = {}
    entries = [Entry(files.on_disk(os.fspath(p), os.fspath(p))) for p in paths.values()]
    documents = Readers(registry, encoding, keep_gutenberg).read(entries, unreadable)
    if unreadable:
        raise InputError(f"Cannot read {len(unreadable):,} file(s):\n{_account(unreadable)}")
    return tuple(replace(d, name=name) for name, d in zip(paths, documents, strict=True))


def read_file(
    path: Path,
    registry: Registry,
    *,
    name: str | None = None,
    encoding: str | None = None,
    keep_gutenberg: bool = False,
) -> Document:
    """One file as one document, called `name` or by its file name."""
    paths = {name or os.path.basename(path): path}
    return read_files(paths, registry, encoding=encoding, keep_gutenberg=keep_gutenberg)[0]


def _layout(path: str, opened: ExitStack, key: str, labelled: bool, encoding: str | None) -> Layout:
    name = os.path.basename(path)
    if os.path.isdir(path):
        found = files.in_folder(path)
        if not found and os.path.exists(os.path.join(path, LEDGER)):
            raise InputError("It holds the results of a run. Give the folder of texts.")
    elif not os.path.exists(path):
        raise InputError("There is no such file or folder. Check the path.")
    elif files.suffix(name) in tables.SUFFIXES:
        return layouts.of_table(path, encoding)
    elif files.suffix(name) == ".zip":
        try:
            found = files.in_zip(opened.enter_context(open(path, "rb")))  # noqa: SIM115
        except OSError as error:
            raise InputError(f"{error.strerror}. Check its permissions.") from None
    else:
        found = [files.on_disk(name, path)]
    layout = layouts.of_files(found, key=key, labelled=labelled, encoding=encoding)
    if os.path.isdir(path) and any(e.file.name.startswith(f"{e.author}/") for e in layout.entries):
        barren = files.barren_folders(path, found)
        layout.pass_over(barren, "the folder holds no texts. Add some, or remove it.")
    return layout


def _account(unreadable: Mapping[str, str]) -> str:
    return "\n".join(f"  {name}: {cause}" for name, cause in sorted(unreadable.items()))


def _checked(
    documents: list[Document], warnings: list[Notice], place: str, labelled: bool, remedy: str
) -> Corpus:
    if not documents:
        passed_over = "".join(f" {warning.message}" for warning in warnings)
        raise InputError(
            f"There are no texts in {place}.{passed_over} Add some, or give another corpus."
        )
    documents.sort(key=attrgetter("name"))
    if twice := [a.name for a, b in pairwise(documents) if a.name == b.name]:
        raise InputError(f"Several texts in {place} are called {listing(twice)}. Rename them.")
    if labelled and (orphans := [d.name for d in documents if not (d.author or "").strip()]):
        raise InputError(f"No author is given for {listing(orphans)} in {place}. {remedy}")
    usual = usual_spellings(d.author for d in documents if d.author)
    warnings = warnings + _merged_authors(documents, usual)
    return Corpus(
        tuple(
            replace(d, author=usual[d.author]) if d.author and d.author != usual[d.author] else d
            for d in documents
        ),
        tuple(warnings),
    )


def _merged_authors(documents: Sequence[Document], usual: Mapping[str, str]) -> list[Notice]:
    changed = {spelling for spelling, author in usual.items() if tidy(spelling) != author}
    names = defaultdict(list)
    for document in documents:
        if document.author and document.author in changed:
            names[document.author].append(document.name)
    return [
        Notice(
            "authors-merged",
            f"'{spelling}' is taken to be '{usual[spelling]}'. Rename one if they are two people.",
            tuple(names[spelling]),
        )
        for spelling in sorted(names)
    ]
