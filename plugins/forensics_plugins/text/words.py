"""The tokenizer for any script: words, and punctuation marks between them.

A word is a run of letters and digits with their combining marks. Apostrophes and hyphens are
punctuation. Scripts that are written without spaces are cut by ICU's dictionaries.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain

import numpy as np

from forensics_core import INVISIBLE, Codes, Ints, Spans, Tokenizer, canonical
from forensics_plugins.text.characters import DASH, DOT, EXTEND, MARK, SPACE, WORD

_KINDS = np.zeros(0x110000, np.uint8)
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u3005-\u3007\u3041-\u30ff\u31f0-\u31ff\uff66-\uff9f"  # Kana
    "\u2e80-\u2fdf\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
)
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}][{_UNSPACED}{INVISIBLE}]*")
_LETTER = re.compile(f"(?:\u0e4d\u0e32|\u0ecd\u0eb2|.)[\u3099\u309a\uff9e\uff9f{INVISIBLE}]*")


class Words(Tokenizer):
    """Words and punctuation in any script; Chinese, Japanese and Thai by dictionary."""

    def split(self, texts: Sequence[str], codes: Codes) -> Spans:
        # Only here, so that a method that never tokenizes, such as NCD, does not load numba.
        from forensics_plugins.text.scanning import beyond_spaced_scripts, scan

        edges = np.empty((2, len(codes) + 1), np.uint32)
        while (found := scan(codes, _KINDS, edges[0], edges[1])) < 0:
            for code in np.flatnonzero(np.bincount(codes)).tolist():
                _KINDS[code] = _KINDS[code] or _kind(chr(code))
        starts, ends = edges[:, :found]
        if all(map(str.isascii, texts)) or not beyond_spaced_scripts(codes):
            return starts, ends
        cuts = _dictionary_cuts("\n".join(texts))
        # A cut counts only between two characters of a word.
        within = np.searchsorted(starts, cuts) - 1
        cuts, within = cuts[within >= 0], within[within >= 0]
        cuts = cuts[cuts < ends[within]]
        cuts = cuts[_KINDS[codes[cuts]] == WORD]
        return np.sort(np.append(starts, cuts)), np.sort(np.append(ends, cuts))


def _kind(character: str) -> int:
    """Judged by the canonical spelling, so that every spelling is cut alike."""
    if character.isspace() or unicodedata.category(character) in ("Cc", "Cs"):
        return SPACE
    first = canonical(character)[:1]
    category = unicodedata.category(first or "\u0301")
    if category[0] == "M" or category == "Cf":
        return EXTEND
    if unicodedata.category(character)[0] == "S":  # ™ and ℃ are signs, though spelled in letters.
        return MARK
    return WORD if category[0] in "LN" else {".": DOT, "-": DASH}.get(first, MARK)


def _dictionary_cuts(text: str) -> Ints:
    """Where words start and end in the runs of unspaced scripts."""
    from icu4py.breakers import WordBreaker

    # What ICU is shown, a newline ending each run, and each of its characters' place in the text.
    shown, places = [], list[Sequence[int]]()
    for run in _UNSPACED_RUN.finditer(text):
        if _as_in_dictionaries(run[0]) == run[0]:
            shown.append(f"{run[0]}\n")
            places.append(range(run.start(), run.end() + 1))
            continue
        for letter in _LETTER.finditer(text, *run.span()):
            shown.append(_as_in_dictionaries(letter[0]))
            places.append([letter.start()] * len(shown[-1]))
        shown.append("\n")
        places.append([run.end()])
    starts = np.cumsum([0, *map(len, WordBreaker("".join(shown), "und"))])[:-1]
    return np.unique(np.fromiter(chain.from_iterable(places), np.uint32)[starts])


def _as_in_dictionaries(text: str) -> str:
    """Canonical, but for the Thai and Lao vowel AM, which NFKC takes apart."""
    return canonical(text).replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")
