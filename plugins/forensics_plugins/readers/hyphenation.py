"""Words that a printer broke at the end of a line."""

import re

HYPHENS = "-\u2010\u00ad¬⸗"
_SPELLING = "-\u2010"
"""The hyphens that may also belong to a word."""


def rejoined(text: str, line_end: str = "\n") -> str:
    """A hyphen at a line end stays in a name or number, or in a compound found elsewhere."""
    if not re.search(f"[{HYPHENS}] *+{line_end}", text):
        return text
    folded = text.casefold()
    words = set(re.findall(r"\w+", folded))
    compounds = set(re.findall(rf"(?<!\w)(\w++)[{_SPELLING}](?=(\w+))", folded))

    def join(broken: re.Match[str]) -> str:
        start, mark, rest = broken.groups()
        pair = start.casefold(), rest.casefold()
        is_compound = (
            (pair in compounds and "".join(pair) not in words)
            or (rest[0].isupper() and not (start + rest).isupper())
            or start[-1].isdigit()
            or rest[0].isdigit()
        )
        return start + mark if is_compound and mark in _SPELLING else start

    return re.sub(rf"(?<!\w)(\w++)([{HYPHENS}]) *+{line_end}\s*+(?=(\w+))", join, text)
