"""What a file is, by its content, whatever its name says."""

import io
import re
from functools import lru_cache, partial

from forensics_core import InputError

_AS_DOCX = "Open it in Word or LibreOffice and save it as .docx."
_AS_PDF = "Export it as PDF, or copy its text into a .txt file."
_BY_OCR = "If it shows text, run it through OCR, such as Tesseract, and give the text."
_AS_TABLE = "Rename it to .xlsx, .xls or .ods, whichever it is, or save it as CSV."
_READ = {
    "captions": "subtitles",
    "latex": "LaTeX",
    "tei": "XML",
    "docx": "a Word document",
    "epub": "an EPUB book",
    "html": "a web page",
    "odt": "an OpenDocument text",
    "pdf": "a PDF",
    "rtf": "RTF",
}
_SUFFIXES = {"captions": "srt", "latex": "tex", "tei": "xml"}
_NOT_READ = {
    "doc": ("an old Word document (.doc)", _AS_DOCX),
    "ppt": ("an old PowerPoint presentation (.ppt)", _AS_PDF),
    "locked": ("an Office document locked with a password", "Save a copy without one."),
    "office": ("an old Microsoft Office file, such as .doc", _AS_DOCX),
    "pptx": ("a PowerPoint presentation (.pptx)", _AS_PDF),
    "odp": ("an OpenDocument presentation (.odp)", _AS_PDF),
    "workbook": ("a workbook under another name", _AS_TABLE),
    "pages": ("an Apple Pages or Keynote file (.pages)", "Export it to Word (.docx) or PDF."),
    "xps": ("an XPS document (.xps)", _AS_PDF),
    "wpd": ("a WordPerfect document (.wpd)", _AS_DOCX),
    "wri": ("a Windows Write document (.wri)", _AS_DOCX),
    "mobi": ("a Kindle book (.mobi, .azw)", "Convert it to EPUB, with Calibre for instance."),
    "djvu": ("a DjVu book (.djvu)", "Save its text with djvutxt, or run it through OCR."),
    "pst": ("an Outlook data file (.pst, .ost)", "Convert it to mbox, with readpst for instance."),
    "ps": ("PostScript (.ps)", "Convert it to PDF, with ps2pdf for instance."),
    "gdoc": ("a link to a Google document (.gdoc)", "Download the document as .docx."),
    "zip": ("a zip under another name", "If it holds texts, rename it to .zip."),
    "archive": ("an archive other than zip (.rar, .7z, .gz, .tar)", "Unpack it first."),
    **{
        kind: (f"an image (.{kind})", _BY_OCR)
        for kind in ("png", "jpg", "gif", "tiff", "bmp", "webp", "heic", "svg")
    },
}
_MARKUP = {
    "captions": rb"WEBVTT\s|\[Script Info\]|1\r?\n\d\d:\d\d:\d\d[,.]\d+ --> ",
    "html": rb"(?:<!--[^>]{0,1000}>\s{0,100})?(?:<!doctype html|<html[\s>])",
    "latex": rb"(?:%[^\n]{0,200}\n\s{0,10}){0,50}\\documentclass[\[{]",
    "pdf": rb"%PDF-\d",
    "rtf": rb"\{\\rtf1",
    "tei": rb"<\?xml\s|<(?:!DOCTYPE )?TEI[\s>.]",
}
"""How formats begin whose markup would pass for words if their files were misnamed."""
_STARTS = {
    **{k: rb"(?i:(?:\xef\xbb\xbf)?\s{0,100}+(?:%b))" % start for k, start in _MARKUP.items()},
    "zip": rb"PK\x03\x04",
    "office": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "doc": rb"\xdb\xa5-\0|\xfe7\0[\x1c#]",
    "wpd": rb"\xffWPC",
    "wri": rb"[12]\xbe\0\0\0\xab",
    "mobi": rb".{60}BOOKMOBI",
    "djvu": rb"AT&TFORM",
    "pst": rb"!BDN",
    "ps": rb"%!PS",
    "gdoc": rb'\{"(?:":"WARNING! DO NOT EDIT|url": ?"https://docs\.google\.com/)',
    "archive": rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b\x08|\xfd7zXZ|BZh\d1AY&SY|.{257}ustar[\0 ][0 ]",
    "png": rb"\x89PNG",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "tiff": rb"II\*\0|MM\0\*",
    "bmp": rb"BM.{4}\0{4}.{2}\0\0",
    "webp": rb"RIFF.{4}WEBP",
    "heic": rb"\0\0\0.ftyp(?:hei[cx]|mif1|avif)",
    "svg": rb"<svg\s",
}
_START = b"|".join(b"(?P<%b>%b)" % (k.encode(), s) for k, s in _STARTS.items())
_STREAMS = {
    "EncryptedPackage": "locked",
    "WordDocument": "doc",
    "PowerPoint Document": "ppt",
    "Workbook": "workbook",
}
_MEMBERS = {
    "word/document.xml": "docx",
    "word/document2.xml": "docx",
    "ppt/presentation.xml": "pptx",
    "xl/workbook.xml": "workbook",
    "Index/Document.iwa": "pages",
    "Index.zip": "pages",
    "QuickLook/Thumbnail.jpg": "pages",
    "FixedDocumentSequence.fdseq": "xps",
    "FixedDocSeq.fdseq": "xps",
    "META-INF/container.xml": "epub",
    "content.xml": "odt",
}
_LISTING_BYTES = 1 << 18
"""A zip lists its members at its end."""


@lru_cache(1)  # Every reader asks about the same file in turn.
def _start(data: bytes) -> str | None:
    start = re.match(_START, data, re.S)
    return start.lastgroup if start else None


def identify(data: bytes) -> str | None:
    kind = _start(data)
    if kind == "office":
        return next((k for name, k in _STREAMS.items() if name.encode("utf-16-le") in data), kind)
    return _packed(data) if kind == "zip" else kind


def _is(kind: str, data: bytes) -> bool:
    return (_start(data) if kind in _MARKUP else identify(data)) == kind


CLAIMS = {kind: partial(_is, kind) for kind in _READ}
"""For each reader, whether a file of any name is in its format."""


def _packed(data: bytes) -> str:
    import zipfile

    listing = data[-_LISTING_BYTES:]
    if not any(name.encode() in listing for name in _MEMBERS):
        return "zip"
    try:
        names = set(zipfile.ZipFile(io.BytesIO(data)).namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        return "zip"
    kind = next((kind for name, kind in _MEMBERS.items() if name in names), "zip")
    if kind == "odt" and (other := re.search(rb"opendocument\.(spreads|presenta)", data[:200])):
        return "workbook" if other[1] == b"spreads" else "odp"
    return kind


def refuse_other_formats(data: bytes, *own: str) -> None:
    """Names the format and the remedy, if the file is plainly none of the kinds in `own`."""
    kind = identify(data)
    if kind is None or kind in own:
        return
    if kind in _READ:
        suffix = _SUFFIXES.get(kind, kind)
        raise InputError(f"It is {_READ[kind]} under another name. Rename it to .{suffix}.")
    what, remedy = _NOT_READ[kind]
    raise InputError(f"It is {what}, which is not read. {remedy}")
