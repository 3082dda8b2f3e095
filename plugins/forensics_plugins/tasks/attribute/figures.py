"""The pictures of `attribute`. Each returns SVG."""

from collections.abc import Mapping, Sequence

import numpy as np

from forensics_core import Canvas, drawing


def candidates(scores: Mapping[str, float], spreads: Mapping[str, Sequence[float]]) -> str:
    """A text's score for each candidate, above the spreads (as even quantiles) of known texts."""
    canvas = Canvas.rows([*scores, *([""] if spreads else []), *spreads], 18)
    axes, rows = canvas.axes, len(scores) + 1 + np.arange(len(spreads))
    axes.plot(list(scores.values()), range(len(scores)), "D", color=drawing.INK, ms=6)
    if spreads:
        low, first, third, high = np.quantile(list(spreads.values()), [0.05, 0.25, 0.75, 0.95], 1)
        colours = [drawing.BLUE, *[drawing.GREY] * (len(spreads) - 1)]
        axes.hlines(rows, low, high, colours, linewidth=1.2)
        axes.hlines(rows, first, third, colours, linewidth=8)
        axes.axhline(len(scores), color=drawing.FAINT, linewidth=1)
        axes.vlines(next(iter(scores.values())), 0, rows[-1] + 0.5, drawing.INK, ":", linewidth=0.8)
    return canvas.finished("score (higher is nearer)")


def shares(features: Sequence[tuple[str, float]], best: str, rival: str) -> str:
    """Each feature's share, as a percentage."""
    sides = [
        (f"for {best}", drawing.BLUE),
        (f"for {rival}", drawing.ORANGE),
    ]
    legend = [(name, {"marker": "s", "color": colour}) for name, colour in sides]
    canvas = Canvas.rows([name for name, _ in features], legend=legend)
    values = np.array([share for _, share in features])
    colours = np.where(values > 0, drawing.BLUE, drawing.ORANGE).tolist()
    canvas.axes.hlines(range(len(values)), 0, values, colors=colours, linewidth=9)
    canvas.axes.axvline(0, color=drawing.INK, linewidth=0.6)
    return canvas.finished("share, %")


def strips(texts: Sequence[tuple[str, Mapping[str, str]]]) -> str:
    """Each token class as a row of dark and light tokens, under each text's name."""
    names = [name for _, classes in texts for name in ("", *classes)]
    canvas = Canvas.rows(names, 13)
    longest = max(len(ones) for _, classes in texts for ones in classes.values())
    image, row = np.full((len(names) * 4, max(longest, 1)), np.nan), 0
    for title, classes in texts:
        canvas.axes.text(0, row, drawing.label(title, 28), va="center_baseline", weight="bold")
        for ones in classes.values():
            row += 1
            image[4 * row : 4 * row + 3, : len(ones)] = 0.12 + 0.8 * np.array([*ones], np.float64)
        row += 1
    extent = (0, image.shape[1], len(names) - 0.5, -0.5)
    canvas.axes.imshow(
        image, "Blues", aspect="auto", interpolation="none", vmin=0, vmax=1, extent=extent
    )
    canvas.axes.spines["left"].set_visible(False)
    canvas.axes.set_xlabel("tokens from the start")
    return canvas.svg()
