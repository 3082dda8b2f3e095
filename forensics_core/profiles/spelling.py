"""One spelling for text that differs only in how it was typed or saved."""

import re
import unicodedata

import numpy as np

from forensics_core.arrays import Bools, Ints

APOSTROPHES = "‘’‚‛ʼ′´`‹›"
QUOTES = "“”„‟″«»"
HYPHENS = "‐‑"
INVISIBLE = (
    "\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U000e0100-\U000e01ef"
)
"""Soft hyphens, joiners, direction marks and variation selectors, as a character class."""

_PLAIN = {
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys(QUOTES, '"'),
    **dict.fromkeys(HYPHENS, "-"),
    "…": "...",
    "\xa0": " ",
}
_TYPOGRAPHY = re.compile(f"[{''.join(_PLAIN)}{INVISIBLE}]")
_BLOCK = 1 << 12


def canonical(text: str) -> str:
    """NFKC, with straight quotes, LF line ends and no invisible characters."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text.replace("`", "'")
    return composed(_TYPOGRAPHY.sub(lambda match: _PLAIN.get(match[0], ""), text))


def composed(text: str) -> str:
    """NFKC by blocks of lines: one odd character would put a whole text on the slow path."""
    if text.isascii():
        return text
    blocks, start = [], 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        blocks.append(unicodedata.normalize("NFKC", text[start:end]))
        start = end
    return "".join(blocks)


def traced(starts: Ints, ends: Ints, changed: str, original: str) -> tuple[Ints, Ints]:
    """Spans of a rewritten text, carried back to the original by aligning their words."""
    if changed == original or np.array_equal(_gaps(changed), _gaps(original)):
        return starts, ends
    from rapidfuzz.distance import Levenshtein

    pieces = [re.findall(r"\w+|\W", text) for text in (changed, original)]
    here, there = (np.cumsum([0, *map(len, some)]).tolist() for some in pieces)
    first, last = np.zeros(len(changed), np.int64), np.zeros(len(changed), np.int64)
    folded = [[piece.casefold() for piece in some] for some in pieces]
    for _, a, b, c, d in Levenshtein.opcodes(folded[0], folded[1], score_hint=64):
        span = slice(here[a], here[b])
        if here[b] - here[a] == there[d] - there[c]:
            first[span] = np.arange(there[c], there[d])
            last[span] = first[span] + 1
        else:
            first[span], last[span] = there[c], there[d]
    return first[starts], last[ends.astype(np.int64) - 1]


def _gaps(text: str) -> Bools:
    """Where white space stands. If a rewriting has moved none, it has moved no word."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32) <= ord(" ")
