"""Plain functions in the shape of a stage."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from forensics_core.arrays import Codes, Floats, Keys
from forensics_core.errors import PluginError
from forensics_core.profiles.spelling import canonical, traced
from forensics_core.profiles.vectors import Features
from forensics_core.protocols import Builder, Measure, Normalizer, Places, Profiles, Tokenizer
from forensics_core.registry.components import Component

if TYPE_CHECKING:
    from forensics_core.arrays import Spans
    from forensics_core.profiles.dictionaries import Entries
    from forensics_core.profiles.texts import Texts

WIDEST = 5
"""The most tokens in which an entry made by a plain function is looked for."""


@dataclass(frozen=True, eq=False)
class WordFunction(Normalizer):
    function: Callable[[str], str]

    def words(self, lines: str) -> str:
        words = lines.split("\n")[:-1]
        made = list(map(self.function, words))
        try:
            return "\n".join([*made, ""])
        except TypeError:
            word, result = next(p for p in zip(words, made, strict=True) if type(p[1]) is not str)
            raise TypeError(f"it returned {result!r} for {word!r}, not a string") from None


@dataclass(frozen=True, eq=False)
class TextFunction(Normalizer):
    function: Callable[[str], str]

    def text(self, text: str) -> str:
        if not isinstance(result := self.function(canonical(text)), str):
            raise TypeError(f"it returned {type(result).__name__}, not a string")
        return result


@dataclass(frozen=True, eq=False)
class SpanFunction(Tokenizer):
    function: Callable[[str], Iterable[str | tuple[int, int]]]

    def split(self, texts: Sequence[str], codes: Codes) -> "Spans":
        found, offset = [], 0
        for text in texts:
            plain = canonical(text)
            spans = np.array(list(_spans(self.function(plain), plain)), np.int64).reshape(-1, 2)
            if spans.size and (spans.min() < 0 or spans.max() > len(plain)):
                raise ValueError("a token lies outside its text")
            spans = spans[spans[:, 0] < spans[:, 1]]
            starts, ends = spans[np.argsort(spans[:, 0], kind="stable")].T
            found.append(np.column_stack(traced(starts, ends, plain, text)) + offset)
            offset += len(text) + 1
        starts, ends = np.concatenate(found).T
        return starts, ends


def _spans(tokens: Iterable[str | tuple[int, int]], text: str) -> Iterator[tuple[int, int]]:
    """A token given as a string stands at its next occurrence."""
    end = 0
    for token in tokens:
        if not isinstance(token, str):
            start, end = token
        elif (start := text.find(token, end)) >= 0:
            end = start + len(token)
        else:
            raise ValueError(f"the token {token!r} is not in the text (only normalizers rewrite)")
        yield start, end


@dataclass(frozen=True, eq=False)
class EntryFunction(Builder):
    function: Callable[[list[str]], Iterable[Any] | Mapping[Any, float]]

    def build(self, texts: "Texts") -> Profiles:
        from forensics_core.profiles.dictionaries import Dictionaries

        return Dictionaries.gather(self._entries(texts.tokens[i]) for i in range(len(texts)))

    def locate(self, texts: "Texts", keys: Keys) -> Places:
        """An entry is placed at each shortest run of tokens from which the function makes it."""
        from forensics_core.profiles.keys import keys_of

        tokens, entries, spans = texts.tokens, list[str](), list[tuple[int, int]]()
        for text, offset in enumerate(tokens.bounds[:-1].tolist()):
            held = list(self._counts(words := tokens[text]))
            wanted = {held[at] for at in np.flatnonzero(np.isin(keys_of(held), keys))}
            for entry, first, last in self._runs(words, wanted):
                entries.append(entry)
                spans.append((offset + first, offset + last))
        return tokens.places(keys_of(entries), *np.array(spans, np.int64).reshape(-1, 2).T)

    def _counts(self, words: list[str]) -> dict[str, float]:
        """Entries are strings or tuples, listed or (in a mapping) counted already."""
        counts: dict[str, float] = {}
        for entry, count in Counter(self.function(words)).items():
            if count:
                spelled = _spelled(entry)
                counts[spelled] = counts.get(spelled, 0) + count
        return counts

    def _entries(self, words: list[str]) -> "Entries":
        from forensics_core.profiles.keys import keys_of

        counts = self._counts(words)
        entries = sorted(counts)  # A set's order differs between processes, and so would sums.
        values = np.array([counts[entry] for entry in entries], np.float32)
        return keys_of(entries), values, np.array([len(entries)])

    def _runs(self, words: list[str], wanted: set[str]) -> Iterator[tuple[str, int, int]]:
        for width in range(1, WIDEST + 1):
            made: dict[tuple[str, ...], list[str]] = {}
            for first in range(len(words) - width + 1 if wanted else 0):
                if (run := tuple(words[first : first + width])) not in made:
                    made[run] = sorted(wanted.intersection(self._counts(list(run))))
                yield from ((entry, first, first + width - 1) for entry in made[run])
            wanted = wanted.difference(*made.values())


@dataclass(frozen=True, eq=False)
class FeatureFunction(Builder):
    """The features are those that the function gives for some known text."""

    function: Callable[[list[str]], Iterable[Any] | Mapping[Any, float]]
    names: tuple[str, ...] = ()

    def fit(self, known: "Texts") -> Builder:
        rows = (self._values(known.tokens[text]) for text in range(len(known)))
        return FeatureFunction(self.function, tuple(sorted(set().union(*rows))))

    def build(self, texts: "Texts") -> Features:
        rows = (self._values(texts.tokens[text]) for text in range(len(texts)))
        values = [[row.get(name, 0) for name in self.names] for row in rows]
        return Features(self.names, np.array(values, float).reshape(len(texts), len(self.names)))

    def _values(self, words: list[str]) -> dict[str, float]:
        """From a dict of names and values, from a vector, or from entries to be counted."""
        if isinstance(given := self.function(words), Mapping):
            return {_spelled(name): value for name, value in given.items()}
        items = list(given)
        if all(isinstance(item, Real) for item in items):
            return {f"{n:0{len(str(len(items)))}}": item for n, item in enumerate(items, 1)}
        return dict(Counter(map(_spelled, items)))


def _spelled(entry: object) -> str:
    return " ".join(map(str, entry)) if isinstance(entry, tuple) else str(entry)


@dataclass(frozen=True, eq=False)
class PairFunction(Measure):
    function: Callable[[Any, Any], float]
    symmetric: bool
    workers = "processes"

    def block(self, rows: Any, columns: Any) -> Floats:
        others = [columns[j] for j in range(len(columns))]
        block = np.empty((len(rows), len(others)))
        mirrored = self.symmetric and rows is columns
        for i in range(len(rows)):
            row = rows[i]
            for j, other in enumerate(others):
                block[i, j] = block[j, i] if mirrored and j < i else self.function(row, other)
        return block


def as_stage(component: Component, built: Any) -> Any:
    """What the registry built, as an instance of its stage's class."""
    kind, traits = component.kind, component.traits
    stage = {"normalizer": Normalizer, "tokenizer": Tokenizer, "dictionary": Builder}
    if isinstance(built, stage.get(kind, Measure)):
        return built
    if not callable(built):
        wanted = stage.get(kind, Measure).__name__
        raise PluginError(f"The {component} must be a function or a subclass of {wanted}.")
    if kind == "normalizer":
        return WordFunction(built) if traits["scope"] == "word" else TextFunction(built)
    if kind == "measure":
        return PairFunction(built, traits["symmetric"])
    if kind == "tokenizer":
        return SpanFunction(built)
    return FeatureFunction(built) if traits["gives"] == "features" else EntryFunction(built)
