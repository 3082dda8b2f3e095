"""One text's passages, in the order of the text, each beside its source."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from forensics_core import Block, Fold, Heading, Run, SideBySide, Table, count, marked, series
from forensics_plugins.tasks.reuse import stored
from forensics_plugins.tasks.reuse.stored import Record
from forensics_plugins.tasks.reuse.wording import (
    DISGUISES,
    KINDS,
    label,
    likeness,
    share_sentence,
)

LEGEND = (
    "Matched words are highlighted on both sides: in orange where they count as shared, and in "
    "blue where they do not."
)
ROOM = 3_000_000
"""Characters of passages past which each stretch is drawn beside only one of its sources."""
_SAME_STRETCH = 0.8
_OPEN_STRETCHES = 8  # Those looked back over, which keeps the time linear.
_EXAMPLES = 5


def is_crowded(passages: Iterable[Record]) -> bool:
    return sum(len(p["text"]) + len(p["source_text"]) for p in passages) > ROOM


@dataclass(frozen=True)
class Evidence:
    source_name: Callable[[Record], str]
    crowded: bool
    private: bool = False
    """Whether to show nothing of a source but its matched words."""

    def of(
        self, document: Record, passages: Sequence[Record], disguises: Sequence[Record]
    ) -> list[Block]:
        blocks: list[Block] = [share_sentence(document)]
        for disguise in disguises:
            blocks += _disguise(disguise)
        name, number = label(document["document"], document["author"]), 0
        for kind in KINDS:
            for stretch in _stretches([p for p in passages if p["kind"] == kind]):
                number += 1
                blocks += self._stretch(name, number, stretch)
        return blocks

    def _stretch(self, name: str, number: int, passages: list[Record]) -> Iterator[Block]:
        lead, *others = sorted(passages, key=lambda passage: -passage["matched_words"])
        apart = f" Not counted: {KINDS[lead['kind']]}." * (lead["kind"] != "copied")
        yield Heading(f"Passage {number}: {likeness(lead)}.{apart}")
        if others:
            names = sorted(set(map(self.source_name, passages)))
            yield (
                f"This stretch is in {count(len(names), 'text')}: {series(names, len(names))}. "
                "The search cannot say which came first."
            )
        yield from self._sides(name, lead)
        if others and self.crowded:
            yield "So much is shared that only the closest of them is drawn here." + (
                " passages.csv gives the place of each, and results.json its words."
                * (not self.private)
            )
        elif others:
            rest = [
                block
                for other in sorted(others, key=self.source_name)
                for block in (
                    f"Beside {self.source_name(other)}: {likeness(other)}.",
                    *self._sides(name, other),
                )
            ]
            yield Fold(
                f"The same stretch beside {count(len(others), 'other source')}", rest, printed=False
            )

    def _sides(self, name: str, passage: Record) -> Iterator[Block]:
        copied, uncounted, there = stored.matches(passage)
        spans = [(a, b, "shared") for a, b in copied] + [(a, b, "for") for a, b in uncounted]
        mark = "shared" if copied else "for"
        source = marked(passage["source_text"], ((a, b, mark) for a, b in there))
        title = self.source_name(passage)
        if self.private:
            source = list(map(_withheld, source))
        else:
            title += f", characters {passage['source_start']:,} to {passage['source_end']:,}"
        here = f"{name}, characters {passage['start']:,} to {passage['end']:,}"
        yield SideBySide([(here, marked(passage["text"], spans)), (title, source)])
        if any(
            len(passage[f"{side}text"]) < passage[f"{side}end"] - passage[f"{side}start"]
            for side in ("", "source_")
        ):
            yield "Only the beginning of this passage was stored. Run the task again to see it all."


def _withheld(run: Run) -> Run:
    text, mark = run
    return run if mark or not any(map(str.isalnum, text)) else (" […] ", "gap")


def _stretches(passages: Sequence[Record]) -> Iterable[list[Record]]:
    """The passages by position, with those that cover much the same words together."""
    found: list[list[Record]] = []
    for passage in sorted(passages, key=lambda p: (p["start"], -p["end"])):
        for stretch in found[-_OPEN_STRETCHES:]:
            first = stretch[0]
            overlap = min(first["end"], passage["end"]) - passage["start"]
            if overlap >= _SAME_STRETCH * (max(first["end"], passage["end"]) - first["start"]):
                stretch.append(passage)
                break
        else:
            found.append([passage])
    return found


def _disguise(disguise: Record) -> Iterator[Block]:
    pieces, hidden = disguise["pieces"], disguise["kind"] == "hidden-text"
    yield Heading(f"Possible disguise: {DISGUISES[disguise['kind']]}")
    if hidden:
        yield (
            f"The file has text that cannot be seen, in {count(disguise['count'], 'place')}. "
            "It was left out of the search. It can also be left over from a template."
        )
        title = "What is hidden, each distinct piece once"
        yield Fold(title, [" | ".join(pieces)], open=sum(map(len, pieces)) < 1000)
        return
    yield (
        f"This affects {count(disguise['count'], 'word')}, which were searched in their plain "
        "spelling. Text that was scanned, or pasted from a web page, can also have this fault."
    )
    rows = [(word, _spelled(word)) for word in pieces[:_EXAMPLES]]
    yield Table("", "The first examples", ("word", "what it is made of"), rows)
    if len(pieces) > _EXAMPLES:
        yield Fold(f"All {len(pieces):,} distinct words", [" ".join(pieces)], printed=False)


def _spelled(word: str) -> str:
    """With the alphabet of each run of letters, as in: "h" (Latin), "о" (Cyrillic)."""
    runs = groupby(word, lambda character: unicodedata.name(character, "other").split()[0])
    return ", ".join(
        f"{text} ({script.title()})"
        if (text := "".join(run)).isalpha()
        else "an invisible character"
        for script, run in runs
    )
