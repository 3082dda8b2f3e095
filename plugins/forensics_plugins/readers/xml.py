"""The one way that XML is parsed: nothing outside the file is ever loaded."""

import re
from html.entities import html5

from lxml import etree

from forensics_core import InputError

Element = etree._Element
MAX_DEPTH = 256
"""libxml2's own limit without `huge_tree`, which also bounds how far entities expand."""


def parse(data: bytes, entities: bool = True) -> Element:
    """`entities` says whether those that the file itself defines are written out."""
    parser = etree.XMLParser(
        # The stubs predate lxml 5.
        resolve_entities="internal" if entities else False,  # type: ignore[arg-type]
        load_dtd=False,
        no_network=True,
        huge_tree=False,
        remove_comments=True,
        remove_pis=True,
    )
    # An `xml:id` that is used twice is an error. lxml's `collect_ids=False` would allow it, but
    # also makes libxml2 load a DTD from another file.
    data = data.replace(b"xml:id=", b"xml-id=")
    try:
        return etree.fromstring(_with_known_entities(data) if entities else data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(_explained(str(error.msg))) from None


def _with_known_entities(data: bytes) -> bytes:
    """Older editions leave `&eacute;` to a DTD in another file, which is never opened."""
    declared = set(re.findall(rb"<!ENTITY\s+(\w+)", data))

    def numbered(entity: re.Match[bytes]) -> bytes:
        letters = html5.get(f"{entity[1].decode()};")
        if letters is None or entity[1] in declared:
            return entity[0]
        return b"".join(b"&#%d;" % ord(letter) for letter in letters)

    return re.sub(rb"&(\w+);", numbered, _without_outside_sets(data))


def _without_outside_sets(data: bytes) -> bytes:
    """Less each `%ISOlat1;` and its like, by which a DOCTYPE asks for another file."""
    outside = set(re.findall(rb"<!ENTITY\s+%\s+([\w.-]+)\s+(?:SYSTEM|PUBLIC)", data))
    if not outside or not (end := re.search(rb"(?<!\])\]\s*+>", data)):
        return data
    doctype = re.sub(
        rb"%([\w.-]+);", lambda use: b"" if use[1] in outside else use[0], data[: end.start()]
    )
    return doctype + data[end.start() :]


def _explained(cause: str) -> str:
    if "depth" in cause:
        return f"Its XML is nested past the limit of {MAX_DEPTH} levels. Flatten it."
    if "amplification" in cause:
        return "Its XML entities expand past the limit. Write their text out in the file."
    if cause.startswith("Entity"):
        return f"{cause}; entities in other files are never read. Write its text out in the file."
    return f"It is not well-formed XML ({cause}). Mend it, or save it as plain text."


def name_of(element: Element) -> str:
    """The tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def descendants(element: Element, name: str) -> list[Element]:
    """In any namespace."""
    return list(element.iter(f"{{*}}{name}"))
