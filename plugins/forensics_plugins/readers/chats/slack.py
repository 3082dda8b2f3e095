"""Slack's export, which has a file for each day of each channel."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from forensics_core import Document
from forensics_plugins.readers.chats.accounts import authors, parsed

_TYPED = (None, "thread_broadcast", "me_message", "file_share")
"""The subtypes of message that a person writes. The others are notices and bots."""
_QUOTED = re.compile(r"(?m)^(?:(?:&gt;){3}(?s:.*)|&gt;(?![_.]&lt;).*\n?)")
_REFERENCE = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def read(data: bytes, encoding: str | None) -> list[Document]:
    """A day of a Slack channel: a text for each message, without notices, bots or quotations."""
    return day(data, authors(names_in(data)))


def members(data: bytes) -> dict[str, str]:
    """Each account's name, from `users.json`."""
    with parsed(data, "Slack") as users:
        return {user["id"]: _name({**user.get("profile", {}), **user}) for user in users}


def names_in(data: bytes) -> dict[str, str]:
    """Each account's name, as far as a day's messages give it."""
    with parsed(data, "Slack") as messages:
        return {m["user"]: _name(m["user_profile"]) for m in messages if m.get("user_profile")}


def day(data: bytes, names: Mapping[str, str]) -> list[Document]:
    with parsed(data, "Slack") as messages:
        return [
            Document(
                name="",
                text=text,
                author=names.get(message["user"], message["user"]),
                encoding="utf-8",
                columns={
                    "date": datetime.fromtimestamp(int(float(message["ts"])), UTC).isoformat(),
                    "account": message["user"],
                },
            )
            for message in messages
            if _is_typed(message) and (text := _text(message.get("text") or "", names))
        ]


def _name(profile: dict[str, Any]) -> str:
    return str(profile.get("real_name") or profile.get("name") or "")


def _is_typed(message: dict[str, Any]) -> bool:
    by_person = message.get("user") not in (None, "USLACKBOT") and not message.get("bot_id")
    return by_person and message.get("subtype") in _TYPED


def _text(markup: str, names: Mapping[str, str]) -> str:
    def shown(reference: re.Match[str]) -> str:
        target, label = reference[1], reference[2]
        if target.startswith(("@", "!")):
            return "@" + (label or names.get(target[1:], target[1:])).removeprefix("@")
        if target.startswith("#"):
            return "#" + (label or target[1:])
        return label or target

    text = _REFERENCE.sub(shown, _QUOTED.sub("", markup))
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()
