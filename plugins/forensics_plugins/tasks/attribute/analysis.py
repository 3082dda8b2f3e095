"""Who, among the candidates, wrote each questioned text?"""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Unpack

from pydantic import Field

from forensics_core.corpus import Source
from forensics_core.documents import Document
from forensics_core.inference import duplicates
from forensics_core.inference.answers import (
    agreement,
    agreement_table,
    answer_table,
    score_tables,
)
from forensics_core.inference.attributor import Attributor
from forensics_core.inference.judging import Judge
from forensics_core.profiles.batch import Batch
from forensics_core.runner.case import Case, candidates
from forensics_core.runner.results import Findings, Result, file_name
from forensics_core.runner.running import SampledOptions, call
from forensics_core.runner.taskfile import Count, Names, Sampled
from forensics_core.tables import Table
from forensics_plugins.tasks.attribute import evidence


class Settings(Sampled):
    needs = ("known", "questioned")
    open_set: bool = True
    reliability: bool = True
    shortlist: Count | Literal["all"] | None = None
    evidence: Annotated[int, Field(ge=0, strict=True)] | Names | None = None


def attribute(
    known: Source,
    questioned: Source,
    *,
    open_set: bool = True,
    reliability: bool = True,
    shortlist: int | Literal["all"] | None = None,
    evidence: int | Sequence[str] | None = None,
    **options: Unpack[SampledOptions],
) -> Result:
    """Name the likeliest of the known authors for each questioned text, or decline."""
    corpus = {"known": known, "questioned": questioned}
    keys = {"open_set": open_set, "shortlist": shortlist, "evidence": evidence}
    return call("attribute", corpus, options, reliability=reliability, **keys)


def run(case: Case[Settings]) -> Findings:
    if narrowing := case.narrowing("known", case.task.shortlist):
        return narrowing.attribute(compare)
    return compare(case, case.documents("known", labelled=True), case.documents("questioned"))


def compare(
    case: Case[Settings], labelled: Sequence[Document], asked: Sequence[Document]
) -> Findings:
    """The task's findings for texts that are already read."""
    known, questioned = case.batches(labelled, asked)
    known = candidates(known)
    groups = duplicates.groups(known, questioned)
    wanted = evidence.chosen(case.task.evidence, [d.name for d in case.read["questioned"]])
    methods = {}
    for method in case.methods:
        attributor = Attributor(method, known, groups, case.task.seed)
        methods[method.name] = found = attributed(
            attributor, questioned, case.task.open_set, reliability=case.task.reliability
        )
        found["evidence"] = evidence.gather(attributor, questioned, found["answers"], wanted)
    compared = {"agreement": agreement(methods)} if len(methods) > 1 else {}
    return Findings({"methods": methods, **compared})


def attributed(
    attributor: Attributor, questioned: Batch, open_set: bool, *, reliability: bool = False
) -> dict[str, Any]:
    """One method's part of the results. In an open set, reliability comes with the declining."""
    judge = attributor.cache.get((Judge, open_set), lambda: Judge(attributor, open_set))
    return judge.findings(questioned, reliability=reliability)


def tables(result: Result) -> Iterator[Table]:
    for method, found in result["methods"].items():
        yield answer_table(method, found)
        first, name = method == next(iter(result["methods"])), f"evidence/{file_name(method)}"
        yield from evidence.table(name, f"Strongest evidence by {method}", found, main=first)
    if len(result["methods"]) > 1:
        yield agreement_table(result["agreement"])
    yield from score_tables(result["methods"])
