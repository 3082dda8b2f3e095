"""Mailboxes that hold their messages in one file (RFC 4155)."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from forensics_core import Document, InputError
from forensics_plugins.readers.mail import eml

# The standard library's `mailbox` needs a path, and would split at any sentence with "From ".
_SEPARATOR = re.compile(rb"\nFrom (?:[^\n]{0,300}\d:\d\d[^\n]{0,40}|-? ?\r?)\n(?=[!-9;-~]{1,80}:)")


def read(data: bytes, encoding: str | None) -> Iterator[Document]:
    """An mbox mailbox: a text for each message, read as `eml` reads one."""
    data = eml.as_bytes(data)
    if not data.startswith(b"From "):
        raise InputError("It does not start as an mbox does. Export the mailbox again.")
    starts = chain([0], (found.start() + 1 for found in _SEPARATOR.finditer(data)), [len(data)])
    for start, end in pairwise(starts):
        try:
            yield eml.message(data[start:end], encoding)
        except InputError:  # One encrypted or damaged message must not bar all the others.
            yield eml.headers_only(data[start:end])
