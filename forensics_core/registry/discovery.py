"""Finds plugins and asks each one, apart from the others, for its components."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from forensics_core import hookspecs
from forensics_core.errors import LOCAL_MODULE, InputError, line_in, unknown
from forensics_core.registry.components import Component, Provider
from forensics_core.registry.kinds import HOOKS, check_kind, checked_traits

GROUP = "forensics"


@dataclass(frozen=True)
class Failure:
    """A plugin that did not load, or a component of it that was turned away."""

    provider: Provider
    message: str

    def __str__(self) -> str:
        return f"The {self.provider} {self.message}"


def installed() -> Iterator[tuple[Provider, str, Callable[[], object]]]:
    """Each entry point, the module that it names, and its loader."""
    from importlib.metadata import entry_points

    packages: dict[int, Any] = {}  # Parsed once, however many entry points a package has.
    for point in entry_points(group=GROUP):
        if point.dist:
            package = packages.get(id(point.dist)) or point.dist.metadata
            packages[id(point.dist)] = package
            yield Provider(point.name, package["Name"], package["Version"]), point.value, point.load


@dataclass(frozen=True)
class PluginFile:
    """A one-file plugin's code."""

    path: Path
    code: bytes

    @property
    def provider(self) -> Provider:
        import hashlib

        digest = hashlib.sha256(self.code).hexdigest()
        return Provider(self.path.name, path=str(self.path), sha256=digest)

    def run(self) -> ModuleType:
        """A module under a name of its own, so that a file called json.py hides nothing."""
        import hashlib

        import cloudpickle

        name = f"{LOCAL_MODULE}{hashlib.sha256(bytes(self.path)).hexdigest()[:16]}"
        # Dataclasses and type hints look a module up by name. Workers cannot: they get its code.
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(self.path)
        cloudpickle.register_pickle_by_value(module)
        exec(compile(self.code, self.path, "exec", dont_inherit=True), vars(module))
        return module


def offered(load: Callable[[], object], provider: Provider) -> list[Component] | Failure:
    """All that one plugin registers; a fault anywhere in it leaves nothing behind."""
    try:
        with redirect_stdout(sys.stderr):  # Standard output is for results.
            return _collect(load(), provider)
    except InputError as error:
        return Failure(provider, f"did not load. {error}")
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}".rstrip(".") + line_in(provider.path, error)
        return Failure(provider, f"did not load: {cause}. Mend, upgrade or remove it.")


def component_of(
    provider: Provider, kind: str, name: str, source: Any, traits: dict[str, Any]
) -> Component:
    """What one call of `register` offers, checked as far as can be without importing it."""
    check_kind(kind)
    if not isinstance(name, str) or not name:
        raise InputError(f"A {kind}'s name comes first and is a string, not {name!r}.")
    if kind == "method" and not isinstance(source, dict | str):
        raise InputError(f"The method '{name}' must be a dict, such as {{'extends': 'fcd'}}.")
    return Component(kind, name, source, provider, checked_traits(kind, name, traits))


def _collect(plugin: object, provider: Provider) -> list[Component]:
    wanted = getattr(plugin, "FORENSICS_API", hookspecs.API_VERSION)
    if wanted != hookspecs.API_VERSION:
        raise InputError(
            f"It wants plugin API {wanted!r}, and this is {hookspecs.API_VERSION}. "
            "Upgrade the plugin or text-forensics, whichever is older."
        )
    manager = _manager(plugin() if inspect.isclass(plugin) else plugin, provider.plugin)
    found: dict[tuple[str, str], Component] = {}

    def register(kind: str, name: str, component: Any, **traits: Any) -> None:
        offer = component_of(provider, kind, name, component, traits)
        if found.setdefault((kind, name), offer) is not offer:
            raise InputError(f"It registers the {kind} '{name}' twice. Rename one.")

    for kind, hook in HOOKS.items():
        getattr(manager.hook, hook)(register=partial(register, kind))
    manager.hook.register_parts(register=register)
    if not found:
        raise InputError("It registers nothing. Call `register` in a function marked @hookimpl.")
    return list(found.values())


def _manager(plugin: object, name: str) -> pluggy.PluginManager:
    """A manager for this plugin alone. Left to itself, pluggy ignores what it doesn't know."""
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(hookspecs)
    hooks = list(vars(manager.hook))
    manager.register(plugin, name)
    implemented = [hook.name for hook in manager.get_hookcallers(plugin) or ()]
    try:
        manager.check_pending()
    except pluggy.PluginValidationError:
        raise unknown("hook", min(set(implemented) - set(hooks)), hooks) from None
    for hook in hooks:
        if hasattr(plugin, hook) and hook not in implemented:
            raise InputError(f"Its function {hook} is not marked. Put @hookimpl above it.")
    return manager
