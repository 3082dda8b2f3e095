"""What a report is made of. Blocks hold plain text; only the template turns it into markup."""

import base64
import html
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

from forensics_core.errors import InputError
from forensics_core.tables import Table, printable

if TYPE_CHECKING:
    import matplotlib.figure

Run = tuple[str, str]
"""Some text and how it is marked: "", "for", "against", "shared", or "gap" for a remark that
stands in place of some text. For a shade of the first two, add " faint" or " strong"."""


class Drawn(str):
    """SVG that keeps the matplotlib figure from which it was made."""

    figure: "matplotlib.figure.Figure"


@dataclass(frozen=True)
class Figure:
    """Saved as figures/NAME.svg too."""

    name: str
    caption: str
    svg: str = field(repr=False)
    pages: Sequence[str] = field(default=(), repr=False)
    """A tall picture in parts. The report shows these, so that print breaks between them."""

    def matplotlib(self) -> "matplotlib.figure.Figure":
        """The picture as an object, to change or to save in another format."""
        if not isinstance(self.svg, Drawn):
            raise InputError(f"The figure '{self.name}' was not drawn on a Canvas. Use its `svg`.")
        return self.svg.figure

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.svg.encode(errors="replace")).decode()
        caption = html.escape(printable(self.caption))
        return (
            f'<figure class="tex2jax_ignore mathjax_ignore"><img alt="{caption}" '
            f'style="background: white" src="data:image/svg+xml;base64,{data}">'
            f"<figcaption>{caption}</figcaption></figure>"
        )


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Points:
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Fold:
    """Opens on a click and, if `printed`, on paper."""

    summary: str
    blocks: Sequence["Block"]
    open: bool = False
    printed: bool = True


@dataclass(frozen=True)
class Choice:
    """Alternatives, of which a menu shows one. Menus with one label move together."""

    label: str
    options: Mapping[str, Sequence["Block"]]
    printed: bool = True
    """Whether paper gets every alternative, or only the chosen one."""


@dataclass(frozen=True)
class Marked:
    """A text with highlights, and a switch for each kind that `legend` names."""

    runs: Sequence[Run]
    legend: Mapping[str, str]
    picks: Choice | None = None
    """A menu whose nth alternative after the first lights only the nth of `marked`'s `picks`."""


@dataclass(frozen=True)
class Concordance:
    """Lines of a source, what comes before, the match, and what follows."""

    lines: Sequence[tuple[str, str, str, str]]


@dataclass(frozen=True)
class SideBySide:
    """Texts, each under its title."""

    sides: Sequence[tuple[str, Sequence[Run]]]


@dataclass(frozen=True)
class Later:
    """Blocks that are made only for the page, so that the terminal does not wait for them."""

    make: Callable[[], Iterable["Block"]]


Block: TypeAlias = (
    str
    | Later
    | Table
    | Figure
    | Heading
    | Points
    | Code
    | Fold
    | Choice
    | Marked
    | Concordance
    | SideBySide
)


@dataclass(frozen=True)
class Story:
    """A task's part of the report. The terminal prints the words and tables of its finding."""

    question: str
    finding: Sequence[Block]
    limits: Sequence[str]
    evidence: Sequence[Block] = field(default_factory=list)
    comparison: Sequence[Block] = field(default_factory=list)
    validation: Sequence[Block] = field(default_factory=list)
    handouts: Callable[[], Mapping[str, "Story"]] = dict
    """Pages to hand to others, by path. Each holds its own story and nothing else of the run."""

    def whole(self) -> "Story":
        """With everything made that was left for later."""
        parts = ("finding", "evidence", "comparison", "validation")
        made: dict[str, Any] = {part: list(_made(vars(self)[part])) for part in parts}
        return replace(self, **made)


def _made(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Later):
            yield from _made(block.make())
        elif isinstance(block, Fold):
            yield replace(block, blocks=list(_made(block.blocks)))
        elif isinstance(block, Choice):
            yield replace(block, options={k: list(_made(v)) for k, v in block.options.items()})
        else:
            yield block


def figures_in(blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in blocks:
        if isinstance(block, Figure):
            yield block
        elif isinstance(block, Fold):
            yield from figures_in(block.blocks)
        elif isinstance(block, Choice):
            yield from figures_in(b for option in block.options.values() for b in option)


def marked(
    text: str,
    spans: Iterable[tuple[int, int, str]],
    picks: Sequence[Iterable[Sequence[int]]] = (),
) -> list[Run]:
    """The text in runs. Where spans overlap, the later one's mark holds.

    Each of `picks` holds the starts and ends of something that a reader may pick out.
    """
    marks, picked = dict[int, str](), defaultdict[int, str](str)
    for start, end, mark in spans:
        marks.update(dict.fromkeys(range(start, end), mark))
    for number, places in enumerate(picks, 1):
        for at in {at for start, end in places for at in range(start, end)}:
            picked[at] += f" pick-{number}"
    marks |= {at: (marks.get(at, "") + own).strip() for at, own in picked.items()}
    edges = {e for at, m in marks.items() for e in (at, at + 1) if marks.get(2 * e - at - 1) != m}
    cuts = sorted({0, len(text), *(edge for edge in edges if edge < len(text))})
    return [(text[a:b], marks.get(a, "")) for a, b in pairwise(cuts)]


def either(
    label: str, options: Mapping[str, Sequence[Block]], *, printed: bool = True
) -> list[Block]:
    """A menu only where there is something to choose."""
    options = {name: blocks for name, blocks in options.items() if blocks}
    if len(options) > 1:
        return [Choice(label, options, printed)]
    return [*next(iter(options.values()), [])]
