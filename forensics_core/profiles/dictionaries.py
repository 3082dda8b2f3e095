"""Sparse profiles: for each text, a set of keys with a value each."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from forensics_core.arrays import Floats, Ints, Keys, bounds_of, chunks, take_rows
from forensics_core.compiled import kernel
from forensics_core.profiles.keys import KeyTable, tally
from forensics_core.profiles.tokens import Tokens
from forensics_core.runtime import spread

Entries = tuple[Keys, Ints | Floats, Ints]
"""Some texts' distinct keys end to end, a value for each, and each text's number of keys."""
CHUNK = 1 << 16
"""Tokens in one unit of work."""


@dataclass(frozen=True, eq=False)
class Dictionaries:
    """Text i holds the keys `table.keys[ids[bounds[i] : bounds[i + 1]]]`, each once."""

    ids: Ints
    values: Floats
    """Single precision: counts as built, weights after a measure's `weighted`."""
    bounds: Ints
    table: KeyTable
    speller: Callable[[Keys], list[str | None]] | None = None
    keyer: Callable[[Sequence[str]], Keys] | None = None
    unlisted: Floats | None = None
    """For the rows of a frequency table: the count of each text's other words."""

    @staticmethod
    def gather(parts: Iterable[Entries], expected: int = 0) -> "Dictionaries":
        """Join runs of texts. `expected` is a guess at the number of distinct keys."""
        table = KeyTable()
        table.reserve(expected)
        ids: list[Ints] = [np.empty(0, np.int32)]
        lengths: list[Ints] = [np.empty(0, np.int64)]
        values = [np.empty(0, np.float32)]
        for keys, counts, sizes in parts:
            ids.append(table.add(keys))
            values.append(counts.astype(np.float32, copy=False))
            lengths.append(sizes)
        joined = np.concatenate(ids)
        del ids
        return Dictionaries(
            joined, np.concatenate(values), bounds_of(np.concatenate(lengths)), table
        )

    @staticmethod
    def build(
        tokens: Tokens, entries: Callable[[Tokens], Entries], expected: int = 0
    ) -> "Dictionaries":
        """Run `entries` over a few texts at a time, on every core."""
        runs = chunks(tokens.bounds, CHUNK)
        return Dictionaries.gather(spread(lambda run: entries(tokens.take(run)), runs), expected)

    @staticmethod
    def count(tokens: Tokens, stream: Callable[[Tokens], tuple[Keys, Ints]]) -> "Dictionaries":
        """Count the keys that `stream` gives for a few texts: end to end, with their bounds."""
        return Dictionaries.build(tokens, lambda some: tally(*stream(some)))

    @staticmethod
    def of_tokens(tokens: Tokens) -> "Dictionaries":
        """Count the tokens themselves."""
        return Dictionaries.count(tokens, lambda t: (t.vocabulary.keys[t.ids], t.bounds))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, text: int) -> dict[int, float]:
        row = slice(self.bounds[text], self.bounds[text + 1])
        keys = self.table.keys[self.ids[row]]
        return dict(zip(keys.tolist(), self.values[row].tolist(), strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel to a worker with only the keys in use."""
        state = {"unlisted": self.unlisted}
        return Dictionaries.gather, ([(self.keys, self.values, self.sizes)],), state

    @property
    def keys(self) -> Keys:
        return self.table.keys[self.ids]

    @property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)

    @property
    def totals(self) -> Floats:
        """What each text's counts are shares of."""
        return self.sums() if self.unlisted is None else self.sums() + self.unlisted

    def keyed(self, entries: Sequence[str]) -> Keys:
        """The keys that these words or phrases give, each read as a text by itself."""
        if self.keyer is None:
            raise TypeError("words can be keyed only where the texts are: do it in `fit`")
        return self.keyer(entries)

    def names(self, keys: Keys) -> list[str]:
        """A distinct name for each key: its spelling, with ␣ for an outer space, or its number."""
        names: dict[str, None] = {}
        for key, name in zip(keys.tolist(), self.spelled(keys), strict=True):
            name = re.sub(r"^ | $", "␣", name or "")
            names[name if name and name not in names else f"{name}#{key:x}"] = None
        return list(names)

    def spelled(self, keys: Keys | Iterable[int]) -> list[str | None]:
        """The words or characters behind each key; None for one that no text holds."""
        if self.speller is None:
            raise TypeError("keys can be spelled only where the texts are: do it in `fit`")
        return self.speller(np.fromiter(keys, np.uint64))

    def dense(self, keys: Keys) -> Floats:
        """A row for each text and a column for each of these distinct keys."""
        table = KeyTable()
        table.add(keys)
        values = np.zeros((len(self), len(keys) + 1))  # The last column takes all other keys.
        values[np.repeat(np.arange(len(self)), self.sizes), self.numbers_in(table)] = self.values
        return values[:, :-1]

    def take(self, texts: Ints) -> "Dictionaries":
        return Dictionaries(
            take_rows(self.ids, self.bounds, texts),
            take_rows(self.values, self.bounds, texts),
            bounds_of(self.bounds[texts + 1] - self.bounds[texts]),
            self.table,
            self.speller,
            self.keyer,
            None if self.unlisted is None else self.unlisted[texts],
        )

    def weighted(self, values: Floats) -> "Dictionaries":
        """The same entries with other values."""
        return replace(self, values=values.astype(np.float32, copy=False))

    def where(self, kept: np.typing.NDArray[np.bool_]) -> "Dictionaries":
        """Only the chosen entries."""
        places = np.flatnonzero(kept)
        bounds = np.searchsorted(places, self.bounds)
        return replace(self, ids=self.ids[places], values=self.values[places], bounds=bounds)

    def sums(self, values: Floats | None = None) -> Floats:
        """For each text, the sum of its values, or of other numbers given for the entries."""
        sums = np.zeros(len(self))
        _sum_rows(self.values if values is None else np.asarray(values), self.bounds, sums)
        return sums

    def each(self, per_text: Floats) -> Floats:
        """A number for each text, repeated for each of its entries."""
        return np.repeat(per_text.astype(np.float32), self.sizes)

    def numbers_in(self, table: KeyTable) -> Ints:
        """Each entry's number in a table, or -1."""
        if table is self.table:
            return self.ids
        if len(self.table) < len(self.ids):
            return table.find(self.table.keys)[self.ids]
        return table.find(self.keys)


@kernel
def _sum_rows(values: Floats, bounds: Ints, sums: Floats) -> None:
    for row in range(len(sums)):
        total = 0.0
        for at in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            total += values[at]
        sums[row] = total
