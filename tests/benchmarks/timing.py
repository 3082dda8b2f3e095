"""What the benchmarks share: the corpora, clocks for calls and processes, and a printed table."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CORPORA = Path(os.environ.get("FORENSICS_DATA", Path(__file__).parents[3] / "shared")) / "corpora"
FORENSICS = str(Path(sys.executable).with_name("forensics"))


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float
    cpu_seconds: float


def best(function, repeats=3):
    """The least wall time of a call, in seconds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        function()
        times.append(time.perf_counter() - started)
    return min(times)


def process(*command, repeats=3):
    """The wall time and peak memory of the quickest of some runs, each in an empty folder."""
    return min(_once([str(part) for part in command]) for _ in range(repeats))


def _once(command):
    # A child's peak starts at its parent's size, so a small process in between does the waiting.
    waiter = (
        "import resource, subprocess, sys, time\n"
        "started = time.perf_counter()\n"
        "code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)\n"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN)\n"
        "unit = 2**20 if sys.platform == 'darwin' else 2**10\n"
        "seconds = time.perf_counter() - started\n"
        "print(seconds, used.ru_maxrss / unit, used.ru_utime + used.ru_stime)\n"
        "sys.exit(code)"
    )
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-S", "-c", waiter, *command],
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
        )
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def show(title, header, rows):
    """Print a Markdown table."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.3g}" if isinstance(cell, float) and cell < 100 else cell for cell in row)
        print(f"| {' | '.join(f'{c:.0f}' if isinstance(c, float) else str(c) for c in cells)} |")
    sys.stdout.flush()
