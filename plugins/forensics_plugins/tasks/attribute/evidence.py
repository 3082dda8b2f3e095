"""Why a method preferred its top candidate to the runner-up: features, found in the texts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from forensics_core.arrays import Bools, Ints, Keys, chunks
from forensics_core.distance.views import FittedView
from forensics_core.documents import Document
from forensics_core.errors import blame, unknown
from forensics_core.inference.answers import Answer
from forensics_core.inference.attributor import Attributor
from forensics_core.inference.classifier import Classifier
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.keys import among
from forensics_core.profiles.sampling import whole_name
from forensics_core.profiles.spelling import canonical
from forensics_core.profiles.texts import Texts
from forensics_core.protocols import Builder, Measure, Places
from forensics_core.runtime import current
from forensics_core.tables import Table
from forensics_plugins.tasks.attribute.contributions import Contributions, Term

ALL, FEW = 30, 5
"""By default every text of a run with up to ALL is explained, and FEW of a larger one."""
FOR, AGAINST = 15, 8
"""Features listed on each side."""
LINES, CONTEXT = 2, 50
"""Concordance lines for each feature in each of the three places, and characters on each side."""
SHOWN_TEXT = 30_000
STRIP = 300
"""Characters of a questioned text, and tokens of a strip, that are stored to be drawn."""

T = TypeVar("T")
Place = tuple[Document, int, int]


@dataclass
class _Feature:
    """The terms that are spelled alike, such as one word in several views."""

    kind: str
    share: float = 0.0
    places: list["_Occurrences"] = field(default_factory=list)


@dataclass(frozen=True)
class _Occurrences:
    """Where one key stands in a batch."""

    source: Texts
    tokens: Callable[[int], tuple[list[str], Ints, Ints]]
    """A text's tokens as the view has them, and their starts and ends."""
    texts: Ints
    starts: Ints
    ends: Ints

    def within(self, side: Bools) -> "_Occurrences":
        kept = side[self.texts]
        return replace(self, texts=self.texts[kept], starts=self.starts[kept], ends=self.ends[kept])

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, at: int) -> Place:
        return self.source.batch.documents[self.texts[at]], int(self.starts[at]), int(self.ends[at])

    def spelling(self, whole_words: bool) -> tuple[str, str]:
        """The key as the view sees it, which may be masked or stemmed, and its kind."""
        (document, start, end), (tokens, starts, ends) = self[0], self.tokens(int(self.texts[0]))
        seen, at = "", start
        for token in range(np.searchsorted(ends, start, "right"), np.searchsorted(starts, end)):
            first, last = max(start, starts[token]), min(end, ends[token])
            inside = slice(
                first - starts[token], None if last == ends[token] else last - starts[token]
            )
            seen, at = seen + " " * bool(first > at) + tokens[token][inside], last
        seen += " " * bool(end > at)
        written = canonical(document.text[start:end])
        if re.sub(r"\W", "", seen.casefold()) != re.sub(r"\W", "", written.casefold()):
            return seen, "pattern"
        if whole_words:
            # Case folding would show ß as ss; but the text may hold marks that the view dropped.
            plain = " ".join(written.lower().split())
            return plain if plain.casefold() == seen.strip() else seen.strip(), "words"
        return seen, "characters"


def chosen(asked: int | Sequence[str] | None, names: Sequence[str]) -> set[str]:
    """The questioned texts to explain. A large run explains a few, and only for a report."""
    if asked is None:
        asked = len(names) if len(names) <= ALL else FEW * current().report
    if isinstance(asked, int):
        return set(names[:asked])
    for name in sorted(set(asked) - set(names)):
        raise unknown("document", name, get_close_matches(name, names, 5, 0), "in `evidence`")
    return set(asked)


def gather(
    attributor: Attributor, texts: Batch, answers: Sequence[Answer], wanted: set[str]
) -> list[dict[str, Any]]:
    """The evidence for the wanted texts' answers, where the rule and a measure can give any."""
    by_classifier: dict[Classifier, list[int]] = defaultdict(list)
    for text, (length, answer) in enumerate(zip(texts.lengths.tolist(), answers, strict=True)):
        name = answer["document"]
        if length and len(answer["scores"]) > 1 and {name, whole_name(name)} & wanted:
            by_classifier[attributor.classifier_for(length)].append(text)
    found = {}
    for classifier, rows in by_classifier.items():
        some = _explained(classifier, attributor.known, texts[rows], [answers[row] for row in rows])
        found.update({entry["document"]: entry for entry in some})
    return [found[name] for name in texts.names if name in found]


def spelled(feature: Mapping[str, Any]) -> str:
    """Part of a word, or a masked pattern, is set in brackets, with its spaces made visible."""
    text, counts = str(feature["feature"]), feature["counts"]
    if not counts:
        return text
    text = f"“{text}”" if feature["kind"] == "words" else f"[{text.replace(' ', '·')}]"
    return f"{'no ' if not counts[0] else 'little ' if feature['scarce'] else ''}{text}"


def table(name: str, title: str, found: Mapping[str, Any], *, main: bool) -> Iterator[Table]:
    """The strongest few features on either side, for the texts that were given an author."""
    named = {answer["document"] for answer in found["answers"] if answer["author"]}
    rows = [
        (e["document"], f"{e['best']} over {e['runner_up']}", _top(e, 1, 5), _top(e, -1, 3))
        for e in found["evidence"]
        if e["document"] in named
    ]
    if rows:
        note = "Brackets hold parts of words, or masked patterns. The report gives the counts."
        yield Table(name, title, ("document", "preferring", "for", "against"), rows, main, note)


def _top(entry: Mapping[str, Any], sign: int, most: int) -> str:
    side = [feature for feature in entry["features"] if feature["share"] * sign > 0]
    return "  ".join(map(spelled, _varied(side, [feature["kind"] for feature in side], most)))


def _varied(ranked: Sequence[T], kinds: Sequence[str], most: int) -> list[T]:
    """The first few. Overlapping fragments repeat each other, so they fill a third at most."""
    fragments = np.cumsum([kind in ("characters", "pattern") for kind in kinds])
    room = max(most // 3, most - (len(kinds) - int(fragments.max(initial=0))))
    fits = (
        kind in ("words", "measurement") or n <= room
        for kind, n in zip(kinds, fragments, strict=True)
    )
    return list(compress(ranked, fits))[:most]


def _explained(
    classifier: Classifier, known: Batch, texts: Batch, answers: Sequence[Answer]
) -> Iterator[dict[str, Any]]:
    if not any(space.measure.overrides(Measure, "explain") for space in classifier.spaces):
        return
    pairs = [list(answer["scores"])[:2] for answer in answers]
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
        found.append([_located(space, batch, keys) for batch in (texts, known)])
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
            listed += _varied(side, [feature.kind for _, feature in side], most)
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


def _located(space: FittedView, batch: Batch, keys: Keys) -> dict[int, _Occurrences]:
    """Each key's occurrences, sought a few texts at a time."""
    parts = [Places(keys[:0], *np.zeros((3, 0), np.int64))]
    gives_features = space.builder.component.traits["gives"] == "features"
    for run in chunks(batch.words.bounds, 1 << 18) if len(keys) and not gives_features else ():
        texts = space.texts.of(batch[run])
        with blame(space.builder.component):
            if space.builder.overrides(Builder, "locate"):
                places = space.builder.worker.locate(texts, keys)
            else:  # Features of a plain list of words are tokens.
                stream = texts.tokens.vocabulary.keys[texts.tokens.ids]
                at = np.flatnonzero(among(stream, keys))
                places = texts.tokens.places(stream[at], at, at)
        if places:
            parts.append(Places(places.keys, places.texts + run.start, places.starts, places.ends))
    found, *columns = map(
        np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)
    )
    order = np.argsort(found, kind="stable")
    firsts, lasts = (np.searchsorted(found[order], keys, side) for side in ("left", "right"))
    source = space.texts.of(batch)
    tokens = cache(lambda text: (source.tokens[text], *source.tokens.spans(text)))
    return {
        key: _Occurrences(source, tokens, *(column[order[first:last]] for column in columns))
        for key, first, last in zip(keys.tolist(), firsts, lasts, strict=True)
    }


def _merge(features: dict[str, _Feature], term: Term, places: list[_Occurrences]) -> None:
    """Add a term to the feature of its spelling. Its counts are those of the first view."""
    example = next((some for some in places if len(some)), None)
    if example is None and term.name is None:
        return
    whole = all(_whole_words(*some[at]) for some in places for at in range(min(len(some), 20)))
    spelling, kind = example.spelling(whole) if example else (term.name or "", "measurement")
    feature = features.setdefault(spelling, _Feature(kind))
    if example and not feature.places:
        feature.places = places
    feature.share += term.share


def _whole_words(document: Document, start: int, end: int) -> bool:
    inside = [document.text[max(at - 1, 0) : at + 1] for at in (start, end)]
    return not any(len(pair) == 2 and pair.isalnum() for pair in inside)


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


def _lines(side: int, places: _Occurrences) -> Iterator[dict[str, Any]]:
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
                for name, ones in strips(space.texts.of(batch), 0).items()
            },
        }
        for space in classifier.spaces
        if (strips := getattr(space.builder.worker, "strips", None))
        for batch in batches
    ][: len(batches)]
