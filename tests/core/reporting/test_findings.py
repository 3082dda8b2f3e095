"""What the reports and the terminal say, and that their counts are true."""

import os
import random
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from typer.testing import CliRunner

import definitions as plain
import forensics_core as forensics
from forensics_core import how_often, marked, series
from forensics_core.cli import app
from forensics_core.cli.layout import said
from forensics_plugins import tasks
from forensics_plugins.tasks.attribute import recount as recounting
from forensics_plugins.tasks.attribute import wording
from forensics_plugins.tasks.attribute.features import comparisons
from forensics_plugins.tasks.attribute.recount import recount

CASE = Path(forensics.__file__).parent / "demo" / "case"
LETTERS = {
    "latin": "abcdeéfghiklmnop",
    "cyrillic": "абвгдеёжзийклмно",
    "japanese": "あいうかがのはと云言所心日本人―",
}


def words_of(result):
    return " ".join(said(result.outline().finding)[0])


@pytest.mark.parametrize(
    ("share", "words"),
    [
        (0.05, "1 time in 20"),
        (0.204, "1 time in 5"),
        (0.0012, "1 time in 800"),
        (0.52, "1 time in 2"),
        (0.67, "2 times in 3"),
        (0.9, "9 times in 10"),
    ],
)
def test_a_share_in_words(share, words):
    assert how_often(share) == f"about {words}"


def test_the_words_for_a_share_are_never_far_from_it():
    for share in (number / 1000 for number in range(1, 1000)):
        part, whole = (int(n.replace(",", "")) for n in re.findall(r"[\d,]+", how_often(share)))
        assert abs(part / whole - share) <= 0.34 * min(share, 1 - share)


def test_a_series_says_how_many_it_leaves_out():
    assert [series("abcdefg"[:n], 2) for n in (1, 2, 3, 7)] == [
        "a",
        "a and b",
        "a, b and c",
        "a, b and 5 more",
    ]


def test_marks_keep_the_text_and_every_pick():
    runs = marked("abcdef", [(0, 3, "for"), (2, 4, "against")], [[(1, 3)], [(5, 9)]])
    assert runs == [
        ("a", "for"),
        ("b", "for pick-1"),
        ("c", "against pick-1"),
        ("d", "against"),
        ("e", ""),
        ("f", "pick-2"),
    ]


def by_hand(text, query, whole):
    """The rules of a count, as a plain search."""
    spaced = [bool(re.match(r"[^\W\u3000-\u9fff]", end)) and whole for end in (query[0], query[-1])]
    word = r"[^\W\u3000-\u9fff]"
    pattern = (
        f"(?<!{word})" * spaced[0]
        + r"\s+".join(map(re.escape, query.split(" ")))
        + f"(?!{word})" * spaced[1]
    )
    return [m.span() for m in re.finditer(pattern, text, re.I * (query == query.lower()))]


def test_the_recount_is_a_plain_search(monkeypatch):
    monkeypatch.setattr(recounting, "_AT_ONCE", 500)
    draw, letters = random.Random(0), "aaAbé ,\nяЯかが―"
    texts = ["".join(draw.choices(letters, k=draw.randrange(400))) for _ in range(8)]
    queries = {
        (
            " ".join("".join(draw.choices(letters, k=draw.randint(1, 3))).split()) or "a",
            draw.random() < 0.5,
        )
        for _ in range(300)
    }
    for query, rows in recount(texts, queries).items():
        expected = [(n, *span) for n, text in enumerate(texts) for span in by_hand(text, *query)]
        assert list(map(tuple, rows.T.tolist())) == expected, query


def test_the_recount_sees_through_ways_of_typing():
    text = unicodedata.normalize("NFD", "Café cafe l’eau L'EAU ﬁn co\xadop… 😀 fin")
    queries = [(query, True) for query in ("café", "cafe", "l'eau", "fin", "coop", "...", ".")]
    found = recount([text], queries)
    assert [found[query].shape[1] for query in queries] == [1, 1, 2, 2, 1, 1, 0]
    assert text[slice(*found["fin", True][1:, 1])] == "fin"


def in_script(script):
    corpus, draw = plain.styled_corpus(3, 3, 7, 400), random.Random(0)
    table = str.maketrans("abcdefghijklmnop", LETTERS[script])
    gaps = ["", "", "", "、", "。\n"] if script == "japanese" else [" ", " ", " ", ", ", ".\n"]

    def written(text):
        words = (w.title() if draw.random() < 0.1 else w for w in text.translate(table).split())
        return "".join(word + draw.choice(gaps) for word in words)

    return {author: list(map(written, texts)) for author, texts in corpus.items()}


@pytest.mark.parametrize("script", LETTERS)
def test_every_count_equals_a_recount(script):
    known = in_script(script)
    text = known["author0"].pop()
    result = forensics.attribute(
        known,
        {"q": text},
        methods=["auto", "fcd", "cng"],
        open_set=False,
        reliability=False,
        keep_shared=True,
    )
    checked = 0
    for found in result["methods"].values():
        for entry in comparisons(found["evidence"][0]):
            sides = [text], known[entry["best"]], known[entry["runner_up"]]
            for feature in entry["features"]:
                assert feature["counts"][0] == len(feature["spans"])
                if feature["kind"] != "pattern":
                    query = feature["feature"], feature["kind"] == "words"
                    counts = [sum(len(by_hand(t, *query)) for t in side) for side in sides]
                    assert feature["counts"] == counts, query
                    checked += 1
    assert checked > 100


def test_any_rival_can_be_asked_for():
    known = plain.styled_corpus(0, 5, 4)
    text = known["author0"].pop()

    def rivals(wanted):
        result = forensics.attribute(known, [text], methods="fcd", open_set=False, rivals=wanted)
        order = list(result.answers()[0]["scores"])
        listed = [e["runner_up"] for e in comparisons(result["methods"]["fcd"]["evidence"][0])]
        return order, listed, result

    order, listed, _ = rivals(None)
    assert listed == order[1:]
    _, listed, result = rivals([order[-1], "nobody"])
    assert listed == [order[1], order[-1]]
    assert "nobody" in result["warnings"][-1]["message"]
    assert "of 4 rivals" in result.report_files()["report.html"]


def answers(*authors):
    return {"answers": [{"document": f"t{n}", "author": a} for n, a in enumerate(authors)]}


def test_agreement_is_between_the_answers_given():
    methods = {"a": answers("ann", None, "ann", "ann"), "b": answers("ann", None, None, "bob")}
    assert list(wording.agreement(methods))[:3] == [
        "The 2 methods agree on 2 of 4 texts, in the name or in giving none.",
        "The methods name different authors for t3: rely on none of those names.",
        "For t2, some methods give a name and the others give none.",
    ]


def test_the_finding_says_when_hiding_the_subject_changes_the_answer():
    known = plain.styled_corpus(0, 2, 6)
    result = forensics.attribute(
        known, {"q": known["author0"].pop()}, methods=["auto", "style"], open_set=False
    )
    assert "does not rest on the subject alone" in words_of(result)
    result["methods"]["style"]["answers"][0]["author"] = "author1"
    assert "is author1 for q, where auto gives author0" in words_of(result)
    assert "may rest on what the text is about" in words_of(result)


def test_pooled_messages_are_in_the_finding():
    known = plain.styled_corpus(0, 2, 6)
    messages = [known["author0"].pop() for _ in range(2)]
    result = forensics.attribute(known, messages, methods="fcd", open_set=False, pool=True)
    assert "questioned (2 messages)" in words_of(result)


def test_the_demo_prints_its_finding_in_one_screen_and_says_that_it_is_fiction(tmp_path):
    done = CliRunner().invoke(app, ["demo", "--out", str(tmp_path)])
    page = (tmp_path / "report.html").read_text("utf-8")
    assert sum(len(line.rstrip()) // 80 + 1 for line in done.stdout.splitlines()) <= 26
    assert re.search(r"(?m)^letter-1.txt +skipper", done.stdout)
    for paragraph in filter(None, said(forensics.Result.open(tmp_path).outline().finding)[0]):
        assert paragraph in done.stdout
        assert paragraph.replace("'", "&#39;") in page
    assert "model-written fiction" in page[: page.index('id="finding"')]


def test_a_long_table_is_cut_to_the_screen_with_a_notice(tmp_path):
    corpus = plain.styled_corpus(0, 2, 40, 120)
    plain.write_corpus(tmp_path, corpus)
    line = ["attribute", str(tmp_path), str(tmp_path), "-m", "fcd", "--closed-set", "--no-report"]
    printed = CliRunner().invoke(app, [*line, "--out", str(tmp_path.with_name("out"))]).stdout
    rows = len(re.findall(r"(?m)^author\d/\d+.txt ", printed))
    assert len(printed.splitlines()) <= 48
    assert f"... {80 - rows} more in answers/fcd.csv" in printed


def test_without_a_report_no_task_loads_matplotlib(tmp_path):
    known, letter = CASE / "known", CASE / "questioned" / "letter-1.txt"
    arguments = {
        "attribute": [known, letter],
        "verify": [known / "skipper", letter, known],
        "rolling": [letter, "--known", known],
        "reuse": [letter, known],
        "contrast": [known / "skipper", known / "student"],
    }
    lines = [
        [task, *map(str, arguments.get(task, [known])), "--no-report", "-o", str(tmp_path / task)]
        for task in tasks.NAMES
    ]
    code = (
        "import sys; from forensics_core.cli import app\n"
        f"for line in {lines!r}:\n"
        "    assert not app(line, standalone_mode=False), line\n"
        "    assert 'matplotlib' not in sys.modules, line"
    )
    environment = {**os.environ, "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, env=environment, check=False
    )
    assert done.returncode == 0, done.stderr.decode()
