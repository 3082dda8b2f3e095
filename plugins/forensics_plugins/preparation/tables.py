"""The tables of what was left out, and of what was pooled."""

from collections.abc import Iterator
from typing import Any

from forensics_core import (
    Result,
    Table,
)


def opening(passage: dict[str, Any]) -> str:
    words = " ".join(passage["text"].split())
    return words if len(words) <= 60 else f"{words[:60]}..."


def preparation_tables(result: Result) -> Iterator[Table]:
    left_out, pools = (result.findings.fields.get(key, ()) for key in ("left_out", "pools"))
    rows = [
        (place["document"], place["start"], place["end"], passage["words"], opening(passage))
        for passage in left_out
        for place in passage["places"]
    ]
    if rows:
        title = "Passages that texts share word for word, left out of the comparison"
        columns = ("document", "start", "end", "words", "begins")
        yield Table("left-out", title, columns, rows, main=False)
    if messages := [(pool["sample"], name) for pool in pools for name in pool["documents"]]:
        yield Table(
            "pools", "The messages of each sample", ("sample", "document"), messages, main=False
        )
