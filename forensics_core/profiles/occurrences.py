"""From keys back to words: where each key occurs in some texts, and how it is spelled."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from forensics_core.arrays import Bools, Ints, Keys, chunks
from forensics_core.documents import Document
from forensics_core.errors import blame
from forensics_core.profiles.pipeline import Stage
from forensics_core.profiles.spelling import canonical
from forensics_core.protocols import Builder, Places

if TYPE_CHECKING:
    from forensics_core.profiles.texts import Texts

Place = tuple[Document, int, int]


@dataclass(frozen=True)
class Occurrences:
    """Where one key stands in a batch."""

    source: "Texts"
    tokens: Callable[[int], tuple[list[str], Ints, Ints]]
    """A text's tokens as the view has them, and their starts and ends."""
    texts: Ints
    starts: Ints
    ends: Ints

    def within(self, side: Bools) -> "Occurrences":
        kept = side[self.texts]
        return replace(self, texts=self.texts[kept], starts=self.starts[kept], ends=self.ends[kept])

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, at: int) -> Place:
        return self.source.batch.documents[self.texts[at]], int(self.starts[at]), int(self.ends[at])

    def are_words(self) -> bool:
        """Whether the first few start and end where words do."""
        documents = self.source.batch.documents
        first = (column[:20].tolist() for column in (self.texts, self.starts, self.ends))
        for number, *edges in zip(*first, strict=True):
            text = documents[number].text
            for at in edges:
                if 0 < at < len(text) and text[at - 1 : at + 1].isalnum():
                    return False
        return True

    def spelling(self, whole_words: bool) -> tuple[str, str]:
        """The key as the view sees it, which may be masked or stemmed, and its kind."""
        (document, start, end), (tokens, starts, ends) = self[0], self.tokens(int(self.texts[0]))
        seen, at = "", start
        for token in range(np.searchsorted(ends, start, "right"), np.searchsorted(starts, end)):
            first, last = max(start, starts[token]), min(end, ends[token])
            inside = slice(
                first - starts[token], None if last == ends[token] else last - starts[token]
            )
            seen, at = seen + " " * bool(first > at) + tokens[token][inside], last
        seen += " " * bool(end > at)
        written = canonical(document.text[start:end])
        if re.sub(r"\W", "", seen.casefold()) != re.sub(r"\W", "", written.casefold()):
            return seen, "pattern"
        if whole_words:
            # Case folding would show ß as ss; but the text may hold marks that the view dropped.
            plain = " ".join(written.lower().split())
            return plain if plain.casefold() == seen.strip() else seen.strip(), "words"
        return seen, "characters"


def occurrences(source: "Texts", builder: Stage, keys: Keys) -> dict[int, Occurrences]:
    """Each key's occurrences, sought a few texts at a time."""
    from forensics_core.profiles.keys import among

    parts = [Places(keys[:0], *np.zeros((3, 0), np.int64))]
    batch = source.batch
    gives_features = builder.component.traits["gives"] == "features"
    for run in chunks(batch.words.bounds, 1 << 18) if len(keys) and not gives_features else ():
        texts = source.of(batch[run])
        with blame(builder.component):
            if builder.overrides(Builder, "locate"):
                places = builder.worker.locate(texts, keys)
            else:  # Features of a plain list of words are tokens.
                stream = texts.tokens.vocabulary.keys[texts.tokens.ids]
                at = np.flatnonzero(among(stream, keys))
                places = texts.tokens.places(stream[at], at, at)
        if places:
            parts.append(Places(places.keys, places.texts + run.start, places.starts, places.ends))
    found, *columns = map(
        np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)
    )
    order = np.argsort(found, kind="stable")
    firsts, lasts = (np.searchsorted(found[order], keys, side) for side in ("left", "right"))
    tokens = cache(lambda text: (source.tokens[text], *source.tokens.spans(text)))
    return {
        key: Occurrences(source, tokens, *(column[order[first:last]] for column in columns))
        for key, first, last in zip(keys.tolist(), firsts, lasts, strict=True)
    }


def spellings(source: "Texts", builder: Stage, keys: Keys) -> list[str | None]:
    """Each key as the builder saw it, or None for one that none of the texts holds."""
    spelled: dict[int, str] = {}
    for run in chunks(source.batch.words.bounds, 1 << 16):  # Common keys are all met early.
        if not (left := [key for key in keys.tolist() if key not in spelled]):
            break
        found = occurrences(source.of(source.batch[run]), builder, np.array(left, np.uint64))
        spelled |= {key: own.spelling(own.are_words())[0] for key, own in found.items() if len(own)}
    return list(map(spelled.get, keys.tolist()))
