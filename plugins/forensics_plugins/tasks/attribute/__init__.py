"""Who wrote this text?"""

from typing import Any, Literal

from forensics_core import CorpusValue, SampledSettings, Task, corpus_key, setting
from forensics_core import InputError as InputError
from forensics_plugins.preparation import keep_shared_setting, pool_setting


def reference_key() -> Any:
    return corpus_key(
        "Texts of the same kind by people who are not candidates, such as a folder for each.",
        default=None,
        option=True,
    )


def open_set_setting() -> Any:
    return setting(
        "Allow that someone else wrote it. In a closed set the author is surely a candidate.",
        default=True,
        basic=True,
        flags=["--open-set/--closed-set", " /--no-open-set"],
    )


def risk_setting() -> Any:
    return setting(
        "The share of an outsider's texts that may be given a candidate's name.",
        default=0.05,
        basic=True,
        convert=_share,
    )


def _share(given: Any) -> Any:
    if isinstance(given, int | float) and not 0 < given < 1:
        raise ValueError("Give a share between 0 and 1, such as 0.05 for 5%")
    return given


class Settings(SampledSettings):
    """Name the likeliest author of each questioned text, or decline."""

    known: CorpusValue = corpus_key(
        "Texts of known authors, such as a folder for each.", labelled=True
    )
    questioned: CorpusValue = corpus_key("The text or texts to attribute.")
    reference: CorpusValue | None = reference_key()
    pool: bool | str = pool_setting()
    open_set: bool = open_set_setting()
    risk: float = risk_setting()
    reliability: bool = setting(
        "Try the method on the known texts. Only a closed set can do without.", default=True
    )
    evidence: int | list[str] | None = setting(
        "The texts whose answers to explain, or how many.", default=None, example=5, least=0
    )
    rivals: int | list[str] | None = setting(
        "The candidates to set the top one against in the evidence, or how many.",
        default=None,
        example=5,
        least=1,
    )
    shortlist: int | Literal["all"] | None = setting(
        "From an index: authors to compare each text with, or 'all'.",
        default=None,
        example=10,
        least=1,
    )
    keep_shared: bool = keep_shared_setting()


TASK = Task(Settings, ".analysis:run", ".tables:tables", ".report:story", "Who wrote this text?")
