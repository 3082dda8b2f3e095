"""What a corpus holds, and what would mislead an analysis of it."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from forensics_core.corpus import Source
from forensics_core.corpus.selection import Moment, Selection
from forensics_core.distance.capacity import need_text_memory
from forensics_core.documents import Document, Notice
from forensics_core.inference import duplicates
from forensics_core.inspection import confounds
from forensics_core.inspection.loading import opened
from forensics_core.names import listing
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.language import language_of
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.registry import Registry
from forensics_core.tables import Table

FORMAT_VERSION = 1
"""Of what `--json` prints."""
SHORT = 100
"""Words below which a text is too short to judge."""
LANGUAGE_WORDS = 10
IMBALANCE = 5
"""How many times one author's words may outnumber another's."""
BYLINE = 200
"""Characters at each end of a text in which its author's name is looked for."""
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_RESIDUE = {
    "markup": (
        r"</\w{1,20}>|<br ?/?>|&(?:[a-z]{2,6}|#\d{2,5});|\x1b\[|［＃|《[ぁ-ん]{1,20}》",
        "Tags, entities or editors' marks",
        "They would be counted as words: remove them, or save the files in their own format.",
    ),
    "garbled": (
        r"\ufffd|[ÃÂ][\x80-\xbf]|â€|[\x00\x80-\x84\x86-\x9f]",
        "Wrongly decoded characters",
        "Set `encoding`, or fetch the texts again.",
    ),
}


@dataclass(frozen=True)
class TextSummary:
    document: str
    author: str | None
    words: int
    characters: int
    language: str | None
    reader: str | None
    encoding: str | None
    typography: Mapping[str, str]
    date: str | None = None


@dataclass(frozen=True)
class AuthorSummary:
    author: str | None
    texts: int
    words: int
    shortest: int
    median: int
    longest: int
    languages: str
    formats: str
    encodings: str
    dates: str | None = None
    """The first and last day of those texts that have a date."""


@dataclass(frozen=True)
class Duplicate:
    document: str
    source: str
    share: float
    """About how much of `document` stands in `source`."""
    exact: bool


@dataclass(frozen=True)
class Inspection:
    """What `inspect` found."""

    authors: tuple[AuthorSummary, ...]
    documents: tuple[TextSummary, ...]
    duplicates: tuple[Duplicate, ...]
    warnings: tuple[Notice, ...]

    def plain(self) -> dict[str, Any]:
        """As `--json` prints it."""
        return {"format_version": FORMAT_VERSION, **asdict(self)}

    @property
    def tables(self) -> dict[str, Table]:
        named = sum(summary.author is not None for summary in self.authors)
        words = sum(summary.words for summary in self.authors)
        whose = f"by {named:,} author(s)" if named else "with no authors given"
        title = f"{len(self.documents):,} text(s) {whose}, {words:,} words"
        return {
            "authors": _table("authors", title, AuthorSummary, self.authors),
            "documents": _table("documents", "Texts", TextSummary, self.documents),
            "duplicates": _table("duplicates", "Duplicates", Duplicate, self.duplicates),
            "warnings": Table(
                "warnings",
                "Trouble" if self.warnings else "No trouble found.",
                ("kind", "texts", "finding"),
                [(w.kind, len(w.documents), " ".join(w.message.split())) for w in self.warnings],
            ),
        }

    def _repr_html_(self) -> str:
        return "".join(self.tables[name]._repr_html_() for name in ("authors", "warnings"))


def inspect(
    corpus: Source,
    *,
    senders: str | Sequence[str] = (),
    since: Moment | None = None,
    before: Moment | None = None,
    text_column: str | None = None,
    author_column: str | None = None,
    encoding: str | None = None,
    keep_gutenberg: bool = False,
    registry: Registry | None = None,
) -> Inspection:
    """Describe a corpus and list its trouble, unreadable files included."""
    registry = registry or Registry()
    loaded = opened(
        corpus,
        registry,
        labelled=False,
        select=Selection(senders, since, before),
        text_column=text_column,
        author_column=author_column,
        encoding=encoding,
        skip_unreadable=True,
        keep_gutenberg=keep_gutenberg,
    )
    need_text_memory(loaded.documents)
    documents, batch = loaded.documents, Batch.of(Pipeline(registry), loaded.documents)
    texts = tuple(map(_summary, documents, batch.lengths.tolist()))
    authors, pairs = tuple(_authors(texts)), duplicates.pairs(batch)
    warnings = (
        *loaded.warnings,
        *duplicates.notices(documents, pairs),
        *_lengths(texts),
        *_balance(texts, authors),
        *_languages(texts),
        *_residue(documents),
        *confounds.notices("typography", documents, [text.typography for text in texts]),
        *confounds.notices("source", documents, list(map(confounds.source, documents))),
    )
    names = batch.names
    copies = (Duplicate(names[p.text], names[p.source], round(p.share, 2), p.exact) for p in pairs)
    return Inspection(authors, texts, tuple(copies), warnings)


def _table(name: str, title: str, kind: type, rows: Sequence[Any]) -> Table:
    columns = [field.name for field in fields(kind) if field.name != "typography"]
    return Table(name, title, columns, [[getattr(row, c) for c in columns] for row in rows])


def _summary(document: Document, words: int) -> TextSummary:
    return TextSummary(
        document.name,
        document.author,
        words,
        len(document.text),
        language_of(document.text) if words >= LANGUAGE_WORDS else None,
        document.reader,
        document.encoding,
        confounds.typography(document),
        document.columns.get("date") or None,
    )


def _authors(texts: Sequence[TextSummary]) -> Iterator[AuthorSummary]:
    by_author = defaultdict(list)
    for text in texts:
        by_author[text.author].append(text)
    for author in sorted(by_author, key=lambda name: (name is None, name)):
        own = by_author[author]
        words = [text.words for text in own]
        days = [text.date[:10] for text in own if text.date and _DAY.match(text.date)]
        yield AuthorSummary(
            author,
            len(own),
            sum(words),
            min(words),
            round(statistics.median(words)),
            max(words),
            _tally(text.language for text in own),
            _tally(text.reader for text in own),
            _tally(text.encoding for text in own),
            f"{min(days)} to {max(days)}" if days else None,
        )


def _tally(values: Iterable[str | None]) -> str:
    counts = Counter(filter(None, values)).most_common()
    return ", ".join(f"{value} ({n})" if len(counts) > 1 else value for value, n in counts)


def _about(kind: str, finding: str, names: Sequence[str], advice: str) -> Iterator[Notice]:
    if names:
        yield Notice(kind, f"{finding} {listing(names, 3)}. {advice}", tuple(names))


def _lengths(texts: Sequence[TextSummary]) -> Iterator[Notice]:
    empty = [text.document for text in texts if not text.words]
    yield from _about("empty", "There are no words in", empty, "Check the files.")
    short = [text.document for text in texts if 0 < text.words < SHORT]
    advice = (
        "If questioned ones are surely by one person, set `pool` (--pool) to judge them as one "
        "sample. Leave the known ones single: they are bundled to match."
    )
    yield from _about("short", f"Too short to judge alone, at under {SHORT} words:", short, advice)


def _balance(texts: Sequence[TextSummary], authors: Sequence[AuthorSummary]) -> Iterator[Notice]:
    named = sorted((a for a in authors if a.author is not None), key=lambda a: a.words)
    if not named:
        return
    orphans = [text.document for text in texts if text.author is None]
    yield from _about("no-author", "No author is given for", orphans, "They cannot be known texts.")
    least, most = named[0], named[-1]
    if scant := {a.author for a in named if IMBALANCE * a.words < most.words}:
        yield Notice(
            "imbalance",
            f"'{most.author}' has {most.words:,} words and '{least.author}' only {least.words:,}. "
            "Authors with little text are harder to recognise: add texts, or set `truncate`.",
            tuple(text.document for text in texts if text.author in scant),
        )
    lone = {a.author for a in named if a.texts == 1}
    only = [text.document for text in texts if text.author in lone]
    advice = "Validation cannot test such an author: add another work."
    yield from _about("single-work", "An author's only text is", only, advice)


def _languages(texts: Sequence[TextSummary]) -> Iterator[Notice]:
    for usual, _ in Counter(filter(None, (text.language for text in texts))).most_common(1):
        others = [text for text in texts if text.language not in (None, usual)]
        seeming = _tally(text.language for text in others)
        finding = f"Most texts are in {usual}, but {seeming} was detected in"
        advice = "Language outweighs style: compare texts of one language."
        yield from _about("languages", finding, [text.document for text in others], advice)


def _residue(documents: Sequence[Document]) -> Iterator[Notice]:
    for kind, (pattern, finding, advice) in _RESIDUE.items():
        found = {d.name: match[0] for d in documents if (match := re.search(pattern, d.text))}
        example = next(iter(found.values()), "")
        yield from _about(kind, f"{finding}, such as {example!r}, stand in", list(found), advice)
    hiding = [document for document in documents if document.hidden]
    example = hiding[0].hidden[0][:60] if hiding else ""
    finding = f"Hidden or white text, such as {example!r}, was left out of"
    advice = "Open the files to see whether it was meant to mislead."
    yield from _about("hidden", finding, [document.name for document in hiding], advice)
    signed = [document.name for document in documents if _is_signed(document)]
    advice = "A byline gives the answer away: cut it."
    yield from _about("byline", "The author's name opens or closes", signed, advice)


def _is_signed(document: Document) -> bool:
    ends = f"{document.text[:BYLINE]} {document.text.rstrip()[-BYLINE:]}"
    # A folder is often named in lower case, but a name in a text is not.
    names = {word.casefold() for word in re.findall(r"\w+", ends) if not word.islower()}
    parts = re.findall(r"[^\W_]{3,}", (document.author or "").casefold())
    return bool(parts) and names.issuperset(parts)
