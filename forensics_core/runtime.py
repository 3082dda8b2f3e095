"""How a run is carried out, as opposed to what it asks: threads, progress and warnings."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

from forensics_core.documents import Notice

if TYPE_CHECKING:
    from forensics_core.distance.remote import Cluster
    from forensics_core.distance.resuming import Journals

T = TypeVar("T")
R = TypeVar("R")
Progress = Callable[[str, int, int], None]
"""Called with what is being done, the steps finished and the steps in all."""


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Runtime:
    """Settings that never change an answer, and the place where warnings gather."""

    jobs: int = field(default_factory=cores)
    progress: Progress | None = None
    notices: list[Notice] | None = None
    out: Path | None = None
    journals: "Journals | None" = None
    cluster: "Cluster | None" = None
    report: bool = False
    caches: "WeakSet[Any]" = field(default_factory=WeakSet)
    """Emptied when the run ends. They refer back to their owners, so they would linger."""


_CURRENT: ContextVar[Runtime | None] = ContextVar("runtime", default=None)


def current() -> Runtime:
    return _CURRENT.get() or Runtime()


@contextmanager
def running(runtime: Runtime) -> Iterator[None]:
    token = _CURRENT.set(runtime)
    try:
        yield
    finally:
        _CURRENT.reset(token)


@contextmanager
def collected_warnings() -> Iterator[list[Notice]]:
    """Work that shows no progress, and whose warnings go to this list and not to the result."""
    notices: list[Notice] = []
    with running(replace(current(), progress=None, notices=notices)):
        yield notices


def warn(kind: str, message: str, documents: Iterable[str] = ()) -> None:
    """Add an entry to the result's `warnings`, once. Outside a run it is a Python warning."""
    notices, notice = current().notices, Notice(kind, message, tuple(documents))
    if notices is None:
        import warnings

        warnings.warn(message, stacklevel=2)
    else:
        notices.append(notice)


def tracked(items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """The items, moving a progress bar as each is finished."""
    progress = current().progress
    for done, item in enumerate(items, 1):
        yield item
        if progress:
            progress(label, done, total)


def spread(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map` on the run's threads, in order and only a few items ahead of the consumer.

    It pays where the function releases the GIL. Within a worker it is a plain `map`.
    """
    runtime = current()
    if runtime.jobs == 1 or len(items) < 2:
        yield from map(function, items)
        return
    inner = replace(runtime, jobs=1, progress=None)
    pool = ThreadPoolExecutor(runtime.jobs, initializer=_CURRENT.set, initargs=(inner,))
    waiting: deque[Future[R]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > 4 * runtime.jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
