"""The `forensics` command. It parses and prints; the work is in the Python API.

A command imports what it needs when it runs, which keeps `--help` quick.
"""

import gc
import sys
from typing import Any

from forensics_core.process import tune


def main() -> None:
    tune()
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
