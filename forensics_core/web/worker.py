"""What a job's process does, in the job's folder. No user's file is parsed in the server."""

import hashlib
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import forensics_core as forensics
from forensics_core.errors import InputError, PluginError
from forensics_core.process import tune
from forensics_core.runtime import Progress, Runtime, collected_warnings, running
from forensics_core.web.jobs import store, stored

OPENING = 90
"""Characters of a text that its row shows."""


def read(progress: Progress) -> dict[str, Any]:
    """An upload's texts into one file, and a row about each into another."""
    request, rows = stored(Path("request.json")), []
    with collected_warnings() as notices:
        documents = forensics.load(request["path"], skip_unreadable=True, **request["reading"])
    with open("texts.txt", "wb") as texts:
        for d in documents:
            # Marks are kept by name, so they survive reading the files in another way.
            mark = hashlib.sha256(d.name.encode(errors="backslashreplace")).hexdigest()[:16]
            span = texts.tell(), texts.write(d.text.encode(errors="backslashreplace"))
            opening = " ".join(d.text[: 10 * OPENING].split())[:OPENING]
            day = d.date.date().isoformat() if d.date else ""
            rows.append((mark, d.name, d.author or "", day, opening, span))
    store(Path("rows.json"), rows)
    columns = sorted({column for document in documents for column in document.columns})
    return {"notices": [(n.kind, n.message) for n in notices], "columns": columns}


def inspect(progress: Progress) -> dict[str, Any]:
    """Each text's words, and the trouble in each role's texts that reading them has not shown."""
    time.sleep(0.5)  # Each change to the marks stops this job, and changes come in quick series.
    request, trouble = stored(Path("request.json")), []
    words = request["words"]
    for role, (path, ids) in request["roles"].items():
        found = forensics.inspect(path, **request["reading"])
        words |= {ids[text.document]: text.words for text in found.documents}
        for notice in found.warnings:
            if notice.kind not in ("unreadable", "passed-over"):
                texts = [ids[name] for name in notice.documents if name in ids]
                trouble.append({**asdict(notice), "role": role, "documents": texts})
    store(Path("../inspected.json"), {"words": words, "trouble": trouble})
    return {}


def run(progress: Progress) -> dict[str, Any]:
    forensics.run("task.toml", out="results", progress=progress)
    return {}


def main(name: str) -> None:
    tune()
    shown = 0.0

    def progress(label: str, done: int, total: int) -> None:
        nonlocal shown
        with suppress(OSError):  # On Windows, the server may have the file open.
            if done >= total:
                Path("progress.json").unlink(missing_ok=True)
            elif time.monotonic() - shown > 0.3:
                store(Path("progress.json"), (label, done, total))
                shown = time.monotonic()

    work = {"read": read, "inspect": inspect, "run": run}[name]
    try:
        with running(Runtime(progress=progress)):
            outcome = {"state": "done", **work(progress)}
    except InputError as error:
        outcome = {"state": "refused", "message": str(error), "key": error.key}
    except MemoryError:
        message = "The computer ran out of memory. Try again with fewer or shorter texts."
        outcome = {"state": "failed", "message": message}
    except Exception as error:
        traceback.print_exc()
        kind = "" if isinstance(error, PluginError) else f"{type(error).__name__}: "
        outcome = {"state": "failed", "message": f"{kind}{error}"}
    store(Path("outcome.json"), outcome)


if __name__ == "__main__":
    main(sys.argv[1])
