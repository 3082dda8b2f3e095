"""Which texts belong together?"""

from typing import Literal

from forensics_core import CorpusValue, SampledSettings, Task, corpus_key, setting
from forensics_core import InputError as InputError


class Settings(SampledSettings):
    """Group texts by likeness, with a tree and a map."""

    documents: CorpusValue = corpus_key("The texts to group.")
    clusters: int | None = setting(
        "How many groups; estimated if left out.", default=None, basic=True, example=3, least=1
    )
    tree: Literal["ward", "average", "nj"] = setting("How the tree is grown.", default="ward")
    bootstrap: int | None = setting(
        "Resamplings that test the branches; 100 for up to 300 texts.",
        default=None,
        example=100,
        least=0,
        most=10_000,
    )
    adjust: bool = setting(
        "Build the tree on ranks of neighbours, and not on the distances as they are.", default=True
    )
    pca: Literal["correlation", "covariance", "none"] | None = setting(
        "Principal components of the features; drawn unasked for methods such as delta.",
        default=None,
        example="correlation",
    )


TASK = Task(
    Settings, ".analysis:run", ".tables:tables", ".report:story", "Which texts belong together?"
)
