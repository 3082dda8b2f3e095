"""Web pages."""

import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from forensics_core import InputError, Reading, decode
from forensics_plugins.readers.css import Styles
from forensics_plugins.readers.flow import LINE, PARAGRAPH, flow, inline
from forensics_plugins.readers.signatures import refuse_other_formats
from forensics_plugins.readers.visibility import Look, Piece, Unseen, separate

_NOT_TEXT = (
    "script, style, noscript, template, title, svg, iframe, select, button, nav, rt, rp, del,"
    "textarea, noembed, noframes, datalist, audio, video, canvas, [role=navigation], .pagenum,"
    # Notes and their marks, as Word, LibreOffice and pandoc write them.
    "[style*='mso-element:footnote'], [style*='mso-element:endnote'], a[href^='#_ftn'],"
    "a[href^='#_edn'], .sdfootnoteanc, .sdendnoteanc, div[id^=sdfootnote], div[id^=sdendnote],"
    ".footnotes, .footnote, .footnote-ref, .fnanchor, sup > a[href*='#'], a[href*='#']:has(> sup),"
    + ",".join(
        rf"[role=doc-{kind}], [epub\:type~={kind}]"
        for kind in (
            *("pagebreak", "noteref", "footnote", "footnotes", "endnote", "endnotes", "rearnote"),
            *("rearnotes", "toc"),
        )
    )
)
_BLOCKS = (
    *("p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "ul", "ol", "dl", "table"),
    *("hr", "article", "section", "header", "footer", "aside", "address", "figure", "center"),
    *("div", "main", "form", "fieldset", "details"),
)
_LINES = ("br", "li", "dt", "dd", "tr", "caption", "figcaption", "summary", "legend")
_AROUND = {
    **dict.fromkeys(_BLOCKS, (PARAGRAPH, PARAGRAPH)),
    **dict.fromkeys(_LINES, (LINE, " ")),
    **dict.fromkeys(("td", "th"), (" ", " ")),
}
# HTML takes XHTML's <title/> for an opening tag, which would swallow the page.
_SELF_CLOSED = re.compile(r"(?i)<(?!br\b)(\w++)([^<>]*+)(?<=/)>")
_NESTING_TAG = re.compile(
    r"(?i)<(/?)(?!(?:p|br|hr|img|a|li|d[dt]|t[dhr]|r[btp]|option|input|link|meta|wbr)\b)([a-z]\w*)"
)
_FORMATTING_TAG = re.compile(
    r"(?i)<(/?)(?:[bisu]|big|code|em|font|nobr|small|str(?:ike|ong)|tt)\b[^<>]*+>"
)
MAX_DEPTH = 20_000
MAX_UNCLOSED = 100


def read(data: bytes, encoding: str | None) -> Reading:
    """HTML: what a browser shows, without scripts, navigation or ruby readings."""
    refuse_other_formats(data, "html", "tei")
    page = decode(data, encoding)
    text, hidden = separate(pieces_of(page.text))
    return Reading(flow([text]), page.encoding, hidden=hidden)


def text_of(markup: str, also_without: str = "") -> str:
    """`also_without` is a CSS selector of more elements to leave out."""
    return flow([separate(pieces_of(markup, also_without))[0]])


def pieces_of(markup: str, also_without: str = "") -> Iterator[Piece]:
    markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    _check_depth(markup)
    _check_unclosed(markup)
    page = LexborHTMLParser(markup)
    unwanted = page.css(f"{_NOT_TEXT}, {also_without}" if also_without else _NOT_TEXT)
    if page.body and page.root:
        styles = Styles(page)
        look = styles.look(page.root, styles.page)
        yield from _pieces(page.body, {node.mem_id for node in unwanted}, styles, look)


def _check_depth(markup: str) -> None:
    """An HTML parser takes time by the square of the depth."""
    if markup.count("<") <= MAX_DEPTH:
        return
    unclosed: Counter[str] = Counter()
    depth = 0
    for tag in _NESTING_TAG.finditer(markup):
        name = tag[2].lower()
        step = -min(1, unclosed[name]) if tag[1] else 1
        unclosed[name] += step
        depth += step
        if depth > MAX_DEPTH:
            raise InputError(f"Its tags nest past the limit of {MAX_DEPTH:,} levels. Close them.")


def _check_unclosed(markup: str) -> None:
    """A parser opens each unclosed <b> or <font> again in every paragraph, up to three alike."""
    if markup.count("<") <= 1000:
        return
    unclosed: list[str] = []
    times: Counter[str] = Counter()
    reopened = 0
    for tag in _FORMATTING_TAG.finditer(markup):
        if not tag[1]:
            unclosed.append(tag[0])
            times[tag[0]] += 1
            reopened += times[tag[0]] <= 3
        elif unclosed:
            reopened -= times[unclosed[-1]] <= 3
            times[unclosed.pop()] -= 1
        if reopened > MAX_UNCLOSED:
            raise InputError(
                f"It leaves more than {MAX_UNCLOSED} different tags such as <font> open, which is "
                "the limit. Save it again from a browser, or as plain text."
            )


def _pieces(body: LexborNode, unwanted: set[int], styles: Styles, look: Look) -> Iterator[Piece]:
    # A stack, not recursion: old pages that never close their tags nest thousands deep.
    pending: list[tuple[LexborNode | str, bool, Look]] = [(body, False, look)]
    while pending:
        node, verbatim, look = pending.pop()
        if isinstance(node, str):
            yield Unseen(node, leaves_gap=False) if look.hidden else node
        elif node.tag == "-text":
            yield look.piece((node.text_content or "") if verbatim else inline(node.text_content))
        elif node.is_element_node and node.mem_id not in unwanted:
            before, after = _AROUND.get(node.tag or "", ("", ""))
            verbatim, look = verbatim or node.tag == "pre", styles.look(node, look)
            yield Unseen(before, leaves_gap=False) if look.hidden else before
            pending.append((after, False, look))
            pending += reversed([(child, verbatim, look) for child in node.iter(include_text=True)])
