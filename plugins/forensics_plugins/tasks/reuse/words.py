"""The words of the texts in one search, and the way between words and characters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from forensics_core import Bools, Document, Ints, Spans, Tokens
from forensics_plugins.tasks.reuse.quotations import Span, quotations, reference_lists


@dataclass(frozen=True, eq=False)
class Words:
    """Texts are numbered as in `documents`, and words from the start of their own text."""

    documents: Sequence[Document]
    tokens: Tokens
    _spans: dict[int, Spans] = field(default_factory=dict)
    _credited: dict[int, tuple[Bools, Bools]] = field(default_factory=dict)

    def start(self, text: int) -> int:
        """Where a text begins in the token stream."""
        return int(self.tokens.bounds[text])

    def size(self, text: int) -> int:
        return self.start(text + 1) - self.start(text)

    def spans(self, text: int) -> Spans:
        if text not in self._spans:
            self._spans[text] = self.tokens.spans(text)
        return self._spans[text]

    def within(self, text: int, spans: Iterable[Span]) -> Bools:
        """For each word, whether it begins in one of these stretches of characters."""
        inside = np.zeros(self.size(text), np.bool_)
        if spans := list(spans):
            for first, last in np.searchsorted(self.spans(text)[0], spans).tolist():
                inside[first:last] = True
        return inside

    def credited(self, text: int) -> tuple[Bools, Bools]:
        """For each word, whether it is in a quotation; and whether it is in a reference list."""
        if text not in self._credited:
            written = self.documents[text].text
            listed = self.within(text, reference_lists(written))
            self._credited[text] = self.within(text, quotations(written)) & ~listed, listed
        return self._credited[text]

    def stretches(self, text: int, words: Ints, origin: int) -> list[list[int]]:
        """Each unbroken run among these sorted words, in characters from `origin`."""
        if not len(words):
            return []
        starts, ends = self.spans(text)
        if words[-1] - words[0] == len(words) - 1:
            return [[int(starts[words[0]]) - origin, int(ends[words[-1]]) - origin]]
        breaks = np.flatnonzero(np.diff(words) > 1)
        first, last = words[np.append(0, breaks + 1)], words[np.append(breaks, -1)]
        runs: list[list[int]] = (np.column_stack([starts[first], ends[last]]) - origin).tolist()
        return runs
