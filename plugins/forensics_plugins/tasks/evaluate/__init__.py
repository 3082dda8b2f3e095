"""Which method can be trusted on these texts?"""

from typing import Any, Literal

from forensics_core import CorpusValue, InputError, SampledSettings, Task, corpus_key, setting
from forensics_plugins.preparation import keep_shared_setting
from forensics_plugins.tasks.attribute import reference_key, risk_setting

MOST_SIZES = 50


def _sizes(given: Any) -> Any:
    """A command may give "500,1000"."""
    if isinstance(given, int | float):
        return given
    sizes = [size.strip() for item in given for size in str(item).split(",")]
    if not (0 < len(sizes) <= MOST_SIZES and all(s.isdecimal() and int(s) for s in sizes)):
        raise ValueError(f"Give a number of words, or a list of up to {MOST_SIZES} such numbers")
    if any(size.startswith("0") for size in sizes):
        raise ValueError("Write numbers without a thousands separator, such as 1000")
    return sorted(set(map(int, sizes))) if len(sizes) > 1 else int(sizes[0])


class Settings(SampledSettings):
    """Compare methods on texts whose authors are known."""

    known: CorpusValue = corpus_key(
        "Texts of known authors, such as a folder for each.", labelled=True
    )
    questioned: CorpusValue | None = corpus_key("Held-out texts to test on.", default=None)
    truth: CorpusValue | None = corpus_key(
        "A table of document,author for them.", default=None, option=True
    )
    reference: CorpusValue | None = reference_key()
    folds: int | Literal["leave-one-out"] | None = setting(
        "Parts to split the known texts into, or 'leave-one-out'.",
        default=None,
        example=10,
        least=2,
    )
    open_set: bool = setting("Let methods decline held-out texts.", default=False)
    risk: float = risk_setting()
    pieces: int | list[int] | None = setting(  # type: ignore[assignment]
        "Cut texts into pieces of this many words; several numbers give a curve.",
        default=None,
        example=2000,
        least=1,
        convert=_sizes,
    )
    keep_shared: bool = keep_shared_setting()

    def check(self) -> None:
        held_out = "questioned" in self.corpus
        if "truth" in self.corpus and not held_out:
            raise InputError("`truth` labels the `questioned` texts. Give those too, or remove it.")
        if held_out and self.folds:
            raise InputError("`folds` splits the known texts. Remove it, or remove `questioned`.")
        if self.open_set and not held_out:
            raise InputError("`open_set` needs `questioned` texts and their `truth`. Add them.")


TASK = Task(
    Settings,
    ".sweeps:run",
    ".tables:tables",
    ".report:story",
    "Which method can be trusted on these texts?",
)
