"""Zeta and keyness against their definitions."""

import random
import re

import pytest
from scipy.stats import chi2_contingency

from forensics_core import InputError, Result, contrast


def text(seed, words, length=200):
    return " ".join(random.Random(seed).choices(words.split(), k=length))


COMMON = "the of " * 30 + "a in to "
FIRST = {f"p{n}": text(n, f"{COMMON} upon upon Upon also also only") for n in range(5)}
SECOND = {f"s{n}": text(9 + n, f"{COMMON} whilst whilst also 猫") for n in range(4)}


def share(texts, word, size):
    words = " ".join(sorted(texts.values())).lower().split()
    runs = [words[at : at + size] for at in range(0, len(words) - size + 1, size)]
    return sum(word in run for run in runs) / len(runs)


@pytest.mark.parametrize("size", [30, 70, 200, 350])
def test_every_figure_is_a_recount(size):
    result = contrast(FIRST, SECOND, segment=size, score="log-likelihood")
    for entry in result["preferred"] + result["avoided"]:
        word = entry["feature"]
        one, other = (share(side, word, size) for side in (FIRST, SECOND))
        a, b = (" ".join(side.values()).lower().split().count(word) for side in (FIRST, SECOND))
        table = [[a, 1000 - a], [b, 800 - b]]
        g2 = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        assert entry["counts"] == [a, b] and abs(entry["score"]) == pytest.approx(g2)
        assert entry["craig"] == pytest.approx(one - other)
        assert entry["eder"] == pytest.approx((one - other) / (one + other))
        for line in entry["concordance"]:
            assert (FIRST | SECOND)[line["document"]][line["start"] :].lower().startswith(word)


@pytest.mark.parametrize("score", ["craig", "eder", "log-likelihood"])
def test_the_lists_are_ranked_and_swap_with_the_sides(score):
    one, other = (contrast(*sides, score=score) for sides in ((FIRST, SECOND), (SECOND, FIRST)))
    found = [(entry["feature"], entry["score"]) for entry in one["preferred"]]
    assert found == [(entry["feature"], -entry["score"]) for entry in other["avoided"]]
    assert found == sorted(found, key=lambda pair: -pair[1])
    assert (found[0][0] == "upon") == (score != "eder")


def test_names_and_questioned_texts_change_nothing(tmp_path):
    renamed = {f"x{9 - n}": own for n, own in enumerate(FIRST.values())}
    asked = {"like": text(99, f"{COMMON} whilst whilst"), "note": "upon it"}
    result = contrast(renamed, SECOND, asked, top=1, out=tmp_path)
    assert result["preferred"][0]["score"] == contrast(FIRST, SECOND)["preferred"][0]["score"]
    assert Result.open(tmp_path).tables["questioned"].rows[2:] == [
        ("like", 2, 0, 1),
        ("note", 0, None, None),
    ]
    assert re.search(
        r"Raise `top` for the \d+ weaker", (tmp_path / "report.html").read_text(encoding="utf-8")
    )


def test_equal_sides_and_tiny_ones_give_empty_lists(tmp_path):
    result = contrast(["one word"], ["one word"], out=tmp_path)
    assert result["preferred"] == result["avoided"] == []
    assert result["warnings"][0]["kind"] == "duplicates-across-sides"


def test_keyness_needs_only_counts(tmp_path):
    for name, row in (("a", "90,9,1"), ("b", "90,1,9")):
        (tmp_path / f"{name}.csv").write_text(
            f"document,the,upon,whilst\n{name},{row}\n", encoding="utf-8"
        )
    tables = tmp_path / "a.csv", tmp_path / "b.csv"
    result = contrast(*tables, score="log-likelihood", out=tmp_path / "out")
    assert [(e["feature"], e["counts"]) for e in result["preferred"]] == [("upon", [9, 1])]
    with pytest.raises(InputError, match="table of frequencies"):
        contrast(*tables)


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"segment": 5000}, "too few for a segment"), ({"methods": "auto"}, "one kind of feature")],
)
def test_faults_are_named(keys, message):
    with pytest.raises(InputError, match=message):
        contrast(FIRST, SECOND, **keys)


def test_upon_is_among_hamiltons_first_five_words(corpora):
    known = {folder.name.lower(): folder for folder in (corpora / "federalist/known").iterdir()}
    result = contrast(known["hamilton"], known["madison"])
    assert "upon" in [entry["feature"] for entry in result["preferred"][:5]]
