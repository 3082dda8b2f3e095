"""Parts of speech from the Hanover Tagger's models, which come with that package.

HanTa is a second-order hidden Markov model. Its own decoder analyses every token afresh, in
Python. Here it analyses each distinct word once, and a compiled search finds each sentence's
likeliest tags.
"""

import threading
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from importlib.resources import files

import numpy as np

from forensics_core import Floats, Ints, kernel

MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}
# How a model's own tags start, for each universal tag. The first match counts.
UNIVERSAL = {
    "en": "NN=NOUN NP=PROPN VV=VERB V=AUX AJ=ADJ ORD=ADJ AV=ADV CJC=CCONJ CJ=SCONJ PN=PRON EX=PRON "
    "DPS=PRON AT=DET DT=DET PR=ADP CRD=NUM POS=PART TO=PART XX=PART ITJ=INTJ PU=PUNCT",
    "de": "NN=NOUN NE=PROPN VV=VERB V=AUX ADJ=ADJ ADV=ADV PROAV=ADV PWAV=ADV KOU=SCONJ KO=CCONJ "
    "ART=DET AP=ADP CARD=NUM PTK=PART P=PRON ITJ=INTJ $=PUNCT",
    "nl": "N(soort=NOUN N(eigen=PROPN WW=VERB ADJ=ADJ BW=ADV VG(neven=CCONJ VG(onder=SCONJ "
    "VNW=PRON LID=DET VZ=ADP TW=NUM TSW=INTJ LET=PUNCT",
}
CANDIDATES = 8
"""The most tags considered for a word."""
LONGEST = 40
"""Letters of a word that are analysed: the cost grows with their square."""
NEVER = -100.0
"""The log probability of three tags in a row that the model does not list."""
EMPTY, START, END = range(3)
"""HanTa's tags for the edges of a sentence, and the first three entries of a lexicon."""


@dataclass(frozen=True)
class Hanta:
    """The Hanover Tagger: English, German and Dutch, from a word's form and context."""

    languages = tuple(MODELS)

    @property
    def versions(self) -> dict[str, str]:
        return {"HanTa": version("HanTa")}

    def __call__(self, tokens: list[str], language: str) -> list[str]:
        with _LOCK:
            return _lexicon(language).tag(tokens)


class _Lexicon(dict[str | tuple[str], int]):
    """Numbers words as they come, with their possible tags. `(word,)` opens a sentence."""

    def __init__(self, language: str) -> None:
        from HanTa.HanoverTagger import HanoverTagger

        # By its full path: the model is a pickle, and HanTa looks in the working folder first.
        self.model = model = HanoverTagger(str(files("HanTa") / MODELS[language]))
        tags = sorted({EMPTY, START, END, *model.LP_wtag})
        self.numbers = {tag: number for number, tag in enumerate(tags)}
        self.names = np.array(
            [_universal(model.int2tag.get(t, ""), language) for t in tags], object
        )
        self.steps = np.full((len(tags),) * 3, NEVER, np.float32)
        for (first, second), following in model.LP_trans_word.items():
            thirds = [self.numbers[third] for third in following]
            self.steps[self.numbers[first], self.numbers[second], thirds] = [*following.values()]
        self.tags: Ints = np.zeros((1024, CANDIDATES), np.int32)
        self.scores: Floats = np.zeros((1024, CANDIDATES), np.float32)
        self.counts: Ints = np.ones(1024, np.int32)
        self.tags[:3, 0] = EMPTY, START, END

    def tag(self, tokens: list[str]) -> list[str]:
        ends = [at for at, token in enumerate(tokens[:-1], 1) if token[0] in ".!?"]
        words: list[str | tuple[str]] = [*tokens]
        for at in (0, *ends):
            words[at] = (tokens[at],) if tokens[at][0].isupper() else tokens[at]
        entries = np.fromiter(map(self.__getitem__, words), np.int32, len(words))
        found, bounds = np.empty_like(entries), np.array([0, *ends, len(entries)])
        _viterbi(entries, bounds, self.tags, self.scores, self.counts, self.steps, found)
        return list(self.names[found])

    def __missing__(self, key: str | tuple[str]) -> int:
        opens = isinstance(key, tuple)
        word = key[0] if isinstance(key, tuple) else key
        word = word[0] + word[1:][1 - LONGEST :]
        model, entry = self.model, len(self) + 3
        if entry == len(self.counts):
            self.tags, self.counts = np.tile(self.tags, (2, 1)), np.tile(self.counts, 2)
            self.scores = np.tile(self.scores, (2, 1))
        # HanTa gives the probability of the word and the tag; the search needs it given the tag.
        joint = ((model.tag2int[n], p) for n, p in model.tag_word(word, casesensitive=not opens))
        given = [(tag, p - model.LP_wtag[tag]) for tag, p in joint if tag in model.LP_wtag]
        given = given[:CANDIDATES] or [(max(model.LP_wtag, key=model.LP_wtag.get), 0.0)]
        self.counts[entry] = len(given)
        self.tags[entry, : len(given)] = [self.numbers[tag] for tag, _ in given]
        self.scores[entry, : len(given)] = [score for _, score in given]
        self[key] = entry
        return entry


_lexicon = cache(_Lexicon)
_LOCK = threading.Lock()


def _universal(tag: str, language: str) -> str:
    pairs = (pair.split("=") for pair in UNIVERSAL[language].split())
    return next((universal for start, universal in pairs if tag.startswith(start)), "X")


@kernel
def _viterbi(
    entries: Ints,
    sentences: Ints,
    tags: Ints,
    scores: Floats,
    counts: Ints,
    steps: Floats,
    found: Ints,
) -> None:
    """Each sentence's likeliest tags. A state is a choice of tag for two words in a row."""
    longest = np.max(sentences[1:] - sentences[:-1]) + 3
    path, back = np.empty(longest, np.int32), np.empty((longest, CANDIDATES, CANDIDATES), np.uint8)
    old, new = np.empty((CANDIDATES, CANDIDATES)), np.empty((CANDIDATES, CANDIDATES))
    for sentence in range(len(sentences) - 1):
        start, last = sentences[sentence], sentences[sentence + 1] - sentences[sentence] + 2
        path[0], path[1], path[last], old[0, 0] = EMPTY, START, END, 0.0
        for at in range(2, last):
            path[at] = entries[start + at - 2]
        for at in range(2, last + 1):
            first, second, third = path[at - 2], path[at - 1], path[at]
            for j in range(counts[second]):
                for k in range(counts[third]):
                    best = -np.inf
                    for i in range(counts[first]):
                        score = old[i, j] + steps[tags[first, i], tags[second, j], tags[third, k]]
                        if i == 0 or score > best:
                            best, back[at, j, k] = score, i
                    new[j, k] = best + scores[third, k]
            old, new = new, old
        j, k = int(np.argmax(old[: counts[path[last - 1]], 0])), 0
        for at in range(last, 2, -1):
            found[start + at - 3] = tags[path[at - 1], j]
            j, k = int(back[at, j, k]), j
