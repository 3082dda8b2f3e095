"""The `forensics` command. It parses and prints; the work is in the Python API.

A command imports what it needs when it runs, which keeps `--help` quick.
"""

import gc
import os
import sys
from typing import Any


def main() -> None:
    # Imports and results make many long-lived objects, which the collector would keep revisiting.
    gc.set_threshold(200_000, 50, 50)
    # Idle BLAS threads would spin on the cores that our own threads need next.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    try:
        if sys.argv[1:] in (["--help"], ["-h"]):
            from forensics_core.cli.overview import overview

            print(overview())
        else:
            __getattr__("app")()
    finally:
        gc.freeze()


def __getattr__(name: str) -> Any:
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from forensics_core.cli.root import app

    return app
