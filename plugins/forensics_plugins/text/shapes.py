"""A normalizer that hides what a text is about and leaves how it is built."""

from dataclasses import dataclass
from itertools import compress, count
from operator import itemgetter
from typing import Annotated

from pydantic import Field

from forensics_core import Normalizer, Texts
from forensics_plugins.text.normalizers import commonest


@dataclass(frozen=True)
class WordShapes(Normalizer):
    """Write all but the `keep` most frequent words as x, as X if capitalised, or as 0."""

    keep: Annotated[int, Field(ge=0)] = 0

    def fit(self, known: Texts) -> Normalizer:
        kept = commonest(known, self.keep) if self.keep else frozenset()
        return _Shapes(frozenset(map(str.casefold, kept)))


@dataclass(frozen=True)
class _Shapes(Normalizer):
    kept: frozenset[str]

    def words(self, lines: str) -> str:
        # A corpus has many distinct words, so no Python runs for each of them.
        words = lines.split("\n")[:-1]
        initials = "".join(map(itemgetter(0), words))
        shapes = list(initials.translate({ord(one): _shape(one) for one in set(initials)}))
        folded = lines.casefold().split("\n") if self.kept else ()
        for at in compress(count(), map(self.kept.__contains__, folded)):
            shapes[at] = words[at]
        return "\n".join([*shapes, ""])


def _shape(initial: str) -> str:
    return "0" if initial.isdigit() else "X" if initial.isupper() else "x"
