"""Puts back letters that were swapped for look-alikes from another alphabet.

Unicode's table of confusables (UTS 39) says which letters look alike. One letter replaces one, so
offsets stay true. Only a word that mixes alphabets gives cause to change anything.
"""

import re
import unicodedata
from functools import cache, lru_cache

import numpy as np

from forensics_core import Ints

FEWEST = 3
"""Distinct words that make a disguise. Fewer may be slips of the keyboard."""
_ALPHABETS = {
    "Latin": "A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f",
    "Cyrillic": "\u0400-\u0481\u048a-\u052f",
    "Greek": "\u0386\u0388-\u03f5",
    "phonetic": "\u0250-\u02af\u1d00-\u1d2b",
    "other": "\u0531-\u0556\u0561-\u0586\u13a0-\u13f5\u2c80-\u2ce3\ua4d0-\ua4f7",
}
_EVERYDAY = {"Latin": "[A-Za-z]", "Cyrillic": "[\u0400-\u045f]", "Greek": "[\u0391-\u03c9]"}
_LETTER = {name: re.compile(f"[{letters}]") for name, letters in _ALPHABETS.items()}
_WORD = re.compile(f"[{''.join(_ALPHABETS.values())}]+")
_PAST_ALL = 0xA500
_HONEST = re.compile(f"[iI{_ALPHABETS['phonetic']}]")
"""Ukrainian is often typed with a Latin i, and phonetic spelling mixes alphabets by design."""


def restored(text: str) -> tuple[str, list[str]]:
    """The text with its own letters back, and the words that were disguised, if any were."""
    if text.isascii() or not _mixes_alphabets(text):
        return text, []
    words = _WORD.findall(text)
    spellings = {word: _spellings(word) for word in set(words)}
    mixed = {word for word, own in spellings.items() if own and word not in own.values()}
    if not mixed:
        return text, []
    # A word that reads in two alphabets takes that of the last word that reads in only one.
    alphabet = next((next(iter(spellings[w])) for w in words if len(spellings[w]) == 1), "")
    plain = []
    for word in words:
        own = spellings[word]
        alphabet = next(iter(own)) if len(own) == 1 else alphabet
        plain.append(own.get(alphabet) or (next(iter(own.values())) if word in mixed else word))
    pairs = {pair for pair in zip(words, plain, strict=True) if pair[0] in mixed}
    disguised = len({new for old, new in pairs if _is_telling(old, new)}) >= FEWEST
    # In a disguised text, a short word may have had all its letters swapped.
    swapped = {a.lower() for old, new in pairs for a, b in zip(old, new, strict=True) if a != b}
    plain = [
        new if old in mixed or (disguised and swapped >= set(old.lower())) else old
        for old, new in zip(words, plain, strict=True)
    ]
    changed = [old for old, new in zip(words, plain, strict=True) if old != new]
    following = iter(plain)
    return _WORD.sub(lambda _: next(following), text), changed if disguised else []


def _mixes_alphabets(text: str) -> bool:
    """Whether letters of two alphabets ever touch. Most texts need no closer look."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    own = _alphabet_numbers().take(codes, mode="clip")
    return bool(np.any((own[1:] != own[:-1]) & (own[1:] * own[:-1] > 0)))


@cache
def _alphabet_numbers() -> Ints:
    """For each code point, from 1; 0 where it is in none."""
    characters, numbers = "".join(map(chr, range(_PAST_ALL))), np.zeros(_PAST_ALL, np.int8)
    for number, letters in enumerate(_ALPHABETS.values(), 1):
        for run in re.finditer(f"[{letters}]+", characters):
            numbers[run.start() : run.end()] = number
    return numbers


def _is_telling(word: str, plain: str) -> bool:
    """Honest mixtures, such as TNFα or a Russian ending on an English name, change script once."""
    kept = "".join(
        "k" if old == new or _HONEST.match(old) else "s"
        for old, new in zip(word, plain, strict=True)
    )
    return bool(re.search("ks+k|sk+s", kept)) and (plain[1:].islower() or word.isupper())


@lru_cache(1 << 16)
def _spellings(word: str) -> dict[str, str]:
    """The word in each alphabet that has all its letters, or their look-alikes."""
    found = {
        alphabet: "".join(_twin(letter, alphabet) for letter in word) for alphabet in _EVERYDAY
    }
    return {alphabet: own for alphabet, own in found.items() if len(own) == len(word)}


@cache
def _twin(letter: str, alphabet: str) -> str:
    """The letter of that alphabet that looks like this one; empty if there is none."""
    if _LETTER[alphabet].match(letter):
        return letter
    base, *accents = list(unicodedata.normalize("NFD", letter))
    # The table does not join small letters such as к and k, whose capitals it joins.
    twin = _confusable(base, alphabet) or _confusable(base.upper(), alphabet).lower()
    twin = unicodedata.normalize("NFC", "".join([twin, *accents])) if twin else ""
    return twin if len(twin) == 1 else ""


def _confusable(letter: str, alphabet: str) -> str:
    from confusable_homoglyphs.confusables import confusables_data as table

    # The table links each letter to one prototype, and each prototype to all its letters.
    near = {entry["c"] for entry in table.get(letter, ())}
    near |= {entry["c"] for other in near for entry in table.get(other, ())}
    fitting = (c for c in near if re.fullmatch(_EVERYDAY[alphabet], c))
    return str(min((c for c in fitting if c.isupper() != letter.islower()), default=""))
