"""The part of a report that colours each token by its share of the score."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from forensics_core import Block, Heading, Marked, Table, marked
from forensics_plugins.preparation.wording import Gap
from forensics_plugins.tasks.attribute.features import cut_notice, gap_spans, unwrapped, with_gaps

SHADES = (" faint", "", " strong")
"""For the smaller half of a text's shares, those between, and the largest tenth."""


def coloured(entry: Mapping[str, Any], candidate: str, gaps: Sequence[Gap]) -> Iterator[Block]:
    """For one of a method's `shares`."""
    text, shares = entry["text"], np.array(entry["shares"])
    if not shares.any():
        return
    yield Heading("Word by word")
    yield (
        f"Each word and mark adds a little for {candidate} or for the other writers. The darker "
        "the colour, the more it adds. A word that carries the subject counts only for its kind "
        "and its place, such as a noun after “the”. Every text has both colours, and no single "
        f"word settles anything. {cut_notice(entry)}"
    )
    shades = np.searchsorted(np.quantile(np.abs(shares), [0.5, 0.9]), np.abs(shares))
    spans = (
        (start, end, ("for" if share > 0 else "against") + SHADES[shade])
        for start, end, share, shade in zip(
            entry["starts"], entry["ends"], shares, shades, strict=True
        )
        if share
    )
    legend = {"for": f"more like {candidate}", "against": "more like the other writers"}
    yield Marked(with_gaps(marked(unwrapped(text), [*spans, *gap_spans(entry, gaps)])), legend)
    yield Table(
        "",
        "The words and marks that add most",
        ("as the method saw it", "times", "points in all", "speaks for"),
        [
            (t["token"], t["count"], abs(t["share"]), candidate if t["share"] > 0 else "the others")
            for t in entry["totals"]
        ],
        note="The score is the candidate's points less the others'. Where words are hidden, n is "
        "a noun, p a name, v a verb, j an adjective, b an adverb, d a number and w any other word.",
    )
