"""Each text's features, as CSV and ARFF, for other programs to learn from."""

from collections.abc import Mapping, Sequence
from typing import Any

from forensics_core import Case, Extractor, Findings, feature_view, file_name, printable, with_words
from forensics_plugins.tasks.features import Settings


def run(case: Case[Settings]) -> Findings:
    views = {method.name: feature_view(method, case.pipeline.registry) for method in case.methods}
    keys = [key for key in ("known", "questioned") if key in case.settings.corpus]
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
