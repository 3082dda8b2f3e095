"""Passages that the user marks as copied, and how like them the rest of the text is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from forensics_core import Bools, Floats, InputError, unknown
from forensics_plugins.tasks.rolling.windows import Windows


@dataclass(frozen=True)
class Mark:
    """Characters of a file."""

    start: int
    end: int
    document: str | None = None


def by_text(marks: Sequence[Mark], texts: Sequence[Windows]) -> dict[str, list[Mark]]:
    """The marks of each text, checked."""
    found: dict[str, list[Mark]] = {text.name: [] for text in texts}
    named = {text.name: text for text in texts}
    for mark in marks:
        if mark.document is None and len(texts) > 1:
            raise InputError(
                f"The `copied` passage {mark.start}-{mark.end} names none of the {len(texts)} "
                f'texts. Write it as "{texts[0].name}:{mark.start}-{mark.end}".'
            )
        name = (mark.document or texts[0].name).strip().replace("\\", "/")
        if name not in named:
            raise unknown("document", name, named, "in `copied`")
        first, last = named[name].characters[[0, -1]].tolist()
        if not max(mark.start, first) < min(mark.end, last):
            raise InputError(
                f"The `copied` passage {mark.start}-{mark.end} holds nothing of '{name}', which "
                f"runs from character {first} to {last}. Give its start, then its end."
            )
        found[name].append(mark)
    return found


def covered(mark: Mark, starts: Any, ends: Any) -> Bools:
    """The spans that lie at least half within the mark, or else those that hold most of it."""
    shared = np.minimum(ends, mark.end) - np.maximum(starts, mark.start)
    inside: Bools = 2 * shared >= ends - starts
    return inside if inside.any() else (shared == shared.max()) & (shared > 0)


def likeness(windows: Windows, marks: Sequence[Mark], left: Floats) -> list[dict[str, Any]]:
    """For each window, whether it is marked, and if it touches no mark how like the nearest it is.

    `left` holds the blocks' residual distances. Likeness is in standard deviations of the
    unmarked blocks' nearness to that mark.
    """
    bounds = windows.characters[windows.blocks]
    starts, ends = windows.characters[windows.starts], windows.characters[windows.ends]
    chosen = np.array([covered(mark, bounds[:-1], bounds[1:]) for mark in marks])
    marked = np.any([covered(mark, starts, ends) for mark in marks], axis=0)
    free = ~chosen.any(axis=0)
    clear = (windows.means(np.where(free, 0.0, 1.0)) < 0.25) & ~marked
    scores = np.zeros((len(marks), len(starts)))
    for own, row in zip(chosen, scores, strict=True) if clear.any() else ():
        near = -left[own].mean(axis=0)
        near = (near - np.median(near[free])) / (near[free].std() or 1)
        row[:] = windows.means(near * free)
    return [
        {"marked": is_marked, "likeness": round(score, 6) if is_clear else None}
        for is_marked, score, is_clear in zip(
            marked.tolist(), scores.max(axis=0).tolist(), clear.tolist(), strict=True
        )
    ]
