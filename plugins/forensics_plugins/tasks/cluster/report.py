"""The report of `cluster`."""

from collections.abc import Mapping, Sequence
from typing import Any

from forensics_core import (
    Block,
    Figure,
    Fold,
    Result,
    Story,
    Table,
    count,
    either,
    file_name,
    unknown,
)
from forensics_plugins.tasks.cluster import figures as trees
from forensics_plugins.tasks.distances.report import heat_map, labels

LEAVES = 2500
"""About how many leaves are drawn for one method, over all the ways of colouring them."""
TREES = {"ward": "Ward's", "average": "The average-linkage", "nj": "The neighbour-joining"}


def story(result: Result) -> Story:
    methods, names = result["methods"], result["documents"]
    first, found = next(iter(methods.items()))
    columns, colour_by = labels(result, names), result.colour_by
    if colour_by and colour_by not in (*columns, "cluster"):
        raise unknown("column", colour_by, (*columns, "cluster"), "to colour by")
    how = "The number was estimated" if found["estimated"] else "The number was given"
    finding = (
        f"By {first}, the {count(len(names), 'text')} fall into "
        f"{count(found['count'], 'cluster')}. {how}."
    )
    if match := found["agreement"]:
        finding += (
            f" They agree with the authors' labels at an adjusted Rand index of "
            f"{match['adjusted_rand']:.2f}, where 0 is chance and 1 a perfect match."
        )
    rows = [
        (name, m["count"], m["silhouette"], (m["agreement"] or {}).get("adjusted_rand"))
        for name, m in methods.items()
    ]
    compared = Table("", "", ("method", "clusters", "silhouette", "adjusted Rand"), rows)
    tested = (
        f"Each text was resampled {found['replicates']} times. A branch's support is the share of "
        "those trees that have it. Labels played no part in any tree."
        if found["replicates"]
        else "The branches were not tested by resampling. Labels played no part in any tree."
    )
    return Story(
        "Which texts belong together?",
        [finding, result.tables[f"clusters/{file_name(first)}"]],
        [
            "Any texts can be made into a tree. Trust a branch only as far as its support goes.",
            "Texts also group by topic, genre, date and edition, so a cluster need not be "
            "one author's.",
        ],
        either("Method", {name: _pictures(result, name, columns, colour_by) for name in methods}),
        [compared] if len(methods) > 1 else [],
        [tested],
    )


def _pictures(
    result: Result, method: str, columns: Mapping[str, list[str]], colour_by: str | None
) -> list[Block]:
    found, names = result["methods"][method], result["documents"]
    digits = len(str(found["count"]))
    clusters = [f"cluster {found['clusters'][name]:0{digits}}" for name in names]
    # A column that has another value for every text, such as a title, colours nothing.
    useful = {k: v for k, v in columns.items() if k == colour_by or 1 < len(set(v)) < len(v)}
    ways = sorted({**useful, "cluster": clusters}.items(), key=lambda way: way[0] != colour_by)
    short = _without_shared_ends(names)
    options = {
        column: _coloured(f"{file_name(method)}-{file_name(column)}", found, short, column, values)
        for column, values in ways[: min(max(LEAVES // len(names), 1), 6)]
    }
    blocks = either("Colour by", options)
    if found["consensus"]:
        caption = "Only the branches that most of the resampled trees have."
        picture = trees.dendrogram(found["consensus"], short, ways[0][1])
        consensus = Figure(f"consensus-{file_name(method)}", caption, picture)
        blocks.append(Fold("The consensus tree", [consensus]))
    members = result.tables[f"members/{file_name(method)}"]
    distances = heat_map(result, method, found["tree"]["order"], clusters)
    return [*blocks, Fold("The distances", [distances]), Fold("Each text's cluster", [members])]


def _coloured(
    name: str, found: Mapping[str, Any], names: Sequence[str], column: str, values: Sequence[str]
) -> list[Block]:
    numbers = " Numbers are support in percent, where it is 50 or more." * bool(found["replicates"])
    return [
        Figure(
            f"map-{name}",
            f"A map of the texts, marked by {column}. It keeps {sum(found['map']['shares']):.0%} "
            "of the variation, so texts that look close here may not be.",
            trees.plane(found["map"]["points"], names, values),
        ),
        Figure(
            f"tree-{name}",
            f"{TREES[found['tree']['kind']]} tree, marked by {column}.{numbers}",
            trees.dendrogram(found["tree"], names, values),
        ),
    ]


def _without_shared_ends(names: Sequence[str]) -> list[str]:
    """An extension that every name has tells none apart."""
    ending = "." + names[0].rpartition(".")[2]
    shared = all(name.endswith(ending) for name in names)
    return [name.removesuffix(ending) if shared else name for name in names]
