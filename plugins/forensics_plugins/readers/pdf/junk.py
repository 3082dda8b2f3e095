"""Text layers that are not the text shown, because a font does not say what its letters are."""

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
_VOWELS = "aeiouyæøœıəɛɔ"
_UNSAYABLE = re.compile(f"^[^{_VOWELS}]+$|[^{_VOWELS}]{{5}}")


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
    return _is_unsayable(text, max(fewest, letters // 2))


def _is_unsayable(text: str, fewest: int) -> bool:
    """Every language in Latin letters has more vowels than letters swapped at random do."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    words = re.findall(f"[a-z{_VOWELS}]{{3,}}", bare)
    letters = "".join(words)
    if len(letters) < fewest or sum(map(letters.count, _VOWELS)) > 0.3 * len(letters):
        return False
    distinct = set(words)
    return (
        len(distinct) >= 6 and sum(bool(_UNSAYABLE.search(w)) for w in distinct) > len(distinct) / 4
    )
