"""The report of `evaluate`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from forensics_core import (
    Block,
    Figure,
    Fold,
    Later,
    Result,
    Story,
    Table,
    count,
    either,
    file_name,
    how_often,
    series,
)
from forensics_plugins.preparation.wording import prepared
from forensics_plugins.tasks.attribute.reasons import tied
from forensics_plugins.tasks.evaluate import figures
from forensics_plugins.tasks.evaluate.sweeps import curves
from forensics_plugins.tasks.evaluate.tables import NOBODY

SIGNIFICANT = 0.05
DRAWN, PAIRS = 12, 10
"""Methods whose mistakes are shown, from the most accurate down; pairs of authors listed."""
LIMITS = (
    "The figures hold for texts like these: of these lengths, genres and authors. Where each "
    "author has a subject or an edition of their own, they flatter every method.",
    "The best of many methods looks better than it will prove on new texts. The test of its lead "
    "does not allow for how many were tried.",
)
EXPERTS = (
    "Accuracy is the share of texts answered rightly, and the true share very likely lies between "
    "its 95% low and high. Precision is how often a name is right when it is given, and recall how "
    "often an author's text gets that author's name. Both are averaged over the authors, and "
    "macro-F1 balances the two. p is the chance of so large a gap to the best method if both were "
    "equally good. The row (majority) always names the author with the most texts."
)
Found = Mapping[str, Any]


def story(result: Result) -> Story:
    open_set = result["provenance"]["task"]["open_set"] and result["protocol"] == "held-out"
    methods = {name: _as_scored(found, open_set) for name, found in result["methods"].items()}
    ranked = sorted(methods, key=lambda name: (-methods[name]["accuracy"], name != result["best"]))
    best, *others = ranked
    finding: list[Block] = [
        " ".join(_winners(methods, ranked)),
        " ".join(_errors(best, methods[best], result["baseline"]["accuracy"])),
        *prepared(result),
        _standings(methods, ranked),
        Later(lambda: [*curves(result), *([_picture(result, ranked)] if others else [])]),
    ]
    return Story(
        "Which method can be trusted on these texts?",
        finding,
        LIMITS,
        [Later(lambda: _evidence(methods, ranked))],
        [
            result.tables["comparison"],
            EXPERTS,
            Fold("Author by author", [result.tables["authors"]]),
        ],
        [_protocol(result["protocol"])],
    )


def _as_scored(found: Found, open_set: bool) -> Found:
    """In a closed set the top candidate is the answer, however short the text, but for a tie."""
    if open_set:
        return found
    answers = [{**a, "author": None if tied(a) else a["best"]} for a in found["answers"]]
    return {**found, "answers": answers}


def _level(methods: Mapping[str, Found], ranked: list[str]) -> list[str]:
    return [name for name in ranked if methods[name]["accuracy"] == methods[ranked[0]]["accuracy"]]


def _winners(methods: Mapping[str, Found], ranked: list[str]) -> Iterator[str]:
    level, best = _level(methods, ranked), methods[ranked[0]]
    texts = len(best["answers"])
    record = f"right on {round(best['accuracy'] * texts):,} of {count(texts, 'text')}"
    if len({len(methods[name]["answers"]) for name in level}) > 1:
        record = f"right on {best['accuracy']:.1%} of its texts"
    if len(ranked) == 1:
        yield f"The method {ranked[0]} was {record} whose authors are known."
    elif len(level) > 1:
        yield f"No one method is best: {series(level)} tie, and each was {record}."
    else:
        yield f"The method {ranked[0]} did best: it was {record}."
    tested = {n: p for n in ranked[len(level) :] if (p := methods[n]["p_value"]) is not None}
    if clear := [name for name, p in tested.items() if p <= SIGNIFICANT]:
        yield f"The lead over {series(clear)} is too large to put down to chance."
    if doubtful := [name for name, p in tested.items() if p > SIGNIFICANT]:
        yield (
            f"The lead over {series(doubtful)} may be chance: these texts cannot show that it is "
            "real."
        )


def _errors(name: str, found: Found, baseline: float) -> Iterator[str]:
    worst, texts = how_often(1 - found["interval"][0]), len(found["answers"])
    if found["accuracy"] == 1:
        yield f"{name} made no mistake here, but on more such texts it could be wrong {worst}."
    else:
        yield f"{name} missed the right answer {how_often(1 - found['accuracy'])}."
        if worst != how_often(1 - found["accuracy"]):
            yield f"On more such texts that could be {worst}."
    wrong = [a for a in found["answers"] if a["author"] != a["truth"]]
    if silent := sum(not answer["author"] for answer in wrong):
        yield (
            f"It gave no name to {count(silent, 'text')} by a candidate, and a wrong name to "
            f"{len(wrong) - silent:,}."
        )
    if pairs := _pairs(found):
        top = [f"{a} taken for {b} ({count(n, 'time')})" for (a, b), n in pairs.most_common(2)]
        yield f"Its {'commonest ' * (len(pairs) > 2)}mistakes: {series(top)}."
    if found["interval"][0] <= baseline:
        yield (
            "That is not clearly better than always naming the author with the most texts, which "
            f"is right on {round(baseline * texts):,}."
        )


def _pairs(found: Found) -> Counter[tuple[str, str]]:
    """True authors, with the wrong names that their texts were given."""
    named = (a for a in found["answers"] if a["author"] and a["author"] != a["truth"])
    return Counter(sorted((a["truth"] or "an outsider", a["author"]) for a in named))


def _standings(methods: Mapping[str, Found], ranked: list[str]) -> Table:
    level, rows = _level(methods, ranked), []
    for name in ranked:
        found, p = methods[name], methods[name]["p_value"]
        behind = (
            "clearly behind" if p is not None and p <= SIGNIFICANT else "behind, perhaps by chance"
        )
        standing = "behind; tried on other pieces" if p is None else behind
        if name in level:
            standing = "joint best" if len(level) > 1 else "best"
        texts = len(found["answers"])
        right = f"{round(found['accuracy'] * texts):,} of {texts:,}"
        rows.append(
            (name, f"{found['accuracy']:.1%}", right, standing if len(ranked) > 1 else None)
        )
    return Table("comparison", "", ("method", "accuracy", "texts right", "standing"), rows)


def _picture(result: Result, ranked: list[str]) -> Figure:
    methods = result["methods"]
    spans = {name: (methods[name]["accuracy"], *methods[name]["interval"]) for name in ranked}
    return Figure(
        "methods",
        "A dot is a method's accuracy here. On more such texts it would very likely fall somewhere "
        "along its line (the 95% interval).",
        figures.intervals(spans, result["baseline"]["accuracy"], "texts right, %"),
    )


def _evidence(methods: Mapping[str, Found], ranked: list[str]) -> Iterator[Block]:
    if len(ranked) > DRAWN:
        yield (
            f"The mistakes of the best {DRAWN} of the {len(ranked)} methods are shown. The "
            "results' folder confusion has them all."
        )
    panels = {name: list(_mistakes(name, methods[name])) for name in ranked[:DRAWN]}
    yield from either("Method", panels, printed=False)


def _mistakes(name: str, found: Found) -> Iterator[Block]:
    pairs, whole = _pairs(found), f"confusion/{file_name(name)}"
    if pairs:
        texts = Counter(answer["truth"] or "an outsider" for answer in found["answers"])
        rows = [(*pair, f"{n:,} of {texts[pair[0]]:,}") for pair, n in pairs.most_common(PAIRS)]
        more = f"These are {PAIRS} of {len(pairs):,} such pairs; {whole}.csv has them all."
        title, columns = f"Whom {name} confused most", ("true author", "taken for", "texts")
        yield Table(whole, title, columns, rows, note=more * (len(pairs) > PAIRS))
    else:
        yield f"{name} gave no text a wrong name."
    yield _matrix(name, found["confusion"])
    wrong = [
        (answer["document"], answer["truth"] or NOBODY, answer["author"] or "(no one)")
        for answer in found["answers"]
        if answer["author"] != answer["truth"]
    ]
    if wrong:
        table = Table("answers", "", ("text", "true author", "named"), wrong)
        yield Fold(count(len(wrong), "missed answer"), [table], printed=len(wrong) <= 50)


def _matrix(name: str, confusion: Found) -> Figure:
    """Of as many authors as can be named: those of the most confused pairs."""
    labels = [label or "(no one)" for label in confusion["labels"]]
    counts = np.array(confusion["counts"])
    mixed = (counts + counts.T) * ~np.eye(len(labels), dtype=np.bool_)
    order = np.argsort(-mixed.max(axis=1), kind="stable")
    kept = np.sort(order[: figures.columns_that_fit(labels, int(counts.max()))])
    caption = f"Each row holds one author's texts, under the name that {name} gave them."
    if len(kept) < len(labels):
        caption += (
            f" Only the {len(kept)} most confused of the {len(labels):,} names are drawn; "
            f"confusion/{file_name(name)}.csv has them all."
        )
    names, totals = [labels[at] for at in kept], counts.sum(axis=1)[kept]
    picture = figures.confusion(names, counts[np.ix_(kept, kept)], totals)
    return Figure(f"confusion-{file_name(name)}", caption, picture)


def _protocol(protocol: str) -> str:
    if protocol == "held-out":
        return (
            "Each method learned from the known texts alone, and was tested on the questioned ones."
        )
    return (
        "Texts were set aside in turn, and each method had to name their authors from the rest "
        f"(cross-validation, {protocol}). All that uses the authors' names was learned again each "
        "time; frequencies, which use no names, were taken once from all the texts. Pieces of one "
        "work, copies, near-copies and texts of one group were set aside together."
    )
