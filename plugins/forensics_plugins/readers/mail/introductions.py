"""The lines with which a mail program introduces an earlier message.

Each function looks at a bounded number of lines, each of bounded length, so that a whole message
takes time in step with its size.
"""

import re

from forensics_plugins.readers.mail.vocabulary import EARLIER, FIELDS, MESSAGE, WROTE

LONGEST = 400
"""Characters of a line that are looked at."""
_BLOCK_LINES = 300
"""A list of recipients can wrap over many lines."""

_ROLES = "|".join(f"(?P<{role}>{labels})" for role, labels in FIELDS.items())
_FIELD = re.compile(rf"(?i)\*?(?:{_ROLES})\*?\s?(?:[:：]|$)")
"""Later versions of Lotus Notes put each label on a line of its own, with no colon."""
_ANY_FIELD = re.compile(r"\*?[^\W\d][^:：]{0,24}[:：](?!//)")
_ADDRESS = re.compile(r"[\w'\"]@\w")
_NAMED_ADDRESS = re.compile(r"(?:<|\[mailto:)[^\s<>@]+@")
_DATE = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}"
_DAY = re.compile(rf"{_DATE}|(?<!\d)(?:19|20)\d\d(?!\d)")
_TIME = re.compile(r"\d:\d\d|(?<![\d.])\d\d?[.h]\d\d(?!\.?\d)")
_STAMP = re.compile(rf"(?i)(?:{_DATE},? )?\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?(?: [A-Z]{{2,4}}\d?)?$")
_WROTE = re.compile(f"(?i){WROTE}")
_RULE = re.compile(r"[-_=*─—]{5,}$")
_TITLE = re.compile(r"[-_—]{2,}+ ?([^-_—].*?)(?:[-_—]{2,}+(.*))?$")
_EARLIER, _MESSAGE = re.compile(f"(?i){EARLIER}"), re.compile(f"(?i){MESSAGE}")
_GROUPWISE = re.compile(rf">>> ?\S.* {_DATE} \d\d?:\d\d.{{0,10}}>>>$")
_RUN_ON = re.compile(r"On (?=.{0,40}\d{4}).{0,60}\d:\d\d.{0,120} wrote: *[^\s>]")
_DATE_AND_SENDER = re.compile(rf"{_DATE},? .*<[^\s<>@]+@[^\s<>]+>$")
_LETTERHEAD = re.compile(rf"\S {{5}}.*{_DATE} \d\d?:\d\d")
"""A sender and a time on one line of Notes stationery, which may have a firm's name above it."""
_NOTES_EXTRA = re.compile(r"(?i)sent by:|please respond to|gesendet von:|envoyé par ?:")


def earlier_message(lines: list[str], at: int) -> int | None:
    """Where an earlier message starts, if line `at` shows that it runs to the end, unmarked.

    `lines` are stripped of white space.
    """
    line = lines[at]
    if _is_title(line) or _GROUPWISE.match(line) or _RUN_ON.match(line):
        return _above_decoration(lines, at)
    if _is_header_block(lines, at):
        if _LETTERHEAD.search(line):
            return _above_name(lines, at)
        return _above_decoration(lines, _above_notes_sender(lines, at))
    return None


def attribution(lines: list[str], last: int, *, marked: bool) -> int | None:
    """Where a line such as "On 3 May, Ann wrote:" starts, if one ends at line `last`.

    Above a `marked` quotation, less is needed to tell it from the sender's own sentence.
    """
    if not lines[last].endswith((":", "：")):
        return last if marked and _DATE_AND_SENDER.match(lines[last]) else None
    if marked and announces_forward(lines[last]):
        return last
    found, best = None, 0
    for first in range(last, max(last - 3, -1), -1):  # It may be wrapped.
        line = lines[first]
        if not line or line.startswith(">") or (first < last and not _runs_on(line)):
            break
        text = " ".join(lines[first : last + 1])
        verb, address, day, time = (bool(p.search(text)) for p in (_WROTE, _ADDRESS, _DAY, _TIME))
        if verb and not address and _is_sentence(text, dated=day or time):
            continue
        certain = (verb and (address or (day and time))) or (address and day and time)
        likely = verb or (day and time) or bool(_NAMED_ADDRESS.search(text))
        signs = verb + address + day + time
        if (certain or (marked and likely)) and signs > best:
            found, best = first, signs
    return found


def _is_sentence(text: str, *, dated: bool) -> bool:
    """Whether "wrote" stands among more small words than a program's formula has."""
    before, after = (
        [word.isalpha() and word.islower() for word in side.rstrip(":：").split()]
        for side in _WROTE.split(text, maxsplit=1)
    )
    return after[:3] == [True] * 3 if dated else sum(before) > 2 or after[:1] == [True]


def _runs_on(line: str) -> bool:
    """Whether a line can be the start of a wrapped attribution."""
    dated = _DAY.search(line) and (_TIME.search(line) or line[:3] == "On ")
    return bool(dated or _ADDRESS.search(line)) and not line.endswith((".", "!", "?"))


def _is_title(line: str) -> bool:
    """As "----- Original Message -----", after which Yahoo runs on with the headers."""
    title = _TITLE.match(line)
    if not title:
        return False
    name, rest = title[1], title[2]
    if rest is None:  # Lotus Notes wraps its title.
        return name.startswith("Forwarded by ")
    named = _EARLIER.search(name) and _MESSAGE.search(name)
    return bool(named or _FIELD.match(rest.lstrip()) or (not rest and _WROTE.search(name[-12:])))


def announces_forward(line: str) -> bool:
    """As "Begin forwarded message:"."""
    short = line.endswith((":", "：")) and len(line.split()) <= 5
    return short and bool(_EARLIER.search(line) and _MESSAGE.search(line))


def _is_header_block(lines: list[str], at: int) -> bool:
    """Labels alone are not enough: a sender may well write "From: Leeds", "To: Whitby"."""
    if not _FIELD.match(lines[at]):
        return _is_foreign_block(lines, at)
    fields: dict[str, str] = {}
    role, after_blank = "", False
    copies = 0
    for below in range(at, min(at + _BLOCK_LINES, len(lines))):
        line = lines[below]
        if field := _FIELD.match(line):
            role = field.lastgroup or ""
            copies += role == "copy"  # Cc, Bcc, Reply-To and Importance share this role.
            if copies > 4 or (role in fields and role != "copy"):
                break
            fields[role] = line[field.end() :]
        elif line and (after_blank or role not in ("from", "to", "copy")):
            if not _ANY_FIELD.match(line):
                break
        else:
            fields[role] = f"{fields[role][:LONGEST]} {line}"
        after_blank = not line
    people = " ".join(fields.get(role, "") for role in ("from", "to", "copy"))
    when = " ".join(fields.get(role, "") for role in ("from", "sent", "date"))
    stamped = _above_notes_sender(lines, at) < at
    address, timed = bool(_ADDRESS.search(people)), stamped or bool(_TIME.search(when))
    set_off = _above_decoration(lines, at) < at
    if "from" not in fields and not stamped:
        return address and "to" in fields and (timed or {"copy", "subject"} <= fields.keys())
    if len(fields) + stamped < 3:
        return address and (set_off or timed or "subject" in fields)
    return address or "sent" in fields or ("subject" in fields and (timed or set_off))


def _is_foreign_block(lines: list[str], at: int) -> bool:
    """A block in a language whose labels are not listed: a sender, then a date among the rest."""
    block = lines[at : at + 4]
    return (
        "@" in block[0]
        and bool(_NAMED_ADDRESS.search(block[0]))
        and sum(bool(_ANY_FIELD.match(line)) for line in block) == 4
        and any(_DAY.search(line) and _TIME.search(line) for line in block[1:])
        and any(_ADDRESS.search(line) for line in block[1:])
    )


def _above_notes_sender(lines: list[str], at: int) -> int:
    """Lotus Notes gives the sender and the time above the block, with no label."""
    start, passed = at, 0
    for above in range(at - 1, max(at - 14, -1), -1):
        line = lines[above]
        stamp = _STAMP.search(line)
        if stamp and re.search(_DATE, " ".join(lines[max(above - 1, 0) : above + 1])):
            start, passed = above, 0
            if stamp.start() == 0 or line.startswith("on ") or line[0] in "<@":
                start = _above_name(lines, above)
        elif line and not _NOTES_EXTRA.match(line):
            passed += 1
            if passed > 3 or len(line.split()) > 5 or line.endswith(("!", "?")):
                break
        elif not line and start < at and not (above and lines[above - 1]):
            break
    return start


def _above_name(lines: list[str], at: int) -> int:
    """Notes sets a name on the line above the time, or a line higher still, under blank lines."""
    for start in range(at - 1, max(at - 3, 1), -1):
        if lines[start] and not lines[start - 1] and not lines[start - 2]:
            name = " ".join(lines[start:at]).split()
            if len(name) <= 5 and all(word[0].isupper() for word in name):
                return start
    return at - (at > 0 and bool(lines[at - 1]))


def _above_decoration(lines: list[str], at: int) -> int:
    """Takes in the rule or title above an introduction."""
    above = last_written(lines, at)
    if above is None:
        return at
    line = lines[above]
    title = _TITLE.match(line)
    return (
        above if _RULE.match(line) or (title and title[2] == "") or announces_forward(line) else at
    )


def last_written(lines: list[str], before: int) -> int | None:
    """The nearest line above that is not blank."""
    return next((at for at in range(before - 1, -1, -1) if lines[at]), None)
