"""The hooks. Each only registers named components: `register(name, component, **traits)`.

    file -> reader -> normalizers + tokenizer -> dictionary builder -> measure -> rule -> result

A component is a function, a class, or "module:attribute" to put off the import. A function's
keyword-only parameters and a class's parameters are its typed options; the first line of its
docstring describes it. `replace=True` takes over a name on purpose.
"""

from collections.abc import Callable

import pluggy

API_VERSION = 1
"""A plugin states the version it was written for as `FORENSICS_API = 1`."""

Register = Callable[..., None]
hookspec = pluggy.HookspecMarker("forensics")
hookimpl = pluggy.HookimplMarker("forensics")


@hookspec
def register_layouts(register: Register) -> None:
    """`(corpus: Listing) -> None`: takes the files that it knows, with authors. Trait: `order`."""


@hookspec
def register_readers(register: Register) -> None:
    """`(data: bytes, encoding) -> str | Reading | Documents`. Traits: `suffixes`, `claims`."""


@hookspec
def register_normalizers(register: Register) -> None:
    """`(word) -> str` or a `Normalizer`. Traits: `language`, `scope`, `stems`, `hides_topic`."""


@hookspec
def register_tokenizers(register: Register) -> None:
    """`(text: str) -> tokens, or their (start, end)`, or a `Tokenizer`."""


@hookspec
def register_dictionaries(register: Register) -> None:
    """`(words: list[str]) -> entries`, or a `Builder`. Trait: `gives`."""


@hookspec
def register_measures(register: Register) -> None:
    """`(a, b) -> float`, or a `Measure`. Traits: `dictionary`, `symmetric`."""


@hookspec
def register_rules(register: Register) -> None:
    """A `Rule`, or with the trait `task="verify"` a `VerifyRule`."""


@hookspec
def register_methods(register: Register) -> None:
    """A recipe: a dict with the keys of a task file's `[method.NAME]` table."""


@hookspec
def register_tasks(register: Register) -> None:
    """A `Task`. Its name is its command, its Python function and a task file's `task`."""


@hookspec
def register_parts(register: Register) -> None:
    """`register(kind, name, part)`: what components are built from, such as a "compressor"."""
