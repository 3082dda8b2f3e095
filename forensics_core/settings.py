"""A task's typed settings: the one declaration behind its keys, command, function and form."""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from types import UnionType
from typing import (
    Any,
    ClassVar,
    Literal,
    TypeAlias,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

REQUIRED: Any = type("Required", (), {"__repr__": lambda _: "REQUIRED"})()
CorpusValue: TypeAlias = str | PathLike[str] | Mapping[str, Any] | Sequence[Any]
"""What a `[corpus]` key holds: a path, or texts in memory."""


@dataclass(frozen=True)
class Setting:
    """One key of a task. `setting` and `corpus_key` make them; a bare default is one too."""

    help: str = ""
    default: Any = REQUIRED
    corpus: bool = False
    """Whether it stands under `[corpus]`."""
    basic: bool = False
    """Whether most users need it, so that a form shows it unfolded."""
    labelled: bool = False
    """Whether each text of this corpus needs an author."""
    option: bool = False
    """Whether a command takes this corpus only as `--NAME`, and not by its position."""
    flags: tuple[str, ...] = ()
    example: Any = None
    least: float | None = None
    above: float | None = None
    most: float | None = None
    convert: Callable[[Any], Any] | None = None
    name: str = ""
    annotation: Any = Any

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def types(self) -> tuple[Any, ...]:
        """The alternatives of its type but None, such as `int`, `list` and `Literal`."""
        return tuple(get_origin(member) or member for member in self._members)

    @property
    def choices(self) -> tuple[Any, ...]:
        """The values that its type lists."""
        literals = (member for member in self._members if get_origin(member) is Literal)
        return tuple(value for member in literals for value in get_args(member))

    @property
    def _members(self) -> list[Any]:
        union = get_origin(self.annotation) in (Union, UnionType)
        members = get_args(self.annotation) if union else [self.annotation]
        return [member for member in members if member is not type(None)]


def setting(
    help: str,
    *,
    default: Any = REQUIRED,
    basic: bool = False,
    flags: Sequence[str] = (),
    example: Any = None,
    least: float | None = None,
    above: float | None = None,
    most: float | None = None,
    convert: Callable[[Any], Any] | None = None,
) -> Any:
    """A key. `convert` gets a user's value first, and may raise a ValueError with the remedy."""
    limits: Any = {"least": least, "above": above, "most": most, "convert": convert}
    return Setting(help, default, basic=basic, flags=tuple(flags), example=example, **limits)


def corpus_key(
    help: str,
    *,
    default: Any = REQUIRED,
    labelled: bool = False,
    basic: bool = False,
    option: bool = False,
) -> Any:
    """A key under `[corpus]`. With `default=None` it may be left out."""
    return Setting(help, default, True, basic or default is REQUIRED, labelled, option)


def language_code(language: Any) -> str:
    """`it`, `IT`, `it-CH` and `it_IT` are all Italian."""
    if match := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", str(language).strip().lower()):
        return match[1]
    raise ValueError('Write an ISO 639 code, such as "en" or "it"')


def _named_plainly(recipes: Any) -> Any:
    if not isinstance(recipes, Mapping):
        raise ValueError('Choose with methods = ["NAME"]; define your own under [method.NAME]')
    for name in recipes:
        check_method_name(name)
    return _with_lists(recipes)


def check_method_name(name: object) -> None:
    if not (isinstance(name, str) and re.fullmatch(r"\w[\w.+ -]{0,79}", name)):
        raise ValueError(
            f"'{name}' also names files: use up to 80 letters, digits, '-', '.' and '+'"
        )


def _with_lists(value: Any) -> Any:
    """A range or an array is a list of values, as a task file would give it."""
    if isinstance(value, Mapping):
        return {key: _with_lists(inner) for key, inner in value.items()}
    if isinstance(value, list | range):
        return list(map(_with_lists, value))
    return value.tolist() if type(value).__module__ == "numpy" else value


def _selections(given: Any) -> Any:
    """A command gives a list, such as ["known.before=2021-03-01", "known.senders=Ann"]."""
    if not isinstance(given, list | str):
        return given
    tables: dict[str, dict[str, Any]] = {}
    for item in [given] if isinstance(given, str) else given:
        if not (match := re.fullmatch(r"\s*([\w-]+)\.(\w+)\s*=(.+)", str(item))):
            raise ValueError(f"Write known.before=2021-03-01 or known.senders=NAME, not '{item}'")
        table, key, value = tables.setdefault(match[1], {}), match[2], match[3].strip()
        table[key] = [*table.get(key, ()), value] if key == "senders" else value
    return tables


def _not_empty(names: Any) -> Any:
    if not names:
        raise ValueError("Name at least one method")
    return _with_lists(names)


@dataclass_transform(kw_only_default=True, field_specifiers=(setting, corpus_key))
class _Declared:
    """Not a dataclass, since `forensics --help` would wait for one to be made for every task."""

    def __init__(self, **values: Any) -> None:
        for name, field in fields_of(type(self)).items():
            vars(self)[name] = values[name] if name in values else copy(field.default)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"settings cannot be changed: {name}")


class Settings(_Declared):
    """The keys of every task. Subclass it; the docstring describes your task."""

    methods: list[str | dict[str, Any]] = setting(
        "The methods to use, side by side.",
        default=["auto"],
        flags=["--method", "--methods", "-m"],
        convert=_not_empty,
    )
    language: str | None = setting(
        "An ISO 639 code; turns on that language's normalizers.",
        default=None,
        example="en",
        convert=language_code,
    )
    seed: int = setting("For every random choice.", default=0, least=0)
    encoding: str | None = setting(
        "Of plain text; detected if left out.", default=None, example="cp1252"
    )
    text_column: str | None = setting("The heading of a table's texts.", default=None)
    author_column: str | None = setting("The heading of a table's authors.", default=None)
    select: dict[str, dict[str, Any]] = setting(
        "Part of a corpus, by senders, since or before: known.before=2021-03-01. May be repeated.",
        default={},
        flags=["--select"],
        convert=_selections,
    )
    note: str | None = setting(
        "A line for the head of the report.", default=None, example="Case 12, exhibits A to D"
    )
    skip_unreadable: bool = setting("Go on without unreadable files.", default=False)
    keep_gutenberg: bool = setting("Keep Project Gutenberg's header and licence.", default=False)
    plugins: list[str] = setting(
        "One-file plugins; they need --allow-local-plugins.", default=[], flags=["--plugin"]
    )
    disable_plugins: list[str] = setting(
        "Installed plugins to leave out.", default=[], flags=["--disable-plugin"]
    )
    method: dict[str, dict[str, Any]] = setting(
        "Recipes of your own, by name.", default={}, convert=_named_plainly
    )

    @property
    def corpus(self) -> dict[str, Any]:
        """The `[corpus]` keys that were given."""
        keys = (name for name, field in fields_of(type(self)).items() if field.corpus)
        return {key: vars(self)[key] for key in keys if vars(self)[key] is not None}

    def check(self) -> None:
        """Raise an `InputError` where keys that are each valid do not go together."""

    @staticmethod
    def arguments(given: dict[str, Any]) -> dict[str, Any]:
        """The `[corpus]` keys that a command's arguments stand for, if not those of their names."""
        return given


class SampledSettings(Settings):
    """The keys of a task that can cut its texts first: see `Case.batches`."""

    pieces: int | None = setting(
        "Cut texts into pieces of this many words.", default=None, example=2000, least=1
    )
    truncate: int | Literal["shortest"] | None = setting(
        "Keep this many words of each text, or 'shortest'.", default=None, example=2000, least=1
    )


def fields_of(settings: type) -> dict[str, Setting]:
    """The keys in the order of their declaration, a task's own before those it inherits.

    A subclass that gives an inherited key a bare value changes only its default.
    """
    return _fields(settings)


@cache
def _fields(settings: type) -> dict[str, Setting]:
    hints, found = get_type_hints(settings, include_extras=True), dict[str, Setting]()
    for owner in reversed(settings.__mro__):
        own = {}
        for name in (*vars(owner).get("__annotations__", ()), *(vars(owner).keys() & found.keys())):
            if get_origin(hints[name]) is not ClassVar:
                field = vars(owner).get(name, REQUIRED)
                if not isinstance(field, Setting):
                    field = replace(found.get(name, Setting()), default=field)
                own[name] = replace(field, name=name, annotation=hints[name])
        found = own | {name: field for name, field in found.items() if name not in own}
    return found
