"""Turns files into documents, each through the reader for its format."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing

from forensics_core.corpus import gutenberg
from forensics_core.corpus.decoding import check_encoding
from forensics_core.corpus.files import File
from forensics_core.corpus.forking import forked
from forensics_core.corpus.limits import check_growth
from forensics_core.corpus.listing import Entry
from forensics_core.corpus.senders import Filed
from forensics_core.documents import Document, Reading
from forensics_core.errors import InputError, PluginError, blame
from forensics_core.registry.components import Component
from forensics_core.registry.registry import DISTRIBUTION, Registry

Keep = Callable[[Document], Document]
Read = Callable[[bytes, str | None], str | Reading | Iterable[Document]]
_LOAD = 1 << 25
"""Bytes of files that are held at once."""


class Readers:
    """Picks a reader by suffix or else by content, and imports it when it is first needed."""

    def __init__(self, registry: Registry, encoding: str | None, keep_gutenberg: bool) -> None:
        if encoding is not None:
            check_encoding(encoding)
        self._registry, self._encoding, self._keep_gutenberg = registry, encoding, keep_gutenberg
        # Later entries win: a plugin that claims a suffix takes it from the built-in reader.
        ranked = sorted(
            registry.components("reader"), key=lambda c: c.provider.distribution != DISTRIBUTION
        )
        self._by_suffix = {s.lower(): c for c in ranked for s in c.traits["suffixes"]}
        self._claimants = [c for c in reversed(ranked) if c.traits["claims"]]
        self._built: dict[str, Read] = {}

    def want(self, file: File) -> bool:
        """Whether a reader lists the file's suffix or claims its content."""
        try:
            return file.suffix in self._by_suffix or bool(self._claimant(file.name, file.read()))
        except InputError:
            return False

    def read(
        self, entries: Sequence[Entry], unreadable: dict[str, str], keep: Keep | None = None
    ) -> list[Filed]:
        """Each file's documents. One that fails is added to `unreadable`, with the cause."""

        def one(file: tuple[Entry, bytes]) -> tuple[list[Document] | str, int]:
            """The file's documents and their length, or why it has none."""
            try:
                found = self._documents(*file)
            except (InputError, PluginError) as error:
                return str(error), 0
            return list(map(keep, found)) if keep else found, sum(len(d.text) for d in found)

        read, size, characters = list[Filed](), 0, 0
        for load in _loads(entries, unreadable):
            with closing(forked(one, load)) as outcomes:
                for (entry, data), (found, length) in zip(load, outcomes, strict=True):
                    if isinstance(found, str):
                        unreadable[entry.file.name] = found
                    else:
                        read.append((entry._replace(texts=None) if entry.texts else entry, found))
                        size, characters = size + len(data), characters + length
                        check_growth(size, characters)
        return read

    def _claimant(self, name: str, data: bytes) -> Component | None:
        for reader in self._claimants if data else ():
            try:
                if reader.traits["claims"](data):
                    return reader
            except Exception:
                with blame(reader, name):  # Entered only now, as this runs often for every file.
                    raise
        return None

    def _reader(self, entry: Entry, data: bytes) -> Component:
        if entry.reader:
            return self._registry.component("reader", entry.reader)
        reader = self._by_suffix.get(entry.file.suffix) or self._claimant(entry.file.name, data)
        if not (reader := reader or self._by_suffix.get("*")):
            raise InputError("No reader takes its format. Install or enable a plugin that does.")
        return reader

    def _documents(self, entry: Entry, data: bytes) -> list[Document]:
        digest = hashlib.sha256(data).hexdigest()
        if entry.texts is not None:
            return _within(entry, list(entry.texts), digest, entry.reader)
        name, reader = entry.file.name, self._reader(entry, data)
        if reader.name not in self._built:
            self._built[reader.name] = self._registry.build("reader", reader.name)
        with blame(reader, name):
            reading = self._built[reader.name](data, self._encoding) if data else ""
            if isinstance(reading, str):
                reading = Reading(reading)
            if not isinstance(reading, Reading):
                return _within(entry, list(reading), digest, reader.name)
            text = reading.text
        start, end = (0, len(text)) if self._keep_gutenberg else gutenberg.body(text)
        return [
            Document(
                name=name,
                text=text[start:end],
                author=entry.author,
                group=entry.group,
                offset=start,
                sha256=digest,
                encoding=reading.encoding,
                reader=reader.name,
                columns=entry.columns,
                hidden=reading.hidden,
            )
        ]


def _within(entry: Entry, found: list[Document], digest: str, reader: str | None) -> list[Document]:
    """A file's documents, named below it: by number, unless each has a name of its own."""
    names = {document.name for document in found}
    numbered, width = "" in names or len(names) < len(found), len(str(len(found)))
    alone = numbered and len(found) == 1
    for at, d in enumerate(found):  # In place, since there may be a million.
        name = "" if alone else f"/{at + 1:0{width}}" if numbered else f"/{d.name}"
        sender = {"sender": d.author} if d.author else {}
        found[at] = Document(
            entry.file.name + name,
            d.text,
            d.author,
            entry.group or d.group,
            d.offset,
            digest,
            d.encoding,
            reader or d.reader,
            {**d.columns, **sender, **entry.columns},
            d.hidden,
        )
    return found


def _loads(
    entries: Sequence[Entry], unreadable: dict[str, str]
) -> Iterator[list[tuple[Entry, bytes]]]:
    """The files' bytes, a bounded amount at a time. Forked processes could not share a zip."""
    load, size = list[tuple[Entry, bytes]](), 0
    for entry in entries:
        try:
            load.append((entry, entry.file.read()))
        except InputError as error:
            unreadable[entry.file.name] = str(error)
            continue
        if (size := size + len(load[-1][1])) > _LOAD:
            yield load
            load, size = [], 0
    yield load
