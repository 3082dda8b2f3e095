"""Attributes each text among a shortlist of authors, from an index too large to use whole."""

import gc
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

from forensics_core import (
    Case,
    Document,
    Findings,
    InputError,
    Notice,
    Shortlister,
    collected_warnings,
    listing,
    tracked,
    usual_spellings,
    warn,
    whole_name,
)
from forensics_plugins.preparation.pooling import Pooler

Compare = Callable[[Case[Any], Sequence[Document], Sequence[Document]], Findings]
_FOR_EACH_TEXT = ("answers", "evidence", "agreement")
"""The fields that list questioned texts, and so can be joined."""
_SWEEP_CHARACTERS = 5_000_000
_WARNINGS_OF_A_KIND = 3


def from_shortlists(case: Case[Any], shortlister: Shortlister, compare: Compare) -> Findings:
    """`compare` takes known and questioned texts. It is fitted anew on each shortlist."""
    if shortlister.count < 2:
        raise InputError("shortlist = 1 leaves no authors to choose between. Give 2 or more.")
    snapshot, questioned = shortlister.snapshot, case.documents("questioned")
    if orphans := [n for n, a in zip(snapshot.names, snapshot.authors, strict=True) if not a]:
        raise InputError(
            f"No author is given for {listing(sorted(orphans))} in the index "
            f"'{snapshot.root}'. Remove them, and add them again with --author."
        )
    usual = usual_spellings(map(str, snapshot.authors))
    pooler, asked = Pooler(case.settings.pool), defaultdict[tuple[int, ...], list[Document]](list)
    questioned = pooler.samples(case.batch(questioned)).documents
    for document, numbers in zip(questioned, shortlister.candidates(questioned), strict=True):
        asked[numbers] += pooler.messages(document)
    parts, notices, read, unswept = [], list[Notice](), dict[str, Document](), 0
    for numbers, some in tracked(asked.items(), "Attributing from shortlists", len(asked)):
        known = [replace(d, author=usual[str(d.author)]) for d in snapshot.documents(numbers)]
        read.update((document.name, document) for document in known)
        with collected_warnings() as own:
            fields = compare(replace(case, pipeline=case.pipeline.apart()), known, some).fields
        names = {"documents": [d.name for d in some], "known": [d.name for d in known]}
        parts.append({**names, **fields, "warnings": list(map(asdict, dict.fromkeys(own)))})
        notices += own
        if (unswept := unswept + sum(len(d.text) for d in known)) > _SWEEP_CHARACTERS:
            gc.collect()  # What is fitted on a batch refers to it, and would pile up.
            unswept = 0
    case.read["known"] = [read[name] for name in sorted(read)]
    _warn_by_kind(notices)
    if (authors := len(set(usual.values()))) > shortlister.count:
        warn(
            "shortlist",
            f"Each text was compared with the {shortlister.count} nearest of the index's "
            f"{authors:,} authors. The true author can be missing from them, which an answer's "
            'reliability does not allow for. shortlist = "all" compares with every author.',
        )
    return Findings({**_joined(parts, [d.name for d in questioned]), "index": shortlister.account})


def _warn_by_kind(notices: Sequence[Notice]) -> None:
    """Each shortlist has its own duplicates and so on, which would bury every other warning."""
    kinds = defaultdict(list)
    for notice in dict.fromkeys(notices):
        kinds[notice.kind].append(notice)
    for kind, own in kinds.items():
        if len(own) > _WARNINGS_OF_A_KIND:
            more = f" {len(own) - 1:,} more such warnings are under `shortlists` in the results."
            warn(kind, own[0].message + more, sorted({d for n in own for d in n.documents}))
        else:
            for notice in own:
                warn(kind, notice.message, notice.documents)


def _joined(parts: list[dict[str, Any]], order: Sequence[str]) -> dict[str, Any]:
    """One run's fields from those of each shortlist. What is not of a text stays with its list."""
    places = {name: place for place, name in enumerate(order)}

    def place(entry: dict[str, Any]) -> int:
        name = entry["document"]
        return places[name if name in places else whole_name(name)]

    def gathered(holders: list[dict[str, Any]]) -> dict[str, Any]:
        keys = [key for key in _FOR_EACH_TEXT if any(key in holder for holder in holders)]
        return {k: sorted((e for h in holders for e in h.pop(k, ())), key=place) for k in keys}

    methods = {}
    for name in parts[0]["methods"]:
        own = [part["methods"][name] for part in parts]
        authors = sorted({author for each in own for author in each["authors"]})
        methods[name] = {"authors": authors, **gathered(own)}
    prepared = {key: [e for part in parts for e in part.pop(key)] for key in ("left_out", "pools")}
    return {"methods": methods, **prepared, **gathered(parts), "shortlists": parts}
