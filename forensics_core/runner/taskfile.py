"""How a task file is read, and how a task's keys are checked and written down."""

import math
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from forensics_core.corpus.selection import Selection
from forensics_core.errors import InputError, unknown
from forensics_core.registry.components import typed
from forensics_core.settings import Setting, Settings, fields_of

LARGEST = 1 << 20
"""Bytes in a task file."""


IN_MEMORY = "(texts in memory)"


def read(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A task file's keys, with its paths made relative to the working folder."""
    file = Path(path)
    try:
        with file.open("rb") as stream:
            data = stream.read(LARGEST + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read the task file '{file}': {error.strerror}. "
            "Check the path, or write one with `forensics init`."
        ) from None
    if len(data) > LARGEST:
        raise InputError(f"'{file}' is over the limit of 1 MB for a task file. Check the path.")
    try:
        keys = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"The task file '{file}' is not UTF-8. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(f"The task file '{file}' nests too deeply. Flatten it.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"The task file '{file}' is not valid TOML: {error}. Put text in straight quotes, "
            'and write paths with forward slashes: known = "case/known".'
        ) from None
    return with_paths(keys, lambda key, value: _beside(file, key, value))


def with_paths(keys: Mapping[str, Any], change: Any) -> dict[str, Any]:
    """The keys with `change(key, path)` applied to each corpus, plugin and option path."""
    changed = dict(keys)
    if isinstance(corpus := keys.get("corpus"), dict):
        changed["corpus"] = {key: change(key, value) for key, value in corpus.items()}
    if isinstance(plugins := keys.get("plugins"), str | list):
        listed = [plugins] if isinstance(plugins, str) else plugins
        changed["plugins"] = [change("plugins", value) for value in listed]
    for key in keys.keys() & {"method", "methods"}:
        changed[key] = _with_files(key, keys[key], change)
    return changed


def _with_files(key: str, value: Any, change: Any) -> Any:
    """In a recipe, an option named `file`, NAME_file or NAME_folder is a path."""
    if isinstance(value, dict):
        return {name: _with_files(name, inner, change) for name, inner in value.items()}
    if isinstance(value, list):
        return [_with_files(key, item, change) for item in value]
    return change(key, value) if f"_{key}".endswith(("_file", "_folder")) else value


def _beside(file: Path, key: str, path: object) -> str:
    if path == IN_MEMORY:
        raise InputError(f"In '{file}', `{key}` was given as texts in memory. Write a path there.")
    if not isinstance(path, str) or not path.strip():
        raise InputError(
            f"In '{file}', {key} = {path!r} is not a path. Write a path in quotes; "
            "settings go above the line [corpus]."
        )
    if re.search(r"[\x00-\x1f]", path):
        raise InputError(
            f"In '{file}', a backslash in {key} = {path!r} was read as an escape. "
            "Write paths with forward slashes."
        )
    return str(file.parent / os.path.expanduser(path.strip().replace("\\", "/")))


S = TypeVar("S", bound=Settings)


def checked(settings: type[S], keys: Mapping[str, Any], task: str = "") -> S:
    """A task file's keys as settings, or one message about the first that is wrong."""
    fields, given = fields_of(settings), dict(keys)
    task, corpus = given.pop("task", task), given.pop("corpus", {})
    corpus_keys = [name for name, field in fields.items() if field.corpus]
    if not isinstance(corpus, Mapping):
        raise InputError("`corpus` is a table. Write [corpus], and the texts' paths below it.")
    for key in given:
        if key in corpus_keys:
            raise InputError(f"The key '{key}' belongs under [corpus]. Move it below that line.")
        if key not in fields:
            names = {*fields, "corpus"} - {*corpus_keys}
            raise unknown("key", key, names, f"for the task '{task}'")
    values = {key: value_of(fields[key], value) for key, value in given.items()}
    for key in sorted(corpus.keys() - {*corpus_keys}):
        raise unknown("key", key, corpus_keys, f"under [corpus] for the task '{task}'")
    values |= corpus
    for key, field in fields.items():
        if field.required and values.get(key) is None:
            wanted = f'{key} = "PATH" under [corpus]' if field.corpus else f"the key `{key}`"
            raise InputError(f"The task '{task}' needs {wanted}.", key=key)
    found = settings(**values)
    for key, chosen in found.select.items():
        if key not in found.corpus:
            raise unknown("corpus", key, found.corpus, "in `select`")
        Selection.of(chosen, f"under [select.{key}]")
    found.check()
    return found


def value_of(field: Setting, given: Any) -> Any:
    """A user's value as the setting's type, within its limits."""
    if given is None and field.default is None:
        return None
    value, types = given, field.types
    if list in types and str not in types and isinstance(value, str | Mapping):
        value = [value]  # One name may stand alone.
    try:
        if isinstance(value, bool) and bool not in types and {int, float} & {*types}:
            raise ValueError("Input should be a number")
        value = typed(field.convert(value) if field.convert else value, field.annotation)
        if isinstance(value, int | float):
            _check_range(field, value)
    except (ValueError, TypeError) as error:
        shown = "" if dict in types else f" = {given!r}"
        raise InputError(
            f"The key {field.name}{shown} is not valid. {error}.", field.name
        ) from None
    return value


def _check_range(field: Setting, number: float) -> None:
    if isinstance(number, float) and not math.isfinite(number):
        raise ValueError("Input should be a finite number")
    if field.least is not None and number < field.least:
        raise ValueError(f"Input should be greater than or equal to {field.least}")
    if field.above is not None and number <= field.above:
        raise ValueError(f"Input should be greater than {field.above}")
    if field.most is not None and number > field.most:
        raise ValueError(f"Input should be less than or equal to {field.most}")


def plain(task: str, settings: Settings) -> dict[str, Any]:
    """As a task file would hold them, with every default filled in."""
    from pydantic_core import to_jsonable_python

    corpus = {
        key: os.path.abspath(source) if isinstance(source, str | os.PathLike) else IN_MEMORY
        for key, source in settings.corpus.items()
    }
    own = {k: v for k, v in vars(settings).items() if v is not None and k not in corpus}
    keys = to_jsonable_python(own, exclude_none=True)
    keys = with_paths(keys, lambda _, path: os.path.abspath(os.path.expanduser(path)))
    return {"task": task, **keys, "corpus": corpus}
