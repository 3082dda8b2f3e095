"""Follows one text from start to end, with known authors or with none."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from forensics_core import Answer, Bools, Floats, Ints, Method, distance_matrix, warn
from forensics_plugins.tasks.rolling.smoothing import bounds, lasting, smoothed
from forensics_plugins.tasks.rolling.voices import Voices, residuals, voices
from forensics_plugins.tasks.rolling.windows import BLOCK, Windows

Entry = dict[str, Any]
OWN = ("author", "reason", "margin", "scores", "against_runner_up", "against_outsider")
"""What a window keeps of its own answer."""


@dataclass(frozen=True)
class Course:
    """What one method found in one text, as `results.json` holds it."""

    verdict: Entry
    segments: list[Entry]
    stretches: list[Entry]

    @property
    def changes(self) -> list[Entry]:
        key = "author" if "author" in self.stretches[0] else "cluster"
        return [
            {
                "document": after["document"],
                "at": after["start"],
                "word": after["word_start"],
                "before": before[key],
                "after": after[key],
            }
            for before, after in pairwise(self.stretches)
        ]


def among_blocks(method: Method, windows: Windows) -> Floats:
    """The residual distances among a text's blocks, with the method fitted on those alone."""
    blocks = windows.cut(windows.blocks[:-1], windows.blocks[1:])
    return residuals(distance_matrix(method, blocks, symmetric=True))


def by_authors(
    windows: Windows,
    authors: list[str],
    own: list[Answer],
    seams: Ints,
    smooth: bool,
    open_set: bool,
) -> Course:
    """From each window's own answer, and the words at which the text changes its voice."""
    scores = np.array([[a["scores"].get(author, -np.inf) for author in authors] for a in own])
    per_window = windows.size / windows.step
    seams = seams[(seams > windows.middles[0]) & (seams <= windows.middles[-1])]
    counted = np.interp(seams, windows.middles, np.arange(len(scores)))
    path = smoothed(scores, per_window, counted) if smooth else scores.argmax(axis=1)
    segments = []
    for place, answer, number in zip(windows.places(), own, path.tolist(), strict=True):
        segment = {**place, "best": authors[number], "alone": answer["best"]}
        segment.update({key: answer[key] for key in OWN})
        if segment["best"] != segment["alone"]:
            reason = answer["reason"] or "by itself it is nearer another candidate"
            segment.update(author=None, reason=reason)
        segments.append(segment)
    named = np.array([segment["author"] is not None for segment in segments])
    # In a closed set, windows that disagree with their neighbours point to no stranger.
    owned = named if open_set else np.array([answer["author"] is not None for answer in own])
    owned = lasting(owned, per_window) if smooth else owned
    places = np.searchsorted(windows.middles, seams)
    labels = np.where(owned, path, -1 - _divisions(owned, path, places, per_window))
    between = np.concatenate([[0], bounds(scores, path, windows.middles), [windows.words]])
    between[places] = seams
    stretches = []
    for run, place in windows.stretches(labels, between):
        best = authors[np.bincount(path[run]).argmax()]
        author = best if labels[run.start] >= 0 and named[run].any() else None
        facts = {"windows": len(named[run]), "named": float(named[run].mean())}
        stretches.append({**place, "best": best, "author": author, **facts})
    count = len({stretch["author"] for stretch in stretches} - {None})
    return Course({"document": windows.name, "voices": count}, segments, stretches)


def _divisions(owned: Bools, path: Ints, seams: Ints, per_window: float) -> Ints:
    """For each window, how often unnamed text has changed both voice and nearest author so far."""
    reach, changes = int(np.ceil(per_window)), np.zeros(len(path), np.int64)
    for at in seams.tolist():
        changes[at] = path[at - 1] != path[at] and not owned[max(at - reach, 0) : at + reach].any()
    return np.cumsum(changes)


def seams_of(windows: Windows, left: Floats, contrast: float) -> Ints:
    """The words at which `by_itself` finds a change."""
    labels = _voices(windows, left, contrast, None).labels
    return windows.blocks[np.flatnonzero(np.diff(labels)) + 1]


def nearest_miss(windows: Windows, left: Floats) -> Entry | None:
    """The best division into two voices, for a text in which no change was found."""
    found = _voices(windows, left, np.inf, 2)
    if not len(words := windows.blocks[np.flatnonzero(np.diff(found.labels)) + 1].tolist()):
        return None
    changes = [{"at": int(windows.characters[word]), "word": word} for word in words]
    return {"contrast": found.contrast, "changes": changes}


def _voices(windows: Windows, left: Floats, contrast: float, count: int | None) -> Voices:
    block = windows.words / len(left)
    # Shorter blocks show less of an author and of a topic alike.
    gain = (BLOCK / block) ** (1 / 6)
    found = voices(left, round(windows.size / block), contrast / gain, count)
    return replace(found, contrast=found.contrast and round(found.contrast * gain, 6))


def by_itself(windows: Windows, left: Floats, contrast: float, count: int | None) -> Course:
    """From `among_blocks`."""
    found = _voices(windows, left, contrast, count)
    labels, seen = found.labels, int(found.labels.max()) + 1
    if not found.tested or seen < (count or 0):
        message = (
            f"'{windows.name}' has {windows.words:,} words: too few to tell {count or 'its'} "
            f"voices apart with a window of {windows.size:,}. Take a smaller window."
        )
        warn("short", message, [windows.name])
    held = labels[np.searchsorted(windows.blocks, windows.middles, "right") - 1].tolist()
    strangeness = np.round(windows.means(found.strangeness), 6).tolist()
    segments = [
        {**place, "cluster": label + 1, "flagged": label > 0, "strangeness": strange}
        for place, label, strange in zip(windows.places(), held, strangeness, strict=True)
    ]
    stretches = [
        {
            **place,
            "cluster": int(labels[run.start]) + 1,
            "flagged": bool(labels[run.start]),
            "strangeness": round(float(found.strangeness[run].mean()), 6),
        }
        for run, place in windows.stretches(labels, windows.blocks)
    ]
    verdict = {
        "document": windows.name,
        "voices": seen if found.tested else None,
        "contrast": found.contrast,
    }
    return Course(verdict, segments, stretches)
