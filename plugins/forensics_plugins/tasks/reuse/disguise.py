"""What was done to a text that would hide a copy from a search: undone, and recorded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from forensics_core import Document
from forensics_plugins.tasks.reuse import lookalikes

# Typesetters put soft hyphens and non-joiners inside words, but have no use there for these.
_ZERO_WIDTH = "\u200b\u200d\u2060-\u2064\ufeff"
_LETTER = "A-Za-z\xc0-\u024f\u0386-\u052f"
_HAS_ZERO_WIDTH = re.compile(f"[{_ZERO_WIDTH}]")
_SPLIT_WORD = re.compile(f"(?<![{_LETTER}])[{_LETTER}]++(?:[{_ZERO_WIDTH}]++[{_LETTER}]++)+")


@dataclass(frozen=True)
class Disguise:
    """The fields are described in docs/reference/reuse.md."""

    document: str
    kind: str
    count: int
    pieces: list[str]


def undisguised(documents: Sequence[Document]) -> tuple[list[Document], list[list[Disguise]]]:
    """The texts with their own letters back, at the same offsets, and what was found in each."""
    plain, found = [], []
    for document in documents:
        text, swapped = lookalikes.restored(document.text)
        plain.append(document if text is document.text else replace(document, text=text))
        found.append(list(_disguises(document, swapped)))
    return plain, found


def _disguises(document: Document, swapped: list[str]) -> Iterator[Disguise]:
    suspect = not document.text.isascii() and _HAS_ZERO_WIDTH.search(document.text)
    split = _SPLIT_WORD.findall(document.text) if suspect else []
    for kind, pieces in (
        ("lookalike-letters", swapped),
        ("invisible-characters", split if len(set(split)) >= lookalikes.FEWEST else []),
        ("hidden-text", document.hidden),
    ):
        if pieces:
            yield Disguise(document.name, kind, len(pieces), list(dict.fromkeys(pieces)))
