"""Telegram Desktop's export in JSON, of one chat or of a whole account."""

from datetime import datetime
from typing import Any

from forensics_core import Document
from forensics_plugins.readers.chats.accounts import authors, parsed

_NOT_TYPED = ("forwarded_from", "forwarded_from_id", "saved_from", "via_bot")


def read(data: bytes, encoding: str | None) -> list[Document]:
    """A Telegram export: a text for each message, without notices, forwards or quotations."""
    with parsed(data, "Telegram") as export:
        chats = [export] if "messages" in export else _chats(export)
        messages = [
            (chat.get("name") or "", message)
            for chat in chats
            for message in chat.get("messages", ())
            if message["type"] == "message" and not any(key in message for key in _NOT_TYPED)
        ]
        names = authors({_account(message): message.get("from") or "" for _, message in messages})
        return [
            Document(
                name="",
                text=text,
                author=names[_account(message)] or None,
                encoding="utf-8",
                columns={
                    "date": datetime.fromisoformat(message["date"]).isoformat(),
                    "account": _account(message),
                    "chat": chat,
                },
            )
            for chat, message in messages
            if (text := _text(message.get("text", "")))
        ]


def _chats(export: dict[str, Any]) -> list[Any]:
    return [chat for key in ("chats", "left_chats") for chat in export.get(key, {}).get("list", ())]


def _account(message: dict[str, Any]) -> str:
    return str(message.get("from_id") or message.get("from") or "")


def _text(pieces: str | list[Any]) -> str:
    """A text with links or emphasis comes as a list of pieces."""
    if isinstance(pieces, str):
        return pieces.strip()
    return "".join(
        piece
        if isinstance(piece, str)
        else "\n"
        if piece["type"] == "blockquote"
        else piece["text"]
        for piece in pieces
    ).strip()
