"""Work in a process of its own. Its state lies in its folder, so it outlives the server."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

CRASHED = (
    "It ended before it had finished. The computer may have run out of memory, or been shut down. "
    "Your files are safe. Try again, with other programs closed or with fewer texts."
)


def store(path: Path, value: Any) -> None:
    """Write JSON so that a reader, or a kill, finds either all of the old or all of the new."""
    with open(draft := path.with_suffix(".draft"), "w", encoding="ascii") as file:
        file.write(json.dumps(value))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def stored(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        return None


@dataclass(frozen=True)
class Job:
    folder: Path

    def start(self, *arguments: str) -> None:
        """Call a function of `worker`. With -P, nothing in the folder can be imported."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for name in ("outcome.json", "progress.json"):
            (self.folder / name).unlink(missing_ok=True)
        with open(self.folder / "log.txt", "ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.worker", *arguments],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        store(self.folder / "process.json", process.pid)

    def status(self) -> dict[str, Any]:
        """`state` is running, done, cancelled, refused (a fault in the input) or failed."""
        alive = self._process()  # Asked first: it may finish between the two questions.
        if outcome := stored(self.folder / "outcome.json"):
            return dict(outcome)
        if alive:
            return {"state": "running", "progress": stored(self.folder / "progress.json")}
        return {"state": "failed", "message": CRASHED}

    def cancel(self) -> None:
        if process := self._process():
            with suppress(psutil.Error):
                for each in (process, *process.children(recursive=True)):
                    each.kill()
            psutil.wait_procs([process], timeout=2)
            if not (outcome := self.folder / "outcome.json").exists():
                store(outcome, {"state": "cancelled"})

    def delete(self) -> None:
        self.cancel()
        shutil.rmtree(self.folder)

    def _process(self) -> Any:
        """A process's number may since have gone to another, but that one works elsewhere."""
        with suppress(psutil.Error, OSError):
            if pid := stored(self.folder / "process.json"):
                process = psutil.Process(pid)
                return process if self.folder.samefile(process.cwd()) else None
        return None
