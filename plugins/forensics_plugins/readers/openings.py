"""Tells mail and chats by how their files start, whatever their names."""

import codecs
import re
from functools import lru_cache

_OPENING = 20_000
_HEADERS = 200_000
"""Servers can put many long headers above a message's sender."""
_HEADER_BLOCK = re.compile(r"(?>(?:[!-9;-~]{1,80}:[^\n]*+\n(?>(?:[ \t][^\n]*+\n)*))+)")
_MBOX = re.compile(r"From [^\n]{0,400}\n[!-9;-~]{1,80}:")
_CLOCK = re.compile(r"\d(?:[:.]| h )\d\d.{0,30}(?:\]| [-–]|:) ")
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_MSG_STREAM = "__substg1.0_".encode("utf-16-le")


@lru_cache(1)
def _first_lines(data: bytes) -> str:
    """Several readers ask about the same file in turn."""
    return _opening(data, 1000)


def _opening(data: bytes, size: int = _OPENING) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data[:size].decode("utf-16" if wide else "utf-8-sig", "replace").lstrip()
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _has_headers(text: str) -> bool:
    """A memo typed with "From:" and "To:" is no mail: it has no address and no program's header."""
    block = _HEADER_BLOCK.match(text)
    if block is None:
        return False
    fields = dict(re.findall(r"(?m)^([\w-]+):(.*)", block[0].lower()))
    if "from" not in fields:
        return {"message-id", "date"} <= fields.keys()
    if fields.keys() & {"message-id", "received", "mime-version", "content-type", "sent"}:
        return True
    return "@" in fields["from"] and bool(fields.keys() & {"to", "subject", "date"})


def is_mail(data: bytes) -> bool:
    return b":" in data[:200] and _has_headers(_opening(data, _HEADERS))


def is_mbox(data: bytes) -> bool:
    if not _MBOX.match(_first_lines(data)):
        return False
    return _has_headers(_opening(data, _HEADERS).partition("\n")[2])


def is_msg(data: bytes) -> bool:
    return data.startswith(_OLE) and _MSG_STREAM in data


def is_whatsapp(data: bytes) -> bool:
    if not _CLOCK.search(_first_lines(data), 0, 600) or is_mail(data) or is_mbox(data):
        return False
    from forensics_plugins.readers.chats.whatsapp import style_of

    return style_of(_opening(data)) is not None


def is_telegram(data: bytes) -> bool:
    if not _first_lines(data).startswith("{"):
        return False
    text = _opening(data)
    if re.match(r'\{\s*"about": ?"[^"]{0,2000}Telegram', text):
        return True
    keys = set(re.findall(r'"(\w+)"\s*:', text))
    return {"messages", "type", "date"} <= keys and bool(keys & {"from_id", "actor_id"})


def is_slack(data: bytes) -> bool:
    if not _first_lines(data).startswith("["):
        return False
    text = _opening(data, _HEADERS)
    return bool(re.search(r'"ts": ?"\d+\.\d+"', text) and re.search(r'"type": ?"message"', text))
