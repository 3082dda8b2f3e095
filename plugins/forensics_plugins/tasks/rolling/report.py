"""The report of `rolling`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from forensics_core import (
    Block,
    Figure,
    Fold,
    Heading,
    Later,
    Points,
    Result,
    SideBySide,
    Story,
    Table,
    count,
    either,
    file_name,
    how_often,
    series,
)
from forensics_plugins.preparation.wording import preparation_folds, prepared
from forensics_plugins.tasks.attribute.wording import subject_or_style, tried
from forensics_plugins.tasks.rolling import figures

DRAWN, SPELLED_OUT, QUOTED = 40, 3, 8
"""Texts that are drawn; changes that a sentence places; words that it quotes."""
LIMITS = (
    "The text is read in overlapping slices, called windows. A change is placed only to within a "
    "window, and a passage much shorter than a window goes unseen.",
    "A change of narrator, genre or subject can look like a change of author, and two authors who "
    "write alike can pass for one. Treat a change as a place to read.",
)
Entry = Mapping[str, Any]


@dataclass(frozen=True)
class _Reading:
    """One text by one method."""

    known: bool
    """Whether there are candidates."""
    text: Entry
    verdict: Entry
    stretches: Sequence[Entry]
    changes: Sequence[Entry]
    segments: Sequence[Entry]

    @property
    def name(self) -> str:
        return str(self.text["document"])

    @property
    def voices(self) -> list[str]:
        return [self.voice(s["author" if self.known else "cluster"]) for s in self.stretches]

    def voice(self, who: object) -> str:
        return str(who or "an unnamed writer") if self.known else f"voice {who}"

    def next_voice(self, change: Entry) -> str:
        nameless = change["before"] is None and change["after"] is None
        return "another unnamed voice" if nameless else self.voice(change["after"])

    def sentence(self) -> str:
        voices, changes = self.voices, count(len(self.changes), "change")
        unnamed = self.known and not all(stretch["author"] for stretch in self.stretches)
        if unnamed and not self.changes:
            return f"No part of {self.name} can be given to a candidate."
        if not self.known and self.verdict["voices"] is None:
            return f"{self.name} is too short to tell."
        if not self.changes:
            if self.known:
                return f"{self.name} reads as {voices[0]} throughout."
            return f"No part of {self.name} stands clearly apart from the rest."
        shape = f"falls into {len(voices)} stretches" if unnamed else f"has {changes} of author"
        opening = f"{self.name} {shape}. It begins like the writing of {voices[0]}."
        if not self.known:
            opening = (
                f"{self.name} has {self.verdict['voices']} voices and {changes}: of author, or "
                "else of genre or subject."
            )
        places = [
            f"It passes to {self.next_voice(change)} {self.place(change)}{self._quote(change)}."
            for change in self.changes[: SPELLED_OUT if len(self.changes) <= SPELLED_OUT else 1]
        ]
        more = ["The others are in the table."] * (len(places) < len(self.changes))
        return " ".join([opening, *places, *more])

    def place(self, change: Entry) -> str:
        share = change["word"] / max(self.text["word_end"], 1)
        return f"at about word {change['word']:,}, {share:.0%} of the way through"

    def nearest_miss(self) -> Sequence[Entry]:
        return list((self.verdict.get("nearest_miss") or {}).get("changes", ()))

    def _quote(self, change: Entry) -> str:
        words = " ".join(change.get("text_after", "").split()[:QUOTED])[: 8 * QUOTED]
        return f", near “{words}…”" if words else ""


def story(result: Result) -> Story:
    readings = {name: _readings(result, found) for name, found in result["methods"].items()}
    compared = [f"{name}: {r.sentence()}" for name, own in readings.items() for r in own]
    return Story(
        "Does the author change within the text?",
        list(_finding(result, readings)),
        LIMITS,
        [Later(lambda: _evidence(result, readings))],
        [Points(compared)] if len(readings) > 1 else [],
    )


def _readings(result: Result, found: Entry) -> list[_Reading]:
    own: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    keys = ("stretches", "changes", "segments")
    for key in keys:
        for entry in found[key]:
            own[key, entry["document"]].append(entry)
    return [
        _Reading("authors" in found, text, verdict, *(own[key, text["document"]] for key in keys))
        for text, verdict in zip(result["texts"], found["verdicts"], strict=True)
    ]


def _finding(result: Result, readings: Mapping[str, Sequence[_Reading]]) -> Iterator[Block]:
    first, own = next(iter(readings.items()))
    if len(own) == 1:
        yield own[0].sentence()
        if places := [f"{change['word']:,}" for change in own[0].nearest_miss()]:
            where = f"word{'s' * (len(places) > 1)} {series(places)}"
            yield f"The strongest sign of a change, too weak to count, is at {where}."
    elif changing := [reading for reading in own if reading.changes]:
        names = series([reading.name for reading in changing], 3)
        yield f"The writing changes within {len(changing):,} of the {len(own):,} texts: {names}."
        yield Points([reading.sentence() for reading in changing])
    else:
        yield f"No change was found within any of the {len(own):,} texts."
    if any(r.known and not stretch["author"] for r in own for stretch in r.stretches):
        yield (
            "A stretch with no name may be an outsider's, or a candidate's in which the evidence "
            "is too weak. So a change to or from one need not be a change of author."
        )
    if copied := [w for w in result["warnings"] if w["kind"] == "duplicates-across-sides"]:
        yield (
            "Some of the writing is both questioned and known: see "
            f"{series(copied[0]['documents'])}. "
            "There a match shows only the copying, and is no evidence of style."
        )
    risk, task = result["methods"][first].get("risk"), result["provenance"]["task"]
    yield " ".join(_errors(own[0], risk, task))
    if len(readings) > 1:
        yield f"This is the reading of {first}. The report sets the other methods beside it."
        said = {m: {r.name: ", then ".join(r.voices) for r in some} for m, some in readings.items()}
        yield from subject_or_style(result, said)
    yield from prepared(result)
    rows = [
        (r.name, f"{s['word_start'] + 1:,} to {s['word_end']:,}", voice, f"{s['opening']}…")
        for r in own
        for s, voice in zip(r.stretches, r.voices, strict=True)
    ]
    yield Table(f"stretches/{file_name(first)}", "", ("text", "words", "reads as", "begins"), rows)
    if like := result.tables.get(f"like-copied/{file_name(first)}"):
        yield _likest(like)


def _errors(reading: _Reading, risk: float | None, task: Entry) -> Iterator[str]:
    yield "How often is such a finding wrong?"
    if not reading.known:  # The figure is that of docs/accuracy.md.
        yield (
            "This run cannot measure that. In the manual's tests, a book by one author was split "
            "into voices about 1 time in 9, and a blog more often."
        )
        return
    if record := reading.verdict.get("reliability"):
        yield f"If a candidate wrote a passage: {tried(record)}"
    else:
        yield "This run did not measure how often it confuses candidates; the task evaluate does."
    if not task["open_set"]:
        yield "A passage by anyone else is always misnamed: the run assumed that there is none."
    elif risk:
        yield f"A passage by anyone else is given to a candidate {how_often(risk)} on average."
    else:
        yield "A passage by anyone else can pass for a candidate's."


def _likest(table: Table) -> Table:
    rows = [
        (
            r["document"],
            f"{r['word_start']:,} to {r['word_end']:,}",
            r["likeness"],
            f"{r['opening']}…",
        )
        for r in table.records()
    ]
    note = (
        "These are the likest few; the results' folder segments has every window. Likeness ranks "
        "the passages and proves nothing: 0 is usual for the text, and 2 or more stands out."
    )
    return replace(table, columns=("text", "words", "likeness", "begins"), rows=rows, note=note)


def _evidence(result: Result, readings: Mapping[str, Sequence[_Reading]]) -> Iterator[Block]:
    first = next(iter(readings.values()))
    order = sorted(range(len(first)), key=lambda number: not first[number].changes)
    panels = {}
    for rank, number in enumerate(order):
        own = {
            method: list(_panel(some[number], f"{file_name(method)}-{number + 1}", rank < DRAWN))
            for method, some in readings.items()
        }
        panels[first[number].name] = either("Method", own, printed=False)
    yield from either("Text", panels)
    for method in readings:
        table = result.tables[f"segments/{file_name(method)}"]
        note = "A row is a window. “Start” and “end” count characters. A higher score is nearer."
        yield Fold(
            f"For experts: each window by {method}", [replace(table, note=note)], printed=False
        )
    yield from preparation_folds(result)


def _panel(reading: _Reading, stem: str, drawn: bool) -> Iterator[Block]:
    yield reading.sentence()
    for change in reading.changes:
        before, after = reading.voice(change["before"]), reading.next_voice(change)
        yield Heading(f"From {before} to {after}, {reading.place(change)}")
        yield from _both_sides(change, f"Before: {before}", f"After: {after}")
    for change in reading.nearest_miss():
        summary = f"A sign of a change, too weak to count, {reading.place(change)}"
        warning = "This is no finding: every text has some place where it varies most."
        yield Fold(summary, [warning, *_both_sides(change, "Before", "After")], printed=False)
    lines = figures.lines_of(reading.segments, known=reading.known)
    if lines and drawn:
        picture = figures.course(reading.segments, reading.stretches, lines)
        yield Figure(f"rolling-{stem}", _caption(reading, len(lines)), picture)
    elif lines:
        yield f"Only {DRAWN} texts are drawn. The results' folder segments has this one's scores."


def _both_sides(change: Entry, before: str, after: str) -> Iterator[Block]:
    if "text_before" in change:
        sides = f"…{change['text_before'].strip()}", f"{change['text_after'].strip()}…"
        yield SideBySide([(before, [(sides[0], "")]), (after, [(sides[1], "")])])
    else:
        yield "These results do not hold the text at that place. Run the task again to see it."


def _caption(reading: _Reading, lines: int) -> str:
    meaning = "The higher the line, the more the passage stands out."
    if reading.known:
        meaning = "The higher a candidate's line, the more that passage is like their writing."
        if (every := len(reading.segments[0]["scores"])) > lines:
            meaning += f" The leading {lines} of {every:,} are drawn; the table of windows has all."
    return (
        f"{reading.name}, in windows of {reading.text['window']:,} words. {meaning} Dotted lines "
        "mark the changes, and the band names each stretch where there is room."
    )
