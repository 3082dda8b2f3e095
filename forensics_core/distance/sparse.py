"""What every pair of dictionaries has in common, on every core.

A rare key is counted through the list of the columns that hold it. A common one is stored
densely, 64 columns to a tile, and added by vector instructions. Which is which depends on the
columns alone, so a row's sums do not change with the other rows or with the number of threads.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from forensics_core.arrays import Codes, Floats, Ints, chunks
from forensics_core.compiled import kernel
from forensics_core.profiles.dictionaries import Dictionaries
from forensics_core.runtime import current, spread

Combine = Literal["product", "minimum", "agreement"]
_MODES = ("product", "minimum", "agreement")
_WIDTH = 64
_COMMON = 20
"""A key is stored densely where one column in this many holds it."""
_CHUNK = 1 << 20


class _Rows(NamedTuple):
    """Some texts' entries of one kind: the keys' numbers within that kind, values and bounds."""

    numbers: Codes
    values: Floats
    bounds: Ints


def overlap(rows: Dictionaries, columns: Dictionaries, combine: Combine = "product") -> Floats:
    """For each row and column, a sum over the keys that both hold, of their positive values.

    "product" adds a * b, "minimum" adds min(a, b), "agreement" adds 1 + 4ab / (a + b)².
    The sums are in single precision, which is exact for counts below 2²⁴.
    """
    width, same, mode = len(columns), rows is columns, _MODES.index(combine)
    # Among themselves, a key that one text holds counts only on the diagonal.
    places = np.zeros(len(columns.table) + 1, np.int32)
    ends = np.zeros(len(columns.ids) + 3, np.uint32)
    rare, common = _plan(columns.ids, 1 + same, max(width // _COMMON, 10), places, ends)
    holders, values = np.empty(ends[rare + 1], np.uint32), np.empty(ends[rare + 1], np.float32)
    tiles = _aligned((-(-width // _WIDTH), common, _WIDTH))
    sums = np.zeros((len(rows), len(tiles) * _WIDTH), np.float32)

    def sort(side: Dictionaries, ids: Ints, run: slice) -> tuple[slice, _Rows, _Rows, Floats]:
        bounds = side.bounds[run.start : run.stop + 1]
        room, alone = bounds[-1] - bounds[0] + 1, np.zeros(len(bounds) - 1, np.float32)
        few, many = (
            _Rows(np.empty(room, np.uint32), np.empty(room, np.float32), np.zeros_like(bounds))
            for _ in range(2)
        )
        _sort(mode, ids, side.values, bounds, places, *few, *many, alone)
        return run, few, many, alone

    def add(part: tuple[slice, _Rows, _Rows, Floats]) -> None:
        run, few, many, alone = part
        _add_rare(mode, *few, ends, holders, values, run.start if same else width, sums[run])
        _add_common(mode, *many, tiles[: -(-run.stop // _WIDTH)] if same else tiles, sums[run])
        if same:
            sums[np.r_[run], np.r_[run]] += alone

    parts = []
    for part in spread(lambda run: sort(columns, columns.ids, run), _runs(columns)):
        _invert(part[0].start, *part[1], *part[2], ends, holders, values, tiles)
        parts += [part] * same
    if same:
        list(spread(add, parts[::-1]))  # The last rows have the most to do.
        _mirror(sums)
    else:
        ids = rows.numbers_in(columns.table)
        list(spread(lambda run: add(sort(rows, ids, run)), _runs(rows)))
    return sums[:, :width]


def shares(
    rows: Dictionaries, columns: Dictionaries, weights: Floats, combine: Combine = "product"
) -> Floats:
    """What each of the rows' entries adds to `overlap(rows, columns, combine) @ weights`."""
    ids, size = rows.numbers_in(columns.table), len(columns.table) + 1
    if combine == "product":  # The columns can be summed first.
        return (
            rows.values
            * np.bincount(columns.ids, columns.values * columns.each(weights), size)[ids]
        )
    totals, theirs = np.zeros(len(ids)), (columns.ids, columns.values, columns.bounds)
    for start, end in pairwise(rows.bounds.tolist()):
        entry = np.full(size, -1, np.int32)
        entry[ids[start:end]] = np.arange(start, end)
        _share(_MODES.index(combine), entry, rows.values, *theirs, weights.astype(float), totals)
    return totals


def _runs(side: Dictionaries) -> list[slice]:
    """Long enough to reuse a tile while it is cached, and enough of them to share out."""
    return chunks(side.bounds, min(_CHUNK, len(side.ids) // (4 * current().jobs) + 4096))


def _aligned(shape: tuple[int, int, int]) -> Floats:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = shape[0] * shape[1] * shape[2]
    room = np.zeros(size + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][:size].reshape(shape)


# The compiler will not keep 64 totals in vector registers by itself, so the innermost loop is
# written in LLVM's terms. `_emit_term` serves it and the scalar loops alike.


def _emit_term(builder: Any, combine: str, a: Any, b: Any) -> Any:
    if combine == "minimum":
        return builder.select(builder.fcmp_ordered("<", a, b), a, b)
    product = builder.fmul(a, b, flags=["contract"])
    if combine == "product":
        return product
    zero, one, four = (a.type(value) for value in (0.0, 1.0, 4.0))
    total = builder.fadd(a, b)
    ratio = builder.fdiv(builder.fmul(four, product), builder.fmul(total, total))
    return builder.select(builder.fcmp_ordered(">", b, zero), builder.fadd(one, ratio), zero)


def _each_mode(builder: Any, mode: Any) -> Iterator[str]:
    """Emits the caller's loop body once for each mode, each behind its own test."""
    for number, combine in enumerate(_MODES):
        with builder.if_then(builder.icmp_signed("==", mode, mode.type(number))):
            yield combine


@intrinsic  # type: ignore[untyped-decorator]
def _term(_: Any, mode: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        term = cgutils.alloca_once_value(builder, args[1])
        for combine in _each_mode(builder, args[0]):
            builder.store(_emit_term(builder, combine, args[1], args[2]), term)
        return builder.load(term)

    return types.float32(mode, types.float32, types.float32), emit


@intrinsic  # type: ignore[untyped-decorator]
def _add_lines(_: Any, mode: Any, lines: Any, weights: Any, tile: Any, total: Any) -> Any:
    """For each line and weight: `total[:] += term(weight, tile[line, :])`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        arrays = zip(signature.args[1:], args[1:], strict=True)
        lines, weights, tile, total = (
            context.make_array(t)(context, builder, a) for t, a in arrays
        )
        vector, word = ir.VectorType(ir.FloatType(), _WIDTH), ir.IntType(32)
        rows, target = (builder.bitcast(a.data, vector.as_pointer()) for a in (tile, total))
        running = cgutils.alloca_once_value(builder, builder.load(target, align=4))
        for combine in _each_mode(builder, args[0]):
            with cgutils.for_range(builder, lines.nitems) as loop:
                line, weight = (
                    builder.load(builder.gep(a.data, [loop.index])) for a in (lines, weights)
                )
                first = builder.insert_element(vector(None), weight, word(0))
                a = builder.shuffle_vector(first, first, ir.VectorType(word, _WIDTH)(None))
                b = builder.load(builder.gep(rows, [line]), align=4)
                term = _emit_term(builder, combine, a, b)
                builder.store(
                    builder.fadd(builder.load(running), term, flags=["contract"]), running
                )
        builder.store(builder.load(running), target, align=4)

    return types.void(mode, lines, weights, tile, total), emit


@kernel
def _plan(ids: Ints, least: int, threshold: int, places: Ints, ends: Codes) -> tuple[int, int]:
    """Give each key a place: 0 to skip it, its number from 1 if rare, -1 - its line if common.

    Rare key k's list will run from `ends[k - 1]` to `ends[k]`; for now `ends[k]` is its start.
    """
    for key in ids:
        places[np.uint32(key)] += 1
    rare, common, listed = 0, 0, 0
    for key in range(len(places)):
        held = places[key]
        is_common, is_rare = held >= threshold, (held >= least) & (held < threshold)
        rare += is_rare
        common += is_common
        listed += held * is_rare
        ends[np.uint64(rare + 1)] = listed
        places[key] = rare * is_rare - common * is_common
    return rare, common


@kernel
def _sort(
    mode: int,
    ids: Ints,
    values: Floats,
    bounds: Ints,
    places: Ints,
    rare: Codes,
    rare_values: Floats,
    rare_bounds: Ints,
    lines: Codes,
    line_values: Floats,
    line_bounds: Ints,
    alone: Floats,
) -> None:
    """Part entries into rare, common and skipped, without a branch that could be mispredicted."""
    few = many = np.uint64(0)
    for row in range(len(alone)):
        skipped = 0.0
        for at in range(bounds[row], bounds[row + 1]):
            place, value = places[ids[np.uint64(at)]], values[np.uint64(at)]
            rare[few], rare_values[few] = place, value
            lines[many], line_values[many] = -1 - place, value
            few += np.uint64(place > 0)
            many += np.uint64(place < 0)
            skipped += _term(mode, value, value) * np.float32(place == 0)
        rare_bounds[row + 1], line_bounds[row + 1], alone[row] = few, many, skipped


@kernel
def _invert(
    first: int,
    rare: Codes,
    rare_values: Floats,
    rare_bounds: Ints,
    lines: Codes,
    line_values: Floats,
    line_bounds: Ints,
    ends: Codes,
    holders: Codes,
    values: Floats,
    tiles: Floats,
) -> None:
    for row in range(len(rare_bounds) - 1):
        column = first + row
        for at in range(np.uint64(rare_bounds[row]), np.uint64(rare_bounds[row + 1])):
            entry = ends[rare[at]]
            holders[entry], values[entry], ends[rare[at]] = column, rare_values[at], entry + 1
        tile, lane = tiles[column // _WIDTH], np.uint64(column % _WIDTH)
        for at in range(np.uint64(line_bounds[row]), np.uint64(line_bounds[row + 1])):
            tile[lines[at], lane] = line_values[at]


@kernel
def _add_rare(
    mode: int,
    rare: Codes,
    weights: Floats,
    bounds: Ints,
    ends: Codes,
    holders: Codes,
    values: Floats,
    last: int,
    sums: Floats,
) -> None:
    """Row r needs the columns up to `last` + r only."""
    one = np.uint64(1)
    for row in range(len(bounds) - 1):
        total = sums[row]
        for at in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            entry, end = np.uint64(ends[rare[at] - one]), np.uint64(ends[rare[at]])
            weight = weights[at]
            while entry < end and holders[entry] <= last + row:
                total[holders[entry]] += _term(mode, weight, values[entry])
                entry += one


@kernel
def _add_common(
    mode: int, lines: Codes, weights: Floats, bounds: Ints, tiles: Floats, sums: Floats
) -> None:
    for index in range(len(tiles)):
        for row in range(len(bounds) - 1):
            start, end, total = bounds[row], bounds[row + 1], sums[row, index * _WIDTH :]
            _add_lines(mode, lines[start:end], weights[start:end], tiles[index], total)


@kernel
def _mirror(sums: Floats) -> None:
    """Copy the lower triangle to the upper, in strips that stay in the cache."""
    for strip in range(0, len(sums), 16):
        for row in range(strip, len(sums)):
            for column in range(strip, min(strip + 16, row)):
                sums[column, row] = sums[row, column]


@kernel
def _share(
    mode: int,
    entry: Ints,
    own: Floats,
    ids: Ints,
    values: Floats,
    bounds: Ints,
    weights: Floats,
    totals: Floats,
) -> None:
    for column in range(len(weights)):
        for at in range(bounds[column], bounds[column + 1]):
            mine = entry[ids[at]]
            if mine >= 0:
                totals[mine] += weights[column] * _term(mode, own[mine], values[at])
