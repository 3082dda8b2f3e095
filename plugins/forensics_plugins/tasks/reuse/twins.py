"""The files that are both questioned and among the sources, as when one folder holds the other."""

import os
from collections.abc import Sequence
from typing import Any

from forensics_core import Document


def same_files(
    given: Any, questioned: Sequence[Document], sources_given: Any, sources: Sequence[Document]
) -> dict[int, int]:
    """For each such source, its place among the questioned texts. A copy is another file."""
    if not all(isinstance(root, str | os.PathLike) for root in (given, sources_given)):
        return {}
    places = {path: at for at, path in enumerate(_paths(given, questioned))}
    paths = enumerate(_paths(sources_given, sources))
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
