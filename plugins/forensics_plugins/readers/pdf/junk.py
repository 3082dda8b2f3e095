"""Text layers that are not the text shown, because a font does not say what its letters are."""

import math
import re
import unicodedata
from collections import Counter

from forensics_core import InputError

_FEWEST = 40
"""Characters from which a text can be judged."""
_FEWEST_ON_A_PAGE = 200
"""One page among many needs more, or a list of abbreviations would condemn a book."""
_NO_CHARACTER = re.compile("[\ufffd\ue000-\uf8ff\U000f0000-\U0010ffff]")
_SIGNS = re.compile(r"[!\"#$%&'()*+/;<=>?@\[\\\]^`{|}~]")
_TIERS = {"aeio": 0.8, "nrstlu": 0.4, "dmck": -0.2, "pghyvb": -0.6, "fzwj": -1.2, "qx": -2.5}
"""Roughly the log of how much commoner a letter is than 1 in 26, in languages that use them."""
_VOWEL = re.compile("[aeiouy]|(?<=[^aeiou ])w(?=[^aeiou ])")


def refuse(pages: list[str]) -> None:
    bad = [n for n, page in enumerate(pages, 1) if _is_junk(page, _FEWEST_ON_A_PAGE)]
    if bad or (
        sum(map(len, pages)) < 10 * _FEWEST_ON_A_PAGE and _is_junk(" ".join(pages), _FEWEST)
    ):
        number = bad[0] if bad else next(n for n, page in enumerate(pages, 1) if page)
        sample = " ".join(_NO_CHARACTER.sub("\ufffd", pages[number - 1][:40]).split())
        raise InputError(
            f"Its text layer is junk: page {number} of {len(pages)} reads as {sample!r}. Run it "
            "through OCR (ocrmypdf --force-ocr), or give the document that it was made from."
        )


def _is_junk(text: str, fewest: int) -> bool:
    counts = Counter("".join(text.split()))
    total = counts.total()
    if sum(n for c, n in counts.items() if _NO_CHARACTER.match(c)) > max(total / 5, fewest / 10):
        return True
    if total < fewest:
        return False
    letters = sum(n for c, n in counts.items() if c.isalpha())
    # A font's own numbers for its letters begin among the signs.
    signs = [n for c, n in counts.items() if _SIGNS.match(c)]
    if len(signs) >= 8 and sum(signs) > max(letters, 0.4 * total):
        return True
    # Cyrillic or Greek, taken for Western accents.
    if sum(n for c, n in counts.items() if "À" <= c <= "ÿ") > 0.7 * total:
        return True
    return _is_scrambled(text, max(fewest, letters // 2))


def _is_scrambled(text: str, fewest: int) -> bool:
    """Whether its Latin letters are likelier to have been swapped at random than to be a language.

    The evidence is which letters are common, and whether vowels and consonants take turns.
    """
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    words = set(re.findall("[a-z]{3,}", bare))
    letters = "".join(words)
    if len(letters) < 30 or sum(map(bare.count, "".join(_TIERS))) < fewest:
        return False
    commonness = sum(odds * letters.count(c) for tier, odds in _TIERS.items() for c in tier)
    pattern = re.sub("[a-z]", "C", _VOWEL.sub("V", " ".join(words)))
    turns = (pattern.count("CV") + pattern.count("VC")) / (len(letters) - len(words))
    score = commonness / len(letters) + 1.5 * (turns - 0.6)
    return score < -3 / math.sqrt(len(letters))  # The fewer the letters, the more is chance.
