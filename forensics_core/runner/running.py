"""Runs a task: the one way in for the command line and for Python."""

import copy
import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from forensics_core import tasks
from forensics_core.distance.resuming import journals_in
from forensics_core.documents import Notice
from forensics_core.errors import InputError
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.registry import Registry
from forensics_core.runner import outputs, taskfile
from forensics_core.runner.case import Case
from forensics_core.runner.placing import check_output
from forensics_core.runner.results import FORMAT_VERSION, Result
from forensics_core.runtime import Progress, Runtime, cores, running, warn


class How(TypedDict, total=False):
    """How to run. None of this is a task key, so a task file cannot ask for it."""

    out: str | os.PathLike[str] | None
    report: bool
    jobs: int | None
    registry: Registry | None
    allow_local_plugins: bool
    progress: Progress | None
    scheduler: str | None


class Options(How, total=False):
    """The keys that every task takes, as keyword arguments."""

    methods: str | Sequence[str]
    method: Mapping[str, Mapping[str, Any]]
    language: str | None
    seed: int
    plugins: Sequence[str]
    disable_plugins: Sequence[str]
    encoding: str | None
    skip_unreadable: bool
    keep_gutenberg: bool


class SampledOptions(Options, total=False):
    pieces: int | None
    truncate: int | Literal["shortest"] | None


def run(task: str | os.PathLike[str] | Mapping[str, Any], **how: Unpack[How]) -> Result:
    """Run a task file, or its keys as a dict. Results are saved only if `out` is given."""
    keys = task if isinstance(task, Mapping) else taskfile.read(task)
    if "task" not in keys:
        choice = ", ".join(tasks.NAMES)
        raise InputError(f'The key `task` is missing. Put task = "NAME" first: one of {choice}.')
    module = tasks.module(keys["task"])
    settings = taskfile.checked(module.Settings, keys)
    registry = registry_for(settings, how)
    out, jobs = how.get("out"), how.get("jobs")
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs = {jobs} is not a number of cores. Give 1 or more.")
    folder = None if out is None else Path(out)
    if folder:
        check_output(folder, settings.corpus)
        outputs.check(folder)
    notices: list[Notice] = []
    journals = journals_in(folder, registry) if folder else None
    runtime = Runtime(jobs or cores(), how.get("progress"), notices, folder, journals)
    report = folder is not None and how.get("report", True)
    with (
        _cluster(how.get("scheduler")) as cluster,
        running(replace(runtime, cluster=cluster, report=report)),
        _blas_threads(jobs),
    ):
        for note in (*map(str, registry.failures), *registry.replacements):
            warn("plugin", note)
        case = Case(settings, Pipeline(registry, settings.language))
        _ = case.methods  # A fault in a recipe is reported before any file is read.
        findings = module.run(case)
        warnings = [{**asdict(n), "documents": list(n.documents)} for n in dict.fromkeys(notices)]
        head = {"format_version": FORMAT_VERSION, "task": settings.task}
        fields = {**head, **findings.fields, "warnings": warnings}
        result = Result(replace(findings, fields=fields), case.provenance())
        for cache in list(runtime.caches):
            cache.clear()
        if folder:
            result.save(folder, report=report)
        if journals:
            journals.clear()
    return result


def call(task: str, corpus: Mapping[str, Any], options: Mapping[str, Any], **keys: Any) -> Result:
    """Run a task from a Python function's arguments. None means "not given"."""
    how: Any = {key: value for key, value in options.items() if key in How.__annotations__}
    keys = {key: v for key, v in {**options, **keys}.items() if key not in how and v is not None}
    corpus = {key: source for key, source in corpus.items() if source is not None}
    # A path to a plugin that is passed as an argument comes from the caller, not from a file.
    return run({"task": task, "corpus": corpus, **keys}, **{"allow_local_plugins": True, **how})


def registry_for(task: taskfile.Task, how: How) -> Registry:
    if task.plugins and not how.get("allow_local_plugins"):
        raise InputError(
            f"The task would run code from {', '.join(task.plugins)}. If you trust that code, "
            "add --allow-local-plugins (in Python, allow_local_plugins=True)."
        )
    given = how.get("registry")
    if given and task.disable_plugins:
        raise InputError("With a registry of your own, disable plugins by Registry(disabled=...).")
    registry = copy.copy(given) if given else Registry(disabled=task.disable_plugins)
    for path in task.plugins:
        registry.load(path)
    return registry


def _cluster(address: str | None) -> AbstractContextManager[Any]:
    if address is None:
        return nullcontext()
    from forensics_core.distance.remote import connected

    return connected(address)


def _blas_threads(jobs: int | None) -> AbstractContextManager[Any]:
    if jobs is None:
        return nullcontext()
    import scipy.linalg  # noqa: F401  (it brings a second BLAS, which must be loaded to be limited)
    from threadpoolctl import threadpool_limits

    limits: AbstractContextManager[Any] = threadpool_limits(jobs)
    return limits
