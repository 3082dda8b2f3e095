"""Finds words and characters in texts as a reader would, whatever a method made of them.

A method may cut words otherwise than a reader does, drop marks, or count overlaps. So the counts
in a report come from this search, whose rules fit in a sentence: `RULES`.
"""

import unicodedata
from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from forensics_core import Ints, canonical

RULES = (
    "Counts ignore capitals unless the feature has one. Any run of spaces or line ends is one "
    "space, and straight and curly quotation marks are alike."
)
Query = tuple[str, bool]
"""What to find, and whether only as whole words."""

_CHARACTER, _CAPITAL, _IN_WORD, _ACCENT = (1 << 21) - 1, 1 << 21, 1 << 22, 1 << 23
_UNSPACED = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
"""Scripts that put no space between words, so that any stretch of them counts."""
_AT_ONCE = 1 << 21
"""Characters searched together."""


def recount(texts: Sequence[str], queries: Collection[Query]) -> dict[Query, Ints]:
    """For each query three rows: the texts that hold it, and its starts and ends in them."""
    found = {query: [np.zeros((3, 0), np.int64)] for query in queries}
    bounds = np.cumsum([0, *(len(text) + 1 for text in texts)])
    parts = bounds[:-1] // _AT_ONCE
    for part in np.unique(parts) if queries else ():
        own = np.flatnonzero(parts == part)
        search = _Search("\0".join(texts[number] for number in own.tolist()))
        for query, rows in found.items():
            spans = search.spans(*query) + bounds[own[0]]
            holders = np.searchsorted(bounds, spans[0], "right") - 1
            rows.append(np.vstack([holders, spans - bounds[holders]]))
    return {query: np.hstack(rows) for query, rows in found.items()}


def spaced(text: str) -> bool:
    """Whether it has a letter of a script that parts its words by spaces."""
    return any(code & _IN_WORD for character in text for code in _codes(character))


class _Search:
    """A text with its places sorted by their first two characters."""

    def __init__(self, text: str) -> None:
        self.codes, self.origins = _folded(f"\0{text}\0\0")
        self.plain = self.codes & _CHARACTER
        pairs = _pair(self.plain[:-1], self.plain[1:]).astype(np.uint16)
        self.order = np.argsort(pairs, kind="stable")
        self.firsts = np.append(0, np.cumsum(np.bincount(pairs, minlength=1 << 16)))

    def spans(self, query: str, whole: bool) -> Ints:
        wanted = [code for character in query for code in _codes(character)]
        plain, size = [code & _CHARACTER for code in wanted], len(wanted)
        if size > 1:
            pairs = [_pair(a, b) for a, b in pairwise(plain)]
            rarest = min(pairs, key=lambda pair: self.firsts[pair + 1] - self.firsts[pair])
            at = self.order[self.firsts[rarest] : self.firsts[rarest + 1]] - pairs.index(rarest)
        else:
            at = np.flatnonzero(self.plain == (plain or [-1])[0])
        at = at[(at > 0) & (at + size < len(self.codes) - 1)]
        cased = any(code & _CAPITAL for code in wanted)
        seen, codes = (self.codes, wanted) if cased else (self.plain, plain)
        for step, code in enumerate(codes):
            at = at[seen[at + step] == code]
        before, after, origins = self.codes[at - 1], self.codes[at + size], self.origins
        # A match takes whole characters of the text, with their accents.
        fits = (origins[at - 1] != origins[at]) & (origins[at + size - 1] != origins[at + size])
        fits &= after & _ACCENT == 0
        if whole and wanted:
            fits &= (before & wanted[0] | after & wanted[-1]) & _IN_WORD == 0
        starts = _apart(at[fits], size)
        return np.array([origins[starts] - 1, origins[starts + size - 1]], np.int64)


def _pair(first: "Ints | int", second: "Ints | int") -> Ints:
    return (first * 251 + second) & 0xFFFF  # type: ignore[return-value]


def _apart(starts: Ints, size: int) -> Ints:
    """Without matches that overlap the one before."""
    if not (np.diff(starts) < size).any():
        return starts
    kept = [-size]
    for start in starts.tolist():
        kept += [start] * (start >= kept[-1] + size)
    return np.array(kept[1:])


def _folded(text: str) -> tuple[Ints, Ints]:
    """The text's codes, with one space for each run of them, and where each came from."""
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)
    used = np.flatnonzero(np.bincount(points))
    spelled = [_codes(chr(point)) for point in used.tolist()]
    sizes, firsts = np.zeros((2, used[-1] + 1), np.int32)
    sizes[used] = list(map(len, spelled))
    firsts[used] = np.cumsum(sizes[used]) - sizes[used]
    origins, places = np.arange(len(points), dtype=np.int32), firsts[points]
    if (sizes[used] != 1).any():
        each = sizes[points]
        origins = np.repeat(origins, each)
        places = (places - (np.cumsum(each) - each))[origins] + np.arange(len(origins))
    codes = np.array([code for own in spelled for code in own], np.int32)[places]
    spaces = codes == ord(" ")
    kept = np.append(True, ~(spaces[1:] & spaces[:-1]))
    return codes[kept], origins[kept]


@cache
def _codes(character: str) -> tuple[int, ...]:
    """In small letters, with any accents apart, and with flags for what each was."""
    codes = []
    for part in unicodedata.normalize("NFD", canonical(character)):
        small = " " if part.isspace() else part.lower().replace("ς", "σ")[0]
        letter = unicodedata.category(part)[0] in "LMN"
        in_word = letter and not unicodedata.name(part, "").startswith(_UNSPACED)
        accent = unicodedata.combining(part) > 0 and unicodedata.name(part).startswith("COMBINING")
        in_word &= part not in "\u3099\u309a"  # Kana's marks of voicing.
        codes.append(ord(small) + _CAPITAL * part.isupper() + _IN_WORD * in_word + _ACCENT * accent)
    return tuple(codes)
