"""Documents on their way through the stages. Each stage's output is made once and shared."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from forensics_core.arrays import Ints, bounds_of
from forensics_core.documents import Document
from forensics_core.profiles.cache import Cache
from forensics_core.profiles.counts import are_counts, digests
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.profiles.texts import Texts
from forensics_core.registry.components import Spec

if TYPE_CHECKING:
    from forensics_core.profiles.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Batch:
    """Some documents of a larger whole. Slices and selections share the whole's work."""

    pipeline: Pipeline
    everything: tuple[Document, ...]
    rows: Ints
    shared: Cache
    own: Cache = field(default_factory=Cache)
    """What was fitted on exactly these documents."""

    @staticmethod
    def of(pipeline: Pipeline, documents: Sequence[Document]) -> "Batch":
        return Batch(pipeline, tuple(documents), np.arange(len(documents)), Cache())

    def fresh(self, documents: Sequence[Document]) -> "Batch":
        """Other documents, such as excerpts of these, for the same components."""
        return Batch.of(self.pipeline, documents)

    def revised(self, documents: Mapping[int, Document]) -> "Batch":
        """With some documents replaced. Only those are tokenized again."""
        everything, changed = list(self.everything), self.rows[list(documents)]
        for row, document in zip(changed.tolist(), documents.values(), strict=True):
            everything[row] = document
        whole = self.fresh(everything)
        self.texts().hand_on(whole, changed)
        return whole[self.rows]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Document]:
        return iter(self.documents)

    def __getitem__(self, chosen: slice | Ints | Sequence[int]) -> "Batch":
        index = chosen if isinstance(chosen, slice) else np.asarray(chosen, np.int64)
        return replace(self, rows=self.rows[index], own=Cache())

    def split(self, groups: Sequence[Sized]) -> list["Batch"]:
        """Consecutive parts, each as long as one of the groups."""
        return [self[a:b] for a, b in pairwise(bounds_of(map(len, groups)).tolist())]

    @cached_property
    def documents(self) -> tuple[Document, ...]:
        return tuple(self.everything[row] for row in self.rows.tolist())

    @property
    def names(self) -> list[str]:
        return [document.name for document in self]

    @cached_property
    def words(self) -> "Tokens":
        """The case-folded words, by which lengths, windows and duplicates are counted."""
        return self.texts().tokens

    @cached_property
    def lengths(self) -> Ints:
        if self.tabled:
            return np.array([round(d.counts.length) for d in self if d.counts], np.int64)
        return self.words.sizes

    @property
    def tabled(self) -> bool:
        """Whether the documents are rows of a frequency table, which have no tokens."""
        return self.shared.get(("tabled",), lambda: are_counts(self.everything))

    @cached_property
    def contents(self) -> list[str]:
        """Each text, or what stands for it, by which to order texts without their names."""
        rows = [document.counts for document in self if document.counts]
        return digests(rows) if rows else [document.text for document in self]

    def forget_tokens(self) -> None:
        """Free the token streams, once the profiles that need them are built."""
        self.shared.forget(lambda key: key[0] == "tokens")

    def texts(
        self,
        normalizers: Sequence[Spec] | None = None,
        tokenizer: Spec | None = None,
        punctuation: bool = False,
    ) -> "Texts":
        """These documents under normalizers that were fitted on them. See also `Texts.of`."""
        default = self.pipeline.registry.default
        tokenizer = tokenizer or default("tokenizer")
        normalizers = [default("normalizer")] if normalizers is None else normalizers
        texts = Texts(self, self.pipeline.stage("tokenizer", tokenizer, self), (), False)
        for spec in normalizers:
            stage = texts.fitted(self.pipeline.stage("normalizer", spec, self))
            texts = replace(texts, normalizers=(*texts.normalizers, stage))
        return replace(texts, punctuation=punctuation)
