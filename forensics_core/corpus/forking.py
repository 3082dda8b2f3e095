"""`map` on several cores for slow Python code, where a fork is cheap and safe.

The processes share no lock and no queue, only a pipe each, so no signal can leave one waiting.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from forensics_core.documents import Notice
from forensics_core.runtime import current, running, warn

T = TypeVar("T")
R = TypeVar("R")
SLOW = 0.0005
"""Seconds for one item below which sending its result back would take most of the gain."""
WORTHWHILE = 0.1
"""Seconds of work ahead that repay starting processes."""
_TIMED = 3
"""Items in a row that must be slow: one alone may have imported a library."""


def forked(function: Callable[[T], R], items: Sequence[T]) -> Generator[R, None, None]:
    """Starts in this process, and forks once the items have proved slow. Close it after use."""
    seconds = [0.0] * _TIMED
    for done, item in enumerate(items):
        pace, left = min(seconds[-_TIMED:]), len(items) - done
        if pace > SLOW and pace * left > WORTHWHILE and left > 1 and _can_fork():
            yield from _in_processes(function, items[done:])
            return
        start = time.thread_time()
        result = function(item)
        seconds.append(time.thread_time() - start)
        yield result


def _can_fork() -> bool:
    """A lock that another thread holds would stay held in the child. A daemon may have no child."""
    from multiprocessing import current_process

    alone = threading.active_count() == 1 and not current_process().daemon
    return sys.platform == "linux" and current().jobs > 1 and alone


def _in_processes(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    from multiprocessing import get_context

    context, count = get_context("fork"), min(current().jobs, len(items))
    workers: list[tuple[Any, Any]] = []
    try:
        # Python would swallow a Ctrl-C that came in the middle of a fork. Workers never get one.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            for first in range(count):
                results, sink = context.Pipe(duplex=False)
                share = (function, items[first::count], sink)
                (process := context.Process(target=_work, args=share, daemon=True)).start()
                workers.append((process, results))
                sink.close()
        except OSError:
            count = 0  # The system has no process to spare.
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        for number, item in enumerate(items):
            yield _received(workers[number % count][1], function, item) if count else function(item)
    finally:
        for process, results in workers:
            process.kill()
            process.join()
            results.close()


def _received(results: Any, function: Callable[[T], R], item: T) -> R:
    """A worker that failed leaves its items to this process, where the failure can be seen."""
    try:
        result: R
        result, notices = results.recv()
    except (EOFError, OSError):
        return function(item)
    for notice in notices:
        warn(notice.kind, notice.message, notice.documents)
    return result


def _work(function: Callable[[T], R], items: Sequence[T], sink: Any) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        for item in items:
            notices = list[Notice]()
            with running(replace(current(), jobs=1, progress=None, notices=notices)):
                sink.send((function(item), notices))
    finally:
        os._exit(0)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
    os._exit(0)
