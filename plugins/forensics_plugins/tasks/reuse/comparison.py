"""One search as the fields of a result, with its warnings. `reuse` and `classroom` both run it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from forensics_core import Case, Document, InputError, count, listing, warn
from forensics_plugins.tasks.reuse import SearchSettings, groups
from forensics_plugins.tasks.reuse.disguise import undisguised
from forensics_plugins.tasks.reuse.search import Scope, Search, Shared
from forensics_plugins.tasks.reuse.seeds import MOST_PLACES

Record = dict[str, Any]


def read_sources(
    case: Case[SearchSettings],
    questioned: Sequence[Document],
    shortlist: int | Literal["all"] | None,
) -> tuple[Sequence[Document], Record]:
    """The `sources`, if any; and, for a large index, the field that says which were chosen."""
    if shortlister := case.shortlister("sources", shortlist):
        case.read["sources"] = shortlister.sources(undisguised(questioned)[0])
        return case.read["sources"], {"index": shortlister.account}
    return case.documents("sources") if "sources" in case.settings.corpus else [], {}


def compare(case: Case[SearchSettings], scope: Scope) -> Record:
    """The fields are described in docs/reference/reuse.md."""
    settings, questioned = case.settings, scope.questioned
    searched = _sources_searched(scope)
    if not any(searched):
        raise InputError(
            f"There is nothing to compare '{questioned[0].name}' with but itself. "
            "Give other texts as `sources`, or several texts to check."
        )
    if "ignore" in settings.corpus:
        scope = replace(scope, ignore=case.documents("ignore"))
    view = case.methods[0].views[0]
    search = Search(case.pipeline, view, settings.min_words, settings.boilerplate_sources)
    shared = search.run(scope)
    used = range(len(shared.source_words)) if scope.pairs is None else {s for _, s in scope.pairs}
    among = "each-other-and-sources" if scope.sources else "each-other"
    account = {
        "scope": "pairs" if scope.pairs else among if scope.each_other else "sources",
        "questioned": sum(map(bool, searched)),
        "sources": len(used),
        "source_words": sum(shared.source_words[source] for source in used),
        "pairs": sum(searched),
        "min_words": settings.min_words,
        "boilerplate_sources": settings.boilerplate_sources,
        "tokenizer": search.view.tokenizer.name,
        "normalizers": [spec.name for spec in search.normalizers],
    }
    names = groups.writers(questioned, by_author=len({d.author for d in questioned}) > 1)
    fields: Record = {
        "documents": list(map(_document, shared.counts, searched)),
        "groups": groups.groups(shared.links, names, questioned),
        "pairs": groups.pairs(shared.links, names),
        "disguises": list(map(vars, shared.disguises)),
        "passages": [vars(p) for p in shared.passages if p.kind != "same-author"],
        "same_author_passages": [vars(p) for p in shared.passages if p.kind == "same-author"],
    }
    _warn(shared, scope, searched, settings.min_words)
    return {"search": {**account, "summary": _summary(account, fields["passages"])}, **fields}


def _sources_searched(scope: Scope) -> list[int]:
    texts = range(len(scope.questioned))
    if scope.pairs is not None:
        listed = Counter(text for text, _ in scope.pairs)
        return [listed[text] for text in texts]
    others, itself = (len(texts) - 1) * scope.each_other, Counter(scope.twins.values())
    return [others + len(scope.sources) - itself[text] for text in texts]


def _document(counts: Record, searched: int) -> Record:
    """A share of nothing searched is unknown, not zero."""
    words = counts["words"] if searched else 0
    return {
        **counts,
        "copied_share": counts["copied_words"] / words if words else None,
        "boilerplate_share": counts["boilerplate_words"] / words if words else None,
        "sources_searched": searched,
    }


def _summary(account: Record, passages: Sequence[Record]) -> str:
    found = f"Found {count(len(passages), 'passage')}" if passages else "Found no shared passage"
    if apart := sum(passage["kind"] != "copied" for passage in passages):
        found += f" ({apart:,} of them shown apart and not counted, such as quotations)"
    size = count(account["source_words"], "word")
    sources = f"{count(account['sources'], 'source')} ({size} in all)"
    against = {
        "sources": sources,
        "pairs": f"{sources}, in {count(account['pairs'], 'listed pair')},",
        "each-other": "each other",
        "each-other-and-sources": "each other and "
        + count(account["sources"] - account["questioned"], "source"),
    }[account["scope"]]
    return (
        f"{found}. Searched {count(account['questioned'], 'questioned text')} against {against} "
        f"for passages with at least {account['min_words']} words in common, verbatim or reworded. "
        "Other sources, translations and free paraphrases are beyond this search."
    )


def _warn(shared: Shared, scope: Scope, searched: list[int], least: int) -> None:
    def over_a_third(*fields: str) -> list[str]:
        return [
            c["document"] for c in shared.counts if 3 * sum(map(c.__getitem__, fields)) > c["words"]
        ]

    lengths = shared.source_words[len(shared.source_words) - len(scope.sources) :]
    short = [counts["document"] for counts in shared.counts if counts["words"] < least]
    short += [d.name for d, words in zip(scope.sources, lengths, strict=True) if words < least]
    unpaired = [
        d.name for d, sources in zip(scope.questioned, searched, strict=True) if not sources
    ]
    crowded = sorted({p.document for p in shared.passages if p.holders >= MOST_PLACES - 1})
    for kind, names, message in (
        ("short", short, f"Under {least} words (`min_words`), so too short to hold a passage"),
        ("unpaired", unpaired, "Compared with no source, so their copied share is unknown"),
        (
            "disguise",
            list(dict.fromkeys(disguise.document for disguise in shared.disguises)),
            "These texts hold look-alike letters or hidden text, which the search saw through",
        ),
        (
            "boilerplate",
            over_a_third("boilerplate_words"),
            "Over a third of these texts is held by many sources, and was set aside as "
            "boilerplate. Read it: to count it as copied, set boilerplate_sources = 0",
        ),
        (
            "quoted",
            over_a_third("quoted_words", "reference_words"),
            "Over a third of these texts is shared quotations or references, which do not count "
            "as copied. See whether they are properly credited",
        ),
        (
            "same-author",
            [counts["document"] for counts in shared.counts if counts["same_author_words"]],
            "These share passages with texts that are filed under the same author, which does not "
            "count as copied. To count it, set same_author = true (--same-author)",
        ),
        (
            "many-holders",
            crowded,
            f"A passage of these texts has some {MOST_PLACES} holders, and more may be unlisted",
        ),
    ):
        if names:
            warn(kind, f"{message}: {listing(names)}.", names)
