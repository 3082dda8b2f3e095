"""Who, among the candidates, wrote each questioned text?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from forensics_core import (
    Attributor,
    Batch,
    Case,
    Document,
    Findings,
    Judge,
    candidates,
    duplicates,
)
from forensics_plugins.tasks.attribute import Settings, evidence
from forensics_plugins.tasks.attribute.shortlisting import from_shortlists


def agreement(methods: Mapping[str, Any]) -> list[dict[str, Any]]:
    """For each document, each method's top candidate and how many name the commonest."""
    found = []
    for same in zip(*(method["answers"] for method in methods.values()), strict=True):
        best = dict(zip(methods, (answer["best"] for answer in same), strict=True))
        votes = max(Counter(best.values()).values())
        unanimous = votes == len(best)
        found.append({"document": same[0]["document"], "best": best, "agree": unanimous})
        declined = [m for m, answer in zip(methods, same, strict=True) if not answer["author"]]
        found[-1].update(votes=votes, declined=declined)
    return found


def run(case: Case[Settings]) -> Findings:
    if shortlister := case.shortlister("known", case.settings.shortlist):
        return from_shortlists(case, shortlister, compare)
    return compare(case, case.documents("known", labelled=True), case.documents("questioned"))


def compare(
    case: Case[Settings], labelled: Sequence[Document], asked: Sequence[Document]
) -> Findings:
    """The task's findings for texts that are already read."""
    known, questioned = case.batches(labelled, asked)
    known = candidates(known)
    groups = duplicates.groups(known, questioned)
    wanted = evidence.chosen(
        case.settings.evidence, [d.name for d in case.read["questioned"]], case.reported
    )
    methods = {}
    for method in case.methods:
        attributor = Attributor(method, known, groups, case.settings.seed)
        methods[method.name] = found = attributed(
            attributor, questioned, case.settings.open_set, reliability=case.settings.reliability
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
