"""Turns an index into one with more or fewer texts, writing as few segments as will do."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from forensics_core.documents import Document
from forensics_core.index import folder
from forensics_core.index.manifest import Entry, Manifest
from forensics_core.index.packing import length, unpacked
from forensics_core.index.segment import MOST_TEXTS, arrays_of
from forensics_core.index.snapshot import Snapshot
from forensics_core.runtime import current, running, spread, tracked

CHARACTERS = 1 << 24
"""In a full segment."""
AT_ONCE = 4
"""Segments built side by side at most, which bounds the memory on a machine of many cores."""


@dataclass
class _Part:
    """A segment to be written: new texts, and rows of old segments."""

    new: list[Document] = field(default_factory=list)
    old: dict[int, Sequence[int]] = field(default_factory=dict)
    texts: int = 0
    characters: int = 0

    def takes(self, texts: int, characters: int) -> bool:
        """Whether there is room, which is then counted as taken. Any one text fits somewhere."""
        full = self.texts + texts > MOST_TEXTS or self.characters + characters > CHARACTERS
        if full and self.texts:
            return False
        self.texts, self.characters = self.texts + texts, self.characters + characters
        return True


def revise(snapshot: Snapshot, added: Sequence[Document], removed: Iterable[int]) -> None:
    """A segment that loses a text is written again, so that nothing of the text stays behind."""
    kept = dict(enumerate(snapshot.manifest.segments))
    parts = list(_filled(added))
    for home, rows in snapshot.rows(removed).items():
        if left := sorted(set(range(kept.pop(home).texts)) - set(rows)):
            parts.insert(0, _Part(old={home: left}))
    if added:
        _absorb(parts[-1], kept)
    with running(replace(current(), jobs=min(current().jobs, AT_ONCE))):
        written = list(tracked(spread(partial(_write, snapshot), parts), "Indexing", len(parts)))
    segments = [*kept.values(), *written]
    folder.commit(snapshot.root, Manifest(recipe=snapshot.manifest.recipe, segments=segments))


def _filled(documents: Sequence[Document]) -> Iterator[_Part]:
    part = _Part()
    for document in documents:
        while not part.takes(1, length(document)):
            yield part
            part = _Part()
        part.new.append(document)
    if part.new:
        yield part


def _absorb(part: _Part, kept: dict[int, Entry]) -> None:
    """Take in the segments of about the part's size or less.

    However small the additions, n texts then lie in about log n segments besides the full ones,
    and each text is written about log n times.
    """
    for home, entry in sorted(kept.items(), key=lambda item: item[1].characters):
        if entry.characters > 2 * part.characters or not part.takes(entry.texts, entry.characters):
            return
        part.old[home] = range(kept.pop(home).texts)


def _write(snapshot: Snapshot, part: _Part) -> Entry:
    old = [d for home, rows in part.old.items() for d in snapshot.segments[home].documents(rows)]
    documents, key_extractor = [*old, *map(unpacked, part.new)], snapshot.key_extractor
    arrays = arrays_of(documents, key_extractor.dictionaries(documents))
    return Entry(
        digest=folder.put_segment(snapshot.root, arrays.values()),
        probe=key_extractor.probes(documents[:1])[0],
        texts=len(documents),
        characters=sum(len(document.text) for document in documents),
        keys=len(arrays["keys"]),
        holders=len(arrays["holders"]),
        label_bytes=len(arrays["labels"]),
        text_bytes=len(arrays["texts"]),
    )
