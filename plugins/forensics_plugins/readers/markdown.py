"""Markdown."""

import re

from markdown_it import MarkdownIt

from forensics_core import Reading, decode
from forensics_plugins.readers.flow import flow
from forensics_plugins.readers.html import pieces_of
from forensics_plugins.readers.visibility import separate

_FRONT_MATTER = re.compile(r"(?s)\A(---|\+\+\+)[ \t]*\n[\w-]+ ?[:=].*?\n(?:\1|\.\.\.)[ \t]*\n")
# A note runs to the end of its paragraph, and on through indented ones.
_FOOTNOTE = re.compile(r"(?m)^\[\^[\w-]{1,50}\]:.*+(?>(?:\n[^\s#].*+|\n\n?[ \t]++\S.*+)*)")
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]{1,50}\]|\^\[[^][]*+\]")
# In prose, an indented paragraph is not code.
_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"]).disable("code")
)


def read(data: bytes, encoding: str | None) -> Reading:
    """Markdown: the prose without marks, front matter, notes, link targets or fenced code."""
    source = decode(data, encoding)
    prose = _FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", source.text))
    prose = _FOOTNOTE_MARK.sub("", _FOOTNOTE.sub("", prose))
    text, hidden = separate(pieces_of(_PARSER.render(prose), also_without="pre > code"))
    return Reading(flow([text]), source.encoding, hidden=hidden)
