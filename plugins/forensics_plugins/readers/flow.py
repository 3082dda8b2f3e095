"""Running text from the pieces of a marked-up document, spaced as it would be shown."""

import re
from collections.abc import Iterable

LINE = "\n"
PARAGRAPH = "\n\n"
CONTENTS_STYLE = re.compile(r"(?i)toc ?(?:\d|heading)|contents (?:\d|heading)|table of figures")
GENERATED_FIELD = re.compile(r"(?i)\s*(?:TOC|TOA|INDEX|NOTEREF|PAGE|NUMPAGES)\b")
"""Word's fields whose text nobody wrote: contents, indexes, and numbers of notes and pages."""
_AS_SPACES = str.maketrans("\n\r\t\f", "    ")


def inline(text: str | None) -> str:
    """Text whose line ends are only the layout of its source."""
    return text.translate(_AS_SPACES) if text else ""


def flow(pieces: Iterable[str]) -> str:
    text = _shortened("".join(pieces), "  ", " ").replace(" \n", "\n").replace("\n ", "\n")
    return _shortened(text, PARAGRAPH + LINE, PARAGRAPH).strip()


def _shortened(text: str, run: str, shorter: str) -> str:
    """A regular expression would hold every piece between two runs as an object of its own."""
    while run in text:
        text = text.replace(run, shorter)
    return text
