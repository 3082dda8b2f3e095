"""Pictures of how texts lie to each other: maps, and the features behind them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from rich.cells import cell_len

from forensics_core import Canvas, Figure, drawing, plots, printable

NAMED = 600
"""Leaves that a dendrogram names."""
KINDS = 28
"""Categories with a look of their own; rarer ones share one."""
OTHER = "(other)"
MAPPED, LOADINGS = 100, 8
"""Texts that a map tries to name; features drawn at each end of a component."""


def looks_of(values: Sequence[str]) -> tuple[list[str], dict[str, dict[str, Any]]]:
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


def scatter(canvas: Canvas, points: Any, kinds: list[str], looks: Mapping[str, Any]) -> None:
    size = 6 if len(points) <= NAMED else 3
    for kind, style in looks.items():
        own = points[np.array(kinds, object) == kind]
        canvas.axes.plot(
            *own.T, linestyle="none", ms=size, mec="white", mew=0.4, clip_on=False, **style
        )


def lumped(values: Sequence[str]) -> str:
    """For a caption."""
    rest = len(set(values)) - KINDS
    return f" The {rest} with the fewest texts share the mark {OTHER}." if rest > 0 else ""


def loadings(features: Sequence[str], values: Sequence[float]) -> str:
    order = np.argsort(np.negative(values), kind="stable").tolist()
    ends = order[:LOADINGS] + order[-LOADINGS:]
    return plots.bars({features[at]: values[at] for at in ends}, "correlation with the component")


def plane(
    title: str,
    caption: str,
    points: Sequence[Sequence[float]],
    names: Sequence[str],
    values: Sequence[str],
    folder: str,
) -> Figure:
    """Texts as points, at one scale both ways; named wherever a name has room."""
    kinds, looks = looks_of(values)
    width, height = drawing.WIDTH - 20, 300.0
    canvas = Canvas(height, left=10, right=10, bottom=10, legend=list(looks.items()))
    spots = np.array(points)
    spots -= (spots.min(axis=0) + spots.max(axis=0)) / 2
    extent = max(float((np.abs(spots) / [width / 2 - 16, height / 2 - 16]).max()), 1e-12)
    spots = spots / extent + [width / 2, height / 2]
    scatter(canvas, spots, kinds, looks)
    taken = [(x - 3, x + 3, y) for x, y in spots]
    sizes = Counter(values)  # A lone text is named first, since its mark tells least.
    for at in sorted(range(len(names)), key=lambda at: sizes[values[at]])[:MAPPED]:
        text, (x, y) = printable(names[at]), spots[at]
        span = cell_len(text) * drawing.CELL * 0.85
        for left, right, align in ((x + 6, x + 6 + span, "left"), (x - 6 - span, x - 6, "right")):
            clear = all(b < left or a > right or abs(y - c) > drawing.FONT for a, b, c in taken)
            if clear and left > 2 and right < width - 2:
                taken.append((left, right, y))
                anchor = left if align == "left" else right
                canvas.axes.text(
                    anchor, y, text, ha=align, va="center_baseline", size=0.85 * drawing.FONT
                )
                break
    canvas.axes.set(xlim=(0, width), ylim=(0, height), xticks=[], yticks=[])
    canvas.axes.spines[:].set(visible=True, color="#d9dde3")
    if unnamed := 2 * len(names) - len(taken):
        caption += f" There is no room to name {unnamed:,} of the texts: the results' folder "
        caption += f"{folder} has every text's place."
    return Figure(title, caption, canvas.svg())
