"""The tables of `evaluate`."""

from collections.abc import Iterator
from typing import Any

from forensics_core import PValue, Result, Table, file_name
from forensics_plugins.preparation.tables import preparation_tables
from forensics_plugins.tasks.attribute.tables import score_tables
from forensics_plugins.tasks.evaluate.sweeps import comparable, sweep_tables

NOBODY = "(none of the candidates)"


def tables(result: Result) -> Iterator[Table]:
    methods, baseline = result["methods"], result["baseline"]
    rest = ("macro_f1", "precision", "recall")
    rows: list[Any] = [
        (
            *(name, m["accuracy"], *m["interval"], *map(m.get, rest)),
            None if m["p_value"] is None else PValue(m["p_value"]),
            m["seconds"],
        )
        for name, m in methods.items()
    ]
    majority = (baseline["accuracy"], None, None, *map(baseline.get, rest))
    rows.append(("(majority)", *majority, None, None))
    alike = comparable(result)
    note = f"p is McNemar's exact test against {result['best']}, the most accurate here."
    first = next(iter(alike.values()))
    texts = f"{len(first['answers'])} texts" if len(alike) == len(methods) else "pieces of texts"
    columns = ("accuracy", "95% low", "95% high", "macro-F1", "precision", "recall", "p")
    yield Table(
        "comparison",
        f"Methods compared on {texts}, {result['protocol']}",
        ("method", *columns, "seconds"),
        rows,
        note=note if len(methods) > 1 else "",
    )
    counts = [
        (author, row["texts"], *(m["per_author"][author]["right"] for m in alike.values()))
        for author, row in first["per_author"].items()
    ]
    yield Table("authors", "Texts rightly attributed", ("author", "texts", *alike), counts)
    verdicts = [
        (same[0]["document"], same[0]["truth"], *(answer["author"] for answer in same))
        for same in zip(*(m["answers"] for m in alike.values()), strict=True)
    ]
    yield Table("answers", "Each answer", ("document", "truth", *alike), verdicts, main=False)
    for name, found in methods.items():
        labels = [label or NOBODY for label in found["confusion"]["labels"]]
        rows = [(a, *row) for a, row in zip(labels, found["confusion"]["counts"], strict=True)]
        title = f"True authors (rows) and those named by {name} (columns)"
        yield Table(f"confusion/{file_name(name)}", title, ("truth", *labels), rows, main=False)
    yield from sweep_tables(result)
    yield from score_tables(methods)
    yield from preparation_tables(result)
