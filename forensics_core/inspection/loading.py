"""`load`: a corpus as a task would get it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from forensics_core import corpus as corpora
from forensics_core.corpus import Corpus, Source
from forensics_core.corpus.selection import Moment, Selection
from forensics_core.documents import Document
from forensics_core.index import is_index
from forensics_core.registry.registry import Registry
from forensics_core.runtime import warn


def load(
    corpus: Source,
    *,
    labelled: bool = False,
    senders: str | Sequence[str] = (),
    since: Moment | None = None,
    before: Moment | None = None,
    text_column: str | None = None,
    author_column: str | None = None,
    encoding: str | None = None,
    keep_gutenberg: bool = False,
    skip_unreadable: bool = False,
    on_unreadable: Callable[[str, str], object] | None = None,
    registry: Registry | None = None,
) -> list[Document]:
    """The texts of a corpus or an index, sorted by name, exactly as a task would get them.

    `labelled` demands an author for each, as of known texts. `on_unreadable` is called with the
    name of each file that cannot be read and the cause, and the other files are then returned.
    """
    loaded = opened(
        corpus,
        registry or Registry(),
        labelled=labelled,
        select=Selection(senders, since, before),
        text_column=text_column,
        author_column=author_column,
        encoding=encoding,
        keep_gutenberg=keep_gutenberg,
        skip_unreadable=skip_unreadable or on_unreadable is not None,
    )
    for notice in loaded.warnings:
        if not (on_unreadable and notice.kind == "unreadable"):
            warn(notice.kind, notice.message, notice.documents)
    if on_unreadable:
        for name, (cause, _) in sorted(loaded.unreadable.items()):
            on_unreadable(name, cause)
    return list(loaded.documents)


def opened(source: Source, registry: Registry, **options: Any) -> Corpus:
    if is_index(source):
        from forensics_core.index.index import Index

        source = Index(Path(str(source)), registry=registry).documents()
    return corpora.load(source, registry, key="corpus", **options)
