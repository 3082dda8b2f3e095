"""Settings for a process that is ours alone, as the command's and the page's are."""

import gc
import os
import sys
from contextlib import suppress

_MMAP_THRESHOLD, _TRIM_THRESHOLD = -3, -1


def tune() -> None:
    """Call it before numpy is imported."""
    # Imports and results make many long-lived objects, which the collector would keep revisiting.
    gc.set_threshold(200_000, 50, 50)
    # Idle BLAS threads would spin on the cores that our own threads need next.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    # glibc would hand each freed array back to the system, and pay to have the next one zeroed.
    if sys.platform == "linux":
        import ctypes

        with suppress(OSError, AttributeError):  # Another C library.
            for option, size in ((_MMAP_THRESHOLD, 1 << 25), (_TRIM_THRESHOLD, 1 << 27)):
                ctypes.CDLL(None).mallopt(option, size)
