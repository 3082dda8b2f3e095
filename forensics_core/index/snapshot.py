"""An index as it was at one moment. Later writers do not change it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from forensics_core.arrays import Floats, Ints, Keys, bounds_of
from forensics_core.documents import Document
from forensics_core.errors import InputError
from forensics_core.index import folder
from forensics_core.index.keying import KeyExtractor
from forensics_core.index.manifest import Manifest
from forensics_core.index.segment import Segment
from forensics_core.registry.registry import Registry


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Its texts are numbered through the segments, in an order that means nothing."""

    root: Path
    manifest: Manifest
    segments: Sequence[Segment]
    registry: Registry

    @staticmethod
    def take(root: Path, registry: Registry, last: "Snapshot | None" = None) -> "Snapshot":
        """The index as it is now; `last` again, with all that it has checked, if it is still so."""
        while manifest := folder.read(root):
            if (
                last
                and last.manifest == manifest
                and all(s.pages.untouched() for s in last.segments)
            ):
                return last
            try:
                segments = [folder.open_segment(root, entry) for entry in manifest.segments]
            except InputError:
                if folder.read(root) == manifest:  # Else a writer has just swept a segment away.
                    raise
            else:
                return Snapshot(root, manifest, segments, registry)
        raise InputError(
            f"There is no index at '{root}'. Check the path, or make one: forensics index add."
        )

    def __len__(self) -> int:
        return int(self.bounds[-1])

    @cached_property
    def bounds(self) -> Ints:
        return bounds_of(map(len, self.segments))

    @cached_property
    def names(self) -> list[str]:
        return [name for segment in self.segments for name in segment.labels[0]]

    @cached_property
    def authors(self) -> list[str | None]:
        return [author for segment in self.segments for author in segment.labels[1]]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def sizes(self) -> Ints:
        return np.concatenate([np.empty(0, np.int64), *(s.sizes for s in self.segments)])

    @cached_property
    def key_extractor(self) -> KeyExtractor:
        """The recipe, once it is seen to give the keys that it gave to the stored texts."""
        key_extractor = KeyExtractor(self.manifest.recipe, self.registry)
        firsts = [segment.documents([0])[0] for segment in self.segments]
        try:
            probes = key_extractor.probes(firsts) if firsts else []
        except InputError as error:
            raise InputError(
                f"The recipe of the index '{self.root}' cannot be used here. {error} If it came "
                "from a plugin, install that, or give its file with --plugin."
            ) from None
        if probes != [entry.probe for entry in self.manifest.segments]:
            raise InputError(
                f"The recipe of the index '{self.root}' gives other keys here than where it was "
                "written, so its distances would be wrong: a plugin or a library has changed. "
                f"Index its texts again with: forensics index add NEW '{self.root}'"
            )
        return key_extractor

    def rows(self, numbers: Iterable[int]) -> dict[int, list[int]]:
        """For each segment that holds some of these texts, their rows in it."""
        chosen, rows = np.fromiter(numbers, np.int64), defaultdict(list)
        homes = np.searchsorted(self.bounds, chosen, "right") - 1
        for home, row in zip(homes.tolist(), (chosen - self.bounds[homes]).tolist(), strict=True):
            rows[home].append(row)
        return rows

    def documents(self, numbers: Iterable[int] | None = None) -> list[Document]:
        """Some of the texts, or all, in the order of their names."""
        rows = self.rows(range(len(self)) if numbers is None else numbers)
        found = [d for home, some in rows.items() for d in self.segments[home].documents(some)]
        return sorted(found, key=lambda document: document.name)

    def distances(self, keys: Keys) -> Floats:
        """From the text with these keys to each stored text."""
        shared = [np.empty(0, np.int32), *(segment.shared(keys) for segment in self.segments)]
        return self.key_extractor.distances(np.concatenate(shared), len(keys), self.sizes)

    def nearest(self, distances: Floats, count: int) -> list[int]:
        """The numbers of the nearest texts. Equal distances go in the order of the names."""
        limit = np.partition(distances, count)[count] if count < len(distances) else np.inf
        near = np.flatnonzero(distances <= limit).tolist()
        return sorted(near, key=lambda number: (distances[number], self.names[number]))[:count]
