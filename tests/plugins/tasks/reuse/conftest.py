import random
from itertools import accumulate

import pytest

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_WORDS = _SYLLABLES + [first + second for first in _SYLLABLES for second in _SYLLABLES]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


@pytest.fixture
def rng():
    return random.Random(0)


@pytest.fixture
def prose(rng):
    """Makes text in no language, with word frequencies like a real one's."""
    return lambda words: " ".join(rng.choices(_WORDS, cum_weights=_ZIPF, k=words))
