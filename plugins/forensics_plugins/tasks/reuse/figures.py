"""The pictures of `reuse`. Each returns SVG."""

from collections.abc import Sequence

import numpy as np

from forensics_core import Canvas, drawing


def coverage(texts: Sequence[tuple[str, int, Sequence[tuple[int, int, bool]]]]) -> str:
    """For each text (name, length, passages), where its passages lie, and whether each is apart."""
    kinds = [("shared", drawing.ORANGE), ("shared, but not counted", drawing.BLUE)]
    legend = [(name, {"marker": "s", "color": colour}) for name, colour in kinds]
    canvas = Canvas.rows([name for name, _, _ in texts], drawing.ROW + 1, legend=legend)
    canvas.axes.hlines(range(len(texts)), 0, 100, color=drawing.FAINT, linewidth=9)
    for apart, colour, width in ((True, drawing.BLUE, 4), (False, drawing.ORANGE, 9)):
        found = [
            (row, 100 * start / length, max(100 * end / length, 100 * start / length + 0.4))
            for row, (_, length, passages) in enumerate(texts)
            for start, end, uncounted in passages
            if uncounted == apart
        ]
        if found:
            canvas.axes.hlines(*np.array(found).T, color=colour, linewidth=width)
    canvas.axes.set(xlim=(0, 100), xlabel="position in the text, %")
    canvas.axes.spines["left"].set_visible(False)
    return canvas.svg()
