"""Who wrote this text?"""

from typing import Literal

from forensics_core import CorpusValue, SampledSettings, Task, corpus_key, setting
from forensics_core import InputError as InputError
from forensics_plugins.preparation import keep_shared_setting, pool_setting


class Settings(SampledSettings):
    """Name the likeliest author of each questioned text, or decline."""

    known: CorpusValue = corpus_key(
        "Texts of known authors, such as a folder for each.", labelled=True
    )
    questioned: CorpusValue = corpus_key("The text or texts to attribute.")
    pool: bool | str = pool_setting()
    open_set: bool = setting(
        "Allow that someone else wrote it. In a closed set the author is surely a candidate.",
        default=True,
        basic=True,
        flags=["--open-set/--closed-set", " /--no-open-set"],
    )
    reliability: bool = setting(
        "Try the method on the known texts. Only a closed set can do without.", default=True
    )
    evidence: int | list[str] | None = setting(
        "The texts whose answers to explain, or how many.", default=None, example=5, least=0
    )
    shortlist: int | Literal["all"] | None = setting(
        "From an index: authors to compare each text with, or 'all'.",
        default=None,
        example=10,
        least=1,
    )
    keep_shared: bool = keep_shared_setting()


TASK = Task(Settings, ".analysis:run", ".tables:tables", ".report:story", "Who wrote this text?")
