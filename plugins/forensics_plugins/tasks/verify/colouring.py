"""The part of a report that colours each token by its share of the score."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from forensics_core import Block, Heading, Marked, Table, either, marked

LEGEND = {"for": "more like the known author", "against": "more like the other writers"}
SHADES = (" faint", "", " strong")
"""For the smaller half of a text's shares, those between, and the largest tenth."""


def coloured_texts(found: Mapping[str, Any]) -> list[Block]:
    """For one method's results; nothing if its rule gave no shares."""
    return either("Text", {e["problem"]: list(_blocks(e)) for e in found.get("shares", ())})


def _blocks(entry: Mapping[str, Any]) -> Iterator[Block]:
    text, shares = entry["text"], np.array(entry["shares"])
    if not shares.any():
        return
    yield Heading(f"Each word's share of the score, in {entry['problem']}")
    cut = f" Only the first {len(text):,} characters are shown." * (len(text) < entry["characters"])
    yield (
        "The score is the sum of a share for each word and mark. The darker the colour, the larger "
        "the share. A masked word counts only for its kind and its place, such as a noun after "
        f"“the”. Every text has both colours, and no single word settles anything.{cut}"
    )
    shades = np.searchsorted(np.quantile(np.abs(shares), [0.5, 0.9]), np.abs(shares))
    spans = (
        (start, end, ("for" if share > 0 else "against") + SHADES[shade])
        for start, end, share, shade in zip(
            entry["starts"], entry["ends"], shares, shades, strict=True
        )
        if share
    )
    yield Marked(marked(text, spans), LEGEND)
    yield Table(
        "",
        "The words and marks with the largest shares",
        ("as the method saw it", "times", "share in all", "speaks for"),
        [
            (
                t["token"],
                t["count"],
                t["share"],
                "the known author" if t["share"] > 0 else "the others",
            )
            for t in entry["totals"]
        ],
        note="Where words are masked, n is a noun, p a name, v a verb, j an adjective, b an "
        "adverb, d a number and w any other word.",
    )
