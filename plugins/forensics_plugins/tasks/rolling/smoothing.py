"""The likeliest author of each window, given that authors do not change at every step."""

import numpy as np

from forensics_core import Bools, Floats, Ints

SWITCH = 2.0
"""What a change of author costs, in units of the noise of a window's scores."""


def smoothed(scores: Floats, per_window: float, seams: Floats) -> Ints:
    """Viterbi's path through the scores of windows, of which `per_window` steps make one length.

    `seams` are where the text changes its voice, counted in windows. A change is free there.
    """
    lag = min(max(round(per_window), 1), len(scores) - 1)
    usable = np.isfinite(scores).all(axis=0)
    if not lag or usable.sum() < 2:
        return _path(scores, 0)
    # Windows that share no words differ by their noise, except at the few true changes.
    jumps = scores[lag:, usable] - scores[:-lag, usable]
    noise = np.median(jumps.std(axis=1, ddof=1)) / np.sqrt(2)
    # Overlapping windows repeat their evidence, so a change must cost that many times more.
    fees = np.full(len(scores) - 1, SWITCH * noise * max(per_window, 1))
    fees[np.ceil(seams).astype(np.int64) - 1] = 0
    # A window across a seam goes to whichever author is more distinctive, so it counts for less.
    clearance = np.abs(np.arange(len(scores))[:, None] - seams).min(axis=1, initial=np.inf)
    path = _path(scores * np.clip(2 * clearance / per_window, 0.01, 1)[:, None] ** 2, fees)
    # Twice the noise is about the standard deviation of one author's lead over another.
    return _relocated(path, scores, 2 * noise, lag, fees == 0)


def _relocated(path: Ints, scores: Floats, noise: float, lag: int, seams: Bools) -> Ints:
    """The path with each change moved, across windows that favour neither side, to a clear step.

    Known texts stand for only part of an author's range, so the point at which two authors' scores
    cross can be far off. The step is Wilcoxon's change point of the lead of one over the other.
    """
    path, edges = path.copy(), [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    for number in range(1, len(edges) - 1):
        first, at, stop = edges[number - 1 : number + 2]
        before, after = path[at - 1], path[at]
        lead = scores[first:stop, after] - scores[first:stop, before]
        if seams[at - 1] or not np.isfinite(lead).all():
            continue
        cuts, own, totals = np.arange(1, len(lead)), at - first, np.cumsum(lead)[:-1]
        ranks = lead.argsort().argsort() - (len(lead) - 1) / 2
        steps = -np.cumsum(ranks)[:-1] / np.sqrt(cuts * (len(lead) - cuts))
        undecided = np.abs(totals - totals[own - 1]) <= noise * np.abs(cuts - own)
        best = int(cuts[np.where(undecided, steps, -np.inf).argmax()])
        if abs(best - own) > lag:
            edges[number] = first + best
            path[first : first + best], path[first + best : stop] = before, after
    return path


def lasting(flags: Bools, per_window: float) -> Bools:
    """The flags without runs, of either value, that last no longer than a window."""
    kept: Bools = _path(np.column_stack([~flags, flags]) * 1.0, per_window / 2 + 0.01) == 1
    return kept


def bounds(scores: Floats, path: Ints, middles: Ints) -> Ints:
    """The word between each two windows' middles at which their authors' scores would cross."""
    found: Ints = (middles[:-1] + middles[1:] + 1) // 2
    for row in np.flatnonzero(np.diff(path)).tolist():
        lead, lag = scores[row : row + 2, path[row]] - scores[row : row + 2, path[row + 1]]
        share = np.clip(lead / (lead - lag), 0, 1) if 0 < lead - lag < np.inf else 0.5
        found[row] = middles[row] + 1 + round(share * (middles[row + 1] - middles[row] - 1))
    return found


def _path(scores: Floats, fee: float | Floats) -> Ints:
    """The choice for each row with the highest total, less a fee for each change."""
    totals, fees = scores.copy(), np.broadcast_to(fee, len(scores) - 1)
    for row in range(1, len(scores)):
        totals[row] += np.maximum(totals[row - 1], totals[row - 1].max() - fees[row - 1])
    path: Ints = totals.argmax(axis=1)
    for row in reversed(range(len(scores) - 1)):
        if totals[row, path[row + 1]] > totals[row].max() - fees[row]:
            path[row] = path[row + 1]
    return path
