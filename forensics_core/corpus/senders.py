"""Whose a message is when it has a sender, and also lies in an author's folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from forensics_core.corpus.listing import Entry
from forensics_core.documents import Document, Notice
from forensics_core.names import count, fold, listing

Filed = tuple[Entry, list[Document]]
"""A file, and its documents with their senders as authors."""


def labelled(
    read: Sequence[Filed], *, strict: bool, chosen: frozenset[str]
) -> tuple[list[Document], list[Notice]]:
    """The documents with their authors. `strict` leaves out what others sent to an author.

    A sender whom the user has `chosen` is never left out.
    """
    documents, notices = list[Document](), list[Notice]()
    folders: dict[str, list[Filed]] = defaultdict(list)
    for entry, found in read:
        senders = {document.author for document in found}
        if not entry.author:
            documents += found
        elif senders <= {None, entry.author} or (len(senders) == 1 and entry.stated):
            documents += _given(found, entry.author)
        else:
            folders[entry.author].append((entry, found))
    several = len({entry.author for entry, _ in read}) > 1
    for author, filed in sorted(folders.items()):
        messages = [document for _, found in filed for document in found]
        sent = Counter(document.author or "" for document in messages)
        if len(sent) == 1:
            documents += _given(messages, author)
            continue
        who = listing([sender for sender, _ in sent.most_common() if sender])
        apart = all(len({document.author for document in found}) == 1 for _, found in filed)
        if own := _called(author, sent):
            others = [document for document in messages if document.author not in own]
            documents += _given((d for d in messages if d.author in own), author)
            if strict:
                kept = {sender for sender in sent if fold(sender) in chosen}
                documents += (document for document in others if document.author in kept)
                others = [document for document in others if document.author not in kept]
            else:
                documents += others
            fate = "are left out" if strict else "keep their senders as authors"
            finding = (
                f"'{author}' is taken to be the sender {listing(sorted(own))}. "
                f"{count(len(others), 'message')} filed with theirs, from "
                f"{listing(sorted({d.author or 'no sender' for d in others}))}, {fate}."
            )
        elif apart and several and 2 * max(sent.values()) > len(messages):
            others = [d for d in messages if d.author != sent.most_common(1)[0][0]]
            documents += _given(messages, author)
            finding = (
                f"The messages filed under '{author}' all count as theirs, but are from {who}."
            )
        else:
            others = messages
            documents += messages
            finding = (
                f"'{author}' is no sender's name, so the senders there are the authors: {who}."
            )
        if others:
            remedy = (
                "If that is wrong, rename the folder, or give each file its author in a manifest."
            )
            notices.append(Notice("senders", f"{finding} {remedy}", tuple(d.name for d in others)))
    return documents, notices


def _given(documents: Iterable[Document], author: str) -> list[Document]:
    return [d if d.author == author else replace(d, author=author) for d in documents]


def _called(author: str, senders: Iterable[str]) -> set[str]:
    """The senders who go by this name, unless they are several people, as two Anns are."""
    name = _words(author)
    fitting = {s: w for s in senders if name and (w := _words(s)) and (name <= w or w <= name)}
    fullest = max(fitting.values(), key=len, default=name)
    if all(words <= fullest for words in fitting.values()):
        return set(fitting)
    return {sender for sender, words in fitting.items() if words == name}


def _words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", fold(name).partition("@")[0]))
