"""Sweeps in an evaluation: over the size of `pieces`, and any sweep over a number as a curve."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from forensics_core import Case, Document, Figure, Findings, Result, Table, file_name
from forensics_plugins.tasks.evaluate import Settings, analysis, figures

AXES = {"pieces": "words in a piece", "L": "L: how many of the commonest features are used"}
LINES = 7
"""In one picture: as many as there are colours."""


class _ReadOnce(Case[Settings]):
    def documents(self, key: str, **how: Any) -> Sequence[Document]:
        return self.read.get(key) or super().documents(key, **how)


def run(case: Case[Settings]) -> Findings:
    """One evaluation for each size of piece, joined. The best method's supplies the rest."""
    sizes: Any = case.settings.pieces
    runs = []
    for size in sizes if isinstance(sizes, list) else [sizes]:
        settings = Settings(**{**vars(case.settings), "pieces": size})
        found = analysis.run(_ReadOnce(settings, case.pipeline, case.read)).fields
        swept = (("pieces", size),) if isinstance(sizes, list) else ()
        variants = {method.name: method.variant(swept) for method in case.methods}
        methods = {
            variant.name: found["methods"][name]
            | {"family": variant.family, "sweep": dict(variant.sweep)}
            for name, variant in variants.items()
        }
        runs.append({**found, "best": variants[found["best"]].name, "methods": methods})
    best = max(runs, key=lambda run: run["methods"][run["best"]]["accuracy"])
    # Other sizes make other texts, so no paired test can set them against the best method.
    methods = {
        name: found if run is best else {**found, "p_value": None}
        for run in runs
        for name, found in run["methods"].items()
    }
    return Findings({**best, "methods": methods})


def comparable(result: Result) -> dict[str, Any]:
    """The methods that were tested on the same texts as the best one."""
    sizes = {name: m.get("sweep", {}).get("pieces") for name, m in result["methods"].items()}
    return {n: m for n, m in result["methods"].items() if sizes[n] == sizes[result["best"]]}


def sweep_tables(result: Result) -> Iterator[Table]:
    """Each swept key in a column of its own, ready to be plotted."""
    methods = {name: m for name, m in result["methods"].items() if m.get("sweep")}
    if keys := list(dict.fromkeys(key for m in methods.values() for key in m["sweep"])):
        rows = [
            (name, *(_cell(m["sweep"].get(key)) for key in keys), *_figures(m))
            for name, m in methods.items()
        ]
        columns = ("method", *keys, "texts", "accuracy", "95% low", "95% high")
        yield Table("sweep", "Accuracy at each swept value", columns, rows, main=False)


def _cell(value: Any) -> Any:
    return value if value is None or isinstance(value, int | float) else str(value)


def _figures(found: Mapping[str, Any]) -> tuple[Any, ...]:
    return len(found["answers"]), found["accuracy"], *found["interval"]


def curves(result: Result) -> Iterator[Figure]:
    """For each swept number, accuracy against it, with a line for each value of the other keys."""
    drawn: dict[str, dict[str, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    for found in result["methods"].values():
        sweep, family = found.get("sweep", {}), found.get("family")
        for key, value in sweep.items():
            if type(value) in (int, float):
                others = [v if isinstance(v, str) else f"{k}={v}" for k, v in sweep.items()]
                del others[list(sweep).index(key)]
                shares = (100 * share for share in (found["accuracy"], *found["interval"]))
                drawn[key][" ".join([family, *others])].append([value, *shares])
    for key, lines in drawn.items():
        names = [name for name, points in lines.items() if len(points) > 1]
        for start in range(0, len(names), LINES):
            some = {name: lines[name] for name in names[start : start + LINES]}
            yield Figure(
                f"curve-{file_name(key)}" + f"-{start // LINES + 1}" * bool(start),
                f"Accuracy against {key}{f', for {names[start]}' * (len(some) == 1)}."
                + " The shading is the 95% interval." * (len(some) <= 3)
                + " A text shorter than a piece stays whole." * (key == "pieces"),
                figures.curves(some, AXES.get(key, key), "texts rightly attributed, %"),
            )
