"""A single message in the Internet's format (RFC 5322 and MIME)."""

import codecs
import email
import re
from collections.abc import Iterator
from datetime import datetime
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime

from forensics_core import Document, InputError, Reading
from forensics_plugins.readers.mail import bodies
from forensics_plugins.readers.mail.quoting import own_words
from forensics_plugins.readers.mail.senders import Sender, header, sender_of

_ESCAPED_FROM = re.compile(rb"(?m)^(?:((?!>+From )>+[^ >\r\n].*\n(?>(?:>.*\n)*))|>+(?=From ))")
"""Mailboxes put ">" before "From ". Among lines quoted with no space after ">", it quotes."""
_APPLE_LENGTH = re.compile(rb"(\d{1,10}) *\n")
"""Apple's .emlx gives the length of the message, and follows it with settings."""
_TRANSFER = "content-transfer-encoding"
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_ARMOUR = re.compile(r"(?s)\A\s*-----BEGIN PGP SIGNED MESSAGE-----\n.*?\n\n")
_POINTS_TO_HTML = re.compile(r"(?i)\bhtml\b")
_DAMAGED = "Its parts are damaged. Save it again from your mail program."
_LOCKED = "The message is encrypted. Open it in your mail program and save its text."


def read(data: bytes, encoding: str | None) -> list[Document]:
    """E-mail: the sender's own words, without headers, quoted replies, signature or attachments."""
    return [message(as_bytes(data), encoding)]


def as_bytes(data: bytes) -> bytes:
    """Less what a text editor or Apple Mail adds on saving."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if length := _APPLE_LENGTH.match(data):
        data = data[length.end() :][: int(length[1])]
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def message(data: bytes, encoding: str | None) -> Document:
    if b">From " in data:
        data = _ESCAPED_FROM.sub(rb"\1", data)
    try:
        parsed = email.message_from_bytes(data)
        parts = [] if is_automatic(parsed) else list(_texts(parsed, encoding))
    except RecursionError:
        raise InputError("Its parts nest too deeply to be read. Save its text.") from None
    except InputError:
        raise
    except ValueError:  # The standard library's answer to a NUL in the name of a charset.
        raise InputError(_DAMAGED) from None
    body = Reading("\n\n".join(part.text for part in parts), parts[0].encoding if parts else None)
    return document(body, sender_of(parsed), sent(parsed))


def headers_only(data: bytes) -> Document:
    """An empty text, which keeps the message's number and is reported as empty."""
    headers = BytesHeaderParser().parsebytes(data)
    return document(Reading(""), sender_of(headers), sent(headers))


def document(body: Reading, sender: Sender, date: datetime | None) -> Document:
    text = body.text
    if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        raise InputError(_LOCKED)
    if armour := _ARMOUR.match(text):
        signed = text[armour.end() :].partition("-----BEGIN PGP SIGNATURE-----")[0]
        text = re.sub("(?m)^- ", "", signed)
    columns = {"date": date.isoformat() if date else "", "sender_name": sender.name}
    return Document(
        name="",
        text=own_words(text, f"{sender.name} {sender.address.partition('@')[0]}"),
        author=sender.author,
        encoding=body.encoding,
        columns={name: value for name, value in columns.items() if value},
    )


def sent(headers: Message) -> datetime | None:
    try:
        return parsedate_to_datetime(header(headers, "date"))
    except (ValueError, OverflowError):
        return None


def is_automatic(headers: Message) -> bool:
    """Bounces, receipts and out-of-office replies (RFC 3834)."""
    automatic = header(headers, "auto-submitted").lower().startswith("auto-replied")
    return automatic or headers.get_content_type() == "multipart/report"


def _texts(part: Message, encoding: str | None) -> Iterator[Reading]:
    """The parts that a mail program shows as the message, in order."""
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise InputError(_LOCKED)
    if part.get_content_disposition() == "attachment":
        return
    if kind.startswith("multipart/") and part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        if kind == "multipart/alternative":
            yield from _best(children, encoding)
        else:
            for child in children[:1] if kind == "multipart/related" else children:
                if not child.get_filename():
                    yield from _texts(child, encoding)
    elif kind.startswith("multipart/"):
        raise InputError(_DAMAGED)
    elif kind in ("text/plain", "text/html"):
        body = bodies.decoded(_payload(part), part.get_content_charset(), encoding)
        text = bodies.with_line_feeds(body.text)
        if kind == "text/html":
            text = bodies.from_html(text)
        elif str(part.get_param("format")).lower() == "flowed":
            text = bodies.unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
        yield Reading(text.strip("\n"), body.encoding)


def _best(alternatives: list[Message], encoding: str | None) -> list[Reading]:
    """The plain text, unless it is empty, only points to the HTML, or hides a signature."""
    signed = [
        part
        for part in alternatives
        if part.get_content_type() == "text/html"
        and bodies.SIGNED.search(_payload(part).decode("latin-1"))
    ]
    plain_first = sorted(alternatives, key=lambda part: part.get_content_type() != "text/plain")
    best: list[Reading] = []
    for part in signed + plain_first:
        texts = list(_texts(part, encoding))
        if shown := "".join(body.text for body in texts).strip():
            best = texts
            if len(shown) > 300 or not _POINTS_TO_HTML.search(shown):
                break
    return best


def _payload(part: Message) -> bytes:
    if transfer := re.search(r"[\w-]+", header(part, _TRANSFER)):
        part.replace_header(_TRANSFER, transfer[0])  # A space after it would leave it encoded.
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
