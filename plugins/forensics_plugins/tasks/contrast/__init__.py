"""Which words tell these texts from those?"""

from typing import Any, Literal

from forensics_core import CorpusValue, Task, corpus_key, setting
from forensics_core import Settings as Common

QUESTION = "Which words tell these texts from those?"


class Settings(Common):
    """Find the words that one set of texts prefers and avoids, against another."""

    primary: CorpusValue = corpus_key("The texts to describe.")
    secondary: CorpusValue = corpus_key("The texts to set them against.")
    questioned: CorpusValue | None = corpus_key(
        "More texts, to be placed between the two by those words.", default=None
    )
    score: Literal["craig", "eder", "log-likelihood"] = setting(
        "What ranks the words: Craig's Zeta, Eder's Zeta or keyness.", default="craig", basic=True
    )
    segment: int | None = setting(
        "Words in each of Zeta's segments; 2,000, or fewer for small sets.",
        default=None,
        example=2000,
        least=1,
    )
    least: int = setting("The fewest occurrences of a word, in both sets.", default=3, least=1)
    top: int = setting("Words to list on each side.", default=100, least=1)
    methods: list[str | dict[str, Any]] = ["word-counts"]  # noqa: RUF012 (each run gets a copy)


TASK = Task(Settings, ".analysis:run", ".tables:tables", ".report:story", QUESTION)
