"""The sentences in which shared passages are reported, for a reader with no statistics."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from forensics_core import count, series
from forensics_plugins.tasks.reuse.stored import Record

NAMED = 12
"""Names in a sentence. The tables have them all."""
COUNTED = (
    "A share counts only the words that were matched in the other text, out of all the words. "
    "Marked quotations, reference lists, short loose likenesses and a writer's own other texts "
    "are shown apart and do not count."
)
CHANCE = (
    "A short match can be chance. In classes of 60 real essays on shared subjects, with no copying "
    "added, about 1 essay in 250 had a share over 3%."
)
LIMITS = (
    "Shared text is not in itself misconduct: it may be permitted, or a phrase that the subject "
    "calls for. Read each passage where it stands.",
    "A match does not show who copied whom, nor rule out a third source of both.",
    "Finding nothing clears a text only of the sources that were searched. Text written by a "
    "machine is not detected.",
)
KINDS = {
    "copied": "shared",
    "similar": "short and only loosely alike, as texts on one subject often are",
    "quotation": "marked quotation",
    "references": "reference list",
    "boilerplate": "stock text, found in many sources",
    "same-author": "the same writer's other text",
}
DISGUISES = {
    "lookalike-letters": "look-alike letters from another alphabet",
    "invisible-characters": "invisible characters inside words",
    "hidden-text": "hidden or white text",
}
_APART = {
    "quoted_words": "in marked quotations",
    "reference_words": "in a reference list",
    "boilerplate_words": "of stock text that many sources hold",
    "similar_words": "in short, loose likenesses",
    "same_author_words": "shared with the same writer's other texts",
    "ignored_words": "from the prompt or template",
}


def percent(share: float) -> str:
    """Never rounded to nothing or to all."""
    if 0 < share <= 0.005 or 0.995 <= share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"


def named(names: Sequence[str]) -> str:
    return series(names, NAMED)


def label(document: str, author: str | None) -> str:
    """With its author, and without what a learning system adds to the author's folder."""
    if not author:
        return document
    *folders, file = document.split("/")
    path = "/".join([*(author if f.startswith(f"{author}_") else f for f in folders), file])
    return path if author in path else f"{path} (by {author})"


def most_shared(
    ranked: Sequence[Record],
    name: Callable[[Record], str],
    sources: Callable[[Record], Sequence[str]],
) -> str:
    """Who has the highest share. All who show the same figure are named."""
    top = percent(ranked[0]["copied_share"])
    tied = [record for record in ranked if percent(record["copied_share"]) == top]
    if len(tied) > 1:
        names = named(sorted(map(name, tied)))
        return f"{len(tied):,} tie for the highest share, each with {top} of its words: {names}."
    holders = sources(ranked[0])
    where = (
        f"equally with {named(holders)}" if len(holders) > 1 else f"chiefly with {named(holders)}"
    )
    return f"The highest share is that of {name(ranked[0])}: {top} of the words, shared {where}."


def group_sentence(group: Record) -> str:
    names, size = named(group["authors"]), len(group["authors"])
    words = count(group["words"], "word")
    if group["widespread"]:
        return (
            f"The same text, up to {words}, is common to {size:,} writers: {names}. "
            "It counts in their shares. If it is the prompt or a template, run again with "
            "--ignore and that file."
        )
    if group["source"]:
        return (
            f"{names} have text from {group['source']} in common, up to {words}. Each may have "
            "taken it from there, without seeing another's work."
        )
    if size < 3:
        return f"{names} {'share' if size > 1 else 'repeats'} {words}."
    return f"A group of {size:,} is linked by shared text, up to {words} between two: {names}."


def disguise_sentences(disguises: Sequence[Record], names: Mapping[str, str]) -> Iterator[str]:
    """`names` says what to call each document."""
    holders = defaultdict(list)
    for disguise in disguises:
        holders[disguise["kind"]].append(names[disguise["document"]])
    for kind, some in holders.items():
        yield (
            f"Possible disguise: {DISGUISES[kind]}, in {named(list(dict.fromkeys(some)))}. "
            "The search read the text as a person sees it."
        )


def share_sentence(document: Record) -> str:
    if document["copied_share"] is None:
        return "This text has no words, or was compared with nothing."
    words, copied = count(document["words"], "word"), document["copied_words"]
    sentence = f"None of its {words} counts as shared."
    if copied:
        share = percent(document["copied_share"])
        sentence = f"{copied:,} of its {words} ({share}) are also in other texts."
    apart = [f"{count(document[f], 'word')} {where}" for f, where in _APART.items() if document[f]]
    return f"{sentence} Not counted: {named(apart)}." if apart else sentence


def likeness(passage: Record) -> str:
    """How close a passage is to its source."""
    words = count(passage["words"], "word")
    if passage["verbatim"]:
        return f"{words}, word for word"
    if passage["matched_words"] >= passage["words"]:
        return f"{words}, all matched, though the source has more words or another order"
    return f"{passage['matched_words']:,} of {words} matched"
