"""Pictures of scores, accuracies and matrices. Each returns SVG."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.reporting.drawing import (
    BLUE,
    FAINT,
    INK,
    ORANGE,
    WIDTH,
    Canvas,
    label,
    look,
    room,
)

LABELLED = 120
"""Rows of a heat map that are named one by one."""
PIXELS = 500


def bars(values: Mapping[str, float], title: str) -> str:
    """A named bar for each value, above the axis's `title`."""
    canvas = Canvas.rows(list(values), 18)
    canvas.axes.barh(range(len(values)), list(values.values()), 0.6, color=BLUE)
    return canvas.finished(title)


def intervals(figures: Mapping[str, Sequence[float]], baseline: float | None, title: str) -> str:
    """For each name a share with its interval: (share, low, high)."""
    chance = {"linestyle": "--", "color": ORANGE, "linewidth": 1}
    legend = [] if baseline is None else [("majority baseline", chance)]
    canvas = Canvas.rows(list(figures), 20, right=52, legend=legend)
    shares, lows, highs = 100 * np.array(list(figures.values())).T
    rows = np.arange(len(figures))
    canvas.axes.hlines(rows, lows, highs, color=BLUE, linewidth=2)
    canvas.axes.plot(shares, rows, "o", color=BLUE, clip_on=False)
    canvas.name_rows(rows, [f"{share:.1f}%" for share in shares], "right")
    if baseline is not None:
        canvas.axes.axvline(100 * baseline, **chance)  # type: ignore[arg-type]
    canvas.axes.set_xlim(right=min(canvas.axes.get_xlim()[1], 100.5))
    return canvas.finished(title)


def curves(lines: Mapping[str, Sequence[Sequence[float]]], across: str, up: str) -> str:
    """For each name its points (x, y, low, high), joined. Widely spread x are drawn by ratio."""
    styles: dict[str, dict[str, Any]] = {
        name: {"color": colour, "marker": shape, "linestyle": "-", "markersize": 5}
        for name, (colour, shape) in zip(lines, map(look, range(len(lines))), strict=True)
    }
    canvas = Canvas(200, right=24, legend=list(styles.items()) if len(lines) > 1 else [])
    for name, points in lines.items():
        x, y, low, high = np.array(sorted(map(tuple, points))).T
        canvas.axes.plot(x, y, clip_on=False, **styles[name])
        if len(lines) <= 3:
            canvas.axes.fill_between(x, low, high, color=styles[name]["color"], alpha=0.12, lw=0)
    values = sorted({point[0] for points in lines.values() for point in points})
    by_ratio = values[0] > 0 and values[-1] > 12 * values[0]
    canvas.axes.set(xscale="log" if by_ratio else "linear", xlabel=across, ylabel=up)
    canvas.axes.minorticks_off()
    places = np.log(values) if by_ratio else np.array(values)
    kept = [0]
    for at, place in enumerate(places):
        kept += [at] * bool(place - places[kept[-1]] > (places[-1] - places[0]) / 7.5)
    canvas.axes.set_xticks([values[at] for at in kept], [f"{values[at]:,g}" for at in kept])
    canvas.axes.grid(color=FAINT, linewidth=0.5)
    return canvas.svg()


def confusion(names: Sequence[str], counts: Floats) -> str:
    """True authors in rows and named ones in columns, shaded by the share of the row."""
    share = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    canvas = _heat(share, names, None, "Blues", (0, 1), "share of the author's texts")
    if len(names) <= 12:
        for row, column in np.argwhere(counts):
            colour = "white" if share[row, column] > 0.55 else INK
            text = str(counts[row, column])
            canvas.axes.text(column, row, text, ha="center", va="center_baseline", color=colour)
    return canvas.svg()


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
    every = next(step for step in (1, 2, 5, 10, 20, 50, 100) if size / step <= 12 - 3 * (size > 99))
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
