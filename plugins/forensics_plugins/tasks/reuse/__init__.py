"""What was copied from where?"""

from typing import Literal

from forensics_core import CorpusValue, Task, corpus_key, setting
from forensics_core import InputError as InputError
from forensics_core import Settings as Common


class SearchSettings(Common):
    """The keys of any task that looks for shared passages."""

    ignore: CorpusValue | None = corpus_key(
        "The prompt or template, which never counts as copied.",
        default=None,
        basic=True,
        option=True,
    )
    min_words: int = setting(
        "The fewest words in common that make a passage.", default=15, least=5, most=1_000_000
    )
    # A search is sure to reach only 32 holders of one passage, the text itself among them.
    boilerplate_sources: int = setting(
        "Text in this many of the `sources` is boilerplate; 0 for never.",
        default=5,
        least=0,
        most=31,
    )
    shortlist: int | Literal["all"] | None = setting(
        "From an index: sources for each stretch of a text, or 'all'.",
        default=None,
        example=10,
        least=1,
    )
    same_author: bool = setting(
        "Count what a text shares with its own author's other texts as copied.", default=False
    )


class Settings(SearchSettings):
    """Find passages that were copied, verbatim or reworded."""

    questioned: CorpusValue = corpus_key("The text or texts to check.")
    sources: CorpusValue | None = corpus_key(
        "Possible sources; without them, the questioned texts are compared with each other.",
        default=None,
        basic=True,
    )
    pairs: CorpusValue | None = corpus_key(
        "Compare only these: a questioned file and a source on each line.",
        default=None,
        option=True,
    )


TASK = Task(
    Settings, ".analysis:run", ".tables:tables", ".report:story", "What was copied from where?"
)
