"""Bytes to text."""

import codecs
from contextlib import suppress

from forensics_core.documents import Reading
from forensics_core.errors import InputError


def decode(data: bytes, encoding: str | None = None) -> Reading:
    """Plain text in any common encoding, less its BOM. With no `encoding`, it is detected."""
    # UTF-16, ISO-2022 and much that is not text would pass for UTF-8, but for these marks.
    if encoding is None and b"\0" not in data and not (b"\x1b" in data and b"\x1b$" in data):
        with suppress(UnicodeDecodeError):
            utf8 = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
            text = data.decode(utf8)
            return Reading(text.removeprefix("\ufeff"), "ascii" if len(text) == len(data) else utf8)
    if encoding is None:
        import chardet

        # Left alone, chardet looks at the start only, and the first accent may come later.
        found = chardet.detect(
            data, max_bytes=len(data) + 1, compat_names=False, exclude_encodings=["utf-7"]
        )
        encoding = found["encoding"]
        if encoding is None:
            raise InputError(
                f"It is not text but {found['mime_type']}. Give it the extension of its format, "
                "unpack it, save it as plain text or CSV, or remove it."
            )
    try:
        return Reading(data.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name)
    except UnicodeDecodeError as error:
        raise InputError(
            f"Byte {error.start:,} is not valid {encoding}. Set `encoding` to the file's own, "
            "or save the file as UTF-8."
        ) from None
    except LookupError:
        raise InputError(f"Its encoding '{encoding}' is unknown. Save it as UTF-8.") from None


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"Unknown encoding '{encoding}'. Give a name such as utf-8, cp1252 or shift_jis, "
            "or leave `encoding` out to have it detected."
        ) from None
