"""The pictures of `verify`. Each returns SVG."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from forensics_core import Canvas, drawing


def tippett(same: Sequence[float], different: Sequence[float], cases: Sequence[float]) -> str:
    """The share of validation trials with a log10 likelihood ratio at least as high."""
    styles: list[tuple[str, dict[str, Any]]] = [
        ("same author", {"color": drawing.BLUE, "linestyle": "-"}),
        ("different authors", {"color": drawing.ORANGE, "linestyle": "--"}),
        ("this case", {"color": drawing.INK, "linestyle": ":", "marker": "v"}),
    ]
    canvas = Canvas(190, legend=styles if cases else styles[:2])
    reach = max(np.abs([*same, *different, *cases, 0.5])) * 1.08
    for ratios, (_, style) in zip((same, different), styles, strict=False):
        above = 100 * np.linspace(1, 0, len(ratios) + 1)
        edges = [-reach, *sorted(ratios), reach]
        canvas.axes.step(edges, [*above, 0], where="post", linewidth=1.8, **style)
    canvas.axes.axvline(0, color=drawing.GREY, linewidth=0.6)
    if len(cases) < 9:  # More lines would hide the curves.
        canvas.axes.vlines(cases, 0, 104, drawing.INK, ":", linewidth=1.2)
    canvas.axes.plot(cases, [104] * len(cases), "v", color=drawing.INK, clip_on=False)
    canvas.axes.set(xlim=(-reach, reach), ylim=(-2, 104), ylabel="% of trials at or above")
    return canvas.finished("likelihood ratio, as a power of ten")
