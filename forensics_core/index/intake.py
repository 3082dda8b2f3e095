"""Reads and names the texts that are to be added to an index."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from forensics_core import corpus
from forensics_core.corpus import Corpus, Source
from forensics_core.corpus.listing import authors_by_name
from forensics_core.documents import Document, Notice
from forensics_core.errors import InputError
from forensics_core.index import is_index
from forensics_core.index.packing import packed, unpacked
from forensics_core.index.snapshot import Snapshot
from forensics_core.names import fold, listing, tidy
from forensics_core.registry.registry import Registry


class Options(TypedDict, total=False):
    """`author` labels all the texts; it or `prefix` goes before their names, as a folder would."""

    author: str | None
    prefix: str | None
    encoding: str | None
    skip_unreadable: bool
    keep_gutenberg: bool
    text_column: str | None
    author_column: str | None


def read(
    sources: Sequence[Source],
    root: Path,
    authors: Iterable[str | None],
    registry: Registry,
    *,
    author: str | None = None,
    prefix: str | None = None,
    encoding: str | None = None,
    skip_unreadable: bool = False,
    keep_gutenberg: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
) -> Corpus:
    """The texts for the index at `root`, which knows these authors so far."""
    if not sources:
        raise InputError("Name the folders or files to add.")
    documents, loose, warnings = list[Document](), list[Document](), list[Notice]()
    for source in sources:
        path = Path(source).expanduser() if isinstance(source, str | os.PathLike) else None
        if path and is_index(path):
            segments = Snapshot.take(path, registry).segments
            documents += (packed(d) for s in segments for d in s.documents(range(len(s))))
            continue
        if path and root.resolve().is_relative_to(path.resolve()):
            raise InputError(f"The index '{root}' would lie among its own texts. Put it elsewhere.")
        loaded = corpus.load(
            source,
            registry,
            key="texts",
            labelled=False,
            encoding=encoding,
            skip_unreadable=skip_unreadable,
            keep_gutenberg=keep_gutenberg,
            text_column=text_column,
            author_column=author_column,
            keep=packed,
        )
        (loose if path and all(map(_is_loose, loaded.documents)) else documents).extend(
            loaded.documents
        )
        warnings += loaded.warnings
    if not author:
        known = {fold(name): name for name in set(authors) if name}
        loose = _labelled(loose, known, registry)
        warnings += _labels_given(loose, expected=bool(known))
    documents = _named(documents + loose, author and tidy(author), prefix)
    if twice := [name for name, n in Counter(d.name for d in documents).items() if n > 1]:
        raise InputError(
            f"Several of the texts are called {listing(twice)}. Add the folder that holds them "
            "all, or each path by itself with --author or --prefix."
        )
    return Corpus(tuple(documents), tuple(warnings))


def compared(documents: Sequence[Document], now: Snapshot) -> tuple[list[Document], list[Document]]:
    """The texts whose names are new, and those that differ from the stored text of their name."""
    held = {d.name: d for d in documents if d.name in now.numbers}
    changed = [
        new
        for home, rows in now.rows(map(now.numbers.__getitem__, held)).items()
        for old in now.segments[home].documents(rows)
        if _content(unpacked(new := held[old.name])) != _content(old)
    ]
    return [d for d in documents if d.name not in held], changed


def _content(document: Document) -> tuple[object, ...]:
    return document.text, document.author, document.group, document.offset, document.columns


def _is_loose(document: Document) -> bool:
    return not (document.author or "/" in document.name or document.reader == "table")


def _labelled(
    loose: list[Document], known: Mapping[str, str], registry: Registry
) -> list[Document]:
    """Author_Title.txt counts where the index knows that author, or the names give several."""
    names = [document.name for document in loose]
    prefixes, sure = (authors_by_name(names, registry, labelled=asked) for asked in (True, False))
    return [
        replace(document, author=known.get(fold(prefix or ""), author))
        for document, prefix, author in zip(loose, prefixes, sure, strict=True)
    ]


def _labels_given(loose: list[Document], *, expected: bool) -> Iterator[Notice]:
    if named := tuple(d.name for d in loose if d.author):
        authors = listing(sorted({d.author for d in loose if d.author}))
        message = f"Authors taken from file names: {authors}. To correct one, add it with --author"
        yield Notice("authors-from-names", f"{message} and remove the first copy.", named)
    if (expected or named) and (rest := tuple(d.name for d in loose if not d.author)):
        yield Notice("no-author", f"No author for {listing(rest)}: --author gives one.", rest)


def _named(documents: list[Document], author: str | None, prefix: str | None) -> list[Document]:
    if not (top := (prefix or author or "").strip("/")):
        return documents
    return [replace(d, name=f"{top}/{d.name}", author=author or d.author) for d in documents]
