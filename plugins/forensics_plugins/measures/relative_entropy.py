"""Relative entropy by zipping (Benedetto, Caglioti and Loreto, 2002).

    S(x, y) = (Δ(Y, b) - Δ(X, b)) / |b|        Δ(A, b) = C(Ab) - C(A)

b is a short piece of x, X is a long stretch of the rest of x, and Y a long stretch of y. Both
must fit the compressor's window, so the result is a mean over places spread through the texts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import Floats, Measure, Part
from forensics_plugins.measures.ncd import SAFE_WINDOW, Compressor

Probes = list[tuple[bytes, int]]
"""Short pieces of a text, each with its Δ after the rest of that text."""


@dataclass
class RelativeEntropy(Measure):
    """The extra bits for each byte of x when a compressor has learnt from y, not from x.

    `short` and `long` are the most bytes in b and in X or Y; `places` is the most b's.
    """

    compressor: Annotated[Compressor, Part("compressor", "zlib")]
    short: Annotated[int, Field(ge=1)] = 4096
    long: Annotated[int, Field(ge=1)] = 28_000
    places: Annotated[int, Field(ge=2, le=1000)] = 12
    workers = "columns"

    def __post_init__(self) -> None:
        self.versions = getattr(self.compressor, "versions", {})
        window = getattr(self.compressor, "window", SAFE_WINDOW)
        self.short = min(self.short, window // 2)
        self.long = min(self.long, window - self.short)
        self._found: dict[bytes, Probes] = {}

    def block(self, rows: list[bytes], columns: list[bytes]) -> Floats:
        self._found.update({x: self._probes(x) for x in rows if x not in self._found})
        probes = [self._found[x] for x in rows]
        return np.array([self._column(probes, y) for y in columns]).T

    def __getstate__(self) -> dict[str, object]:
        """A tile that goes to another machine takes no other texts along."""
        return {**vars(self), "_found": {}}

    def _probes(self, x: bytes) -> Probes:
        parts = max(-(-len(x) // self.short), 2)
        size, count = -(-len(x) // parts), min(parts, self.places)
        probes = []
        for place in range(count):
            # A few pieces cover the text; of more, a sample is taken.
            spare = len(x) - size
            start = spare * place // (count - 1) if count == parts else _along(spare, place, count)
            b, rest = x[start : start + size], x[:start] + x[start + size :]
            probes.append((b, self._delta(self._stretch(rest, place, count))(b)))
        return probes

    def _column(self, rows: list[Probes], y: bytes) -> list[float]:
        count = self.places if len(y) > self.long else 1
        deltas = [self._delta(self._stretch(y, place, count)) for place in range(count)]

        def entropy(probes: Probes) -> float:
            steps = max(len(probes), count)
            pairs = ((*probes[n * len(probes) // steps], n * count // steps) for n in range(steps))
            return fmean(8 * (deltas[at](b) - own) / max(len(b), 1) for b, own, at in pairs)

        return list(map(entropy, rows))

    def _stretch(self, text: bytes, place: int, count: int) -> bytes:
        start = _along(max(len(text) - self.long, 0), place, count)
        return text[start : start + self.long]

    def _delta(self, first: bytes) -> Callable[[bytes], int]:
        def concatenated(second: bytes) -> int:
            return len(self.compressor(first + second))

        after = getattr(self.compressor, "after", None)
        size = after(first) if after else concatenated
        alone = size(b"")
        return lambda second: size(second) - alone


def _along(span: int, place: int, count: int) -> int:
    """The middle of one of `count` equal parts, which keeps clear of title pages and indexes."""
    return span * (2 * place + 1) // (2 * count)
