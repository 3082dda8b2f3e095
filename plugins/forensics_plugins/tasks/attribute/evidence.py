"""Why a method preferred its top candidate to each rival: features, found in the texts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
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
    listing,
    unknown,
    warn,
    whole_name,
)
from forensics_plugins.tasks.attribute.comparing import Feature, compared, recount_features
from forensics_plugins.tasks.attribute.tables import weighed

ALL, FEW = 30, 5
"""By default every text of a run with up to ALL is explained, and FEW of a larger one."""
COMPARISONS = 48
"""By default a run with up to ALL texts has room for this many pairs of a text and a rival."""
FOR, AGAINST = 15, 8
"""Features listed on each side."""
LINES, CONTEXT = 2, 50
"""Concordance lines for each feature in each of the three places, and characters on each side."""
SHOWN_TEXT = 30_000
STRIP = 300
"""Characters of a questioned text, and tokens of a strip, that are stored to be drawn."""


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
    attributor: Attributor,
    texts: Batch,
    answers: Sequence[Answer],
    wanted: set[str],
    rivals: int | Sequence[str] | None = None,
) -> list[dict[str, Any]]:
    """The evidence for the wanted texts' answers, where the rule and a measure can give any."""
    if texts.tabled:
        return []
    if rivals is None:
        rivals = max(COMPARISONS // max(len(wanted), 1), 2) if len(texts) <= ALL else 1
    elif not isinstance(rivals, int) and (strange := set(rivals) - set(attributor.authors)):
        message = f"`rivals` names {listing(sorted(strange))}, not among the candidates compared."
        warn("rivals", message)
    by_classifier: dict[Classifier, list[int]] = defaultdict(list)
    for text, (length, answer) in enumerate(zip(texts.lengths.tolist(), answers, strict=True)):
        name = answer["document"]
        if length and len(answer["scores"]) > 1 and {name, whole_name(name)} & wanted:
            by_classifier[attributor.classifier_for(length)].append(text)
    found = {}
    for classifier, rows in by_classifier.items():
        lineups = [_lineup(answers[row], rivals) for row in rows]
        some = explained(classifier, attributor.known, texts[rows], lineups)
        found.update({entry["document"]: entry for entry in some})
    return [found[name] for name in texts.names if name in found]


def _lineup(answer: Answer, rivals: int | Sequence[str]) -> list[str]:
    """The top candidate, the runner-up, and any other rivals that are wanted."""
    best, second, *rest = answer["scores"]
    if isinstance(rivals, int):
        return [best, second, *rest[: rivals - 1]] if weighed(answer) else [best, second]
    return [best, second, *(author for author in rest if author in rivals)]


def explained(
    classifier: Classifier, known: Batch, texts: Batch, lineups: Sequence[Sequence[str]]
) -> Iterator[dict[str, Any]]:
    """For each text, what speaks for the first author of its lineup, and for each of the others."""
    if not any(space.measure.overrides(Measure, "explain") for space in classifier.spaces):
        return
    involved = {author for lineup in lineups for author in lineup}
    known = known[[n for n, document in enumerate(known) if document.author in involved]]
    authors = np.array([document.author for document in known], object)
    own = {author: np.flatnonzero(authors == author) for author in involved}
    comparisons = list(compared(classifier, known, texts, lineups, (FOR, AGAINST)))
    recount_features(comparisons, texts, known, own)
    for text, document in enumerate(texts):
        sides: list[dict[str, Any]] = []
        for comparison in (c for c in comparisons if c.text == text):
            words = [int(known.lengths[own[author]].sum()) for author in comparison.pair]
            words.insert(0, int(texts.lengths[text]))
            features = [_described(*item, words) for item in comparison.features]
            facts = {"words": words, "features": features, "weight": round(comparison.weight, 6)}
            sides.append({"runner_up": comparison.pair[1], **facts})
        if sides:
            pair = lineups[text][0], sides[0]["runner_up"]
            yield {
                "document": document.name,
                "best": pair[0],
                **sides[0],
                "rivals": sides[1:],
                "text": document.text[:SHOWN_TEXT],
                "offset": document.offset,
                "characters": len(document.text),
                "strips": _strips(classifier, texts[[text]], *(known[own[a]] for a in pair)),
            }


def _described(spelling: str, feature: Feature, words: list[int]) -> dict[str, Any]:
    places = feature.places
    here = places[0] if places else None
    rates = [len(some) / total for some, total in zip(places, words, strict=False)] or [0, 0, 0]
    # A feature that is more the other side's speaks for this one by being scarce.
    scarce = (rates[1] - rates[2]) * feature.share < 0
    return {
        "feature": _as_written(spelling, feature),
        "kind": feature.kind,
        "share": round(feature.share, 6),
        "counts": [len(some) for some in places] or None,
        "scarce": scarce,
        "concordance": [line for side, some in enumerate(places) for line in _lines(side, some)],
        "spans": np.column_stack([here.starts, here.ends])[here.ends <= SHOWN_TEXT].tolist()
        if here
        else [],
    }


def _as_written(spelling: str, feature: Feature) -> str:
    """With the text's own marks, such as curly quotes, so that a reader's search finds it."""
    if feature.kind not in ("words", "characters"):
        return spelling
    document, start, end = next(places for places in feature.places if len(places))[0]
    written = re.sub(r"\s+", " ", document.text[start:end])
    if spelling == spelling.lower():
        written = written.lower()
    return written if len(written) == len(spelling) or "…" in written else spelling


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
