"""What a registry holds, as plain data and as tables: the output of `forensics plugins`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from forensics_core.hookspecs import API_VERSION
from forensics_core.registry.components import Component, Option
from forensics_core.registry.discovery import Failure
from forensics_core.registry.kinds import COMMON_TRAITS, HOOKS
from forensics_core.registry.recipes import MethodResolver
from forensics_core.registry.registry import Registry
from forensics_core.settings import REQUIRED
from forensics_core.tables import Table


def describe_plugins(registry: Registry | None = None) -> dict[str, Any]:
    """Every component, plugin and failure. It imports each component, to read its options."""
    registry = registry or Registry()
    order = {kind: place for place, kind in enumerate(HOOKS)}
    components, failures = [], registry.failures
    for component in sorted(registry.components(), key=lambda c: order.get(c.kind, len(order))):
        try:
            components.append(_component(component, registry))
            if component.kind == "method":
                MethodResolver(registry, {}).methods([component.name])
        except Exception as error:  # One broken component must not hide the others.
            cause = error.__cause__
            reason = f"{type(cause).__name__}: {cause}." if cause else str(error).split("\n")[0]
            message = f"offers the {component.kind} '{component.name}', which is broken. {reason}"
            failures.append(Failure(component.provider, message))
    return {
        "api_version": API_VERSION,
        "components": components,
        "plugins": [asdict(provider) for provider in registry.providers],
        "disabled": [asdict(provider) for provider in registry.disabled],
        "replacements": registry.replacements,
        "failures": [{**asdict(f.provider), "message": str(f)} for f in failures],
    }


def tables(described: dict[str, Any]) -> Iterator[Table]:
    """A table for each kind, and one for whatever is not in use."""
    components = described["components"]
    for kind in dict.fromkeys(component["kind"] for component in components):
        rows = [
            (c["name"], c["distribution"] or c["plugin"], _summary(c), _options(c) or None)
            for c in components
            if c["kind"] == kind
        ]
        yield Table(kind, f"Kind: {kind}", ("name", "from", "description", "options"), rows)
    states = [
        *((f["plugin"], f["distribution"], f["message"]) for f in described["failures"]),
        *((p["plugin"], p["distribution"], "Disabled.") for p in described["disabled"]),
    ]
    if states:
        yield Table("failures", "Not in use", ("plugin", "from", "reason"), states)


def _component(component: Component, registry: Registry) -> dict[str, Any]:
    provider, options = component.provider, component.options.values()
    traits = {k: v for k, v in component.traits.items() if k not in COMMON_TRAITS}
    if component.kind == "measure":
        traits["dictionary"] = traits["dictionary"] or registry.default("dictionary").name
    return {
        "kind": component.kind,
        "name": component.name,
        "description": component.description,
        "options": [_option(option) for option in options],
        "traits": traits,
        "plugin": provider.plugin,
        "distribution": provider.distribution,
        "version": provider.version,
    }


def _option(option: Option) -> dict[str, Any]:
    required = option.default is REQUIRED
    default = None if required else option.default
    return {"name": option.name, "type": option.type_name, "required": required, "default": default}


def _summary(component: dict[str, Any]) -> str:
    traits = component["traits"]
    notes = [
        " ".join(traits.get("suffixes", ())),
        f'on with language = "{traits["language"]}"' if traits.get("language") else "",
        "for verify_rule" if traits.get("task") == "verify" else "",
    ]
    return " ".join([component["description"], *(f"({note})" for note in notes if note)])


def _options(component: dict[str, Any]) -> str:
    return ", ".join(
        f"{o['name']}: {o['type']}" + ("" if o["required"] else f" = {o['default']!r}")
        for o in component["options"]
    )
