"""Runs a task: the one way in for the command line and for Python."""

import copy
import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict, replace
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any, TypedDict, Unpack

from forensics_core.distance.resuming import journals_in
from forensics_core.documents import Notice
from forensics_core.errors import InputError, blame
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.registry import Registry
from forensics_core.runner import outputs, taskfile
from forensics_core.runner.case import Case
from forensics_core.runner.placing import check_output
from forensics_core.runner.results import FORMAT_VERSION, Findings, Result
from forensics_core.runtime import Progress, Runtime, cores, running, warn
from forensics_core.settings import Settings, fields_of


class How(TypedDict, total=False):
    """How to run. None of this is a task key, so a task file cannot ask for it."""

    out: str | os.PathLike[str] | None
    report: bool
    keep_earlier: bool
    jobs: int | None
    registry: Registry | None
    allow_local_plugins: bool
    progress: Progress | None
    scheduler: str | None


def run(task: str | os.PathLike[str] | Mapping[str, Any], **how: Unpack[How]) -> Result:
    """Run a task file, or its keys as a dict. Results are saved only if `out` is given."""
    keys = task if isinstance(task, Mapping) else taskfile.read(task)
    registry = registry_for(keys, how)
    if "task" not in keys:
        choice = ", ".join(component.name for component in registry.components("task"))
        raise InputError(f'The key `task` is missing. Put task = "NAME" first: one of {choice}.')
    name = str(keys["task"])
    declared, component = registry.task(name), registry.component("task", name)
    settings = taskfile.checked(declared.settings, keys)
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
        with blame(component):
            findings = declared.function("run")(case)
            if not isinstance(findings, Findings):
                raise TypeError(f"it returned {type(findings).__name__}, not Findings")
        warnings = [{**asdict(n), "documents": list(n.documents)} for n in dict.fromkeys(notices)]
        head = {"format_version": FORMAT_VERSION, "task": name}
        fields = {**head, **findings.fields, "warnings": warnings}
        result = Result(replace(findings, fields=fields), case.provenance(name), declared)
        for cache in list(runtime.caches):
            cache.clear()
        if folder:
            result.save(folder, report=report, keep_earlier=how.get("keep_earlier", False))
        if journals:
            journals.clear()
    return result


def task_function(name: str, registry: Registry | None = None) -> Callable[..., Result]:
    """A task as a function: its `[corpus]` keys in order, then every other key as a keyword."""
    known = registry or Registry()
    fields = fields_of(known.task(name).settings).values()
    places = [field.name for field in fields if field.corpus]

    def function(*sources: Any, **given: Any) -> Result:
        if len(sources) > len(places) or given.keys() & places[: len(sources)]:
            raise TypeError(f"{name}() takes {', '.join(places)} once each, and then keywords")
        given |= dict(zip(places, sources, strict=False))
        # A path to a plugin that is passed as an argument comes from the caller, not from a file.
        how: Any = {"allow_local_plugins": True, "registry": registry}
        how |= {key: given.pop(key) for key in given.keys() & How.__annotations__}
        keys = {key: value for key, value in given.items() if value is not None}
        corpus = {key: keys.pop(key) for key in places if key in keys}
        return run({"task": name, "corpus": corpus, **keys}, **how)

    parameters = [
        Parameter(
            field.name,
            Parameter.POSITIONAL_OR_KEYWORD if field.corpus else Parameter.KEYWORD_ONLY,
            default=Parameter.empty if field.required else field.default,
        )
        for field in sorted(fields, key=lambda field: not field.corpus)
    ]
    parameters.append(Parameter("how", Parameter.VAR_KEYWORD))
    with suppress(ValueError):  # No signature can show a needed corpus after an optional one.
        vars(function)["__signature__"] = Signature(parameters, return_annotation=Result)
    lines = [f"{field.name}: {field.help}" for field in fields if field.help]
    function.__doc__ = "\n".join([known.component("task", name).description, "", *lines])
    function.__name__ = function.__qualname__ = name.replace("-", "_")
    function.__module__ = "forensics_core"
    return function


def registry_for(keys: Mapping[str, Any], how: How) -> Registry:
    """With the plugins that a task's keys name, since its task may be one of theirs."""
    own = {key: keys[key] for key in keys.keys() & {"plugins", "disable_plugins"}}
    settings = taskfile.checked(Settings, own)
    if settings.plugins and not how.get("allow_local_plugins"):
        raise InputError(
            f"The task would run code from {', '.join(settings.plugins)}. If you trust that code, "
            "add --allow-local-plugins (in Python, allow_local_plugins=True)."
        )
    given = how.get("registry")
    if given and settings.disable_plugins:
        raise InputError("With a registry of your own, disable plugins by Registry(disabled=...).")
    registry = copy.copy(given) if given else Registry(disabled=settings.disable_plugins)
    for path in settings.plugins:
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
