"""Measures a method's views side by side, which keeps a few cores busier than one view can."""

from collections.abc import Callable, Sequence

from forensics_core.arrays import Floats, Ints
from forensics_core.distance import views
from forensics_core.distance.views import FittedView
from forensics_core.profiles.batch import Batch
from forensics_core.runtime import current, spread


def each_view(spaces: Sequence[FittedView], batch: Batch, work: Callable[[int], object]) -> None:
    """The work for each view's number, which needs the profiles of this batch."""
    numbers, runtime = range(len(spaces)), current()
    quick = all(len(view.known) <= views.KEPT and not view.slow for view in spaces)
    if quick and runtime.jobs <= len(spaces) // 2 and not runtime.cluster:
        for view in spaces:  # Built first, since views share them.
            view.profiles(batch)
        list(spread(work, numbers))
    else:
        list(map(work, numbers))


def among(spaces: Sequence[FittedView], view: int, symmetric: bool, texts: Ints) -> Floats:
    """One view's distances. Whoever wants its whole matrix will want the other views' too."""
    space = spaces[view]
    if len(texts) == len(space.known) and not space.measured:
        each_view(spaces, space.known, lambda n: spaces[n].among(texts, symmetric=symmetric))
    return space.among(texts, symmetric=symmetric)
