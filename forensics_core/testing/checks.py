"""The checks. Each compares what a component gives on one trial with what it gave on another."""

import inspect
import os
import shlex
import sys
import tomllib
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, redirect_stdout
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import cloudpickle

from forensics_core.errors import InputError, PluginError, unknown
from forensics_core.registry.components import Component, Spec
from forensics_core.registry.registry import Registry
from forensics_core.runtime import Runtime, running
from forensics_core.testing import layout_probe, rule_probes, stage_probes, task_probes, trials
from forensics_core.testing.observations import Observation, Violation, difference
from forensics_core.testing.report import Fault, Report
from forensics_core.testing.subjects import Subject
from forensics_core.testing.trials import Trial

PROBES: dict[str, Callable[[Subject, Trial], Observation]] = {
    "layout": layout_probe.layout,
    "reader": stage_probes.reader,
    "normalizer": stage_probes.normalizer,
    "tokenizer": stage_probes.tokenizer,
    "dictionary": stage_probes.dictionary,
    "measure": stage_probes.measure,
    "rule": rule_probes.rule,
    "fusion": rule_probes.fusion,
    "method": rule_probes.method,
    "task": task_probes.task,
}
UNFITTED = ("layout", "reader", "tokenizer", "method", "task")
OCCASIONS = {"empty": " on a text of no words or one", "non-latin": " on text in other scripts"}
CAUSES = {
    "order": "Its result changes with the order or the company of the texts, for {}. Keep no state "
    "between calls, learn from other texts only in `fit`, and break ties by content.",
    "fit": "A second `fit` changes the result of the first, for {}. Store what it learns in "
    "new objects, not in a list, dict or array that it had before.",
    "processes": "Its result differs in another process, for {}. Avoid hash(), the order of a set, "
    "the clock and unseeded random numbers.",
}


def check(
    plugin: object,
    *,
    registry: Registry | None = None,
    language: str | None = None,
    options: Mapping[str, Any] | None = None,
    samples: Iterable[str | os.PathLike[str]] = (),
) -> Report:
    """Try a plugin's components, given its name, folder, file or module, or a component's name.

    Each of `options` goes to the components that take it. `samples` are files for its readers.
    """
    registry = copy(registry) if registry else Registry()
    components, faults = _chosen(plugin, registry)
    files = {str(path): _sample(path) for path in samples}
    _refuse_unused(options or {}, components)
    subjects: dict[tuple[str, str], Subject] = {}
    for component in components:
        try:
            subject = _subject(registry, component, language, options or {}, files)
            subjects[component.kind, component.name] = subject
        except (Violation, PluginError) as error:
            faults.append(Fault(component.kind, component.name, "runs", str(error)))
    _send_by_value(registry)
    with _elsewhere(list(subjects.values())) as futures:
        for (key, subject), future in zip(subjects.items(), futures, strict=True):
            faults += [Fault(*key, *found) for found in _faults(subject, future).items()]
    return Report(tuple(components), tuple(faults))


def assert_conforms(plugin: object, **settings: Any) -> None:
    """For a plugin's own tests: `check`, raising an AssertionError that lists the faults."""
    __tracebackhide__ = True
    if faults := check(plugin, **settings).faults:
        raise AssertionError("\n".join(map(str, faults)))


def _chosen(plugin: object, registry: Registry) -> tuple[list[Component], list[Fault]]:
    if not isinstance(plugin, str | os.PathLike):
        providers = [registry.use(plugin)]
    elif (name := os.fspath(plugin)).endswith(".py"):
        providers = [registry.load(name)]
    else:
        present = [*registry.providers, *(failure.provider for failure in registry.failures)]
        package = _package_in(Path(name))
        providers = [p for p in present if p.is_called(name) or p.is_called(package or name)]
        if not providers and package:
            raise InputError(
                f"The package in '{name}' is not installed as a plugin. Install it with: "
                f"pip install -e {shlex.quote(os.path.abspath(name))}"
            )
        if not providers:
            if named := [c for c in registry.components() if c.name == name]:
                return named, []
            raise registry.unknown("plugin", name, {provider.plugin for provider in present})
    failures = [failure for failure in registry.failures if failure.provider in providers]
    return (
        [component for component in registry.components() if component.provider in providers],
        [Fault("plugin", failure.provider.plugin, "loads", str(failure)) for failure in failures],
    )


def _package_in(folder: Path) -> str | None:
    """The name of the project in a folder, if that is what it holds."""
    try:
        return str(tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["name"])
    except (OSError, ValueError, KeyError):
        return None


def _sample(path: str | os.PathLike[str]) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the sample '{path}': {error.strerror}.") from None


def _refuse_unused(options: Mapping[str, Any], components: Sequence[Component]) -> None:
    for name in options:
        if name not in (taken := {option for c in components for option in c.options}):
            raise unknown("option", name, taken, "of these components")


def _subject(
    registry: Registry,
    component: Component,
    language: str | None,
    options: Mapping[str, Any],
    samples: Mapping[str, bytes],
) -> Subject:
    spec = Spec(component.name, {k: v for k, v in options.items() if k in component.options})
    language = language or component.traits.get("language") or "en"
    return Subject(registry, component.kind, spec, language, samples).hosted()


def _faults(subject: Subject, elsewhere: "Future[Observation | str]") -> dict[str, str]:
    """A message for each check that fails."""
    usual, faults = trials.ordinary(), dict[str, str]()

    def attempt(check: str, trial: Trial) -> Observation | None:
        try:
            return _observe(subject, trial)
        except Violation as violation:
            faults.setdefault(violation.check, str(violation))
        except (Exception, SystemExit) as error:
            faults.setdefault(check, _crash(error, OCCASIONS.get(check, "")))
        return None

    def compare(check: str, first: Observation, second: Observation | None) -> None:
        if second is not None and (place := difference(first, second)):
            faults.setdefault(check, CAUSES[check].format(place))

    if (first := attempt("runs", usual)) is None:
        return faults
    attempt("empty", trials.empty())
    attempt("non-latin", trials.non_latin())
    compare("order", first, attempt("order", usual.backwards()))
    compare("order", first, attempt("order", usual.alone()))
    if "order" not in faults and subject.kind not in UNFITTED:
        compare("fit", first, attempt("fit", replace(usual, refit=True)))
    try:
        there = elsewhere.result()
    except Exception as error:
        there = f"It cannot be sent there: {type(error).__name__}: {error}"
    if isinstance(there, str):
        faults["processes"] = f"It does not work in another process. {there}"
    else:
        compare("processes", first, there)
    return faults


def _observe(subject: Subject, trial: Trial) -> Observation:
    with running(Runtime(1, None, [])), warnings.catch_warnings(), redirect_stdout(sys.stderr):
        warnings.simplefilter("ignore")
        return PROBES[subject.kind](subject, trial)


def _observe_there(subject: Subject) -> Observation | str:
    try:
        return _observe(subject, trials.ordinary())
    except (Exception, SystemExit) as error:
        return _crash(error)


def _send_by_value(registry: Registry) -> None:
    """Another process cannot import a module that is not on the path, such as a test's."""
    for component in registry.components():
        module = inspect.getmodule(component.source)
        if module and not component.provider.distribution:
            package = module.__name__.partition(".")[0]
            if not any(finder.find_spec(package, None) for finder in sys.meta_path):
                cloudpickle.register_pickle_by_value(module)


@contextmanager
def _elsewhere(subjects: Sequence[Subject]) -> Iterator[list["Future[Observation | str]"]]:
    """The ordinary trial, run meanwhile in a new process whose strings hash differently."""
    from joblib.externals.loky import ProcessPoolExecutor

    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    with ProcessPoolExecutor(1, env={"PYTHONHASHSEED": seed}) as pool:
        yield [pool.submit(_observe_there, subject) for subject in subjects]


def _crash(error: BaseException, occasion: str = "") -> str:
    """The cause, and the plugin's own line that led to it."""
    from traceback import extract_tb

    if isinstance(error, InputError | Violation):
        return str(error)
    cause = error.__cause__ if isinstance(error, PluginError) and error.__cause__ else error
    own = str(Path(__file__).parents[1])
    frames = [f for f in extract_tb(cause.__traceback__) if not f.filename.startswith(own)]
    frames = [frame for frame in frames if Path(frame.filename).name != "contextlib.py"]
    line = f" ({Path(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""
    return f"It crashes{occasion}{line}: {type(cause).__name__}: {str(cause).rstrip('.')}."
