"""DOCX, ODT and RTF read as their pages look."""

import pytest

from forensics_core import InputError
from forensics_plugins.readers import docx as word
from forensics_plugins.readers import odt, rtf
from formats import MAIN_PART, WORD, docx, docx_paragraph, zipped

WHITE = '<w:color w:val="FFFFFF"/>'
DARK = '<w:shd w:val="clear" w:fill="102040"/>'
STYLES = f"""
<w:style w:type="character" w:styleId="Base"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Hint"><w:basedOn w:val="Base"/></w:style>
<w:style w:type="character" w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:type="paragraph" w:styleId="Banner"><w:pPr>{DARK}</w:pPr></w:style>
<w:style w:type="paragraph" w:styleId="Verzeichnis1"><w:name w:val="toc 1"/></w:style>
<w:style w:type="table" w:styleId="Grid">
<w:tblStylePr><w:tcPr>{DARK}</w:tcPr></w:tblStylePr></w:style>
"""


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def field(instruction, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


def document(body, chunks=None, page=""):
    chunks = chunks or {}
    links = '<Relationship Id="s" Type="x/styles" Target="styles.xml"/>' + "".join(
        f'<Relationship Id="{name}" Type="x/aFChunk" Target="/{name}"/>' for name in chunks
    )
    body += "".join(f'<w:altChunk r:id="{name}"/>' for name in chunks)
    return zipped(
        {
            "_rels/.rels": f'<R><Relationship Type="{MAIN_PART}" Target="word/document.xml"/></R>',
            "word/_rels/document.xml.rels": f"<R>{links}</R>",
            "word/styles.xml": f'<w:styles xmlns:w="{WORD}">{STYLES}</w:styles>',
            "word/document.xml": f'<w:document xmlns:w="{WORD}" xmlns:r="r">{page}'
            f"<w:body>{body}</w:body></w:document>",
            **chunks,
        }
    )


@pytest.mark.parametrize(
    ("properties", "text"),
    [
        ("<w:vanish/>", "ab"),
        ('<w:rStyle w:val="Hint"/>', "ab"),
        ('<w:sz w:val="2"/>', "ab"),
        ('<w:w w:val="1"/>', "ab"),
        (WHITE, "a b"),
        ('<w:color w:val="FAFCF8"/>', "a b"),
        ('<w:color w:val="000000" w:themeColor="background1"/>', "a b"),
        ('<w:color w:val="102040"/>' + DARK, "a b"),
        ("<w:textFill><w:noFill/></w:textFill>", "a b"),
        ('<w:rStyle w:val="Hint"/><w:vanish w:val="0"/>', "axb"),
        ('<w:rStyle w:val="Loop"/><w:webHidden/>', "axb"),
        ('<w:color w:val="808080"/><w:sz w:val="12"/>', "axb"),
        (WHITE + '<w:highlight w:val="darkBlue"/>', "axb"),
        ("<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>", "axb"),
    ],
)
def test_docx_leaves_out_what_cannot_be_seen(properties, text):
    reading = word.read(document(paragraph(run("a") + run("x", properties) + run("b"))), None)
    assert (reading.text, reading.hidden) == (text, () if "x" in text else ("x",))


LIGHT = paragraph(run("seen", WHITE))


@pytest.mark.parametrize(
    ("body", "page"),
    [
        (paragraph(run("seen", WHITE), DARK), ""),
        (paragraph(run("seen", WHITE), '<w:pStyle w:val="Banner"/>'), ""),
        (f"<w:tbl><w:tr><w:tc><w:tcPr>{DARK}</w:tcPr>{LIGHT}</w:tc></w:tr></w:tbl>", ""),
        (f'<w:tbl><w:tblPr><w:tblStyle w:val="Grid"/></w:tblPr><w:tr>{LIGHT}</w:tr></w:tbl>', ""),
        (paragraph(f"<w:r><w:txbxContent>{LIGHT}</w:txbxContent></w:r>"), ""),
        (paragraph('<w:r><anchor behindDoc="1"/></w:r>') + LIGHT, ""),
        (LIGHT, '<w:background w:color="000000"/>'),
    ],
    ids=["shaded", "styled", "cell", "table style", "text box", "picture", "page"],
)
def test_docx_keeps_white_on_dark(body, page):
    reading = word.read(document(body, page=page), None)
    assert (reading.text, reading.hidden) == ("seen", ())


BOX = f"<w:txbxContent>{docx_paragraph('Box')}</w:txbxContent>"
EITHER = (
    "<w:r><AlternateContent><Choice>{}</Choice><Fallback>{}</Fallback></AlternateContent></w:r>"
)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (paragraph(field(r" TOC \o", run("One") + field("PAGEREF a", run("2"))) + run("a")), "a"),
        (paragraph(field("HYPERLINK x", run("a link"))), "a link"),
        (paragraph(run("One 2"), '<w:pStyle w:val="Verzeichnis1"/>') + docx_paragraph("a"), "a"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{docx_paragraph('Click')}</w:sdt>", ""),
        (paragraph(run("O"), '<w:framePr w:dropCap="margin"/>') + docx_paragraph("ne"), "One"),
        (paragraph(run("un"), "<w:rPr><w:del/></w:rPr>") + docx_paragraph("cut"), "uncut"),
        (f"<w:tr><w:trPr><w:del/></w:trPr>{docx_paragraph('gone')}</w:tr>", ""),
        (paragraph(run("un") + EITHER.format(BOX, BOX) + run("cut")), "Box\n\nuncut"),
        (paragraph(EITHER.format('<w:symEx w:char="1F60A"/>', "<w:t>😊</w:t>")), "😊"),
        (paragraph(EITHER.format("<new/>", "<w:t>old</w:t>")), "old"),
        (paragraph('<w:r><w:sym w:font="Wingdings" w:char="F04A"/></w:r>'), "☺"),
    ],
)
def test_docx_reads_each_written_word_once(body, text):
    reading = word.read(document(body), None)
    assert (reading.text, reading.hidden) == (text, ())


@pytest.mark.parametrize(
    ("name", "chunk"),
    [
        ("a.html", "<p>café <span hidden>no</span> noir"),
        ("a.rtf", r"{\rtf1 caf\'e9 {\v no}noir}"),
        ("a.txt", "café noir"),
        ("a.docx", docx(docx_paragraph("café noir"))),
        (
            "a.mht",
            "MIME-Version: 1.0\nContent-Type: text/html; charset=utf-8\n"
            "Content-Transfer-Encoding: quoted-printable\n\n<p>caf=C3=A9 noir",
        ),
    ],
    ids=lambda value: value[:6],
)
def test_docx_reads_files_put_into_it(name, chunk):
    assert word.read(document(docx_paragraph("Un"), {name: chunk}), None).text == "Un\n\ncafé noir"


def test_packed_markup_past_the_limit_is_refused():
    flood = "<w:p/>" * 1_500_000
    half = docx("<w:p/>" * 60_000 + "=" * 500_000)
    for read, data in (
        (word.read, docx(flood)),
        (odt.read, zipped({"content.xml": flood})),
        (word.read, document("", {"a.docx": half, "b.docx": half})),
    ):
        with pytest.raises(InputError, match="tags and attributes, the limit"):
            read(data, None)


ODT = """<document xmlns:text="a:text:1" xmlns:draw="a:drawing:1" xmlns:svg="svg"><styles>
<style name="hidden"><text-properties display="none"/></style>
<style name="hint" parent-style-name="hidden"/>
<style name="white"><text-properties color="#ffffff"/></style>
<style name="tiny"><text-properties font-size="10%"/></style>
<style name="dark"><paragraph-properties background-color="#000080"/></style>
</styles><body>{}</body></document>"""


@pytest.mark.parametrize(
    ("body", "text", "hidden"),
    [
        ('<p>a<span style-name="hint">x</span>b</p>', "ab", ("x",)),
        ('<p>a<span style-name="tiny">x</span>b</p>', "ab", ("x",)),
        ('<p>a<span style-name="white">x</span>b</p>', "a b", ("x",)),
        ('<p style-name="dark"><span style-name="white">a</span></p>', "a", ()),
        ('<section display="none"><p>x</p><p>y</p></section><p>a</p>', "a", ("x y",)),
        ("<table-of-content><p>One 2</p></table-of-content><h><number>1.</number>a</h>", "a", ()),
        (
            "<p>un<draw:frame>\n<svg:title>no</svg:title><p>Box</p></draw:frame>cut</p>",
            "Box\n\nuncut",
            (),
        ),
        ("<p><text:title>A title</text:title></p>", "A title", ()),
    ],
)
def test_odt(body, text, hidden):
    for data in (zipped({"content.xml": ODT.format(body)}), ODT.format(body).encode()):
        reading = odt.read(data, None)
        assert (reading.text, reading.hidden) == (text, hidden)


RTF = (
    rb"{\rtf1\ansi\ansicpg1252\deff1{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset161 B;}"
    rb"{\f2\fcharset134 C;}}{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}"
    rb"{\stylesheet{\s0 Normal;}{\s7 toc 1;}}%b}"
)


@pytest.mark.parametrize(
    ("body", "text", "hidden"),
    [
        (rb"\'e1{\f0 \'e1}\f2 \'d6\'d0\plain \'e2", "αá中β", ()),
        (b"\\f2 \\'d6\r\n\\'d0\\'81\\\\", "中乗", ()),
        (rb"\uc2\u20013\'d6\'d0 a{\uc0\u233 b}", "中 aéb", ()),
        (rb"{\upr{?}{\*\ud{\u233?}}}", "é", ()),
        (rb"a\v x\v0 b\v y\plain c", "abc", ("x", "y")),
        (rb"a{\cf1 x}b{\fs2 y}c", "a bc", ("x", "y")),
        (rb"{\cf1\highlight2 a}\cbpat2\cf1 b", "ab", ()),
        (rb"a{\deleted x\par}b", "ab", ()),
        (b"a{\\pict\\bin4 }{\xff\\}b", "ab", ()),
        (rb"a{\footnote x}{\*\annotation y}{\header z}{\listtext 1.}b", "ab", ()),
        (rb"{\field{\*\fldinst TOC}{\fldrslt One 2\par}}\s7 Two 3\par\pard a", "a", ()),
        (rb"un{\shp{\*\shpinst{\sp{\sn x}}{\shptxt Box\par}}{\shprslt Box}}cut", "Box\nuncut", ()),
        (rb"\dropcapli3 O\par\pard ne", "One", ()),
    ],
)
def test_rtf(body, text, hidden):
    reading = rtf.read(RTF % body, None)
    assert (reading.text, reading.hidden) == (text, hidden)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_rtf_saved_by_a_text_editor(encoding):
    assert rtf.read(r"{\rtf1\ansi café d’été}".encode(encoding), None).text == "café d’été"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(rb"{\rtf1 a{\b b", "cut short"), (rb"{\rtf1" + b"{" * 2000, "limit"), (b"words", "not RTF")],
    ids=["cut", "deep", "plain"],
)
def test_bad_rtf_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        rtf.read(data, None)
