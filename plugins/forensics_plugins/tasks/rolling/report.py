"""The report of `rolling`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from forensics_core import (
    Block,
    Canvas,
    Figure,
    Fold,
    Points,
    Result,
    Story,
    count,
    drawing,
    either,
    file_name,
)
from forensics_plugins.tasks.rolling.tables import finding

DRAWN, LINES = 12, 6
"""Texts that are drawn, and authors in one picture."""
DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (2, 1)))
Entry = Mapping[str, Any]


def story(result: Result) -> Story:
    methods, tables = result["methods"], result.tables
    first, found = next(iter(methods.items()))
    sentences = [finding(verdict, found) for verdict in found["verdicts"]]
    opening: list[Block] = [*sentences]
    if len(sentences) > 1:
        opening = [f"{count(len(sentences), 'text')} were read by {first}.", Points(sentences[:30])]
    rivals = [
        f"{name}: {finding(verdict, each)}"
        for name, each in methods.items()
        for verdict in each["verdicts"][:DRAWN]
    ]
    return Story(
        "Does the author change within the text?",
        [*opening, replace(tables[f"stretches/{file_name(first)}"], note="")],
        [
            "A change is placed only to within a window, and a passage much shorter than a window "
            "goes unseen.",
            "A change of narrator, genre or subject can look like a change of author.",
        ],
        either("Method", {name: list(_evidence(result, name)) for name in methods}),
        [Points(rivals)] if len(methods) > 1 else [],
    )


def _evidence(result: Result, method: str) -> Iterator[Block]:
    found, stem = result["methods"][method], file_name(method)
    for number, text in enumerate(result["texts"][:DRAWN], 1):
        own = {
            key: [entry for entry in found[key] if entry["document"] == text["document"]]
            for key in ("segments", "stretches")
        }
        lines = _lines(own["segments"], known="authors" in found)
        if lines:
            yield Figure(
                f"rolling-{stem}-{number}",
                f"{text['document']}, in windows of {text['window']:,} words. The band names each "
                "stretch, and dotted lines mark the changes.",
                _picture(own["segments"], own["stretches"], lines),
            )
    for name in (f"like-copied/{stem}", f"segments/{stem}"):
        if table := result.tables.get(name):
            yield table if table.main else Fold(table.title, [table], printed=False)


def _lines(segments: Sequence[Entry], *, known: bool) -> dict[str, list[Any]]:
    if known:
        leads = Counter(segment["best"] for segment in segments)
        leads.update({name: 0 for segment in segments for name in list(segment["scores"])[:2]})
        names = [name for name, _ in leads.most_common(LINES)]
        return {name: [s["scores"].get(name) for s in segments] for name in names}
    keys = {"unlike the rest": "strangeness", "like the marked parts": "likeness"}
    lines = {name: [segment.get(key) for segment in segments] for name, key in keys.items()}
    return {name: line for name, line in lines.items() if set(line) - {None}}


def _picture(
    segments: Sequence[Entry], stretches: Sequence[Entry], lines: Mapping[str, Any]
) -> str:
    styles: list[tuple[str, dict[str, Any]]] = [
        (name, {"color": colour, "linestyle": dashes})
        for name, colour, dashes in zip(lines, drawing.COLOURS, DASHES, strict=False)
    ]
    canvas, end = Canvas(200, legend=styles, right=24), max(stretches[-1]["word_end"], 1)
    middles = [(segment["word_start"] + segment["word_end"]) / 2 for segment in segments]
    for name, style in styles:
        values = np.array(lines[name], np.float64)
        canvas.axes.plot(middles, values, marker="." if len(middles) < 30 else "", **style)
    low, high = canvas.axes.get_ylim()
    canvas.axes.set(xlim=(0, end), ylim=(low, high + 0.14 * (high - low)), ylabel="score")
    band = canvas.axes.get_xaxis_transform()
    for at, stretch in enumerate(stretches):
        start, stop = stretch["word_start"], stretch["word_end"]
        name = (
            f"voice {stretch['cluster']}" if "cluster" in stretch else stretch["author"] or "no one"
        )
        canvas.axes.axvspan(
            start, stop, 0.91, 1, color=(drawing.FAINT, "#eef0f3")[at % 2], linewidth=0
        )
        if (cells := int(50 * (stop - start) / end)) >= 4:
            canvas.axes.text(
                (start + stop) / 2,
                0.955,
                drawing.label(name, cells),
                transform=band,
                ha="center",
                va="center",
            )
    changes = [stretch["word_start"] for stretch in stretches[1:]]
    canvas.axes.vlines(changes, 0, 1, drawing.INK, ":", transform=band, linewidth=0.8)
    canvas.axes.locator_params(nbins=5)
    canvas.axes.xaxis.set_major_formatter("{x:,.0f}")
    canvas.axes.set_xlabel("words from the start")
    return canvas.svg()
