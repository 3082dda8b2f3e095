"""Pictures of how texts lie to each other: dendrograms and maps. Each returns SVG."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from rich.cells import cell_len

from forensics_core import Canvas, drawing

NAMED = 600
"""Leaves that a dendrogram names."""
KINDS = 28
"""Categories with a look of their own; rarer ones share one."""
OTHER = "(other)"
_ROW = 12.5


def _looks(values: Sequence[str]) -> tuple[list[str], dict[str, dict[str, Any]]]:
    """Each value's category, and each category's marker."""
    common = sorted(value for value, _ in Counter(sorted(values)).most_common(KINDS))
    looks = {
        v: dict(zip(("color", "marker"), drawing.look(n), strict=True))
        for n, v in enumerate(common)
    }
    kinds = [value if value in looks else OTHER for value in values]
    return kinds, looks | (
        {OTHER: {"color": drawing.GREY, "marker": "."}} if OTHER in kinds else {}
    )


def _scatter(canvas: Canvas, points: Any, kinds: list[str], looks: Mapping[str, Any]) -> None:
    size = 6 if len(points) <= NAMED else 3
    for kind, style in looks.items():
        own = points[np.array(kinds, object) == kind]
        canvas.axes.plot(
            *own.T, linestyle="none", ms=size, mec="white", mew=0.4, clip_on=False, **style
        )


def dendrogram(tree: Mapping[str, Any], names: Sequence[str], values: Sequence[str]) -> str:
    """The root is on the left."""
    parents, count, support = tree["parents"], len(names), tree["support"]
    x, y = np.zeros(len(parents)), np.zeros(len(parents))
    y[tree["order"]] = np.arange(count)
    low, high = np.full(len(parents), np.inf), np.full(len(parents), -np.inf)
    for node, parent in enumerate(parents):  # A node comes before its parent.
        y[node] = y[node] if node < count else (low[node] + high[node]) / 2
        if parent >= 0:
            low[parent], high[parent] = min(low[parent], y[node]), max(high[parent], y[node])
    for node in reversed(range(len(parents) - 1)):
        x[node] = x[parents[node]] + max(tree["lengths"][node], 0)
    labels = [drawing.label(name, 30) for name in names] if count <= NAMED else []
    kinds, looks = _looks(values)
    height = _ROW * count if labels else 900
    canvas = Canvas(
        height, left=10, right=drawing.room(labels) + 6, bottom=10, legend=list(looks.items())
    )
    axes, reach = canvas.axes, float(x.max()) or 1.0
    branches = np.arange(len(parents) - 1)
    axes.hlines(y[branches], x[parents[:-1]], x[branches], drawing.INK, linewidth=0.7)
    axes.vlines(x[count:], low[count:], high[count:], drawing.INK, linewidth=0.7)
    axes.hlines(y[:count], x[:count], reach, drawing.GREY, ":", linewidth=0.4)
    _scatter(canvas, np.column_stack([np.full(count, reach), y[:count]]), kinds, looks)
    if labels:
        canvas.name_rows(y[:count], labels, "right")
    points = (drawing.WIDTH - 16 - drawing.room(labels)) / reach
    for node in branches[count:] if support and labels else ():
        if support[node] >= 0.5 and (x[node] - x[parents[node]]) * points > 15:
            text = f"{100 * support[node]:.0f}"
            axes.text(x[node] - 2 / points, y[node] - 0.1, text, ha="right", va="bottom", size=7.5)
    axes.set(xlim=(-0.01 * reach, 1.01 * reach), ylim=(count - 0.5, -0.5))
    axes.set_axis_off()
    return canvas.svg()


def plane(points: Sequence[Sequence[float]], names: Sequence[str], values: Sequence[str]) -> str:
    """Texts as points, at one scale both ways; named wherever a name has room."""
    kinds, looks = _looks(values)
    width, height = drawing.WIDTH - 20, 300.0
    canvas = Canvas(height, left=10, right=10, bottom=10, legend=list(looks.items()))
    spots = np.array(points)
    spots -= (spots.min(axis=0) + spots.max(axis=0)) / 2
    extent = max(float((np.abs(spots) / [width / 2 - 16, height / 2 - 16]).max()), 1e-12)
    spots = spots / extent + [width / 2, height / 2]
    _scatter(canvas, spots, kinds, looks)
    taken = [(x - 3, x + 3, y) for x, y in spots]
    for name, (x, y) in zip(names, spots, strict=True) if len(names) <= 40 else ():
        text = drawing.label(name, 22)
        span = cell_len(text) * drawing.CELL * 0.85
        for left, right, align in ((x + 6, x + 6 + span, "left"), (x - 6 - span, x - 6, "right")):
            clear = all(b < left or a > right or abs(y - at) > drawing.FONT for a, b, at in taken)
            if clear and left > 2 and right < width - 2:
                taken.append((left, right, y))
                anchor = left if align == "left" else right
                canvas.axes.text(
                    anchor, y, text, ha=align, va="center_baseline", size=0.85 * drawing.FONT
                )
                break
    canvas.axes.set(xlim=(0, width), ylim=(0, height), xticks=[], yticks=[])
    canvas.axes.spines[:].set(visible=True, color="#d9dde3")
    return canvas.svg()
