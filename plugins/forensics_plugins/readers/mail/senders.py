"""Who sent a message. Anyone can choose any display name, so the address is what counts."""

import re
from dataclasses import dataclass
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses

from forensics_plugins.readers.mail.bodies import decoded

_LONGEST = 1000
_ANGLED = re.compile(r"(?:<|\[mailto:)\s*([^<>\[\]\s]+)\s*[>\]]\s*$")
_LIST_HEADERS = ("list-id", "list-post", "mailing-list")
_TAGGING = ("gmail.com", "outlook.com", "hotmail.com", "icloud.com", "fastmail.com", "proton.me")
"""Providers that deliver ann+anything@ to ann@."""


@dataclass(frozen=True, slots=True)
class Sender:
    name: str = ""
    address: str = ""

    @property
    def author(self) -> str | None:
        """The address in one spelling, or the name if there is no address."""
        local, at, domain = self.address.lower().rpartition("@")
        domain = "gmail.com" if domain == "googlemail.com" else domain
        if domain in _TAGGING:
            local = local.partition("+")[0]
        return local + at + domain or self.name or None


def sender_of(headers: Message) -> Sender:
    """A mailing list may put its own address on all its members' mail, as "Ann via List"."""
    sender = _parse(header(headers, "from"))
    if " via " not in sender.name or not any(name in headers for name in _LIST_HEADERS):
        return sender
    name = sender.name.rpartition(" via ")[0].strip("'\"")
    if (original := _parse(header(headers, "x-original-from"))).address:
        relayed = original
    else:
        relayed = _parse(header(headers, "reply-to"))
    # Reply-To is the sender's to choose, so it only tells the list's members apart.
    who = relayed.author if relayed.address not in ("", sender.address) else name
    return Sender(name, f"{sender.address} ({who})")


def header(headers: Message, name: str) -> str:
    """Unfolded, with its encoded words left as they are."""
    value = next((value for key, value in headers.raw_items() if key.lower() == name), "")
    raw = str(value)[:_LONGEST].encode("utf-8", "surrogateescape")
    return " ".join(decoded(raw, "windows-1252", None).text.split())


def _parse(value: str) -> Sender:
    """The address is found before encoded words are decoded, which could otherwise forge one."""
    if angled := _ANGLED.search(value):
        name, address = value[: angled.start()].strip(' "'), angled[1]
    elif "@" in value:
        name, address = next(iter(getaddresses([value.replace("(", " (", 1)[:200]])), ("", ""))
    else:
        name, address = value.strip('"'), ""
    return Sender(_words(name), address)


def _words(name: str) -> str:
    try:
        parts = decode_header(name)
    except HeaderParseError:
        return name
    return "".join(
        part if isinstance(part, str) else decoded(part, label, "latin-1").text
        for part, label in parts
    )
