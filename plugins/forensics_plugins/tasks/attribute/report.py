"""The report of `attribute`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from forensics_core import (
    Answer,
    Block,
    Concordance,
    Figure,
    Fold,
    Heading,
    Marked,
    Points,
    Result,
    Story,
    Table,
    count,
    either,
    file_name,
    marked,
)
from forensics_plugins.tasks.attribute import figures
from forensics_plugins.tasks.attribute.tables import spelled

DRAWN = 12
"""Texts, besides those with evidence, whose scores are drawn."""
SPELLED_OUT = 6
CANDIDATES = 10
LIMITS = (
    "A score ranks the candidates. It is not the probability that anyone wrote a text.",
    "Topic, genre, date and editing also shape a text. The finding is as good as the known texts "
    "are comparable with the questioned ones, and it does not allow for imitation or disguise.",
)


def story(result: Result) -> Story:
    methods = result["methods"]
    first, found = next(iter(methods.items()))
    task = result["provenance"]["task"]
    limits = [
        f"Only the {len(found['authors'])} candidates were compared. Someone else, who writes "
        "like one of them, can be taken for that candidate."
        if task["open_set"]
        else "The author was assumed to be among the candidates (open_set = false), so a "
        "stranger's text is given to one of them too.",
        *LIMITS,
    ]
    if shortlist := result.findings.fields.get("index", {}).get("shortlist"):
        limits.append(f"Each text was set against a shortlist of {shortlist} authors of the index.")
    finding: list[Block] = [_headline(found["answers"], first)]
    if len(methods) > 1:
        finding.append(f"{result.tables['agreement'].title}, counting each one's top candidate.")
    answers = result.tables[f"answers/{file_name(first)}"]
    if len(found["answers"]) <= SPELLED_OUT:
        finding.append(Points([_sentence(answer) for answer in found["answers"]]))
    shown = SPELLED_OUT < len(answers.rows) <= 30
    finding.append(answers if shown else Fold("Each answer, with its ranking", [answers]))
    others = [result.tables[f"answers/{file_name(name)}"] for name in list(methods)[1:]]
    return Story(
        "Who wrote these texts?" if len(found["answers"]) > 1 else "Who wrote this text?",
        finding,
        limits,
        either("Method", {name: _evidence(name, each) for name, each in methods.items()}),
        [result.tables["agreement"], *(Fold(t.title, [t]) for t in others)] if others else [],
        _validation(result),
    )


def _headline(answers: list[Answer], method: str) -> str:
    named = Counter(answer["author"] for answer in answers if answer["author"])
    declined = len(answers) - named.total()
    if not named:
        return f"The method {method} cannot tell: it names none of the candidates."
    if len(answers) == 1:
        return f"Of the candidates, {answers[0]['author']} best matches the text, by {method}."
    if len(named) == 1 and not declined:
        return f"The method {method} attributes all {len(answers):,} texts to {next(iter(named))}."
    parts = [f"{number:,} to {author}" for author, number in named.most_common(4)]
    if rest := sum(number for _, number in named.most_common()[4:]):
        parts.append(f"{rest:,} to {count(len(named) - 4, 'other candidate')}")
    listed = " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
    unsure = f" For {declined:,} it cannot tell." if declined else ""
    return f"Of {count(len(answers), 'text')}, the method {method} attributes {listed}.{unsure}"


def _sentence(answer: Answer) -> str:
    if answer["author"] is None:
        return f"{answer['document']}: no author is named ({answer['reason']})."
    sentence = f"{answer['document']}: {answer['author']} matches best."
    if record := answer["reliability"]:
        sentence += (
            f" On known texts of about {record['words']:,} words, the method's top candidate was "
            f"right in {record['right']} of {count(record['trials'], 'trial')}."
        )
    return sentence


def _evidence(method: str, found: dict[str, Any]) -> list[Block]:
    explained = {entry["document"]: entry for entry in found.get("evidence", [])}
    answers = [a for a in found["answers"] if a["document"] in explained]
    answers = answers or found["answers"][:DRAWN]
    blocks: list[Block] = []
    if not explained:
        blocks.append(
            f"No features are listed for {method}: it offers none, or none were asked for."
        )
    if len(answers) < len(found["answers"]):
        blocks.append(
            f"Shown for {len(answers)} of {count(len(found['answers']), 'text')}. The task key "
            "`evidence` chooses others."
        )
    panels: dict[str, list[Block]] = {}
    for number, answer in enumerate(answers, 1):
        name = f"{file_name(method)}-{number}"
        entry = explained.get(answer["document"])
        features = _features(name, entry) if entry else ()
        panels[answer["document"]] = [_sentence(answer), _scores(name, answer, found), *features]
    return [*blocks, *either("Text", panels)]


def _scores(name: str, answer: Answer, found: dict[str, Any]) -> Figure:
    scores = dict(list(answer["scores"].items())[:CANDIDATES])
    bands, record = found.get("validation"), answer["reliability"]
    band = bands[record["band"]] if bands and record else {}
    kinds = {
        "own_scores": "the true author",
        "stranger_scores": "a stranger's best",
        "other_scores": "other authors",
    }
    spreads = {kind: band[key] for key, kind in kinds.items() if band.get(key)}
    caption = f"The scores of {answer['document']} for the top {len(scores)} candidates."
    if spreads:
        caption += (
            f" Below them, what known texts of about {band['words']:,} words scored when left out: "
            "the middle half, and the middle 90%."
        )
    return Figure(f"scores-{name}", caption, figures.candidates(scores, spreads))


def _features(name: str, entry: dict[str, Any]) -> Iterator[Block]:
    best, rival, features = entry["best"], entry["runner_up"], entry["features"]
    if not features:
        return
    yield Heading(f"What separates {best} from {rival}")
    ranked = sorted(features, key=lambda feature: -feature["share"])
    counted = any(feature["counts"] for feature in features)
    bracketed = any(feature["kind"] in ("characters", "pattern") for feature in features)
    yield Figure(
        f"features-{name}",
        "The leading contributions to the margin between the two, on both sides; many others make "
        "up the rest."
        + " Brackets hold parts of words, or patterns in which x is any rarer word."
        * bracketed,
        figures.shares([(spelled(f), f["share"]) for f in ranked], best, rival),
    )
    columns = ("feature", "share", "this text", best, rival)
    note = (
        "Occurrences, and in brackets per 1,000 words, in this text and in each one's known texts."
    )
    for title, sign in ((f"For {best}", 1), (f"Against {best}, and for {rival}", -1)):
        rows = [_row(f, entry["words"]) for f in features if f["share"] * sign > 0]
        yield (
            Table("", title, columns, rows, note=note if sign < 0 and counted else "")
            if rows
            else ""
        )
    sides = {"questioned": "this text", "best": best, "runner_up": rival}
    concordance: list[Block] = []
    for feature in filter(lambda feature: feature["concordance"], ranked):
        lines = [
            (_source(sides[line["side"]], line), line["before"], line["match"], line["after"])
            for line in feature["concordance"]
        ]
        concordance += [Heading(spelled(feature)), Concordance(lines)]
    if concordance:
        yield Fold("Concordance", concordance, printed=False)
        spans = [
            (start, end, "for" if feature["share"] > 0 else "against")
            for feature in sorted(features, key=lambda feature: abs(feature["share"]))
            for start, end in feature["spans"]
        ]
        cut = len(entry["text"]) < entry["characters"]
        yield Heading(f"The first {len(entry['text']):,} characters" if cut else "The text")
        yield Marked(
            marked(entry["text"], spans), {"for": f"for {best}", "against": f"for {rival}"}
        )
    if entry["strips"]:
        titles = ("this text", best, rival)
        texts = [(t, strip["classes"]) for t, strip in zip(titles, entry["strips"], strict=True)]
        caption = (
            "Where each class of token falls (dark) in the text, and in one by each candidate."
        )
        yield Figure(f"strips-{name}", caption, figures.strips(texts))


def _source(side: str, line: dict[str, Any]) -> str:
    return (
        side if line["side"] == "questioned" else f"{side}: {line['document'].rpartition('/')[2]}"
    )


def _row(feature: dict[str, Any], words: list[int]) -> tuple[Any, ...]:
    counts = zip(feature["counts"] or [None] * 3, words, strict=True)
    cells = (n if n is None else f"{n:,} ({1000 * n / total:.2f})" for n, total in counts)
    return (spelled(feature), feature["share"], *cells)


def _validation(result: Result) -> list[Block]:
    rows = [
        (
            method,
            band["words"],
            f"{band['right']} of {band['trials']}",
            "{:.0%} to {:.0%}".format(*band["interval"]),
            _part(band, "answered_right", "answered"),
            _part(band, "strangers_answered", "strangers"),
        )
        for method, found in result["methods"].items()
        for band in found.get("validation", [])
        if "trials" in band
    ]
    if not rows:
        return ["No record is stored of how the methods did on the known texts. Run `evaluate`."]
    columns = ("method", "words", "top candidate right", "95% interval", "answers right")
    return [
        "Known texts were cut to about the questioned texts' lengths and attributed without their "
        "own work. To stand for strangers, they were also attributed without their author. The "
        "point of declining was learned from these same trials.",
        Table("", "", (*columns, "strangers given an author"), rows),
    ]


def _part(band: dict[str, Any], some: str, whole: str) -> str | None:
    return f"{band[some]} of {band[whole]}" if band.get(whole) else None
