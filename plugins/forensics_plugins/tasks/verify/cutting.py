"""The pieces of texts that trials need, numbered after the texts themselves."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from forensics_core import Batch, Document, Ints, bands, draw_probes, sampling
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR, Catalogue
from forensics_plugins.tasks.verify.plan import CANDIDATE, FEWEST_WORKS, OTHERS, WHOLE, Plan

MOST_PROBES, MOST_OWN_PROBES = 240, 60
"""At each length: of other writers' texts, and of the candidate's."""
MOST_EACH = 6
"""A long work gives several probes, but more than this many would add little."""


def with_probes(plan: Plan, seed: int) -> Plan:
    """The plan with its writers and probes, and with the pieces that they need among its texts."""
    catalogue, cutter = plan.catalogue, _Cutter(plan.batch, plan.catalogue.works, seed)
    members, sides = (
        catalogue.members,
        [list(k) for k in sorted({t.known for t in plan.trials}) if k],
    )
    wanted = {*plan.ready, int(bands(np.array(plan.known_words)))} if plan.material.cut else {WHOLE}
    by_author = bool(plan.reference_authors) or plan.suspect != NO_AUTHOR
    paired = sum(count for side in sides if (count := len(set(catalogue.works[side]))) > 1)
    if not (by_author or plan.calibration) and paired < FEWEST_WORKS:
        halves = np.array(
            [cutter.halves(side[0]) for side in sides[:MOST_PROBES]], np.int64
        ).reshape(-1, 2)
        probes = dict.fromkeys(wanted, halves[:, 0])
        return _extended(
            replace(plan, writers=halves[:, 1:].tolist(), probes=probes, halved=True), cutter
        )
    if by_author:
        own, most = (
            members[(catalogue.authors[members] == plan.suspect) & (plan.suspect != NO_AUTHOR)],
            MOST_OWN_PROBES,
        )
        writers = _by_author(plan, cutter)
    else:
        own, most = (
            np.unique(np.array([text for side in sides for text in side], np.int64)),
            MOST_PROBES,
        )
        writers = sides
    others = np.setdiff1d(members, own) if plan.material.cut else own[:0]
    probes = {
        band: np.append(cutter.probes(others, MOST_PROBES, band), cutter.probes(own, most, band))
        for band in sorted(wanted)
    }
    return _extended(replace(plan, writers=writers, probes=probes), cutter)


def _by_author(plan: Plan, cutter: "_Cutter") -> list[list[int]]:
    """The candidate's texts whole, and each other author's cut to match them."""
    members, authors = plan.catalogue.members, plan.catalogue.authors[plan.catalogue.members]
    # In the order of their texts, so that renaming authors changes nothing.
    named = dict.fromkeys(authors[authors != NO_AUTHOR].tolist())
    return [
        (own if plan.by_candidate(own[0]) else cutter.cut(own, plan.known_words)).tolist()
        for own in (members[authors == author] for author in named)
    ]


def _extended(plan: Plan, cutter: "_Cutter") -> Plan:
    if not cutter.pieces and plan.suspect == NO_AUTHOR:
        return plan
    old, origins = plan.catalogue, np.array([*range(len(plan.batch)), *cutter.sources], np.int64)
    # Evidence sets the candidate against everyone else.
    sides = np.where(old.authors[origins] == plan.suspect, CANDIDATE, OTHERS).tolist()
    documents = zip([*plan.batch, *cutter.pieces], sides, strict=True)
    batch = plan.batch.fresh([replace(document, author=side) for document, side in documents])
    catalogue = Catalogue(batch.lengths, old.works[origins], old.authors[origins], old.members)
    return replace(plan, batch=batch, catalogue=catalogue)


@dataclass(frozen=True, eq=False)
class _Cutter:
    """Each method returns numbers of texts. One that needed no cutting keeps its own."""

    batch: Batch
    works: Ints
    seed: int
    pieces: list[Document] = field(default_factory=list)
    sources: list[int] = field(default_factory=list)
    """The text that each piece was cut from."""

    def cut(self, texts: Ints, size: int) -> Ints:
        """About so many words from the middle of each."""
        return self._numbered(sampling.samples(self.batch[texts], size, 1)[0], texts)

    def halves(self, text: int) -> Ints:
        length = int(self.batch.lengths[text])
        ranges = [(0, length // 2), (length // 2, length)]
        return self._numbered(sampling.excerpts(self.batch, text, ranges), np.full(2, text))

    def probes(self, texts: Ints, most: int, band: int) -> Ints:
        """To be questioned in trials. Texts far shorter than the band are not, unless needed."""
        if band == WHOLE or not len(texts):
            return evenly(texts, most)
        lengths = self.batch.lengths[texts]
        texts = texts[
            lengths >= min(band / 2, np.median(lengths), np.sort(lengths)[-FEWEST_WORKS:][0])
        ]
        # Drawn work by work: the trials' weights make the authors equal.
        works = np.unique(self.works[texts], return_inverse=True)[1]
        most = min(most, MOST_EACH * (works.max() + 1))
        drawn = draw_probes(self.batch[texts], works, works, band, self.seed, most)
        return self._numbered(drawn.texts, texts[drawn.sources])

    def _numbered(self, pieces: Iterable[Document], sources: Ints) -> Ints:
        numbers = sources.copy()
        for at, (piece, source) in enumerate(zip(pieces, sources.tolist(), strict=True)):
            if len(piece.text) < len(self.batch.documents[source].text):
                numbers[at] = len(self.batch) + len(self.pieces)
                self.pieces.append(piece)
                self.sources.append(source)
        return numbers


def evenly(items: Ints, most: int) -> Ints:
    """At most so many of the items, evenly spaced."""
    return np.asarray(items[np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)])
