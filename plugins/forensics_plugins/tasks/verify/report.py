"""The report of `verify`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from forensics_core import Block, Figure, Fold, Points, Result, Story, count, either, file_name
from forensics_plugins.tasks.verify import figures
from forensics_plugins.tasks.verify.colouring import coloured_texts
from forensics_plugins.tasks.verify.tables import MEANING

SPELLED_OUT = 6


def story(result: Result) -> Story:
    methods, tables = result["methods"], result.tables
    first, *others = methods
    answers = methods[first]["answers"]
    finding: list[Block] = [_sentence(answers[0]) if len(answers) == 1 else _tally(answers, first)]
    if 1 < len(answers) <= SPELLED_OUT:
        finding.append(Points([_sentence(answer) for answer in answers]))
    table = replace(tables[f"answers/{file_name(first)}"], note="")  # The limits say it.
    finding.append(table if len(answers) <= 30 else Fold("Each answer", [table]))
    rivals = (tables[f"answers/{file_name(name)}"] for name in others)
    checks = [tables[name] for name in ("validation", "metrics") if name in tables]
    return Story(
        "Did one person write these texts?",
        finding,
        [
            MEANING,
            "A ratio holds only if the reference texts are like the questioned one in language, "
            "genre and length, and their writers are a fair sample of who else could have "
            "written it.",
            "An answer without a ratio rests on a threshold, and its strength is unknown.",
        ],
        either("Method", {n: [*coloured_texts(m), *_tippetts(n, m)] for n, m in methods.items()}),
        [Fold(rival.title, [rival], open=len(answers) <= SPELLED_OUT) for rival in rivals],
        checks or ["Nothing could be validated: that needs a labelled reference, or calibration."],
    )


def _tally(answers: list[dict[str, Any]], method: str) -> str:
    said = Counter(answer["same"] for answer in answers)
    return (
        f"Of {count(len(answers), 'problem')}, the method {method} finds {said[True]:,} more like "
        f"one author and {said[False]:,} more like two. For {said[None]:,} it cannot tell."
    )


def _sentence(answer: dict[str, Any]) -> str:
    name, ratio = answer["problem"], answer["log10_lr"]
    if answer["same"] is None:
        return f"{name}: cannot tell ({answer['reason']})."
    if ratio is None:
        side = "like" if answer["same"] else "unlike"
        return f"{name} is {side} the known texts, but no ratio is given ({answer['reason']})."
    times = f"{10 ** abs(ratio):,.{int(abs(ratio) < 1)}f}"
    sides = ("the known author", "another writer")[:: 1 if ratio >= 0 else -1]
    bound = " That is the most that this much calibration data can support." * answer["bounded"]
    bound += f" Note: {answer['reason']}." * bool(answer["reason"])
    return (
        f"{name}: {answer['verbal']}. Such a score is about {times} times as probable "
        f"if {sides[0]} wrote it as if {sides[1]} did.{bound}"
    )


def _tippetts(method: str, found: dict[str, Any]) -> Iterator[Block]:
    for number, calibration in enumerate(found["calibrations"]):
        if calibration["reason"]:
            yield f"No likelihood ratio: {calibration['reason']}."
        if trials := calibration["validation"]:
            served = (a["log10_lr"] for a in found["answers"] if a["calibration"] == number)
            words = calibration["words"]
            scope = f" of {words[0]:,} to {words[1]:,} words" if words else ""
            yield Figure(
                f"tippett-{file_name(method)}-{number + 1}",
                f"Tippett plot of {method}: the ratios of trials{scope} with known answers, each "
                "from a calibration that shared no text with it. The further apart the curves, the "
                f"better; Cllr is {trials['cllr']:.2f}, where 1 is no information.",
                figures.tippett(
                    trials["same_author"],
                    trials["different_author"],
                    [ratio for ratio in served if ratio is not None],
                ),
            )
