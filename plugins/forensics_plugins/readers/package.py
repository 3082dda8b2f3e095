"""A document that is a zip of XML or HTML parts."""

import io

from forensics_core import Archive, InputError
from forensics_plugins.readers.xml import Element, parse

FREE_MARKUP = 1_000_000
MARKUP_PER_BYTE = 4
MAX_MARKUP = 6_000_000
"""Parsed, each tag or attribute takes up to 250 bytes, however well it was packed."""
BYTES_PER_TAG = 50


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = Archive(io.BytesIO(data))
        # Word and e-book readers take a part's name in any case.
        self._members = {member.filename.lower(): member for member in self._archive.members}
        self._allowed = min(MAX_MARKUP, FREE_MARKUP + MARKUP_PER_BYTE * len(data))
        self._markup = 0
        self._outer: Package | None = None

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def read(self, name: str) -> bytes:
        data = self._archive.read(self._members.get(name.lower(), name))
        if not data.startswith(b"PK\3\4"):
            (self._outer or self)._count(data)
        return data

    def inner(self, data: bytes) -> "Package":
        """A package within this one, which shares its limit."""
        package = Package(data)
        package._outer = self._outer or self
        return package

    def _count(self, data: bytes) -> None:
        # Text counts too, or many inner packages could each unpack to their own limit.
        self._markup += max(sum(map(data.count, b"<=&")), len(data) // BYTES_PER_TAG)
        if self._markup > self._allowed:
            raise InputError(
                f"It unpacks to more than {self._allowed:,} tags and attributes, the limit for a "
                "file of its size. If you trust it, save it as plain text."
            )

    def xml(self, name: str) -> Element:
        return parse(self.read(name), entities=False)
