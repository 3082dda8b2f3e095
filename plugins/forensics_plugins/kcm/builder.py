"""The features. For each token class a text is a string of ones and zeros, and

    ratio = ones / length        complexity = runs / length

The complexity is the size of the string under run-length coding, which bounds its Kolmogorov
complexity: low where a class comes in clumps, high where it is scattered.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from forensics_core import Bools, Builder, Features, Floats, InputError, Ints, Part, Texts, warn
from forensics_plugins.kcm import TOKEN_CLASSES
from forensics_plugins.kcm.classes import Function, Slang, TokenClass
from forensics_plugins.kcm.stream import Census, Stream
from forensics_plugins.text.tagging import Tagger


@dataclass
class Kcm(Builder):
    """The ratio and the run-length complexity of each token class.

    `extra_classes` adds to `classes`, or replaces those of the same name.
    """

    classes: Annotated[tuple[Any, ...], Part("token-class", TOKEN_CLASSES, many=True)]
    extra_classes: Annotated[tuple[Any, ...], Part("token-class", (), many=True)]
    tagger: Annotated[Tagger, Part("tagger", "hanta")]
    slang_file: Path | None = None
    language: str | None = None

    def __post_init__(self) -> None:
        own = [Slang(self.slang_file)] if self.slang_file else []
        listed = map(_as_class, (*self.classes, *self.extra_classes, *own))
        self._classes = list({each.name: each for each in listed}.values())
        parts = (self.tagger, *self._classes)
        self.versions = {k: v for part in parts for k, v in getattr(part, "versions", {}).items()}

    def fit(self, known: Texts) -> Builder:
        usable = tuple(each for each in self._classes if self._applies(each))
        spoken = f"the language '{self.language}'" if self.language else "an unknown language"
        if not usable:
            raise InputError(f"KCM has no token class for {spoken}. Add some to `classes`.")
        if lost := [each.name for each in self._classes if not self._applies(each)]:
            warn(
                "token-classes",
                f"KCM has no tagger or word list for these classes in {spoken}: {', '.join(lost)}. "
                f"It uses only {', '.join(each.name for each in usable)}. Set `language` if that "
                "is wrong, or give the method a `tagger` or a `slang_file` that suits it.",
            )
        return _Fitted(usable, Census.of(known.tokens), self.tagger, self.language)

    def _applies(self, token_class: TokenClass) -> bool:
        needs = (token_class, self.tagger) if token_class.needs_tags else (token_class,)
        suited = (getattr(part, "languages", None) for part in needs)
        return all(languages is None or self.language in languages for languages in suited)


@dataclass(frozen=True, eq=False)
class _Fitted(Builder):
    classes: tuple[TokenClass, ...]
    census: Census
    tagger: Tagger
    language: str | None

    def build(self, texts: Texts) -> Features:
        stream = Stream(texts.tokens, self.census, self.tagger, self.language)
        columns = {}
        for each in self.classes:
            ones, bounds = _strings(each, stream)
            if (own := each.ratio(stream)) is None:
                ratio = _quotient(_sums(ones, bounds), np.diff(bounds))
            else:
                ratio = _quotient(*(_sums(part, stream.tokens.bounds) for part in own))
            columns[f"{each.name}-ratio"] = ratio
            columns[f"{each.name}-complexity"] = complexity(ones, bounds)
        return Features(tuple(columns), np.column_stack(list(columns.values())))

    def strips(self, texts: Texts, text: int) -> dict[str, Bools]:
        """One text's string of ones and zeros for each class, to be drawn."""
        tokens = texts.tokens.take(slice(text, text + 1))
        stream = Stream(tokens, self.census, self.tagger, self.language)
        return {each.name: _strings(each, stream)[0] for each in self.classes}


def complexity(ones: Bools, bounds: Ints) -> Floats:
    """Runs divided by length, for each of the strings that lie end to end in `ones`."""
    opens = np.zeros(len(ones) + 1, np.bool_)
    opens[1:-1] = ones[1:] != ones[:-1]
    opens[bounds] = True
    return _quotient(_sums(opens, bounds), np.diff(bounds))


def _strings(token_class: TokenClass, stream: Stream) -> tuple[Bools, Ints]:
    """The texts' strings end to end, and their bounds."""
    ones, among = (np.asarray(f(stream), np.bool_) for f in (token_class.ones, token_class.among))
    return ones[among], np.append(0, np.cumsum(_sums(among, stream.tokens.bounds)))


def _sums(values: NDArray[Any], bounds: Ints) -> NDArray[Any]:
    return np.diff(np.append(0, np.cumsum(values))[bounds])


def _quotient(above: NDArray[Any], below: NDArray[Any]) -> Floats:
    """0 for a text with nothing to count."""
    quotients: Floats = np.divide(above, below, out=np.zeros(len(above)), where=below > 0)
    return quotients


def _as_class(part: Any) -> TokenClass:
    if isinstance(part, TokenClass):
        return part
    name = getattr(getattr(part, "func", part), "__name__", "")  # With options, it is a partial.
    if not name.isidentifier():
        raise InputError(
            f"The token class {part!r} has no name to give its features. Write it with `def`, "
            "or as a subclass of TokenClass."
        )
    return Function(name, part)
