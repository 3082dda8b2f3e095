"""The commonest words as named features, so that a Delta variant need only give its formula."""

from dataclasses import dataclass
from typing import Any

from forensics_core import Builder, Dictionaries, Features, InputError, Spec, Stage, Texts
from forensics_plugins.measures.frequencies import Frequencies
from forensics_plugins.measures.scores import Scores, Standardised
from forensics_plugins.measures.wordlist import WordList


@dataclass(frozen=True)
class RelativeFrequencies(WordList, Builder):
    """The relative frequencies of the L commonest words, or entries of the dictionary `counts`."""

    counts: str | dict[str, Any] = "word-ngrams"

    def fit(self, known: Texts) -> Builder:
        stage, counts = _counted(self.counts, known)
        chosen = self.chosen(counts, Frequencies.of(counts))
        return _Fitted.of(stage, counts, Scores.plain(counts, chosen, self.root))


@dataclass(frozen=True)
class ZScores(Standardised, Builder):
    """The z-scores of the L commonest words, or entries of the dictionary `counts`."""

    counts: str | dict[str, Any] = "word-ngrams"

    def fit(self, known: Texts) -> Builder:
        stage, counts = _counted(self.counts, known)
        return _Fitted.of(stage, counts, self.scores(counts))


def _counted(name: object, known: Texts) -> tuple[Stage, Dictionaries]:
    stage = known.fitted(known.batch.pipeline.stage("dictionary", Spec.of(name), known.batch))
    if not isinstance(counts := known.profiles(stage), Dictionaries):
        raise InputError(f"counts = {name!r} counts nothing. Use a dictionary such as word-ngrams.")
    return stage, counts


@dataclass(frozen=True, eq=False)
class _Fitted(Builder):
    counter: Stage
    scores: Scores
    names: tuple[str, ...]

    @staticmethod
    def of(counter: Stage, known: Dictionaries, scores: Scores) -> "_Fitted":
        return _Fitted(counter, scores, tuple(known.names(scores.table.keys)))

    def build(self, texts: Texts) -> Features:
        counts: Any = texts.profiles(self.counter)
        return Features(self.names, self.scores.of(counts))
