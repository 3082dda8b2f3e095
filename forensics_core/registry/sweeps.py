"""Sweeps: a list where a recipe takes one value gives a method for each, named after the values."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from pathlib import PurePath
from typing import Any

from forensics_core.errors import InputError

Recipe = Mapping[str, Any]
Sweep = tuple[tuple[str, Any], ...]
"""The keys that were swept, each with the value that one method took."""
MOST_VARIANTS = 200
LONGEST_LABEL = 120
"""In bytes. A method's name also names files."""
_SINGLE = (
    *("extends", "tokenizer", "punctuation", "language_normalizers", "dictionary", "measure"),
    *("rule", "verify_rule", "fusion", "match_length"),
)
_LISTS = ("normalizers", "views")


def variants(name: str, recipe: Recipe) -> Iterator[tuple[Recipe, Sweep]]:
    """The recipe with each combination of the components that it lists."""
    swept = {key: value for key, value in recipe.items() if _is_swept(key, value)}
    limit(name, prod(map(len, swept.values())))
    for values in product(*swept.values()):
        chosen = dict(zip(swept, values, strict=True))
        yield {**recipe, **chosen}, tuple((key, spelled(v)) for key, v in chosen.items())


def _is_swept(key: str, value: object) -> bool:
    if not (value and isinstance(value, list | tuple)):
        return False
    return key in _SINGLE or (key in _LISTS and all(isinstance(v, list | tuple) for v in value))


def spelled(value: Any) -> Any:
    """A component or a list as it stands in a method's name. Numbers stay numbers."""
    if isinstance(value, Mapping):
        options = label([(key, inner) for key, inner in value.items() if key != "name"])
        return f"{value.get('name', '')}({options})" if options else str(value.get("name", ""))
    if isinstance(value, list | tuple):
        return "+".join(str(spelled(item)) for item in value) or "none"
    return value


def label(sweep: Sequence[tuple[str, Any]]) -> str:
    """Such as `n=3,L=500`. A file is called by its name, which gives away no folder."""
    parts = (
        f"{key}={PurePath(value).name if _is_file(key, value) else spelled(value)}"
        for key, value in sweep
    )
    return ",".join(parts).encode(errors="replace")[:LONGEST_LABEL].decode(errors="ignore")


def _is_file(key: str, value: object) -> bool:
    return isinstance(value, str | PurePath) and f"_{key}".endswith("_file")


def named(family: str, sweep: Sequence[tuple[str, Any]]) -> str:
    return f"{family}[{label(sweep)}]" if sweep else family


def limit(name: str, count: int) -> None:
    if count > MOST_VARIANTS:
        raise InputError(
            f"The method '{name}' has {count} variants or views, and the limit is "
            f"{MOST_VARIANTS}. List fewer values."
        )
