"""What a program adds below the sender's words: signatures, phone footers and notices."""

import re
from itertools import takewhile

from forensics_plugins.readers.mail import vocabulary
from forensics_plugins.readers.mail.introductions import LONGEST

_SIGNATURE_LINES = 15
_RULE = re.compile(r"[-_=*~─—]{2,}$")
_CONTACT = re.compile(r"\w@\w|www\.|https?://|\d(?:[ ()./-]{0,2}\d){6}|(?i:\b(?:x|ext\.? ?)\d{3})")
_PHONE_FOOTER = re.compile(
    rf"(?i)[\W_]{{0,3}}(?:(?:{vocabulary.SENT_FROM}).{{0,40}}(?:{vocabulary.DEVICE})"
    rf"|(?:\w+ )?{vocabulary.DEVICE_FIRST}|(?-i:Sent from my [A-Z]\w+$))"
)
_POSTSCRIPT = re.compile(r"(?i)p\.? ?s[.:, ]")
_SERVICE_FOOTER = re.compile(f"(?i){vocabulary.SERVICE_FOOTER}")
_LEGAL = [re.compile(words) for words in (vocabulary.NOTICE, vocabulary.LEGAL, vocabulary.ITSELF)]


def without_footers(lines: list[str], sender: str) -> list[str]:
    """`lines` run up to a quotation or the end. `sender` is the sender's name and address."""
    bare = [line[:LONGEST].strip() for line in lines]
    end, postscript = len(lines), []
    for at, line in enumerate(bare):
        if line == "--" and (lines[at].startswith("-- ") or _is_signature(bare, at + 1)):
            end = at
            resume = next((n for n in range(at, len(bare)) if _POSTSCRIPT.match(bare[n])), None)
            postscript = [] if resume is None else list(takewhile(str.strip, lines[resume:]))
            break
    end = _above_notices(lines, bare, end)
    end = _above_card(bare, end, sender)
    own = [line for line, text in zip(lines[:end], bare, strict=False) if not _is_phone(text)]
    return own + postscript


def _is_prose(line: str) -> bool:
    return sum(word[0].islower() and word.isalpha() for word in line.split()) >= 5


def _is_signature(bare: list[str], start: int) -> bool:
    """Two dashes with no space after them may also divide the sender's own paragraphs."""
    written = [line for line in bare[start : start + 2 * _SIGNATURE_LINES] if line]
    if not written:
        return True
    first = written[0]
    if _SERVICE_FOOTER.match(first) or _is_phone(first):
        return True
    if _is_prose(first) or (first.endswith((".", "?", "!", "。")) and first.split()[-1].islower()):
        return False
    return any(map(_CONTACT.search, written)) or not any(map(_is_prose, written))


def _is_phone(line: str) -> bool:
    """As "Sent from my iPhone". A sentence that goes on from such words is the sender's."""
    if not _PHONE_FOOTER.match(line):
        return False
    return not _is_prose(line) or bool(re.search("(?i)brevity|typos|network|gesendet", line))


def _above_notices(lines: list[str], bare: list[str], end: int) -> int:
    """Legal notices and the footers of lists and providers, among the last paragraphs."""
    stop, others = end, 0
    for at in range(end - 1, -2, -1):
        if at >= 0 and bare[at] and not _RULE.match(bare[at]):
            continue
        if at + 1 < stop:
            text = " ".join(" ".join(lines[at + 1 : stop]).lower().split())
            legal = len(text) > 100 and all(words.search(text) for words in _LEGAL)
            if at >= 0 and (legal or _SERVICE_FOOTER.match(bare[at + 1])):
                end, others = at + 1, 0
                while end and (not bare[end - 1] or _RULE.match(bare[end - 1])):
                    end -= 1
            elif (others := others + 1) > 1 or any(map(_is_prose, bare[at + 1 : stop])):
                break
        stop = at
    return end


def _above_card(bare: list[str], end: int, sender: str) -> int:
    """A signature with no dashes: the sender's full name, then how to reach them, and no prose."""
    names = set(re.findall(r"[^\W\d_]{2,}", sender.lower()))
    start, reachable, seen = end, False, 0
    for at in range(end - 1, 0, -1):
        line = bare[at]
        if not line or _is_phone(line):
            continue
        if (seen := seen + 1) > _SIGNATURE_LINES or _is_prose(line):
            break
        reachable = reachable or bool(_CONTACT.search(line))
        opening = re.findall(r"[^\W\d_]{2,}", line.lower())[:3]
        named = len(names.intersection(opening)) > 1 and opening[0] in names
        if reachable and named and "@" not in line.split()[0]:
            start = at
    return start - 1 if start < end and _RULE.match(bare[start - 1]) else start
