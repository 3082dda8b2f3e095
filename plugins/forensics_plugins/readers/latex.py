"""LaTeX."""

import re
import unicodedata
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from forensics_core import InputError, Reading, decode
from forensics_plugins.readers.flow import LINE, PARAGRAPH, flow, inline

MAX_DEPTH = 100
_CUT = "\0"
_CITATIONS = (
    *("cite", "citep", "citet", "citealp", "citealt", "citeauthor", "citeyear", "citeyearpar"),
    *("parencite", "textcite", "autocite", "footcite", "nocite", "Cite", "Citet", "Textcite"),
)
_NOT_TEXT = {
    **dict.fromkeys(_CITATIONS, "*[[{"),
    **dict.fromkeys(
        ("ref", "eqref", "pageref", "autoref", "cref", "Cref", "label", "index"), "*[{"
    ),
    **dict.fromkeys(("footnote", "footnotetext", "endnote", "marginpar", "thanks", "todo"), "[{"),
    **dict.fromkeys(("includegraphics", "vspace", "hspace", "url", "input", "include"), "*[{"),
    **dict.fromkeys(("title", "author", "date", "address", "affiliation", "email"), "[{"),
    **dict.fromkeys(("bibliography", "bibliographystyle", "pagestyle", "thispagestyle"), "{"),
    **dict.fromkeys(("pagenumbering", "color", "deleted", "sout", "phantom", "usepackage"), "[{"),
    **dict.fromkeys(
        ("setlength", "addtolength", "setcounter", "markboth", "fontsize", "rule"), "{{"
    ),
    **dict.fromkeys(("newcommand", "renewcommand", "providecommand"), "*{[[{"),
    **dict.fromkeys(("footnotemark", "printbibliography", "maketitle", "today"), "["),
    "addcontentsline": "{{{",
}
"""Commands, each with its arguments: an optional star, optional brackets, and braces."""
_HEADINGS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "caption")
_LAST_IS_TEXT = {
    **dict.fromkeys(_HEADINGS, "*[{"),
    **dict.fromkeys(("href", "textcolor", "colorbox", "foreignlanguage", "parbox"), "[{{"),
    **dict.fromkeys(("enquote", "mbox", "textsc", "texttt", "textsf", "underline"), "*{"),
    "multicolumn": "{{{",
}
_MARKS = {"item": LINE, "\\": LINE, "newline": LINE, "par": PARAGRAPH, "-": "", "/": "", "@": ""}
_MARKS |= {"LaTeX": "LaTeX", "TeX": "TeX"}
_SIGNS = {"~": " ", "&": " ", "``": "“", "''": "”", "--": "–", "---": "—"}
_MATHEMATICS = ("equation", "align", "alignat", "eqnarray", "gather", "multline", "displaymath")
_NOT_PROSE = {*_MATHEMATICS, "math", "thebibliography", "tikzpicture", "titlepage", "algorithmic"}
_SETTINGS = {
    **dict.fromkeys(("minipage", "multicols", "otherlanguage", "spacing", "longtable"), "[{"),
    **dict.fromkeys(("tabularx", "wrapfigure"), "[{{"),
    **dict.fromkeys(("itemize", "enumerate", "description"), "["),
}
_UNPARSED = re.compile(
    r"(?s)\\begin\{(?P<name>verbatim\*?|lstlisting|minted|comment)\}.*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)|\\verb\*?(?P<mark>[^\w\s]).{0,500}?(?P=mark)"
    r"|\\url\{[^{}]*+\}|(?P<kept>\\href\{[^{}]*+\}|\\.)|%[^\n]*+(?:\n[ \t]*+(?!\n))?"
)
"""Code and comments, in which no brace need be closed."""
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand\*?|def)\{?\\([a-zA-Z]+)\}?\{([^{}#]{0,100})\}")


def read(data: bytes, encoding: str | None) -> Reading:
    """LaTeX: the prose without preamble, comments, citations, notes, mathematics or code."""
    source = decode(data, encoding)
    code = _UNPARSED.sub(_escaped, "\n".join(source.text.splitlines()))
    body = code.split(r"\begin{document}", 1)[-1].partition(r"\end{document}")[0]
    shorthands = dict(_DEFINITION.findall(code))
    body = re.sub(r"\\([a-zA-Z]+)|\\.", lambda use: shorthands.get(use[1], use[0]), body)
    _check_closed(body)
    walker = latexwalker.LatexWalker(body, latex_context=_GRAMMAR, tolerant_parsing=True)
    try:
        text = _Prose().nodelist_to_text(walker.get_latex_nodes()[0])
    except (RecursionError, latexwalker.LatexWalkerError):
        raise InputError("Its LaTeX cannot be followed. Compile it and give the PDF.") from None
    text = re.sub(f"{_CUT}[ {_CUT}]*{_CUT}", _CUT, text)
    # What is cut leaves no space before a comma, and no empty brackets.
    text = re.sub(rf" ?(?:\({_CUT}\)|{_CUT})(?=[,.;:!?)])|\({_CUT}\)", "", text).replace(_CUT, "")
    return Reading(unicodedata.normalize("NFC", flow([text])), source.encoding)


def _escaped(found: re.Match[str]) -> str:
    kept = found["kept"] or ""
    return r"\href{}" if kept.startswith(r"\href") else kept


def _check_closed(body: str) -> None:
    if re.findall(r"\\.|\$", body).count("$") % 2:
        raise InputError(r"A $ opens a formula that never ends. Write a dollar sign as \$.")
    depth = 0
    for token in re.finditer(r"(\{|\\begin\b)|(\}|\\end\b)|\\.", body):
        depth = max(0, depth + bool(token[1]) - bool(token[2]))
        if depth > MAX_DEPTH:
            raise InputError(f"Its braces nest past the limit of {MAX_DEPTH} levels. Close them.")


def _grammar() -> Any:
    grammar = latexwalker.get_default_latex_context_db()
    grammar.add_context_category(
        "prose",
        prepend=True,
        macros=[macrospec.MacroSpec(*macro) for macro in (_NOT_TEXT | _LAST_IS_TEXT).items()],
        environments=[macrospec.EnvironmentSpec(*setting) for setting in _SETTINGS.items()],
    )
    return grammar


_GRAMMAR = _grammar()


class _Prose(latex2text.LatexNodes2Text):  # type: ignore[misc]
    """The library spells accents and symbols. Its layout of headings and lists is left out."""

    def chars_node_to_text(self, node: Any, textcol: int = 0) -> str:
        return PARAGRAPH.join(map(inline, re.split(r"\n\s*\n", node.chars)))

    def math_node_to_text(self, node: Any) -> str:
        return _CUT

    def specials_node_to_text(self, node: Any) -> str:
        return str(_SIGNS.get(node.specials_chars, node.specials_chars))

    def environment_node_to_text(self, node: Any) -> str:
        if node.environmentname.rstrip("*") in _NOT_PROSE:
            return " "
        return f"{PARAGRAPH}{self.nodelist_to_text(node.nodelist)}{PARAGRAPH}"

    def macro_node_to_text(self, node: Any) -> str:
        name = node.macroname
        if name in _NOT_TEXT or name in _MARKS:
            return _MARKS.get(name, _CUT)
        if name not in _LAST_IS_TEXT:
            return str(super().macro_node_to_text(node))
        text = self.nodelist_to_text(node.nodeargd.argnlist[-1:] if node.nodeargd else [])
        if name == "enquote":
            return f"“{text}”"
        return f"{PARAGRAPH}{text}{PARAGRAPH}" if name in _HEADINGS else str(text)
