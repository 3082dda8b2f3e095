"""From each text's keys to each key's texts, and back to what a query shares with each text."""

import numpy as np

from forensics_core.arrays import Ints, Keys, bounds_of
from forensics_core.compiled import kernel
from forensics_core.profiles.dictionaries import Dictionaries


def inverted(dictionaries: Dictionaries) -> tuple[Keys, Ints, Ints]:
    """The keys in rising order, the bounds of their lists, and the lists of texts end to end."""
    keys = dictionaries.table.keys
    order, places = np.argsort(keys), np.zeros(len(keys), np.uint32)
    _count(dictionaries.ids, places)
    bounds = bounds_of(places[order])
    places[order] = bounds[:-1]
    holders = np.empty(len(dictionaries.ids), np.uint16)
    _list(dictionaries.ids, dictionaries.bounds, places, holders)
    return keys[order], bounds, holders


def counted(holders: Ints, starts: Ints, stops: Ints, texts: int) -> Ints:
    """How many of these lists each text stands in."""
    counts = np.zeros(1 << 16, np.int32)  # No stored number, however wrong, lies beyond it.
    _count_lists(holders, starts, stops, counts)
    return counts[:texts]


@kernel
def _count(ids: Ints, counts: Ints) -> None:
    for key in ids:
        counts[np.uint32(key)] += 1


@kernel
def _list(ids: Ints, bounds: Ints, places: Ints, holders: Ints) -> None:
    for text in range(len(bounds) - 1):
        for key in ids[bounds[text] : bounds[text + 1]]:
            holders[places[np.uint32(key)]] = text
            places[np.uint32(key)] += 1


@kernel
def _count_lists(holders: Ints, starts: Ints, stops: Ints, counts: Ints) -> None:
    for at in range(len(starts)):
        for text in holders[starts[at] : stops[at]]:
            counts[text] += 1
