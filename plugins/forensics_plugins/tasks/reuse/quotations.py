"""Where a text says that its words are someone else's: quotations and reference lists."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

LONGEST = 2500
"""Characters in a quotation. Marks around more than that, some 400 words, excuse nothing."""
_LONGEST_UNCITED = 600  # A longer one with no citation is more often two stray marks.
_WHOLE = 0.9  # Nor do marks around this much of a text.
_LONGEST_ENTRY = 40  # Words of a reference list that may pass without a year or an address.
_DENSE = 0.22  # Punctuation marks for each word: prose has about 0.12, a reference 0.5.

_YEAR = r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|\bn\.\s?d\."
_CITATION = rf"\((?=[^()]{{0,120}}?(?:{_YEAR}|\d\)))[^()]{{1,120}}\)|\[\d[\d,;\sp.–-]{{0,20}}\]"
_INSIDE = f"{{1,{LONGEST}}}"
# A quotation of several paragraphs opens each of them with a mark.
_IN_DOUBLE = rf"""(?>(?:\n\s{{0,9}}["“](?=\w)|[^"“”„]){_INSIDE})"""
# An apostrophe stands within a word, or after a plural if another mark follows to close.
_IN_SINGLE = (
    r"(?>(?:[^'‘’\n]|\n(?!\s*\n)|(?<=\w)['’](?=\w)"
    rf"|(?<=s)['’](?=[ ]\w[^'‘’\n]{{0,300}}+(?<=\S)['’](?!\w))){_INSIDE})"
)
_QUOTATION = re.compile(
    rf"""(?=["“”„'‘‚«»「『`>]) (?: „ {_IN_DOUBLE} ["“”]
    | (?: “ | (?<![\w.,!?]) ["”] | (?<!\w) " (?=\w) ) {_IN_DOUBLE} (?: ” | " (?![a-zA-Z]) )
    | (?<![\w.,!?]) ['‘‚] (?=\S) {_IN_SINGLE} (?<=\S) ['’‘] (?!\w)
    | « [^«»]{_INSIDE}+ » | » (?=\w) [^«»]{_INSIDE}+ [«»]
    | 「 [^「」]{_INSIDE}+ 」 | 『 [^『』]{_INSIDE}+ 』 | `` [^`"]{{1,{LONGEST}}}? ''
    | ^ (?> (?: > .*+ \n? )+ )
    ) (?P<citation> [.,]? \s{{0,3}} (?:{_CITATION}) )?""",
    re.VERBOSE | re.MULTILINE,
)
_LAST_CITATION = re.compile(rf"(?:{_CITATION})\.?(?=[ \t]*+$)", re.MULTILINE)
_AFTER_COLON = re.compile(r":[ \t]*+\n\s*+")
_ONE_PARAGRAPH = re.compile(r"(?>(?:[^\n]{1,150}+\n(?![ \t]*\n))*)[^\n]{1,150}|[^\n]+")
_LEAD_IN = re.compile(rf"(?:{_CITATION})[^.]*\Z|:\s*\Z")
_HEADINGS = (
    "references?|reference list|list of references|(?:works?|literature|sources|references) "
    "(?:cited|consulted)|(?:selected? |annotated )?bibliography|(?:primary |secondary )?sources|"
    "citations|(?:end|foot)?notes|literatur(?:a|verzeichnis)?|quellen(?:verzeichnis)?|"
    "bibliogra(?:ph|f)[ií][ea]?|références(?: bibliographiques)?|refer[eê]ncias"
    "(?: bibliográficas)?|obras citadas|riferimenti(?: bibliografici)?|literatuur(?:lijst)?|"
    "bronnen(?:lijst)?|referenser|källor|källförteckning|litteratur(?:liste)?|kilder|lähteet|"
    "kaynakça|(?:список (?:использованной )?)?литератур[аы]|література|βιβλιογραφία|"
    "参考文献|參考文獻|引用文献|참고 ?문헌|المراجع"
)
_LIST_START = re.compile(
    rf"(?:^[ \t#*\d.]{{0,8}}|  )(?i:{_HEADINGS})\*{{0,2}}(?: ?[:：.]|  |[ \t]*+$)"
    # With no heading, an entry is known by "Surname, I." or "[1] ".
    r"|^(?=[ \t]{0,8}(?:\[\d+\] |(?:\d+\. )?[^\W\d][\w'’-]{1,30}, [^\W\d_a-z]\.))",
    re.MULTILINE,
)
_DATED = re.compile(rf"{_YEAR}|https?://|\bwww\.|\bdoi\b|\bpp?\. ?\d|\b[Ii]bid\b")
_LINE = re.compile(r".+")
_WORD, _MARK = re.compile(r"[\u2e80-\u9fff]{1,2}|\w+"), re.compile(r"[.,:;()/\[\]，．：（）『』]")


def plain_lines(text: str) -> str:
    """With one kind of line end, at the same offsets."""
    return text.replace("\r\n", " \n").replace("\r", "\n")


def quotations(text: str) -> list[Span]:
    """Each with the citation that follows it."""
    text = plain_lines(text)
    found = [match.span() for match in _QUOTATION.finditer(text) if _is_credible(match)]
    found += _block_quotations(text)
    return [(start, end) for start, end in found if end - start < _WHOLE * len(text)]


def _block_quotations(text: str) -> Iterator[Span]:
    """These have no marks: a colon leads to a paragraph of its own, and a citation ends it."""
    reached = 0
    for citation in _LAST_CITATION.finditer(text):
        colons = [
            *_AFTER_COLON.finditer(text, max(reached, citation.end() - LONGEST), citation.start())
        ]
        reached = citation.end()
        if colons and _ONE_PARAGRAPH.fullmatch(text, colons[-1].end(), reached):
            yield colons[-1].end(), reached


def _is_credible(quotation: re.Match[str]) -> bool:
    start, end = quotation.span()
    if end - start <= _LONGEST_UNCITED or quotation["citation"] or quotation[0][0] == ">":
        return True
    return bool(_LEAD_IN.search(quotation.string, max(0, start - 120), start))


def reference_lists(text: str) -> Iterator[Span]:
    """A heading alone makes no list: it runs only as far as its lines read like entries."""
    text, reached = plain_lines(text), 0
    for heading in _LIST_START.finditer(text):
        if heading.start() >= reached:
            end, reached = _entries(text, heading.end())
            if end > heading.end():
                yield heading.start(), end


def _entries(text: str, start: int) -> tuple[int, int]:
    """Where the entries from `start` end, and how far it took to see that."""
    end, reached, words, marks = start, start, 0, 0
    for line in _LINE.finditer(text, start):
        reached = line.end()
        words, marks = words + len(_WORD.findall(line[0])), marks + len(_MARK.findall(line[0]))
        # The rest of an entry that was wrapped has no year of its own.
        wrapped = end > start and line.start() == end + 1 and words <= _LONGEST_ENTRY / 2
        if words and marks >= _DENSE * words and (wrapped or _DATED.search(text, end, reached)):
            end, words, marks = reached, 0, 0
        elif words > _LONGEST_ENTRY:
            break
    return end, reached
