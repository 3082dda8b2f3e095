"""Which passages do the questioned texts share with the sources, or with each other?"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Unpack

from pydantic import Field

from forensics_core.corpus import Source
from forensics_core.documents import Document
from forensics_core.errors import InputError
from forensics_core.names import count, listing
from forensics_core.runner.case import Case
from forensics_core.runner.results import Findings, Result
from forensics_core.runner.running import Options, call
from forensics_core.runner.taskfile import Count, Task
from forensics_core.runtime import warn
from forensics_core.tables import Table
from forensics_plugins.tasks.reuse.pairs import Pairs, read_pairs
from forensics_plugins.tasks.reuse.passages import Pair, Passage, Search, Share, Shared
from forensics_plugins.tasks.reuse.seeds import MOST_PLACES

STORED_TEXT = 20_000
"""Characters of a passage that are stored with it."""
STORED_BOILERPLATE = 300
_SHOWN_TEXT = 40  # Characters of a passage in a table.


class Settings(Task):
    needs = ("questioned",)
    accepts = ("sources", "pairs")

    min_words: Annotated[int, Field(ge=5, le=1_000_000, strict=True)] = 15
    # A search is sure to reach only so many holders of one passage, the text itself among them.
    boilerplate_sources: Annotated[int, Field(ge=0, lt=MOST_PLACES, strict=True)] = 5
    shortlist: Count | Literal["all"] | None = None


def reuse(
    questioned: Source,
    sources: Source | None = None,
    *,
    pairs: Pairs | None = None,
    min_words: int | None = None,
    boilerplate_sources: int | None = None,
    shortlist: int | Literal["all"] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find copied and reworded passages; see `result["passages"]` and `result["documents"]`."""
    corpus = {"questioned": questioned, "sources": sources, "pairs": pairs}
    keys = {"min_words": min_words, "boilerplate_sources": boilerplate_sources}
    return call("reuse", corpus, options, shortlist=shortlist, **keys)


def run(case: Case[Settings]) -> Findings:
    shortlist = "all" if "pairs" in case.task.corpus else case.task.shortlist
    if narrowing := case.narrowing("sources", shortlist):
        return narrowing.reuse(compare)
    questioned = case.documents("questioned")
    sources = case.documents("sources") if "sources" in case.task.corpus else None
    return compare(case, questioned, sources)


def compare(
    case: Case[Settings], questioned: Sequence[Document], sources: Sequence[Document] | None
) -> Findings:
    """The task's findings for texts that are already read."""
    task, method, others = case.task, case.methods[0], questioned if sources is None else sources
    if len(case.methods) > 1:
        warn("methods", f"The task 'reuse' takes one method, and used '{method.name}'.")
    itself = _same_files(task, questioned, sources)
    pairs = None
    if "pairs" in task.corpus:
        names = ([document.name for document in some] for some in (questioned, others))
        listed, file = read_pairs(task.corpus["pairs"], *names)
        pairs, case.read["pairs"] = [pair for pair in listed if pair not in itself], [file]
    searched = _sources_searched(len(questioned), len(others), pairs, itself)
    if not any(searched):
        raise InputError(
            f"There is nothing to compare '{questioned[0].name}' with but itself. "
            "Give other texts as `sources`, or several as `questioned`."
        )
    search = Search(case.pipeline, method.views[0], task.min_words, task.boilerplate_sources)
    shared = search.run(questioned, sources, pairs=pairs, excluded=itself)
    used = range(len(others)) if pairs is None else {source for _, source in pairs}
    _warn(shared, searched, [] if sources is None else sources, task.min_words)
    account = {
        "scope": "pairs" if pairs else "each-other" if sources is None else "sources",
        "questioned": sum(map(bool, searched)),
        "sources": len(used),
        "source_words": sum(shared.source_words[source] for source in used),
        "pairs": sum(searched),
        "min_words": task.min_words,
        "boilerplate_sources": task.boilerplate_sources,
        "tokenizer": search.view.tokenizer.name,
        "normalizers": [spec.name for spec in search.normalizers],
    }
    return Findings(
        {
            "search": {**account, "summary": _summary(account, shared.passages)},
            "documents": list(map(_document, shared.shares, searched)),
            "passages": list(map(_passage, shared.passages)),
        }
    )


def tables(result: Result) -> Iterator[Table]:
    passages = sorted(result["passages"], key=lambda p: (p["boilerplate"], -p["matched_words"]))
    documents = sorted(result["documents"], key=lambda d: -(d["copied_share"] or 0))
    columns: Sequence[str] = (
        *("document", "start", "end", "source", "source_start", "source_end"),
        *("words", "matched_words", "verbatim", "boilerplate"),
    )
    rows = [(*(p[c] for c in columns), _opening(p["text"])) for p in passages]
    title = "Shared passages, longest first"
    stock = ["boilerplate"] * any(p["boilerplate"] for p in passages)
    brief = ("document", "source", "words", "verbatim", *stock, "begins")
    yield Table("passages", title, (*columns, "begins"), rows, main=bool(rows), brief=brief)
    columns = ("document", "words", "copied_share", "boilerplate_share", "main_source")
    rows = [tuple(document[column] for column in columns) for document in documents]
    yield Table("documents", "Copied shares", columns, rows, note=result["search"]["summary"])


def _opening(text: str) -> str:
    return " ".join(text[: 4 * _SHOWN_TEXT].split())[:_SHOWN_TEXT]


def _same_files(
    task: Settings, questioned: Sequence[Document], sources: Sequence[Document] | None
) -> set[Pair]:
    """The pairs of a file with itself, as when `questioned` lies within `sources`."""
    if sources is None:
        return {(text, text) for text in range(len(questioned))}
    roots = task.corpus["questioned"], task.corpus.get("sources")
    if not all(isinstance(root, str | os.PathLike) for root in roots):
        return set()
    places = {path: at for at, path in enumerate(_paths(roots[1], sources))}
    paths = enumerate(_paths(roots[0], questioned))
    return {(text, places[path]) for text, path in paths if path in places}


def _paths(given: Any, documents: Sequence[Document]) -> list[str]:
    root = os.path.realpath(os.path.expanduser(given))
    if os.path.isfile(root) and [d.name for d in documents] == [os.path.basename(given)]:
        return [root]
    folder = os.path.dirname(root) if os.path.isfile(root) else root
    files = [os.path.normpath(os.path.join(folder, document.name)) for document in documents]
    # A manifest names files beside it; the texts within a table or a zip are no files.
    return [
        file if folder == root or os.path.isfile(file) else os.path.join(root, document.name)
        for file, document in zip(files, documents, strict=True)
    ]


def _sources_searched(
    texts: int, sources: int, pairs: Sequence[Pair] | None, itself: set[Pair]
) -> list[int]:
    counts = Counter(text for text, _ in (itself if pairs is None else pairs))
    return [sources - counts[text] if pairs is None else counts[text] for text in range(texts)]


def _document(share: Share, searched: int) -> dict[str, Any]:
    """A share of nothing searched is unknown, not zero."""
    words = share.words if searched else 0
    return {
        **vars(share),
        "copied_share": share.copied_words / words if words else None,
        "boilerplate_share": share.boilerplate_words / words if words else None,
        "sources_searched": searched,
    }


def _passage(passage: Passage) -> dict[str, Any]:
    most = STORED_BOILERPLATE if passage.boilerplate else STORED_TEXT
    return {**vars(passage), "text": passage.text[:most], "source_text": passage.source_text[:most]}


def _summary(account: dict[str, Any], passages: Sequence[Passage]) -> str:
    stock = sum(passage.boilerplate for passage in passages)
    found = f"Found {count(len(passages), 'passage')}" if passages else "Found no shared passage"
    if stock:
        found += f" ({stock:,} of them boilerplate, which the copied shares leave out)"
    size = count(account["source_words"], "word")
    sources = f"{count(account['sources'], 'source')} ({size} in all)"
    against = {
        "sources": sources,
        "pairs": f"{sources}, in {count(account['pairs'], 'listed pair')},",
        "each-other": "each other",
    }[account["scope"]]
    return (
        f"{found}. Searched {count(account['questioned'], 'questioned text')} against {against} "
        f"for passages with at least {account['min_words']} words in common, verbatim or reworded. "
        "Other sources, translations and free paraphrases are beyond this search."
    )


def _warn(shared: Shared, searched: list[int], sources: Sequence[Document], least: int) -> None:
    shares = shared.shares
    short = [share.document for share in shares if share.words < least]
    short += [
        d.name for d, words in zip(sources, shared.source_words, strict=False) if words < least
    ]
    unpaired = [share.document for share, count in zip(shares, searched, strict=True) if not count]
    stock = [share.document for share in shares if 3 * share.boilerplate_words > share.words]
    crowded = sorted({p.document for p in shared.passages if p.holders >= MOST_PLACES - 1})
    for kind, names, message in (
        ("short", short, f"Under {least} words (`min_words`), so too short to hold a passage"),
        ("unpaired", unpaired, "Compared with no source, so their copied share is unknown"),
        (
            "boilerplate",
            stock,
            "Over a third of these texts is held by many sources, and was set aside as "
            "boilerplate. Read it: to count it as copied, set boilerplate_sources = 0",
        ),
        (
            "many-holders",
            crowded,
            f"A passage of these texts has some {MOST_PLACES} holders, and more may be unlisted",
        ),
    ):
        if names:
            warn(kind, f"{message}: {listing(names)}.", names)
