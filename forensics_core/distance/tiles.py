"""Fills a block of distances tile by tile, so that the memory besides the block is bounded."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.distance.capacity import need_memory
from forensics_core.distance.resuming import Journal
from forensics_core.errors import PluginError, blame
from forensics_core.profiles.texts import take
from forensics_core.protocols import Measure, Profiles
from forensics_core.runtime import current, spread, tracked, warn

LARGE = 2560
"""The side of a tile for a measure that uses the cores itself."""
SMALL, AT_LEAST = 64, 128
"""For other measures: the largest side, and about how many tiles a block is cut into."""
COLUMNS = 16
"""About how many tiles, where each has all the rows."""
STRIP = 128
WORTH_PROCESSES = 2.0
"""Seconds of work left that repay the start of worker processes."""

Tile = tuple[slice, slice]


@dataclass(frozen=True)
class Side:
    """The rows or the columns of a block."""

    profiles: Profiles
    names: Sequence[str]

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, part: slice) -> "Side":
        return Side(take(self.profiles, np.arange(*part.indices(len(self)))), self.names[part])


@dataclass(frozen=True)
class Job:
    """One tile's work, complete in itself so that it can go to another process."""

    measure: Measure
    title: str
    rows: Side
    columns: Side
    distribution: str | None = None
    """The package that provides the measure."""

    def __call__(self) -> Floats:
        rows, columns = self.rows, self.columns
        try:
            with blame(self.title, self._pair):
                block = np.asarray(self.measure.block(rows.profiles, columns.profiles))
                if block.shape != (len(rows), len(columns)):
                    raise ValueError(f"its block has the shape {block.shape}")
                if not np.isfinite(block).all():
                    raise ValueError("a distance is not a finite number")
                return block
        except PluginError:
            for half in self._halves():  # Narrow the failure down to one pair of documents.
                half()
            raise

    @property
    def _pair(self) -> str:
        alone = len(self.rows) == len(self.columns) == 1
        return f"'{self.rows.names[0]}' and '{self.columns.names[0]}'" if alone else ""

    def _halves(self) -> list["Job"]:
        rows, columns = self.rows, self.columns
        if len(rows) > 1:
            sides = [(rows[: len(rows) // 2], columns), (rows[len(rows) // 2 :], columns)]
        elif len(columns) > 1:
            sides = [(rows, columns[: len(columns) // 2]), (rows, columns[len(columns) // 2 :])]
        else:
            sides = []
        return [replace(self, rows=down, columns=across) for down, across in sides]


def fill(job: Job, label: str, identity: Callable[[], object], out: Floats | None = None) -> Floats:
    """The whole block. `identity` gives all that its distances depend on, for resuming."""
    height, width = len(job.rows), len(job.columns)
    if out is None:
        what = f"The distances from {height:,} texts to {width:,}"
        need_memory(8 * height * width, what, "Use fewer texts, or `forensics index`.")
    tiling, journals = Tiling(job), current().journals
    quick = job.measure.workers == "own"
    if quick and len(tiling.tiles) == 1 and out is None:
        return np.array(tiling.part(0)(), np.float64, copy=None)
    matrix = np.empty((height, width)) if out is None else out
    journal = Journal(journals, identity, tiling.sizes) if journals and not quick else None
    done = _resumed(tiling, journal, matrix, label) if journal else set()
    left = [number for number in range(len(tiling.tiles)) if number not in done]
    for number, block in tracked(_computed(tiling, left), label, len(left)):
        tiling.place(number, block, matrix)
        if journal:
            journal.record(number, block)
    return matrix


@dataclass(frozen=True)
class Tiling:
    """A block cut into numbered tiles, the same however and wherever they are computed."""

    job: Job

    @property
    def mirrored(self) -> bool:
        job = self.job
        return job.rows is job.columns and job.measure.symmetric and not self._in_columns

    @property
    def _in_columns(self) -> bool:
        return self.job.measure.workers == "columns"

    @cached_property
    def tiles(self) -> list[Tile]:
        height, width = len(self.job.rows), len(self.job.columns)
        own = self.job.measure.workers == "own"
        side = LARGE if own else min(max(isqrt(height * width // AT_LEAST), 1), SMALL)
        tall, wide = (LARGE, min(-(-width // COLUMNS), SMALL)) if self._in_columns else (side, side)
        return [
            (slice(top, min(top + tall, height)), slice(left, min(left + wide, width)))
            for top in range(0, height, tall)
            for left in range(top if self.mirrored else 0, width, max(wide, 1))
        ]

    @property
    def sizes(self) -> list[int]:
        return [(a.stop - a.start) * (b.stop - b.start) for a, b in self.tiles]

    def part(self, number: int) -> Job:
        job, (down, across) = self.job, self.tiles[number]
        rows = job.rows[down]
        columns = rows if job.rows is job.columns and down == across else job.columns[across]
        return replace(job, rows=rows, columns=columns)

    def place(self, number: int, block: Floats, matrix: Floats) -> None:
        down, across = self.tiles[number]
        matrix[down, across] = block = block.reshape(down.stop - down.start, -1)
        if self.mirrored and down != across:
            matrix[across, down] = block.T


def symmetrize(matrix: Floats) -> None:
    """Average a square matrix with its transpose in place, which numpy would do through a copy."""
    for top in range(0, len(matrix), STRIP):
        strip = slice(top, top + STRIP)
        mean = (matrix[strip, top:] + matrix[top:, strip].T) / 2
        matrix[strip, top:], matrix[top:, strip] = mean, mean.T


def _resumed(tiling: Tiling, journal: Journal, matrix: Floats, label: str) -> set[int]:
    """Put an interrupted run's tiles in place, and return their numbers."""
    done = set()
    for number, cells in journal.replay():
        tiling.place(number, cells, matrix)
        done.add(number)
    if not done:
        return done
    # Code or a word list can be edited with no change of version, so one tile is computed again.
    if not np.array_equal(tiling.part(last := max(done))(), matrix[tiling.tiles[last]]):
        journal.discard()
        return set()
    print(f"{label}: resuming with {len(done)} of {len(tiling.tiles)} tiles done.", file=sys.stderr)
    return done


def _computed(tiling: Tiling, numbers: list[int]) -> Iterator[tuple[int, Floats]]:
    workers, cluster = tiling.job.measure.workers, current().cluster
    jobs = map(tiling.part, numbers)
    if cluster and numbers and (workers != "own" or len(numbers) > 1):
        return cluster.blocks(zip(numbers, jobs, strict=True))
    if workers == "own":
        blocks: Iterator[Floats] = (job() for job in jobs)
    elif workers in ("threads", "columns"):
        blocks = spread(lambda number: tiling.part(number)(), numbers)
    else:
        blocks = _in_processes(tiling, numbers)
    return zip(numbers, blocks, strict=True)


def _in_processes(tiling: Tiling, numbers: list[int]) -> Iterator[Floats]:
    """Start here, and move to other processes once the rest proves long enough to pay for them."""
    started, workers, done = time.perf_counter(), current().jobs, 0
    while done < len(numbers):
        yield tiling.part(numbers[done])()
        done += 1
        left = (time.perf_counter() - started) / done * (len(numbers) - done)
        if workers > 1 and left > WORTH_PROCESSES:
            for block in _elsewhere(map(tiling.part, numbers[done:]), tiling.job.title, workers):
                yield block
                done += 1
            workers = 1


def _elsewhere(jobs: Iterator[Job], title: str, workers: int) -> Iterator[Floats]:
    """The jobs' blocks from other processes; fewer or none if the jobs cannot get there."""
    from concurrent.futures import BrokenExecutor
    from pickle import PicklingError

    from joblib import Parallel, delayed
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    parallel = Parallel(workers, return_as="generator", max_nbytes=None)
    try:
        yield from parallel(delayed(job)() for job in jobs)
    except TerminatedWorkerError:
        raise PluginError(
            f"A process that ran the {title} crashed or was killed, perhaps for lack of memory. "
            "Try fewer --jobs."
        ) from None
    except (PicklingError, BrokenExecutor):
        warn(
            "plugin",
            f"The {title} ran on one core: it holds something that cannot be sent to another "
            "process, such as a cache, a lock or an open file.",
        )
