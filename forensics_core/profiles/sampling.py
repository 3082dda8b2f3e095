"""Cuts texts by words: into equal pieces, into windows, or to a common length."""

from collections.abc import Iterator

import numpy as np

from forensics_core.arrays import Ints
from forensics_core.documents import Document
from forensics_core.profiles.batch import Batch
from forensics_core.runtime import warn


def excerpts(batch: Batch, text: int, ranges: list[tuple[int, int]]) -> Iterator[Document]:
    """Parts of one text, each from one word up to another, with the punctuation between."""
    document, (starts, _) = batch.documents[text], batch.words.spans(text)
    for first, stop in ranges:
        start = int(starts[first]) if first else 0
        yield document.piece(start, int(starts[stop]) if stop < len(starts) else len(document.text))


def pieces(batch: Batch, size: int) -> list[Document]:
    """Pieces of `size` words, named NAME#1, NAME#2...; a shorter text stays whole."""
    found, left_over = [], []
    for text, (document, length) in enumerate(zip(batch, batch.lengths.tolist(), strict=True)):
        if length <= size:
            found.append(document)
            continue
        ranges = [(start, start + size) for start in range(0, length - size + 1, size)]
        for number, piece in enumerate(excerpts(batch, text, ranges), 1):
            found.append(piece.piece(0, len(piece.text), f"{document.name}#{number}"))
        if length % size:
            left_over.append(document.name)
    if left_over:
        message = f"The ends of {len(left_over)} texts, under {size} words each, fill no piece."
        warn("sampling", message, left_over)
    return found


def samples(texts: Batch, size: int, most: int) -> tuple[list[Document], Ints]:
    """Up to `most` runs of `size` words from each text, evenly spread, and the text of each.

    A text that holds less than one and a half runs stays whole.
    """
    pieces: list[Document] = []
    sources: list[int] = []
    for text, length in enumerate(texts.lengths.tolist()):
        count = min(max(round(length / size), 1), most)
        if 2 * length < 3 * size:
            pieces.append(texts.documents[text])
        else:
            step = length // count
            starts = [at * step + max(step - size, 0) // 2 for at in range(count)]
            pieces += excerpts(texts, text, [(at, at + min(size, step)) for at in starts])
        sources += [text] * (len(pieces) - len(sources))
    return pieces, np.array(sources, np.int64)


def truncated(batch: Batch, size: int) -> list[Document]:
    """The first `size` words of each text."""
    return [next(excerpts(batch, text, [(0, size)])) for text in range(len(batch))]


def whole_name(name: str) -> str:
    """The name of the text that a piece was cut from."""
    return name.rpartition("#")[0] or name
