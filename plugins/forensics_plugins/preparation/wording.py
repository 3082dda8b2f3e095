"""What a report says of the passages that were left out, and of the messages that were pooled."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from forensics_core import Block, Fold, Result, count, series

Gap = tuple[int, int]


def prepared(result: Result) -> Iterator[str]:
    """For a finding."""
    left_out, pools = (result.findings.fields.get(key, ()) for key in ("left_out", "pools"))
    if pools:
        sizes = [f"{p['sample']} ({count(len(p['documents']), 'message')})" for p in pools]
        yield (
            f"Messages were joined and judged together, as {series(sizes, 2)}. An answer holds "
            "only if one person wrote them all. They are listed in pools.csv."
        )
    if left_out:
        texts = {place["document"] for passage in left_out for place in passage["places"]}
        yield (
            f"Left out of {count(len(texts), 'text')}: {count(len(left_out), 'passage')} shared "
            "word for word, which would say nothing of style. No count includes them. See "
            "left-out.csv."
        )


def preparation_folds(result: Result) -> Iterator[Block]:
    for table in filter(None, map(result.tables.get, ("pools", "left-out"))):
        yield Fold(table.title, [replace(table, title="")], printed=len(table.rows) <= 30)


def gaps(result: Result) -> dict[str, list[Gap]]:
    """Where passages were left out of each questioned text or sample, as places in its file."""
    left_out, pools = (result.findings.fields.get(key, ()) for key in ("left_out", "pools"))
    found = defaultdict(list)
    for place in (place for passage in left_out for place in passage["places"]):
        found[place["document"]].append((place["start"], place["end"]))
    files = result["provenance"]["files"] if pools and left_out else ()
    offsets = {f["document"]: f["offset"] for f in files if f["corpus"] == "questioned"}
    return found | {
        pool["sample"]: [
            (start + shift, end + shift)
            for name, at in zip(pool["documents"], pool["starts"], strict=True)
            for shift in [at - offsets.get(name, 0)]
            for start, end in found.get(name, ())
        ]
        for pool in pools
    }
