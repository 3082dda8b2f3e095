"""The tables of `features`."""

from collections.abc import Iterator

from forensics_core import Result, Table, file_name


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
