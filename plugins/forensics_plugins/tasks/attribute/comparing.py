"""The features that tell most between two authors, and their places in the texts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np

from forensics_core import (
    Batch,
    Classifier,
    Ints,
    Occurrences,
)
from forensics_plugins.tasks.attribute.contributions import Contributions, Term
from forensics_plugins.tasks.attribute.recount import Query, recount
from forensics_plugins.tasks.attribute.tables import varied


@dataclass
class Feature:
    """The terms that are spelled alike, such as one word in several views."""

    kind: str
    share: float = 0.0
    places: list[Occurrences] = field(default_factory=list)
    """In the text, and in each of the two authors' known texts."""


@dataclass(frozen=True, eq=False)
class _Seen:
    """A key's places on one side. Many comparisons ask the same of them."""

    places: Occurrences

    @cached_property
    def are_words(self) -> bool:
        return self.places.are_words()

    @cached_property
    def as_words(self) -> tuple[str, str]:
        return self.places.spelling(True)

    @cached_property
    def as_part(self) -> tuple[str, str]:
        return self.places.spelling(False)


@dataclass(frozen=True)
class Comparison:
    """One text between two authors."""

    text: int
    pair: tuple[str, str]
    features: list[tuple[str, Feature]]
    weight: float


def compared(
    classifier: Classifier,
    known: Batch,
    texts: Batch,
    lineups: Sequence[Sequence[str]],
    sizes: tuple[int, int],
) -> Iterator[Comparison]:
    """With the features worth listing, and their places as the method saw them.

    `sizes` says how many to list for the first author, and for the second.
    """
    distances, split = classifier.distances(texts), Contributions(classifier).terms
    splits = [
        (
            text,
            (best, rival),
            *split(texts[[text]], distances[:, text], (best, rival), 2 * sizes[0]),
        )
        for text, (best, *rivals) in enumerate(lineups)
        for rival in rivals
    ]
    authors = np.array([document.author for document in known], object)
    found = []
    for view, space in enumerate(classifier.spaces):
        keys = {term.key for _, _, terms, _ in splits for term in terms if term.view == view}
        sought = np.array(sorted(keys), np.uint64)
        found.append([space.occurrences(batch, sought) for batch in (texts, known)])

    @cache
    def seen(view: int, key: int, side: int | str) -> _Seen:
        """In one questioned text, or in one author's known ones."""
        here, there = (places[key] for places in found[view])
        if isinstance(side, int):
            return _Seen(here.within(np.arange(len(texts)) == side))
        return _Seen(there.within(authors == side))

    for text, pair, terms, weight in splits:
        features: dict[str, Feature] = {}
        for term in terms:
            _merge(features, term, [seen(term.view, term.key, side) for side in (text, *pair)])
        ranked = sorted(features.items(), key=lambda item: (-item[1].share, item[0]))
        listed = []
        for order, sign, most in ((ranked, 1, sizes[0]), (ranked[::-1], -1, sizes[1])):
            side = [item for item in order if item[1].share * sign > 0]
            listed += varied(side, [feature.kind for _, feature in side], most)
        if terms:
            yield Comparison(text, pair, listed, weight)


def recount_features(
    comparisons: Sequence[Comparison], texts: Batch, known: Batch, own: Mapping[str, Ints]
) -> None:
    """Give words and characters the places where a reader would find them."""
    asked = [
        ((spelling, feature.kind == "words"), feature, comparison)
        for comparison in comparisons
        for spelling, feature in comparison.features
        if feature.kind in ("words", "characters")
    ]
    here = recount([document.text for document in texts], {query for query, _, _ in asked})
    there: dict[str, dict[Query, Ints]] = {}
    for author, numbers in own.items():
        queries = {query for query, _, comparison in asked if author in comparison.pair}
        there[author] = recount([known.documents[n].text for n in numbers], queries)
    for query, feature, comparison in asked:
        rows = [tuple(here[query][:, here[query][0] == comparison.text])]
        for author in comparison.pair:
            holders, starts, ends = there[author][query]
            rows.append((own[author][holders], starts, ends))
        if any(len(holders) for holders, _, _ in rows):
            feature.places = [
                replace(places, texts=holders, starts=starts, ends=ends)
                for places, (holders, starts, ends) in zip(feature.places, rows, strict=True)
            ]
        else:  # It stands nowhere as it is spelled, so it is the method's own view of the text.
            feature.kind = "pattern"


def _merge(features: dict[str, Feature], term: Term, sides: Sequence[_Seen]) -> None:
    """Add a term to the feature of its spelling. Its places are those of the first view."""
    example = next((side for side in sides if len(side.places)), None)
    if example is None and term.name is None:
        return
    spelling, kind = term.name or "", "measurement"
    if example:
        spelling, kind = example.as_part
        if kind != "pattern" and all(side.are_words for side in sides):
            spelling, kind = example.as_words
    feature = features.setdefault(spelling, Feature(kind))
    if example and not feature.places:
        feature.places = [side.places for side in sides]
    feature.share += term.share
