"""Who a text is weighed against: the candidates and reference writers of one language."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from forensics_core import Attributor, Batch, Bools, Cache, Floats, duplicates, fold, listing, warn
from forensics_plugins.tasks.attribute.lineup import Lineup, novelty_of


def usable(reference: Batch, known: Batch) -> Batch:
    """Without the texts that hold no words, or that are a candidate's by name or by their words."""
    names = {fold(str(document.author)) for document in known}
    theirs = np.array([bool(d.author) and fold(str(d.author)) in names for d in reference], bool)
    works = duplicates.works(joined(known, reference))
    theirs |= np.isin(works[len(known) :], works[: len(known)])
    if left := reference[np.flatnonzero(theirs)].names:
        warn(
            "reference-overlap",
            f"Left out of `reference`, as a candidate's own or a copy of one: {listing(left)}.",
            left,
        )
    return reference[np.flatnonzero(~theirs & (reference.lengths > 0))]


def joined(first: Batch, second: Batch) -> Batch:
    """Two selections from one whole, as `Case.batches` gives them."""
    return replace(first, rows=np.append(first.rows, second.rows), own=Cache())


def lineups(own: Lineup, candidates: Attributor, reference: Batch) -> Iterator[Lineup]:
    """One for each language of the candidates, who alone make up `own`.

    Any text in a language scores high against writers of another, so those are no rivals.
    """
    everyone = candidates
    if len(reference):
        texts, before = joined(candidates.known, reference), candidates.groups
        works = np.append(before, before.max() + 1 + duplicates.works(reference))
        everyone = replace(candidates, known=texts, groups=works)
    novelty, labels = novelty_of(everyone), everyone.classifier.labels
    suspected, languages = np.isin(everyone.authors, candidates.authors), novelty.languages()
    used = suspected.copy()
    for language in np.unique(languages[suspected]).tolist():
        authors = np.flatnonzero(languages == language)
        if _apart(novelty.among_authors[np.ix_(authors, authors)], suspected[authors]):
            authors = authors[suspected[authors]]
        used[authors] = True
        if len(authors) == len(candidates.authors) == suspected[authors].sum():
            yield own
        elif len(authors) > 1:
            yield Lineup.of(_only(everyone, np.isin(labels, authors)), candidates.authors)
    if unused := np.array(everyone.authors, object)[~used].tolist():
        warn(
            "reference-differs",
            f"The reference texts by {listing(unused)} were not used: they are in another "
            "language, or more like each other than like any candidate's. Give texts of the same "
            "kind as the known ones.",
        )


def _apart(overlaps: Floats, suspected: Bools) -> bool:
    """Whether candidates and reference keep to themselves, as texts of two genres do.

    An outsider would then never be taken for a reference writer, and would be named too often.
    """
    nearest = (overlaps - np.eye(len(overlaps))).argmax(axis=1)
    return bool((~suspected).sum() > 2 and (suspected[nearest] == suspected).all())


def _only(source: Attributor, kept: Bools) -> Attributor:
    rows = np.flatnonzero(kept)
    works = np.unique(source.groups[rows], return_inverse=True)[1]
    return source if kept.all() else replace(source, known=source.known[rows], groups=works)
