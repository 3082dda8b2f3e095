"""The report of `reuse`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from forensics_core import Block, Figure, Fold, Later, Points, Result, Story, Table, count, either
from forensics_plugins.tasks.reuse import figures, stored, wording
from forensics_plugins.tasks.reuse.evidence import LEGEND, Evidence, is_crowded
from forensics_plugins.tasks.reuse.stored import Record
from forensics_plugins.tasks.reuse.wording import label, named, percent

DRAWN = 25
"""Texts in the picture."""
LISTED = 6
"""Groups, and rows of shares, in the finding."""
_SET_ASIDE = (
    (
        ["boilerplate_words"],
        0,
        "Stock wording that many sources hold was not counted, in {}. "
        "Read it: it may be a much-copied passage.",
    ),
    (
        ["quoted_words", "reference_words"],
        1 / 3,
        "Shared quotations and references, which were not counted, are over a third of {}.",
    ),
    (
        ["same_author_words"],
        0,
        "Passages shared between one writer's own files were not counted: {}.",
    ),
)
"""Counts of words, the share of a text past which the finding mentions them, and how."""
_WHOLE_PASSAGES = "These results are from version 0.1, whose shares count every word of a passage."


def story(result: Result) -> Story:
    documents = stored.documents(result)
    authors = {p["source"]: p["source_author"] for p in stored.passages(result)}
    return Story(
        "What was copied from where?",
        list(_finding(result, documents, authors)),
        wording.LIMITS,
        [Later(lambda: _evidence(result, documents, authors))],
    )


def _evidence(
    result: Result, documents: Sequence[Record], authors: Mapping[str, str | None]
) -> list[Block]:
    passages, disguises = stored.by_document(result), stored.records(result, "disguises")
    disguised = {disguise["document"] for disguise in disguises}
    shown = [d for d in documents if d["document"] in passages or d["document"] in disguised]
    drawing = Evidence(
        lambda passage: label(passage["source"], passage["source_author"]),
        is_crowded(stored.passages(result)),
    )
    panels = {
        f"{_name(d)}: {percent(d['copied_share'] or 0)}": drawing.of(
            d, passages[d["document"]], [x for x in disguises if x["document"] == d["document"]]
        )
        for d in shown
    }
    evidence: list[Block] = []
    if len(panels) == 1:
        evidence.append(f"The passages of {_name(shown[0])} follow. {LEGEND}")
    elif panels:
        evidence.append(f"Choose a text to read its passages in their order. {LEGEND}")
    return [
        *evidence,
        *either("Text", panels),
        *_coverage(result, shown, passages),
        Fold("The share of every text", [_shares(documents, authors)], open=len(documents) <= 30),
        *sharing_tables(result),
    ]


def points(result: Result, names: Mapping[str, str]) -> list[str]:
    """Groups, disguises and what was set aside, in sentences that use these `names`."""
    groups, documents = stored.records(result, "groups"), stored.documents(result)
    listed = [g for at, g in enumerate(groups) if at < LISTED or g["widespread"]]
    found = list(map(wording.group_sentence, listed))
    if rest := len(groups) - len(listed):
        found.append(f"The table of groups has {rest:,} more.")
    found += wording.disguise_sentences(stored.records(result, "disguises"), names)
    for fields, share, sentence in _SET_ASIDE:
        some = [d for d in documents if sum(d[f] for f in fields) > share * d["words"]]
        if some:
            found.append(
                sentence.format(named(list(dict.fromkeys(names[d["document"]] for d in some))))
            )
    return found


def first_rows(table: Table, things: str) -> Table:
    """For the finding. The whole table follows among the evidence."""
    note = f"The first {LISTED} of {len(table.rows):,} {things}. All are in {table.name}.csv."
    return replace(
        table, title="", rows=table.rows[:LISTED], note=note * (len(table.rows) > LISTED)
    )


def sharing_tables(result: Result) -> Iterator[Block]:
    for name in ("groups", "pairs", "disguises"):
        if table := result.tables.get(name):
            yield Fold(
                f"{table.title}: {len(table.rows):,}",
                [replace(table, title="")],
                open=name == "groups",
            )


def _name(document: Record) -> str:
    return label(document["document"], document["author"])


def _sources(authors: Mapping[str, str | None], document: Record) -> list[str]:
    return [label(source, authors[source]) for source in document["main_sources"]]


def _finding(
    result: Result, documents: Sequence[Record], authors: Mapping[str, str | None]
) -> Iterator[Block]:
    copied, search = [d for d in documents if d["copied_words"]], result["search"]
    whom = "each other" if search["scope"] == "each-other" else "the sources"
    if not copied:
        but = ", but for what is shown apart below" * bool(stored.passages(result))
        texts = _name(documents[0]) if len(documents) == 1 else "the questioned texts"
        where = (
            "among the questioned texts" if whom == "each other" else f"between {texts} and {whom}"
        )
        yield f"No shared passage was found {where}{but}."
    else:
        verb = "share" if len(copied) > 1 else "shares"
        many = f"{len(copied):,} of {count(len(documents), 'text')} {verb} passages with {whom}. "
        yield many * (len(documents) > 1) + wording.most_shared(
            copied, _name, partial(_sources, authors)
        )
    if found := points(result, {document["document"]: _name(document) for document in documents}):
        yield Points(found)
    if len(copied) > 1:
        yield first_rows(_shares(copied, authors), "texts")
    if copied:
        counted = wording.COUNTED if stored.counts_matches(result) else _WHOLE_PASSAGES
        yield f"{counted} {wording.CHANCE}"
    apart = search["scope"] == "sources" and len(documents) > 1
    yield (
        search["summary"]
        + " To compare the questioned texts with each other, leave out the sources." * apart
    )


def _shares(documents: Sequence[Record], authors: Mapping[str, str | None]) -> Table:
    rows = [
        (
            _name(d),
            d["words"],
            d["copied_words"],
            None if d["copied_share"] is None else percent(d["copied_share"]),
            named(_sources(authors, d)) or None,
        )
        for d in documents
    ]
    return Table("documents", "", ("text", "words", "shared words", "share", "chiefly with"), rows)


def _coverage(
    result: Result, documents: Sequence[Record], passages: Mapping[str, Sequence[Record]]
) -> Iterator[Figure]:
    files = {f["document"]: f for f in result["provenance"]["files"] if f["corpus"] == "questioned"}
    names, rows = [d["document"] for d in documents if passages[d["document"]]], []
    for name in names[:DRAWN]:
        offset = files[name]["offset"]
        spans = [
            (p["start"] - offset, p["end"] - offset, p["kind"] != "copied") for p in passages[name]
        ]
        rows.append((name, files[name]["characters"], spans))
    caption = "Where the passages lie in each text, from the highest share down."
    if len(names) > DRAWN:
        caption += f" These are the first {DRAWN} of {len(names):,}; the menu above has them all."
    if rows:
        yield Figure("passages", caption, figures.coverage(rows))
