"""What are these texts' features?"""

from typing import Any

from forensics_core import CorpusValue, SampledSettings, Task, corpus_key
from forensics_core import InputError as InputError
from forensics_core import setting as setting


class Settings(SampledSettings):
    """Export each text's features or word frequencies, with their z-scores."""

    known: CorpusValue = corpus_key("The texts that features are fitted on.")
    questioned: CorpusValue | None = corpus_key("More texts, not fitted on.", default=None)
    methods: list[str | dict[str, Any]] = ["kcm"]  # noqa: RUF012 (each run gets a copy)


TASK = Task(
    Settings, ".analysis:run", ".tables:tables", ".report:story", "What are these texts' features?"
)
