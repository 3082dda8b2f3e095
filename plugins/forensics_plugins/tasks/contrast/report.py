"""The report of `contrast`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from forensics_core import (
    Block,
    Canvas,
    Concordance,
    Figure,
    Fold,
    Later,
    Result,
    Story,
    count,
    drawing,
    either,
)
from forensics_plugins.tasks.contrast import QUESTION
from forensics_plugins.tasks.contrast.tables import LISTS, SCORES, names

DRAWN, NAMED = 15, 5
MEANINGS = {
    "craig": "Craig's Zeta is the share of one side's segments that use a word, less the other "
    "side's share. At 1, one side uses it in every segment and the other in none.",
    "eder": "Eder's Zeta is the difference between the two sides' shares of segments that use a "
    "word, divided by their sum. Words that one side never uses are left out.",
    "log-likelihood": "Log-likelihood grows with the gap between a word's two frequencies, and "
    "with the amount of text. One text that repeats a word can put it high on the list.",
}
LIMITS = (
    "The words may mark a subject, a genre or a date as well as a writer. Read them in use.",
    "Any two sets of texts differ in some words by chance, the more so if they are small. These "
    "lists describe the texts, and do not show who wrote any of them.",
)


def story(result: Result) -> Story:
    finding: list[Block] = [" ".join(_finding(result))]
    if any(result[key] for key in LISTS):
        caption = f"Up to {DRAWN} of each side's strongest words. {MEANINGS[result['score']]}"
        finding.append(Later(lambda: [Figure("words", caption, _bars(result))]))
    return Story(QUESTION, finding, LIMITS, [Later(lambda: _evidence(result))])


def _evidence(result: Result) -> list[Block]:
    sides = names(result)
    evidence: list[Block] = [result.tables["questioned"]] if result["questioned"] else []
    if result["segment"]:
        caption = (
            f"Each mark is a segment of {count(result['segment'], 'word')}. The words were chosen "
            "to part the two sides, so the gap between those is wider than new texts would show."
        )
        evidence.insert(0, Figure("segments", caption, _segments(result)))
    quoted = {
        f"{entry['feature']} ({side})": _quoted(entry, sides)
        for key, side in zip(LISTS, sides, strict=True)
        for entry in result[key]
        if entry["concordance"]
    }
    if quoted:
        evidence += [f"Examples of the {count(len(quoted), 'strongest word')} in use."]
        evidence += either("Word", quoted, printed=False)
    return [*evidence, *(Fold(result.tables[key].title, [result.tables[key]]) for key in LISTS)]


def _finding(result: Result) -> Iterator[str]:
    sides = names(result)
    for at, key in enumerate(LISTS):
        if words := ", ".join(f"“{entry['feature']}”" for entry in result[key][:NAMED]):
            yield f"Most typical of {sides[at]}, against {sides[1 - at]}: {words}."
        else:
            yield f"No word is typical of {sides[at]}, against {sides[1 - at]}."
    sizes = [result["primary"], result["secondary"]]
    one, other = (f"{count(s['words'], 'word')} in {count(s['texts'], 'text')}" for s in sizes)
    yield f"This compares {one} with {other}."


def _quoted(entry: dict[str, Any], sides: tuple[str, str]) -> list[Block]:
    blocks: list[Block] = []
    for at, key in enumerate(("primary", "secondary")):
        uses, texts = count(entry["counts"][at], "time"), count(entry["texts"][at], "text")
        blocks.append(f"{sides[at]}: {uses}, in {texts}.")
        lines = [line for line in entry["concordance"] if line["side"] == key]
        quotes = [(n["document"], n["before"], n["match"], n["after"]) for n in lines]
        blocks += [Concordance(quotes)] * bool(quotes)
    return blocks


def _legend(labels: list[str]) -> list[tuple[str, dict[str, Any]]]:
    looks = map(drawing.look, range(len(labels)))
    return [(n, {"color": c, "marker": m}) for n, (c, m) in zip(labels, looks, strict=True)]


def _bars(result: Result) -> str:
    entries = [*result["preferred"][:DRAWN], *result["avoided"][:DRAWN][::-1]]
    values = [entry["score"] for entry in entries]
    legend = _legend([f"typical of {side}" for side in names(result)])
    canvas = Canvas.rows([entry["feature"] for entry in entries], legend=legend)
    colours = [drawing.BLUE if value > 0 else drawing.ORANGE for value in values]
    canvas.axes.barh(range(len(values)), values, 0.65, color=colours)
    return canvas.finished(SCORES[result["score"]])


def _segments(result: Result) -> str:
    sides = names(result)
    clouds = [result["primary"]["points"], result["secondary"]["points"]]
    if asked := [point for text in result["questioned"] for point in text["points"]]:
        clouds.append(asked)
    legend = _legend([*sides, "questioned"][: len(clouds)])
    canvas = Canvas(260, legend=legend)
    for points, (_, style) in zip(clouds, legend, strict=True):
        x, y = np.unique(points, axis=0).T
        canvas.axes.plot(x, y, linestyle="none", ms=5, mec="white", mew=0.4, **style)
    canvas.axes.set_ylabel(f"words typical of {drawing.label(sides[1], 18)}")
    canvas.axes.locator_params(integer=True)
    return canvas.finished(f"words typical of {drawing.label(sides[0])}")
