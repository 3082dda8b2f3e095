"""The part of a report that shows a text's telling features, in a table and in the text itself."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from forensics_core import (
    Block,
    Choice,
    Concordance,
    Figure,
    Marked,
    Run,
    Table,
    count,
    marked,
    series,
)
from forensics_plugins.preparation.wording import Gap
from forensics_plugins.tasks.attribute import figures
from forensics_plugins.tasks.attribute.recount import RULES
from forensics_plugins.tasks.attribute.tables import quoted, spelled

Entry = Mapping[str, Any]
LEFT_OUT = "a passage that other texts share was left out here"
KEY = (
    "A feature is a word, a mark or a pattern that the method counted. No one feature settles "
    "anything, and every text has some that point each way."
)
BRACKETS = (
    " Square brackets hold part of a word or a pattern, with dots for spaces. In a pattern, * is "
    "any letter, and x or a capital is any word of one kind, such as a rare word or a noun."
)
OVERLAPS = "A pattern is counted at every place where it starts, even where two overlap."
_WRAP = re.compile(r"(?<=[^\n]{40}[^\s.!?:”\"’'。」])[ \r]*\n[\r\n]{0,3}(?=\S)")


def comparisons(entry: Entry) -> list[Entry]:
    """The stored evidence against each rival."""
    return [entry, *({**entry, **rival} for rival in entry.get("rivals", ()))]


def telling(entry: Entry, most: int = 3) -> list[str]:
    """The strongest few features for the first of the two, with whole words first."""
    own = [feature for feature in entry["features"] if feature["share"] > 0]
    names = [spelled(feature, entry["words"]) for feature in sorted(own, key=_obscurity)[:most]]
    # Or the "no" of the first would seem to hold for them all.
    return sorted(names, key=lambda name: name.startswith(("no ", "few ")))


def _obscurity(feature: Entry) -> int:
    """Words are easier to read than marks, and marks than patterns."""
    if quoted(feature).startswith("["):
        return 2
    return not any(map(str.isalpha, feature["feature"]))


@dataclass(frozen=True)
class Features:
    """One text between two sides. `lead` is the gap between their scores, if it is to be shared."""

    entry: Entry
    lead: float | None
    gaps: Sequence[Gap]

    @property
    def sides(self) -> tuple[str, str]:
        return self.entry["best"], self.entry["runner_up"]

    @property
    def whole(self) -> tuple[float, str]:
        """What the shares are shares of. A narrow lead would make each seem vast."""
        sizes = [abs(feature["share"]) for feature in self.entry["features"]]
        if self.lead and self.lead > sum(sizes) / 2:
            return self.lead, "the lead of {} over {}".format(*self.sides)
        if weight := self.entry.get("weight"):
            return weight, "the weight of all features, whichever way they point"
        return sum(sizes) or 1.0, "the weight of the features that are listed"

    def blocks(self) -> Iterator[Block]:
        features, (best, rival), (whole, what) = self.entry["features"], self.sides, self.whole
        features = sorted(features, key=lambda feature: feature["kind"] == "pattern")
        columns = ("feature", "times here", f"usual for {best}", f"usual for {rival}", "share")
        sums = [sum(max(sign * f["share"], 0) for f in features) / whole for sign in (1, -1)]
        note = (
            "“Usual” is how often it would come in a text of this length, going by each side's "
            f"known texts. A share is a part of {what}. The first list makes up {sums[0]:.1%} and "
            f"the second, which points the other way, {sums[1]:.1%}."
        )
        if self.entry.get("weight", self.lead):
            note += " Many weaker features, not listed, make up the rest."
        note += BRACKETS * any(quoted(feature).startswith("[") for feature in features)
        tables = [
            Table("", title, columns, rows)
            for title, sign in ((f"For {best}, against {rival}", 1), (f"For {rival}", -1))
            if (rows := [self._row(f, whole) for f in features if f["share"] * sign > 0])
        ]
        if any(feature["concordance"] for feature in features):
            yield from self._text()
        yield from [*tables[:-1], *(replace(table, note=note) for table in tables[-1:])]

    def figures(self, name: str) -> Iterator[Figure]:
        (whole, what), entry = self.whole, self.entry
        ranked = sorted(entry["features"], key=lambda feature: -feature["share"])
        if bars := [(self._name(f), 100 * f["share"] / whole) for f in ranked]:
            caption = f"The strongest features, each as a share of {what}."
            yield Figure(f"features-{name}", caption, figures.shares(bars, *self.sides))
        if entry["strips"]:
            titles = ("this text", *self.sides)
            texts = [(t, own["classes"]) for t, own in zip(titles, entry["strips"], strict=True)]
            caption = (
                "Where each kind of word falls (dark) in the opening of the text, and of one "
                "known text from each side."
            )
            yield Figure(f"strips-{name}", caption, figures.strips(texts))

    def _name(self, feature: Entry) -> str:
        return spelled(feature, self.entry["words"])

    def _row(self, feature: Entry, whole: float) -> tuple[Any, ...]:
        share = f"{abs(feature['share']) / whole:.1%}"
        if not feature["counts"]:
            return self._name(feature), None, None, None, share
        (here, *known), (length, *words) = feature["counts"], self.entry["words"]
        usual = (_usual(n * length / total) for n, total in zip(known, words, strict=True))
        return self._name(feature), f"{here:,}", *usual, share

    def _text(self) -> Iterator[Block]:
        entry, (best, rival) = self.entry, self.sides
        features = list({self._name(f): f for f in entry["features"] if f["concordance"]}.values())
        # Colouring a word that counts by being scarce would credit it to the wrong side.
        used = [feature for feature in features if feature["spans"] and not feature["scarce"]]
        # A common pattern would colour the whole text, and hide the words.
        coloured = [feature for feature in used if feature["kind"] != "pattern"] or used
        spans = [
            (start, end, "for" if feature["share"] > 0 else "against")
            for feature in sorted(coloured, key=lambda feature: abs(feature["share"]))
            for start, end in feature["spans"]
        ]
        runs = marked(
            unwrapped(entry["text"]),
            [*spans, *gap_spans(entry, self.gaps)],
            [f["spans"] for f in features],
        )
        everything = (
            "The telling words are coloured, but for those that count by their scarcity. Pick any "
            "feature to see it alone, with examples from each side."
        )
        menu: dict[str, list[Block]] = {"every feature": [everything]}
        menu |= {self._name(feature): self._uses(feature) for feature in features}
        if strongest := telling(entry, 5):
            yield f"What tells most for {best}, against {rival}: {series(strongest)}."
        yield cut_notice(entry)
        legend = {"for": f"more like {best}", "against": f"more like {rival}"}
        yield Marked(with_gaps(runs), legend, Choice("Pick out", menu, printed=False))

    def _uses(self, feature: Entry) -> list[Block]:
        sides = dict(
            zip(("questioned", "best", "runner_up"), ("this text", *self.sides), strict=True)
        )
        tallies = [
            f"{count(n, 'time')} in the {words:,} words of {side}"
            for side, n, words in zip(
                sides.values(), feature["counts"], self.entry["words"], strict=True
            )
        ]
        lines = [
            (_source(sides[line["side"]], line), line["before"], line["match"], line["after"])
            for line in feature["concordance"]
        ]
        rules = OVERLAPS if feature["kind"] == "pattern" else RULES
        return [
            f"{quoted(feature)} comes {series(tallies)}. {rules} Some examples:",
            Concordance(lines),
        ]


def cut_notice(entry: Entry) -> str:
    if len(entry["text"]) >= entry["characters"]:
        return ""
    return (
        f"These are the first {len(entry['text']):,} of its {entry['characters']:,} characters; "
        "the rest is in the text's own file. All counts are of the whole text."
    )


def unwrapped(text: str) -> str:
    """With spaces for the line ends that a file has in mid-sentence. No place in it moves."""
    return _WRAP.sub(lambda found: " " * len(found[0]), text)


def gap_spans(entry: Entry, gaps: Sequence[Gap]) -> list[tuple[int, int, str]]:
    """Where the stored text was blanked. A known text of the same name may have gaps of its own."""
    text, offset = entry["text"], entry.get("offset", 0)
    spans = ((max(start - offset, 0), max(end - offset, 0)) for start, end in gaps)
    return [(start, end, "gap") for start, end in spans if text[start:end].isspace()]


def with_gaps(runs: Sequence[Run]) -> list[Run]:
    return [(LEFT_OUT, "gap") if mark == "gap" else (text, mark) for text, mark in runs]


def _usual(times: float) -> str:
    if times < 0.05:
        return "under 0.1" if times else "never"
    return f"{times:,.{int(times < 10)}f}"


def _source(side: str, line: Entry) -> str:
    if line["side"] == "questioned":
        return side
    return f"{side}: {line['document'].removeprefix(f'{side}/')}"
