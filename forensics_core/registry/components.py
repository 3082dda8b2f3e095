"""A registered component, its typed options, and the way recipes refer to one."""

import inspect
import json
import pkgutil
import re
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from pathlib import Path
from types import GenericAlias, NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from forensics_core.errors import InputError, PluginError, blame, unknown
from forensics_core.protocols import Fusion, Rule, VerifyRule
from forensics_core.settings import REQUIRED, Settings, fields_of


@dataclass(frozen=True)
class Part:
    """Marks an option that names a part: `compressor: Annotated[Compressor, Part("compressor")]`.

    Users give a name, a table with `name` and options, or (`many`) a list of those. The
    component receives what was built from them.
    """

    kind: str
    default: Any = REQUIRED
    many: bool = False


@dataclass(frozen=True)
class Spec:
    """A component's name and options: all that is needed to build it again."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(value: object, current: "Spec | None" = None) -> "Spec":
        """Read `"cng"`, `{name = "cng", L = 500}`, or `{L = 500}` as a change to `current`."""
        if isinstance(value, Spec):
            return value
        if isinstance(value, str):
            value = {"name": value}
        if isinstance(value, Mapping):
            options = dict(value)
            name = options.pop("name", current.name if current else None)
            if current and name == current.name:
                return Spec(name, {**current.options, **options})
            if isinstance(name, str):
                return Spec(name, options)
        raise InputError(
            f'{value!r} does not name a component. Write "NAME" or {{name = "NAME", OPTION = 1}}.'
        )

    def plain(self) -> str | dict[str, Any]:
        """As a task file would write it."""
        return {"name": self.name, **self.options} if self.options else self.name

    def __hash__(self) -> int:
        return hash(json.dumps([self.name, self.options], sort_keys=True, default=repr))


@dataclass(frozen=True)
class Option:
    """One typed option of a component."""

    name: str
    annotation: Any
    default: Any
    part: Part | None

    @property
    def type_name(self) -> str:
        if self.part:
            return f"list of {self.part.kind}" if self.part.many else self.part.kind
        return _type_name(self.annotation)

    def check(self, value: Any) -> Any:
        """The value as this option's type; raises ValueError with the cause."""
        if self.part:
            if self.part.many != isinstance(value, list | tuple):
                raise ValueError(f"Input should be a {self.type_name}")
            return value
        return typed(value, self.annotation)


def typed(value: Any, annotation: Any) -> Any:
    """The value as this type; raises ValueError with the cause."""
    if type(value) is annotation:
        return value
    from pydantic import ConfigDict, TypeAdapter, ValidationError

    # In a tuple, because pydantic refuses a config for a bare dataclass.
    wrapped: Any = GenericAlias(tuple, annotation)
    adapter = TypeAdapter(wrapped, config=ConfigDict(arbitrary_types_allowed=True))
    try:
        return adapter.validate_python((value,))[0]
    except ValidationError as error:
        causes = dict.fromkeys(e["msg"].removeprefix("Value error, ") for e in error.errors())
        raise ValueError(", or ".join(causes)) from None


def _type_name(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _type_name(arguments[0])
    if origin in (Union, UnionType, Literal):
        return " | ".join(map(repr if origin is Literal else _type_name, arguments))
    return "None" if annotation is NoneType else inspect.formatannotation(annotation)


@dataclass(frozen=True)
class Provider:
    """Where a component came from."""

    plugin: str
    distribution: str | None = None
    version: str | None = None
    path: str | None = None
    """Of a one-file plugin, as is `sha256`."""
    sha256: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        package = f"{self.distribution} {self.version}" if self.distribution else self.path
        return f"plugin '{self.plugin}'" + (f" ({package})" if package else "")

    def is_called(self, name: str) -> bool:
        """By its own name or its distribution's."""
        return folded(name) in (folded(self.plugin), folded(self.distribution or self.plugin))


def folded(name: str) -> str:
    """One spelling for names that installers take to be the same."""
    return re.sub(r"[-_.]+", "-", name.strip()).lower()


@dataclass(frozen=True)
class Component:
    """A named reader, normalizer, tokenizer, dictionary builder, measure, rule, method or part."""

    kind: str
    name: str
    source: Any
    provider: Provider
    traits: Mapping[str, Any]
    parts: tuple["Component", ...] = ()
    """Other plugins' parts that it was built from: a crash inside it may be theirs."""

    def __str__(self) -> str:
        parts = f", with the {' and the '.join(map(str, self.parts))}," if self.parts else ""
        return f"{self.kind} '{self.name}' of {self.provider}{parts}"

    def __reduce__(self) -> tuple[Any, ...]:
        return Component, tuple(getattr(self, each.name) for each in fields(self))

    @cached_property
    def target(self) -> Any:
        """The registered object, imported if it was given as "module:attribute"."""
        if not isinstance(self.source, str):
            return self.source
        with blame(self), redirect_stdout(sys.stderr):
            return pkgutil.resolve_name(self.source)

    @property
    def description(self) -> str:
        stated = self.traits.get("description")
        if not stated and self.kind == "method":
            return str(self.target.get("description", ""))
        if not stated and self.kind == "task":
            stated = self.target.settings.__doc__ or self.target.question or " "
        return str(stated or self.target.__doc__ or "").strip().partition("\n")[0]

    @cached_property
    def options(self) -> dict[str, Option]:
        """A class's parameters, a function's keyword-only ones, or a task's own settings."""
        if self.kind == "task":
            with blame(self):
                declared = fields_of(self.target.settings).values()
            own = (field for field in declared if field.name not in fields_of(Settings))
            return {
                f.name: Option(f.name, Path if f.corpus else f.annotation, f.default, None)
                for f in own
            }
        is_class = inspect.isclass(self.target)
        function = inspect.unwrap(self.target.__init__ if is_class else self.target)
        if not inspect.isfunction(function):
            return {}
        with blame(self):
            parameters = [
                p
                for p in inspect.signature(self.target).parameters.values()
                if p.kind is p.KEYWORD_ONLY or (is_class and p.kind is p.POSITIONAL_OR_KEYWORD)
            ]
            # Only the options' types: others may name what was imported for type checkers alone.
            stated = {p.name: p.annotation for p in parameters if p.annotation is not p.empty}
            holder = SimpleNamespace(__annotations__=stated)
            hints = get_type_hints(holder, function.__globals__, include_extras=True)
        options = {}
        for parameter in parameters:
            hint = hints.get(parameter.name, Any)
            part = next((a for a in get_args(hint) if isinstance(a, Part)), None)
            stated_default = REQUIRED if parameter.default is parameter.empty else parameter.default
            default = part.default if part else stated_default
            options[parameter.name] = Option(parameter.name, hint, default, part)
        return options

    def built(self, values: Mapping[str, Any]) -> Any:
        """With these options applied: a class's instance, or a function."""
        if inspect.isclass(self.target):
            with blame(self):
                built = self.target(**values)
        else:
            built = partial(self.target, **values) if values else self.target
        if self.kind in ("rule", "fusion"):
            verifies = self.traits.get("task") == "verify"
            shape = Fusion if self.kind == "fusion" else VerifyRule if verifies else Rule
            if not isinstance(built, shape):
                raise PluginError(f"The {self} must be a subclass of {shape.__name__}.", self)
        return built

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The given options in their declared types. Unknown and ill-typed ones are refused."""
        values = {}
        for name, value in given.items():
            if name not in self.options:
                raise unknown("option", name, self.options, f"of the {self.kind} '{self.name}'")
            try:
                values[name] = self.options[name].check(value)
            except ValueError as error:
                raise InputError(
                    f"The option {name} = {value!r} of the {self.kind} '{self.name}' is not "
                    f"valid. {error}."
                ) from None
        return values
