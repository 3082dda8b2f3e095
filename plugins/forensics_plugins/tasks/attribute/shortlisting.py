"""Runs `attribute` and `reuse` on shortlists from an index that is too large to use whole."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from forensics_core.documents import Document, Notice
from forensics_core.errors import InputError
from forensics_core.index import shortlists
from forensics_core.index.snapshot import Snapshot
from forensics_core.names import listing, usual_spellings
from forensics_core.profiles.pipeline import Pipeline, Stage
from forensics_core.profiles.sampling import whole_name
from forensics_core.runner.case import Case
from forensics_core.runner.results import Findings
from forensics_core.runtime import current, running, spread, tracked, warn

Compare = Callable[[Case[Any], Sequence[Document], Sequence[Document]], Findings]
SHORTLIST = 10
WHOLE_TEXTS, WHOLE_CHARACTERS = 5000, 100_000_000
"""An index within both is used whole, unless the task sets `shortlist`."""
_FOR_EACH_TEXT = ("answers", "evidence", "agreement")
"""The fields that list questioned texts, and so can be joined."""
_KEYED_AT_ONCE = 256
_SWEEP_CHARACTERS = 5_000_000
_WARNINGS_OF_A_KIND = 3


@dataclass(frozen=True, eq=False)
class Narrowing:
    case: Case[Any]
    key: str
    snapshot: Snapshot
    count: int

    @staticmethod
    def of(case: Case[Any], key: str, wanted: int | Literal["all"] | None) -> "Narrowing | None":
        """None where the index under `key` is to be used whole."""
        snapshot = case.index(key)
        characters = sum(entry.characters for entry in snapshot.manifest.segments)
        small = len(snapshot) <= WHOLE_TEXTS and characters <= WHOLE_CHARACTERS
        if wanted == "all" or (small and wanted is None) or not snapshot.sizes.any():
            return None
        return Narrowing(case, key, snapshot, wanted or SHORTLIST)

    def attribute(self, compare: Compare) -> Findings:
        """`compare` takes known and questioned texts. It is fitted anew on each shortlist."""
        if self.count < 2:
            raise InputError("shortlist = 1 leaves no authors to choose between. Give 2 or more.")
        snapshot, questioned = self.snapshot, self.case.documents("questioned")
        if orphans := [n for n, a in zip(snapshot.names, snapshot.authors, strict=True) if not a]:
            raise InputError(
                f"No author is given for {listing(sorted(orphans))} in the index "
                f"'{snapshot.root}'. Remove them, and add them again with --author."
            )
        usual = usual_spellings(map(str, snapshot.authors))
        asked = defaultdict(list)
        for document, numbers in zip(questioned, self._candidates(questioned), strict=True):
            asked[numbers].append(document)
        parts, notices, read, unswept = [], list[Notice](), dict[str, Document](), 0
        for numbers, some in tracked(asked.items(), "Attributing from shortlists", len(asked)):
            known = [replace(d, author=usual[str(d.author)]) for d in snapshot.documents(numbers)]
            read.update((document.name, document) for document in known)
            fields, own = self._apart(compare, known, some)
            names = {"documents": [d.name for d in some], "known": [d.name for d in known]}
            parts.append({**names, **fields, "warnings": list(map(asdict, own))})
            notices += own
            if (unswept := unswept + sum(len(d.text) for d in known)) > _SWEEP_CHARACTERS:
                gc.collect()  # What is fitted on a batch refers to it, and would pile up.
                unswept = 0
        self.case.read[self.key] = [read[name] for name in sorted(read)]
        _warn_by_kind(notices)
        if (authors := len(set(usual.values()))) > self.count:
            warn(
                "shortlist",
                f"Each text was compared with the {self.count} nearest of the index's {authors:,} "
                "authors. The true author can be missing from them, which an answer's reliability "
                'does not allow for. shortlist = "all" compares with every author.',
            )
        return Findings({**_joined(parts, [d.name for d in questioned]), "index": self._account})

    def reuse(self, compare: Compare) -> Findings:
        """`compare` takes questioned texts and sources."""
        snapshot, questioned = self.snapshot, self.case.documents("questioned")
        _ = snapshot.key_extractor
        found = spread(lambda text: shortlists.sources(snapshot, text, self.count), questioned)
        numbers = set[int]().union(*tracked(found, "Searching the index", len(questioned)))
        # With no rare key in common anywhere, the search is still run, and finds nothing.
        numbers = numbers or {min(range(len(snapshot)), key=snapshot.names.__getitem__)}
        self.case.read[self.key] = sources = snapshot.documents(numbers)
        if len(sources) < len(snapshot):
            warn(
                "shortlist",
                f"Searched the {len(sources):,} of the index's {len(snapshot):,} texts that share "
                "most rare phrases with the questioned ones. A short or much reworded passage "
                'from another can be missed: shortlist = "all" searches every text.',
            )
        findings = compare(self.case, questioned, sources)
        return replace(findings, fields={**findings.fields, "index": self._account})

    @property
    def _account(self) -> dict[str, Any]:
        manifest = self.snapshot.manifest
        facts = {"texts": len(self.snapshot), "shortlist": self.count}
        return {**facts, "checksum": manifest.checksum, "recipe": manifest.recipe.model_dump()}

    def _candidates(self, questioned: Sequence[Document]) -> Iterator[tuple[int, ...]]:
        finder = shortlists.Candidates(self.snapshot, self.count)
        starts = range(0, len(questioned), _KEYED_AT_ONCE)
        for start in tracked(starts, "Searching the index", len(starts)):
            keys = self.snapshot.key_extractor.keys(questioned[start : start + _KEYED_AT_ONCE])
            yield from spread(finder.texts, keys)

    def _apart(
        self, compare: Compare, known: Sequence[Document], questioned: Sequence[Document]
    ) -> tuple[dict[str, Any], list[Notice]]:
        """In a pipeline of its own: not even a detected language may pass to the next text."""
        shared = self.case.pipeline
        pipeline, notices = Pipeline(shared.registry, shared.language), list[Notice]()
        with running(replace(current(), progress=None, notices=notices)):
            findings = compare(replace(self.case, pipeline=pipeline), known, questioned)
        for stage in pipeline.cache.values():
            if isinstance(stage, Stage) and hasattr(stage.worker, "versions"):  # For provenance.
                shared.cache.get(str(stage.component), lambda stage=stage: stage)  # type: ignore[misc]
        return findings.fields, list(dict.fromkeys(notices))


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
    return {"methods": methods, **gathered(parts), "shortlists": parts}
