"""A message's body as plain text: its charset, its HTML and its wrapped lines."""

import re

import webencodings

from forensics_core import InputError, Reading, decode

_SUPERSETS = {"gbk": "gb18030", "big5hkscs": "cp950", "iso2022_jp": "iso2022_jp_ext"}
"""Where Python's codec of a name knows fewer characters than mail programs write under it."""
_QUOTATION = re.compile(
    # Gmail and Apple Mail also indent the sender's own paragraphs with a blockquote, by 40 pixels.
    r"(?i)<blockquote\b(?![^<>]{0,400}margin: ?0(?:px)? 0(?:px)? 0(?:px)? 40px)"
)
_EARLIER = re.compile(
    r"""(?i)<(?:div|hr)\b[^<>]{0,400}\b(?:id|class)=["']?(?:x_)?(?:[\w-]{0,40} ?)?"""
    r"(?:divRplyFwdMsg|stopSpelling|zwchr|OLK_SRC_BODY_SECTION|yahoo_quoted|moz-forward-container)"
)
_QUOTED = (
    # Gmail's box for quotations also holds the answers between them, and sometimes nothing else.
    "[data-quoted], .protonmail_quote, div.gmail_quote:not(:has(div, p, blockquote)),"
    ".gmail_quote:has(> .gmail_attr):not(:has(> blockquote))"
)
_ADDED = (
    ".gmail_attr, .gmail_signature, .gmail_signature_prefix, [data-smartmail], .moz-signature,"
    ".protonmail_signature_block, #Signature, #signature, #ms-outlook-mobile-signature,"
    "[data-signatureblock], .gmail_chip"
)
SIGNED = re.compile(r'gmail_signature|protonmail_signature_block|id="?(?:Signature|signature)\b')
"""Marks of a signature, of which the same message in plain text may show no sign."""


def decoded(payload: bytes, label: str | None, encoding: str | None) -> Reading:
    """By the charset `label` as browsers read it. One that the bytes belie counts as none."""
    if label in (None, "us-ascii", "ascii"):
        candidates = ["utf-8"] if b"\x1b" not in payload else []
    elif (known := webencodings.lookup(label)) is None or known.name == "replacement":
        candidates = [label] if payload.isascii() else ["utf-8", label]
    elif known.name == "windows-1252":  # Programs write this label on UTF-8, too.
        candidates = ["utf-8", encoding or "cp1252"]
    else:
        name = known.codec_info.name
        candidates = [_SUPERSETS.get(name, name), name]
    for candidate in candidates:
        try:
            return decode(payload, candidate)
        except (InputError, ValueError):
            continue
    return decode(payload, encoding)


def from_html(markup: str) -> str:
    """As a plain message would have it: a line with ">" stands for each quotation."""
    from forensics_plugins.readers.html import text_of

    markup = _EARLIER.split(markup, maxsplit=1)[0]
    markup = _QUOTATION.sub("<div>&gt;</div><blockquote data-quoted", markup)
    text = text_of(markup, also_without=f"{_QUOTED}, {_ADDED}")
    return re.sub("\n\n+", "\n\n", re.sub("(?m)^[ \xa0]+$", "", text).replace("--\xa0\n", "-- \n"))


def unflowed(text: str, *, delete_space: bool) -> str:
    """Joins the lines that were wrapped as `format=flowed` (RFC 3676)."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth, content = len(line) - len(content), content.removeprefix(" ")
        if depth != open_depth or content == "-- ":
            pieces.append("\n" + "> " * depth)
        soft = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if soft and delete_space else content)
        open_depth = depth if soft else None
    return "".join(pieces)[1:]


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
