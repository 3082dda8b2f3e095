"""Classes with planted copying and swapped authors: python tests/benchmarks/classroom.py [PART]

The parts are `copying`, `style` and `speed`. The essays are PAN 2014's, by learners of English.
"""

import random
import re
import resource
import sys
import tempfile
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import accumulate, cycle
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

from forensics_core import classroom, load, reuse
from timing import CORPORA, FORENSICS, process, show

sys.path.append(str(Path(__file__).parents[1]))
import formats

ESSAYS = CORPORA / "verification" / "pan14-english-essays" / "train"
# Model-written.
PROMPT = (
    "Write an essay of about eight hundred words on one of the subjects that we discussed in the "
    "seminar. State your thesis early, support it with examples, and credit every source you use."
)
REFERENCES = """References
Adair, M. (1998). Reading and the second language learner. Leeds: Northern Press.
Brandt, K., & Osei, T. (2001). Television, talk and the family. Media Studies, 14(2), 33-58.
Castell, J. (1995). A short history of the essay in English. London: Harbour Books.
Dunmore, P. (2003). Grammar for writers of academic prose (2nd ed.). Oxford: Meadow."""
CYRILLIC = str.maketrans("aceopxyACEHOPT", "асеорхуАСЕНОРТ")


def writers(folder=ESSAYS):
    """Each writer's distinct essays. Problems that have an essay in common are one writer."""
    truth = dict(map(str.split, (folder / "truth.txt").read_text("utf-8-sig").splitlines()))
    found = []
    for problem, same in sorted(truth.items()):
        files = (folder / problem).glob("*.txt" if same == "Y" else "known*.txt")
        own = {re.sub("[\0-\b]", "", file.read_text("utf-8-sig")).strip() for file in files}
        own = own.union(*(other for other in found if other & own))
        found = [*(other for other in found if not other & own), own]
    return [sorted(own) for own in found]


@dataclass
class Planted:
    """A class, and the truth about it."""

    essays: dict
    earlier: dict
    sources: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    """Uploads that are not the student's essay as plain text, by student and then by name."""
    rings: list = field(default_factory=list)
    copied: dict = field(default_factory=dict)
    """Each copier's copied words."""
    disguised: set = field(default_factory=set)
    swapped: set = field(default_factory=set)

    def export(self):
        """As Moodle would zip it."""
        return formats.zipped(
            {
                f"{name}_{9000 + n}_assignsubmission_file_/{file}": content
                for n, (name, text) in enumerate(self.essays.items())
                for file, content in self.files.get(name, {"essay.txt": text}).items()
            }
        )


def size_of(text):
    return len(re.findall(r"[^\W_]+", text))


def excerpt(text, words, rng):
    """Some words in a row. Their quotation marks go, so that all of them are to be counted."""
    all_words = re.sub(r"""["“”]|\B['‘’]|['‘’]\B""", "", text).split()
    start = rng.randrange(max(1, len(all_words) - words))
    return " ".join(all_words[start : start + words])


def inserted(text, passage, rng):
    """Between two lines, but not within a quotation."""
    lines = text.split("\n")
    marks = accumulate((len(re.findall('["“”]', line)) for line in lines), initial=0)
    at = rng.choice([at for at, before in enumerate(marks) if before % 2 == 0])
    return "\n".join([*lines[:at], passage, *lines[at:]])


def word_file(text, filler=""):
    """`filler` is a run to put in place of every third space."""
    gaps = cycle([" ", " ", None] if filler else [" "])
    paragraphs = []
    for line in text.split("\n"):
        runs = "".join(
            f'<w:r><w:t xml:space="preserve">{escape(word)}{(gap := next(gaps)) or ""}</w:t></w:r>'
            + ("" if gap else filler)
            for word in line.split()
        )
        paragraphs.append(f"<w:p>{runs}</w:p>" if filler else formats.docx_paragraph(line))
    return formats.docx("".join(paragraphs))


def pdf_file(text):
    lines = textwrap.wrap(text.encode("cp1252", "ignore").decode("cp1252"), 95)
    return formats.pdf([lines[at : at + 60] for at in range(0, len(lines), 60)])


HIDDEN = (
    '<w:r><w:t xml:space="preserve"> </w:t></w:r>'
    '<w:r><w:rPr><w:vanish/></w:rPr><w:t xml:space="preserve">lorem </w:t></w:r>'
)
WHITE = '<w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>i</w:t></w:r>'


def honest_class(everyone, size, rng):
    """A class, and the essays of those who are not in it."""
    able = [own for own in everyone if len(own) > 1]
    chosen = rng.sample(able, size)
    essays = {f"Student {n:02}": rng.sample(own, len(own)) for n, own in enumerate(chosen)}
    spare = [rng.choice(own) for own in everyone if own not in chosen]
    rng.shuffle(spare)
    return Planted(
        {s: e[0] for s, e in essays.items()}, {s: e[1:] for s, e in essays.items()}
    ), spare


def swap(planted, names, spare):
    for name in names:
        planted.essays[name] = spare.pop()
        planted.swapped.add(name)


def planted_class(everyone, size, rng):
    planted, spare = honest_class(everyone, size, rng)
    essays, names = planted.essays, rng.sample(list(planted.essays), size)

    def copy(name, passage):
        essays[name] = inserted(essays[name], passage, rng)
        planted.copied[name] = size_of(passage)

    for _ in range(size // 20):
        origin, copier = names.pop(), names.pop()
        copy(copier, excerpt(essays[origin], rng.randint(100, 500), rng))
        ring = [names.pop() for _ in range(rng.randint(3, 8))]
        passage = excerpt(spare.pop(), rng.randint(150, 300), rng)
        for name in ring:
            copy(name, passage)
        planted.rings += [{origin, copier}, set(ring)]
        disguised = [names.pop() for _ in range(3)]
        for name in disguised:
            planted.sources[f"source of {name}"] = source = spare.pop()
            copy(name, excerpt(source, 400, rng))
        planted.disguised |= set(disguised)
        # The quoters take the same sentences from one source, and list the same works.
        planted.sources[f"book {len(planted.sources)}"] = book = spare.pop()
        quoted = [excerpt(book, rng.randint(25, 60), rng) for _ in range(3)]
        for name in (names.pop() for _ in range(3)):
            for words in quoted:
                marks = rng.choice(['""', "“”", "‘’"])
                cited = f"As Adair puts it, {marks[0]}{words}{marks[1]} (Adair, 1998, p. 12)."
                essays[name] = inserted(essays[name], cited, rng)
            essays[name] += f"\n\n{REFERENCES}"
        swap(planted, [names.pop(), names.pop()], spare)
        twice = names.pop()
        planted.files[twice] = {
            "essay.docx": word_file(f"{PROMPT}\n{essays[twice]}"),
            "essay final.pdf": pdf_file(f"{PROMPT}\n{essays[twice]}"),
        }
        texts = [f"{PROMPT}\n{essays[name]}" for name in disguised]
        planted.files[disguised[0]] = {"essay.txt": texts[0].translate(CYRILLIC)}
        planted.files[disguised[1]] = {"essay.docx": word_file(texts[1], HIDDEN)}
        planted.files[disguised[2]] = {"essay.docx": word_file(texts[2], WHITE)}
    planted.essays = {name: f"{PROMPT}\n{text}" for name, text in essays.items()}
    return planted


def judged(planted, folder):
    """What the product says of a planted class, beside the truth."""
    (export := folder / "export.zip").write_bytes(planted.export())
    result = classroom(export, sources=planted.sources, ignore=[PROMPT])
    students = {student["author"]: student for student in result["students"]}
    involved = set(planted.copied).union(*planted.rings)
    share = {name: student["copied_share"] for name, student in students.items()}
    owner = {document["document"]: document["author"] for document in result["documents"]}
    groups = [set(group["authors"]) for group in result["groups"]]
    return {
        "lowest copier": min(share[name] for name in involved),
        "highest honest": max(share[name] for name in share.keys() - involved),
        "rings missed": sum(ring not in groups for ring in planted.rings),
        "other groups": sum(group not in planted.rings for group in groups),
        "disguises wrong": len(
            {owner[d["document"]] for d in result["disguises"]} ^ planted.disguised
        ),
        "share error": max(
            abs(students[name]["copied_words"] - words) / students[name]["words"]
            for name, words in planted.copied.items()
        ),
    }


def copying(classes=20):
    everyone, rows = writers(), []
    for size in (20, 60):
        with tempfile.TemporaryDirectory() as folder:
            found = [
                judged(planted_class(everyone, size, random.Random(seed)), Path(folder))
                for seed in range(classes)
            ]
        column = {key: [one[key] for one in found] for key in found[0]}
        rows.append(
            (
                size,
                f"{sum(f['lowest copier'] > f['highest honest'] for f in found)} of {classes}",
                f"{min(column['lowest copier']):.1%}",
                f"{max(column['highest honest']):.1%}",
                *(sum(column[key]) for key in ("rings missed", "other groups", "disguises wrong")),
                f"{max(column['share error']):.1%}",
            )
        )
    show("Planted classes", ("students", "every copier above every honest one", *found[0]), rows)
    rows = []
    for name, size in (("english", 20), ("english", 60), ("dutch", 20), ("dutch", 60)):
        own = writers(ESSAYS.parents[1] / f"pan14-{name}-essays" / "train")
        shares = []
        for rng in map(random.Random, range(100)):
            essays = [rng.choice(one) for one in rng.sample(own, min(size, len(own)))]
            shares.append([document["copied_share"] for document in reuse(essays)["documents"]])
        over = np.array(shares) > 0.03
        rows.append((name, len(essays), f"{over.sum()} of {over.size}", over.any(axis=1).sum()))
    header = ("essays", "students", "students over 3%", "classes of 100 with one")
    show("Classes with nothing planted", header, rows)


def bloggers():
    """Five texts by each, of two posts apiece."""
    posts = defaultdict(list)
    for document in load(CORPORA / "bloggers" / "known.csv"):
        posts[document.author].append(document.text)
    return [["\n".join(own[at : at + 2]) for at in range(0, 10, 2)] for own in posts.values()]


def style(classes=30):
    essays, rows = writers(), []
    for name, everyone, size in (
        ("essays", essays, 20),
        ("essays", essays, 60),
        ("blogs", bloggers(), 20),
    ):
        false_flags = tested = caught = swapped = 0
        for seed in range(classes):
            rng = random.Random(seed)
            planted, spare = honest_class(everyone, size, rng)
            verdicts = [s["same"] for s in classroom(planted.essays, planted.earlier)["students"]]
            false_flags += False in verdicts
            tested += size - verdicts.count(None)
            swap(planted, rng.sample(list(planted.essays), size // 10), spare)
            students = classroom(planted.essays, planted.earlier)["students"]
            caught += sum(s["same"] is False for s in students if s["author"] in planted.swapped)
            swapped += len(planted.swapped)
        share = f"{tested / size / classes:.0%}"
        rows.append((name, size, share, f"{false_flags} of {classes}", f"{caught} of {swapped}"))
    header = ("texts", "students", "tested", "honest classes with a flag", "swapped essays caught")
    show("Unlike their earlier work", header, rows)


def large_class(students, rng):
    """Essays of 2,000 words cut from news stories, which often echo each other, and some rings."""
    stories = [file.read_text("utf-8") for file in sorted((CORPORA / "c50").rglob("*.txt"))]
    words = " ".join(stories).split()
    sentences = list(dict.fromkeys(re.split(r"(?<=\.) ", " ".join(words))))
    words = " ".join(sentences).split()
    essays = {
        f"Student {n:03}": " ".join(words[2000 * n : 2000 * (n + 1)]) for n in range(students)
    }
    for ring in range(students // 25):
        passage = " ".join(words[-300 * (ring + 2) : -300 * (ring + 1)])
        for name in rng.sample(list(essays), rng.randint(2, 8)):
            essays[name] += f"\n{passage}"
    files = {
        name: {"essay.pdf": pdf_file(text)} if n % 2 else {"essay.docx": word_file(text)}
        for n, (name, text) in enumerate(essays.items())
    }
    return Planted(essays, {}, files=files)


def timed(*command):
    """The least CPU seconds of three runs, and the peak memory."""
    runs = []
    for _ in range(3):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        cost = process(*command, repeats=1)
        runs.append(
            (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, cost.megabytes)
        )
    return min(runs)


def speed():
    with tempfile.TemporaryDirectory() as folder:
        (export := Path(folder, "export.zip")).write_bytes(
            large_class(500, random.Random(0)).export()
        )
        plain = timed(FORENSICS, "reuse", export, "--no-report")
        whole = timed(FORENSICS, "classroom", export)
    rows = [
        ("reading the files and reuse, with no report", *plain, ""),
        ("classroom, with its report and 500 pages", *whole, whole[0] / plain[0]),
    ]
    show("500 essays of 2,000 words, as DOCX and PDF", ("run", "CPU seconds", "MB", "ratio"), rows)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("copying", "style", "speed"):
        {"copying": copying, "style": style, "speed": speed}[part]()
