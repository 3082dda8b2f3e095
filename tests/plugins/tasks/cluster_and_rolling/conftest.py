import numpy as np
import pytest

WORDS = np.array([f"{a}{b}{c}" for a in "bdgklmnprst" for b in "aeiou" for c in "dklmnrst"])


@pytest.fixture
def write():
    """Random words, at frequencies that are each author's own. Every call gives a new text."""
    random = np.random.default_rng(0)

    def text(author, words):
        habits = np.random.default_rng(author).lognormal(0, 0.9, len(WORDS))
        weights = habits / np.arange(5, len(WORDS) + 5)
        return " ".join(random.choice(WORDS, words, p=weights / weights.sum())) + " "

    return text
