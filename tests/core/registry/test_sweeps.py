"""Sweeps over components and pieces, recipes as methods, and what a notebook gets."""

import sys
from collections import Counter

import matplotlib.figure
import numpy as np
import pytest

import definitions as plain
from forensics_core import InputError, MethodResolver, Result, distances, evaluate, run

CORPUS = plain.styled_corpus(0, 3, 4, 600)


def resolved(registry, *methods, **recipes):
    return {m.name: m for m in MethodResolver(registry, recipes).methods(methods)}


def test_components_are_swept_and_options_go_where_they_fit(registry):
    recipe = {"measure": ["fcd", "delta"], "rule": ["ridge", {"name": "nearest", "k": 3}]}
    found = resolved(registry, "m", m={**recipe, "L": [5, 6]})
    assert len(found) == 6
    method = found["m[measure=delta,rule=nearest(k=3),L=6]"]
    assert (method.views[0].measure.options, method.rule.options) == ({"L": 6}, {"k": 3})
    assert method.views[0].dictionary.name == "word-ngrams"
    assert found["m[measure=fcd,rule=ridge]"].views[0].dictionary.name == "lzw"


def test_normalizers_and_dictionaries_are_swept(registry):
    lists = {"normalizers": [[], ["lowercase", "mask-digits"]], "dictionary": ["lzw", "phrases"]}
    found = resolved(registry, "m", m={"extends": "fcd", **lists})
    (view,) = found["m[normalizers=lowercase+mask-digits,dictionary=phrases]"].views
    assert (len(found), len(view.normalizers), view.dictionary.name) == (4, 2, "phrases")
    assert found["m[normalizers=none,dictionary=lzw]"].views[0].normalizers == ()


def test_an_option_that_suits_no_variant_is_refused(registry):
    with pytest.raises(InputError, match="Unknown key 'L'"):
        resolved(registry, "m", m={"measure": ["fcd", "ncd"], "L": 5})


def test_dicts_are_methods_and_no_two_share_a_name(registry):
    cng = {"extends": "cng", "L": [5, 6]}
    given = ["fcd", {"extends": "cng", "L": 9}, {"name": "mine", "extends": {"measure": "delta"}}]
    found = resolved(registry, *given, cng, cng, {**cng, "n": 2})
    names = "fcd, cng[L=9], mine, cng[L=5], cng[L=6], cng[L=5] 2, cng[L=6] 2"
    assert ", ".join(found) == names


def test_a_run_of_dicts_can_be_repeated(tmp_path):
    for author, texts in CORPUS.items():
        (tmp_path / f"{author}.txt").write_text(texts[0], "utf-8")
    first = distances(tmp_path, methods={"measure": "delta", "L": range(5, 7)}, out=tmp_path / "o")
    again = run(tmp_path / "o/task.toml")
    assert np.array_equal(first.matrix("delta[L=6]"), again.matrix("delta[L=6]"))


def test_twenty_methods_read_and_count_the_texts_once(registry, tmp_path):
    calls = Counter()

    def read(data, encoding):
        calls["read"] += 1
        return data.decode()

    def counted(words):
        calls["counted"] += 1
        return words

    registry.add("reader", "spy", read, suffixes=[".spy"])
    registry.add("dictionary", "spy", counted)
    for author, texts in CORPUS.items():
        for number, text in enumerate(texts):
            (tmp_path / f"{author}_{number}.spy").write_text(text, "utf-8")
    sweep = {"measure": ["delta", "cosine-delta"], "rule": ["ridge", "nearest"]}
    sweep |= {"dictionary": "spy", "L": [10, 20, 30, 40, 50]}
    assert len(evaluate(tmp_path, methods=sweep, registry=registry)["methods"]) == 20
    assert calls == {"read": 12, "counted": 12}


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    out = tmp_path_factory.mktemp("swept")
    evaluate(CORPUS, methods={"extends": "delta", "L": [5, 50]}, pieces=[300, 50], out=out)
    return Result.open(out)


def test_each_size_of_piece_gives_what_it_gives_alone(swept):
    alone = evaluate(CORPUS, methods={"extends": "delta", "L": 5}, pieces=50)
    assert swept.answers("delta[L=5,pieces=50]") == alone.answers()
    assert swept.frame("sweep")["texts"].tolist() == [144, 144, 24, 24]


def test_the_curves_are_the_accuracies(swept):
    figure = swept.figures["curve-pieces"].matplotlib()
    assert isinstance(figure, matplotlib.figure.Figure) and "curve-L" in swept.figures
    accuracies = [swept["methods"][f"delta[L=5,pieces={n}]"]["accuracy"] for n in (50, 300)]
    assert figure.axes[0].lines[0].get_ydata() == pytest.approx(100 * np.array(accuracies))
    assert "data:image/svg+xml" in swept._repr_html_()


@pytest.mark.parametrize("pieces", [[], [0, 5], ["many"], "1,000", "2,050"])
def test_faulty_pieces_are_refused(pieces):
    with pytest.raises(InputError, match="The key pieces"):
        evaluate(CORPUS, pieces=pieces)


def test_frames_are_labelled_and_hold_numbers(swept):
    frame = swept.frame("comparison")
    assert frame.index.name == "method"
    assert frame["95% low"].dtype == frame["accuracy"].dtype == float
    result = distances({"document": "a b c", "007": "a b d"}, methods="fcd")
    assert result.matrix_frame().loc["007", "document"] == result.matrix()[0, 1]
    assert result.frame("distances/fcd").loc["007", "document"] > 0


def test_pandas_is_optional(swept, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert swept._repr_html_()
    with pytest.raises(InputError, match="pip install pandas"):
        swept.frame()
