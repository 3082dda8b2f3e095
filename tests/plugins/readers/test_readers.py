import subprocess
import sys
from email.message import EmailMessage

import pytest

from forensics_core import InputError
from forensics_core.corpus import read_file
from formats import docx, docx_paragraph, epub, pdf, tei, write, zipped


@pytest.fixture
def read(tmp_path, registry):
    def text_of(name, content, **options):
        return read_file(write(tmp_path, {name: content}) / name, registry, **options).text

    return text_of


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Le cœur a ses raisons, dit-il à l’élève déçu.\r\n", "cp1252"),
        ("Le cœur a ses raisons.\r", "utf-8-sig"),
        ("Le cœur a ses raisons.", "utf-16"),
        ("Le cœur a ses raisons.", "utf-16-be"),
        ("Le cœur a ses raisons.", "utf-32"),
        ("Вечером мы долго сидели у реки и говорили о прошлом лете.", "cp1251"),
        ("Вечером мы долго сидели у реки и говорили о прошлом лете.", "koi8-r"),
        ("Το βράδυ καθίσαμε δίπλα στο ποτάμι και μιλήσαμε για το καλοκαίρι.", "iso8859-7"),
        ("夕方、私たちは川のそばに座って、去年の夏のことを話しました。", "shift_jis"),
        ("傍晚我们坐在河边，谈起了去年夏天发生的事情。", "gb18030"),
    ],
)
def test_plain_text_is_decoded_and_otherwise_untouched(read, text, encoding):
    assert read("no-extension", text.encode(encoding)) == text


def test_a_stated_encoding_is_obeyed_or_refused(read):
    assert read("a.txt", b"\xe9", encoding="cp1251") == "й"
    with pytest.raises(InputError, match=r"a\.txt: Byte 3 is not valid utf-8"):
        read("a.txt", b"caf\xe9 noir", encoding="utf-8")
    with pytest.raises(InputError, match="Unknown encoding 'utf-9'"):
        read("a.txt", b"a", encoding="utf-9")


def test_html_keeps_what_a_browser_shows(read):
    page = """<title>No</title><style>p{}</style><nav>Home</nav><h1>One</h1><p>un<b>bro</b>ken
        caf&eacute;<br>next<script>no()</script><!-- no --><span hidden>no</span><p>
        <ruby>川<rt>かわ</rt></ruby><table><tr><td>a<td>b</table><ul><li>c<li>d</ul><pre>e\nf</pre>"""
    assert read("a.HTML", page) == "One\n\nunbroken café\nnext\n\n川\n\na b\n\nc\nd\n\ne\nf"


def test_html_whose_tags_never_close_loses_nothing(read):
    assert read("a.html", "<font>word " * 3000).split() == ["word"] * 3000


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>a<note>editor</note> b</p><p>c</p>", "a b\n\nc"),
        ("<lg><l>a</l><l>b</l></lg>", "a\nb"),
        ("<p>un<hi>bro</hi>ken <del>no</del><add>yes</add></p>", "unbroken yes"),
        ('<p>bro-\n <lb break="no"/>ken<lb/>next</p>', "broken\nnext"),
        ("<p><choice>\n<reg>love</reg>\n<orig>loue</orig>\n</choice>s</p>", "loues"),
        ("<p><app><rdg>no</rdg><lem>yes</lem></app></p>", "yes"),
        ('<s><w lemma="be">Is</w><w>it</w><pc>,</pc><w>so</w><pc>?</pc></s>', "Is it, so?"),
        ('<w join="right">l’</w>\n<w>eau</w>\n<pc join="left">.</pc>', "l’eau."),
        ("<p>caf&eacute; &amp; th&#233;</p>", "café & thé"),
    ],
)
def test_tei(read, body, text):
    assert read("a.xml", tei(body)) == text


def test_xml_reads_its_own_entities_and_no_others(read, tmp_path):
    assert read("a.xml", tei("&who;", '<!DOCTYPE TEI [<!ENTITY who "me">]>')) == "me"
    outside = write(tmp_path, {"outside": "private", "outside.dtd": '<!ENTITY who "private">'})
    for doctype in (
        f'<!DOCTYPE TEI [<!ENTITY who SYSTEM "{outside}/outside">]>',
        f'<!DOCTYPE TEI SYSTEM "{outside}/outside.dtd">',
        f'<!DOCTYPE TEI [<!ENTITY % more SYSTEM "{outside}/outside.dtd">%more;]>',
    ):
        with pytest.raises(InputError, match="other files are never read"):
            read("a.xml", tei("&who;", doctype))


def test_xml_past_its_limits_is_refused(read):
    assert read("a.xml", tei("<hi>" * 250 + "a" + "</hi>" * 250)) == "a"
    with pytest.raises(InputError, match="limit of 256 levels"):
        read("a.xml", tei("<hi>" * 300 + "a" + "</hi>" * 300))
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(InputError, match="entities expand past the limit"):
        read("a.xml", tei("&e9;", f'<!DOCTYPE TEI [<!ENTITY e0 "word">{nested}]>'))


def test_docx_accepts_tracked_changes_and_has_no_header(read):
    body = (
        '<w:p><w:pPr><w:tabs><w:tab w:val="left"/></w:tabs></w:pPr><w:r><w:t>un</w:t></w:r>'
        "<w:del><w:r><w:delText>no</w:delText></w:r></w:del>"
        "<w:moveFrom><w:r><w:t>no</w:t></w:r></w:moveFrom>"
        "<w:ins><w:r><w:t>broken</w:t><w:tab/><w:t>e</w:t><w:noBreakHyphen/><w:t>mail</w:t>"
        "<w:instrText>PAGE</w:instrText></w:r></w:ins></w:p>"
    )
    assert read("a.docx", docx(body + docx_paragraph("Two"))) == "unbroken\te-mail\n\nTwo"


def test_odt_and_rtf(read):
    content = "<d><body><h>One</h><p>a<s/>b<note><p>no</p></note><span>c</span></p></body></d>"
    assert read("a.odt", zipped({"content.xml": content})) == "One\n\na bc"
    rtf = r"{\rtf1\ansi{\fonttbl{\f0\fswiss Arial;}}\f0 caf\'e9\par \u-10179?\u-8704?}"
    assert read("a.rtf", rtf) == "café\n😀"
    link = r'{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt a}}'
    assert read("a.rtf", rf"{{\rtf1 {link}\cell b}}") == "a\tb"


def test_pdf_rejoins_words_and_drops_running_heads(read):
    bodies = [
        ["A well-known inven-", "tion is well-", "known to Anglo-", "Saxons, 1914-", "18, every-"],
        ["where."],
        ["The end."],
    ]
    pages = [[f"A Title, page {n}", *body, str(n)] for n, body in enumerate(bodies, 1)]
    assert read("a.pdf", pdf(pages)) == (
        "A well-known invention is well-known to Anglo-Saxons, 1914-18, everywhere.\nThe end."
    )


def test_pdf_keeps_what_runs_off_the_page(read):
    lines = [f"{'word ' * 100}{n}" for n in range(100)]
    assert read("a.pdf", pdf([lines])) == "\n".join(lines)


def test_pdf_keeps_lines_that_the_text_itself_repeats(read):
    for pages in ([["Refrain", "a", "Refrain", x, x] for x in "bcd"], [["Same", "page"]] * 3):
        assert read("a.pdf", pdf(pages)).split() == [line for page in pages for line in page]


def test_epub_follows_the_spine(read):
    chapters = {
        "nav": "Contents",
        "a": '<p>second<a epub:type="noteref">1</a></p><aside epub:type="footnote">no</aside>',
        "b c": '<p><span epub:type="pagebreak"/>first</p>',
    }
    assert read("a.epub", epub(chapters, ["nav", "b c", "a", "a"])) == "first\n\nsecond"


def test_markdown_loses_its_marks(read):
    source = (
        "---\nauthor: No\n---\n# One\n\nSome *fine* [words](http://example.org)[^1].\n\n"
        "    Indented prose.\n\n```\ncode()\n```\n\n- a\n- b\n"
    )
    assert read("a.md", source) == "One\n\nSome fine words.\n\nIndented prose.\n\na\nb"


def mail(body, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.org", "Subject words"
    message.set_content(body, **options)
    message.add_attachment("attached words")
    return message.as_bytes()


@pytest.mark.parametrize(
    "rest",
    [
        "On 3 May 2021, B <b@example.org> wrote:\n\n> theirs\n>> older\n",
        "On Mon, 3 May 2021 at 10:15, B Longname <\nb@example.org> wrote:\n> theirs\n",
        "Am 03.05.2021 um 10:15 schrieb B:\n> theirs\n",
        "-----Original Message-----\nFrom: B\n\ntheirs\n",
        "---------- Forwarded message ---------\ntheirs\n",
        "________________________________\nFrom: B\nSent: Monday\nTo: A\n\ntheirs\n",
        "De : B\nEnvoyé : lundi\nÀ : A\n\ntheirs\n",
        "-- \nMy firm, 1 Some Street\n",
    ],
)
def test_mail_ends_with_the_senders_words(read, rest):
    assert read("a.eml", mail(f"Déjà vu.\n\n{rest}", cte="quoted-printable")) == "Déjà vu."


def test_mail_keeps_answers_between_quotes(read):
    body = "B wrote:\n> one?\nYes.\nAs to this:\n> two?\nNo.\n"
    assert read("a.eml", mail(body)) == "Yes.\nAs to this:\nNo."
    page = '<p>Да.</p><div class="gmail_quote">theirs</div><blockquote>theirs</blockquote>'
    assert read("a.eml", mail(page, subtype="html", charset="koi8-r", cte="base64")) == "Да."


@pytest.mark.parametrize(
    "content",
    ["<!DOCTYPE html><p>Words.", tei("Words."), pdf([["Words."]]), r"{\rtf1 Words.}"],
)
def test_markup_is_known_under_any_name(read, content):
    assert read("saved.txt", content) == "Words."


KEYS = b"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O(%b)/U(%b)>>/Root" % (b"o" * 32, b"u" * 32)
LOCK = {"META-INF/encryption.xml": '<e><CipherReference URI="book/text/a"/></e>'}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf([[], []]), "probably a scan"),
        ("a.pdf", pdf([["Cover"], [], []]), "probably a scan"),
        ("a.pdf", b"words", "not a PDF"),
        ("a.pdf", pdf([["a"]]).replace(b"/Root", KEYS), "encrypted"),
        ("a.html", b"<div>" * 20_001, "limit of 20,000 levels"),
        ("a.docx", b"words", "damaged"),
        ("a.docx", zipped({"other": ""}), "lacks its part"),
        ("a.epub", epub({"a": "x"}, ["a"], LOCK), "DRM"),
        ("a.xml", "<TEI><p></TEI>", "not well-formed"),
        ("a.xml", "<feed><date>2020</date></feed>", "not TEI"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(100), "an image .* OCR"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(name, content)


def test_a_library_is_imported_when_its_format_turns_up(tmp_path):
    write(tmp_path, {"a.txt": "a", "b.xml": tei("b")})
    script = """
import sys
from forensics_core import Registry
from forensics_core.corpus import read_file
for name in ("a.txt", "b.xml"):
    read_file(name, Registry())
    print([*{"lxml", "selectolax", "pypdfium2", "markdown_it", "pylatexenc"} & set(sys.modules)])
"""
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, encoding="utf-8")
    assert shown.splitlines() == ["[]", "['lxml']"]


def test_the_samples_in_old_encodings(samples, registry):
    for name, encoding in (("english-cp1252.txt", "cp1252"), ("japanese-shift-jis.txt", "cp932")):
        expected = (samples / name).read_bytes().decode(encoding)
        assert read_file(samples / name, registry).text == expected


def test_the_tei_samples_differ_only_in_spacing(samples, registry):
    plain, tokenised = (
        read_file(samples / f"tei-{kind}.xml", registry).text for kind in ("plain", "tokenised")
    )
    assert "".join(plain.split()) == "".join(tokenised.split())
    assert "ELTeC" not in plain
    assert len(plain.split()) == pytest.approx(14_002, rel=0.02)  # The header's own count.
