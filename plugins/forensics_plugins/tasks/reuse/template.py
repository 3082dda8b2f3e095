"""Which words of the questioned texts come from the prompt or template."""

import re
from collections.abc import Sequence

import numpy as np

from forensics_core import Bools, canonical
from forensics_plugins.tasks.reuse.matches import search_all
from forensics_plugins.tasks.reuse.tiling import partners
from forensics_plugins.tasks.reuse.words import Words

_FEWEST = 6  # Words of a prompt that are known for its own within a sentence.
_LINE = re.compile(r"[^\r\n]+")


def template_words(words: Words, texts: Sequence[int], templates: Sequence[int]) -> Bools:
    """For the token stream: words matched in a template, and lines that are one of its own."""
    tokens, closed = words.tokens, np.zeros(len(words.tokens.ids), np.bool_)
    if not templates:
        return closed
    lines = {_key(line) for at in templates for line in words.documents[at].text.splitlines()}
    lines.discard("")
    longest = 2 * max(map(len, lines), default=0) + 10
    for text, matches in search_all(tokens, closed.copy(), texts, templates, _FEWEST).items():
        own = _LINE.finditer(words.documents[text].text)
        headings = (
            line.span() for line in own if len(line[0]) < longest and _key(line[0]) in lines
        )
        closed[words.start(text) : words.start(text + 1)] = words.within(text, headings)
        for match in matches:
            closed[match.start : match.end] |= partners(tokens.ids, match) >= 0
    return closed


def _key(line: str) -> str:
    return "".join(filter(str.isalnum, canonical(line))).casefold()
