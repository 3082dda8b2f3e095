"""Arabic and Hebrew in the order in which they are written.

A page holds them from left to right. PDFium turns some words round and not others, and turns the
letters within a ligature too, so the order is taken from where each letter stands.
"""

import re
import unicodedata
from itertools import groupby

from forensics_plugins.readers.pdf.text_layer import TextLayer

_LETTERS = "\u05d0-\u05f2\u0620-\u064a\u066e\u066f\u0671-\u06d3\u06d5\u06fa-\u06ff\u0750-\u077f"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_WORD = re.compile(f"[{_LETTERS}\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670]{{2,}}")
_ALEFS = set("اأإآ")
_MIRRORED = str.maketrans("()[]", ")(][")


def runs_right_to_left(text: str) -> bool:
    count = len(RIGHT_TO_LEFT.findall(text))
    return count > 0 and 2 * count > sum(map(str.isalpha, text))


def spell(layer: TextLayer) -> None:
    """Puts the letters of each word in order."""
    words = [range(*word.span()) for word in _WORD.finditer(layer.text)]
    if not words:
        return
    text, letters = layer.text, list(layer.text)
    places = {at: (-layer.origin(at)[0], -layer.ink(at)[0]) for word in words for at in word}
    # The letters of a ligature share one place. Lam with alef shows whether they were turned.
    pairs = [
        (text[at], text[at + 1]) for at, place in places.items() if places.get(at + 1) == place
    ]
    right = sum(first == "ل" and second in _ALEFS for first, second in pairs)
    turned = sum(first in _ALEFS and second == "ل" for first, second in pairs)
    within = 1 if right > turned else -1
    for word in words:
        bases = [at for at in word if not unicodedata.combining(text[at])]
        if not bases or abs(layer.setting(bases[0])[1]) > 20 or len(word) > 100:
            continue
        keys = {at: (places[at], within * at, 0) for at in bases}
        for mark in set(word) - keys.keys():
            # A vowel sign follows the letter that it stands over.
            left, _, right_edge, _ = layer.ink(mark)
            under = min(bases, key=lambda at: abs(sum(layer.ink(at)[::2]) - left - right_edge))
            keys[mark] = (*keys[under][:2], 1)
        letters[word.start : word.stop] = [text[at] for at in sorted(word, key=keys.__getitem__)]
    layer.text = "".join(letters)


def in_order(words: list[tuple[float, str]], page_backwards: bool) -> str:
    """A line in two directions, from its words and how far from the left each stands."""
    backwards = page_backwards or runs_right_to_left("".join(word for _, word in words))
    ordered: list[str] = []

    def is_against(word: str) -> bool:
        return any(map(str.isalpha, word)) and runs_right_to_left(word) != backwards

    for against, run in groupby((w for _, w in sorted(words, reverse=backwards)), key=is_against):
        ordered += list(run)[:: -1 if against else 1]
    line = " ".join(ordered)
    brackets = re.sub(r"[^][()]", "", line)
    is_mirrored = backwards and re.fullmatch(r"(?:\)\(|\]\[)+", brackets)
    return line.translate(_MIRRORED) if is_mirrored else line
