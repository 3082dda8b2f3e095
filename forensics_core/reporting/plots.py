"""Pictures of values and of matrices. Each returns SVG."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.reporting.drawing import BLUE, WIDTH, Canvas, label, room

LABELLED = 120
"""Rows of a heat map that are named one by one."""
PIXELS = 500


def bars(values: Mapping[str, float], title: str) -> str:
    """A named bar for each value, above the axis's `title`."""
    canvas = Canvas.rows(list(values), 18)
    canvas.axes.barh(range(len(values)), list(values.values()), 0.6, color=BLUE)
    return canvas.finished(title)


def distance_map(
    matrix: Floats, order: Sequence[int], names: Sequence[str], groups: Sequence[str] | None
) -> str:
    """A matrix in the given order. Where there are too many rows to name, groups are named."""
    step = -(-len(order) // PIXELS)
    kept = np.asarray(order)[::step]
    block = np.asarray(matrix[np.ix_(kept, kept)])
    between = block[~np.eye(len(block), dtype=np.bool_)]
    low, high = np.quantile(between, [0.005, 0.995]).tolist() if between.size else (0, 1)
    shown = [names[at] for at in kept]
    blocks = [groups[at] for at in kept] if groups else None
    return _heat(block, shown, blocks, "cividis", (low, high), "distance (dark is near)").svg()


def _heat(
    block: Floats,
    names: Sequence[str],
    groups: Sequence[str] | None,
    colours: str,
    limits: tuple[float, float],
    scale: str,
) -> Canvas:
    """Rows are numbered and named; columns carry the same numbers."""
    size = len(names)
    if size <= LABELLED:
        places = list(range(size))
        labels = [f"{label(name, 22)} ({at + 1})" for at, name in enumerate(names)]
        height = size * (26 if size <= 12 else 12.5)
    else:
        height = min(max(320, 14 * len(set(groups or ()))), 1500)
        places, labels = _spaced(groups or names, size * 13 / height)
    canvas = Canvas(height, left=room(labels), bottom=68)
    image = canvas.axes.imshow(
        block, colours, aspect="auto", interpolation="none", vmin=limits[0], vmax=limits[1]
    )
    canvas.name_rows(places, labels)
    every = next(step for step in (1, 2, 5, 10, 20, 50, 100) if size / step <= 8 - 2 * (size > 99))
    ticks = range(every - 1, size, every) if size <= LABELLED else range(0)
    canvas.axes.set(yticks=[], xticks=ticks, xticklabels=[str(at + 1) for at in ticks])
    canvas.axes.spines[:].set_visible(True)
    box = canvas.axes.get_position()
    bar = canvas.figure.add_axes(
        (box.x0 + 8 / WIDTH, 36 / canvas.height, box.width - 20 / WIDTH, 7 / canvas.height)
    )
    canvas.figure.colorbar(image, bar, orientation="horizontal", label=scale)
    bar.locator_params(nbins=4)
    return canvas


def _spaced(names: Sequence[str], gap: float) -> tuple[list[Any], list[str]]:
    """The middles of runs of one name, leaving out those that would overlap the one before."""
    places, labels, start = [-gap], [], 0
    for name, run in groupby(names):
        length = len(list(run))
        if (middle := start + (length - 1) / 2) - places[-1] >= gap:
            places.append(middle)
            labels.append(label(name))
        start += length
    return places[1:], labels
