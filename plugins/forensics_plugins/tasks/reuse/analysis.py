"""Which passages do the questioned texts share with the sources, or with each other?"""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from forensics_core import Case, Document, Findings, warn
from forensics_plugins.tasks.reuse import Settings
from forensics_plugins.tasks.reuse.comparison import compare, read_sources
from forensics_plugins.tasks.reuse.pairs import read_pairs
from forensics_plugins.tasks.reuse.search import Scope


def run(case: Case[Settings]) -> Findings:
    settings, corpus = case.settings, case.settings.corpus
    if len(case.methods) > 1:
        warn("methods", f"The task 'reuse' takes one method, and used '{case.methods[0].name}'.")
    questioned = case.documents("questioned")
    shortlist = "all" if "pairs" in corpus else settings.shortlist
    sources, index = read_sources(case, questioned, shortlist)
    twins = _twins(settings, questioned, sources)
    # To list a pair, or to give one person's texts and no others, is to ask that they be compared.
    authors = {document.author for document in questioned}
    alone = len(authors) == 1 and len(twins) == len(sources)
    asked = settings.same_author or "pairs" in corpus or alone
    scope = Scope(questioned, sources, not sources, twins=twins, same_author=asked)
    if "pairs" in corpus:
        names = (
            [document.name for document in some] for some in (questioned, sources or questioned)
        )
        listed, file = read_pairs(corpus["pairs"], *names)
        pairs = [(q, s) for q, s in listed if q != (twins.get(s) if sources else s)]
        scope, case.read["pairs"] = replace(scope, pairs=pairs), [file]
    return Findings({**compare(case, scope), **index})


def _twins(
    settings: Settings, questioned: Sequence[Document], sources: Sequence[Document]
) -> dict[int, int]:
    """The sources that are questioned files, as when `questioned` lies within `sources`."""
    roots = settings.corpus["questioned"], settings.corpus.get("sources")
    if not all(isinstance(root, str | os.PathLike) for root in roots):
        return {}
    places = {path: at for at, path in enumerate(_paths(roots[0], questioned))}
    paths = enumerate(_paths(roots[1], sources))
    return {source: places[path] for source, path in paths if path in places}


def _paths(given: Any, documents: Sequence[Document]) -> list[str]:
    root = os.path.realpath(os.path.expanduser(given))
    if os.path.isfile(root) and [d.name for d in documents] == [os.path.basename(given)]:
        return [root]
    folder = os.path.dirname(root) if os.path.isfile(root) else root
    files = [os.path.normpath(os.path.join(folder, document.name)) for document in documents]
    # A manifest names files beside it; the texts within a table or a zip are no files.
    return [
        file if folder == root or os.path.isfile(file) else os.path.join(root, document.name)
        for file, document in zip(files, documents, strict=True)
    ]
