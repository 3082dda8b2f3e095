"""A class in one run: `reuse` among its submissions, and `verify` against its earlier work."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from forensics_core import Case, Findings, file_name, fold, warn
from forensics_plugins.tasks.classroom import Settings, roster
from forensics_plugins.tasks.reuse.comparison import compare, read_sources
from forensics_plugins.tasks.reuse.search import Scope, main_sources
from forensics_plugins.tasks.reuse.stored import Record
from forensics_plugins.tasks.reuse.twins import same_files

_LONGEST_NAME = 60  # Characters of a name in a page's file name, which may take 255 bytes.
_UNTESTED = {"same": None, "p_same_author": None, "p_for_class": None, "untested": None}


def run(case: Case[Settings]) -> Findings:
    settings = case.settings
    if len(case.methods) > 1:
        warn(
            "methods", f"The task 'classroom' takes one method, and used '{case.methods[0].name}'."
        )
    students = roster.read(case, "submissions")
    roster.check_several(students)
    earlier = {}
    if "earlier" in settings.corpus:
        earlier = roster.earlier_work(students, roster.read(case, "earlier"))
    case.read["submissions"] = documents = roster.submissions(students)
    sources, index = read_sources(case, documents, settings.shortlist)
    # An archive of all years may hold this year's very files.
    twins = same_files(settings.submissions, documents, settings.sources, sources)
    sources = [source for at, source in enumerate(sources) if at not in twins]
    fields = compare(case, Scope(documents, sources, True, same_author=settings.same_author))
    counts = {record["document"]: record for record in fields["documents"]}
    passages = defaultdict(list)
    for passage in (*fields["passages"], *fields["same_author_passages"]):
        passages[passage["document"]].append(passage)
    counted = {
        author: _distinct([counts[d.name] for d in student.documents], passages)
        for author, student in students.items()
    }
    verdicts = {}
    if earlier:
        from forensics_plugins.tasks.classroom import style

        verdicts = style.verdicts(
            case,
            {author: student.documents for author, student in earlier.items()},
            {a: [d for d in s.documents if d.name in counted[a]] for a, s in students.items()},
            {name: record["ignored_spans"] for name, record in counts.items()},
        )
    owners = {document.name: str(document.author) for document in documents}
    pages, rows = _pages(list(students)), []
    for author, student in students.items():
        own, before = [d.name for d in student.documents], earlier.get(author, roster.Student())
        unreadable = {"submissions": student.unreadable, "earlier": before.unreadable}
        rows.append(
            {
                "author": author,
                "name": student.column("student_name"),
                **_share(counted[author], owners),
                **_UNTESTED | verdicts.get(author, {}),
                "documents": own,
                "repeats": [name for name in own if name not in counted[author]],
                "earlier": [document.name for document in before.documents],
                "unreadable": [
                    {"file": name, "corpus": key, "cause": cause}
                    for key, some in unreadable.items()
                    for name, cause in sorted(some.items())
                ],
                "page": pages[author],
            }
        )
    rows.sort(key=lambda row: -(row["copied_share"] or 0))
    tested = sum(row["same"] is not None for row in rows)
    test = {"risk": settings.risk, "tested": tested} if earlier else None
    return Findings({"students": rows, "style": test, **fields, **index})


def _distinct(own: Sequence[Record], passages: Mapping[str, Sequence[Record]]) -> dict[str, Record]:
    """One student's files, less second uploads. Of two versions, the one that shares more stays."""
    kept: dict[str, Record] = {}
    for record in sorted(own, key=lambda record: (-record["copied_words"], -record["words"])):
        repeated = Counter[str]()
        for passage in passages[record["document"]]:
            if passage["source_questioned"] and passage["source"] in kept:
                repeated[passage["source"]] += passage["matched_words"]
        if 2 * max(repeated.values(), default=0) <= record["words"]:
            kept[record["document"]] = record
    return kept


def _share(counted: Mapping[str, Record], owners: Mapping[str, str]) -> Record:
    words, copied = (sum(r[key] for r in counted.values()) for key in ("words", "copied_words"))
    by_file = Counter[str]()
    for record in counted.values():
        by_file.update(record["words_by_source"])
    by_holder = {owners.get(name, name): size for name, size in reversed(by_file.most_common())}
    return {
        "words": words,
        "copied_words": copied,
        "copied_share": copied / words if words else None,
        "main_sources": main_sources(by_holder),
    }


def _pages(authors: Sequence[str]) -> dict[str, str]:
    """No two alike, even where a file system ignores case."""
    pages, taken = {}, Counter[str]()
    for author in authors:
        stem = file_name(author)[:_LONGEST_NAME]
        taken[key := fold(stem)] += 1
        # A % in a name is spelled %25, so this ending is no one else's.
        pages[author] = f"students/{stem}{f'%-{taken[key]}' * (taken[key] > 1)}.html"
    return pages
