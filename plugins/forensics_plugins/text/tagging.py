"""Taggers, and our tokens as they learnt them: don ' t is do n't, and l ' ora is l' ora."""

from collections.abc import Callable, Sequence

import numpy as np

from forensics_core import Bools, Ints

Tagger = Callable[[list[str], str], Sequence[str]]
"""From a text's tokens and its language to a Universal Dependencies tag for each token."""
ELIDING = ("ca", "fr", "it")
"""In these languages an apostrophe belongs to the word before it."""


def for_tagging(
    tokens: list[str], words: Bools, spaced: Bools, language: str | None
) -> tuple[list[str], Ints]:
    """One text's tokens with inner apostrophes joined to a word, and the place of each."""
    tokens = tokens.copy()
    inner = np.flatnonzero(words[:-2] & words[2:] & ~spaced[1:-1] & ~spaced[2:]) + 1
    apostrophes = [at for at in inner.tolist() if tokens[at] == "'"]
    for at in apostrophes:
        left, right = tokens[at - 1], tokens[at + 1]
        if language in ELIDING:
            tokens[at - 1] += "'"
        elif language == "en" and len(left) > 1 and (left[-1] + right).lower() == "nt":
            tokens[at - 1], tokens[at + 1] = left[:-1], f"{left[-1]}'{right}"
        else:
            tokens[at + 1] = f"'{right}"
    places = np.delete(np.arange(len(tokens)), apostrophes)
    return list(map(tokens.__getitem__, places.tolist())), places
