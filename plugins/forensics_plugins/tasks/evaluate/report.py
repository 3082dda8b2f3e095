"""The report of `evaluate`."""

from typing import Any

import numpy as np

from forensics_core import (
    Block,
    Figure,
    Fold,
    Result,
    Story,
    Table,
    count,
    either,
    file_name,
    plots,
)
from forensics_plugins.tasks.evaluate.sweeps import curves
from forensics_plugins.tasks.evaluate.tables import NOBODY

SIGNIFICANT = 0.05
DRAWN = 12
"""Methods whose confusions are drawn, from the most accurate down."""


def story(result: Result) -> Story:
    methods, baseline = result["methods"], result["baseline"]["accuracy"]
    best = methods[result["best"]]
    low, high = best["interval"]
    finding = [
        f"{result['best']} {'was the most accurate: it ' if len(methods) > 1 else ''}was right on "
        f"{best['accuracy']:.1%} of {count(len(best['answers']), 'text')} (95% interval "
        f"{low:.1%} to {high:.1%}). Always naming the author with the most texts would give "
        f"{baseline:.1%}."
    ]
    if tied := [name for name, m in methods.items() if (m["p_value"] or 0) > SIGNIFICANT]:
        finding.append(f"These texts cannot show that it is better than {', '.join(tied)}.")
    ranked = sorted(methods, key=lambda name: -methods[name]["accuracy"])
    figures = {name: (methods[name]["accuracy"], *methods[name]["interval"]) for name in ranked}
    picture = Figure(
        "methods",
        "Each method's accuracy, with its 95% interval.",
        plots.intervals(figures, baseline, "texts rightly attributed, %"),
    )
    return Story(
        "Which method can be trusted on these texts?",
        [*finding, *curves(result), picture],
        [
            "The figures hold for texts like these: of these lengths, genres and authors. Where "
            "topic or edition follows the author, they flatter every method.",
            "The best of many methods looks better than it will prove on new texts, and the "
            "p-values are not adjusted for the number of methods.",
        ],
        either("Method", {name: _confusions(name, methods[name]) for name in ranked[:DRAWN]}),
        [result.tables["comparison"], result.tables["authors"]],
        [_protocol(result["protocol"])],
    )


def _confusions(name: str, found: dict[str, Any]) -> list[Block]:
    labels = [label or NOBODY for label in found["confusion"]["labels"]]
    picture = Figure(
        f"confusion-{file_name(name)}",
        f"True authors (rows) and those named by {name} (columns, numbered as the rows).",
        plots.confusion(labels, np.array(found["confusion"]["counts"])),
    )
    wrong = [
        (answer["document"], answer["truth"] or NOBODY, answer["author"] or "(declined)")
        for answer in found["answers"]
        if answer["author"] != answer["truth"]
    ]
    table = Table("answers", "", ("document", "true author", "named"), wrong)
    return [picture, *([Fold(count(len(wrong), "wrong answer"), [table])] if wrong else [])]


def _protocol(protocol: str) -> str:
    if protocol == "held-out":
        return "Each method was fitted on the known texts alone, and tested on the questioned ones."
    return (
        f"Cross-validation, {protocol}. All that uses the authors' names was fitted again without "
        "each fold; frequencies, which use no names, were taken once from all the texts. Pieces of "
        "one work, duplicates, near-duplicates and texts of one group stayed in one fold."
    )
