"""How Word sets a run: its own formatting over its styles', over the document's defaults."""

from typing import Any

from forensics_plugins.readers.visibility import BLACK, WHITE, Colour, hexadecimal
from forensics_plugins.readers.xml import Element, name_of

Format = dict[str, Any]
"""Some fields of a `Look`."""
_HIGHLIGHTS = {"white": WHITE, "black": BLACK, "yellow": (255, 255, 0)}
_LONGEST_CHAIN = 20


def attribute(element: Element | None, name: str = "val") -> str:
    """In the element's own namespace, which differs between Word's two standards."""
    if element is None:
        return ""
    return element.get(str(element.tag).rpartition("}")[0] + "}" + name, "")


def child(element: Element | None, name: str) -> Element | None:
    return None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else list(root.iterchildren("{*}style"))
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._formats: dict[str, Format] = {}
        self.defaults = run_format(child(child(child(root, "docDefaults"), "rPrDefault"), "rPr"))
        usual = (
            s for s in styles if attribute(s, "default") and attribute(s, "type") == "paragraph"
        )
        self.usual_paragraph = attribute(next(usual, None), "styleId")

    def name(self, style: str) -> str:
        """A built-in style has an English name in every language."""
        return (attribute(child(self._styles.get(style), "name")) or style).lower()

    def format(self, style: str) -> Format:
        if style not in self._formats:
            found: Format = {}
            element = self._styles.get(style)
            for _ in range(_LONGEST_CHAIN):
                if element is None:
                    break
                if attribute(element, "type") == "table":
                    # Its shading varies by row and column.
                    fills = map(_fill, element.iter("{*}shd"))
                    found |= {"ground": None} if any(fills) else {}
                else:
                    own = shading(child(element, "pPr")) | run_format(child(element, "rPr"))
                    found = own | found
                element = self._styles.get(attribute(child(element, "basedOn")) or "\0")
            self._formats[style] = found
        return self._formats[style]


def shading(properties: Element | None) -> Format:
    shade = child(properties, "shd")
    return {} if shade is None else _fill(shade)


def run_format(properties: Element | None) -> Format:
    found: Format = {}
    over: Format = {}
    for setting in () if properties is None else properties:
        match name_of(setting):
            case "vanish":
                found["hidden"] = is_on(setting)
            case "color":
                found["ink"] = _colour(setting)
            case "sz" if (half_points := attribute(setting)[:9]).isdecimal():
                found["size"] = int(half_points) / 2
            case "w" if (width := attribute(setting).rstrip("%")[:9]).isdecimal():
                over |= {"size": 0} if 0 < int(width) <= 10 else {}  # Squeezed to a hairline.
            case "shd":
                found |= _fill(setting)
            case "highlight" if attribute(setting) != "none":
                over["ground"] = _HIGHLIGHTS.get(attribute(setting))
            case "textFill":
                outlined = next(setting.itersiblings("{*}textOutline", preceding=True), None)
                alpha = next(map(attribute, setting.iter("{*}alpha")), "")
                empty = child(setting, "noFill") is not None or alpha == "100000"
                found["transparent"] = empty and child(outlined, "solidFill") is None
    return found | over


def _colour(colour: Element) -> Colour | None:
    themed = attribute(colour, "themeColor") in ("background1", "light1")
    return (
        WHITE if themed and not attribute(colour, "themeShade") else hexadecimal(attribute(colour))
    )


def _fill(shade: Element) -> Format:
    pattern = attribute(shade)
    if pattern not in ("", "clear", "nil"):
        return {"ground": hexadecimal(attribute(shade, "color")) if pattern == "solid" else None}
    fill = hexadecimal(attribute(shade, "fill"))
    return {"ground": fill} if fill and pattern != "nil" else {}
