"""As much of CSS as says whether text can be seen."""

import re
from collections import defaultdict

from selectolax.lexbor import LexborHTMLParser, LexborNode

from forensics_plugins.readers.visibility import BLACK, WHITE, Colour, Look, hexadecimal, points

_SIMPLE_SELECTOR = re.compile(r"[a-z0-9]*(?:[.#][\w-]+)?")
_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->")
_RGB = re.compile(r"rgba?\((\d{1,3})[ ,]+(\d{1,3})[ ,]+(\d{1,3})(?:[ ,]+1)?\)")
_TRANSPARENT = re.compile(r"transparent|rgba\([\d ,]+, ?0\)")
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background"}
_PROPERTIES = {"display", "visibility", "opacity", "font-size", "color", "background"}


class Styles:
    """A page's `style` attributes, and its own rules for a tag, a class or an id."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self._rules: dict[str, dict[str, str]] = defaultdict(dict)
        # A rule that is not followed here may put a dark ground behind light text.
        self._grounds_known = page.css_first("link[rel=stylesheet]") is None
        for sheet in page.css("style"):
            self._add(_COMMENT.sub("", sheet.text()))
        self.page = Look(ground=WHITE if self._grounds_known else None)

    def _add(self, sheet: str) -> None:
        depth, selectors = 0, ""
        for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", sheet):
            if brace == "{":
                depth, selectors = depth + 1, text.rpartition(";")[2]
            elif brace:
                declared = _declarations(text)
                for selector in map(str.strip, selectors.lower().split(",")):
                    if depth == 1 and _SIMPLE_SELECTOR.fullmatch(selector):
                        self._rules[selector] |= declared
                    elif "background" in declared:
                        self._grounds_known = False
                depth, selectors = max(0, depth - 1), ""

    def look(self, node: LexborNode, look: Look) -> Look:
        """The element's look, given its parent's."""
        given = node.attributes
        if not given and node.tag not in self._rules:
            return look
        style = {
            to: (given[name] or "").lower() for name, to in _ATTRIBUTES.items() if name in given
        }
        if given.get("background"):
            style["background"] = "url()"
        names = [f".{name}" for name in (given.get("class") or "").lower().split()]
        names.append(f"#{(given.get('id') or '').lower()}")
        for selector in (node.tag or "", *(tag + n for n in names for tag in ("", node.tag or ""))):
            style |= self._rules.get(selector, {})
        style |= _declarations(given.get("style") or "")
        if "hidden" in given or style.get("display") == "none":
            return look._replace(hidden=True)
        if "font-size" in style:
            look = look._replace(size=points(style["font-size"], look.size))
        if style.get("color", "inherit") != "inherit":
            look = look._replace(ink=_colour(style["color"]))
        ground = style.get("background", "none")
        if ground not in ("none", "inherit", "initial") and not _TRANSPARENT.fullmatch(ground):
            look = look._replace(ground=_colour(ground) if self._grounds_known else None)
        if (
            style.get("visibility") == "hidden"
            or re.fullmatch(r"0|0?\.0\d*", style.get("opacity", ""))
            or _TRANSPARENT.fullmatch(style.get("color", ""))
        ):
            look = look._replace(transparent=True)
        elif style.get("visibility") == "visible":
            look = look._replace(transparent=False)
        return look


def _declarations(block: str) -> dict[str, str]:
    declared = {}
    for declaration in block.lower().split(";"):
        name, _, value = declaration.partition(":")
        name = name.strip().removesuffix("-color").removesuffix("-image")
        name, value = "font-size" if name == "font" else name, value.partition("!")[0].strip()
        if name in _PROPERTIES:
            declared[name] = value
    return declared


def _colour(value: str) -> Colour | None:
    if rgb := _RGB.fullmatch(value):
        return int(rgb[1]), int(rgb[2]), int(rgb[3])
    if re.fullmatch(r"#\w{3}", value):
        value = "".join(digit * 2 for digit in value[1:])
    return {"white": WHITE, "black": BLACK}.get(value) or hexadecimal(value)
