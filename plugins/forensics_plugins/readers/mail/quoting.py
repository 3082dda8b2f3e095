"""The sender's own words in the plain text of a message."""

import re

from forensics_plugins.readers.mail.footers import without_footers
from forensics_plugins.readers.mail.introductions import (
    LONGEST,
    announces_forward,
    attribution,
    earlier_message,
    last_written,
)
from forensics_plugins.readers.mail.vocabulary import BANNER

_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e]")
_QUOTED = re.compile(r">(?![_.]<|:[()]|=? ?\d+(?:%|$))")
"""A face such as >_< and a figure such as >50% are not quotations."""
_INSERTED = re.compile(
    r"(?<=[^\s<(]) ?<(?:https?://|mailto:|tel:)[^\s<>]{1,4000}>"  # A link's target.
    r"|\[(?:cid:|image: |Inline image|signature_\d)[^\[\]\n]{0,200}\]|\ufffc"
    r"|\[[^\[\]]{0,200}Description automatically generated[^\[\]\n]{0,40}\]"
    r"|<< ?(?:File: |OLE Object: )[^<>]{1,200}>>|<<[^<>\n]{1,200}\.\w{2,4} ?>>"
    r"|\(See attached file: [^()]{1,200}\)|<image\d*\.\w{3,4}>|\[IMAGE\]"
    r"|(?m:^ - [^\n]{1,200}\.(?i:docx?|xlsx?|pptx?|pdf|rtf|txt|html?|gif|jpe?g|zip|vcf|wpd)[ \t]*$)"
)
_JOINED_ON = re.compile(
    r"(?:--- )?On (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|\d|[A-Z][a-z]{2} \d)(?=[^\n]{0,40}\d:\d\d)"
    r"(?=[^\n]{0,200}\n?[^\n]{0,80}wrote:)|(?<!-)-{3,} ?Original [Mm]essage ?-{3}"
)
"""Some programs put an introduction on the last line of the sender's words."""
_BROKEN_LINK = re.compile(r"(<(?:https?://|mailto:)[^\s<>]{1,4000})\n>")
_BANNER = re.compile(rf"(?i)\s*(?:{BANNER})[^\n]*(?:\n[^\n]+){{0,3}}?\n\s*\n")


def own_words(text: str, sender: str = "") -> str:
    """Less quotations, signatures and whatever else a program wrote. Lines end in a line feed.

    `sender` is the sender's name and address, by which a signature with no dashes is known.
    """
    if banner := _BANNER.match(text):
        text = text[banner.end() :]
    text = _BROKEN_LINK.sub(r"\1>", text)
    if "wrote:" in text or "Original " in text:
        text = _JOINED_ON.sub(_on_own_line, text)
    kept = (
        "\n".join(without_footers(_INSERTED.sub("", "\n".join(passage)).split("\n"), sender))
        for passage in _passages(text.split("\n"))
    )
    return "\n".join(passage for passage in kept if passage.strip()).strip()


def _on_own_line(introduction: re.Match[str]) -> str:
    start = introduction.start()
    before = introduction.string[max(start - 10 * LONGEST, 0) : start].rpartition("\n")[2].strip()
    own = any(map(str.isalpha, before)) and not before.startswith(">")
    return "\n" * own + introduction[0]


def _passages(lines: list[str]) -> list[list[str]]:
    """The runs of lines above, between and below the quotations."""
    bare = [_INVISIBLE.sub("", line[:LONGEST]).strip() for line in lines]
    spans: list[tuple[int, int]] = []
    start, end, at = 0, len(lines), 0
    while at < end:
        line, first, resume = bare[at], None, None
        if not line:
            pass
        elif (first := earlier_message(bare, at)) is not None:
            end = first
            break
        elif _QUOTED.match(line):
            above = last_written(bare, at)
            first = None if above is None else attribution(bare, above, marked=True)
            first, resume = at if first is None else first, _after_marked(lines, bare, at)
            if above is not None and announces_forward(bare[above]):  # Nobody answers within it.
                resume = next(n for n in range(end, at, -1) if _QUOTED.match(bare[n - 1]))
        elif (first := attribution(bare, at, marked=False)) is not None:
            resume = _after_unmarked(lines, bare, at)
        if first is not None and resume is not None:
            spans.append((start, first))
            start = at = resume
        else:
            at += 1
    return [lines[first:last] for first, last in (*spans, (start, end)) if first < last]


def _after_marked(lines: list[str], bare: list[str], at: int) -> int:
    """The end of a run of lines marked with ">".

    A program that wraps a full line again leaves its last words alone on a line with no mark.
    """
    while at < len(lines):
        if not _QUOTED.match(bare[at]):
            enclosed = at + 1 < len(lines) and all(_QUOTED.match(bare[at + d]) for d in (-1, 1))
            words = bare[at].split()
            spilled = (
                0 < len(words) <= 3
                and 70 < len(lines[at - 1]) + 1 + len(words[0]) < 100
                and not bare[at - 1].endswith(("?", ".", "!", ":"))
            )
            link = len(words) == 1 and "://" in lines[at - 1] and not words[0].isalpha()
            if not (enclosed and (spilled or (link and len(words[0]) > 12))):
                break
        at += 1
    return at


def _after_unmarked(lines: list[str], bare: list[str], at: int) -> int:
    """The end of the quotation that the attribution on line `at` introduces.

    Outlook for Mac indents it, so answers can stand between its paragraphs. With neither marks
    nor indents, nothing tells where it ends, and all that follows is left out.
    """
    written = (below for below in range(at + 1, len(lines)) if bare[below])
    first = next(written, len(lines))
    if first == len(lines) or _QUOTED.match(bare[first]):
        return first
    if _is_indented(lines[at]) or not _is_indented(lines[first]):
        return len(lines)
    quoted = True
    for below in range(first, len(lines)):
        if bare[below] and (_is_indented(lines[below]) or not bare[below - 1]):
            quoted = _is_indented(lines[below])
        if quoted and bare[below]:
            bare[below] = lines[below] = ">"
    return first


def _is_indented(line: str) -> bool:
    return line.replace("\xa0", " ").startswith(("    ", "\t"))
