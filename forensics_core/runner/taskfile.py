"""The keys that every task has, and how a task file is read and checked."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from forensics_core.errors import InputError, unknown

LARGEST = 1 << 20
"""Bytes in a task file."""

Names = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
"""A list of names; one name may stand alone."""
Count = Annotated[int, Field(gt=0, strict=True)]


class Task(BaseModel):
    """Each task's module extends this as `Settings`."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
    needs: ClassVar[tuple[str, ...]] = ()
    """The `[corpus]` keys that it must have."""
    accepts: ClassVar[tuple[str, ...]] = ()
    """Those that it may have besides."""

    task: str
    methods: Names = Field(default=["auto"], min_length=1)
    language: str | None = None
    seed: int = Field(default=0, ge=0)
    plugins: Names = []
    disable_plugins: Names = []
    encoding: str | None = None
    skip_unreadable: bool = False
    keep_gutenberg: bool = False
    corpus: dict[str, Any] = {}
    method: dict[str, dict[str, Any]] = {}

    @field_validator("language")
    @classmethod
    def _code(cls, language: str | None) -> str | None:
        """`it`, `IT`, `it-CH` and `it_IT` are all Italian."""
        match = re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", (language or "").strip().lower())
        if language is not None and not match:
            raise ValueError('Write an ISO 639 code, such as "en" or "it"')
        return match[1] if match else None

    @field_validator("method")
    @classmethod
    def _plain_names(cls, recipes: dict[str, Any]) -> dict[str, Any]:
        for name in recipes:
            if not re.fullmatch(r"\w[\w.+ -]{0,79}", name):
                raise ValueError(
                    f"'{name}' also names files: use up to 80 letters, digits, '-', '.' and '+'"
                )
        return recipes

    @model_validator(mode="after")
    def _corpus_keys(self) -> Self:
        for key in sorted(self.corpus.keys() - {*self.needs, *self.accepts}):
            where = f"under [corpus] for the task '{self.task}'"
            raise unknown("key", key, (*self.needs, *self.accepts), where)
        for key in self.needs:
            if key not in self.corpus:
                raise InputError(f"The task '{self.task}' needs {key} = \"PATH\" under [corpus].")
        return self

    def plain(self) -> dict[str, Any]:
        """As a task file would hold it, with every default filled in."""
        corpus = {
            key: os.path.abspath(source) if isinstance(source, str | os.PathLike) else IN_MEMORY
            for key, source in self.corpus.items()
        }
        plugins = [os.path.abspath(path) for path in self.plugins]
        keys = self.model_dump(mode="json", exclude={"corpus"}, exclude_none=True)
        keys = with_paths(keys, lambda _, path: os.path.abspath(os.path.expanduser(path)))
        return {**keys, "plugins": plugins, "corpus": corpus}


class Sampled(Task):
    """The keys of a task that can cut its texts first."""

    pieces: Count | None = None
    truncate: Count | Literal["shortest"] | None = None


IN_MEMORY = "(texts in memory)"
T = TypeVar("T", bound=Task)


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
    if "method" in keys:
        changed["method"] = _with_files("method", keys["method"], change)
    return changed


def _with_files(key: str, value: Any, change: Any) -> Any:
    """In a recipe, an option named `file` or NAME_file is a path."""
    if isinstance(value, dict):
        return {name: _with_files(name, inner, change) for name, inner in value.items()}
    if isinstance(value, list):
        return [_with_files(key, item, change) for item in value]
    return change(key, value) if f"_{key}".endswith("_file") else value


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


def checked(settings: type[T], keys: Mapping[str, Any]) -> T:
    """The keys as a task, or one message about the first that is wrong."""
    try:
        return settings.model_validate(keys)
    except ValidationError as invalid:
        errors = invalid.errors()
    first, key = errors[0], str(errors[0]["loc"][0]) if errors[0]["loc"] else ""
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        raise cause
    if first["type"] == "extra_forbidden":
        if key in (*settings.needs, *settings.accepts):
            raise InputError(f"The key '{key}' belongs under [corpus]. Move it below that line.")
        raise unknown("key", key, settings.model_fields, f"for the task '{keys['task']}'")
    if key == "method" and first["type"] == "dict_type":
        raise InputError('Choose with methods = ["NAME"]; define your own under [method.NAME].')
    causes = dict.fromkeys(
        error["msg"].removeprefix("Value error, ") for error in errors if error["loc"][:1] == (key,)
    )
    given = "" if key in ("corpus", "method") else f" = {keys.get(key)!r}"
    raise InputError(f"The key {key}{given} is not valid. {', or '.join(causes)}.")
