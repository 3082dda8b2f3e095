"""The smallest valid files of each format, made from text."""

import io
import zipfile
from xml.sax.saxutils import escape

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
MAIN_PART = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tei(body, doctype=""):
    return (
        f'<?xml version="1.0"?>{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>'
        f"<title>Header words</title></teiHeader><text><body>{body}</body></text></TEI>"
    )


def docx_paragraph(text):
    return f'<w:p><w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p>'


def docx(body):
    return zipped(
        {
            "_rels/.rels": f'<Relationships><Relationship Type="{MAIN_PART}" '
            'Target="word/document.xml"/></Relationships>',
            "word/document.xml": f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body>'
            "</w:document>",
            "word/header1.xml": f'<w:hdr xmlns:w="{WORD}">{docx_paragraph("Running head")}</w:hdr>',
        }
    )


def epub(chapters, spine, extra=None):
    items = "".join(
        f'<item id="{name}" href="text/{name.replace(" ", "%20")}" '
        f'media-type="application/xhtml+xml" properties="{"nav" * (name == "nav")}"/>'
        for name in chapters
    )
    refs = "".join(f'<itemref idref="{name}"/>' for name in spine)
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f"<package><manifest>{items}</manifest><spine>{refs}</spine></package>",
            **{
                f"book/text/{name}": f"<html><head><title/></head><body>{body}</body></html>"
                for name, body in chapters.items()
            },
            **(extra or {}),
        }
    )


def pdf(pages):
    """Each page is a list of lines in cp1252."""
    shown = [" ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in p) for p in pages]
    return drawn_pdf([f"BT /F 10 Tf 12 TL 50 780 Td {lines} ET" for lines in shown])


def drawn_pdf(pages, letters=None):
    """Each page is a content stream. `letters` says what some of the font's characters spell."""
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    pairs = [f"<{ord(c):02x}> <{s.encode('utf-16-be').hex()}>" for c, s in (letters or {}).items()]
    spelling = f"{len(pairs)} beginbfchar {' '.join(pairs)} endbfchar"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding"
        f"{'/ToUnicode 4 0 R' * bool(pairs)}>>",
        f"<</Length {len(spelling)}>>\nstream\n{spelling}\nendstream",
    ]
    for n, stream in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {6 + 2 * n} 0 R"
            "/Resources<</Font<</F 3 0 R>>/ExtGState<</Clear<</ca 0>>/Opaque<</ca 1>>>>>>>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    file, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{file}xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R>>\n"
        f"startxref\n{len(file)}\n%%EOF\n"
    ).encode()
