"""The report of `attribute`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from forensics_core import (
    Answer,
    Block,
    Figure,
    Fold,
    Later,
    Points,
    Result,
    Story,
    Table,
    count,
    either,
    file_name,
    how_often,
    series,
)
from forensics_plugins.preparation.wording import Gap, gaps, preparation_folds, prepared
from forensics_plugins.tasks.attribute import figures, wording
from forensics_plugins.tasks.attribute.features import KEY, Features, comparisons, telling
from forensics_plugins.tasks.attribute.reasons import NOT_RULED_OUT, TOO_CLOSE, TOO_LITTLE
from forensics_plugins.tasks.attribute.tables import weighed

LISTED, DRAWN = 30, 12
"""Texts of a run that are all shown; texts shown of a larger run that has no evidence."""
CANDIDATES = 10
LIMITS = (
    "The finding is about likeness of writing. It is not the probability that anyone wrote a text, "
    "which also depends on the rest of the case.",
    "Subject, genre, date and editing also shape a text. The error rates come from the known "
    "texts, and are too hopeful where the questioned ones differ in those ways. They do not allow "
    "for imitation or disguise.",
)
Found = Mapping[str, Any]


def story(result: Result) -> Story:
    methods, report = result["methods"], _Report(result)
    first = next(iter(methods))
    return Story(
        "Who wrote these texts?" if len(result.answers()) > 1 else "Who wrote this text?",
        list(report.finding()),
        list(_limits(result, methods[first]["authors"])),
        [Later(report.evidence)],
        [result.tables["agreement"]] if len(methods) > 1 else [],
        [Later(lambda: _validation(result))],
    )


def _limits(result: Result, candidates: Sequence[str]) -> Iterator[str]:
    who = f"The candidates were {series(candidates, 8)}."
    if result["provenance"]["task"]["open_set"]:
        yield (
            f"{who} An outsider, meaning anyone else, can be taken for a candidate who writes "
            "alike."
        )
    else:
        yield f"{who} The run assumed that one of them is the author (open_set = false)."
    yield from LIMITS
    if shortlist := result.findings.fields.get("index", {}).get("shortlist"):
        yield f"Each text was set against a shortlist of {shortlist} authors of the index."


@dataclass(frozen=True, eq=False)
class _Report:
    result: Result

    @cached_property
    def copies(self) -> dict[str, list[str]]:
        return wording.copies(self.result)

    @cached_property
    def gaps(self) -> dict[str, list[Gap]]:
        return gaps(self.result)

    @cached_property
    def entries(self) -> dict[tuple[str, str], Found]:
        """The stored evidence, by method and text."""
        methods = self.result["methods"].items()
        return {(m, e["document"]): e for m, found in methods for e in found.get("evidence", ())}

    def finding(self) -> Iterator[Block]:
        result, methods = self.result, self.result["methods"]
        first, found = next(iter(methods.items()))
        answers = [a for a in found["answers"] if a["document"] not in self.copies]
        said = [" ".join(wording.headline(answers, found["authors"]))] if answers else []
        if self.copies:
            first_or_next = int(len(answers) > len(self.copies))
            said.insert(first_or_next, wording.copy_sentence(self.copies))
        yield from said
        if named := [answer for answer in answers if answer["author"]]:
            errors = " ".join(self._errors(named, found))
            yield (
                f"How often is such a name wrong? {errors} Expect worse on another subject or "
                "genre."
            )
        yield from wording.remedies(answers)
        if len(methods) > 1:
            yield " ".join(wording.agreement(methods))
            given = {
                m: {a["document"]: a["author"] for a in f["answers"]} for m, f in methods.items()
            }
            yield from wording.subject_or_style(result, given)
        yield from prepared(result)
        rows = [(a["document"], *self._brief(first, a)) for a in found["answers"]]
        worded = any(a["author"] and (first, a["document"]) in self.entries for a in answers)
        note = "Quoted are the words that tell most, by their use or their absence." * worded
        table = Table(f"answers/{file_name(first)}", "", ("text", "author", "why"), rows, note=note)
        yield table if len(rows) <= LISTED else Fold("Each text's answer", [table], printed=False)

    def evidence(self) -> Iterator[Block]:
        methods, answers = self.result["methods"], self.result.answers()
        shown = list(range(len(answers)))
        if len(answers) > LISTED:
            explained = {text for _, text in self.entries}
            shown = [n for n in shown if answers[n]["document"] in explained] or shown[:DRAWN]
        if len(shown) < len(answers):
            yield (
                f"Shown here: {len(shown):,} of the {len(answers):,} texts. The results' folder "
                "answers has every answer. To see the evidence for another text, run again with "
                "--evidence and its name."
            )
        panels = {
            answers[n]["document"]: either(
                "Method", {m: list(self._panel(m, n, place)) for m in methods}, printed=False
            )
            for place, n in enumerate(shown, 1)
        }
        yield KEY * any(entry["features"] for entry in self.entries.values())
        yield from either("Text", panels)
        yield from preparation_folds(self.result)

    def _errors(self, answers: Sequence[Answer], found: Found) -> Iterator[str]:
        return wording.errors(answers, found, self.result["provenance"]["task"])

    def _brief(self, method: str, answer: Answer) -> tuple[str, str]:
        """A text's author and the reason, for a row."""
        name, reason, order = answer["document"], answer["reason"], iter(answer["scores"])
        best, second = next(order, ""), next(order, "")
        if name in self.copies:
            return "(a known text)", f"it repeats {series(self.copies[name], 1)}"
        if reason == NOT_RULED_OUT:
            return "(no one)", f"{wording.nearness(answer)} {best}, but {reason}"
        if reason:
            return "(no one)", f"{reason}: {best} or {second}" if reason == TOO_CLOSE else reason
        words = telling(entry) if (entry := self.entries.get((method, name))) else []
        return best, f"rather than {second}{': ' * bool(words)}{', '.join(words)}"

    def _panel(self, method: str, number: int, place: int) -> Iterator[Block]:
        found = self.result["methods"][method]
        answer, stem = found["answers"][number], f"{file_name(method)}-{place}"
        name = answer["document"]
        if name in self.copies:
            yield wording.copy_sentence({name: self.copies[name]})
            return
        yield " ".join([*wording.verdict(answer), *wording.remedies([answer])])
        entry = self.entries.get((method, name)) if weighed(answer) else None
        if weighed(answer):
            points = list(wording.ratios(answer))
            points += self._errors([answer], found) if answer["author"] else []
            yield from [Points(points)] if points else []
            reasons = list(self._features(method, answer, entry))
            summary = f"What brings it nearest to {answer['best']}. This does not show who wrote it"
            yield from reasons if answer["author"] else [Fold(summary, reasons)]
        if answer["reason"] != TOO_LITTLE:
            pictures = [_scores(stem, answer, found)]
            pictures += (
                self._between(answer, entry).figures(stem) if entry and answer["author"] else []
            )
            yield Fold("For experts: the scores", pictures, printed=False)

    def _features(self, method: str, answer: Answer, entry: Found | None) -> Iterator[Block]:
        if not entry or not entry["features"]:
            yield f"No features are listed: {method} cannot give any here, or none were asked for."
            return
        rivals = {
            e["runner_up"]: list(self._between(answer, e).blocks()) for e in comparisons(entry)
        }
        if (every := len(answer["scores"]) - 1) > len(rivals):
            yield (
                f"{answer['best']} is set against {series(list(rivals), 8)} here, of {every:,} "
                "rivals. For any other, run again with --rivals and the name."
            )
        yield from either("Rival", rivals, printed=False)

    def _between(self, answer: Answer, entry: Found) -> Features:
        lead = answer["scores"][entry["best"]] - answer["scores"][entry["runner_up"]]
        return Features(entry, lead, self.gaps.get(answer["document"], ()))


def _scores(name: str, answer: Answer, found: Found) -> Figure:
    scores = dict(list(answer["scores"].items())[:CANDIDATES])
    bands, record = found.get("validation"), answer["reliability"]
    band = bands[record["band"]] if bands and record else {}
    kinds = {
        "own_scores": "trials: true author",
        "stranger_scores": "trials: outsider",
        "other_scores": "trials: wrong author",
    }
    spreads = {kind: band[key] for key, kind in kinds.items() if band.get(key)}
    caption = f"Each diamond is the score of {answer['document']} for one candidate."
    if len(scores) < len(answer["scores"]):
        caption += f" These are the top {len(scores)}; the results' folder scores has them all."
    if spreads:
        caption += (
            f" The bars show what known texts of about {band['words']:,} words scored in trials: "
            "half fell on the thick part, and nine in ten on the whole line."
        )
    return Figure(f"scores-{name}", caption, figures.candidates(scores, spreads))


def _validation(result: Result) -> Iterator[Block]:
    rows = [
        (
            method,
            band["words"],
            f"{band['right']} of {band['trials']}",
            f"up to {how_often(1 - band['interval'][0])}",
            f"{band['strangers_answered']} of {band['strangers']}"
            if band.get("strangers")
            else None,
        )
        for method, found in result["methods"].items()
        for band in found.get("validation", [])
        if "trials" in band
    ]
    if rows:
        yield (
            "The error rates come from trials. In each, a known text was cut to about the length "
            "of a questioned one and set aside, and the method had to find its author from the "
            "rest. Where there are enough authors, texts were also tried with their author "
            "removed, to stand for an outsider's."
        )
        columns = ("method", "words", "right candidate first", "could be wrong", "outsiders named")
        note = "“Could be wrong” allows for the number of trials: it is the end of a 95% interval."
        yield Table("", "", columns, rows, note=note)
    else:
        yield (
            "No record is stored of how the methods did on the known texts. The task evaluate "
            "makes one."
        )
    for method in result["methods"]:
        table = result.tables[f"answers/{file_name(method)}"]
        if len(table.rows) <= LISTED:
            yield Fold(f"For experts: the figures of {method}", [table], printed=False)
        else:
            yield (
                f"The figures of {method} for {count(len(table.rows), 'text')} are in "
                f"{table.name}.csv."
            )
