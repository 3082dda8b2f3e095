"""The report of `cluster`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from forensics_core import (
    Block,
    Figure,
    Fold,
    Later,
    Result,
    Story,
    Table,
    count,
    either,
    file_name,
    listing,
    series,
    unknown,
)
from forensics_plugins.tasks.cluster import figures
from forensics_plugins.tasks.cluster.dendrogram import dendrogram
from forensics_plugins.tasks.cluster.tables import STABLE
from forensics_plugins.tasks.distances.report import heat_map, labels, too_long

LEAVES, WAYS, METHODS = 2500, 6, 6
"""About how many leaves are drawn in all, and the most colourings and methods."""
TREES = {"ward": "Ward's", "average": "The average-linkage", "nj": "The neighbour-joining"}
LIMITS = (
    "Any texts can be made into a tree. Trust a branch only as far as its support goes.",
    "Texts also group by topic, genre, date and edition, so a cluster need not be one author's.",
)


def story(result: Result) -> Story:
    methods, names = result["methods"], result["documents"]
    first, found = next(iter(methods.items()))
    columns, colour_by = labels(result, names), result.colour_by
    if colour_by and colour_by not in (*columns, "cluster"):
        raise unknown("column", colour_by, (*columns, "cluster"), "to colour by")
    finding: list[Block] = [" ".join(_finding(result, first)), _firmness(found)]
    clusters, mixed = (
        result.tables[f"{name}/{file_name(first)}"] for name in ("clusters", "mixed")
    )
    finding += [_plainly(clusters, found), *[mixed] * bool(mixed.rows)]
    finding += [result.tables["comparison"]] if len(methods) > 1 else []
    tested = (
        f"The tree was grown again {found['replicates']} times, each time from a random half of "
        "each text. A branch's support is the share of those trees that have it."
        if found["replicates"]
        else "The branches were not tested by resampling."
    )
    validation: list[Block] = [f"{tested} Labels played no part in any tree.", clusters]
    evidence = [Later(lambda: _evidence(result, columns))]
    return Story("Which texts belong together?", finding, LIMITS, evidence, [], validation)


def _evidence(result: Result, columns: Mapping[str, list[str]]) -> list[Block]:
    methods, names, colour_by = result["methods"], result["documents"], result.colour_by
    drawn = list(methods)[:METHODS]
    pictures = {m: _pictures(result, m, columns, len(drawn)) for m in drawn}
    evidence = either("Method", pictures, printed=False)
    if len(methods) > METHODS:
        evidence.append(
            f"Only the first {METHODS} of the {len(methods)} methods are drawn. The results' "
            "folders trees and members have them all."
        )
    if agreed := result.data.get("consensus"):
        caption = f"The branches that more than half of the {len(methods)} methods' trees have."
        marks = columns.get(colour_by or "author") or ["text"] * len(names)
        evidence.insert(0, dendrogram("consensus", caption, agreed, _plain(names), marks))
    return evidence


def _finding(result: Result, method: str) -> Iterator[str]:
    found, texts = result["methods"][method], count(len(result["documents"]), "text")
    how = "as far as that can be estimated" if found["estimated"] else "the number asked for"
    clusters = count(found["count"], "cluster")
    yield f"By the method {method}, the {texts} fall into {clusters}, {how}."
    if found["agreement"]:
        rows = [
            row for row in result.tables[f"mixed/{file_name(method)}"].records() if row["author"]
        ]
        if rows:
            named = ", ".join(f"{r['document']} (with {r['sits with']})" for r in rows[:3])
            named += f", and {len(rows) - 3:,} more in the table below" * (len(rows) > 3)
            verb = "sits" if len(rows) == 1 else "sit"
            yield f"{count(len(rows), 'text')} {verb} with another author: {named}."
        else:
            yield "Every labelled text is in a cluster where its own author has the most texts."
        pairs = set(zip(result["labels"], found["clusters"].values(), strict=True))
        spread = Counter(label for label, _ in pairs if label)
        if split := sorted(label for label, clusters in spread.items() if clusters > 1):
            yield f"The texts of {series(split)} are spread over more than one cluster."


def _firmness(found: Mapping[str, Any]) -> str:
    if not found["replicates"]:
        return "The clusters were not tested, so how far they can be trusted is unknown."
    loose = sum(g["stability"] is not None and g["stability"] < STABLE for g in found["groups"])
    outcome = (
        f"Do not rely on {loose} of the clusters: they broke up." if loose else "The clusters held."
    )
    return (
        f"How firm is that? The texts were grouped {found['replicates']} more times, each time "
        "from "
        f"a random half of their words. {outcome}"
    )


def _plainly(clusters: Table, found: Mapping[str, Any]) -> Table:
    """The table of clusters without the experts' figures."""
    rows = [
        (
            row["cluster"],
            row["texts"],
            row["holds"],
            None if group["stability"] is None else group["stability"] >= STABLE,
        )
        for row, group in zip(clusters.records(), found["groups"], strict=True)
    ]
    note = f"Every text is listed in {clusters.name.replace('clusters', 'members', 1)}.csv."
    if agreement := found["agreement"]:
        note += (
            " Match with the authors' names: adjusted Rand index "
            f"{agreement['adjusted_rand']:.2f}, "
            "where 0 is chance and 1 is perfect."
        )
    return Table(
        clusters.name, clusters.title, ("cluster", "texts", "holds", "firm"), rows, note=note
    )


def _pictures(
    result: Result, method: str, columns: Mapping[str, list[str]], methods: int
) -> list[Block]:
    found, names, stem = result["methods"][method], result["documents"], file_name(method)
    digits, colour_by = len(str(found["count"])), result.colour_by
    clusters = [f"cluster {found['clusters'][name]:0{digits}}" for name in names]
    # A column that has another value for every text, such as a title, colours nothing.
    useful = {k: v for k, v in columns.items() if k == colour_by or 1 < len(set(v)) < len(v)}
    ways = sorted({**useful, "cluster": clusters}.items(), key=lambda way: way[0] != colour_by)
    most = min(max(LEAVES // (len(names) * methods), 1), WAYS)
    whole = short = _plain(names)
    if too_long(whole):  # Only the tree has room for them, so it is the other pictures' key.
        places = {text: place for place, text in enumerate(found["tree"]["order"], 1)}
        short = [str(places[text]) for text in range(len(names))]
        whole = [f"({place}) {name}" for place, name in zip(short, whole, strict=True)]
    options = {
        column: _coloured(f"{stem}-{file_name(column)}", found, whole, short, column, values)
        for column, values in ways[:most]
    }
    blocks = either("Colour by", options, printed=False)
    if others := [column for column, _ in ways[most:]]:
        blocks.append(f"To colour by {listing(others)}, run forensics report with --colour-by.")
    if found.get("pca"):
        pictures = _components(stem, found["pca"], short, ways[0][1])
        blocks.append(Fold("Principal components, and the features behind them", pictures))
    if found["consensus"]:
        caption = "Only the branches that most of the resampled trees have."
        tree = dendrogram(f"consensus-{stem}", caption, found["consensus"], whole, ways[0][1])
        blocks.append(Fold("The consensus tree", [tree]))
    distances = heat_map(result, method, found["tree"]["order"], clusters)
    members = result.tables[f"members/{stem}"]
    return [*blocks, Fold("The distances", distances), Fold("Each text's cluster", [members])]


def _coloured(
    name: str,
    found: Mapping[str, Any],
    whole: Sequence[str],
    short: Sequence[str],
    column: str,
    values: Sequence[str],
) -> list[Block]:
    marked = f"marked by {column}.{figures.lumped(values)}"
    tree = f"{TREES[found['tree']['kind']]} tree, {marked} Texts that join further right are "
    numbers = " The numbers are the texts' numbers in the tree." * (short is not whole)
    plane = (
        f"A map of the texts, {marked} It keeps {sum(found['map']['shares']):.0%} of the "
        f"variation, so texts that look close here may not be.{numbers}"
    )
    return [
        dendrogram(f"tree-{name}", f"{tree}more alike.", found["tree"], whole, values),
        figures.plane(f"map-{name}", plane, found["map"]["points"], short, values, "members"),
    ]


def _components(
    stem: str, pca: Mapping[str, Any], names: Sequence[str], values: Sequence[str]
) -> list[Block]:
    across, up = pca["shares"]
    texts = (
        f"The two directions in which the texts' features vary most. The first, across, holds "
        f"{across:.0%} of the variation, and the second, upward, {up:.0%}."
    )
    blocks: list[Block] = [
        figures.plane(f"pca-{stem}", texts, pca["points"], names, values, "components")
    ]
    for axis, ends in enumerate((("right", "left"), ("top", "bottom"))):
        caption = (
            f"The strongest loadings on component {axis + 1}. Features above 0 are commoner in "
            f"texts at the {ends[0]}, and those below 0 at the {ends[1]}. The results' folder "
            f"loadings has all {len(pca['features']):,}."
        )
        picture = figures.loadings(pca["features"], [pair[axis] for pair in pca["loadings"]])
        blocks.append(Figure(f"loadings-{axis + 1}-{stem}", caption, picture))
    return blocks


def _plain(names: Sequence[str]) -> list[str]:
    """An extension that every name has tells none apart."""
    ending = "." + names[0].rpartition(".")[2]
    shared = all(name.endswith(ending) for name in names)
    return [name.removesuffix(ending) if shared else name for name in names]
