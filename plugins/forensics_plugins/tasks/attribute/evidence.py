"""Why a method preferred its top candidate to the runner-up: features, found in the texts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

import numpy as np

from forensics_core import (
    Answer,
    Attributor,
    Batch,
    Builder,
    Classifier,
    Measure,
    Occurrences,
    unknown,
    whole_name,
)
from forensics_plugins.tasks.attribute.contributions import Contributions, Term
from forensics_plugins.tasks.attribute.tables import varied

ALL, FEW = 30, 5
"""By default every text of a run with up to ALL is explained, and FEW of a larger one."""
FOR, AGAINST = 15, 8
"""Features listed on each side."""
LINES, CONTEXT = 2, 50
"""Concordance lines for each feature in each of the three places, and characters on each side."""
SHOWN_TEXT = 30_000
STRIP = 300
"""Characters of a questioned text, and tokens of a strip, that are stored to be drawn."""


@dataclass
class _Feature:
    """The terms that are spelled alike, such as one word in several views."""

    kind: str
    share: float = 0.0
    places: list[Occurrences] = field(default_factory=list)


def chosen(asked: int | Sequence[str] | None, names: Sequence[str], report: bool) -> set[str]:
    """The questioned texts to explain. A large run explains a few, and only for a report."""
    if asked is None:
        asked = len(names) if len(names) <= ALL else FEW * report
    if isinstance(asked, int):
        return set(names[:asked])
    for name in sorted(set(asked) - set(names)):
        raise unknown("document", name, get_close_matches(name, names, 5, 0), "in `evidence`")
    return set(asked)


def gather(
    attributor: Attributor, texts: Batch, answers: Sequence[Answer], wanted: set[str]
) -> list[dict[str, Any]]:
    """The evidence for the wanted texts' answers, where the rule and a measure can give any."""
    if texts.tabled:
        return []
    by_classifier: dict[Classifier, list[int]] = defaultdict(list)
    for text, (length, answer) in enumerate(zip(texts.lengths.tolist(), answers, strict=True)):
        name = answer["document"]
        if length and len(answer["scores"]) > 1 and {name, whole_name(name)} & wanted:
            by_classifier[attributor.classifier_for(length)].append(text)
    found = {}
    for classifier, rows in by_classifier.items():
        pairs = [list(answers[row]["scores"])[:2] for row in rows]
        some = explained(classifier, attributor.known, texts[rows], pairs)
        found.update({entry["document"]: entry for entry in some})
    return [found[name] for name in texts.names if name in found]


def explained(
    classifier: Classifier, known: Batch, texts: Batch, pairs: Sequence[Sequence[str]]
) -> Iterator[dict[str, Any]]:
    """For each text, what speaks for the first author of its pair, and for the second."""
    if not any(space.measure.overrides(Measure, "explain") for space in classifier.spaces):
        return
    distances = classifier.distances(texts)
    split = Contributions(classifier).terms
    terms = [
        list(split(texts[[n]], distances[:, n], pair, 2 * FOR)) for n, pair in enumerate(pairs)
    ]
    involved = {author for pair in pairs for author in pair}
    known = known[[n for n, document in enumerate(known) if document.author in involved]]
    authors = np.array([document.author for document in known], object)
    found = []
    for view, space in enumerate(classifier.spaces):
        keys = np.array([t.key for own in terms for t in own if t.view == view], np.uint64)
        found.append([space.occurrences(batch, keys) for batch in (texts, known)])
    for text, (document, pair, own) in enumerate(zip(texts, pairs, terms, strict=True)):
        if not own:
            continue
        sides = [np.arange(len(texts)) == text, *(authors == author for author in pair)]
        features: dict[str, _Feature] = {}
        for term in own:
            here, there = (places[term.key] for places in found[term.view])
            places = [p.within(c) for p, c in zip((here, there, there), sides, strict=True)]
            _merge(features, term, places)
        ranked = sorted(features.items(), key=lambda item: (-item[1].share, item[0]))
        listed = []
        for order, sign, most in ((ranked, 1, FOR), (ranked[::-1], -1, AGAINST)):
            side = [item for item in order if item[1].share * sign > 0]
            listed += varied(side, [feature.kind for _, feature in side], most)
        words = [int(texts.lengths[text]), *(int(known.lengths[c].sum()) for c in sides[1:])]
        yield {
            "document": document.name,
            "best": pair[0],
            "runner_up": pair[1],
            "words": words,
            "features": [_described(*item, words) for item in listed],
            "text": document.text[:SHOWN_TEXT],
            "offset": document.offset,
            "characters": len(document.text),
            "strips": _strips(
                classifier, texts[[text]], *(known[np.flatnonzero(c)] for c in sides[1:])
            ),
        }


def _merge(features: dict[str, _Feature], term: Term, places: list[Occurrences]) -> None:
    """Add a term to the feature of its spelling. Its counts are those of the first view."""
    example = next((some for some in places if len(some)), None)
    if example is None and term.name is None:
        return
    whole = all(some.are_words() for some in places)
    spelling, kind = example.spelling(whole) if example else (term.name or "", "measurement")
    feature = features.setdefault(spelling, _Feature(kind))
    if example and not feature.places:
        feature.places = places
    feature.share += term.share


def _described(spelling: str, feature: _Feature, words: list[int]) -> dict[str, Any]:
    places = feature.places
    here = places[0] if places else None
    lean = len(places[1]) / words[1] - len(places[2]) / words[2] if places else 0
    return {
        "feature": spelling,
        "kind": feature.kind,
        "share": round(feature.share, 6),
        "counts": [len(some) for some in places] or None,
        # A feature that is more the other side's speaks for this one by being scarce.
        "scarce": lean * feature.share < 0,
        "concordance": [line for side, some in enumerate(places) for line in _lines(side, some)],
        "spans": np.column_stack([here.starts, here.ends])[here.ends <= SHOWN_TEXT].tolist()
        if here
        else [],
    }


def _lines(side: int, places: Occurrences) -> Iterator[dict[str, Any]]:
    """Examples spread evenly over the occurrences."""
    count = min(LINES, len(places))
    for step in range(count):
        document, start, end = places[(2 * step + 1) * len(places) // (2 * count)]
        yield {
            "side": ("questioned", "best", "runner_up")[side],
            "document": document.name,
            "start": document.offset + start,
            "before": document.text[max(start - CONTEXT, 0) : start],
            "match": document.text[start:end],
            "after": document.text[end : end + CONTEXT],
        }


def _strips(classifier: Classifier, *batches: Batch) -> list[dict[str, Any]]:
    """The opening of the text and of one by each candidate, as a builder's strings of 0 and 1."""
    return [
        {
            "document": batch.names[0],
            "classes": {
                name: "".join(np.where(ones[:STRIP], "1", "0"))
                for name, ones in space.builder.worker.strips(space.texts.of(batch), 0).items()
            },
        }
        for space in classifier.spaces
        if space.builder.overrides(Builder, "strips")
        for batch in batches
    ][: len(batches)]
