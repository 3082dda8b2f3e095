"""TEI, plain or tokenised."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from forensics_core import InputError, Reading
from forensics_plugins.readers.flow import LINE, PARAGRAPH, flow, inline
from forensics_plugins.readers.hyphenation import HYPHENS, rejoined
from forensics_plugins.readers.signatures import refuse_other_formats
from forensics_plugins.readers.xml import Element, name_of, parse

_ROOTS = {"TEI", "tei", "TEI.2", "teiCorpus", "teiCorpus.2", "text", "body", "div"}
_NOT_TEXT = {
    *("teiHeader", "facsimile", "standOff", "titlePage", "note", "noteGrp", "fw", "del"),
    *("figDesc", "desc", "interp", "interpGrp", "spanGrp", "fs", "index", "rt", "binaryObject"),
    *("speaker", "stage", "castList", "set", "listApp", "listWit", "witDetail", "wit", "listBibl"),
    *("listPerson", "listPlace", "listOrg", "sourceDoc", "metamark", "docImprint", "imprimatur"),
    *("titlePart", "docTitle", "docAuthor", "docEdition", "divGen"),
}
_NOT_TEXT_TYPES = {
    *("titlepage", "halftitle", "frontispiece", "imprint", "imprimatur", "copyright", "colophon"),
    *("contents", "toc", "tableofcontents", "index", "notes", "footnotes", "endnotes", "errata"),
    *("apparatus", "commentary", "bibliography", "glossary", "editorial", "advertisement"),
    *("castlist", "dramatispersonae"),
}
_NOTE_MARKS = {"noteanchor", "noteref", "note", "footnote", "endnote", "fn"}
_ALTERNATIVES = {"choice": ("orig", "sic", "abbr"), "app": ("lem",)}
"""Of several readings, the source's own; otherwise the first."""
_BLOCKS = {
    *("text", "front", "body", "back", "div", "p", "ab", "head", "lg", "sp", "list", "table"),
    *("opener", "closer", "trailer", "epigraph", "byline", "dateline", "salute", "signed"),
}
_SEPARATORS = {
    **dict.fromkeys(_BLOCKS | {f"div{level}" for level in range(8)}, PARAGRAPH),
    **dict.fromkeys(("l", "item", "row", "addrLine", "u"), LINE),
    **dict.fromkeys(("s", "cell", "label", "gap", "space", "line"), " "),
}
# XML cannot hold these characters, so they can mark places until the text is joined.
_GLUE, _EDGE, _TURN = "\0", "\1", "\2"
_TURNS = re.compile(f"{_TURN}[\\s{_TURN}]*+")


def read(data: bytes, encoding: str | None) -> Reading:
    """TEI: the body without front and back matter, notes, variants or speakers' labels."""
    refuse_other_formats(data, "html", "tei")
    root = parse(data.lstrip())
    if name_of(root) == "html":
        from forensics_plugins.readers import html

        return html.read(data, encoding)
    if name_of(root) not in _ROOTS:
        raise InputError(
            f"It is XML but not TEI: its root is <{name_of(root)}>, and nothing says which parts "
            "are the text. Save the text as plain text, or add a reader for this format."
        )
    text = flow(_pieces(root)).replace(_EDGE * 2, " ").replace(_EDGE, "")
    text = re.sub(f"(?:[{HYPHENS}]?\\s*{_GLUE}{_GLUE}|\\s*{_GLUE})[\\s{_TURN}]*", "", text)
    text = _TURNS.sub(lambda turn: PARAGRAPH if PARAGRAPH in turn[0] else _TURN, text)
    text = rejoined(text, _TURN).replace(_TURN, LINE)
    return Reading(flow([text]), str(root.getroottree().docinfo.encoding).lower())


def _pieces(element: Element) -> Iterator[str]:
    name = name_of(element)
    if _is_editorial(element, name):
        # A label or direction in mid-line still parts the words on either side.
        yield " " * (name in ("speaker", "stage"))
        return
    if name in _ALTERNATIVES:
        readings = list(_readings(element))
        preferred = [child for child in readings if name_of(child) in _ALTERNATIVES[name]]
        for reading in (preferred or readings)[:1]:
            yield from _pieces(reading)
        return
    before, after = _around(element, name)
    yield before + inline(element.text)
    for child in element:
        yield from _pieces(child)
        if child.tail:
            yield inline(child.tail)
    yield after


def _is_editorial(element: Element, name: str) -> bool:
    if name in ("front", "back"):
        # Prefaces and appendices may be anyone's. They are read only where there is nothing else.
        others = chain(element.itersiblings(), element.itersiblings(preceding=True))
        return any(name_of(other) in ("body", "group") for other in islice(others, 10))
    if name == "app":  # One that points at its words repeats them.
        return element.get("from") is not None and element.get("to") is not None
    if name == "ref" or name.startswith("div"):
        kind = re.sub(r"[\W_]", "", element.get("type", "").lower())
        if kind in (_NOTE_MARKS if name == "ref" else _NOT_TEXT_TYPES):
            return True
    return name in _NOT_TEXT


def _readings(element: Element) -> Iterator[Element]:
    for child in element:
        if name_of(child) == "rdgGrp":
            yield from _readings(child)
        elif name_of(child) not in _NOT_TEXT:
            yield child


def _around(element: Element, name: str) -> tuple[str, str]:
    if element.get("break") == "no":  # A line or page ends inside a word.
        return _GLUE * 2, ""
    if name in ("w", "pc"):
        # Tokenised editions often put nothing between two words.
        join = element.get("join")
        spaced = name == "w" or (element.text or "").endswith(tuple(",.;:!?"))
        before = _GLUE if join in ("left", "both") else _EDGE * (name == "w")
        return before, f" {_GLUE} " if join in ("right", "both") else _EDGE * spaced
    if name in ("lb", "pb", "cb"):
        return _TURN, ""
    separator = _SEPARATORS.get(name, "")
    return (separator, separator) if separator == PARAGRAPH else (separator, " " * bool(separator))
