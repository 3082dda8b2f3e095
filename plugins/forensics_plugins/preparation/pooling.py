"""Many messages as one sample, and known messages in bundles of about that sample's length.

A long text resembles other long texts, so a sample of twenty messages can be weighed fairly only
against known samples of the same size. Every place in a sample leads back to its message.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import numpy as np

from forensics_core import (
    Batch,
    Document,
    InputError,
    Ints,
    bands,
    count,
    fold,
    listing,
    tidy,
    unknown,
    usual_spellings,
)

ALL = "questioned"
"""The name of the one sample that `pool = true` makes."""
MESSAGE = 100
"""Texts of fewer words are messages, and are bundled to match a longer text even without `pool`."""
FEWEST_BUNDLES = 4
"""For each author, so that some can be held out."""
BETWEEN = "\n\n"

_UNDATED = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True, eq=False)
class Pooler:
    """Joins messages, and remembers what it joined."""

    pool: str | bool
    _parts: dict[tuple[bool, str], tuple[list[int], list[Document]]] = field(default_factory=dict)
    """For each sample (True) or bundle, by name: where its messages start, and the messages."""

    def matched(self, sides: Sequence[Batch], samples: Batch) -> Iterator[list[Batch]]:
        """The sides as they suit some of the samples, followed by those samples.

        A sample's own length alone decides which bundles it meets.
        """
        sizes = _bundle_sizes(sides, samples.lengths, bool(self.pool))
        for size in np.unique(sizes).tolist():
            some = (
                samples if len(set(sizes.tolist())) == 1 else samples[np.flatnonzero(sizes == size)]
            )
            if not size and not self.pool:
                yield [*sides, some]
                continue
            groups = [*(self._bundles(side, size) for side in sides), list(some)]
            whole = some.fresh([document for group in groups for document in group])
            yield whole.split(groups)

    def samples(self, questioned: Batch) -> Batch:
        if not self.pool:
            return questioned
        pools = sorted(_pools(questioned.documents, self.pool).items())
        return questioned.fresh([self._joined(name, own, sample=True) for name, own in pools])

    def messages(self, sample: Document) -> list[Document]:
        return self._parts[True, sample.name][1] if self.pool else [sample]

    def account(self) -> list[dict[str, Any]]:
        """Each sample's messages, and where each starts in it, for the results."""
        return [
            {"sample": name, "documents": [d.name for d in messages], "starts": starts}
            for (sample, name), (starts, messages) in self._parts.items()
            if sample
        ]

    def trace(self, evidence: Sequence[dict[str, Any]]) -> None:
        """Make each line of concordance name its own message, and show none of the next."""
        for line in (line for e in evidence for f in e["features"] for line in f["concordance"]):
            if found := self._parts.get((line["side"] == "questioned", line["document"])):
                at = bisect_right(found[0], line["start"]) - 1
                message, start = found[1][at], line["start"] - found[0][at]
                room = max(len(message.text) - start - len(line["match"]), 0)
                line.update(document=message.name, start=message.offset + start)
                line.update(before=line["before"][-start:] if start else "")
                line.update(after=line["after"][:room])

    def _bundles(self, side: Batch, size: int) -> list[Document]:
        """Each author's texts in order of date, in runs of about `size` words."""
        by_author = defaultdict(list)
        for document, words in zip(side, side.lengths.tolist(), strict=True):
            by_author[document.author].append((document, words))
        found = []
        for author, own in by_author.items():
            own.sort(key=lambda pair: _order(pair[0]))
            lengths = np.array([words for _, words in own])
            total = max(int(lengths.sum()), 1)
            bundles = max(round(total / size), FEWEST_BUNDLES) if size else 0
            # A text goes to the bundle in which its middle falls.
            places = (2 * np.cumsum(lengths) - lengths) * bundles // (2 * total + 1)
            runs = defaultdict(list)
            for number, ((document, _), place) in enumerate(zip(own, places.tolist(), strict=True)):
                runs[place if size else number].append(document)
            for first, *rest in runs.values():
                name = f"{first.name} and {count(len(rest), 'later message')}"
                found.append(self._joined(name, [first, *rest], author) if rest else first)
        return found

    def _joined(
        self, name: str, messages: list[Document], author: str | None = None, sample: bool = False
    ) -> Document:
        messages = sorted(messages, key=_order)
        steps = [len(message.text) + len(BETWEEN) for message in messages]
        self._parts[sample, name] = np.cumsum([0, *steps[:-1]]).tolist(), messages
        group, *others = {message.group for message in messages}
        text = BETWEEN.join(message.text for message in messages)
        dated = {"date": messages[0].columns["date"]} if messages[0].date else {}
        return Document(name, text, author, None if others else group, columns=dated)


def _order(message: Document) -> tuple[datetime, str]:
    return message.date or _UNDATED, message.name


def _bundle_sizes(sides: Sequence[Batch], lengths: Ints, pooled: bool) -> Ints:
    """In words, for each sample; 0 where the known texts serve as they are."""
    if sides[0].tabled:
        return np.zeros_like(lengths)
    usual = min(float(np.median(side.lengths)) for side in sides if len(side))
    if usual >= MESSAGE and not pooled:
        return np.zeros_like(lengths)
    authors = np.unique([document.author or "" for document in sides[0]], return_inverse=True)[1]
    largest = np.median(np.bincount(authors, sides[0].lengths)) / FEWEST_BUNDLES
    sizes = np.minimum(bands(lengths), int(largest))
    return np.where(sizes >= 2 * usual, sizes, 0)


def _pools(messages: Sequence[Document], pool: str | bool) -> dict[str, list[Document]]:
    if messages[0].counts:
        raise InputError("`pool` joins texts, and a table of frequencies holds none. Leave it out.")
    if not isinstance(pool, str):
        return {ALL: list(messages)}
    cells = [{"author": d.author, "group": d.group, **d.columns} for d in messages]
    headings = {fold(name): name for own in cells for name, value in own.items() if value}
    if fold(pool) not in headings:
        error = unknown("column", pool, headings.values(), "to pool the questioned texts by")
        raise InputError(f"{error} To pool them all, write pool = true.", "pool")
    values = [tidy(own.get(headings[fold(pool)]) or "") for own in cells]
    if blank := [d.name for d, value in zip(messages, values, strict=True) if not value]:
        raise InputError(
            f"The column '{pool}' is empty for {listing(blank)}, so they belong to no sample. "
            "Fill it in, or leave those texts out.",
            "pool",
        )
    usual, pools = usual_spellings(values), defaultdict(list)
    for message, value in zip(messages, values, strict=True):
        pools[usual[value]].append(message)
    return pools
