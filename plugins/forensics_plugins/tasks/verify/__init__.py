"""Did one person write these texts?"""

from typing import Any

from forensics_core import CorpusValue, InputError, Task, corpus_key
from forensics_core import Settings as Common
from forensics_core import setting as setting
from forensics_plugins.preparation import keep_shared_setting, pool_setting

RISK = 0.05


class Settings(Common):
    """Weigh whether one author wrote the known and the questioned texts."""

    known: CorpusValue | None = corpus_key(
        "Texts by the one candidate; or, alone, PAN's problems.", default=None, basic=True
    )
    questioned: CorpusValue | None = corpus_key(
        "The text or texts to verify.", default=None, basic=True
    )
    reference: CorpusValue | None = corpus_key(
        "Similar texts by others; a folder for each author gives ratios.", default=None, basic=True
    )
    problems: CorpusValue | None = corpus_key(
        "PAN's problem folders or pairs.jsonl.", default=None, option=True
    )
    calibration: CorpusValue | None = corpus_key(
        "PAN's problems with their truth, to calibrate on.", default=None, option=True
    )
    pool: bool | str = pool_setting()
    risk: float | None = setting(
        f"The share of wrong verdicts to allow. Unless set: {RISK}, but PAN's problems are "
        "answered at even odds.",
        default=None,
        example=RISK,
        above=0,
        most=0.5,
    )
    evidence: int | list[str] | None = setting(
        "The texts whose answers to explain, or how many.", default=None, example=5, least=0
    )
    keep_shared: bool = keep_shared_setting()

    def check(self) -> None:
        keys = self.corpus.keys()
        if keys & {"known", "questioned", "problems"} not in (
            {"known", "questioned"},
            {"problems"},
        ):
            raise InputError(
                "The task 'verify' needs either `known`, `questioned` and `reference`, for one "
                "case, or `problems`, for PAN's folders or pairs.jsonl. Give one of the two."
            )
        if self.pool and "problems" in keys:
            raise InputError(
                "`pool` joins the `questioned` texts of one case, and each of PAN's problems has "
                "only one. Leave `pool` out.",
                "pool",
            )
        if not keys & {"problems", "reference", "calibration"}:
            raise InputError(
                "The task 'verify' needs `reference`: a likeness means nothing until it is set "
                "against other writers'. Give like texts by others, a folder for each author.",
                "reference",
            )

    @staticmethod
    def arguments(given: dict[str, Any]) -> dict[str, Any]:
        """A path by itself is a collection of problems."""
        if given.keys() & {"questioned", "problems"}:
            return given
        return {"problems" if key == "known" else key: path for key, path in given.items()}


TASK = Task(
    Settings,
    ".analysis:run",
    ".tables:tables",
    ".report:story",
    "Did one person write these texts?",
)
