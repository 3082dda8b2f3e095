import json
import random

import pytest
from typer.testing import CliRunner

from forensics_core import Document, inspect
from forensics_core.cli import app
from forensics_core.inspection import confounds
from formats import write

ENGLISH = "the of and to in that it was with for his had they which would there their house"
FRENCH = "le la les des une dans pour avec nous vous était cette mais comme leur maison"


def prose(seed, length=150, words=ENGLISH):
    return " ".join(random.Random(seed).choices(words.split(), k=length))


CLEAN = {f"{a}/{n}.txt": prose(a * n) for a in ("ann", "bob") for n in (1, 2, 3)}


def trouble(folder):
    return {warning.kind: set(warning.documents) for warning in inspect(folder).warnings}


def test_a_clean_corpus_is_summed_up_without_warnings(tmp_path):
    found = inspect(write(tmp_path, CLEAN | {"bob/3.txt": prose(9, 300).encode("utf-16")}))
    bob = found.authors[1]
    assert (bob.author, bob.texts, bob.words, bob.shortest, bob.longest) == (
        "bob",
        3,
        600,
        150,
        300,
    )
    assert (bob.languages, bob.encodings) == ("en", "ascii (2), utf-16 (1)")
    assert (found.warnings, found.duplicates) == ((), ())


@pytest.mark.parametrize(
    ("kind", "name", "content"),
    [
        ("empty", "ann/x.txt", " \n"),
        ("short", "ann/x.txt", "Two words"),
        ("unreadable", "ann/x.pdf", "words"),
        ("languages", "ann/x.txt", prose(0, words=FRENCH)),
        ("markup", "ann/x.txt", f"<b>{prose(0)}</b>"),
        ("garbled", "ann/x.txt", f"{prose(0)} cafÃ©"),
        ("byline", "ann/x.txt", f"By ANN\n{prose(0)}"),
        ("no-author", "x.txt", prose(0)),
        ("single-work", "cy/x.txt", prose(0)),
    ],
    ids=lambda value: value[:12],
)
def test_one_odd_file_is_named(tmp_path, kind, name, content):
    assert trouble(write(tmp_path, CLEAN | {name: content})) == {kind: {name}}


def test_imbalance_and_duplicates(tmp_path):
    write(tmp_path, CLEAN | {"ann/4.txt": prose(0, 3000), "ann/5.txt": CLEAN["bob/1.txt"]})
    assert trouble(tmp_path) == {
        "imbalance": {"bob/1.txt", "bob/2.txt", "bob/3.txt"},
        "duplicates-across-authors": {"ann/5.txt", "bob/1.txt"},
    }


def test_typography_and_source_that_follow_the_author(tmp_path):
    files = {
        name.replace(".txt", ".html"): f"<p>“So” {text}" for name, text in list(CLEAN.items())[:3]
    } | {name: f'"So" {text}' for name, text in list(CLEAN.items())[3:]}
    messages = {w.kind: w.message for w in inspect(write(tmp_path, files)).warnings}
    assert "quotation marks: \" in 'bob'; “ ” in 'ann'" in messages["typography"]
    assert "format: html in 'ann'; text in 'bob'" in messages["source"]


def flagged(authors, forms, trait="habit"):
    documents = [Document(str(n), "", str(author)) for n, author in enumerate(authors)]
    return bool(list(confounds.notices("kind", documents, [{trait: form} for form in forms])))


def test_a_habit_is_flagged_when_it_follows_the_author_and_seldom_by_chance():
    authors, chance = [n // 8 for n in range(80)], random.Random(0)
    assert sum(flagged(authors, chance.choices("ab", k=80)) for _ in range(100)) <= 5
    partly = [chance.choices("ab", [5, 1] if a % 2 else [1, 5])[0] for a in authors]
    assert flagged(authors, partly)
    assert flagged(authors, [*"c" * 8, *chance.choices("ab", k=72)])
    assert not flagged("xyz", "abc", "column 'title'")


def test_texts_in_memory():
    found = inspect({"ann": [prose(1), prose(2)], "bob": [""]})
    assert [text.words for text in found.documents] == [150, 150, 0]


def test_the_command_prints_names_as_text_and_json_whole(tmp_path):
    write(tmp_path, CLEAN | {"[red]c\x07y/1.txt": "few"})
    shown = CliRunner().invoke(app, ["inspect", str(tmp_path), "--all"])
    assert shown.exit_code == 0
    assert "[red]c\\x07y/1.txt" in shown.stdout
    assert "7 text(s) by 3 author(s), 901 words" in shown.stdout
    printed = json.loads(CliRunner().invoke(app, ["inspect", str(tmp_path), "--json"]).stdout)
    assert [text["words"] for text in printed["documents"]] == [1] + [150] * 6
    assert CliRunner().invoke(app, ["inspect", str(tmp_path / "gone")]).exit_code == 2


def test_text_shows_what_will_be_analysed(tmp_path):
    write(tmp_path, {"ann/a.html": "<script>x</script><p>[b]one\x07", "bo/b.txt": "two\r\n"})
    command = ["inspect", str(tmp_path), "--text"]
    shown = CliRunner().invoke(app, [*command, "--sender", "ann"])
    assert shown.stdout == "==> ann/a.html | ann <==\n[b]one\\x07\n\n"
    printed = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert [text["text"] for text in printed["documents"]] == ["[b]one\x07", "two\r\n"]


def test_no_language_is_reported_on_a_guess():
    found = inspect(["Pls fwd Q3 P&L, NYMEX HH 2.45 bid, EOL ok. thx DF", prose(1)])
    assert [text.language for text in found.documents] == [None, "en"]
    assert "`pool`" in next(w.message for w in found.warnings if w.kind == "short")
