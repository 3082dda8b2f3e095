"""The tables of `attribute`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from forensics_core import Answer, Cell, Result, Table, file_name
from forensics_plugins.preparation.tables import preparation_tables

RANKS_SHOWN = 3

T = TypeVar("T")


def tables(result: Result) -> Iterator[Table]:
    for method, found in result["methods"].items():
        yield answer_table(method, found)
        first, name = method == next(iter(result["methods"])), f"evidence/{file_name(method)}"
        yield from evidence_table(name, f"Strongest evidence by {method}", found, main=first)
    if len(result["methods"]) > 1:
        yield agreement_table(result["agreement"])
    yield from score_tables(result["methods"])
    yield from preparation_tables(result)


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
    if risk := findings.get("risk"):
        note += f" About {100 * risk:.3g}% of like texts by outsiders would get a name too."
        if any("a reference" in answer["would_help"] for answer in found):
            note += " A reference, of like texts by other people, might settle more answers."
    elif strangers := sum(band.get("strangers", 0) for band in bands):
        named = sum(band["strangers_answered"] for band in bands) / strangers
        note += f" In trials, {named:.0%} of like texts by none of the candidates got a name too."
        if any(band.get("simulated") for band in bands):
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


def spelled(feature: Mapping[str, Any]) -> str:
    """Part of a word, or a masked pattern, is set in brackets, with its spaces made visible."""
    text, counts = str(feature["feature"]), feature["counts"]
    if not counts:
        return text
    text = f"“{text}”" if feature["kind"] == "words" else f"[{text.replace(' ', '·')}]"
    return f"{'no ' if not counts[0] else 'little ' if feature['scarce'] else ''}{text}"


def evidence_table(
    name: str, title: str, found: Mapping[str, Any], *, main: bool
) -> Iterator[Table]:
    """The strongest few features on either side, for the texts that were given an author."""
    named = {answer["document"] for answer in found["answers"] if answer["author"]}
    rows = [
        (e["document"], f"{e['best']} over {e['runner_up']}", _top(e, 1, 5), _top(e, -1, 3))
        for e in found["evidence"]
        if e["document"] in named
    ]
    if rows:
        note = "Brackets hold parts of words, or masked patterns. The report gives the counts."
        yield Table(name, title, ("document", "preferring", "for", "against"), rows, main, note)


def _top(entry: Mapping[str, Any], sign: int, most: int) -> str:
    side = [feature for feature in entry["features"] if feature["share"] * sign > 0]
    return "  ".join(map(spelled, varied(side, [feature["kind"] for feature in side], most)))


def varied(ranked: Sequence[T], kinds: Sequence[str], most: int) -> list[T]:
    """The first few. Overlapping fragments repeat each other, so they fill a third at most."""
    fragments = np.cumsum([kind in ("characters", "pattern") for kind in kinds])
    room = max(most // 3, most - (len(kinds) - int(fragments.max(initial=0))))
    fits = (
        kind in ("words", "measurement") or n <= room
        for kind, n in zip(kinds, fragments, strict=True)
    )
    return list(compress(ranked, fits))[:most]
