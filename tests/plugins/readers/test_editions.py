"""Books, pages, papers and subtitles give their authors' words, and other formats are named."""

import pytest

from forensics_core import InputError
from forensics_core.corpus import read_file
from formats import docx, docx_paragraph, epub, pdf, tei, write, zipped


@pytest.fixture
def read(tmp_path, registry):
    return lambda name, content: read_file(write(tmp_path, {name: content}) / name, registry)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<sp><speaker>ANN</speaker><p>Go<stage>aside</stage>now</p></sp>", "Go now"),
        (
            "<p>Gerech-\n <lb/>\n tigkeit Frei⸗<pb/><fw>2</fw><lb/>heit</p>",
            "Gerechtigkeit Freiheit",
        ),
        (
            "<p>Anglo-<lb/>Saxon well-<lb/>known, well-known</p>",
            "Anglo-Saxon well-known, well-known",
        ),
        ("<p>har<pc>-</pc><lb/>bour</p>", "harbour"),
        ("<p><app><rdg>no</rdg><rdgGrp><rdgGrp><lem>yes</lem></rdgGrp></rdgGrp></app></p>", "yes"),
        ('<p>a<ref type="noteAnchor">1</ref> <ref>b</ref></p>', "a b"),
        ('<div1 type="Dramatis Personae"><p>Ann</p></div1><listBibl>no</listBibl><p>a</p>', "a"),
        ('<p xml:id="1">a</p><p xml:id="1">&rcaron;</p>', "a\n\nř"),
    ],
)
def test_tei(read, body, text):
    assert read("a.xml", tei(body)).text == text


def test_tei_has_no_front_or_back_matter(read):
    text = "<text><front><p>Preface</p></front><body>{}</body><back><p>Index</p></back></text>"
    assert read("a.xml", f"<TEI>{text.format('a')}</TEI>").text == "a"
    assert read("a.xml", "<TEI><text><front><p>Preface</p></front></text></TEI>").text == "Preface"


def test_tei_p4_opens_no_set_of_entities(read, tmp_path):
    write(tmp_path, {"set.ent": '<!ENTITY eacute "private">'})
    doctype = f'<!DOCTYPE TEI [<!ENTITY % lat1 PUBLIC "x" "{tmp_path}/set.ent"> %lat1;]>'
    assert read("a.xml", tei("caf&eacute; 5%lat1;", doctype)).text == "café 5%lat1;"


def test_epub_has_no_front_or_back_matter(read):
    chapters = {
        "titlepage.xhtml": "A Title",
        "a": '<section epub:type="copyright-page">no</section><p role="doc-dedication">no</p>',
        "b": '<p>Text<sup><a href="n#1">1</a></sup></p><ol epub:type="endnotes"><li>no</li></ol>',
        "index.html": "More",
        "c": '<section epub:type="backmatter">Also by this author</section>',
    }
    assert read("a.epub", epub(chapters, list(chapters))).text == "Text\n\nMore"


def test_epub_2_names_its_matter_in_a_guide(read):
    items = "".join(f'<item id="{name}" href="{name}"/><itemref idref="{name}"/>' for name in "ab")
    guide = '<reference type="copyright-page" href="a"/><reference type="toc" href="b#list"/>'
    parts = {"META-INF/container.xml": "<c/>", "content.opf": f"<p>{items}{guide}</p>"}
    book = zipped({**parts, "a": "no", "b": '<div id="list">no</div><p>Text</p>'})
    assert read("a.epub", book).text == "Text"


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ('a<span style="DISPLAY : none">x</span>b', "ab"),
        ("<style>p.q, .h { font-size: 0 }</style>a<b class='g h'>x</b>b", "ab"),
        ('a<font color="white">x</font>b', "a b"),
        ('a<i style="color:rgb(255, 255, 255)">x</i>b', "a b"),
        ('a<i style="opacity:0">x</i>b', "a b"),
        ('<body bgcolor="#000"><font color="#fff">axb</font>', "axb"),
        ("<style>div > p {background: navy}</style><div><p style='color:#fff'>axb", "axb"),
        ("<link rel=stylesheet href=dark.css><p style='color:#fff'>axb", "axb"),
        ("<style>@media print { p {display: none} }</style><p>axb", "axb"),
        ('<div style="font-size:0"><p style="font-size:14px">axb</p></div>', "axb"),
        ('<div style="font-size:0"><p style="font-size:medium">axb</p></div>', "axb"),
        ('<div style="visibility:hidden"><p style="visibility:visible">axb</p></div>', "axb"),
    ],
)
def test_html_leaves_out_what_cannot_be_seen(read, page, text):
    document = read("a.html", page)
    assert (document.text, document.hidden) == (text, () if "x" in text else ("x",))


def test_html_that_a_parser_would_multiply_is_refused(read):
    with pytest.raises(InputError, match="100 different tags"):
        read("a.html", "<p>" + "".join(f"<b id={n}>" for n in range(600)) + "<p>x" * 600)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_markdown_has_no_notes(read, end):
    source = "One[^a] two^[no].\n\n[^a]: No\nno.\n\n    No.\n\nThree.\n"
    assert read("a.md", source.replace("\n", end)).text == "One two.\n\nThree."


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\section*[no]{Gate}\label{a} We \emph{went}.", "Gate\n\nWe went."),
        ("one % no {\ntwo%\nthree 5\\%\n\nfour % no\n\nfive", "one twothree 5%\n\nfour\n\nfive"),
        (r"caf\'e na\"{\i}ve \ss{} ``so''---yes\ldots", "café naïve ß “so”—yes…"),
        (r"As said~\citep[p.~4]{ray}\footnote{No \emph{no}.}, it is.", "As said, it is."),
        (r"a $x^2$ b \[y\] c \begin{align*}z\end{align*} d", "a b c d"),
        (r"a \begin{verbatim}{ % $ \end{verbatim} b \verb|}| c \iffalse no \fi d", "a b c d"),
        (r"\href{http://example.org/a%20b}{link} \textcolor{red}{red} \odd{kept}", "link red kept"),
        (r"\begin{itemize}[nosep]\item a \item b\end{itemize}", "a\nb"),
        (r"\input{secret} \us{} left", "The crew left"),
        (r"a\begin{thebibliography}{9}\bibitem{r} Ray\end{thebibliography}", "a"),
        (
            r"It costs \$5 and more. \textbf{Open" + "\n\nNext.",
            "It costs $5 and more. Open\n\nNext.",
        ),
    ],
)
def test_latex(read, source, text):
    preamble = r"\documentclass{article}\title{No}\newcommand{\us}{The crew}\begin{document}"
    assert read("a.tex", rf"{preamble}\maketitle {source}" + "\n\\end{document} no").text == text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.srt",
            "1\r\n00:00:01,000 --> 00:00:02,000\r\n- ANN: <i>Note:</i> it is\r\n42\r\n\r\n2\r\n"
            "00:00:03,000 --> 00:00:04,000\r\n[door] (SIGHS) Go &amp; see.\r\n",
        ),
        (
            "a.srt",
            "1\n0:00:01,0 --> 0:00:02,0\nNote: it is 42\n2\n0:00:03,0 --> 0:00:04,0\n"
            "{\\an8}Go & see.",
        ),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE no\n\nid\n00:01.000 --> 00:02.000 line:0\n<v Ann>Note: it is 42\n\n"
            "00:02.000 --> 00:03.000\nNote: it is 42\nGo<00:02.500><c> & see.</c>\n\n"
            "00:03.000 --> 00:03.010\nGo & see.\n \n",
        ),
        (
            "a.sbv",
            "0:00:01.000,0:00:02.000\n>> Note: it is 42\n\n0:00:03.000,0:00:04.000\nGo & see.",
        ),
        (
            "a.ass",
            "[Events]\nDialogue: 0,0,0,A,Ann,0,0,0,,{\\i1}Note: it is\\N42\n"
            "Dialogue: 0,0,0,A,,0,0,0,,Go & see.",
        ),
    ],
    ids=lambda value: value[:5],
)
def test_subtitles(read, name, content):
    assert read(name, content).text == "Note: it is 42\nGo & see."


@pytest.mark.parametrize("name", ["a.doc", "a.txt", "a"])
@pytest.mark.parametrize(
    "content",
    [
        docx(docx_paragraph("Words.")),
        epub({"a": "Words."}, ["a"]),
        zipped({"content.xml": "<d><body><p>Words.</p></body></d>"}),
        r"{\rtf1 Words.}",
        "% a\n\\documentclass{book}\\begin{document}Words.\\end{document}",
        "1\n00:00:01,000 --> 00:00:02,000\nWords.",
    ],
    ids=["docx", "epub", "odt", "rtf", "latex", "captions"],
)
def test_a_misnamed_document_is_read(read, name, content):
    assert read(name, content).text == "Words."


OFFICE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)


@pytest.mark.parametrize("name", ["a.doc", "a.txt", "a.docx", "a.pdf", "a.rtf", "a.odt", "a.html"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (OFFICE + "WordDocument".encode("utf-16-le"), r"old Word document .* save it as \.docx"),
        (OFFICE + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        (zipped({"ppt/presentation.xml": ""}), "PowerPoint .* Export it as PDF"),
        (zipped({"Index/Document.iwa": ""}), "Pages .* Export it to Word"),
        (b"\xffWPC" + b"words " * 50, "WordPerfect"),
        (b"%!PS-Adobe-3.0\n(words) show", "PostScript"),
        (b"\xff\xd8\xff\xe0" + bytes(50), "an image .* OCR"),
    ],
    ids=["doc", "locked", "pptx", "pages", "wpd", "ps", "jpg"],
)
def test_another_format_is_named_with_its_remedy(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(name, content)


@pytest.mark.parametrize(
    ("source", "cause"), [("It costs $5.", "never ends"), ("{" * 200, "limit")]
)
def test_latex_that_cannot_be_followed_is_refused(read, source, cause):
    with pytest.raises(InputError, match=cause):
        read("a.tex", source)


def test_a_document_under_another_readers_name_is_named(read):
    with pytest.raises(InputError, match=r"a PDF under another name\. Rename it to \.pdf"):
        read("a.docx", pdf([["Words."]]))
