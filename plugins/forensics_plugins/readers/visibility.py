"""Which text cannot be seen, and what a document reads as without it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
FAINT = 32
"""Colours are alike if red, green and blue each differ by at most this much, of 255."""
TINY = 3.0
"""Points below which type cannot be read."""
_POINTS = {"pt": 1.0, "px": 0.75, "pc": 12.0, "in": 72.0, "cm": 28.35, "mm": 2.835}


class Unseen(NamedTuple):
    text: str
    leaves_gap: bool
    """White letters look like a space. Hidden or tiny ones look like nothing."""


Piece = str | Unseen


class Look(NamedTuple):
    """How a run of text is set. A colour is None where it adapts itself or cannot be known."""

    hidden: bool = False
    size: float = 12.0
    ink: Colour | None = None
    ground: Colour | None = WHITE
    transparent: bool = False

    def piece(self, text: str) -> Piece:
        if self.hidden:
            return Unseen(text, leaves_gap=False)
        if self.size < TINY:
            return text if text.isspace() else Unseen(text, leaves_gap=False)
        if self.transparent or (self.ink and self.ground and alike(self.ink, self.ground)):
            return Unseen(text, leaves_gap=True)
        return text


def alike(one: Colour, other: Colour) -> bool:
    return all(abs(a - b) <= FAINT for a, b in zip(one, other, strict=True))


def hexadecimal(code: str | None) -> Colour | None:
    """The colour `#RRGGBB`, with or without its `#`."""
    if not (digits := re.fullmatch(r"#?([0-9a-fA-F]{6})", code or "")):
        return None
    red, green, blue = bytes.fromhex(digits[1])
    return red, green, blue


def points(length: str, inherited: float) -> float:
    """A font size as CSS and OpenDocument write it."""
    if length in ("", "inherit"):
        return inherited
    size = re.fullmatch(r"(\d{1,9}(?:\.\d+)?|\.\d+)([a-z%]*)", length)
    units = {**_POINTS, "em": inherited, "%": inherited / 100}
    if not size or size[2] not in units:  # A name or a formula, which is taken to be legible.
        return 0.0 if size and not float(size[1]) else Look().size
    return float(size[1]) * units[size[2]]


def separate(pieces: Iterable[Piece]) -> tuple[str, tuple[str, ...]]:
    """The text that is seen, and each unbroken stretch that is not."""
    seen: list[str] = []
    hidden: list[list[str]] = []
    hiding = gap = False
    for piece in pieces:
        if isinstance(piece, Unseen):
            if not hiding:
                hidden.append([])
            hidden[-1].append(piece.text)
            hiding, gap = True, gap or (piece.leaves_gap and bool(piece.text))
        elif piece:
            if gap and seen and not (seen[-1][-1].isspace() or piece[0].isspace()):
                seen.append(" ")
            seen.append(piece)
            hiding = gap = False
    return "".join(seen), tuple(filter(None, ("".join(parts).strip() for parts in hidden)))
