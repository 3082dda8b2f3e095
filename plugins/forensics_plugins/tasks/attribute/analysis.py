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
    whole_name,
)
from forensics_plugins.preparation.boilerplate import without_shared
from forensics_plugins.preparation.pooling import Pooler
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
    pooler, cleaned = Pooler(case.settings.pool), without_shared(case, labelled, questioned=asked)
    *sides, messages = cleaned.sides
    samples = pooler.samples(messages)
    names = samples.names if case.settings.pool else [d.name for d in case.read["questioned"]]
    wanted = evidence.chosen(case.settings.evidence, names, case.reported)
    parts = [_compared(case, batches, wanted) for batches in pooler.matched(sides, samples)]
    methods = {name: merged([part[name] for part in parts], samples.names) for name in parts[0]}
    for found in methods.values():
        pooler.trace(found["evidence"])
    compared = {"agreement": agreement(methods)} if len(methods) > 1 else {}
    prepared = {"left_out": cleaned.left_out, "pools": pooler.account()}
    return Findings({"methods": methods, **compared, **prepared})


def _compared(case: Case[Settings], batches: Sequence[Batch], wanted: set[str]) -> dict[str, Any]:
    """Each method's findings for some of the questioned texts, which are the last batch."""
    known, questioned = case.batches(*batches)
    known = candidates(known)
    groups = duplicates.groups(known, questioned)
    methods = {}
    for method in case.methods:
        attributor = Attributor(method, known, groups, case.settings.seed)
        methods[method.name] = found = attributed(
            attributor, questioned, case.settings.open_set, reliability=case.settings.reliability
        )
        found["evidence"] = evidence.gather(attributor, questioned, found["answers"], wanted)
    return methods


def merged(parts: Sequence[dict[str, Any]], order: Sequence[str]) -> dict[str, Any]:
    """One method's findings, from those for texts that met known texts in different bundles."""
    whole, *others = parts
    for part in others:
        for answer in part["answers"]:
            if answer["reliability"]:
                answer["reliability"]["band"] += len(whole["validation"])
        for key in whole.keys() & {"answers", "evidence", "validation"}:
            whole[key] = [*whole[key], *part[key]]
    places = {name: place for place, name in enumerate(order)}
    for key in whole.keys() & {"answers", "evidence"} if others else ():
        whole[key].sort(
            key=lambda e: places.get(e["document"], places.get(whole_name(e["document"])))
        )
    return whole


def attributed(
    attributor: Attributor, questioned: Batch, open_set: bool, *, reliability: bool = False
) -> dict[str, Any]:
    """One method's part of the results. In an open set, reliability comes with the declining."""
    judge = attributor.cache.get((Judge, open_set), lambda: Judge(attributor, open_set))
    return judge.findings(questioned, reliability=reliability)
