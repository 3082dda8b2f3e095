"""One text as windows that slide over it, as blocks that tile it, and as stretches."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from forensics_core import Batch, Floats, InputError, Ints, bounds_of, sampling

WINDOW, SHORTEST_WINDOW, WINDOWS_IN_A_TEXT = 2000, 400, 8
"""The default window in words. It shrinks, though only so far, until this many fit end to end."""
STEPS = 4
"""By default, to a window."""
BLOCK = WINDOW // STEPS
MOST_WINDOWS, MOST_BLOCKS = 50_000, 5000
WORDS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Windows:
    """Positions count words, unless they are called characters."""

    text: Batch
    """Of one document."""
    size: int
    step: int

    @staticmethod
    def over(text: Batch, size: int | None, step: int | None) -> "Windows":
        fitting = int(text.lengths[0]) // WINDOWS_IN_A_TEXT // 100 * 100
        size = size or max(min(fitting, WINDOW), SHORTEST_WINDOW, step or 0)
        windows = Windows(text, size, step or max(size // STEPS, 1))
        if len(windows.starts) > MOST_WINDOWS:
            raise InputError(
                f"step = {windows.step} gives '{windows.name}' {len(windows.starts):,} windows, "
                f"over the limit of {MOST_WINDOWS:,}. Take a larger step."
            )
        return windows

    @property
    def name(self) -> str:
        return self.text.documents[0].name

    @cached_property
    def words(self) -> int:
        return int(self.text.lengths[0])

    @cached_property
    def starts(self) -> Ints:
        """The last window ends with the text, so that no word is left out."""
        last = max(self.words - self.size, 0)
        return np.append(np.arange(0, last, self.step), last)

    @property
    def ends(self) -> Ints:
        return np.minimum(self.starts + self.size, self.words)

    @property
    def middles(self) -> Ints:
        return (self.starts + self.ends) // 2

    @property
    def block_count(self) -> int:
        return max(round(self.words / min(max(self.size // STEPS, 1), BLOCK)), 1)

    @cached_property
    def blocks(self) -> Ints:
        """The bounds of equal blocks, which do not overlap and so can be compared fairly."""
        count = self.block_count
        if count > MOST_BLOCKS:
            raise InputError(
                f"'{self.name}' makes {count:,} blocks to compare, over the limit of "
                f"{MOST_BLOCKS:,}. Split the file, or take a window nearer {WINDOW:,} words."
            )
        return np.arange(count + 1) * self.words // count

    @cached_property
    def characters(self) -> Ints:
        """Where in the file each word starts, and then where the text ends."""
        document, (starts, _) = self.text.documents[0], self.text.words.spans(0)
        places: Ints = np.concatenate([[0], starts[1:], [len(document.text)]]) + document.offset
        return places

    def cut(self, starts: Ints, ends: Ints) -> Batch:
        ranges = list(zip(starts.tolist(), ends.tolist(), strict=True))
        return self.text.fresh(list(sampling.excerpts(self.text, 0, ranges)))

    def batches(self) -> Iterator[Batch]:
        """The windows as texts, as many at a time as fit in memory."""
        count = max(WORDS_AT_ONCE // self.size, 1)
        for first in range(0, len(self.starts), count):
            yield self.cut(self.starts[first : first + count], self.ends[first : first + count])

    def place(self, start: int, end: int) -> dict[str, Any]:
        return {
            "document": self.name,
            "start": int(self.characters[start]),
            "end": int(self.characters[end]),
            "word_start": start,
            "word_end": end,
        }

    def places(self) -> list[dict[str, Any]]:
        return list(map(self.place, self.starts.tolist(), self.ends.tolist()))

    def means(self, per_block: Floats) -> Floats:
        """Each window's mean of a value that its words take from their blocks."""
        running = np.append(0, np.cumsum(per_block * np.diff(self.blocks)))
        low, high = (np.interp(at, self.blocks, running) for at in (self.starts, self.ends))
        means: Floats = (high - low) / (self.ends - self.starts)
        return means

    def stretches(self, labels: Ints, bounds: Ints) -> list[tuple[slice, dict[str, Any]]]:
        """Each run of one label, and its place. Label i holds from `bounds[i]` to the next."""
        cuts = bounds_of(np.bincount(np.cumsum(np.diff(labels, prepend=labels[0]) != 0))).tolist()
        return [
            (slice(first, stop), self.place(int(bounds[first]), int(bounds[stop])))
            for first, stop in pairwise(cuts)
        ]
