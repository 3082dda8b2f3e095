"""Which features the measures of frequent words use: stylo's word list, culling and stop words."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from forensics_core import Bools, Dictionaries, File, InputError, Ints, decode, warn
from forensics_plugins.measures.frequencies import Frequencies
from forensics_plugins.measures.pronouns import PRONOUNS


@dataclass(frozen=True)
class WordList:
    """Options that choose features. A frequency stays a share of all the text's words."""

    L: Annotated[int, Field(ge=1)] = 2000
    root: bool = False
    culling: Annotated[float, Field(ge=0, le=100)] = 0
    only: tuple[str, ...] = ()
    only_file: str | None = None
    drop: tuple[str, ...] = ()
    drop_file: str | None = None
    delete_pronouns: bool | Annotated[str, Field(pattern="^[a-z]{2,3}$")] = False
    language: str | None = None
    rank: Literal["mean", "corpus"] = "mean"

    def chosen(self, known: Dictionaries, sums: Frequencies) -> Ints:
        """The features' numbers in the known texts' table, commonest first."""
        allowed = (sums.holders > 0) & (100 * sums.holders >= self.culling * len(known) - 1e-9)
        if only := [*self.only, *_read(self.only_file)]:
            allowed &= _listed(known, only)
        if drop := [*self.drop, *_read(self.drop_file), *self._pronouns()]:
            allowed &= ~(dropped := _listed(known, drop))
            if not dropped.any():
                warn("word-list", "None of the words to drop is among the texts' features.")
        held = np.flatnonzero(allowed)
        if not len(held) and sums.holders.any():
            raise InputError(
                "No feature is left to compare the texts by. Lower `culling`, or change the "
                "words to use or drop."
            )
        if self.rank == "corpus" and known.unlisted is not None:
            return held[: self.L]
        totals = sums.totals if self.rank == "mean" else np.bincount(known.ids, known.values)
        # Rounding lets equal totals tie, whatever the order in which they were added up.
        totals = totals[held].astype(np.float32)
        if len(held) > self.L:
            high = totals >= np.partition(totals, -self.L)[-self.L]
            held, totals = held[high], totals[high]
        ties = known.table.keys[held]
        if self.rank == "corpus":
            ties = np.argsort(np.argsort(list(map(str, known.spelled(ties))))).astype(np.uint64)
        return held[np.lexsort((ties, -totals))[: self.L]]

    def _pronouns(self) -> list[str]:
        if not self.delete_pronouns:
            return []
        language = self.language if self.delete_pronouns is True else self.delete_pronouns
        if language not in PRONOUNS:
            raise InputError(
                "`delete_pronouns` needs a language that it has a list for. Write "
                f'delete_pronouns = "en" or another of {", ".join(PRONOUNS)}; or list the '
                "pronouns under `drop`."
            )
        words = PRONOUNS[language].split()
        return [form for word in words for form in (word, word.capitalize(), word.upper())]


def _listed(known: Dictionaries, words: list[str]) -> Bools:
    numbers = known.table.find(known.keyed(words))
    listed = np.zeros(len(known.table) + 1, np.bool_)
    listed[numbers[numbers >= 0]] = True
    return listed


def _read(path: str | None) -> list[str]:
    """An entry on each line. As in stylo's wordlist.txt, a line may be a # comment."""
    if path is None:
        return []
    try:
        lines = map(str.strip, decode(File.at(path).read()).text.splitlines())
    except InputError as error:
        raise InputError(f"Cannot read the word list '{path}'. {error}") from None
    if not (words := [line for line in lines if line and not line.startswith("#")]):
        raise InputError(f"The word list '{path}' is empty. Write one word on each line.")
    return words
