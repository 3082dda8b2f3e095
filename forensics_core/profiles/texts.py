"""Documents under one tokenizer and its normalizers: what a dictionary builder is given."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from forensics_core.arrays import Ints, Keys, bounds_of, chunks
from forensics_core.documents import Document
from forensics_core.errors import PluginError, blame
from forensics_core.profiles import counts
from forensics_core.profiles.cache import Cache
from forensics_core.profiles.occurrences import spellings
from forensics_core.profiles.pipeline import Stage
from forensics_core.profiles.spelling import canonical, traced
from forensics_core.profiles.vectors import Features
from forensics_core.protocols import Normalizer, Profiles

if TYPE_CHECKING:
    from forensics_core.profiles.batch import Batch
    from forensics_core.profiles.dictionaries import Dictionaries
    from forensics_core.profiles.packed import Packed
    from forensics_core.profiles.tokens import Scan, Tokens

T = TypeVar("T")
PACKED_CHARACTERS, PACKED_TEXTS, PART = 1 << 26, 6000, 1 << 22
"""Beyond both of the first two, dictionaries are built a part at a time and kept compressed."""


@dataclass(frozen=True, eq=False)
class Texts:
    """What a builder is given: documents, normalized, as strings or as tokens."""

    batch: "Batch"
    tokenizer: Stage
    normalizers: tuple[Stage, ...]
    punctuation: bool

    def __len__(self) -> int:
        return len(self.batch)

    def of(self, batch: "Batch") -> "Texts":
        """Other documents under the same tokenizer and fitted normalizers."""
        return replace(self, batch=batch)

    @cached_property
    def tokens(self) -> "Tokens":
        def make() -> "Tokens":
            self._need_text()
            return self._scan(self._word_stages).tokens(self.punctuation)

        return self.batch.shared.get(("tokens", *self._key), make).take(self.batch.rows)

    @cached_property
    def strings(self) -> list[str]:
        """In canonical spelling. Rewritten words or dropped punctuation also fold white space."""
        self._need_text()
        if self.punctuation and not self._word_stages:
            whole = self._rewritten(self._text_stages)
            return [canonical(whole[row]) for row in self.batch.rows.tolist()]
        return [self.tokens.spelled(text) for text in range(len(self))]

    @property
    def listed(self) -> "Dictionaries":
        """Where the batch is `tabled`: the table's counts, under the normalizers of words."""
        if set(self._text_stages) - set(self._word_stages):
            self._need_text()

        def rewrite(lines: str) -> str:
            for stage in self._word_stages:
                with blame(stage.component):
                    lines = stage.worker.words(stage.worker.text(lines))
            return lines

        return counts.dictionaries([d.counts for d in self.batch if d.counts], rewrite)

    def hand_on(self, revised: "Batch", changed: Ints) -> None:
        """Spare a new batch, which differs in these texts alone, from tokenizing the others."""
        new = self.of(revised.fresh(revised[changed].documents))._scan(())
        scan = self._scan(()).revised(changed, new)
        revised.shared.get(self.of(revised)._scan_key(()), lambda: scan)

    def fitted(self, stage: Stage) -> Stage:
        """A normalizer or builder, fitted on these texts."""

        def make() -> Stage:
            with blame(stage.component):
                # On a copy: a `fit` that stores what it learns must not touch other views.
                worker = (twin := copy(stage.worker)).fit(self)
            held = [list(map(id, vars(one).values())) for one in (twin, stage.worker)]
            learnt = worker is not twin or held[0] != held[1]
            return Stage(stage.component, worker) if learnt else stage

        return self.batch.own.get((stage, *self._key), make)

    def profiles(self, builder: Stage) -> Profiles:
        return take(self._built(builder), self.batch.rows)

    def deferred(self, builder: Stage) -> Profiles:
        """The same, but only to `take` from: very many are not unpacked all at once."""
        if self._packs(builder):
            return cast("Packed", self._built(builder)).only(self.batch.rows)
        return self.profiles(builder)

    def _packs(self, builder: Stage) -> bool:
        size = self.batch.shared.get(
            ("size",), lambda: sum(len(document.text) for document in self.batch.everything)
        )
        many = size > PACKED_CHARACTERS and len(self.batch.everything) > PACKED_TEXTS
        return many and builder.component.traits["gives"] == "dictionaries"

    def _built(self, builder: Stage) -> Profiles:
        """For every text of the batch's whole."""

        def make() -> Profiles:
            if self._packs(builder):
                from forensics_core.profiles.packed import Packed

                whole = self._whole
                edges = bounds_of(len(document.text) for document in whole.batch)
                parts = (whole.of(whole.batch[run]) for run in chunks(edges, PART))
                packed = Packed.of(part._blaming(builder, builder.worker.build) for part in parts)
                return replace(packed, empty=self._traceable(packed.empty, builder))
            built = self._whole._blaming(builder, builder.worker.build)
            if builder.component.traits["gives"] == "features":
                with blame(builder.component):
                    return Features.of(built)
            if builder.component.traits["gives"] == "dictionaries":
                from forensics_core.profiles.dictionaries import Dictionaries

                if isinstance(built, Dictionaries):
                    return self._traceable(built, builder)
            return cast(Profiles, built)

        return self.batch.shared.get((builder, *self._key), make)

    def _traceable(self, built: "Dictionaries", builder: Stage) -> "Dictionaries":
        # Texts with a cache of their own, or the profiles would hold on to themselves.
        speller = partial(spellings, detached := self._detached, builder)
        keyer = partial(detached._keys_of, builder)
        return replace(built, speller=built.speller or speller, keyer=keyer)

    def _keys_of(self, builder: Stage, entries: Sequence[str]) -> Keys:
        documents = [Document(entry, entry) for entry in entries]
        if row := self.batch.everything[0].counts:
            ones = np.ones(len(entries))
            documents = [Document("", "", counts=replace(row, words=tuple(entries), values=ones))]
        return cast("Dictionaries", self.of(self.batch.fresh(documents)).profiles(builder)).keys

    def _need_text(self) -> None:
        if self.batch.tabled and (row := self.batch.everything[0].counts):
            raise counts.NeedsTextError(row)

    @property
    def _key(self) -> tuple[Hashable, ...]:
        return self.tokenizer, self.normalizers, self.punctuation

    @property
    def _whole(self) -> "Texts":
        return self.of(replace(self.batch, rows=np.arange(len(self.batch.everything)), own=Cache()))

    @property
    def _detached(self) -> "Texts":
        return self.of(self.batch.fresh(self.batch.everything))

    @property
    def _text_stages(self) -> tuple[Stage, ...]:
        return tuple(stage for stage in self.normalizers if stage.overrides(Normalizer, "text"))

    @property
    def _word_stages(self) -> tuple[Stage, ...]:
        return tuple(stage for stage in self.normalizers if stage.overrides(Normalizer, "words"))

    def _rewritten(self, stages: tuple[Stage, ...]) -> list[str]:
        """Every text after these stages; the very same list where the last changes nothing."""

        def make() -> list[str]:
            if not stages:
                return [document.text for document in self.batch.everything]
            before, after = self._rewritten(stages[:-1]), list[str]()
            try:
                after.extend(map(stages[-1].worker.text, before))
            except (Exception, SystemExit):
                with blame(stages[-1].component, f"'{self.batch.everything[len(after)].name}'"):
                    raise
            return before if after == before else after

        return self.batch.shared.get(("texts", stages), make)

    def _scan(self, stages: tuple[Stage, ...]) -> "Scan":
        """Every text, tokenized and put through these word stages."""
        last = stages[-1] if stages else self.tokenizer
        return self.batch.shared.get(
            self._scan_key(stages), lambda: self._blaming(last, lambda t: t._scanned(stages))
        )

    def _scan_key(self, stages: tuple[Stage, ...]) -> Hashable:
        return "scan", self.tokenizer, id(self._rewritten(self._text_stages)), stages

    def _scanned(self, stages: tuple[Stage, ...]) -> "Scan":
        from forensics_core.profiles.tokens import scan

        if stages:
            return self._scan(stages[:-1]).rewritten(stages[-1].worker.words)
        texts = self._rewritten(self._text_stages)
        # The closures leave `self` out: a cycle would keep a dropped batch's arrays in memory.
        tokenizer, documents = self.tokenizer.worker, self.batch.everything
        found = scan(texts, lambda run, codes: tokenizer.split(texts[run], codes))
        locate = found.locate
        return replace(found, locate=lambda n: traced(*locate(n), texts[n], documents[n].text))

    def _blaming(self, stage: Stage, work: Callable[["Texts"], T]) -> T:
        """Do the work; if it crashes, find a document that crashes it alone, by halving."""
        try:
            with blame(stage.component):
                return work(self)
        except PluginError as error:
            documents = self.batch.everything
            if error.component is not stage.component:
                raise
            if len(documents) == 1:
                with blame(stage.component, f"'{documents[0].name}'"):
                    raise error.__cause__ or error from None
            middle = len(documents) // 2
            for half in (documents[:middle], documents[middle:]) if documents else ():
                self.of(self.batch.fresh(half))._blaming(stage, work)
            raise


def take(profiles: Any, rows: Ints) -> Profiles:
    """Some of the profiles."""
    if isinstance(profiles, np.ndarray):
        return profiles[rows]
    if isinstance(profiles, list | tuple):
        return [profiles[row] for row in rows.tolist()]
    return cast(Profiles, profiles.take(rows))
