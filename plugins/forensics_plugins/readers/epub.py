"""E-books."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from forensics_core import InputError, Reading, decode
from forensics_plugins.readers.flow import PARAGRAPH, flow
from forensics_plugins.readers.html import pieces_of
from forensics_plugins.readers.package import Package
from forensics_plugins.readers.signatures import refuse_other_formats
from forensics_plugins.readers.visibility import Piece, separate
from forensics_plugins.readers.xml import descendants

_ENCRYPTION = "META-INF/encryption.xml"
_MATTER = (
    *("cover", "toc", "landmarks", "page-list", "loi", "lot", "index", "glossary", "bibliography"),
    *("titlepage", "title-page", "halftitlepage", "seriespage", "copyright-page", "copyright"),
    *("imprint", "imprimatur", "colophon", "credits", "other-credits", "contributors", "errata"),
    *("dedication", "acknowledgments", "acknowledgements", "foreword", "notes", "endnotes"),
    *("footnotes", "contents", "frontmatter", "backmatter"),
)
"""Front and back matter, as EPUB 2's guide and EPUB 3's `epub:type` name it."""
_MARKED = ",".join(rf"[epub\:type~={kind}], [role=doc-{kind}]" for kind in _MATTER)
_MATTER_FILE = re.compile(rf"(?i)(?:^|/)[\d_-]*(?:{'|'.join(_MATTER[:6] + _MATTER[7:])})\.\w+$")
"""A book may be all in a file called `index`."""


def read(data: bytes, encoding: str | None) -> Reading:
    """EPUB: the chapters in reading order, without front and back matter or notes."""
    refuse_other_formats(data, "epub", "zip")
    package = Package(data)
    chapters = _chapters(package)
    if _ENCRYPTION in package:
        locked = descendants(package.xml(_ENCRYPTION), "CipherReference")
        if {unquote(part.get("URI", "")) for part in locked} & set(chapters):
            raise InputError("Its text is locked by DRM. Give a copy that is not.")
    text, hidden = separate(_pieces(package, chapters))
    return Reading(flow([text]), hidden=hidden)


def _pieces(package: Package, chapters: dict[str, list[str]]) -> Iterator[Piece]:
    for chapter, sections in chapters.items():
        unwanted = ",".join([_MARKED, *(f"[id='{section}']" for section in sections[:20])])
        yield from pieces_of(decode(package.read(chapter)).text, unwanted)
        yield PARAGRAPH


def _chapters(package: Package) -> dict[str, list[str]]:
    """Each chapter's file, with the ids of any front or back matter inside it."""
    roots = descendants(package.xml("META-INF/container.xml"), "rootfile")
    path = roots[0].get("full-path", "") if roots else "content.opf"
    book = package.xml(path)

    def resolved(address: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(address)))

    files = {
        item.get("id"): resolved(item.get("href", ""))
        for item in descendants(book, "item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "")
    }
    spine = [ref.get("idref") for ref in descendants(book, "itemref") if ref.get("linear") != "no"]
    chapters: dict[str, list[str]] = {files[key]: [] for key in spine if key in files}
    if not chapters:
        raise InputError("It lists no chapter with text. Save it again.")
    matter, text = set(filter(_MATTER_FILE.search, chapters)), set()
    for reference in descendants(book, "reference"):
        address, _, section = reference.get("href", "").partition("#")
        if reference.get("type", "").lower().removeprefix("other.") not in _MATTER:
            text.add(resolved(address))
        elif not section:
            matter.add(resolved(address))
        elif re.fullmatch(r"[\w.:-]+", section):
            chapters.get(resolved(address), []).append(section)
    matter -= text
    return {name: ids for name, ids in chapters.items() if name not in matter} or chapters
