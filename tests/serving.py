"""Starts `forensics serve` in a process of its own, and talks to it as its page does."""

import io
import json
import os
import subprocess
import sys
import time
import zipfile
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from selectolax.lexbor import LexborHTMLParser

from distributions import install
from forensics_core.demo import SAMPLE_TASK
from forensics_core.web.jobs import Job

SAMPLE = SAMPLE_TASK.parent
FORENSICS = [sys.executable, "-c", "from forensics_core.cli import main; main()"]
PLUGIN = '''
import os, signal, time
from pathlib import Path
from typing import Literal
from forensics_core import *
from forensics_core.runtime import tracked

class Tally(Settings):
    """Count the texts."""
    texts: CorpusValue = corpus_key("Any texts.")
    mood: Literal["quick", "wait", "crash", "greedy", "bug"] = setting(
        "What happens.", default="quick", basic=True)
    sizes: int | list[int] | None = setting("Some numbers.", default=None, least=1)
    words: Path | None = None
    names_file: str | None = None

def run(case):
    texts, mood = case.documents("texts"), case.settings.mood
    for _ in tracked(range(1200 * (mood == "wait")), "waiting", 1200):
        if os.path.exists("go"):
            break
        time.sleep(0.1)
    if mood == "crash":
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    if mood in ("greedy", "bug"):
        raise {"greedy": MemoryError, "bug": KeyError}[mood]("lost")
    return Findings({"texts": [[d.name, d.author, d.text] for d in texts]})

def tables(result):
    yield Table("texts", "Texts", ("name", "author", "text"), result["texts"])

@hookimpl
def register_tasks(register):
    register("tally", Task(Tally, run, tables, None, "How many texts are there?"))
'''
"""A third party's task, which can be told to wait or to fail."""


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes

    def texts(self, selector):
        return [" ".join(node.text().split()) for node in LexborHTMLParser(self.body).css(selector)]

    def values(self, selector, attribute="value"):
        return [node.attributes[attribute] for node in LexborHTMLParser(self.body).css(selector)]


class Server:
    def __init__(self, home, *options, **environment):
        self.home, self.root = home, home / "forensics-cases"
        if not (site := home / "site").exists():
            install(site, "forensics-tally", "tally = tally", {"tally": PLUGIN})
        path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
        self.environment = {**os.environ, "PYTHONPATH": path, **environment}
        self.process = subprocess.Popen(
            [*FORENSICS, "serve", "--folder", self.root, *(options or ["--no-browser"])],
            stdout=subprocess.PIPE,
            env=self.environment,
            encoding="utf-8",
            umask=0,
        )
        self.address = self.process.stdout.readline().strip()
        self.port, self.base = urlsplit(self.address).port, urlsplit(self.address).path

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def stop(self):
        self.kill()
        self.stop_jobs()

    def stop_jobs(self):
        for file in self.root.glob("*/*/*/process.json"):
            Job(file.parent).cancel()

    def ask(self, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        answer = Answer(response.status, dict(response.getheaders()), response.read())
        connection.close()
        return answer

    def case(self, files=None, task="tally"):
        case = Case(self, self.ask(self.base, b"").headers["location"])
        case.do("task", value=task)
        if files:
            assert case.upload(files).status == 204
        return case


class Case:
    def __init__(self, server, path):
        self.server, self.path = server, path
        self.folder = server.root / path.split("/")[-2]

    def page(self, below="", until="#go button:not([disabled])"):
        for _ in range(1200):
            answer = self.server.ask(self.path + below)
            if answer.status != 200 or answer.texts(until):
                return answer
            time.sleep(0.1)
        raise TimeoutError(until)

    def upload(self, files):
        files = {name: d.encode() if isinstance(d, str) else d for name, d in files.items()}
        head = json.dumps([[name, len(data)] for name, data in files.items()]).encode()
        return self.server.ask(self.path + "uploads", b"".join([head, b"\n", *files.values()]))

    def do(self, action, fields=(), **more):
        seen = json.loads((self.folder / "case.json").read_bytes())["revision"]
        form = {"do": action, "revision": seen, **dict(fields), **more}
        return self.server.ask(self.path, urlencode(form, doseq=True))

    def run(self, **keys):
        """The results, or else the fault that the page shows."""
        (task,) = self.page().values("[data-saves] [name=task]")
        place = self.do("run", {f"key.{k}": v for k, v in keys.items()}, task=task)
        if "/runs/" in (run := place.headers["location"]):
            run = run.removeprefix(self.path)
            page = self.page(run, until="#report, #stopped")
            if page.texts("#report"):
                return json.loads((self.folder / run / "results/results.json").read_bytes())
            if page.status == 200:
                return page.texts("#fault")[0]
        return self.page().texts("#fault")[0]

    def rows(self, query=""):
        page = self.page(query)
        parts = page.texts("#texts tbody a"), page.values("#texts [data-sends^='do=author']")
        return list(zip(*parts, page.values("#texts option[selected]"), strict=True))


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def files_of(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def findings(results):
    """Without timings, paths and the list of plugins, of which the server has one more."""
    results = json.loads(json.dumps(results), object_hook=lambda part: {**part, "seconds": None})
    task = {**results["provenance"]["task"], "corpus": None}
    return {**results, "provenance": {**results["provenance"], "task": task, "versions": None}}
