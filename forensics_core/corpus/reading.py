"""Turns files into documents, each through the reader for its format."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from forensics_core.corpus import files, gutenberg
from forensics_core.corpus.decoding import check_encoding
from forensics_core.corpus.layouts import Entry
from forensics_core.corpus.limits import check_growth
from forensics_core.documents import Document, Reading
from forensics_core.errors import InputError, PluginError, blame
from forensics_core.registry.components import Component
from forensics_core.registry.registry import DISTRIBUTION, Registry

Keep = Callable[[Document], Document]
Read = Callable[[bytes, str | None], str | Reading | Iterable[Document]]


class Readers:
    """Picks a reader by suffix, and imports it when its format first turns up."""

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

    def read(
        self, entries: Sequence[Entry], unreadable: dict[str, str], keep: Keep | None = None
    ) -> list[Document]:
        """The documents, in order. A file that fails is added to `unreadable`, with the cause."""
        documents: list[Document] = []
        size, characters = 0, 0
        for entry in entries:
            try:
                data = entry.file.read()
                found = self._documents(entry, data, hashlib.sha256(data).hexdigest())
            except (InputError, PluginError) as error:
                unreadable[entry.file.name] = str(error)
                continue
            size, characters = size + len(data), characters + sum(len(d.text) for d in found)
            check_growth(size, characters)
            documents += map(keep, found) if keep else found
        return documents

    def _reader(self, name: str, data: bytes) -> Component:
        if reader := self._by_suffix.get(files.suffix(name)):
            return reader
        for reader in self._claimants if data else ():
            with blame(reader, name):
                if reader.traits["claims"](data):
                    return reader
        if "*" not in self._by_suffix:
            raise InputError("No reader takes its format. Install or enable a plugin that does.")
        return self._by_suffix["*"]

    def _documents(self, entry: Entry, data: bytes, digest: str) -> list[Document]:
        name, reader = entry.file.name, self._reader(entry.file.name, data)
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
                columns=entry.columns or {},
                hidden=reading.hidden,
            )
        ]


def _within(entry: Entry, found: list[Document], digest: str, reader: str) -> list[Document]:
    """A file's documents, named below it: by number, unless each has a name of its own."""
    names = [document.name for document in found]
    if "" in names or len(set(names)) < len(names):
        names = [f"{n:0{len(str(len(found)))}}" for n in range(1, len(found) + 1)]
    alone = len(found) == 1 and not found[0].name
    return [
        replace(
            document,
            name=entry.file.name if alone else f"{entry.file.name}/{name}",
            author=entry.author or document.author,
            group=entry.group or document.group,
            sha256=digest,
            reader=reader,
            columns={**document.columns, **entry.columns},
        )
        for name, document in zip(names, found, strict=True)
    ]
