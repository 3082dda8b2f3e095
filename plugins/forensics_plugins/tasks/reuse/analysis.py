"""Which passages do the questioned texts share with the sources, or with each other?"""

import os
from collections import Counter
from collections.abc import Sequence
from typing import Any

from forensics_core import Case, Document, Findings, InputError, count, listing, warn
from forensics_plugins.tasks.reuse import Settings
from forensics_plugins.tasks.reuse.pairs import read_pairs
from forensics_plugins.tasks.reuse.passages import Pair, Passage, Search, Share, Shared
from forensics_plugins.tasks.reuse.seeds import MOST_PLACES

STORED_TEXT = 20_000
"""Characters of a passage that are stored with it."""
STORED_BOILERPLATE = 300


def run(case: Case[Settings]) -> Findings:
    shortlist = "all" if "pairs" in case.settings.corpus else case.settings.shortlist
    shortlister, questioned = case.shortlister("sources", shortlist), case.documents("questioned")
    if shortlister:
        case.read["sources"] = shortlister.sources(questioned)
        findings = compare(case, questioned, case.read["sources"])
        return Findings({**findings.fields, "index": shortlister.account})
    sources = case.documents("sources") if "sources" in case.settings.corpus else None
    return compare(case, questioned, sources)


def compare(
    case: Case[Settings], questioned: Sequence[Document], sources: Sequence[Document] | None
) -> Findings:
    """The task's findings for texts that are already read."""
    settings, method, others = (
        case.settings,
        case.methods[0],
        questioned if sources is None else sources,
    )
    if len(case.methods) > 1:
        warn("methods", f"The task 'reuse' takes one method, and used '{method.name}'.")
    itself = _same_files(settings, questioned, sources)
    pairs = None
    if "pairs" in settings.corpus:
        names = ([document.name for document in some] for some in (questioned, others))
        listed, file = read_pairs(settings.corpus["pairs"], *names, skip=settings.skip_unreadable)
        pairs, case.read["pairs"] = [pair for pair in listed if pair not in itself], [file]
    searched = _sources_searched(len(questioned), len(others), pairs, itself)
    if not any(searched):
        raise InputError(
            f"There is nothing to compare '{questioned[0].name}' with but itself. "
            "Give other texts as `sources`, or several as `questioned`."
        )
    search = Search(
        case.pipeline, method.views[0], settings.min_words, settings.boilerplate_sources
    )
    shared = search.run(questioned, sources, pairs=pairs, excluded=itself)
    used = range(len(others)) if pairs is None else {source for _, source in pairs}
    _warn(shared, searched, [] if sources is None else sources, settings.min_words)
    account = {
        "scope": "pairs" if pairs else "each-other" if sources is None else "sources",
        "questioned": sum(map(bool, searched)),
        "sources": len(used),
        "source_words": sum(shared.source_words[source] for source in used),
        "pairs": sum(searched),
        "min_words": settings.min_words,
        "boilerplate_sources": settings.boilerplate_sources,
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


def _same_files(
    settings: Settings, questioned: Sequence[Document], sources: Sequence[Document] | None
) -> set[Pair]:
    """The pairs of a file with itself, as when `questioned` lies within `sources`."""
    if sources is None:
        return {(text, text) for text in range(len(questioned))}
    roots = settings.corpus["questioned"], settings.corpus.get("sources")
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
