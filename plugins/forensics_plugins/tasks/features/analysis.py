"""Each text's features, for other programs: as CSV, as ARFF, and as stylo keeps them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from forensics_core import Case, Findings, file_name, printable, with_words
from forensics_plugins.tasks.features import Settings
from forensics_plugins.tasks.features.frequencies import named_features


def run(case: Case[Settings]) -> Findings:
    keys = [key for key in ("known", "questioned") if key in case.settings.corpus]
    batches = list(map(with_words, case.batches(*map(case.documents, keys)), keys))
    documents = [
        {"document": document.name, "corpus": key, "author": document.author}
        for key, batch in zip(keys, batches, strict=True)
        for document in batch
    ]
    methods, files = {}, {}
    for method in case.methods:
        found = [named_features(method.name, view, *batches) for view in method.views]
        names = [
            f"{view}:{name}" if len(found) > 1 else name
            for view, some in enumerate(found, 1)
            for name in some.names
        ]
        values, stem = np.hstack([some.values for some in found]), file_name(method.name)
        deviation = method.views[0].measure.options.get("deviation", "population")
        rows = values.tolist()
        methods[method.name] = {"features": names, "values": rows, "deviation": deviation}
        files[f"features/{stem}.arff"] = _arff(method.name, documents, names, rows)
        files[f"wordlist/{stem}.txt"] = "".join(f"{printable(name)}\n" for name in names)
        files[f"stylo/{stem}.txt"] = _stylo(documents, names, values.T.tolist())
    return Findings({"documents": documents, "methods": methods}, files=files)


def _stylo(
    documents: Sequence[Mapping[str, Any]], names: Sequence[str], values: Sequence[Sequence[float]]
) -> str:
    """As R's write.table gives it: a line for each feature, and no heading above those."""

    def quoted(name: str) -> str:
        return '"' + printable(name).replace("\\", "\\\\").replace('"', '\\"') + '"'

    lines = [" ".join(quoted(_as_stylo_names(document)) for document in documents)]
    lines += (" ".join([quoted(n), *map(repr, row)]) for n, row in zip(names, values, strict=True))
    return "\n".join([*lines, ""])


def _as_stylo_names(document: Mapping[str, Any]) -> str:
    """stylo takes what comes before the first underscore for the author."""
    name, author = str(document["document"]), document["author"]
    if not author or name.startswith(f"{author}_"):
        return name.replace("/", "-")
    title = name.removeprefix(f"{author}/").replace("/", "-")
    return f"{author.replace('_', '-')}_{title}"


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
        label = "(author)" if "author" in names else "author"
        lines.append(f"@attribute {label} {{{','.join(map(_quoted, authors))}}}")
    lines += ("", "@data")
    for document, row in zip(documents, values, strict=True):
        label = "?" if document["author"] is None else _quoted(document["author"])
        lines.append(f"% {printable(document['document'])}")
        lines.append(",".join([*map(repr, row), *([label] if authors else ())]))
    return "\n".join([*lines, ""])


def _quoted(name: str) -> str:
    escaped = printable(name).replace("\\", "\\\\").replace("'", "\\'").replace("%", "\\%")
    return f"'{escaped}'"
