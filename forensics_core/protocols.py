"""What a component of each kind can do. Subclass one, or register a plain function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol

if TYPE_CHECKING:
    from forensics_core.arrays import Bools, Codes, Floats, Ints, Keys, Spans
    from forensics_core.profiles.texts import Texts
    from forensics_core.profiles.vectors import Features
    from forensics_core.reporting.blocks import Story
    from forensics_core.runner.case import Case
    from forensics_core.runner.results import Findings, Result
    from forensics_core.settings import Settings
    from forensics_core.tables import Table


class Profiles(Protocol):
    """One profile for each text: a list, a 2-D array, or anything else with `take(indices)`."""

    def __len__(self) -> int: ...
    def __getitem__(self, text: int, /) -> Any: ...


class Normalizer:
    """Rewrites texts before they are tokenized, words afterwards, or both."""

    def fit(self, known: Texts) -> Normalizer:
        """A normalizer that has learnt from the known texts, as the earlier ones left them."""
        return self

    def text(self, text: str) -> str:
        return text

    def words(self, lines: str) -> str:
        """All distinct words at once, each ended by a newline. An emptied line drops its word."""
        return lines


class Tokenizer:
    """Finds the tokens of many texts at once. A token with no letter or digit is punctuation."""

    def split(self, texts: Sequence[str], codes: Codes) -> Spans:
        """Starts and ends, in order, within `codes`: the texts joined by newlines."""
        raise NotImplementedError


@dataclass(frozen=True)
class Places:
    """Occurrences of keys: for each, its text and its characters in that `Document.text`."""

    keys: Keys
    texts: Ints
    starts: Ints
    ends: Ints


class Builder:
    """Turns texts into profiles. A text's profile must not depend on the texts beside it."""

    def fit(self, known: Texts) -> Builder:
        """A builder that has learnt from the known texts."""
        return self

    def build(self, texts: Texts) -> Profiles:
        raise NotImplementedError

    def locate(self, texts: Texts, keys: Keys) -> Places | None:
        """For evidence: wherever one of the keys occurs."""
        return None

    def strips(self, texts: Texts, text: int) -> Mapping[str, Bools] | None:
        """For evidence: for each class of token, which of one text's tokens belong to it."""
        return None


class Measure:
    """A distance between profiles: lower is more alike."""

    symmetric: bool = False
    workers: ClassVar[Literal["own", "threads", "columns", "processes"]] = "own"
    """"own" gets large blocks, one at a time. The others are for slow measures: the core spreads
    small blocks, and can resume. "columns" is "threads" with many rows to each column."""

    def fit(self, known: Any) -> Measure:
        """A measure that has learnt from the known texts' profiles. It never sees labels."""
        return self

    def block(self, rows: Any, columns: Any) -> Floats:
        """The distance from each row (x) to each column (y). On a diagonal `rows is columns`."""
        raise NotImplementedError

    def explain(
        self, rows: Any, columns: Any, weights: Floats
    ) -> tuple[Keys | Sequence[str], Floats] | None:
        """For evidence: features, and their shares of `-(block(rows, columns) @ weights).sum()`.

        A feature is a dictionary's key, a token, or a name; one listed twice has both shares.
        The part of the sum that belongs to no feature is left out.
        """
        return None

    def select(self, profiles: Features) -> Features:
        """Of a builder's named features, those that this measure uses."""
        return profiles

    def vectors(self, profiles: Any) -> tuple[Keys | Sequence[str], Floats] | None:
        """Once fitted: its features, and a row of their values for each text, as it sees them."""
        return None

    def from_counts(self, shared: Ints, sizes: Ints, other_sizes: Ints) -> Floats:
        """For an index: the block, from the keys that each pair shares and that each text has."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Known:
    """The known texts under one view. Every author from 0 to `authors - 1` may have none."""

    labels: Ints
    groups: Ints
    """Texts of one group (duplicates, pieces of a work) must not validate each other."""
    lengths: Ints
    """In words."""
    authors: int
    seed: int
    rows: Ints
    among: Callable[[Ints], Floats]
    every_vector: Floats | None = None
    to_all: Callable[[Ints], Floats] | None = None
    lots: Ints | None = None
    """For each of `rows`' values, a random number drawn from the text's words and the seed."""
    slow: bool = False
    """Whether the measure works pair by pair, so that each distance is dear."""
    views: int = 1
    """How many the method has, this one included."""

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, texts: Ints) -> Known:
        fields = ("labels", "groups", "lengths", "rows")
        return replace(self, **{name: getattr(self, name)[texts] for name in fields})

    def distances(self) -> Floats:
        """Among these texts; computed only if asked for. Do not change the array."""
        return self.among(self.rows)

    def distances_from(self, texts: Ints) -> Floats:
        """Some rows of `distances()`, at the cost of those rows alone, in a new array."""
        if self.to_all is None:
            return self.distances()[texts]
        block = self.to_all(self.rows[texts])
        whole = self.rows.tolist() == list(range(block.shape[1]))
        return block if whole else block[:, self.rows]

    def drawn(self) -> Ints:
        """The texts in a random order of which any start is spread over authors and groups."""
        import numpy as np

        from forensics_core.arrays import turns

        order = np.argsort(self.rows if self.lots is None else self.lots[self.rows], kind="stable")
        for kinds in (self.groups, self.labels):
            order = order[np.argsort(turns(kinds[order]), kind="stable")]
        return order

    def vectors(self) -> Floats:
        """A row of feature values for each text, for a rule that sets `needs_vectors`."""
        if self.every_vector is None:
            raise TypeError("a rule must set needs_vectors = True to be given them")
        return self.every_vector[self.rows]

    @cached_property
    def scale(self) -> float:
        """The mean distance between two different known texts."""
        block = self.distances()
        total = block.sum(dtype=float) - block.trace(dtype=float)
        return abs(float(total) / max(block.size - len(block), 1)) or 1.0

    def kernel(self, distances: Floats) -> Floats:
        """The one conversion from any distance to a similarity: 1 - distance / `scale`."""
        return 1 - distances / self.scale


class Model:
    """A fitted rule. It is given distances from some texts (rows) to the known ones (columns)."""

    def score(self, distances: Floats) -> Floats:
        """A score for each row and author: higher is likelier, -inf for an author with no text."""
        raise NotImplementedError

    def held_out(self) -> Floats | None:
        """A shortcut: each known text's scores without its group; NaN for texts left `without`."""
        return None

    def held_out_sample(self) -> tuple[Ints, Floats] | None:
        """The same where all would cost too much: some of the texts, in order, and their scores."""
        return None

    def without(self, texts: Ints) -> Model | None:
        """A shortcut: the model as if fitted without these texts, whose columns it ignores."""
        return None

    def weights(self, distances: Floats, author: int) -> Floats | None:
        """For evidence: w such that, for one text, the score is a constant less `distances @ w`."""
        return None


class Rule:
    """Learns to score authors from labelled known texts."""

    symmetric: ClassVar[bool] = False
    """Whether it needs d(x, y) = d(y, x); it is then given the mean of the two."""
    needs_vectors: ClassVar[bool] = False
    """Whether it learns from `Known.vectors`. Its model then scores vectors, not distances."""

    def fit(self, known: Known) -> Model:
        raise NotImplementedError


class Fusion:
    """Combines views under a rule. Its model gets and weighs one array: views × rows × columns."""

    def fit(self, rule: Rule, views: Sequence[Known]) -> Model:
        raise NotImplementedError


@dataclass(frozen=True)
class Usual:
    """The mean and standard deviation of some texts' distances within the cohort."""

    mean: Floats
    spread: Floats


@dataclass(frozen=True)
class ComparedTexts:
    """The texts of a comparison, by their numbers in `texts`, which all comparisons share."""

    texts: Texts
    """Under the tokenizer and normalizers of the method's first view."""
    questioned: int
    known: Ints
    reference: Ints
    seed: int = 0


@dataclass(frozen=True)
class Comparison:
    """One questioned text, its known texts and impostors. Each array has a row for each view."""

    questioned_to_known: Floats
    """[view, known]"""
    questioned_to_impostors: Floats
    """[view, impostor]"""
    impostors_to_known: Floats
    """[view, known, impostor]: the distances with an impostor in the questioned text's place."""
    to_impostors: Usual
    """[view, impostor]: how far the cohort's texts usually are from each impostor."""
    from_impostors: Usual
    """[view, impostor]: how far each impostor usually is from them; the same if symmetric."""
    compared: ComparedTexts | None = None
    """The texts themselves, for a rule that sets `needs_texts`."""


class VerifyRule:
    """Scores a comparison: higher means "same author". It never sees labels."""

    needs_texts: ClassVar[bool] = False
    """Whether it reads `Comparison.compared`."""
    needs_distances: ClassVar[bool] = True
    """If not, none are measured, and the comparison's arrays have no rows."""
    threshold: ClassVar[float] = 0.0
    """The score above which the answer is "same author", where no trials show a better one."""
    keeps_threshold: ClassVar[bool] = False
    """Whether the threshold is part of the rule's definition. Calibration then only adds a ratio:
    it changes neither the threshold nor the cohort."""

    def score(self, comparison: Comparison) -> float:
        raise NotImplementedError

    def shares(self, comparison: Comparison) -> Floats | None:
        """For evidence, with `needs_texts`: each questioned token's share of the score."""
        return None


@dataclass(frozen=True)
class Task:
    """A question that can be asked of texts. The docstring of `settings` describes it.

    Each function may be given as "module:attribute", to put off its import. A leading dot starts
    from the package that defines `settings`.
    """

    settings: type[Settings]
    run: Callable[[Case[Any]], Findings] | str
    tables: Callable[[Result], Iterable[Table]] | str
    """From stored fields alone, as is `report`."""
    report: Callable[[Result], Story] | str | None = None
    """Without one, the report shows the tables."""
    question: str = ""
    """In a user's words, such as "Who wrote this text?"."""

    def function(self, part: Literal["run", "tables", "report"]) -> Any:
        if not isinstance(source := getattr(self, part), str):
            return source
        module, _, attribute = source.partition(":")
        return getattr(import_module(module, self.settings.__module__), attribute)
