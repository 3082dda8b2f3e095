"""WhatsApp's time stamps, which follow the language and region of the phone."""

import re
from collections.abc import Iterable
from datetime import date
from itertools import pairwise

_MARKS = "\ufeff\u200e\u200f\u061c\u202a-\u202e"
_GAP = rf"[ ,،\xa0\u202f{_MARKS}]"
_NUMBERS = rf"\d{{1,4}}[{_MARKS}]?[./年년-] ?\d\d?[{_MARKS}]?[./月월-] ?\d{{1,4}}[日일]?"
_NAMED_MONTH = r"(?:\d\d?\.?[ /-][^\W\d]{3,10}\.?|[^\W\d]{3,10}\.? \d\d?),?[ /-]\d\d(?:\d\d)?"
_DAY = rf"(?P<day>{_NUMBERS}|{_NAMED_MONTH})\.?"
_CLOCK = r"(?P<clock>\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d)?)"
_WORDS = r"[^\d\n\[\]:–-]{0,16}?"
_DAY_FIRST = rf"{_DAY}(?P<before>{_GAP}{_WORDS}){_CLOCK}(?P<after>{_WORDS})"
_CLOCK_FIRST = rf"(?P<before>){_CLOCK}(?P<after>{_WORDS}){_GAP}{_DAY}"
STYLES = tuple(
    re.compile(rf"(?m)^(?P<mark>[{_MARKS}]{{0,3}}){frame.format(stamp)}")
    for frame in (r"\[{}\](?P<ios>) ", "{}(?P<ios>(?!))? [-–] ", r"{}(?<=[\dMm]):(?P<ios>) ")
    for stamp in (_DAY_FIRST, _CLOCK_FIRST)
)
"""How a message's line starts on iOS, on Android and on early iOS."""

_PM = re.compile(
    r"(?i)\bp\W{0,2}m\b|nachm|abends|mittags|tarde|noche|noite|\bem\b|\bip\b|\bdu\b|\bös\b|\bch\b"
    r"|\bptg\b|μ\.?μ|下午|晚上|傍晚|中午|午後|오후|م|אחה|अपराह्न|दोपहर|शाम"
)
_AM = re.compile(
    r"(?i)\ba\W{0,2}m\b|vorm|morgens|mañana|manhã|madrugada|\bfm\b|\bap\b|\böö\b|\bsa\b|\bpg\b"
    r"|π\.?μ|上午|凌晨|清晨|早上|半夜|午前|오전|ص|לפנה|पूर्वाह्न|सुबह"
)
_NIGHT = re.compile("(?i)nachts|रात")
_MONTHS = (
    *("jan|ene|gen", "f[eé][bv]", "m[aä]r|mrt", "a[pbv]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ago|aoû|agu", "se[pt]", "o[ck]t|ott|out", "nov", "d[eéi][czs]"),
)
_ORDERS = {"day": (2, 1, 0), "month": (2, 0, 1), "year": (0, 1, 2)}
"""By what comes first: where the year, the month and the day stand."""
_FIRST_YEAR = 2009
_BUDDHIST_ERA = 543


def time_of(clock: str, words: str) -> str:
    """In ISO 8601. `words` stand around the clock and may say which half of the day it is."""
    hour, minute, second = (*map(int, re.findall(r"\d+", clock)), 0)[:3]
    if hour <= 12 and len(words) > 1:
        if _PM.search(words) or (_NIGHT.search(words) and 6 < hour < 12):
            hour = hour % 12 + 12
        elif _AM.search(words) or _NIGHT.search(words):
            hour %= 12
    return f"{hour % 24:02}:{minute:02}:{second:02}"


def calendars(days: Iterable[str]) -> list[dict[str, date]]:
    """Each way to read a chat's `days` that the whole file allows. Mostly there is just one.

    A way must make every day a real one, and run backwards no more often than any other.
    """
    fields = {day: _numbers(day) for day in dict.fromkeys(days)}
    changes = [sum(a[n] != b[n] for a, b in pairwise(fields.values())) for n in range(3)]
    ways = {first: way for first in _ORDERS if (way := _calendar(fields, first))}
    if len(ways) > 1 and "year" in ways:  # With two digits, the year is what changes least.
        ways = {k: way for k, way in ways.items() if (k == "year") == (changes[2] > changes[0])}
    backward = {k: sum(a > b for a, b in pairwise(way.values())) for k, way in ways.items()}
    ways = {k: way for k, way in ways.items() if backward[k] == min(backward.values())}
    if len(ways) < 2 or ways["day"] == ways["month"] or "." in next(iter(fields)):
        return list(ways.values())[:1]  # No region puts the month first between full stops.
    if len(fields) > 2 and 0 in changes[:2]:  # Nobody chats only on one day of each month.
        return [ways["month" if changes[0] == 0 else "day"]]
    return list(ways.values())


def _numbers(day: str) -> tuple[int, ...]:
    """A month's name leaves no doubt, so such a date is given with its year first."""
    numbers = tuple(map(int, re.findall(r"\d+", day)))
    if len(numbers) == 3:
        return numbers
    name = "".join(filter(str.isalpha, day)).lower()
    month = next((n for n, starts in enumerate(_MONTHS, 1) if re.match(starts, name)), 0)
    return 2000 + numbers[1] % 100, month, numbers[0]


def _calendar(fields: dict[str, tuple[int, ...]], first: str) -> dict[str, date] | None:
    calendar = {}
    for written, numbers in fields.items():
        year, month, day = (numbers[place] for place in _ORDERS[first])
        year += 2000 * (year < 100)
        year -= _BUDDHIST_ERA * (year > 2000 + _BUDDHIST_ERA)
        year -= (_BUDDHIST_ERA - 500) * (2060 <= year < 2100)
        try:
            calendar[written] = date(year, month, day)
        except ValueError:
            return None
        if year < _FIRST_YEAR:
            return None
    return calendar
