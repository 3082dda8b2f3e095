"""One run's material: its settings, its methods and the documents that it has read."""

import hashlib
import platform
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

import numpy as np

from forensics_core import corpus
from forensics_core.corpus.loading import Unreadable
from forensics_core.corpus.selection import Selection
from forensics_core.distance.capacity import need_text_memory
from forensics_core.documents import Document
from forensics_core.errors import InputError
from forensics_core.index import is_index
from forensics_core.names import listing
from forensics_core.profiles import sampling
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.counts import NeedsTextError
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.recipes import Method, MethodResolver
from forensics_core.registry.registry import DISTRIBUTION
from forensics_core.runner.taskfile import plain
from forensics_core.runtime import current, warn
from forensics_core.settings import SampledSettings, Settings, fields_of

if TYPE_CHECKING:
    from forensics_core.index.shortlists import Shortlister
    from forensics_core.index.snapshot import Snapshot

T = TypeVar("T", bound=Settings, covariant=True)


@dataclass(frozen=True, eq=False)
class Case(Generic[T]):
    """What a task's `run` is given."""

    settings: T
    pipeline: Pipeline
    read: dict[str, Sequence[Document]] = field(default_factory=dict)
    """The documents that were read, by corpus key, for the provenance."""
    unreadable: dict[str, Mapping[str, Unreadable]] = field(default_factory=dict)
    """The files that were skipped, by corpus key, each with its `cause` and `author`."""

    @cached_property
    def methods(self) -> list[Method]:
        settings = self.settings
        resolver = MethodResolver(self.pipeline.registry, settings.method, settings.language)
        return resolver.methods(settings.methods)

    @property
    def reported(self) -> bool:
        """Whether the run will write a report."""
        return current().report

    def documents(
        self, key: str, *, labelled: bool | None = None, skip_unreadable: bool = False
    ) -> Sequence[Document]:
        """The texts under a `[corpus]` key, as read. `labelled` overrides the key's own.

        With `skip_unreadable`, files that cannot be read go to `unreadable` whatever the task says.
        """
        labelled = fields_of(type(self.settings))[key].labelled if labelled is None else labelled
        source = self.settings.corpus[key]
        loaded = corpus.load(
            self.index(key).documents() if is_index(source) else source,
            self.pipeline.registry,
            key=key,
            labelled=labelled,
            encoding=self.settings.encoding,
            skip_unreadable=skip_unreadable or self.settings.skip_unreadable,
            keep_gutenberg=self.settings.keep_gutenberg,
            text_column=self.settings.text_column,
            author_column=self.settings.author_column,
            select=Selection(**self.settings.select.get(key, {})),
        )
        for notice in loaded.warnings:
            warn(notice.kind, notice.message, notice.documents)
        self.read[key], self.unreadable[key] = loaded.documents, loaded.unreadable
        need_text_memory(document for some in self.read.values() for document in some)
        return loaded.documents

    def index(self, key: str) -> "Snapshot":
        """The index that a `[corpus]` key names."""
        from forensics_core.index.snapshot import Snapshot

        return Snapshot.take(Path(self.settings.corpus[key]).expanduser(), self.pipeline.registry)

    def shortlister(self, key: str, wanted: int | Literal["all"] | None) -> "Shortlister | None":
        """Where `key` names an index from which texts are to be shortlisted, the means to do so."""
        if self.settings.select.get(key):
            if wanted not in (None, "all"):
                raise InputError(f"`shortlist` searches all of `{key}`. Remove it, or `select`.")
        elif is_index(self.settings.corpus.get(key)):
            from forensics_core.index.shortlists import Shortlister

            return Shortlister.of(self.index(key), wanted)
        if wanted not in (None, "all"):
            raise InputError(f"`shortlist` needs an index as `{key}`. Give one, or leave it out.")
        return None

    def batch(self, documents: Sequence[Document]) -> Batch:
        """These documents, uncut."""
        return Batch.of(self.pipeline, documents)

    def batches(self, *groups: Sequence[Document] | Batch) -> list[Batch]:
        """A batch for each group of documents, all tokenized together and cut as the task asks."""
        batches = self._joined(groups)
        if batches[0].tabled:
            self._check_counting(batches[0])
        if isinstance(settings := self.settings, SampledSettings):
            if settings.truncate == "shortest":
                # Only the first group counts: no answer may depend on another questioned text.
                lengths = batches[0].lengths
                size = int(lengths[lengths > 0].min(initial=lengths.max(initial=1)))
                batches = self._joined([sampling.truncated(batch, size) for batch in batches])
            elif settings.truncate:
                batches = self._joined([sampling.truncated(b, settings.truncate) for b in batches])
            if settings.pieces:
                batches = self._joined([sampling.pieces(b, settings.pieces) for b in batches])
        return batches

    def provenance(self, task: str) -> Callable[[], dict[str, Any]]:
        """A function that holds on to the documents, but to none of the work done on them."""
        methods = {method.name: method.plain() for method in self.methods}
        plugins = [vars(provider) for provider in self.pipeline.registry.providers]
        components = {"plugins": plugins, "libraries": self.pipeline.versions()}
        blind = [method.name for method in self.methods if not self._sees_topic(method)]
        settings = plain(task, self.settings)
        return partial(_provenance, settings, methods, blind, self.read, components)

    def _sees_topic(self, method: Method) -> bool:
        normalizer = partial(self.pipeline.registry.component, "normalizer")
        return not all(
            any(normalizer(spec.name).traits["hides_topic"] for spec in view.normalizers)
            for view in (*method.views, *method.verify_views, *method.unlabelled_views)
        )

    def _check_counting(self, rows: Batch) -> None:
        """Name a method that cannot work on a frequency table, before any other is run."""
        for method in self.methods:
            try:
                for view in method.views:
                    texts = rows.texts(view.normalizers, view.tokenizer, view.punctuation)
                    builder = self.pipeline.stage("dictionary", view.dictionary, rows)
                    texts.profiles(texts.fitted(builder))
            except NeedsTextError as error:
                raise NeedsTextError(error.counts, f"the method '{method.name}'") from None

    def _joined(self, groups: Sequence[Sequence[Document] | Batch]) -> list[Batch]:
        batches = [group for group in groups if isinstance(group, Batch)]
        if len(batches) == len(groups) and len({id(batch.shared) for batch in batches}) == 1:
            return batches
        return self.batch([document for group in groups for document in group]).split(groups)


def candidates(known: Batch) -> Batch:
    """The known texts that have words, which must be by at least two authors."""
    usable = with_words(known, "known")
    authors = sorted({str(document.author) for document in usable})
    if len(authors) < 2:
        raise InputError(
            f"The `known` texts have a single candidate, '{authors[0]}', and attribution needs "
            f"at least two.{left_out(known)} Add a folder for another author, or use "
            "`forensics verify`."
        )
    return usable


def with_words(batch: Batch, key: str) -> Batch:
    """The texts that have words; the others are named in a warning."""
    empty = batch.lengths == 0
    if empty.all():
        raise InputError(f"No text under `{key}` holds a word. Check the files.")
    if not empty.any():
        return batch
    names = batch[np.flatnonzero(empty)].names
    warn("empty", f"Left out of `{key}` because they hold no words: {listing(names)}.", names)
    return batch[np.flatnonzero(~empty)]


def left_out(batch: Batch) -> str:
    """For an error that `with_words` may have caused, since warnings are not shown with errors."""
    names = [name for name, words in zip(batch.names, batch.lengths, strict=True) if not words]
    return f" Left out because they hold no words: {listing(names)}." if names else ""


def _provenance(
    task: dict[str, Any],
    methods: dict[str, Any],
    topic_blind: list[str],
    read: dict[str, Sequence[Document]],
    components: dict[str, Any],
) -> dict[str, Any]:
    from importlib.metadata import version

    versions = {name: version(name) for name in (DISTRIBUTION, "numpy", "scipy", "chardet")}
    return {
        "task": task,
        "seed": task["seed"],
        "methods": methods,
        "topic_blind": topic_blind,
        "files": [_file(key, document) for key, some in read.items() for document in some],
        "versions": {**versions, "python": platform.python_version(), **components},
    }


def _file(key: str, document: Document) -> dict[str, Any]:
    digest = document.sha256 or hashlib.sha256(document.text.encode(errors="replace")).hexdigest()
    return {
        "corpus": key,
        "document": document.name,
        "author": document.author,
        "sha256": digest,
        "characters": len(document.text),
        "offset": document.offset,
        "reader": document.reader,
        "encoding": document.encoding,
        "columns": dict(document.columns),
    }
