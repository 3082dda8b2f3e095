"""A case as a folder: `case.json`, the uploads as they came, the runs, and a cache."""

import hashlib
import json
import secrets
import shutil
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from forensics_core.corpus.listing import FENCE
from forensics_core.errors import InputError
from forensics_core.ledger import inside
from forensics_core.names import count
from forensics_core.protocols import Task
from forensics_core.registry.registry import Registry
from forensics_core.runtime import cores
from forensics_core.settings import Setting, Settings, fields_of
from forensics_core.web import forms
from forensics_core.web.jobs import Job, store, stored

FORMAT_VERSION = 1
LEFT_OUT = "-"


class Text(NamedTuple):
    id: str
    upload: str
    name: str
    author: str
    author_as_read: str
    day: str
    opening: str
    span: tuple[int, int]
    role: str


def now() -> str:
    return datetime.now().isoformat(" ", "minutes")


class CaseFolder:
    def __init__(self, path: Path, registry: Registry, tasks: dict[str, Task]) -> None:
        """`tasks` are those that can be asked, by name."""
        self.path, self.registry, self.tasks = path, registry, tasks
        try:
            self.data: dict[str, Any] = json.loads((path / "case.json").read_bytes())
            if self.data["format_version"] > FORMAT_VERSION:
                raise InputError("a newer release wrote it")
            # A case may have come from someone else, and these become paths.
            for upload in self.data["uploads"].values():
                inside(path, upload["path"])
            if not all(map(str.isdecimal, self.data["uploads"] | self.data["runs"])):
                raise InputError("its uploads and runs are not numbered")
        except (ValueError, TypeError, KeyError, AttributeError, PermissionError) as error:
            raise InputError(
                f"Cannot open the case in '{path}' ({error}). Upgrade, or restore it from a copy."
            ) from None

    @staticmethod
    def create(root: Path) -> Path:
        """The folder's name tells nothing, since other users may be able to list it."""
        (path := root / f"{now()[:10]}-{secrets.token_hex(3)}").mkdir(0o700)
        empty: Any = {key: {} for key in ("uploads", "runs", "roles", "authors", "settings")}
        about = {"name": "", "created": now(), "task": "", "revision": 0, "last_upload": 0}
        store(path / "case.json", {"format_version": FORMAT_VERSION, **about, **empty})
        return path

    def save(self) -> None:
        store(self.path / "case.json", self.data)

    @property
    def name(self) -> str:
        return str(self.data["name"] or f"Case of {self.data['created']}")

    @property
    def task(self) -> str:
        return str(self.data["task"] if self.data["task"] in self.tasks else next(iter(self.tasks)))

    @property
    def settings(self) -> type[Settings]:
        return self.tasks[self.task].settings

    @cached_property
    def roles(self) -> dict[str, Setting]:
        return {name: field for name, field in fields_of(self.settings).items() if field.corpus}

    @cached_property
    def reading(self) -> dict[str, Any]:
        return forms.keys(forms.reading(self.data.get("reading", {})), self.registry)

    @cached_property
    def uploads(self) -> dict[str, Any]:
        return {n: upload for n, upload in self.data["uploads"].items() if "removed" not in upload}

    def add(self, name: str, top: list[Path]) -> None:
        """Move in a corpus. A file or folder that is called as a role starts with that role."""
        self.data["last_upload"] += 1
        number, loose = str(self.data["last_upload"]), bool(top[1:] and not name)
        shutil.rmtree(home := self.path / "uploads" / number, ignore_errors=True)
        label = name or top[0].name + f" and {count(len(top) - 1, 'other')}" * loose
        # A task file's paths lose the spaces at their ends, and may hold no control character.
        place = "texts" if loose else " ".join(label.split()).rstrip(". ") or "texts"
        (home / place if name or loose else home).mkdir(parents=True)
        (home / FENCE).touch()
        for path in top:
            path.rename(home / place / path.name if name or loose else home / place)
        about = {"label": label, "path": f"uploads/{number}/{place}", "loose": loose}
        self.data["uploads"][number] = about
        self.data["roles"][number] = [] if loose else [Path(label).stem.casefold()]

    def tidy(self) -> None:
        """Delete the removed uploads that no run needs to be repeated."""
        needed = {number for run in self.data["runs"].values() for number in run["uploads"]}
        for number in self.data["uploads"].keys() - self.uploads.keys() - needed:
            shutil.rmtree(self.path / "uploads" / number, ignore_errors=True)
            del self.data["uploads"][number]

    def cached(self, kind: str, request: Any) -> Job:
        """The job for this request. One for an earlier request is stopped and cleared away."""
        whole = json.dumps([request, self.reading, list(map(vars, self.registry.providers))])
        folder = self.path / "cache" / f"{kind}-{hashlib.sha256(whole.encode()).hexdigest()[:16]}"
        self.forget(kind, but=folder)
        return Job(folder)

    def forget(self, kind: str, but: Path | None = None) -> None:
        for stale in {*self.path.glob(f"cache/{kind}-*")} - {but}:
            Job(stale).delete()

    def forget_inspection(self) -> None:
        self.forget("inspect")
        (self.path / "cache/inspected.json").unlink(missing_ok=True)

    @cached_property
    def readings(self) -> dict[str, dict[str, Any]]:
        """How far each upload has been read. One is read at a time for each core."""
        found: dict[str, dict[str, Any]] = {}
        for number, upload in self.uploads.items():
            job = self.cached(f"read-{number}", request := {"path": f"../../{upload['path']}"})
            if not job.folder.exists():
                if sum(other["state"] == "running" for other in found.values()) >= cores():
                    found[number] = {"state": "running"}
                    continue
                job.folder.mkdir(parents=True)
                store(job.folder / "request.json", {**request, "reading": self.reading})
                job.start("read")
            found[number] = {**job.status(), "folder": job.folder}
        return found

    @property
    def unread(self) -> bool:
        return any(reading["state"] == "running" for reading in self.readings.values())

    @cached_property
    def texts(self) -> list[Text]:
        texts, authors = [], self.data["authors"]
        for number, reading in self.readings.items():
            rows = _rows(reading["folder"]) if reading["state"] == "done" else ()
            for mark, name, as_read, day, opening, span in rows:
                author = authors.get(key := f"{number}-{mark}", as_read)
                role = self.marked(key, number) or self._unmarked[bool(author)]
                texts.append(Text(key, number, name, author, as_read, day, opening, span, role))
        return texts

    @cached_property
    def inspected(self) -> dict[str, Any]:
        """The last findings of `inspect`. They stay in sight while it looks again."""
        return stored(self.path / "cache/inspected.json") or {"words": {}, "trouble": []}

    def length(self, texts: list[Text]) -> int | None:
        words = [self.inspected["words"].get(text.id) for text in texts]
        return None if None in words else sum(words)

    def marked(self, *keys: str) -> str:
        """The latest mark that means something to this task. Other tasks' marks are kept."""
        marks = [mark for key in keys for mark in self.data["roles"].get(key, ())]
        if own := [mark for mark in marks if mark in self.roles or mark == LEFT_OUT]:
            return str(own[0])
        return LEFT_OUT if len(self.roles) > 1 and self._all_roles.intersection(marks) else ""

    def mark(self, keys: Iterable[str], role: str | None) -> None:
        if role not in (*self.roles, LEFT_OUT, None):
            raise InputError("The question was changed in another tab. Mark the texts again.")
        for key in keys:
            earlier = self.data["roles"].pop(key, ())
            kept = [mark for mark in earlier if mark not in (*self.roles, LEFT_OUT)]
            self.data["roles"][key] = [role, *kept] if role else kept

    @cached_property
    def _all_roles(self) -> set[str]:
        return roles_of(self.tasks)

    @cached_property
    def _unmarked(self) -> list[str]:
        """The role of a text without an author, and with one, where the task leaves no doubt."""
        needed = [field for field in self.roles.values() if field.required]
        fitting = ([f for f in needed if len(needed) == 1 or f.labelled == by] for by in (0, 1))
        return [some[0].name if len(some) == 1 else LEFT_OUT for some in fitting]

    def content(self, text: Text, most: int) -> str:
        with open(self.readings[text.upload]["folder"] / "texts.txt", "rb") as file:
            file.seek(text.span[0])
            return file.read(min(most, text.span[1])).decode(errors="ignore")


def roles_of(tasks: dict[str, Task]) -> set[str]:
    return {name for t in tasks.values() for name, f in fields_of(t.settings).items() if f.corpus}


@lru_cache(maxsize=64)
def _rows(folder: Path) -> Any:
    return stored(folder / "rows.json")
