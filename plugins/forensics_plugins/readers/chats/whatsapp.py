"""WhatsApp's "Export chat", from Android and iOS."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise

from forensics_core import Document, InputError, decode
from forensics_plugins.readers.chats import notices, stamps

_TITLE = 200
"""Characters that someone may have put above the first message."""


def style_of(opening: str) -> re.Pattern[str] | None:
    """How messages start in a chat that opens so. A diary has stamps too, but no senders."""
    found = [
        (first.start(), n) for n, s in enumerate(stamps.STYLES) if (first := s.search(opening))
    ]
    if not found or min(found)[0] > _TITLE:
        return None
    start, style = min(found)[0], stamps.STYLES[min(found)[1]]
    lines = [opening[stamp.end() :].partition("\n")[0] for stamp in style.finditer(opening)]
    senders = [line.partition(": ")[0] for line in lines if ": " in line]
    if opening[:start].strip() and len(senders) < 3:
        return None
    if senders and set(senders) <= {"DEBUG", "INFO", "WARNING", "ERROR"}:
        return None
    recurring = len(set(senders)) < len(senders)
    named = "WhatsApp" in lines[0] or "end-to-end" in lines[0]
    return style if named or recurring or 2 * len(senders) >= len(lines) else None


def read(data: bytes, encoding: str | None) -> Iterator[Document]:
    """A WhatsApp chat: a text for each message, without notices or placeholders for media."""
    reading = decode(data, encoding)
    text = reading.text if "\n" in reading.text else reading.text.replace("\r", "\n")
    style = style_of(text[:20_000])
    if style is None:
        raise InputError("It does not start as a WhatsApp chat does. Export the chat again.")
    ways = stamps.calendars(stamp["day"] for stamp in style.finditer(text))
    time_of, sender_of = cache(stamps.time_of), cache(_sender)
    crlf, latest = "\r\n" in text, ""
    for stamp, following in pairwise(chain(style.finditer(text), [None])):
        assert stamp is not None
        time = time_of(stamp["clock"], f"{stamp['before']} {stamp['after']}")
        dates = [f"{way[stamp['day']]}T{time}" for way in ways]
        if dates:
            # iOS ends a message with CR LF and a line within one with LF: this one was pasted in.
            if crlf and dates[0] < latest and text[stamp.start() - 2] != "\r":
                continue
            latest = dates[0]
        entry = text[stamp.end() : following.start() if following else None]
        name, colon, body = entry.replace("\r\n", "\n").partition(": ")
        sender = sender_of(name) if colon else None
        ios = stamp["ios"] is not None
        if sender and (body := notices.typed(body, ios=ios, attached="\u200e" in stamp["mark"])):
            columns = {"date": dates[0]} if len(dates) == 1 else _undecided(dates)
            yield Document("", body, sender, encoding=reading.encoding, columns=columns)


def _sender(name: str) -> str | None:
    """The "~" of a name that its bearer chose stays, so that they cannot pass for a contact."""
    if not notices.is_name(name):
        return None
    return " ".join(notices.without_marks(name).replace("\u2011", "-").split())


def _undecided(dates: list[str]) -> dict[str, str]:
    return {"possible_dates": " or ".join(dates)} if dates else {}
