"""Turns files into documents, each through the reader for its format."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from forensics_core.corpus import files, gutenberg
from forensics_core.corpus.decoding import check_encoding
from forensics_core.corpus.layouts import Entry
from forensics_core.corpus.limits import check_growth
from forensics_core.documents import Document, Reading
from forensics_core.errors import InputError, PluginError, blame
from forensics_core.forking import FEWEST, forked
from forensics_core.registry.registry import DISTRIBUTION, Registry
from forensics_core.runtime import current

Keep = Callable[[Document], Document]
Load = list[tuple[Entry, bytes]]

_SIGNATURE = re.compile(
    rb"(?is)(?:\xef\xbb\xbf)?\s{0,100}(?:(?P<pdf>%PDF-\d)|(?P<rtf>\{\\rtf1)"
    rb"|(?P<html><!doctype html|<html[\s>])|(?P<xml><\?xml\s|<TEI[\s>]))"
)
"""How formats begin whose markup would pass for words if their files were misnamed."""
_LARGE = 100_000
"""Bytes from which it pays to hash a file on a second thread while it is decoded."""
_LOAD = 1 << 25
"""Bytes of files that are held at once."""
_PACKED = (b"PK", b"%PDF")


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
        self._built: dict[str, Callable[[bytes, str | None], str | Reading]] = {}

    def read(
        self, entries: Sequence[Entry], unreadable: dict[str, str], keep: Keep | None = None
    ) -> list[Document]:
        """The documents, in order. A file that fails is added to `unreadable`, with the cause."""
        documents: list[Document] = []
        size, characters, later = 0, 0, dict[str, Future[str]]()

        def one(file: tuple[Entry, bytes]) -> tuple[Document | str, int]:
            """The file's document and its length, or why it has none."""
            entry, data = file
            try:
                document = self._document(
                    entry, data, "" if entry.file.name in later else _digest(data)
                )
            except (InputError, PluginError) as error:
                return str(error), 0
            return keep(document) if keep else document, len(document.text)

        with ThreadPoolExecutor(1) as hasher:
            for load in _loads(entries, unreadable):
                # Many small files are bound by detecting their encodings, a large one by its hash.
                # Packed formats go one at a time, so that the limit on growth can stop them.
                many = len(load) > FEWEST and self._encoding is None
                if many and not any(data.startswith(_PACKED) for _, data in load):
                    outcomes: Iterable[tuple[Document | str, int]] = forked(one, load)
                else:
                    outcomes = map(one, load)
                    if len(load[-1][1]) > _LARGE and not keep and current().jobs > 1:
                        later[load[-1][0].file.name] = hasher.submit(_digest, load[-1][1])
                for (entry, data), (found, length) in zip(load, outcomes, strict=True):
                    if isinstance(found, str):
                        unreadable[entry.file.name] = found
                    else:
                        documents.append(found)
                        size, characters = size + len(data), characters + length
                        check_growth(size, characters)
        return [
            replace(d, sha256=later[d.name].result()) if d.name in later else d for d in documents
        ]

    def _document(self, entry: Entry, data: bytes, digest: str) -> Document:
        suffix = files.suffix(entry.file.name)
        if suffix not in self._by_suffix and (signature := _SIGNATURE.match(data)):
            suffix = f".{signature.lastgroup}"
        reader = self._by_suffix.get(suffix) or self._by_suffix.get("*")
        if reader is None:
            raise InputError("No reader takes its format. Install or enable a plugin that does.")
        if reader.name not in self._built:
            self._built[reader.name] = self._registry.build("reader", reader.name)
        with blame(reader, entry.file.name):
            reading = self._built[reader.name](data, self._encoding) if data else ""
            if isinstance(reading, str):
                reading = Reading(reading)
            text = reading.text
        start, end = (0, len(text)) if self._keep_gutenberg else gutenberg.body(text)
        return Document(
            name=entry.file.name,
            text=text[start:end],
            author=entry.author,
            group=entry.group,
            offset=start,
            sha256=digest,
            encoding=reading.encoding,
            reader=reader.name,
            columns=entry.columns or {},
        )


def _loads(entries: Sequence[Entry], unreadable: dict[str, str]) -> Iterator[Load]:
    """The files' bytes, a bounded amount at a time. A large file is read while it is cached."""
    load, size = Load(), 0
    for entry in entries:
        try:
            load.append((entry, entry.file.read()))
        except InputError as error:
            unreadable[entry.file.name] = str(error)
            continue
        if (size := size + len(load[-1][1])) > _LOAD or len(load[-1][1]) > _LARGE:
            yield load
            load, size = [], 0
    if load:
        yield load


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
