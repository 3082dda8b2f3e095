"""From a case's marks to a task file, and from its runs to one zip."""

import posixpath
import tomllib
import zipfile
from collections import Counter
from contextlib import suppress
from typing import IO, Any

import tomli_w

from forensics_core.corpus import picks
from forensics_core.errors import InputError
from forensics_core.names import count, listing
from forensics_core.runner import taskfile
from forensics_core.web import forms
from forensics_core.web.cases import LEFT_OUT, CaseFolder, Text, now
from forensics_core.web.jobs import Job, store


def job_of(case: CaseFolder, number: str) -> Job:
    if number not in case.data["runs"]:
        raise FileNotFoundError(number)
    return Job(case.path / "runs" / number)


def by_role(case: CaseFolder) -> dict[str, list[Text]]:
    roles: dict[str, list[Text]] = {role: [] for role in (*case.roles, LEFT_OUT)}
    for text in case.texts:
        roles[text.role].append(text)
    return roles


def _names(texts: list[Text], case: CaseFolder) -> list[str]:
    """As a run calls them: with their upload's label or number, where that tells two apart."""
    found = [text.name for text in texts]
    for prefix in ({n: u["label"] for n, u in case.uploads.items()}, {n: n for n in case.uploads}):
        clashing = {name for name, times in Counter(found).items() if times > 1}
        pairs = zip(texts, found, strict=True)
        found = [
            f"{prefix[text.upload]}/{name}" if name in clashing else name for text, name in pairs
        ]
    return found


def _picked(texts: list[Text], case: CaseFolder) -> dict[str, Any]:
    sources: dict[str, Any] = {}
    for text, name in zip(texts, _names(texts, case), strict=True):
        chosen = sources.setdefault(f"../../{case.uploads[text.upload]['path']}", {})
        chosen[text.name] = (name, text.author or None)
    return {"format_version": picks.FORMAT_VERSION, "sources": sources}


def inspection(case: CaseFolder) -> dict[str, Any]:
    """The state of `inspect` on each role's texts, started anew whenever those change."""
    if case.unread or not case.texts:
        return {"state": "running" if case.unread else "idle"}
    job = case.cached("inspect", [(text.id, text.author, text.role) for text in case.texts])
    if not job.folder.exists():
        job.folder.mkdir(parents=True)
        roles = {}
        for role, texts in by_role(case).items():
            # Texts that are left out are gone through only once, for their numbers of words.
            if texts := [t for t in texts if role != LEFT_OUT or case.length([t]) is None]:
                store(job.folder / (file := role + picks.SUFFIX), _picked(texts, case))
                roles[role] = (
                    file,
                    dict(zip(_names(texts, case), (t.id for t in texts), strict=True)),
                )
        request = {"roles": roles, "reading": case.reading, "words": case.inspected["words"]}
        store(job.folder / "request.json", request)
        job.start("inspect")
    return job.status()


def _noticed(case: CaseFolder, upload: str, kind: str) -> bool:
    return kind in dict(case.readings[upload].get("notices", ()))


def _source(case: CaseFolder, role: str, texts: list[Text]) -> tuple[Any, set[str]]:
    """A role's corpus, and its uploads. One that is taken whole and uncorrected is its path."""
    sizes = Counter(text.upload for text in case.texts)
    bare = {n for n in case.uploads if not sizes[n] and case.marked(n) == role}
    used, field = bare | {text.upload for text in texts}, case.roles[role]
    if field.required and not used:
        raise InputError(f"No text is marked as `{role}` yet. Mark some, or add them.", role)
    if field.labelled and (orphans := [text.name for text in texts if not text.author]):
        raise InputError(
            f"Each of these texts needs an author, and {count(len(orphans), 'text')} "
            f"{'have' if orphans[1:] else 'has'} none: {listing(orphans, 3)}. Type it in below.",
            role,
        )
    if len(used) == 1 and len(texts) == sizes[number := min(used)]:
        # Where authors are needed, a mailbox in a folder loses the other senders' messages.
        sifted = field.labelled and _noticed(case, number, "senders")
        # A report may call texts after their folder, and loose files came in none.
        loose = case.uploads[number]["loose"] and texts and not _noticed(case, number, "unreadable")
        if not (sifted or loose) and all(text.author == text.author_as_read for text in texts):
            return f"../../{case.uploads[number]['path']}", used
    if bare:
        raise InputError(
            f"No texts were read from '{case.uploads[min(bare)]['label']}', so it cannot be joined "
            "with others. Leave it out, or leave out the others.",
            role,
        )
    return _picked(texts, case), used


def start(case: CaseFolder) -> str:
    """Check the case, write a task file into a new folder, and run that."""
    if case.unread:
        raise InputError("Some files are still being read. Wait until they are listed.")
    filled = list(forms.controls(case.settings, case.data["settings"].get(case.task, {})))
    keys = {"task": case.task, **forms.keys(filled, case.registry), **case.reading}
    roles, used, corpus, lists = by_role(case), set[str](), dict[str, str](), dict[str, Any]()
    for role in case.roles:
        source, uploads = _source(case, role, roles[role])
        if uploads:
            corpus[role] = source if isinstance(source, str) else f"{role}{picks.SUFFIX}"
            lists |= {} if isinstance(source, str) else {corpus[role]: source}
            used |= uploads
    if any(_noticed(case, number, "unreadable") for number in used):
        keys["skip_unreadable"] = True  # The page has listed them, and the report does again.
    taskfile.checked(case.settings, keys := {**keys, "corpus": corpus})
    for folder in case.path.glob("cache/inspect-*"):
        if Job(folder).status()["state"] == "running":
            Job(folder).delete()  # The run needs the cores more.
    case.data["last_run"] = case.data.get("last_run", 0) + 1
    number = case.data["awaited"] = str(case.data["last_run"])
    about = {"name": "", "task": case.task, "started": now(), "uploads": sorted(used)}
    case.data["runs"][number] = about | {"texts": {role: len(roles[role]) for role in corpus}}
    case.save()
    (job := job_of(case, number)).folder.mkdir(parents=True)
    for name, chosen in lists.items():
        store(job.folder / name, chosen)
    (job.folder / "task.toml").write_text(tomli_w.dumps(keys), "utf-8")
    job.start("run")
    return number


def pack(case: CaseFolder, only: str | None, into: IO[bytes]) -> None:
    """The case, or one run with its uploads. The `task.toml` at the top repeats the last run."""
    runs = {n: run for n, run in case.data["runs"].items() if only in (None, n)}
    done = [number for number in runs if job_of(case, number).status()["state"] == "done"]
    uploads = runs[only]["uploads"] if only else case.data["uploads"]
    folders = [*(f"uploads/{n}" for n in uploads), *(f"runs/{n}" for n in runs)]
    with zipfile.ZipFile(into, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        if not only:
            archive.write(case.path / "case.json", "case.json")
        if last := max(done or runs, key=int, default=None):
            keys = tomllib.loads((job_of(case, last).folder / "task.toml").read_text("utf-8"))
            keys = taskfile.with_paths(keys, lambda _, to: posixpath.normpath(f"runs/{last}/{to}"))
            archive.writestr("task.toml", tomli_w.dumps(keys))
        for path in (path for folder in folders for path in (case.path / folder).rglob("*")):
            name = path.relative_to(case.path)
            # A log may name the user's home. A running job's files come and go.
            if name.parts[0] == "uploads" or name.name not in ("log.txt", "process.json"):
                with suppress(FileNotFoundError):
                    archive.write(path, name)
