"""Holds the components of all plugins, settles clashes of names, and builds by name."""

import inspect
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from forensics_core.errors import InputError, PluginError, unknown
from forensics_core.protocols import Task
from forensics_core.registry.components import Component, Provider, Spec
from forensics_core.registry.discovery import Failure, PluginFile, component_of, installed, offered
from forensics_core.registry.kinds import HOOKS
from forensics_core.settings import REQUIRED, Settings

DISTRIBUTION = "text-forensics"
DISABLE_VARIABLE = "FORENSICS_DISABLE_PLUGINS"
SCRIPT = Provider("script")


class Registry:
    """The components of every installed plugin, and of those added with `add`, `use` or `load`.

    `disabled` names plugins or distributions to leave out, besides those in the environment
    variable FORENSICS_DISABLE_PLUGINS (separated by commas).
    """

    def __init__(self, *, disabled: Iterable[str] = ()) -> None:
        # The built-ins come first, so that no package takes one of their names by accident.
        found = sorted(installed(), key=lambda f: (f[0].distribution != DISTRIBUTION, str(f[0])))
        names = [disabled] if isinstance(disabled, str) else list(disabled)
        self.disabled = _switched_off(names, [provider for provider, _, _ in found])
        self._broken: list[Failure] = []
        self._offers: dict[Provider, list[Component]] = {}
        self._files: dict[Provider, PluginFile] = {}
        self._modules: dict[str, Provider] = {}
        for provider, module, load in found:
            if provider in self.disabled:
                continue
            if isinstance(offer := offered(load, provider), Failure):
                self._broken.append(offer)
            else:
                self._offers[provider], self._modules[module] = offer, provider
        self._settled = _Settlement(self._offers)

    def __copy__(self) -> "Registry":
        twin = object.__new__(Registry)
        vars(twin).update(vars(self))  # Nothing in it is changed in place.
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """A one-file plugin travels as its code, since no other process can import it."""
        offers = {p: [] if p in self._files else some for p, some in self._offers.items()}
        return {**vars(self), "_offers": offers, "_settled": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for provider, file in self._files.items():
            self._offers[provider] = _insisted(offered(file.run, provider))
        self._settled = _Settlement(self._offers)

    @property
    def providers(self) -> list[Provider]:
        """The plugins that loaded."""
        return list(self._offers)

    @property
    def failures(self) -> list[Failure]:
        """Installed plugins that did not load, and components whose names were taken."""
        return [*self._broken, *self._settled.clashes]

    @property
    def replacements(self) -> list[str]:
        """A sentence for each component that took another's place with `replace=True`."""
        return [f"The {new} replaces the {old}." for new, old in self._settled.replaced]

    def add(self, kind: str, name: str, component: Any, **traits: Any) -> None:
        """Register one component from a script or notebook; a second call replaces the first."""
        if kind not in HOOKS:
            self._check_part(kind)
        kept = [c for c in self._offers.get(SCRIPT, ()) if (c.kind, c.name) != (kind, name)]
        self._admit(SCRIPT, [*kept, component_of(SCRIPT, kind, name, component, traits)])

    def use(self, plugin: object, name: str | None = None) -> Provider:
        """Register a module, class or object with hooks, in place of an earlier one so named."""
        name = name or str(getattr(plugin, "__name__", type(plugin).__name__))
        if inspect.ismodule(plugin) and plugin.__name__ in self._modules:
            return self._modules[plugin.__name__]  # It is installed, and so already here.
        provider = Provider(name)
        self._admit(provider, _insisted(offered(lambda: plugin, provider)))
        return provider

    def load(self, path: str | os.PathLike[str]) -> Provider:
        """Run a one-file plugin and register it. Loading it again picks up edits."""
        try:
            file = PluginFile(Path(path).resolve(), Path(path).read_bytes())
        except OSError as error:
            raise InputError(
                f"Cannot read the plugin file '{path}': {error.strerror}. Check its path."
            ) from None
        for module, owner in self._modules.items():
            if (
                Path(getattr(sys.modules.get(module), "__file__", None) or "").resolve()
                == file.path
            ):
                return owner  # It is installed, and so already here.
        provider = file.provider
        self._admit(provider, _insisted(offered(file.run, provider)))
        self._files = {**self._files, provider: file}
        return provider

    def components(self, kind: str | None = None, *, sort: bool = True) -> list[Component]:
        """All components, or those of one kind: sorted, or else in the order of registration."""
        held = self._settled.held
        return [held[key] for key in (sorted(held) if sort else held) if kind in (None, key[0])]

    def component(self, kind: str, name: str) -> Component:
        if (kind, name) not in self._settled.held:
            raise self.unknown(kind, name, (c.name for c in self.components(kind)))
        return self._settled.held[kind, name]

    def default(self, kind: str, task: str = "attribute") -> Spec:
        """What a recipe gets where it names none: the first to be offered with `default=True`."""
        marked = (c for some in self._offers.values() for c in some if c.traits["default"])
        own = (c for c in marked if c.kind == kind and c.traits.get("task", task) == task)
        return Spec(next((c.name for c in own), "default"))

    def task(self, name: str) -> Task:
        component = self.component("task", name)
        task = component.target
        if not (isinstance(task, Task) and issubclass(task.settings, Settings)):
            raise PluginError(f"The {component} must be a Task, with a subclass of Settings.")
        return task

    def with_parts(self, kind: str, spec: Spec) -> Component:
        """The component, naming the parts from other plugins that these options give it."""
        component, parts = self.component(kind, spec.name), list[Component]()
        for option in component.options.values():
            if option.part:
                value = spec.options.get(option.name, option.default)
                for each in value if option.part.many else [value]:
                    part = self.with_parts(option.part.kind, Spec.of(each))
                    parts += [part] if part.provider != component.provider else part.parts
        return replace(component, parts=tuple(parts)) if parts else component

    def unknown(self, what: str, name: str, known: Iterable[str], where: str = "") -> InputError:
        """The error for a missing name, with the plugins that might have provided it."""
        absent = [*map(str, self._broken), *(f"The {p} is disabled." for p in self.disabled)]
        return InputError("\n".join([str(unknown(what, name, known, where)), *absent]))

    def build(
        self,
        kind: str,
        spec: object,
        *,
        language: str | None = None,
        detect: Callable[[], str | None] | None = None,
    ) -> Any:
        """A component with its options applied: a class's instance, or a function.

        An option called `language` that was left unset receives `language`, or what `detect`
        finds where the component was registered with `detect_language=True`.
        """
        spec = Spec.of(spec)
        component = self.component(kind, spec.name)
        values = component.checked(spec.options)
        if "language" in component.options and "language" not in values:
            guess = detect if component.traits["detect_language"] else None
            if found := language or (guess() if guess else None):
                values["language"] = found
        for option in component.options.values():
            value = values.get(option.name, option.default)
            if value is REQUIRED:
                raise InputError(
                    f"The {kind} '{spec.name}' needs the option '{option.name}'. Set it."
                )
            if option.part:
                make = partial(self.build, option.part.kind, language=language, detect=detect)
                values[option.name] = tuple(map(make, value)) if option.part.many else make(value)
        return component.built(values)

    def _check_part(self, kind: str) -> None:
        """A part of a kind that nothing takes could never be used."""
        kinds = {*HOOKS, *(component.kind for component in self.components())}
        for component in self.components() if kind not in kinds else ():
            with suppress(PluginError):
                kinds |= {option.part.kind for option in component.options.values() if option.part}
        if kind not in kinds:
            remedy = "For a new kind of part, first add the component that takes it."
            raise InputError(f"{unknown('kind', kind, kinds)} {remedy}")

    def _admit(self, provider: Provider, components: list[Component]) -> None:
        """All of the components, in place of the provider's earlier ones, or none of them."""
        offers = {p: some for p, some in self._offers.items() if p != provider}
        offers[provider] = components
        settled = _Settlement(offers)
        if refused := [clash for clash in settled.clashes if clash.provider == provider]:
            raise InputError(" ".join(map(str, refused)))
        self._offers, self._settled = offers, settled


class _Settlement:
    """Who holds each name: the first to offer it, unless exactly one says `replace=True`."""

    def __init__(self, offers: dict[Provider, list[Component]]) -> None:
        self.held: dict[tuple[str, str], Component] = {}
        self.clashes: list[Failure] = []
        self.replaced: list[tuple[Component, Component]] = []
        for components in offers.values():
            for component in components:
                self._place(component)

    def _place(self, new: Component) -> None:
        old, subject = self._rival(new)
        if old and old.traits["replace"] == new.traits["replace"]:
            remedy = "" if new.traits["replace"] else ", or register it with replace=True"
            message = f"offers the {subject}, but the {old} has that already and keeps it."
            self.clashes.append(Failure(new.provider, f"{message} Change or disable one{remedy}."))
        elif old and old.traits["replace"]:
            self.replaced.append((old, new))
        else:
            self.held[new.kind, new.name] = new
            if old:
                self.replaced.append((new, old))
                # A method may well be built on the measure whose name it takes.
                if old.kind != "measure" and (old.kind, old.name) != (new.kind, new.name):
                    del self.held[old.kind, old.name]

    def _rival(self, new: Component) -> tuple[Component | None, str]:
        subject = f"{new.kind} '{new.name}'"
        if old := self.held.get((new.kind, new.name)):
            return old, subject
        # `methods = [...]` takes the names of measures too.
        sibling = {"method": "measure", "measure": "method"}.get(new.kind, "")
        if (old := self.held.get((sibling, new.name))) and _apart(old.provider, new.provider):
            return old, subject
        for suffix in new.traits.get("suffixes", ()):
            for old in self.held.values():
                built_in = old.provider.distribution == DISTRIBUTION
                if suffix in old.traits.get("suffixes", ()) and not built_in:
                    return old, f"{subject} for {suffix} files"
        return None, subject


def _apart(one: Provider, other: Provider) -> bool:
    return (one.distribution or one) != (other.distribution or other)


def _switched_off(names: list[str], providers: list[Provider]) -> list[Provider]:
    """The variable may name what is not installed, since it outlives any one environment."""
    for name in names:
        if not any(provider.is_called(name) for provider in providers):
            known = {n for p in providers for n in (p.plugin, p.distribution or p.plugin)}
            raise unknown("plugin", name, known, "to disable")
    names = [*names, *os.environ.get(DISABLE_VARIABLE, "").split(",")]
    return [provider for provider in providers if any(provider.is_called(n) for n in names)]


def _insisted(offer: list[Component] | Failure) -> list[Component]:
    if isinstance(offer, Failure):
        raise InputError(str(offer))
    return offer
