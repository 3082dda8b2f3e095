"""Refuses, before any work, a job that the memory or the disk cannot hold."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from forensics_core.documents import Document
from forensics_core.errors import InputError
from forensics_core.runtime import current

SURELY_FITS = 1 << 27
"""Bytes below which nothing is looked up."""
BYTES_PER_CHARACTER = 24
"""Tokenizing takes 13 at its peak, and attribution about as much again."""
_GROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def need_memory(size: int, what: str, remedy: str) -> None:
    if size > SURELY_FITS and size > (free := free_memory()):
        raise InputError(
            f"{what} would need {amount(size)} of memory, and {amount(free)} is free. {remedy}"
        )


def need_text_memory(documents: Iterable[Document]) -> None:
    size = sum(len(document.text) for document in documents)
    remedy = "Use fewer or shorter texts, or a machine with more memory."
    need_memory(BYTES_PER_CHARACTER * size, f"Texts of {size:,} characters", remedy)


def need_matrices(texts: int, held: int, saved: int = 0) -> None:
    """Room for `held` square matrices in memory at once, and for `saved` of them on disk."""
    size, what = 8 * texts * texts, f"The distances among {texts:,} texts"
    if held * size <= SURELY_FITS:
        return
    most = int((free_memory() / (8 * held)) ** 0.5)
    remedy = (
        f"Use at most about {round(most, -2):,} texts{', or fewer methods' if saved > 1 else ''}, "
        "or a machine with more memory. To find each text's nearest ones, use `forensics index`."
    )
    need_memory(held * size, what, remedy)
    if saved and (out := current().out) is not None:
        existing = next(place for place in (out, *out.absolute().parents) if place.exists())
        if saved * size > (free := shutil.disk_usage(existing).free):
            raise InputError(
                f"{what} would need {amount(saved * size)} in '{out}', and {amount(free)} is "
                "free. Make room, or choose another disk with --out."
            )


def free_memory() -> int:
    """The bytes that this process can still take: within the machine, its container and ulimit."""
    import psutil

    process = psutil.Process()
    used, room = process.memory_info(), [psutil.virtual_memory().available]
    if sys.platform == "linux":
        room += [limit - used.rss for limit in _container_limits()]
        if (limit := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            room.append(limit - used.vms)
    return max(int(min(room)), 0)


def amount(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"


def _container_limits() -> Iterator[int]:
    """Of the process's control group and those above it, as Docker and Slurm set them."""
    for line in _read(_MEMBERSHIP).splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers in ("", "memory"):
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            group = Path(path.lstrip("/"))
            limits = (_read(_GROUPS / controllers / g / name) for g in (group, *group.parents))
            yield from (int(limit) for limit in limits if limit.isdecimal())


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace", encoding="utf-8").strip()
    except OSError:
        return ""
