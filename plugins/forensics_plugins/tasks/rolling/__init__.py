"""Does the author change within a text?"""

import re
from collections.abc import Mapping
from typing import Any

from forensics_core import CorpusValue, InputError, Task, corpus_key, setting
from forensics_core import Settings as Common
from forensics_plugins.preparation import keep_shared_setting
from forensics_plugins.tasks.attribute import open_set_setting, reference_key, risk_setting

_WRITTEN = re.compile(r"(?:(?P<document>.+):)?\s*(?P<start>\d+)\s*[-–]\s*(?P<end>\d+)\s*")


def _mark(given: Any) -> dict[str, Any]:
    """From "1200-5400", "thesis.txt:1200-5400", a pair, or a table such as a passage of `reuse`."""
    if isinstance(given, str) and (match := _WRITTEN.fullmatch(given)):
        given = match.groupdict()
    elif isinstance(given, list | tuple) and len(given) == 2:
        given = {"start": given[0], "end": given[1]}
    if isinstance(given, Mapping) and all(str(given.get(e)).isdecimal() for e in ("start", "end")):
        named = {"document": str(given["document"])} if given.get("document") else {}
        return {"start": int(given["start"]), "end": int(given["end"]), **named}
    raise ValueError('Write each passage in characters, as "1200-5400" or "FILE:1200-5400"')


class Settings(Common):
    """Find where the author of a text changes."""

    questioned: CorpusValue = corpus_key("The long text or texts to go through.")
    known: CorpusValue | None = corpus_key(
        "Texts of the candidate authors.", default=None, labelled=True, option=True
    )
    reference: CorpusValue | None = reference_key()
    window: int | None = setting(
        "In words; 2000, or less in a short text.", default=None, example=2000, least=1
    )
    step: int | None = setting(
        "In words; a quarter of the window.", default=None, example=500, least=1
    )
    copied: list[Any] = setting(
        "A passage known to be copied, in characters: [FILE:]START-END.",
        default=[],
        convert=lambda passages: list(map(_mark, passages)),
    )
    open_set: bool = open_set_setting()
    risk: float = risk_setting()
    smooth: bool = setting("Let neighbouring windows inform each other's author.", default=True)
    contrast: float = setting("How far voices must differ; lower finds more.", default=2.0, above=0)
    clusters: int | None = setting(
        "Without known authors: the number of voices.", default=None, example=2, least=1
    )
    keep_shared: bool = keep_shared_setting()

    def check(self) -> None:
        if self.window and self.step and self.step > self.window:
            raise InputError(
                f"step = {self.step} is longer than window = {self.window}, which would skip "
                "words. Take a step no longer than the window.",
                "step",
            )
        if "reference" in self.corpus and "known" not in self.corpus:
            raise InputError(
                "`reference` is weighed against the candidates' texts. Give `known`, or remove it.",
                "reference",
            )
        if self.clusters and "known" in self.corpus:
            raise InputError(
                "`clusters` is for a text with no known authors. Remove it or `known`.", "clusters"
            )


TASK = Task(
    Settings,
    ".analysis:run",
    ".tables:tables",
    ".report:story",
    "Does the author change within a text?",
)
