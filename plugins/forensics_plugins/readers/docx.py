"""Word documents."""

import posixpath
import re
from dataclasses import dataclass
from urllib.parse import unquote

from forensics_core import InputError, Reading
from forensics_plugins.readers.docx_styles import (
    Styles,
    attribute,
    child,
    is_on,
    run_format,
    shading,
)
from forensics_plugins.readers.flow import CONTENTS_STYLE, GENERATED_FIELD, LINE, PARAGRAPH
from forensics_plugins.readers.package import Package
from forensics_plugins.readers.signatures import refuse_other_formats
from forensics_plugins.readers.visibility import WHITE, Look, Piece, hexadecimal, separate
from forensics_plugins.readers.xml import Element, name_of

# `rt` is a ruby reading.
_NOT_TEXT = {"del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "tblPr", "tcPr", "trPr", "sectPr"}
_MARKS = {"tab": "\t", "ptab": "\t", "br": LINE, "cr": LINE, "noBreakHyphen": "-"}
_WINGDINGS = {"F04A": "☺", "F04B": "😐", "F04C": "☹", "F0E0": "→", "F0DF": "←"}
"""What Word makes of a typed :) or -->."""


def read(data: bytes, encoding: str | None) -> Reading:
    """Word: the body with tracked changes accepted, without hidden text, notes or contents."""
    refuse_other_formats(data, "docx", "zip")
    text, hidden = separate(_pieces(Package(data)))
    return Reading(text.strip(), hidden=hidden)


def _pieces(package: Package, embedded: bool = False) -> list[Piece]:
    for kind, part in _relationships(package, "").values():
        if kind == "officeDocument" and name_of(document := package.xml(part)) == "document":
            return _Body(package, part, document, embedded).pieces
    raise InputError("It holds no Word document. Save it again from Word.")


def _relationships(package: Package, part: str) -> dict[str, tuple[str, str]]:
    """The kind and name of each part that `part` refers to, by id."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if part and listing not in package:
        return {}
    return {
        link.get("Id", str(number)): (
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", ""))))[1:],
        )
        for number, link in enumerate(package.xml(listing))
    }


@dataclass(slots=True)
class _Field:
    """Word stores a field as its instruction and then its result."""

    within_unwanted: bool
    instruction: str = ""
    unwanted: bool = True


class _Body:
    def __init__(self, package: Package, part: str, document: Element, embedded: bool) -> None:
        self._package, self._links, self._embedded = (
            package,
            _relationships(package, part),
            embedded,
        )
        sheet = dict(self._links.values()).get("styles", "")
        self._styles = Styles(package.xml(sheet) if sheet in package else None)
        self._fields: list[_Field] = []
        self._boxes: list[Piece] = []
        self._chunks: set[str] = set()
        self._over_picture = False
        self.pieces: list[Piece] = []
        page = child(document, "background")
        ground = hexadecimal(attribute(page, "color")) or WHITE
        look = Look(ground=None if page is not None and len(page) else ground)
        self._walk(document, look._replace(**self._styles.defaults))

    def _walk(self, parent: Element, look: Look) -> None:
        for element in parent:
            match name := name_of(element):
                case "r":
                    self._run(element, look)
                case "t":
                    self._write(element.text or "", look)
                case _ if name in _NOT_TEXT:
                    pass
                case "p":
                    self._paragraph(element, look)
                case "fldChar" | "instrText":
                    self._field(element)
                case "tbl" | "tr" | "tc":
                    properties = child(element, f"{name}Pr")
                    style = self._styles.format(attribute(child(properties, "tblStyle")))
                    if child(properties, "del") is None:
                        self._walk(element, look._replace(**style | shading(properties)))
                case "txbxContent":
                    around, self.pieces = self.pieces, []
                    boxes, self._boxes = self._boxes, []
                    self._walk(element, Look(hidden=look.hidden, ground=None))
                    boxes += self.pieces
                    self._boxes, self.pieces = boxes, around
                case "AlternateContent":
                    self._alternatives(element, look)
                case "altChunk":
                    self._chunk(element)
                case _ if not _is_generated(element, name):
                    self._follow_page(element, name)
                    self._write(_mark(element, name), look)
                    self._walk(element, look)

    def _write(self, text: str, look: Look) -> None:
        if text and not (self._fields and self._fields[-1].unwanted):
            self.pieces.append(
                (look._replace(ground=None) if self._over_picture else look).piece(text)
            )

    def _run(self, run: Element, look: Look) -> None:
        if len(run) and name_of(run[0]) == "rPr":
            style = self._styles.format(attribute(child(run[0], "rStyle")))
            if changes := style | run_format(run[0]):
                look = look._replace(**changes)
        self._walk(run, look)

    def _paragraph(self, paragraph: Element, look: Look) -> None:
        properties = child(paragraph, "pPr")
        style = attribute(child(properties, "pStyle")) or self._styles.usual_paragraph
        start = len(self.pieces)
        self._walk(paragraph, look._replace(**self._styles.format(style) | shading(properties)))
        if CONTENTS_STYLE.fullmatch(self._styles.name(style)):
            del self.pieces[start:]
        else:
            self._write(_ending(properties), Look())
        # A text box goes before the paragraph that holds it, so that it splits no sentence.
        self.pieces[start:start], self._boxes = self._boxes, []
        if child(properties, "sectPr") is not None:
            self._over_picture = False

    def _field(self, element: Element) -> None:
        step = attribute(element, "fldCharType")
        if step == "begin":
            self._fields.append(_Field(bool(self._fields) and self._fields[-1].unwanted))
        elif self._fields:
            field = self._fields[-1]
            if step == "end":
                self._fields.pop()
            elif step == "separate":
                generated = GENERATED_FIELD.match(field.instruction)
                field.unwanted = field.within_unwanted or bool(generated)
            else:
                field.instruction = (field.instruction + (element.text or ""))[:100]

    def _follow_page(self, element: Element, name: str) -> None:
        """Light text may stand on a picture that lies behind it, until the page ends."""
        if name == "anchor" and element.get("behindDoc") in ("1", "true"):
            self._over_picture = True
        elif name == "lastRenderedPageBreak" or (name == "br" and attribute(element, "type")):
            self._over_picture = False

    def _alternatives(self, element: Element, look: Look) -> None:
        """The same content for newer and older programs: the first form with text is read."""
        before = len(self.pieces), len(self._boxes)
        for form in element:
            self._walk(form, look)
            if (len(self.pieces), len(self._boxes)) != before:
                return

    def _chunk(self, element: Element) -> None:
        """Another file, which Word merges into the text when it opens the document."""
        from forensics_plugins.readers.docx_chunks import chunk_pieces

        key = next((str(v) for name, v in element.items() if str(name).endswith("}id")), "")
        if key in self._links and (part := self._links[key][1]).lower() not in self._chunks:
            self._chunks.add(part.lower())
            data = self._package.read(part)
            if not data.startswith(b"PK\3\4"):
                self.pieces += [*chunk_pieces(part, data), PARAGRAPH]
            elif self._embedded:
                raise InputError("Its documents are nested three deep. Save it again from Word.")
            else:
                self.pieces += _pieces(self._package.inner(data), embedded=True)


def _is_generated(element: Element, name: str) -> bool:
    """A table of contents, a page number, or the prompt in a form's empty field."""
    if name == "fldSimple":
        return bool(GENERATED_FIELD.match(attribute(element, "instr")))
    if name != "sdt":
        return False
    properties = child(element, "sdtPr")
    gallery = attribute(child(child(properties, "docPartObj"), "docPartGallery"))
    return gallery == "Table of Contents" or is_on(child(properties, "showingPlcHdr"))


def _mark(element: Element, name: str) -> str:
    if name not in ("sym", "symEx"):
        return _MARKS.get(name, "")
    code = attribute(element, "char").upper()
    if code.startswith("F0") and len(code) == 4:  # A place in a font of symbols, not a character.
        return _WINGDINGS.get(code, "") if attribute(element, "font") == "Wingdings" else ""
    return chr(int(code, 16)) if re.fullmatch(r"(?!0?D[89A-F]..$)[0-9A-F]{2,5}", code) else ""


def _ending(properties: Element | None) -> str:
    """Nothing, if the paragraph is a large first letter or its end was deleted."""
    if properties is None:
        return PARAGRAPH
    mark = child(properties, "rPr")
    if attribute(child(properties, "framePr"), "dropCap") in ("drop", "margin"):
        return ""
    if child(mark, "del") is not None or child(mark, "moveFrom") is not None:
        return ""
    return PARAGRAPH
