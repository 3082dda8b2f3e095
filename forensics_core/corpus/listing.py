"""What a layout is given: the files of a corpus, and the means to say whose texts they are."""

import os
import posixpath
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from forensics_core.corpus import files
from forensics_core.corpus.files import File
from forensics_core.documents import Document, Notice
from forensics_core.errors import blame
from forensics_core.names import listing
from forensics_core.registry.registry import Registry

FENCE = ".forensics-upload"
"""Marks a folder whose files came from others, so that a manifest in it may not lead out."""


class Entry(NamedTuple):
    """A file still to be read, and what a layout says about it."""

    file: File
    author: str | None = None
    group: str | None = None
    columns: Mapping[str, str] = {}
    reader: str | None = None
    stated: bool = False
    texts: Iterable[Document] | None = None


@dataclass
class Listing:
    """A corpus's files. Each layout in turn takes those that it knows, and leaves the rest."""

    found: list[File]
    """Every file, whether taken or not."""
    key: str = "texts"
    """The corpus's key in the task, such as "known"."""
    labelled: bool = False
    """Whether every text needs an author."""
    path: str | None = None
    """The folder, zip or file that the user gave."""
    encoding: str | None = None
    text_column: str | None = None
    author_column: str | None = None
    has_reader: Callable[[File], bool] = lambda file: False
    """Whether a reader lists a file's suffix or claims its content."""
    remedy: str = "Put each text in a folder named after its author."
    """What to tell the user if texts are left with no author."""
    entries: list[Entry] = field(default_factory=list, init=False)
    documents: list[Document] = field(default_factory=list, init=False)
    unreadable: dict[str, str] = field(default_factory=dict, init=False)
    warnings: list[Notice] = field(default_factory=list, init=False)
    _taken: set[File] = field(default_factory=set, init=False)

    @property
    def files(self) -> list[File]:
        """The files that no layout has taken yet."""
        return [file for file in self.found if file not in self._taken]

    def beside(self, folder: str = "", *, nested: bool = True) -> list[File]:
        """The files of a folder, given relative to a corpus that is a single file."""
        path = os.path.join(home := os.path.dirname(self.path or "") or ".", folder)
        fenced = os.path.exists(os.path.join(home, FENCE))
        if fenced and not Path(path).resolve().is_relative_to(Path(home).resolve()):
            return []
        found = files.in_folder(path, nested=nested) if self.path and os.path.isdir(path) else []
        return [File(posixpath.join(folder, file.name), file.read) for file in found]

    def take(
        self,
        file: File,
        author: str | None = None,
        group: str | None = None,
        columns: Mapping[str, str] | None = None,
        reader: str | None = None,
        *,
        stated: bool = False,
    ) -> None:
        """Have a file read. `stated` says that the user gave this very file its author."""
        self._taken.add(file)
        self.entries.append(Entry(file, author, group, columns or {}, reader, stated))

    def take_texts(
        self,
        file: File,
        documents: Iterable[Document],
        author: str | None = None,
        reader: str | None = None,
    ) -> None:
        """Take documents made from a file, to be named and labelled as if a reader gave them."""
        self._taken.add(file)
        self.entries.append(Entry(file, author, reader=reader, texts=documents))

    def add(self, documents: Iterable[Document]) -> None:
        """Add finished documents, whose names and authors stay as they are."""
        self.documents += documents

    def drop(self, files: Iterable[File]) -> None:
        """Leave out files that hold no one's text, in silence."""
        self._taken.update(files)

    def pass_over(self, files: Iterable[File], why: str) -> None:
        """Leave out files, with a warning."""
        self.drop(files := list(files))
        if names := sorted(file.name for file in files):
            message = f"Passed over {listing(names)}: {why}"
            self.warnings.append(Notice("passed-over", message, tuple(names)))

    def refuse(self, file: File | str, cause: str) -> None:
        """Report a file, or the name of a missing one, as unreadable."""
        if isinstance(file, File):
            self._taken.add(file)
        self.unreadable[file.name if isinstance(file, File) else file] = cause


def arrange(found: Listing, registry: Registry) -> None:
    """Put the files to every layout. Any that none takes are texts with no author."""
    for layout in sorted(registry.components("layout"), key=lambda c: c.traits["order"]):
        if found.files:
            with blame(layout, found.path or found.key):
                registry.build("layout", layout.name)(found)
    for file in found.files:
        found.take(file)


def authors_by_name(names: list[str], registry: Registry, *, labelled: bool) -> list[str | None]:
    """The authors that the layouts would give to files with these names."""
    arrange(found := Listing([File(name, bytes) for name in names], labelled=labelled), registry)
    authors = {entry.file.name: entry.author for entry in found.entries}
    return [authors.get(name) for name in names]
