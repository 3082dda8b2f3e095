"""PDF: a page's characters become lines, and the lines that are the body become the text."""

import os
import threading
import unicodedata
from contextlib import closing

import pypdfium2

from forensics_core import InputError, Reading
from forensics_plugins.readers.hyphenation import rejoined
from forensics_plugins.readers.pdf import junk, scans
from forensics_plugins.readers.pdf.columns import in_reading_order
from forensics_plugins.readers.pdf.footnotes import without_footnotes
from forensics_plugins.readers.pdf.furniture import without_heads, without_line_numbers
from forensics_plugins.readers.pdf.lines import Line, joined, lines_of
from forensics_plugins.readers.pdf.objects import Objects
from forensics_plugins.readers.pdf.text_layer import TextLayer
from forensics_plugins.readers.pdf.unseen import hide_unseen
from forensics_plugins.readers.signatures import refuse_other_formats

_PDFIUM = threading.Lock()
"""PDFium crashes if two threads call it at once, even about different files."""
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_PDFIUM.acquire, after_in_parent=_PDFIUM.release, after_in_child=_PDFIUM.release
    )


def read(data: bytes, encoding: str | None) -> Reading:
    """PDF: the text layer in reading order, without hidden text, running heads or footnotes."""
    refuse_other_formats(data, "pdf")
    with _PDFIUM:
        try:
            with closing(pypdfium2.PdfDocument(data)) as document:
                pages, hidden = _pages(document)
        except pypdfium2.PdfiumError as error:
            raise InputError(_explained(error)) from None
    texts = ["\n".join(line.text for line in joined(page)) for page in without_footnotes(pages)]
    junk.refuse(texts)
    text = unicodedata.normalize("NFC", "\n".join(filter(None, texts)))
    return Reading(rejoined(text), hidden=tuple(hidden))


def _pages(document: pypdfium2.PdfDocument) -> tuple[list[list[Line]], list[str]]:
    pages, hidden, pictured, tops = [], list[str](), [], []
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as characters:
            layer, objects = TextLayer(characters.raw), Objects(page.raw)
            hidden += hide_unseen(page, layer, objects)
            pages.append(lines_of(layer))
            tops.append(page.get_bbox()[3])
            pictured.append(bool(objects.pictures or objects.shapes))
    pages = [without_line_numbers(page) for page in without_heads(pages, tops)]
    scans.refuse(document, pages, pictured)
    return list(map(in_reading_order, pages)), hidden


def _explained(error: pypdfium2.PdfiumError) -> str:
    if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
        return "It is encrypted. Save a copy without protection."
    return "It is damaged or not a PDF. Save it again."
