"""Telegram Desktop's export in JSON, of one chat or of a whole account."""

import sys
from datetime import datetime
from typing import Any, NamedTuple

from forensics_core import Document
from forensics_plugins.readers.chats.accounts import authors, parsed

_NOT_TYPED = ("forwarded_from", "forwarded_from_id", "saved_from", "via_bot")


class _Message(NamedTuple):
    account: str
    name: str
    date: str
    text: str


def read(data: bytes, encoding: str | None) -> list[Document]:
    """A Telegram export: a text for each message, without notices, forwards or quotations."""
    with parsed(data, "Telegram", _reduced) as export:
        chats = [export] if "messages" in export else _chats(export)
        messages = [
            (chat.get("name") or "", message)
            for chat in chats
            for message in chat.get("messages", ())
            if isinstance(message, _Message)
        ]
    names = authors({message.account: message.name for _, message in messages})
    return [
        Document(
            name="",
            text=message.text,
            author=names[message.account] or None,
            encoding="utf-8",
            columns={"date": message.date, "account": message.account, "chat": chat},
        )
        for chat, message in messages
        if message.text
    ]


def _reduced(fields: dict[str, Any]) -> dict[str, Any] | _Message | None:
    """Keeps little of each message as it is parsed, to save memory."""
    if fields.get("type") != "message":
        return fields
    if any(key in fields for key in _NOT_TYPED):
        return None
    name = sys.intern(fields.get("from") or "")
    account = sys.intern(str(fields.get("from_id") or name))
    date = datetime.fromisoformat(fields["date"]).isoformat()
    return _Message(account, name, date, _text(fields.get("text") or ""))


def _chats(export: dict[str, Any]) -> list[Any]:
    return [chat for key in ("chats", "left_chats") for chat in export.get(key, {}).get("list", ())]


def _text(pieces: str | list[Any]) -> str:
    """A text with links or emphasis comes as a list of pieces."""
    if isinstance(pieces, str):
        return pieces.strip()
    return "".join(map(_piece, pieces)).strip()


def _piece(piece: str | dict[str, str]) -> str:
    if isinstance(piece, str):
        return piece
    return "\n" if piece["type"] == "blockquote" else piece["text"]
