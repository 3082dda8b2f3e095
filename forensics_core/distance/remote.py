"""Runs tiles on the workers of a dask.distributed scheduler.

A tile travels with all that it needs, so the scheduler can hand a dead worker's tiles to another.
"""

import logging
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from forensics_core.arrays import Floats
from forensics_core.errors import ClusterError, InputError, PluginError
from forensics_core.registry.registry import DISTRIBUTION
from forensics_core.runtime import Runtime, running

if TYPE_CHECKING:
    from forensics_core.distance.tiles import Job

CONNECT_SECONDS = 10.0
WORKER_SECONDS = 60.0
"""How long a run waits while the scheduler has no worker."""
_POLL_SECONDS = 1.0
_AHEAD = 3
"""Tiles sent for each of the workers' threads."""
_ADDRESS = re.compile(r"((tcp|tls)://)?(\[[0-9a-fA-F:.]+\]|[\w.-]+):\d{1,5}")
_AGAIN = "run the same command again"


@dataclass(frozen=True)
class Cluster:
    client: Any
    address: str

    def blocks(self, jobs: Iterable[tuple[int, "Job"]]) -> Iterator[tuple[int, Floats]]:
        """Each job's number and block, as they finish. Only a few are on their way at a time."""
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        try:
            yield from self._blocks(iter(jobs))
        except KilledWorker:
            raise ClusterError(
                f"One tile ended several workers of {self.address} in turn, as happens when they "
                f"lack memory. See their logs, raise their --memory-limit, and {_AGAIN}."
            ) from None
        except ClusterError:
            raise
        except Exception as error:
            if self.client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise ClusterError(
                f"Lost the scheduler at {self.address}. Start it and {_AGAIN}."
            ) from error

    def _blocks(self, jobs: Iterator[tuple[int, "Job"]]) -> Iterator[tuple[int, Floats]]:
        pending, finished = dict[Any, int](), SimpleQueue[Any]()
        threads, counted = self._threads(), time.monotonic()
        while True:
            if time.monotonic() - counted > _POLL_SECONDS:
                threads, counted = self._threads(), time.monotonic()
            for number, job in islice(jobs, max(_AHEAD * threads - len(pending), 0)):
                pending[future := self._submit(job)] = number
                future.add_done_callback(finished.put)
            if not pending:
                return
            try:
                future = finished.get(timeout=_POLL_SECONDS)
                block = future.result(WORKER_SECONDS)
            except Empty:  # Time to see whether any worker is left.
                continue
            except TimeoutError:  # Its worker died with the block, and none has made it again yet.
                finished.put(future)
                continue
            yield pending.pop(future), block

    def _submit(self, job: "Job") -> Any:
        import cloudpickle

        try:
            parcel = cloudpickle.dumps(job)
        except Exception as error:
            raise PluginError(
                f"The {job.title} cannot be sent to a worker: {error}. Run without --scheduler."
            ) from error
        return self.client.submit(tile, parcel, _releases(job), _libraries(job), pure=False)

    def _threads(self) -> int:
        deadline = time.monotonic() + WORKER_SECONDS
        while not (threads := sum(self.client.nthreads().values())):
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"The scheduler at {self.address} has had no worker for {WORKER_SECONDS:.0f} "
                    f"seconds. Start one with `dask worker {self.address}` and {_AGAIN}."
                )
            time.sleep(_POLL_SECONDS / 10)
        return int(threads)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    if not _ADDRESS.fullmatch(address := address.strip().rstrip("/")):
        raise InputError(
            f"--scheduler '{address}' is not an address. Write it as the scheduler prints it, "
            "such as tcp://127.0.0.1:8786."
        )
    try:
        import dask.config
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs dask.distributed. In the clone: pip install '.[cluster]'"
        ) from None
    # Texts are meant to travel inside the tasks, which dask would otherwise advise against.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}), _quiet():
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(
                f"Cannot reach a scheduler at {address}: {str(error).rstrip('.')}. "
                "Check the address, or start one with `dask scheduler`."
            ) from None
        try:
            yield Cluster(client, address)
        finally:
            client.close()


def tile(parcel: bytes, releases: dict[str, str], libraries: dict[str, str]) -> Floats:
    """What a worker runs. Another release of a compressor, say, would give other distances."""
    import cloudpickle

    _agree(releases, {name: _version(name) for name in releases})
    job: Job = cloudpickle.loads(parcel)
    _agree(libraries, _libraries(job))
    with running(Runtime(jobs=1)):
        return job()


def _releases(job: "Job") -> dict[str, str]:
    """Of this product, and of the package that provides the measure."""
    names = {DISTRIBUTION, job.distribution or DISTRIBUTION}
    return {name: _version(name) for name in names}


def _libraries(job: "Job") -> dict[str, str]:
    """As the measure and its parts report them, on the machine where this runs."""
    parts = (job.measure, *getattr(job.measure, "__dict__", {}).values())
    return {k: v for part in parts for k, v in getattr(part, "versions", {}).items()}


def _agree(here: dict[str, str], there: dict[str, str]) -> None:
    for name, version in here.items():
        if there.get(name) != version:
            raise InputError(
                f"This machine has {name} {version} and a worker has {there.get(name)}, so their "
                "distances could differ. Install the same version everywhere."
            )


@cache
def _version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return "none"


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks of its own for the failures that are reported here in one message."""
    with ExitStack() as restore:
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        yield
