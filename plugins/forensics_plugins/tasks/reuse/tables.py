"""The tables of `reuse`."""

from collections.abc import Iterator

from forensics_core import Result, Table
from forensics_plugins.tasks.reuse import stored
from forensics_plugins.tasks.reuse.wording import DISGUISES

_SHOWN_TEXT = 40  # Characters of a passage in a table.


def tables(result: Result) -> Iterator[Table]:
    yield passages(result)
    columns = ("document", "words", "copied_share", "boilerplate_share", "main_source")
    counts = ("author", "copied_words", "quoted_words", "reference_words", "similar_words")
    more = (*counts, "same_author_words", "ignored_words")
    rows = [
        (
            *(document[column] for column in columns[:-1]),
            "; ".join(document["main_sources"]) or None,
            *(document[column] for column in more),
        )
        for document in stored.documents(result)
    ]
    yield Table(
        "documents",
        "Copied shares",
        (*columns, *more),
        rows,
        note=result["search"]["summary"],
        brief=("document", "words", "copied_share", "main_source"),
    )
    yield from sharing(result)


def passages(result: Result) -> Table:
    ranked = sorted(
        stored.passages(result), key=lambda p: (p["kind"] != "copied", -p["matched_words"])
    )
    columns = (
        *("document", "start", "end", "source", "source_start", "source_end"),
        *("words", "matched_words", "verbatim", "boilerplate"),
    )
    rows = [(*(p[c] for c in columns), _opening(p["text"]), p["kind"]) for p in ranked]
    title = "Shared passages, longest first"
    return Table("passages", title, (*columns, "begins", "kind"), rows, main=False)


def sharing(result: Result) -> Iterator[Table]:
    """Groups, pairs and disguises, where there are any."""
    if groups := stored.records(result, "groups"):
        rows = [
            (len(g["authors"]), "; ".join(g["authors"]), g["words"], g["source"]) for g in groups
        ]
        columns = ("size", "members", "most words between two", "also in the source")
        yield Table("groups", "Groups that share text", columns, rows, main=False)
    if pairs := stored.records(result, "pairs"):
        listed = [(*pair["authors"], pair["words"]) for pair in pairs]
        yield Table(
            "pairs", "Pairs that share text", ("one", "other", "shared words"), listed, main=False
        )
    if disguises := stored.records(result, "disguises"):
        found = [(d["document"], DISGUISES[d["kind"]], d["count"]) for d in disguises]
        yield Table(
            "disguises", "Possible disguises", ("document", "kind", "places"), found, main=False
        )


def _opening(text: str) -> str:
    words = " ".join(text[: 4 * _SHOWN_TEXT].split())
    return f"{words[:_SHOWN_TEXT]}…" if len(words) > _SHOWN_TEXT else words
