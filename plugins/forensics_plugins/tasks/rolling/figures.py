"""The picture of `rolling`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from rich.cells import cell_len

from forensics_core import Canvas, drawing, printable

LINES = 6
"""Authors in one picture."""
DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (2, 1)))
Entry = Mapping[str, Any]


def lines_of(segments: Sequence[Entry], *, known: bool) -> dict[str, list[Any]]:
    if known:
        leads = Counter(segment["best"] for segment in segments)
        leads.update({name: 0 for segment in segments for name in list(segment["scores"])[:2]})
        names = [name for name, _ in leads.most_common(LINES)]
        return {name: [s["scores"].get(name) for s in segments] for name in names}
    keys = {"unlike the rest": "strangeness", "like the marked parts": "likeness"}
    lines = {name: [segment.get(key) for segment in segments] for name, key in keys.items()}
    return {name: line for name, line in lines.items() if set(line) - {None}}


def course(segments: Sequence[Entry], stretches: Sequence[Entry], lines: Mapping[str, Any]) -> str:
    styles: list[tuple[str, dict[str, Any]]] = [
        (name, {"color": colour, "linestyle": dashes})
        for name, colour, dashes in zip(lines, drawing.COLOURS, DASHES, strict=False)
    ]
    canvas, end = Canvas(200, legend=styles, right=24), max(stretches[-1]["word_end"], 1)
    middles = [(segment["word_start"] + segment["word_end"]) / 2 for segment in segments]
    for name, style in styles:
        values = np.array(lines[name], np.float64)
        canvas.axes.plot(middles, values, marker="." if len(middles) < 30 else "", **style)
    low, high = canvas.axes.get_ylim()
    canvas.axes.set(xlim=(0, end), ylim=(low, high + 0.14 * (high - low)), ylabel="score")
    band = canvas.axes.get_xaxis_transform()
    for at, stretch in enumerate(stretches):
        start, stop = stretch["word_start"], stretch["word_end"]
        name = (
            f"voice {stretch['cluster']}" if "cluster" in stretch else stretch["author"] or "no one"
        )
        canvas.axes.axvspan(
            start, stop, 0.91, 1, color=(drawing.FAINT, "#eef0f3")[at % 2], linewidth=0
        )
        if 38 * (stop - start) / end >= cell_len(name):
            canvas.axes.text(
                (start + stop) / 2,
                0.955,
                printable(name),
                transform=band,
                ha="center",
                va="center",
            )
    changes = [stretch["word_start"] for stretch in stretches[1:]]
    canvas.axes.vlines(changes, 0, 1, drawing.INK, ":", transform=band, linewidth=0.8)
    canvas.axes.locator_params(nbins=4)
    canvas.axes.xaxis.set_major_formatter("{x:,.0f}")
    canvas.axes.set_xlabel("words from the start")
    return canvas.svg()
