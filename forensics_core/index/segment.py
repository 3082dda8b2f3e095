"""One file of an index: some texts, their labels and their inverted dictionaries. Never changed."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import zstandard
from numpy.typing import NDArray
from pydantic import TypeAdapter

from forensics_core.arrays import Ints, Keys, bounds_of
from forensics_core.distance.capacity import need_memory
from forensics_core.documents import Document
from forensics_core.errors import InputError
from forensics_core.index.pages import Pages, damaged

if TYPE_CHECKING:
    from forensics_core.profiles.dictionaries import Dictionaries

KINDS = {
    "keys": "<u8",
    "key_bounds": "<u4",
    "holders": "<u2",
    "sizes": "<u4",
    "labels": "u1",
    "text_bounds": "<u8",
    "texts": "u1",
}
"""The arrays, in the file's order."""
MOST_TEXTS = 1 << 16
"""A text's number takes two bytes."""
_LEVEL = 1
_LABELS = TypeAdapter(tuple[list[str], list[str | None]])
_FACTS = TypeAdapter(tuple[str | None, int, str, str | None, str | None, dict[str, str]])


def arrays_of(
    documents: Sequence[Document], dictionaries: "Dictionaries"
) -> dict[str, NDArray[Any]]:
    from forensics_core.index.postings import inverted

    compress = zstandard.ZstdCompressor(_LEVEL).compress
    frames = [compress(_record(document)) for document in documents]
    labels = [[d.name for d in documents], [d.author for d in documents]]
    arrays: tuple[NDArray[Any], ...] = (
        *inverted(dictionaries),
        dictionaries.sizes,
        np.frombuffer(compress(json.dumps(labels).encode()), np.uint8),
        bounds_of(map(len, frames)),
        np.frombuffer(b"".join(frames), np.uint8),
    )
    return {
        name: array.astype(kind, copy=False)
        for (name, kind), array in zip(KINDS.items(), arrays, strict=True)
    }


def _record(d: Document) -> bytes:
    facts = json.dumps([d.group, d.offset, d.sha256, d.encoding, d.reader, dict(d.columns)])
    return b"\n".join([facts.encode(), d.text.encode(errors="surrogatepass")])


@dataclass(frozen=True, eq=False)
class Segment:
    pages: Pages

    def __len__(self) -> int:
        return len(self.pages.arrays["sizes"])

    @cached_property
    def sizes(self) -> Ints:
        """The number of keys in each text's dictionary."""
        return self.pages.read("sizes").astype(np.int64)

    @cached_property
    def labels(self) -> tuple[list[str], list[str | None]]:
        """The texts' names, and their authors."""
        with self._parsing():
            (data,) = self._unpacked([self.pages.read("labels")])
            names, authors = _LABELS.validate_python(json.loads(data))
            if not len(names) == len(authors) == len(self):
                raise ValueError
        return names, authors

    def documents(self, rows: Iterable[int]) -> list[Document]:
        rows, found = list(rows), []
        (names, authors), chosen = self.labels, np.array(rows, np.int64)
        bounds, texts = self.pages.read("text_bounds"), self.pages.arrays["texts"]
        self.pages.check("texts", bounds[chosen], bounds[chosen + 1])
        with self._parsing():
            records = self._unpacked([texts[bounds[row] : bounds[row + 1]] for row in rows])
            for row, record in zip(rows, records, strict=True):
                head, _, body = record.partition(b"\n")
                facts = _FACTS.validate_python(json.loads(head))
                text = body.decode(errors="surrogatepass")
                found.append(Document(names[row], text, authors[row], *facts))
        return found

    def spans(self, keys: Keys) -> tuple[Ints, Ints]:
        """Where each key's list of texts starts and stops; an absent key's is empty."""
        pages, stored = self.pages, self.pages.arrays["keys"]
        starts, stops = np.zeros((2, len(keys)), np.int64)
        if len(stored):
            # A binary search ends between two keys. If those are sound then so is its answer,
            # whatever it passed on the way.
            places = stored.searchsorted(keys)
            pages.check("keys", np.maximum(places - 1, 0), np.minimum(places + 1, len(stored)))
            held = stored.take(places, mode="clip") == keys
            places, bounds = places[held], pages.arrays["key_bounds"]
            pages.check("key_bounds", places, places + 2)
            starts[held], stops[held] = bounds[places], bounds[places + 1]
        return starts, stops

    def shared(self, keys: Keys) -> Ints:
        """How many of these distinct keys each text holds."""
        from forensics_core.index.postings import counted

        starts, stops = self.spans(keys)
        self.pages.check("holders", starts, stops)
        return counted(self.pages.arrays["holders"], starts, stops, len(self))

    def holders(self, starts: Ints, stops: Ints) -> Ints:
        """Some of the lists, end to end."""
        self.pages.check("holders", starts, stops)
        bounds = bounds_of(stops - starts)
        places = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], stops - starts)
        texts: Ints = self.pages.arrays["holders"][places].astype(np.int64)
        if texts.max(initial=0) >= len(self):
            raise damaged(self.pages.path, "points outside itself")
        return texts

    def _unpacked(self, frames: list[NDArray[np.uint8]]) -> Iterator[bytes]:
        size = sum(max(zstandard.frame_content_size(frame.data), 0) for frame in frames)
        what = f"The texts of the index '{self.pages.path.parent}'"
        need_memory(2 * size, what, "Use fewer of them, or a machine with more memory.")
        return map(zstandard.ZstdDecompressor().decompress, (frame.data for frame in frames))

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (ValueError, RecursionError, zstandard.ZstdError):
            raise damaged(self.pages.path, "holds a text or label that cannot be read") from None
