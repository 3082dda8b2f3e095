"""Outlook's saved messages. The numbers are those of the properties in [MS-OXPROPS]."""

import struct
from email.parser import HeaderParser

import oxmsg

from forensics_core import Document, InputError, Reading
from forensics_plugins.readers.mail import bodies, eml
from forensics_plugins.readers.mail.senders import Sender, sender_of

_TRANSPORT_HEADERS, _COMPRESSED_RTF = 0x007D, 0x1009
_NAMES = (0x0042, 0x0C1A)
_ADDRESSES = (0x5D02, 0x0065, 0x5D01, 0x0C1F)
"""In whose name it was sent, which is what "From" says, and then by whom."""
_DAMAGE = (ValueError, LookupError, OSError, OverflowError, AttributeError, struct.error)
"""How the library fails on a damaged file."""


def read(data: bytes, encoding: str | None) -> list[Document]:
    """Outlook's .msg: the sender's own words, as `eml` finds them."""
    try:
        return [_document(oxmsg.Message.load(data))]
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(
            "It is damaged or not an Outlook message. Save it again from Outlook, or as .eml."
        ) from None


def _document(message: oxmsg.Message) -> Document:
    headers = HeaderParser().parsestr(_first(message, (_TRANSPORT_HEADERS,)).lstrip())
    sender = sender_of(headers)
    if not sender.address:
        addresses = [_first(message, (number,)) for number in _ADDRESSES]
        # Exchange's own form of address, which has no "@", is the last resort.
        address = min(filter(None, addresses), key=lambda text: "@" not in text, default="")
        sender = Sender(_first(message, _NAMES), address)
    automatic = eml.is_automatic(headers) or message.message_class.upper().startswith("REPORT.")
    body = "" if automatic else _body(message)
    return eml.document(Reading(body), sender, eml.sent(headers) or message.sent_date)


def _body(message: oxmsg.Message) -> str:
    if (plain := (message.body or "").rstrip("\0")).strip():
        return bodies.with_line_feeds(plain)
    if markup := message.html_body:
        return bodies.from_html(bodies.with_line_feeds(markup.rstrip("\0")))
    if "SMIME" in message.message_class or message.properties.binary_prop_value(_COMPRESSED_RTF):
        raise InputError(
            "Its text is encrypted, signed or in Outlook's rich text only. "
            "Open it in Outlook and save it as text or .eml."
        )
    return ""


def _first(message: oxmsg.Message, numbers: tuple[int, ...]) -> str:
    values = (message.properties.str_prop_value(number) for number in numbers)
    return next(filter(None, values), "").rstrip("\0")
