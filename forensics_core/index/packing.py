"""Texts that wait to be indexed, compressed so that a large corpus need not fit in memory."""

from dataclasses import dataclass, field, fields
from typing import Any

import zstandard

from forensics_core.documents import Document


@dataclass(frozen=True, slots=True)
class Packed(Document):
    """Its `text` is empty."""

    frame: bytes = field(default=b"", repr=False)
    characters: int = 0


def packed(document: Document) -> Document:
    frame = zstandard.compress(document.text.encode(errors="surrogatepass"), 1)
    # The copy gives back the room that the compressor set aside for the worst case.
    frame = bytes(memoryview(frame))
    return Packed(**_with_text(document, ""), frame=frame, characters=len(document.text))


def unpacked(document: Document) -> Document:
    if not isinstance(document, Packed):
        return document
    text = zstandard.decompress(document.frame).decode(errors="surrogatepass")
    return Document(**_with_text(document, text))


def length(document: Document) -> int:
    return document.characters if isinstance(document, Packed) else len(document.text)


def _with_text(document: Document, text: str) -> dict[str, Any]:
    return {**{f.name: getattr(document, f.name) for f in fields(Document)}, "text": text}
