"""Each text's features, as CSV and ARFF, for other programs to learn from."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

from pydantic import Field

from forensics_core.corpus import Source
from forensics_core.profiles.extraction import Extractor, feature_view
from forensics_core.runner.case import Case, with_words
from forensics_core.runner.results import Findings, Result, file_name
from forensics_core.runner.running import SampledOptions, call
from forensics_core.runner.taskfile import Names, Sampled
from forensics_core.tables import Table, printable


class Settings(Sampled):
    needs = ("known",)
    accepts = ("questioned",)
    methods: Names = Field(default=["kcm"], min_length=1)


def features(
    known: Source, questioned: Source | None = None, **options: Unpack[SampledOptions]
) -> Result:
    """The features of each text, fitted on the known ones; see the table `features/METHOD`."""
    return call("features", {"known": known, "questioned": questioned}, options)


def run(case: Case[Settings]) -> Findings:
    views = {method.name: feature_view(method, case.pipeline.registry) for method in case.methods}
    keys = [key for key in ("known", "questioned") if key in case.task.corpus]
    batches = list(map(with_words, case.batches(*map(case.documents, keys)), keys))
    documents = [
        {"document": document.name, "corpus": key, "author": document.author}
        for key, batch in zip(keys, batches, strict=True)
        for document in batch
    ]
    methods, files = {}, {}
    for name, view in views.items():
        extractor = Extractor.of(view, batches[0])
        found = [extractor.features(batch) for batch in batches]
        names, values = list(found[0].names), [r for some in found for r in some.values.tolist()]
        methods[name] = {"features": names, "values": values}
        files[f"features/{file_name(name)}.arff"] = _arff(name, documents, names, values)
    return Findings({"documents": documents, "methods": methods}, files=files)


def tables(result: Result) -> Iterator[Table]:
    documents, summary = result["documents"], []
    for name, found in result["methods"].items():
        stem, columns = f"features/{file_name(name)}", ("document", "corpus", "author")
        rows = [
            (*(document[column] for column in columns), *values)
            for document, values in zip(documents, found["values"], strict=True)
        ]
        yield Table(stem, f"Features by {name}", (*columns, *found["features"]), rows, main=False)
        summary.append((name, len(rows), len(found["features"]), f"{stem}.csv", f"{stem}.arff"))
    yield Table("exports", "Features", ("method", "texts", "features", "CSV", "ARFF"), summary)


def _arff(
    relation: str,
    documents: Sequence[Mapping[str, Any]],
    names: Sequence[str],
    values: Sequence[Sequence[float]],
) -> str:
    """The author comes last, where Weka looks for the class. Its classifiers refuse strings, so
    each document's name is a comment above its row."""
    authors = sorted({document["author"] for document in documents} - {None})
    lines = [f"@relation {_quoted(relation)}", ""]
    lines += (f"@attribute {_quoted(name)} numeric" for name in names)
    if authors:
        lines.append(f"@attribute author {{{','.join(map(_quoted, authors))}}}")
    lines += ("", "@data")
    for document, row in zip(documents, values, strict=True):
        label = "?" if document["author"] is None else _quoted(document["author"])
        lines.append(f"% {printable(document['document'])}")
        lines.append(",".join([*map(repr, row), *([label] if authors else ())]))
    return "\n".join([*lines, ""])


def _quoted(name: str) -> str:
    escaped = printable(name).replace("\\", "\\\\").replace("'", "\\'").replace("%", "\\%")
    return f"'{escaped}'"
