"""Rich Text Format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from forensics_core import InputError, Reading, decode
from forensics_plugins.readers.flow import CONTENTS_STYLE, GENERATED_FIELD, LINE
from forensics_plugins.readers.signatures import refuse_other_formats
from forensics_plugins.readers.visibility import WHITE, Colour, Look, Piece, separate

MAX_DEPTH = 1000
_TOKEN = re.compile(
    rb"(?s)\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)"
)
_NOT_TEXT = {
    *("info", "pict", "objdata", "nonshppict", "shprslt", "sp", "listtext", "pntext"),
    *(f"{part}{pages}" for part in ("header", "footer") for pages in ("", "l", "r", "f")),
    *("footnote", "annotation", "atnid", "atnauthor", "xe", "tc", "txe", "nonesttables"),
    *("listtable", "revtbl", "filetbl", "ftnsep", "ftnsepc", "aftnsep", "aftnsepc", "NeXTGraphic"),
}
_KNOWN = {"fldinst", "shpinst", "ud"}
"""Of the groups that begin with `\\*`, which a reader may pass over, those that matter here."""
_MARKS = {
    **dict.fromkeys(("par", "line", "sect", "page", "column", "row", "nestrow", "\n", "\r"), LINE),
    **dict.fromkeys(("tab", "cell", "nestcell"), "\t"),
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "~": "\u00a0",
    "_": "-",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "emspace": "\u2003",
    "enspace": "\u2002",
    "qmspace": "\u2005",
    "zwj": "\u200d",
    "zwnj": "\u200c",
}
_CHARSETS = {
    77: "mac-roman",
    128: "cp932",
    129: "cp949",
    130: "johab",
    134: "gbk",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
    254: "cp437",
    255: "cp850",
}
"""A font's character set. Any other, "ANSI" included, means the document's own code page."""
_CODE_PAGES = {"mac": "mac-roman", "pc": "cp437", "pca": "cp850", "cp10000": "mac-roman"}


@dataclass(slots=True)
class _Group:
    """What holds until the closing brace."""

    destination: str = "text"
    font: int | None = None
    style: int = 0
    stand_ins: int = 1
    """How many characters follow a Unicode one, for programs that cannot show it."""
    hidden: bool = False
    deleted: bool = False
    size: float = 12.0
    ink: int = 0
    highlight: int = 0
    shading: int = 0
    in_table: bool = False
    in_shape: bool = False
    drop_cap: bool = False


def read(data: bytes, encoding: str | None) -> Reading:
    """RTF: the body with tracked changes accepted, without hidden text, headers or notes."""
    refuse_other_formats(data, "rtf")
    text, hidden = separate(pieces_of(data))
    return Reading(_whole(text).strip(), hidden=tuple(map(_whole, hidden)))


def pieces_of(data: bytes) -> Iterator[Piece]:
    # By the standard, raw bytes are in the font's code page. Scripts and editors write Unicode.
    is_utf_8 = not data.isascii() and "\ufffd" not in data.decode("utf-8", "replace")
    if is_utf_8 or not re.match(rb"\s*\{\\rtf", data):
        source = decode(data, "utf-8" if is_utf_8 else None).text
        if not source.lstrip().startswith(r"{\rtf"):
            raise InputError("It is not RTF. If it is plain text, rename it to .txt.")
        data = re.sub(r"[^\0-\x7f]", lambda c: rf"{{\uc0\u{ord(c[0])}}}", source).encode()
    yield from _Parser().parse(data)


def _whole(text: str) -> str:
    """RTF spells a character past U+FFFF as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Parser:
    def __init__(self) -> None:
        self._pieces: list[Piece] = []
        self._paragraph: list[Piece] = []
        """Held back until it ends, so that a text box within it comes first and splits nothing."""
        self._contents_styles: set[int] = set()
        self._group, self._outer = _Group(), list[_Group]()
        self._code_page, self._fonts, self._usual_font = "cp1252", dict[int | None, str](), 0
        self._colours: list[Colour | None] = []
        self._channels: dict[str, int] = {}
        self._page: Colour | None = WHITE
        self._shaded_cells = False
        self._bytes = bytearray()
        """Text not yet decoded: one character may take several tokens."""
        self._instruction = ""
        self._to_skip = 0
        self._optional = False

    def parse(self, data: bytes) -> list[Piece]:
        position = 0
        while token := _TOKEN.search(data, position):
            position, kind = token.end(), token.lastgroup
            if kind == "text":
                self._text(token[0])
            elif kind == "byte":
                self._text(bytes([int(token["byte"], 16)]))
            elif token["symbol"] in (b"\\", b"{", b"}"):
                self._text(token["symbol"])
            else:
                self._flush()
                if kind == "brace":
                    self._brace(token[0])
                    if not self._outer:
                        return self._pieces + self._paragraph
                elif token["word"] == b"bin":
                    position += max(0, int(token["number"] or 0))
                else:
                    word = (token["word"] or token["symbol"]).decode("latin-1")
                    self._control(word, int(token["number"] or 1))
        raise InputError("It is cut short or damaged. Save it again.")

    def _brace(self, brace: bytes) -> None:
        self._to_skip = 0
        if brace == b"}":
            self._group = self._outer.pop()
        elif len(self._outer) < MAX_DEPTH:
            self._outer.append(self._group)
            self._group = replace(self._group)
        else:
            raise InputError(f"Its groups nest past the limit of {MAX_DEPTH:,}. Save it as DOCX.")

    def _text(self, text: bytes) -> None:
        text, self._to_skip = text[self._to_skip :], max(0, self._to_skip - len(text))
        if self._group.destination == "text":
            self._bytes += text
        elif self._group.destination == "fldinst":
            self._instruction = (self._instruction + text.decode("latin-1"))[:100]
        elif self._group.destination == "stylesheet":
            if self._group.style and CONTENTS_STYLE.fullmatch(text.decode("latin-1").strip("; ")):
                self._contents_styles.add(self._group.style)
        elif self._group.destination == "colortbl":
            for _ in range(text.count(b";")):
                red, green, blue = (self._channels.get(c, 0) for c in ("red", "green", "blue"))
                self._colours.append((red, green, blue) if self._channels else None)
                self._channels = {}

    def _flush(self) -> None:
        if self._bytes:
            font = self._usual_font if self._group.font is None else self._group.font
            encoding = self._fonts.get(font, self._code_page)
            try:
                self._write(self._bytes.decode(encoding))
            except (UnicodeDecodeError, LookupError):
                raise InputError(f"It is not valid {encoding}. Save it as DOCX or text.") from None
            self._bytes.clear()

    def _write(self, text: str) -> None:
        group = self._group
        if group.destination != "text" or group.deleted or (group.drop_cap and text == LINE):
            return
        if group.style in self._contents_styles:
            return
        unknown = group.in_shape or (group.in_table and self._shaded_cells)
        ground = self._colour(group.highlight) or self._colour(group.shading)
        ground = ground or (None if unknown else self._page)
        look = Look(group.hidden, group.size, self._colour(group.ink), ground)
        (self._pieces if group.in_shape else self._paragraph).append(
            text if text == LINE else look.piece(text)
        )
        if text == LINE and not group.in_shape:
            self._pieces += self._paragraph
            self._paragraph = []

    def _colour(self, number: int) -> Colour | None:
        return self._colours[number] if 0 < number < len(self._colours) else None

    def _control(self, word: str, number: int) -> None:
        group = self._group
        optional, self._optional = self._optional, word == "*"
        if group.destination == "none":
            return
        if word == "background":
            self._page = None
        if word in _NOT_TEXT or (optional and word not in _KNOWN):
            group.destination = "none"
        elif word in ("fonttbl", "colortbl", "stylesheet", "fldinst", "upr"):
            group.destination, self._instruction = word, ""
        elif word == "ud" and group.destination == "upr":  # The same text again, in Unicode.
            group.destination = "text"
        elif word == "fldrslt" and GENERATED_FIELD.match(self._instruction):
            group.destination = "none"
        elif word == "u":
            self._write(chr(number if 0 <= number < 0x110000 else number % 0x10000))
            self._to_skip = group.stand_ins
        elif word in _MARKS:
            self._write(_MARKS[word])
        else:
            self._setting(group, word, number)

    def _setting(self, group: _Group, word: str, number: int) -> None:
        match word:
            case "f":
                group.font = number
            case "s":
                group.style = number
            case "fs":
                group.size = number / 2 or 12.0
            case "cf":
                group.ink = number
            case "v":
                group.hidden = bool(number)
            case "deleted":
                group.deleted = bool(number)
            case "highlight" | "cb" | "chcbpat":
                group.highlight = number
            case "cbpat":
                group.shading = number
            case "plain":
                group.font, group.size, group.ink, group.highlight = None, 12.0, 0, 0
                group.hidden = group.deleted = False
            case "pard":
                group.style, group.shading, group.in_table, group.drop_cap = 0, 0, False, False
            case "intbl":
                group.in_table = True
            case "clcbpat" | "clcbpatraw" | "trcbpat":
                self._shaded_cells = True
            case "shpinst":
                group.in_shape = True
            case "dropcapli":
                group.drop_cap = True
            case "uc":
                group.stand_ins = max(0, number)
            case "red" | "green" | "blue":
                self._channels[word] = number
            case "deff":
                self._usual_font = number
            case "fcharset" if number in _CHARSETS:
                self._fonts[group.font] = _CHARSETS[number]
            case "cpg":
                self._fonts[group.font] = f"cp{number}"
            case "ansicpg" if number:
                self._code_page = _CODE_PAGES.get(f"cp{number}", f"cp{number}")
            case "mac" | "pc" | "pca":
                self._code_page = _CODE_PAGES[word]
