"""A tree of texts with whole names, and the support of every branch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from forensics_core import Canvas, Figure, Floats, drawing
from forensics_plugins.tasks.cluster.figures import NAMED, looks_of, scatter

CELLS = 24
"""The width of a line of a name."""
LINE, GAP, PAGE, NUMBER = 12.0, 2.5, 300.0, 22.0
"""In points: a line of a name, the space between names, a part that print keeps whole, and the
room for a branch's support."""


@dataclass(frozen=True, eq=False)
class _Layout:
    """Each node's place. `y` is in points from the top."""

    x: Floats
    y: Floats
    low: Floats
    high: Floats
    edges: Floats
    """Of the rows."""


def dendrogram(
    name: str, caption: str, tree: Mapping[str, Any], names: Sequence[str], values: Sequence[str]
) -> Figure:
    """The root is on the left."""
    named = len(names) <= NAMED
    lines = [drawing.wrapped(text, CELLS) if named else [] for text in names]
    heights = [GAP + LINE * len(own) if named else 2 * PAGE / len(names) for own in lines]
    openers, filled = [], 0.0
    for place, text in enumerate(tree["order"] if named and sum(heights) > 2 * PAGE else ()):
        if filled > PAGE:  # A part ends below the number that stands between two rows.
            openers.append(place)
            heights[text], filled = heights[text] + LINE, 0
        filled += heights[text]
    layout = _laid_out(tree, np.array(heights))
    cuts, whole = [0.0, *(layout.edges[openers] + LINE / 2).tolist()], float(layout.edges[-1])
    if not named:
        caption += f" Over {NAMED} texts are not named or given numbers here: the Newick file "
        caption += "among the results has both."
    elif tree["support"]:
        caption += " The number just right of a fork is the support for the texts beyond it: the "
        caption += "percentage of the trees in which they form a branch. Under 50, it is grey."

    def drawn(top: float, bottom: float) -> str:
        return _drawn(tree, layout, lines, values, top, bottom)

    pages = [drawn(*span) for span in pairwise([*cuts, whole])] if len(cuts) > 1 else []
    return Figure(name, caption, drawn(0, whole), pages)


def _laid_out(tree: Mapping[str, Any], heights: Floats) -> _Layout:
    """A fork stands between two rows, where no other does, so its number always has room."""
    parents, order, leaves = tree["parents"], tree["order"], len(heights)
    edges = np.append(0, np.cumsum(heights[order]))
    x, y, ends = np.zeros((3, len(parents)))
    y[order], ends[order] = (edges[:-1] + edges[1:]) / 2, edges[1:]
    low, high = y.copy(), y.copy()
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents):  # A node comes before its parent.
        if node >= leaves:
            below = sorted(children[node], key=y.__getitem__)
            y[node], ends[node] = ends[below[(len(below) - 1) // 2]], ends[below[-1]]
            low[node], high[node] = y[below[0]], y[below[-1]]
        if parent >= 0:
            children[parent].append(node)
    for node in reversed(range(len(parents) - 1)):
        x[node] = x[parents[node]] + max(tree["lengths"][node], 0)
    return _Layout(x / (x.max() or 1), y, low, high, edges)


def _drawn(
    tree: Mapping[str, Any],
    at: _Layout,
    lines: Sequence[Sequence[str]],
    values: Sequence[str],
    top: float,
    bottom: float,
) -> str:
    """The part of the picture between two heights."""
    leaves, parents, (kinds, looks) = len(lines), tree["parents"], looks_of(values)
    right, first = drawing.room(line for own in lines for line in own) + 6, top == 0
    canvas = Canvas(
        bottom - top,
        left=10,
        right=right,
        top=10 * first,
        bottom=10 * (bottom == at.edges[-1]),
        legend=list(looks.items()) * first,
    )
    width, support = drawing.WIDTH - 10 - right, (lines[0] and tree["support"]) or []
    axes, x, y = canvas.axes, at.x * (width - (NUMBER if support else 0) - 2), at.y
    here = (top <= y) & (y < bottom)
    branches, rows = np.flatnonzero(here[:-1]), np.flatnonzero(here[:leaves])
    axes.hlines(y[branches], x[np.take(parents, branches)], x[branches], drawing.INK, linewidth=0.7)
    axes.vlines(x[leaves:], at.low[leaves:], at.high[leaves:], drawing.INK, linewidth=0.7)
    axes.hlines(y[rows], x[rows], width, drawing.GREY, ":", linewidth=0.4)
    marks = np.column_stack([np.full(len(rows), width), y[rows]])
    scatter(canvas, marks, [kinds[row] for row in rows], looks)
    for row in rows.tolist():
        for number, line in enumerate(lines[row]):
            down = y[row] + LINE * (number - (len(lines[row]) - 1) / 2)
            axes.text(width + 7, down, line, va="center_baseline")
    for node in branches[branches >= leaves] if support else ():
        colour = drawing.INK if support[node] >= 0.5 else drawing.GREY
        text = str(int(100 * support[node] + 1e-6))
        axes.text(x[node] + 2, y[node], text, va="center_baseline", size=8.5, color=colour)
    axes.set(xlim=(-1, width), ylim=(bottom, top))
    axes.set_axis_off()
    return canvas.svg()
