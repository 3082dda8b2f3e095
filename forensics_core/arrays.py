"""Array types, and rows of unequal length stored end to end."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Keys: TypeAlias = NDArray[np.uint64]
Codes: TypeAlias = NDArray[np.uint32]
Spans: TypeAlias = tuple[Ints, Ints]
"""Where some tokens start and end, in characters."""
S = TypeVar("S", bound=np.generic)


def bounds_of(sizes: Ints | Iterable[int]) -> Ints:
    """Where each row starts, and then where the last one ends."""
    steps = sizes if isinstance(sizes, np.ndarray) else np.fromiter(sizes, np.int64)
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(steps, dtype=np.int64)])


def turns(kinds: Ints) -> Ints:
    """For each item, how many of its kind come before it."""
    order, before = np.argsort(kinds, kind="stable"), np.empty(len(kinds), np.int64)
    before[order] = np.arange(len(kinds)) - np.searchsorted(kinds[order], kinds[order])
    return before


def take_rows(values: NDArray[S], bounds: Ints, rows: Ints) -> NDArray[S]:
    """The chosen rows end to end; with no copy where they already lie so."""
    if not len(rows):
        return values[:0]
    cuts = np.flatnonzero(np.diff(rows) != 1)
    starts = bounds[rows[np.append(0, cuts + 1)]].tolist()
    ends = bounds[rows[np.append(cuts, -1)] + 1].tolist()
    runs = [values[start:end] for start, end in zip(starts, ends, strict=True)]
    return runs[0] if len(runs) == 1 else np.concatenate(runs)


def chunks(bounds: Ints, size: int) -> list[slice]:
    """Consecutive rows in runs of about `size` items: the units of work for threads."""
    cuts = np.searchsorted(bounds, np.arange(size, bounds[-1], size)).tolist()
    return [slice(a, b) for a, b in pairwise(sorted({0, *cuts, len(bounds) - 1}))]
