"""Which method can be trusted on these texts?"""

from typing import Literal

from forensics_core import CorpusValue, InputError, SampledSettings, Task, corpus_key, setting


class Settings(SampledSettings):
    """Compare methods on texts whose authors are known."""

    known: CorpusValue = corpus_key(
        "Texts of known authors, such as a folder for each.", labelled=True
    )
    questioned: CorpusValue | None = corpus_key("Held-out texts to test on.", default=None)
    truth: CorpusValue | None = corpus_key(
        "A table of document,author for them.", default=None, option=True
    )
    folds: int | Literal["leave-one-out"] | None = setting(
        "Parts to split the known texts into, or 'leave-one-out'.",
        default=None,
        example=10,
        least=2,
    )
    open_set: bool = setting("Let methods decline held-out texts.", default=False)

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
    ".analysis:run",
    ".tables:tables",
    ".report:story",
    "Which method can be trusted on these texts?",
)
