"""Whose a message is when it has a sender, and also lies in an author's folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from forensics_core.corpus.listing import Entry
from forensics_core.documents import Document, Notice
from forensics_core.names import fold, listing

Filed = tuple[Entry, list[Document]]
"""A file, and its documents with their senders as authors."""


def labelled(
    read: Sequence[Filed], *, strict: bool, chosen: frozenset[str]
) -> tuple[list[Document], list[Notice]]:
    """The documents with their authors. `strict` leaves out what others sent to an author.

    A sender whom the user has `chosen` is never left out.
    """
    documents, notices = list[Document](), list[Notice]()
    folders: dict[str, list[list[Document]]] = defaultdict(list)
    for entry, found in read:
        senders = {document.columns.get("sender") for document in found}
        if not entry.author:
            documents += found
        elif senders <= {None} or (len(senders) == 1 and entry.stated):
            documents += _given(found, entry.author)
        else:
            folders[entry.author].append(found)
    several = len({entry.author for entry, _ in read}) > 1
    for author, files in sorted(folders.items()):
        messages = [document for found in files for document in found]
        sent = Counter(document.author or "" for document in messages)
        own = _own(author, sent, files, several)
        documents += _given((d for d in messages if (d.author or "") in own), author)
        others = [d for d in messages if (d.author or "") not in own]
        kept = {s for s in sent if s and (not (strict and own) or fold(s) in chosen)}
        documents += (d for d in others if d.author in kept or not strict)
        if len(sent) > 1:
            rest = sorted(sent.keys() - own)
            finding = _finding(author, sorted(own), rest, set(rest) <= kept or not strict)
            doubtful = others or [d for d in messages if d.author != sent.most_common(1)[0][0]]
            notices.append(Notice("senders", finding, tuple(d.name for d in doubtful)))
    return documents, notices


def _own(author: str, sent: Counter[str], files: list[list[Document]], several: bool) -> set[str]:
    """The senders who count as the author of the folder that their messages lie in."""
    if len(sent) == 1:
        return set(sent)
    if called := _called(author, sent):
        return called
    # The user sorted files by person, and one of the people has a second address.
    sorted_out = several and all(len({d.author for d in found}) == 1 for found in files)
    return set(sent) if sorted_out and 2 * max(sent.values()) > sent.total() else set()


def _finding(author: str, own: list[str], rest: list[str], kept: bool) -> str:
    own, rest = ([sender or "no sender" for sender in some] for some in (own, rest))
    if not own:
        finding = f"No one sender is called '{author}', so the authors there are {listing(rest)}."
    else:
        finding = f"Messages from {listing(own)} count as those of '{author}'."
        fate = "keep their senders as authors" if kept else "are left out"
        finding += f" Those filed with them from {listing(rest)} {fate}." if rest else ""
    return f"{finding} If that is wrong, name the folder as the sender is, or use a manifest."


def _given(documents: Iterable[Document], author: str) -> list[Document]:
    return [d if d.author == author else replace(d, author=author) for d in documents]


def _called(author: str, senders: Iterable[str]) -> set[str]:
    """The senders who go by this name. One person may have two addresses; two Anns are two."""
    name = _words(author)
    fitting = {s: w for s in senders if name and (w := _words(s)) and (name <= w or w <= name)}
    fullest = max(fitting.values(), key=len, default=name)
    if len(fitting) == 1 or all("@" in s and words <= fullest for s, words in fitting.items()):
        return set(fitting)
    return {sender for sender in fitting if fold(sender) == fold(author)}


def _words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", fold(name).partition("@")[0]))
