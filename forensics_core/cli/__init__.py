"""The `forensics` command. It parses and prints; the work is in the Python API.

A command imports what it needs when it runs, which keeps `--help` quick.
"""

import gc
import os
import sys
from contextlib import suppress
from typing import Any


def main() -> None:
    # Imports and results make many long-lived objects, which the collector would keep revisiting.
    gc.set_threshold(200_000, 50, 50)
    # Idle BLAS threads would spin on the cores that our own threads need next.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    _keep_freed_memory()
    try:
        if sys.argv[1:] in (["--help"], ["-h"]):
            from forensics_core.cli.overview import overview

            print(overview())
        else:
            __getattr__("app")()
    finally:
        gc.freeze()


def _keep_freed_memory() -> None:
    """glibc would hand each freed array back to the system, and pay to have the next one zeroed."""
    if sys.platform == "linux":
        import ctypes

        mmap_threshold, trim_threshold = -3, -1
        with suppress(OSError, AttributeError):  # Another C library.
            for option, size in ((mmap_threshold, 1 << 25), (trim_threshold, 1 << 27)):
                ctypes.CDLL(None).mallopt(option, size)


def __getattr__(name: str) -> Any:
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from forensics_core.cli.root import app

    return app
