"""Web pages, RTF and plain text that a program has put into a Word document unconverted."""

import email
from collections.abc import Iterator

from forensics_core import InputError, decode
from forensics_plugins.readers import html, rtf
from forensics_plugins.readers.flow import flow
from forensics_plugins.readers.visibility import Piece, Unseen, separate


def chunk_pieces(name: str, data: bytes) -> Iterator[Piece]:
    suffix = name.rpartition(".")[2].lower()
    if data.startswith(rb"{\rtf"):
        yield from rtf.pieces_of(data)
    elif suffix in ("mht", "mhtml") or data.lstrip().startswith(b"MIME-Version"):
        for part in email.message_from_bytes(data.lstrip()).walk():
            if part.get_content_type() == "text/html":
                page = part.get_payload(decode=True)
                assert isinstance(page, bytes)
                yield from _page(decode(page, part.get_content_charset()).text)
                return
    elif suffix == "xml":
        raise InputError(f"Its part '{name}' is not yet merged into it. Save it again from Word.")
    else:
        text = decode(data).text
        is_page = suffix in ("htm", "html", "xhtml") or text.lstrip().startswith("<")
        yield from _page(text) if is_page else [text]


def _page(markup: str) -> Iterator[Piece]:
    text, hidden = separate(html.pieces_of(markup))
    yield flow([text])
    for piece in hidden:
        yield Unseen(f"{piece} ", leaves_gap=False)
