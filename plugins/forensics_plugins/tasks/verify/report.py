"""The report of `verify`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from forensics_core import (
    VERBAL_SCALE,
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
)
from forensics_plugins.preparation.wording import Gap, gaps, preparation_folds, prepared
from forensics_plugins.tasks.attribute.features import KEY, Features
from forensics_plugins.tasks.attribute.wording import odds, subject_or_style
from forensics_plugins.tasks.verify import figures, wording
from forensics_plugins.tasks.verify.colouring import coloured
from forensics_plugins.tasks.verify.plan import OTHERS
from forensics_plugins.tasks.verify.wording import SAID

LISTED = 30
LIMITS = (
    "The strength of the evidence is not the probability that anyone wrote a text, which also "
    "depends on the rest of the case.",
    "The other writers are those of the reference: the texts given for comparison. The finding "
    "and its error rates hold only if those texts are like the questioned one in language, genre "
    "and period, and their writers are a fair sample of who else could have written it.",
    "The finding does not allow for imitation or disguise.",
)
Found = Mapping[str, Any]


def story(result: Result) -> Story:
    methods, answers = result["methods"], result.answers()
    who = _candidate(result)
    return Story(
        f"Did {who} write {answers[0]['problem'] if len(answers) == 1 else 'these texts'}?",
        list(_finding(result, who)),
        LIMITS,
        [Later(lambda: _evidence(result, who))],
        [_side_by_side(methods)] if len(methods) > 1 else [],
        [Later(lambda: _validation(result))],
    )


def _candidate(result: Result) -> str:
    """Results of the first release name the candidate only among the files."""
    authors = {f["author"] for f in result["provenance"]["files"] if f["corpus"] == "known"}
    named = result.findings.fields.get("candidate") or (len(authors) == 1 and authors.pop())
    return named or "the known texts' author"


def _finding(result: Result, who: str) -> Iterator[Block]:
    methods = result["methods"]
    first, found = next(iter(methods.items()))
    answers = found["answers"]
    collection = len(answers) > 1 and "problems" in result["provenance"]["task"]["corpus"]
    yield wording.tally(answers) if collection else " ".join(wording.headline(answers, who))
    if len(answers) == 1:
        yield from _strength(answers[0], who)
    if given := [answer for answer in answers if answer["same"] is not None]:
        yield f"How often is such a finding wrong? {' '.join(wording.errors(given, found))}"
    yield from wording.against_truth(answers)
    if len(methods) > 1:
        yield " ".join(wording.agreement(methods))
        said = {
            method: {
                a["problem"]: None if a["same"] is None else f"“{SAID[a['same']]}”"
                for a in own["answers"]
            }
            for method, own in methods.items()
        }
        yield from subject_or_style(result, said)
    yield from prepared(result)
    rows = [(answer["problem"], SAID[answer["same"]], wording.why(answer)) for answer in answers]
    table = Table(f"answers/{file_name(first)}", "", ("text", "answer", "why"), rows)
    yield table if len(rows) <= LISTED else Fold("Each text's answer", [table], printed=False)


def _strength(answer: Answer, who: str) -> Iterator[str]:
    if answer["log10_lr"] is not None:
        short = " It is not enough for a finding." * (answer["same"] is None)
        yield f"How strong is the evidence? {odds(answer, who, 'another writer')}{short}"


def _evidence(result: Result, who: str) -> Iterator[Block]:
    methods, answers, blanks = result["methods"], result.answers(), gaps(result)
    explained = {
        entry.get("document") or entry["problem"]
        for found in methods.values()
        for entry in (*found.get("evidence", ()), *found.get("shares", ()))
    }
    shown = [
        n for n, a in enumerate(answers) if len(answers) <= LISTED or a["problem"] in explained
    ]
    if len(shown) < len(answers):
        yield (
            f"Shown here: {len(shown):,} of the {len(answers):,} texts. The results' folder "
            "answers "
            "has every answer. To see the evidence for another, verify it by itself."
        )
    yield KEY * any(found.get("evidence") for found in methods.values())
    panels, alone = {}, len(answers) == len(methods) == 1
    for number in shown:
        name = answers[number]["problem"]
        own = {
            m: list(_panel(f, number, who, blanks.get(name, ()), alone)) for m, f in methods.items()
        }
        panels[name] = either("Method", own, printed=False)
    yield from either("Text", panels)
    yield from preparation_folds(result)


def _panel(
    found: Found, number: int, who: str, blanks: Sequence[Gap], alone: bool
) -> Iterator[Block]:
    """`alone`: it is the only one, so the finding has said what its answer is."""
    answer = found["answers"][number]
    if not alone:
        yield " ".join(wording.verdict(answer, who))
    points = list(_strength(answer, who))
    if answer["same"] is not None:
        points.append(f"How often is that wrong? {' '.join(wording.errors([answer], found))}")
    if not points:
        return
    if not alone:
        yield Points(points)
    reasons: list[Block] = []
    for entry in (e for e in found.get("evidence", ()) if e["document"] == answer["problem"]):
        names = {side: _side(entry[side], who) for side in ("best", "runner_up")}
        reasons += Features({**entry, **names}, None, blanks).blocks()
    for entry in (e for e in found.get("shares", ()) if e["problem"] == answer["problem"]):
        reasons += coloured(entry, who, blanks)
    if not reasons:
        yield "No features are listed: the method cannot give any here, or none were asked for."
    elif answer["same"] is None:
        yield Fold("What points each way. This does not show who wrote it", reasons, printed=False)
    else:
        yield from reasons


def _side(name: str, who: str) -> str:
    return "other writers" if name == OTHERS else who


def _side_by_side(methods: Mapping[str, Found]) -> Table:
    every = zip(*(found["answers"] for found in methods.values()), strict=True)
    rows = [
        (own[0]["problem"], *(f"{SAID[a['same']]} ({wording.why(a)})" for a in own))
        for own in every
    ]
    return Table("", "Each method's answers", ("text", *methods), rows)


def _validation(result: Result) -> Iterator[Block]:
    methods, tables = result["methods"], result.tables
    if "validation" in tables:
        yield (
            "The error rates come from trials: comparisons like this one, made with texts whose "
            "authors are known. Each trial was decided without the help of its own text. The "
            f"words for the strength of support are those of the {VERBAL_SCALE}."
        )
    else:
        yield (
            "Nothing could be tried: that takes a reference with its authors' names, or "
            "calibration."
        )
    if rates := tables.get("error-rates"):
        exact: Any = rates.rows
        rows = [(*row[:4], f"{row[4]:.0%}", "{:.0%} to {:.0%}".format(*row[5:])) for row in exact]
        note = "The remaining trials got no answer. The range is a 95% interval."
        columns = (*rates.columns[:5], "plausible range")
        yield Table(rates.name, rates.title, columns, rows, note=note)
    plots = either("Method", {m: list(_tippetts(m, f)) for m, f in methods.items()}, printed=False)
    if checks := [tables[name] for name in ("validation", "metrics") if name in tables]:
        yield Fold("For experts: the trials", [*plots, *checks])
    for method in methods:
        table = tables[f"answers/{file_name(method)}"]
        summary = f"For experts: the figures of {method} for {count(len(table.rows), 'text')}"
        yield Fold(summary, [table], printed=len(table.rows) <= LISTED)


def _tippetts(method: str, found: Found) -> Iterator[Block]:
    for number, calibration in enumerate(found["calibrations"]):
        if calibration["reason"]:
            yield f"No likelihood ratio: {calibration['reason']}."
        if trials := calibration["validation"]:
            served = (a["log10_lr"] for a in found["answers"] if a["calibration"] == number)
            words = calibration["words"]
            scope = f" of {words[0]:,} to {words[1]:,} words" if words else ""
            yield Figure(
                f"tippett-{file_name(method)}-{number + 1}",
                f"A Tippett plot of {method}, for trials{scope}. Each curve shows how many trials "
                "gave at least a certain strength of evidence: 1 is ten to one for the same "
                "author, and -1 ten to one against. The further apart the curves, the better.",
                figures.tippett(
                    trials["same_author"],
                    trials["different_author"],
                    [ratio for ratio in served if ratio is not None],
                ),
            )
