"""The pieces of texts that trials need, numbered after the texts themselves."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from forensics_core import Batch, Document, Ints, draw_probes, sampling

WHOLE = 0
"""The band of texts that are not cut. Any other band n holds texts of about n words."""
MOST_EACH = 6
"""A long work gives several probes, but more than this many would add little."""


@dataclass(frozen=True, eq=False)
class Cutter:
    """Each method returns numbers of texts. One that needed no cutting keeps its own."""

    batch: Batch
    works: Ints
    seed: int
    pieces: list[Document] = field(default_factory=list)
    sources: list[int] = field(default_factory=list)
    """The text that each piece was cut from."""

    def cut(self, texts: Ints, size: int) -> Ints:
        """About so many words from the middle of each."""
        return self._numbered(sampling.samples(self.batch[texts], size, 1)[0], texts)

    def halves(self, text: int) -> Ints:
        length = int(self.batch.lengths[text])
        ranges = [(0, length // 2), (length // 2, length)]
        return self._numbered(sampling.excerpts(self.batch, text, ranges), np.full(2, text))

    def probes(self, texts: Ints, most: int, band: int) -> Ints:
        """To be questioned in trials. Texts far shorter than the band are not, unless most are."""
        if band == WHOLE or not len(texts):
            return evenly(texts, most)
        lengths = self.batch.lengths[texts]
        texts = texts[lengths >= min(band / 2, np.median(lengths))]
        # Drawn work by work: the trials' weights make the authors equal.
        works = np.unique(self.works[texts], return_inverse=True)[1]
        most = min(most, MOST_EACH * (works.max() + 1))
        drawn = draw_probes(self.batch[texts], works, works, band, self.seed, most)
        return self._numbered(drawn.texts, texts[drawn.sources])

    def _numbered(self, pieces: Iterable[Document], sources: Ints) -> Ints:
        numbers = sources.copy()
        for at, (piece, source) in enumerate(zip(pieces, sources.tolist(), strict=True)):
            if len(piece.text) < len(self.batch.documents[source].text):
                numbers[at] = len(self.batch) + len(self.pieces)
                self.pieces.append(piece)
                self.sources.append(source)
        return numbers


def evenly(items: Ints, most: int) -> Ints:
    """At most so many of the items, evenly spaced."""
    return np.asarray(items[np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)])
