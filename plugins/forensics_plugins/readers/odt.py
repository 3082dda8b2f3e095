"""OpenDocument text, as LibreOffice saves it."""

from collections.abc import Iterator

from forensics_core import InputError, Reading
from forensics_plugins.readers.flow import LINE, PARAGRAPH, flow, inline
from forensics_plugins.readers.package import Package
from forensics_plugins.readers.signatures import refuse_other_formats
from forensics_plugins.readers.visibility import Look, Piece, Unseen, hexadecimal, points, separate
from forensics_plugins.readers.xml import Element, descendants, name_of, parse

_NOT_TEXT = {
    *("note", "note-ref", "annotation", "tracked-changes", "ruby-text", "number", "placeholder"),
    *("binary-data", "object", "forms", "script", "page-number", "page-count"),
    *("table-of-content", "alphabetical-index", "illustration-index", "table-index"),
    *("object-index", "user-index"),
}
_MARKS = {"s": " ", "tab": "\t", "line-break": LINE}
_MANIFEST = "META-INF/manifest.xml"
_LONGEST_CHAIN = 20


def read(data: bytes, encoding: str | None) -> Reading:
    """OpenDocument: the body with tracked changes accepted, without hidden text or notes."""
    refuse_other_formats(data, "odt", "zip", "tei")
    if data.startswith(b"PK"):
        package = Package(data)
        if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
            raise InputError("It is locked with a password. Save a copy without one.")
        parts = [package.xml("styles.xml")] if "styles.xml" in package else []
        parts.append(package.xml("content.xml"))
    else:
        parts = [parse(data)]
    styles = _Styles(parts)
    bodies = parts[-1].iterchildren("{*}body")
    text, hidden = separate(p for body in bodies for p in _pieces(body, styles.page, styles, None))
    return Reading(flow([text]), hidden=hidden)


def _attributes(element: Element) -> dict[str, str]:
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}


class _Styles:
    def __init__(self, parts: list[Element]) -> None:
        self._styles = {
            _attributes(style).get("name"): style
            for part in parts
            for style in descendants(part, "style")
        }
        self._looks: dict[tuple[str, Look], Look] = {}
        self.page = Look()
        for name in ("page-layout-properties", "drawing-page-properties"):
            for page in descendants(parts[0], name):
                if _set(Look(), page).ground != Look().ground:
                    self.page = Look(ground=None)  # Other pages may differ.

    def look(self, name: str, look: Look) -> Look:
        if (name, look) not in self._looks:
            chain: list[Element] = []
            style = self._styles.get(name)
            while style is not None and len(chain) < _LONGEST_CHAIN:
                chain.append(style)
                style = self._styles.get(_attributes(style).get("parent-style-name", ""))
            found = look
            for style in reversed(chain):
                for properties in style:
                    found = _set(found, properties)
            self._looks[name, look] = found
        return self._looks[name, look]


def _set(look: Look, properties: Element) -> Look:
    given = _attributes(properties)
    if given.get("background-color", "transparent") != "transparent":
        look = look._replace(ground=hexadecimal(given["background-color"]))
    if given.get("fill", "none") != "none":
        solid = given["fill"] == "solid"
        look = look._replace(ground=hexadecimal(given.get("fill-color")) if solid else None)
    if any(image.attrib or len(image) for image in descendants(properties, "background-image")):
        look = look._replace(ground=None)
    if name_of(properties) != "text-properties":
        return look
    ink = hexadecimal(given["color"]) if "color" in given else look.ink
    return look._replace(
        hidden=given["display"] == "none" if "display" in given else look.hidden,
        size=points(given.get("font-size", ""), look.size),
        ink=None if given.get("use-window-font-color") == "true" else ink,
        transparent=given["opacity"] == "0%" if "opacity" in given else look.transparent,
    )


def _pieces(
    element: Element, look: Look, styles: _Styles, boxes: list[Piece] | None
) -> Iterator[Piece]:
    """`boxes` gathers the text of frames and shapes, when within a paragraph."""
    name, given = name_of(element), _attributes(element)
    if name in _NOT_TEXT or (name in ("title", "desc") and ":text:" not in str(element.tag)):
        return
    if "anchor-type" in given or name in ("frame", "custom-shape"):
        look = Look(hidden=look.hidden, ground=None)
    elif "style-name" in given:
        look = styles.look(given["style-name"], look)
    if _is_hidden(element, name, given):
        look = look._replace(hidden=True)
    if name not in ("p", "h"):
        yield look.piece(_MARKS.get(name, ""))
        yield from _content(element, look, styles, boxes)
        return
    # A frame goes before the paragraph that holds it, so that it splits no sentence.
    frames: list[Piece] = []
    own = list(_content(element, look, styles, frames))
    end = Unseen(" ", leaves_gap=False) if look.hidden else PARAGRAPH
    if boxes is None:
        yield from (*frames, *own, end)
    else:
        boxes += (*frames, *own, end)


def _content(
    element: Element, look: Look, styles: _Styles, boxes: list[Piece] | None
) -> Iterator[Piece]:
    # White space between the parts of a frame is only the layout of the XML.
    in_text = ":drawing:" not in str(element.tag)
    yield look.piece(inline(element.text) * in_text)
    for child in element:
        yield from _pieces(child, look, styles, boxes)
        yield look.piece(inline(child.tail) * in_text)


def _is_hidden(element: Element, name: str, given: dict[str, str]) -> bool:
    if name in ("p", "h"):
        fields = element.iterchildren("{*}hidden-paragraph")
        return any(_attributes(field).get("is-hidden") == "true" for field in fields)
    if name == "hidden-text":
        return given.get("is-hidden") != "false"
    return given.get("display") == "none" or given.get("is-hidden") == "true"
