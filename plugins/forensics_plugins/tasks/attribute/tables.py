"""The tables of `attribute`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from forensics_core import Answer, Cell, Result, Table, count, file_name
from forensics_plugins.preparation.tables import preparation_tables
from forensics_plugins.tasks.attribute.reasons import NOT_RULED_OUT, TOO_CLOSE
from forensics_plugins.tasks.attribute.recount import spaced

RANKS_SHOWN = 3
FEW = 0.9
"""Of the other side's usual rate: above this, a reader would not say that a text has few."""
RATIOS = ("against_runner_up", "against_outsider")

T = TypeVar("T")


def tables(result: Result) -> Iterator[Table]:
    for method, found in result["methods"].items():
        yield answer_table(method, found)
        first, name = method == next(iter(result["methods"])), f"evidence/{file_name(method)}"
        yield from evidence_table(name, f"Strongest evidence by {method}", found, main=first)
    if len(result["methods"]) > 1:
        yield agreement_table(result["methods"])
    yield from score_tables(result["methods"])
    yield from preparation_tables(result)


def weighed(answer: Answer) -> bool:
    """Whether the order of the candidates means anything for this text."""
    return answer["reason"] in (None, TOO_CLOSE, NOT_RULED_OUT)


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
    rows = [
        (
            a["document"],
            a["author"] or "(declined)",
            a["margin"],
            leaders(a),
            a["reason"],
            record(a),
            (a["reliability"] or {}).get("accuracy"),
            *((a.get(key) or {}).get("log10_lr") for key in RATIOS),
        )
        for a in findings["answers"]
    ]
    columns = ("document", "author", "margin", "ranking", "reason", "reliability", "accuracy")
    ratios = ("log10 LR, runner-up", "log10 LR, outsider")
    note = (
        "The ranking gives the top scores, and the margin is the lead over the second. Reliability "
        "and accuracy: how often the top candidate was right for known texts of that length. LR: "
        "the likelihood ratio for the top candidate, where 1 is ten to one and 2 a hundred to one."
    )
    name, title = f"answers/{file_name(method)}", f"Attribution by {method}"
    return Table(name, title, (*columns, *ratios), rows, note=note)


def score_tables(methods: Mapping[str, Any]) -> Iterator[Table]:
    """Every candidate's score for every document, a table for each method."""
    for method, found in methods.items():
        authors = found["authors"]
        rows = [(a["document"], *map(a["scores"].get, authors)) for a in found["answers"]]
        name, title = f"scores/{file_name(method)}", f"Scores by {method}"
        yield Table(name, title, ("document", *authors), rows, main=False)


def agreement_table(methods: Mapping[str, Any]) -> Table:
    """Of the answers that were given. Those that conflict come first."""
    rows: list[tuple[Cell, ...]] = []
    every = zip(*(found["answers"] for found in methods.values()), strict=True)
    for same in sorted(every, key=lambda same: (-len(names_given(same)), -len(_votes(same)))):
        votes = _votes(same)
        said = [f"{n} for {author or 'no one'}" for author, n in votes.most_common()]
        agree = "; ".join(said) if len(votes) > 1 else f"all {said[0]}"
        given = (answer["author"] or "(no one)" for answer in same)
        rows.append((same[0]["document"], *given, agree, len(names_given(same))))
    agreed = sum(str(row[-2]).startswith("all") for row in rows)
    title = f"The methods agree on {agreed:,} of {count(len(rows), 'text')}"
    return Table("agreement", title, ("document", *methods, "agree", "names given"), rows)


def names_given(answers: Sequence[Answer]) -> set[str]:
    return {answer["author"] for answer in answers} - {None}


def _votes(answers: Sequence[Answer]) -> Counter[str | None]:
    return Counter(answer["author"] for answer in answers)


def quoted(feature: Mapping[str, Any]) -> str:
    """Part of a word, or a masked pattern, is set in brackets, with its spaces made visible."""
    text = str(feature["feature"])
    if not feature["counts"]:
        return text
    plain = feature["kind"] == "characters" and not spaced(text) and " " not in text
    return f"“{text}”" if plain or feature["kind"] == "words" else f"[{text.replace(' ', '·')}]"


def spelled(feature: Mapping[str, Any], words: Sequence[int]) -> str:
    """With a word to say so, if it counts by being absent or scarce. `words` are the lengths."""
    if not feature["counts"]:
        return quoted(feature)
    here, *usual = (n / total for n, total in zip(feature["counts"], words, strict=True))
    few = feature["scarce"] and here < FEW * max(usual)
    return f"{'few ' * few if here else 'no '}{quoted(feature)}"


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
    kept = varied(side, [feature["kind"] for feature in side], most)
    return "  ".join(spelled(feature, entry["words"]) for feature in kept)


def varied(ranked: Sequence[T], kinds: Sequence[str], most: int) -> list[T]:
    """The first few. Overlapping fragments repeat each other, so they fill a third at most."""
    fragments = np.cumsum([kind in ("characters", "pattern") for kind in kinds])
    room = max(most // 3, most - (len(kinds) - int(fragments.max(initial=0))))
    fits = (
        kind in ("words", "measurement") or n <= room
        for kind, n in zip(kinds, fragments, strict=True)
    )
    return list(compress(ranked, fits))[:most]
