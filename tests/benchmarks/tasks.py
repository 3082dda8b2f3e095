"""Every task and method, with its report, at the usual size and at ten times it.

python tests/benchmarks/tasks.py [tasks] [methods]

The usual case is 20 known and 5 questioned texts of 1,000 words by 5 authors, cut from the
novels of `pan12-i`. Ten times it has ten times as many of both.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import tomli_w

import forensics_core
from forensics_core import Registry, decode
from forensics_core.web.jobs import Job, stored
from timing import CORPORA, FORENSICS, process, show

WORDS, AUTHORS = 1000, 5
TIMES = (1, 10)


def lay_out(folder, times):
    novels = sorted((CORPORA / "pan12-i/known").iterdir(), key=_size, reverse=True)[:AUTHORS]
    for author in novels:
        words = [w for p in sorted(author.iterdir()) for w in decode(p.read_bytes()).text.split()]
        step = (len(words) - WORDS) // (5 * times)
        for number in range(5 * times):
            text = " ".join(words[number * step :][:WORDS])
            place = "questioned" if number % 5 == 0 else f"known/{author.name}"
            for own in (place, f"class/{author.name}")[: 1 + (place == "questioned")]:
                (folder / own).mkdir(parents=True, exist_ok=True)
                (folder / own / f"{author.name}{number}.txt").write_text(text, "utf-8")
    long = "\n".join(path.read_text("utf-8") for path in sorted((folder / "questioned").iterdir()))
    (folder / "long.txt").write_text(long, "utf-8")
    return folder / "known" / novels[0].name


def _size(folder):
    return sum(path.stat().st_size for path in folder.iterdir())


def method_jobs(folder, suspect):
    both = {"known": str(folder / "known"), "questioned": str(folder / "questioned")}
    for method in Registry().components("method"):
        keys = {"task": "attribute", "corpus": both, "methods": method.name}
        if method.name == "lambdag":
            corpus = {**both, "known": str(suspect), "reference": both["known"]}
            keys |= {"task": "verify", "corpus": corpus}
        yield f"`{method.name}`", keys


def task_jobs(folder, suspect):
    known, questioned = str(folder / "known"), str(folder / "questioned")
    both = {"known": known, "questioned": questioned}
    corpora = {
        "attribute": both,
        "evaluate": {"known": known},
        "verify": {"known": str(suspect), "questioned": questioned, "reference": known},
        "distances": {"documents": known},
        "cluster": {"documents": known},
        "rolling": {"known": known, "questioned": str(folder / "long.txt")},
        "reuse": {"questioned": questioned, "sources": known},
        "classroom": {"submissions": str(folder / "class"), "earlier": known},
        "contrast": {"primary": str(suspect), "secondary": questioned},
        "features": both,
    }
    for task, corpus in corpora.items():
        yield f"`{task}`", {"task": task, "corpus": corpus}


def on_page(folder):
    """The job that the page's button starts."""
    (job := Job(folder)).start("run")
    used = os.wait4(stored(folder / "process.json"), 0)[2]
    assert job.status()["state"] == "done", job.status()
    return used.ru_utime + used.ru_stime


def in_python(task, out):
    started = time.process_time()
    forensics_core.run(task, out=out)
    return time.process_time() - started


def costs(task, folder, everywhere):
    (folder / "task.toml").write_text(tomli_w.dumps(task), "utf-8")
    cost = process(FORENSICS, "run", folder / "task.toml", repeats=1)
    if not everywhere:
        return cost.cpu_seconds, cost.megabytes
    inside = min(in_python(task, folder / "out") for _ in range(1 + (cost.cpu_seconds < 2)))
    return cost.cpu_seconds, inside, on_page(folder), cost.megabytes


def table(title, jobs, everywhere):
    rows = {}
    for times in TIMES:
        with tempfile.TemporaryDirectory() as scratch:
            (run := Path(scratch, "run")).mkdir()
            for name, task in jobs(Path(scratch), lay_out(Path(scratch), times)):
                rows.setdefault(name, []).extend(costs(task, run, everywhere))
    kinds = ("command, s", *("Python, s", "page, s") * everywhere, "MiB")
    header = [f"{times}×: {what}" for times in TIMES for what in kinds]
    show(f"{title}, in CPU seconds", ("job", *header), [(name, *row) for name, row in rows.items()])


def main(*parts):
    if not parts or "tasks" in parts:
        table("Every task", task_jobs, everywhere=True)
    if not parts or "methods" in parts:
        table("Every method", method_jobs, everywhere=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
