"""Scores as the `answers[]` of `results.json`, and those answers as tables."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.inference.classifier import ranking
from forensics_core.runner.results import file_name
from forensics_core.tables import Cell, Table

Answer = dict[str, Any]
RANKS_SHOWN = 3


def answers(
    names: Sequence[str], authors: Sequence[str], scores: Floats, reasons: Sequence[str | None]
) -> list[Answer]:
    """One answer for each row of scores. A reason declines it. `scores` lists the best first."""
    order = ranking(scores)
    ranked = np.take_along_axis(scores, order, axis=1)
    counts = np.isfinite(ranked).sum(axis=1).tolist()
    ranks = np.array(authors, object)[order].tolist()
    found = []
    for name, reason, who, values, count in zip(
        names, reasons, ranks, np.round(ranked, 6).tolist(), counts, strict=True
    ):
        found.append(
            {
                "document": name,
                "best": who[0],
                "author": None if reason else who[0],
                "reason": reason,
                "margin": round(values[0] - values[1], 6) if count > 1 else None,
                "scores": dict(zip(who[:count], values[:count], strict=True)),
            }
        )
    return found


def leaders(answer: Answer) -> str:
    """The top few candidates with their scores."""
    scores = answer["scores"]
    return ", ".join(f"{name} {scores[name]:.3g}" for name in list(scores)[:RANKS_SHOWN])


def record(answer: Answer) -> str | None:
    """How often the method was right on known texts of about this length."""
    if not (found := answer.get("reliability")):
        return None
    return f"{found['right']} of {found['trials']} at {found['words']:,} words"


def answer_table(method: str, findings: Mapping[str, Any]) -> Table:
    found, bands = findings["answers"], findings.get("validation", ())
    rows = [
        (
            a["document"],
            a["author"] or "(declined)",
            a["margin"],
            leaders(a),
            a["reason"],
            record(a),
        )
        for a in found
    ]
    columns = ("document", "author", "margin", "ranking", "reason", "reliability")
    tried = any(row[-1] for row in rows)
    note = "Reliability: how often the top candidate was right on held-out known texts." * tried
    if strangers := sum(band.get("strangers", 0) for band in bands):
        named = sum(band["strangers_answered"] for band in bands) / strangers
        note += f" In trials, {named:.0%} of like texts by none of the candidates got a name too."
        if any(band["simulated"] for band in bands):
            note += " With two candidates those texts are simulated: real ones pass more often."
    name, title = f"answers/{file_name(method)}", f"Attribution by {method}"
    return Table(name, title, columns, rows, note=note.strip())


def score_tables(methods: Mapping[str, Any]) -> Iterator[Table]:
    """Every candidate's score for every document, a table for each method."""
    for method, found in methods.items():
        authors = found["authors"]
        rows = [(a["document"], *map(a["scores"].get, authors)) for a in found["answers"]]
        name, title = f"scores/{file_name(method)}", f"Scores by {method}"
        yield Table(name, title, ("document", *authors), rows, main=False)


def agreement(methods: Mapping[str, Any]) -> list[dict[str, Any]]:
    """For each document, each method's top candidate and how many name the commonest."""
    found = []
    for same in zip(*(method["answers"] for method in methods.values()), strict=True):
        best = dict(zip(methods, (answer["best"] for answer in same), strict=True))
        votes = max(Counter(best.values()).values())
        unanimous = votes == len(best)
        found.append({"document": same[0]["document"], "best": best, "agree": unanimous})
        declined = [m for m, answer in zip(methods, same, strict=True) if not answer["author"]]
        found[-1].update(votes=votes, declined=declined)
    return found


def agreement_table(entries: Sequence[Mapping[str, Any]]) -> Table:
    methods = list(entries[0]["best"])
    rows: list[tuple[Cell, ...]] = [
        (
            entry["document"],
            *(f"({who})" if m in entry["declined"] else who for m, who in entry["best"].items()),
            f"{entry['votes']} of {len(methods)}",
        )
        for entry in sorted(entries, key=lambda entry: entry["votes"])
    ]
    agreed = sum(entry["agree"] for entry in entries)
    title = f"The methods agree on {agreed} of {len(entries)} texts and disagree on the rest"
    title = title.removesuffix(" and disagree on the rest") if agreed == len(entries) else title
    declined = any(entry["declined"] for entry in entries)
    note = "A name in brackets ranked first, but the method declined to give it." * declined
    return Table("agreement", title, ("document", *methods, "agree"), rows, note=note)
