"""Reads a corpus: each file through the reader for its format."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from forensics_core.corpus import files, memory, picks, senders, zips
from forensics_core.corpus.files import File
from forensics_core.corpus.limits import Unpacking
from forensics_core.corpus.listing import Entry, Listing, arrange
from forensics_core.corpus.reading import Keep, Readers
from forensics_core.corpus.selection import Selection
from forensics_core.documents import Document, Notice
from forensics_core.errors import InputError
from forensics_core.ledger import LEDGER
from forensics_core.names import listing, tidy, usual_spellings
from forensics_core.registry.registry import Registry

Path = str | os.PathLike[str]
Source = Path | memory.Texts | memory.Frame
"""A string is always a path."""


class Unreadable(NamedTuple):
    cause: str
    author: str | None
    """Whose the file would have been."""


@dataclass(frozen=True)
class Corpus:
    """Documents with unique names, sorted by name."""

    documents: tuple[Document, ...]
    warnings: tuple[Notice, ...] = ()
    unreadable: Mapping[str, Unreadable] = field(default_factory=dict)
    """The files that were skipped, by name."""


def load(
    source: Source,
    registry: Registry,
    *,
    key: str,
    labelled: bool,
    encoding: str | None = None,
    skip_unreadable: bool = False,
    keep_gutenberg: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
    select: Selection | None = None,
    keep: Keep | None = None,
) -> Corpus:
    """The texts of a folder, file, table or zip, or of strings or a data frame in memory.

    `key` is the corpus's key in the task, such as "known". `labelled` demands an author for each.
    `keep` replaces each file's document as it is read, so that not all need be held whole.
    """
    path = os.path.expanduser(source) if isinstance(source, str | os.PathLike) else None
    if path and "\n" in path and not os.path.exists(path):
        raise InputError(
            f"`{key}` is a string, which is taken for a path. Put a text in a list.", key
        )
    place = f"`{key}`" if path is None else f"`{key}` ('{path}')"
    readers = Readers(registry, encoding, keep_gutenberg)
    found = Listing([], key, labelled, path, encoding, text_column, author_column, readers.want)
    if isinstance(source, memory.Frame):
        found.found = [memory.table_of(source, key)]
        found.encoding, found.has_reader = None, lambda file: False
    elif not isinstance(source, str | os.PathLike):
        found.add(memory.documents_of(source, key, labelled))
        found.remedy = "Give a dict of author: texts."
    with ExitStack() as opened:
        try:
            if path is not None and path.endswith(picks.SUFFIX):
                each = partial(load, registry=registry, labelled=False, encoding=encoding)
                each = partial(each, text_column=text_column, author_column=author_column)
                picks.add(found, path, partial(each, keep_gutenberg=keep_gutenberg, keep=keep))
            elif path is not None:
                found.found = _files(path, opened, readers)
            arrange(found, registry)
            _note_barren_folders(found)
            read = readers.read(found.entries, found.unreadable, keep)
        except InputError as error:
            raise InputError(f"Cannot read {place}. {error}", key) from None
    chosen = select.chosen if select else frozenset[str]()
    documents, notices = senders.labelled(read, strict=labelled, chosen=chosen)
    documents += found.documents
    if found.unreadable:
        found.warnings.append(_skipped(found, place, skip_unreadable, bool(documents)))
    found.warnings += notices
    if select and documents:
        try:
            documents, notices = select.among(documents)
        except InputError as error:
            raise InputError(f"Cannot select from {place}. {error}", key) from None
        found.warnings += notices
    return _checked(documents, found, place)


def read_file(
    path: Path,
    registry: Registry,
    *,
    name: str | None = None,
    encoding: str | None = None,
    keep_gutenberg: bool = False,
) -> Document:
    """One file as one document, called `name` or by its file name."""
    unreadable: dict[str, str] = {}
    entry = Entry(files.on_disk(os.fspath(path), os.fspath(path)))
    read = Readers(registry, encoding, keep_gutenberg).read([entry], unreadable)
    if unreadable:
        raise InputError(f"Cannot read 1 file(s):\n{_account(unreadable)}")
    if len(documents := read[0][1]) != 1:
        raise InputError(f"'{path}' holds {len(documents):,} texts. Give a file with one.")
    return replace(documents[0], name=name or os.path.basename(path))


def _files(path: str, opened: ExitStack, readers: Readers) -> list[File]:
    try:
        os.stat(path)
        if os.path.isdir(path):
            found = files.in_folder(path)
            if not found and os.path.exists(os.path.join(path, LEDGER)):
                raise InputError("It holds the results of a run. Give the folder of texts.")
            return list(zips.unzipped(found, readers.want, Unpacking()))
        if (file := File.at(path)).suffix != ".zip" or not os.path.isfile(path):
            return [file]
        return zips.in_zip(opened.enter_context(open(path, "rb")), readers.want)
    except OSError as error:
        raise InputError(files.fault(path, error)) from None


def _note_barren_folders(found: Listing) -> None:
    """An author whose folder is empty would otherwise vanish from the candidates unnoticed."""
    by_folder = any(entry.file.name.startswith(f"{entry.author}/") for entry in found.entries)
    if by_folder and found.path and os.path.isdir(found.path):
        barren = [File(name, bytes) for name in files.barren_folders(found.path, found.found)]
        found.pass_over(barren, "the folder holds no texts. Add some, or remove it.")


def _skipped(found: Listing, place: str, skip: bool, others: bool) -> Notice:
    unreadable = found.unreadable
    account, count = _account(unreadable), f"{len(unreadable):,} file(s) of {place}"
    if not others:
        raise InputError(f"Cannot read {count}, and there are no others:\n{account}", found.key)
    if not skip:
        raise InputError(
            f"Cannot read {count}:\n{account}\n"
            "To go on without them, set skip_unreadable = true (--skip-unreadable).",
            found.key,
        )
    return Notice("unreadable", f"Went on without {count}:\n{account}", tuple(sorted(unreadable)))


def _account(unreadable: Mapping[str, str]) -> str:
    return "\n".join(f"  {name}: {cause}" for name, cause in sorted(unreadable.items()))


def _checked(documents: list[Document], found: Listing, place: str) -> Corpus:
    if not documents:
        passed_over = "".join(f" {warning.message}" for warning in found.warnings)
        raise InputError(
            f"There are no texts in {place}.{passed_over} Add some, or give another corpus.",
            found.key,
        )
    documents.sort(key=attrgetter("name"))
    if twice := [a.name for a, b in pairwise(documents) if a.name == b.name]:
        raise InputError(
            f"Several texts in {place} are called {listing(twice)}. Rename them.", found.key
        )
    if found.labelled and (orphans := [d.name for d in documents if not (d.author or "").strip()]):
        raise InputError(
            f"No author is given for {listing(orphans)} in {place}. {found.remedy}", found.key
        )
    usual = usual_spellings(d.author for d in documents if d.author)
    authors = {e.file.name: e.author for e in found.entries if e.file.name in found.unreadable}
    return Corpus(
        tuple(
            replace(d, author=usual[d.author]) if d.author and d.author != usual[d.author] else d
            for d in documents
        ),
        (*found.warnings, *_merged_authors(documents, usual)),
        {name: Unreadable(why, authors.get(name)) for name, why in found.unreadable.items()},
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
