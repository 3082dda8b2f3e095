"""The pictures of `evaluate`. Each returns SVG."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from forensics_core import Canvas, Ints, drawing


def intervals(figures: Mapping[str, Sequence[float]], baseline: float | None, title: str) -> str:
    """For each name a share with its interval: (share, low, high)."""
    chance = {"linestyle": "--", "color": drawing.ORANGE, "linewidth": 1}
    legend = [] if baseline is None else [("always naming the author with the most texts", chance)]
    canvas = Canvas.rows(list(figures), 20, right=52, legend=legend)
    shares, lows, highs = 100 * np.array(list(figures.values())).T
    rows = np.arange(len(figures))
    canvas.axes.hlines(rows, lows, highs, color=drawing.BLUE, linewidth=2)
    canvas.axes.plot(shares, rows, "o", color=drawing.BLUE, clip_on=False)
    canvas.name_rows(rows, [f"{share:.1f}%" for share in shares], "right")
    if baseline is not None:
        canvas.axes.axvline(100 * baseline, **chance)  # type: ignore[arg-type]
    canvas.axes.set_xlim(right=min(canvas.axes.get_xlim()[1], 100.5))
    return canvas.finished(title)


def curves(lines: Mapping[str, Sequence[Sequence[float]]], across: str, up: str) -> str:
    """For each name its points (x, y, low, high), joined. Widely spread x are drawn by ratio."""
    styles: dict[str, dict[str, Any]] = {
        name: {"color": colour, "marker": shape, "linestyle": "-", "markersize": 5}
        for name, (colour, shape) in zip(lines, map(drawing.look, range(len(lines))), strict=True)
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
        kept += [at] * bool(place - places[kept[-1]] > (places[-1] - places[0]) / 5.5)
    canvas.axes.set_xticks([values[at] for at in kept], [f"{values[at]:,g}" for at in kept])
    canvas.axes.grid(color=drawing.FAINT, linewidth=0.5)
    return canvas.svg()


def confusion(names: Sequence[str], counts: Ints, totals: Ints) -> str:
    """True authors in rows and named ones in columns, shaded by the share of the author's texts."""
    labels = ["\n".join(drawing.wrapped(name, 16)) for name in names]
    widest = drawing.room("\n".join(labels).split("\n"))
    step = 10 + 12 * max(text.count("\n") + 1 for text in labels)
    canvas = Canvas(step * len(names), left=widest, right=4, top=widest, bottom=8)
    share = counts / np.maximum(totals, 1)[:, None]
    canvas.axes.pcolormesh(share, cmap="Blues", vmin=0, vmax=1, edgecolors=drawing.FAINT, lw=0.3)
    canvas.axes.set(ylim=(len(names), 0), xticks=[], yticks=[])
    middles = np.arange(len(names)) + 0.5
    canvas.name_rows(middles, labels)
    for middle, text in zip(middles, labels, strict=True):
        canvas.axes.text(middle, -0.2, text, rotation=90, ha="center", va="bottom", linespacing=1.3)
    for row, column in np.argwhere(counts):
        colour = "white" if share[row, column] > 0.55 else drawing.INK
        text = str(counts[row, column])
        canvas.axes.text(middles[column], middles[row], text, ha="center", va="center", c=colour)
    return canvas.svg()


def columns_that_fit(names: Sequence[str], largest: int) -> int:
    """How many of these authors a confusion matrix can name on both sides."""
    labels = [drawing.wrapped(name, 16) for name in names]
    room = drawing.WIDTH - 4 - drawing.room(line for lines in labels for line in lines)
    return max(int(room // max(4 + 12 * max(map(len, labels)), 4 + 7 * len(str(largest)))), 2)
