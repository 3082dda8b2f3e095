"""Matplotlib set up for the report: labels that fit, colours that all can tell apart, plain text.

Text stays text in the SVG, so the reader's own fonts draw any script. Matplotlib cannot measure
such text, so margins come from the labels' widths in terminal cells instead.
Matplotlib is imported only when something is drawn.
"""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len, chop_cells

from forensics_core.reporting.blocks import Drawn
from forensics_core.tables import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDTH, ROW, FONT = 330.0, 15.0, 10.0
"""In points: a picture's width, a labelled row's height and the text's size. At this width the
text can still be read where the picture shrinks to a phone's screen."""
CELL = 0.66 * FONT
"""A generous width for one terminal cell of text."""
INK, GREY, FAINT = "#1c2430", "#6b7480", "#d9dde3"
BLUE, ORANGE = "#0072b2", "#d55e00"
# Okabe and Ito's colours, which the colour-blind can tell apart. Shapes and labels back them up.
COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK)
SHAPES = "os^Dv<P>X"
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "text-forensics",
    "text.parse_math": False,
    "font.size": FONT,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.color": INK,
    "ytick.color": INK,
}


@contextmanager
def styled() -> Iterator[None]:
    """The report's style, whatever the user's own matplotlibrc says."""
    import matplotlib

    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def label(text: object, cells: int = 26) -> str:
    """Shortened in the middle, since names often differ at either end."""
    whole = printable(str(text))
    kept = min(len(whole), cells)
    short = whole
    while cell_len(short) > cells:
        kept -= 1
        short = f"{whole[: kept // 2]}…{whole[len(whole) - (kept + 1) // 2 :]}"
    return short


def wrapped(name: object, cells: int = 22) -> list[str]:
    """The whole of a name, in lines of even length."""
    text = printable(str(name))
    if cell_len(text) <= cells:
        return [text]
    count = -(-cell_len(text) // (cells - 1))
    return chop_cells(text, min(cell_len(text) // count + 2, cells))


def room(labels: Iterable[str]) -> float:
    """Points that the longest label needs."""
    return max(map(cell_len, labels), default=0) * CELL + 12


def look(number: int) -> tuple[str, str]:
    """The colour and shape of the nth category."""
    return COLOURS[number % len(COLOURS)], SHAPES[number % len(SHAPES)]


class Canvas:
    """One pair of axes, with margins in points and a legend above."""

    def __init__(
        self,
        height: float,
        *,
        left: float = 52,
        right: float = 16,
        top: float = 10,
        bottom: float = 38,
        legend: Sequence[tuple[str, dict[str, Any]]] = (),
    ) -> None:
        from matplotlib.figure import Figure
        from matplotlib.lines import Line2D

        names = [wrapped(name, 42) for name, _ in legend]
        wide = room(line for lines in names for line in lines) + 22
        across, tall = max(int((WIDTH - 8) // wide), 1), ROW * max(map(len, names), default=0)
        top += tall * -(-len(names) // across)
        self.height = total = height + top + bottom
        self.figure = Figure((WIDTH / 72, total / 72))
        self.axes: Axes = self.figure.add_axes(
            (left / WIDTH, bottom / total, 1 - (left + right) / WIDTH, height / total)
        )
        for at, (name, (_, style)) in enumerate(zip(names, legend, strict=True)):
            x = (8 + at % across * wide) / WIDTH
            y = 1 - (4 + tall * (at // across + 0.5)) / total
            key = {"linestyle": "none", "markevery": [1], **style}
            self.figure.add_artist(Line2D([x + d / WIDTH for d in (0, 8, 16)], [y] * 3, **key))
            self.figure.text(x + 21 / WIDTH, y, "\n".join(name), va="center")

    @staticmethod
    def rows(names: Sequence[object], step: float = ROW, **more: Any) -> "Canvas":
        """With a labelled row for each name, the first on top at y = 0."""
        labels = ["\n".join(wrapped(name)) for name in names]
        step += (FONT + 2) * max((text.count("\n") for text in labels), default=0)
        canvas = Canvas(step * len(labels), left=room("\n".join(labels).split("\n")), **more)
        canvas.axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[])
        canvas.name_rows(range(len(labels)), labels)
        return canvas

    def name_rows(self, places: Iterable[float], labels: Iterable[str], side: str = "left") -> None:
        """As plain texts, which draw several times faster than ticks."""
        box = self.axes.get_position()
        x, align = (-6 / WIDTH / box.width, "right") if side == "left" else (1.02, "left")
        across = self.axes.get_yaxis_transform()
        for y, name in zip(places, labels, strict=True):
            middle = "center" if "\n" in name else "center_baseline"
            self.axes.text(x, y, name, transform=across, ha=align, va=middle)

    def finished(self, title: str) -> str:
        """As SVG, with this title under a lightly ruled horizontal axis."""
        self.axes.set(xlabel=title, axisbelow=True)
        self.axes.locator_params(axis="x", nbins=4)
        self.axes.grid(axis="x", color=FAINT, linewidth=0.5)
        return self.svg()

    def svg(self) -> str:
        from matplotlib.backends.backend_svg import FigureCanvasSVG

        stream = io.StringIO()
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        FigureCanvasSVG(self.figure).print_svg(stream, metadata=blank)  # type: ignore[no-untyped-call]
        text = printable(stream.getvalue(), keep="\n\t")  # XML forbids some characters outright.
        # Ids that nothing refers to would repeat from one picture to the next in the page.
        text = re.sub(r'<g id="[^"]*">', "<g>", text[text.index("<svg") :])
        drawn = Drawn(text.replace("'DejaVu Sans', sans-serif", "system-ui, sans-serif"))
        drawn.figure = self.figure
        return drawn
