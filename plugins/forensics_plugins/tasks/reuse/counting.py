"""Which matched words count as copied, and which are shown apart."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from forensics_core import Bools, Ints
from forensics_plugins.tasks.reuse.alignment import Piece
from forensics_plugins.tasks.reuse.tiling import partners
from forensics_plugins.tasks.reuse.words import Words

APART = {
    "quotation": "quoted_words",
    "references": "reference_words",
    "boilerplate": "boilerplate_words",
    "similar": "similar_words",
    "same-author": "same_author_words",
}
"""The kinds of passage that do not count as copied, each with its field among a text's counts."""
AMPLE_WORDS, AMPLE_SHARE = 60, 0.06
"""Essays on one subject echo the same question and reading, loosely, up to about this much."""
_WHOLE_SOURCE = 0.8
"""What makes up this much of a source is that source's substance, and not its boilerplate."""


class Counted(NamedTuple):
    match: Piece
    peer: bool
    """Whether the source is itself one of the questioned texts."""
    kind: str
    here: Ints
    """The matched words, counted from the start of their text..."""
    there: Ints
    """...their partners in the source..."""
    copied: Bools
    """...and whether each counts as copied."""


@dataclass(frozen=True, eq=False)
class Cover:
    """The matches of one questioned text, by source."""

    words: Words
    text: int
    matches: Sequence[Piece]
    is_peer: Callable[[int], bool]
    is_own: Callable[[int], bool]
    """Whether a source is by this text's author, and so is not held against it."""
    min_words: int
    boilerplate_sources: int

    @cached_property
    def counted(self) -> list[Counted]:
        """Against a source that has too little in common with the text, only exact runs count."""
        counted = [self._counted(*found) for found in self._tiled]
        sizes = by_source(counted, lambda found: found.here[found.copied])
        return [
            found
            if found.kind != "copied" or self.is_ample(sizes.get(found.match.source, 0))
            else self._exact(found)
            for found in counted
        ]

    def is_ample(self, words: int) -> bool:
        return words >= min(AMPLE_WORDS, AMPLE_SHARE * self.words.size(self.text))

    @cached_property
    def holders(self) -> Ints:
        """For each word, how many sources by others hold it within a passage."""
        return self._holders(match for match in self.matches if not self.is_own(match.source))

    @cached_property
    def origins(self) -> Ints:
        """For each word, the outside source that explains it, or -1. The largest source wins."""
        outside = [found for found in self.counted if not found.peer and found.kind == "copied"]
        sizes = by_source(outside, lambda found: found.here)
        origins = np.full(self.words.size(self.text), -1)
        for found in sorted(outside, key=lambda found: sizes[found.match.source]):
            origins[found.here[0] : found.here[-1] + 1] = found.match.source
        return origins

    def credited(self, found: Counted) -> Ints:
        """A passage's copied words. What an outside source holds is not credited to a classmate."""
        copied = found.here[found.copied]
        return copied[self.origins[copied] < 0] if found.peer else copied

    def counts(self) -> dict[str, int]:
        """Each matched word counts once: as copied if any passage says so."""
        left = self.union(found.here for found in self.counted)
        kinds = {"copied_words": self.union(found.here[found.copied] for found in self.counted)}
        if self.matches:
            own = self.union(f.here for f in self.counted if f.kind == "same-author")
            others = self.union(f.here for f in self.counted if f.kind != "same-author")
            plain = ~np.any(list(self._apart.values()), axis=0)
            for kind, mask in self._apart.items():
                whole = self.union(found.here for found in self.counted if found.kind == kind)
                kinds[APART[kind]] = others & (mask | (whole & plain))
            kinds["similar_words"], kinds["same_author_words"] = others, own
        counts = dict.fromkeys(("copied_words", *APART.values()), 0)
        for name, mask in kinds.items():
            counts[name], left = int(np.count_nonzero(mask & left)), left & ~mask
        return counts

    def union(self, parts: Iterable[Ints]) -> Bools:
        mask = np.zeros(self.words.size(self.text), np.bool_)
        for part in parts:
            mask[part] = True
        return mask

    @cached_property
    def _tiled(self) -> list[tuple[Piece, Ints, Ints]]:
        tiled: list[tuple[Piece, Ints, Ints]] = []
        for match in self.matches:
            found = partners(self.words.tokens.ids, match)
            here = np.flatnonzero(found >= 0)
            there = found[here] + match.source_start - self.words.start(match.source)
            if len(here):
                tiled.append((match, here + match.start - self.words.start(self.text), there))
        return tiled

    def _holders(self, matches: Iterable[Piece]) -> Ints:
        start, holders = self.words.start(self.text), np.zeros(self.words.size(self.text), np.int64)
        for _, group in groupby(matches, lambda match: match.source):
            reached = start
            for match in group:
                holders[max(reached, match.start) - start : match.end - start] += 1
                reached = max(reached, match.end)
        return holders

    @cached_property
    def _apart(self) -> dict[str, Bools]:
        """What questioned texts share with each other is never boilerplate: it is a finding."""
        in_passing: list[Piece] = []
        for source, group in groupby(self.matches, lambda match: match.source):
            own = list(group)
            minor = sum(match.matched for match in own) < _WHOLE_SOURCE * self.words.size(source)
            if minor and not self.is_peer(source) and not self.is_own(source):
                in_passing += own
        quoted, listed = self.words.credited(self.text)
        stock = self._holders(in_passing) >= (self.boilerplate_sources or np.inf)
        return {"quotation": quoted, "references": listed, "boilerplate": stock}

    def _exact(self, found: Counted) -> Counted:
        breaks = (np.diff(found.here) != 1) | (np.diff(found.there) != 1)
        runs = np.cumsum(np.append(0, breaks))
        copied = found.copied & (np.bincount(runs)[runs] >= self.min_words)
        return found._replace(kind="copied" if copied.any() else "similar", copied=copied)

    def _counted(self, match: Piece, here: Ints, there: Ints) -> Counted:
        peer, none = self.is_peer(match.source), np.zeros(len(here), np.bool_)
        if self.is_own(match.source):
            return Counted(match, peer, "same-author", here, there, none)
        apart = {kind: mask[here] for kind, mask in self._apart.items()}
        never = apart["references"] | apart["boilerplate"]
        copied = ~(never | apart["quotation"])
        left, quoted = np.count_nonzero(copied), np.count_nonzero(apart["quotation"])
        # The few words that lead into a quotation are no copy. A copy that runs on into one is.
        if left < len(here) and left < self.min_words and 4 * left < 3 * len(here):
            kind = max(apart, key=lambda kind: int(np.count_nonzero(apart[kind])))
            return Counted(match, peer, kind, here, there, none)
        if 0 < 2 * quoted < left:
            # Quotation marks that were copied along with the text around them credit no one.
            copied |= self.words.credited(match.source)[0][there] & ~never
        return Counted(match, peer, "copied", here, there, copied)


def by_source(counted: Iterable[Counted], chosen: Callable[[Counted], Ints]) -> dict[int, int]:
    """How many distinct words `chosen` picks from each source's passages."""
    parts = defaultdict(list)
    for found in counted:
        if len(some := chosen(found)):
            parts[found.match.source].append(some)
    return {
        source: len(some[0] if len(some) == 1 else np.unique(np.concatenate(some)))
        for source, some in parts.items()
    }
