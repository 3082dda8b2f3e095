"""Habits of an edition or a file that follow the author, and so could pass for style."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from forensics_core.documents import Document, Notice
from forensics_core.names import listing

SAMPLE = 50_000
"""Characters looked at, from the middle of a text."""
TYPOGRAPHY: Mapping[str, Mapping[str, str]] = {
    "quotation marks": {'"': '"', "“ ”": "[“”„]", "« »": "[«»]", "「 」": "[「」]"},
    "apostrophes": {"'": r"'(?<=\w.)\w", "’": r"’(?<=\w.)\w"},
    "dashes": {"—": "[—―]", "–": "–", "--": "--", "-": r"-(?<=\s.)\s"},
    "ellipses": {"…": "…", "...": r"\.\.\.", ". . .": r"\. \. \."},
    "spaces after a sentence": {"one": r"[.?!] \w", "two": r"[.?!]  \w"},
    "line ends": {"CRLF": r"\r\n", "LF": r"\n(?<!\r\n)"},
}
"""For each habit, its forms and how to find them."""
STRONG, WEAK = 0.5, 0.2
"""Agreement among one author's texts, from chance (0) to always (1). Weak must beat shuffling."""
SHUFFLES = 40
MOST = 0.8
_NO_SOURCE = ("sender", "date")


def typography(document: Document) -> dict[str, str]:
    """The commonest form of each habit that the text shows."""
    start = max(0, (len(document.text) - SAMPLE) // 2)
    text = document.text[start : start + SAMPLE]
    found = {}
    for habit, forms in TYPOGRAPHY.items():
        count, form = max((len(re.findall(pattern, text)), form) for form, pattern in forms.items())
        if count:
            found[habit] = form
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) >= 5:
        filled = sum(55 <= len(line) <= 90 for line in lines)
        found["lines"] = "wrapped" if 2 * filled > len(lines) else "not wrapped"
    return found


def source(document: Document) -> dict[str, str]:
    found = {
        "format": document.reader,
        # ASCII is what any of the usual encodings makes of a text without accents.
        "encoding": None if document.encoding == "ascii" else document.encoding,
        "origin": "Project Gutenberg" if document.offset else "elsewhere",
        **{f"column '{h}'": cell for h, cell in document.columns.items() if h not in _NO_SOURCE},
    }
    return {trait: value for trait, value in found.items() if value}


def notices(
    kind: str, documents: Sequence[Document], traits: Sequence[Mapping[str, str]]
) -> Iterator[Notice]:
    """A warning for each trait that sets some authors apart."""
    for trait in dict.fromkeys(trait for found in traits for trait in found):
        having = [
            (document.name, document.author, found[trait])
            for document, found in zip(documents, traits, strict=True)
            if trait in found and document.author
        ]
        authors, forms = [text[1] for text in having], [text[2] for text in having]
        by_author, overall = _by_author(authors, forms), Counter(forms)
        users = defaultdict(list)
        for author in sorted(by_author):
            users[by_author[author].most_common(1)[0][0]].append(author)
        is_title = trait.startswith("column") and len(overall) == len(forms)
        if len(users) > 1 and not is_title and _follows(authors, forms):
            ranked = sorted(users, key=lambda form: (len(users[form]), overall[form], form))
            split = "; ".join(f"{form} in {listing(users[form], 3)}" for form in ranked[:4])
            yield Notice(
                kind,
                f"The authors' files differ in {trait}: {split}. If that comes from their "
                "editions or sources, a method could mistake it for style.",
                tuple(name for name, _, form in having if form != ranked[-1]),
            )


def _by_author(authors: Sequence[str], forms: Sequence[str]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for author, form in zip(authors, forms, strict=True):
        counts[author][form] += 1
    return counts


def _follows(authors: Sequence[str], forms: Sequence[str]) -> bool:
    by_author, overall = _by_author(authors, forms), Counter(forms)
    agreement = _agreement(by_author, overall)
    if agreement >= STRONG or _one_stands_out(by_author, overall):
        return True
    chance = random.Random(0)
    shuffled = (_by_author(authors, chance.sample(forms, len(forms))) for _ in range(SHUFFLES))
    return agreement >= WEAK and all(_agreement(s, overall) < agreement for s in shuffled)


def _agreement(forms: Mapping[str, Counter[str]], overall: Counter[str]) -> float:
    """How much likelier two texts are to agree if one author wrote both, as in Cohen's kappa."""
    within, between = [], []
    for own in forms.values():
        size = own.total()
        others = sum(count * (overall[form] - count) for form, count in own.items())
        between.append(others / (size * (overall.total() - size)))
        if size > 1:
            within.append(sum(n * (n - 1) for n in own.values()) / (size * (size - 1)))
    chance = sum(between) / len(between)
    return ((sum(within) / len(within) if within else 1.0) - chance) / (1 - chance)


def _one_stands_out(forms: Mapping[str, Counter[str]], overall: Counter[str]) -> bool:
    """Whether most texts of some author have a form that few of the others have."""
    for own in forms.values():
        ((form, count),) = own.most_common(1)
        elsewhere = (overall[form] - count) / (overall.total() - own.total())
        if count >= max(4, MOST * own.total()) and elsewhere <= 1 - MOST:
            return True
    return False
