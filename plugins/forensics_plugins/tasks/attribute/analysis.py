"""Who, among the candidates, wrote each questioned text?"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from forensics_core import (
    Attributor,
    Batch,
    Case,
    Document,
    Findings,
    Method,
    candidates,
    duplicates,
    warn,
    whole_name,
)
from forensics_plugins.preparation.boilerplate import without_shared
from forensics_plugins.preparation.pooling import Pooler
from forensics_plugins.tasks.attribute import Settings, evidence
from forensics_plugins.tasks.attribute.decision import SelectiveClassifier
from forensics_plugins.tasks.attribute.reference import usable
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
    pooler = Pooler(case.settings.pool)
    cleaned = without_shared(case, labelled, reference_of(case), questioned=asked)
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
    known, reference, questioned = case.batches(*batches)
    methods = {}
    for classifier in map(
        classifiers(case, candidates(known), reference, questioned), case.methods
    ):
        attributor = classifier.attributor
        found = classifier.findings(questioned, reliability=case.settings.reliability)
        methods[attributor.method.name] = found
        found["evidence"] = evidence.gather(
            attributor, questioned, found["answers"], wanted, case.settings.rivals
        )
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


def classifiers(
    case: Case[Any], known: Batch, reference: Batch, questioned: Batch
) -> Callable[[Method], SelectiveClassifier]:
    """Makes each method's, for a task that has the keys `open_set` and `risk`."""
    settings, groups = case.settings, duplicates.groups(known, questioned)
    risk = settings.risk if settings.open_set else None
    reference = usable(reference, known) if len(reference) else reference
    return lambda method: SelectiveClassifier(
        Attributor(method, known, groups, settings.seed), reference, risk
    )


def reference_of(case: Case[Any]) -> Sequence[Document]:
    """The task's reference texts, of which a closed set has no need."""
    if "reference" not in case.settings.corpus:
        return []
    if not case.settings.open_set:
        warn("reference-unused", "`reference` is not used in a closed set, which has no outsiders.")
        return []
    return case.read.get("reference") or case.documents("reference")
