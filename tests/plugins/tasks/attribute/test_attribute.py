"""Declining, reliability, length matching, many known texts, and chance on shuffled labels."""

import random
import re

import numpy as np
import pytest

import definitions as plain
from forensics_core import Document, Registry, attribute, evaluate
from forensics_core.distance import views as space
from forensics_core.inference import committee
from forensics_core.inference.attributor import Attributor
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.recipes import MethodResolver
from forensics_plugins.rules import ridge

METHODS = [component.name for component in Registry().components("method")]
RULES = [c.name for c in Registry().components("rule") if c.traits["task"] == "attribute"]


def split(corpus, asked=2):
    """The known texts, and each author's last few as questioned ones named AUTHOR/N."""
    known = {author: texts[:-asked] for author, texts in corpus.items()}
    return known, {f"{a}/{n}": texts[-1 - n] for a, texts in corpus.items() for n in range(asked)}


def answered(known, questioned, **keys):
    return {a["document"]: a for a in attribute(known, questioned, evidence=0, **keys).answers()}


def truth(answer):
    return answer["document"].split("/")[0]


def first_words(text, count):
    return " ".join(text.split()[:count])


def attributor_of(registry, corpus, method="auto", **changes):
    texts = [Document(f"{a}/{n}", t, a) for a, own in corpus.items() for n, t in enumerate(own)]
    (found,) = MethodResolver(registry, {"m": {"extends": method, **changes}}).methods(["m"])
    return Attributor(found, Batch.of(Pipeline(registry), texts), np.arange(len(texts)))


@pytest.mark.parametrize("method", ["auto", "fcd", "ncd-zlib"])
@pytest.mark.parametrize("candidates", [2, 3, 6])
def test_candidates_are_named_and_strangers_declined(method, candidates):
    known, questioned = split(plain.styled_corpus(0, candidates + 5, 10, 300))
    known = dict(list(known.items())[:candidates])
    foreign = plain.styled_corpus(1, 1, 1, 300)["author0"][0]
    found = answered(known, {**questioned, "foreign": foreign}, methods=method)
    assert found.pop("foreign")["reason"] == "unlike any candidate"
    own = [a["author"] == truth(a) for a in found.values() if truth(a) in known]
    strangers = [a["author"] is None for a in found.values() if truth(a) not in known]
    assert np.mean(own) >= 0.75
    assert np.mean(strangers) >= 0.8
    assert all(len(answer["scores"]) == candidates for answer in found.values())


def test_a_text_half_by_each_of_two_candidates_is_too_close_to_call():
    known, questioned = split(plain.styled_corpus(2, 6, 12, 600))
    mixed = " ".join(first_words(questioned[f"author{n}/0"], 300) for n in (0, 1))
    (answer,) = answered(known, {"mixed": mixed}).values()
    assert set(list(answer["scores"])[:2]) == {"author0", "author1"}
    assert answer["reason"] == "too close to call"


@pytest.mark.parametrize("retyped", [str.upper, lambda text: text.replace(",", "")])
def test_a_text_typed_otherwise_is_declined_only_by_a_method_that_would_see_it(retyped):
    corpus = plain.styled_corpus(0, 3, 8)
    marked = {a: [re.sub("([a-d]) ", r"\1, ", text) for text in own] for a, own in corpus.items()}
    known, asked = split(marked)
    asked = {name: retyped(text) for name, text in asked.items()}
    assert {a["reason"] for a in answered(known, asked).values()} == {"unlike any candidate"}
    assert all(a["author"] == truth(a) for a in answered(known, asked, methods="fcd").values())


def test_a_tie_is_too_close_to_call():
    text = plain.styled_corpus(0)["author0"][0]
    assert answered({"a": [text], "b": [text]}, {"q": text})["q"]["reason"] == "too close to call"


@pytest.mark.parametrize("open_set", [True, False])
def test_too_little_text_is_declined_even_in_a_closed_set(open_set):
    known, questioned = split(plain.styled_corpus(0))
    short = {"empty": "", "marks": "?!", "note": first_words(questioned["author0/0"], 40)}
    for answer in answered(known, short, open_set=open_set).values():
        assert (answer["author"], answer["reason"]) == (None, "too little text")
        assert answer["best"] in known
        assert answer["reliability"] is None


def test_short_texts_are_judged_where_the_known_ones_are_as_short():
    found = answered(*split(plain.styled_corpus(0, 3, 30, 40)), open_set=False).values()
    assert [answer["reason"] for answer in found] == [None] * 6


def test_a_closed_set_names_an_author_for_a_stranger_and_can_skip_the_trials():
    known, foreign = plain.styled_corpus(0), {"q": plain.styled_corpus(1)["author0"][0]}
    (tried,) = answered(known, foreign, open_set=False).values()
    (untried,) = answered(known, foreign, open_set=False, reliability=False).values()
    assert tried["author"] == tried["best"]
    assert tried["reliability"]["trials"] == 15
    assert untried == {**tried, "reliability": None, "against_runner_up": None}


def test_reliability_falls_with_length_and_foretells_the_accuracy():
    corpus, draw = plain.styled_corpus(0, 5, 30, 1000), random.Random(0)
    common = " ".join(plain.styled_corpus(1, 1, 20, 1000)["author0"]).split()

    def diluted(text):
        return " ".join(w if draw.random() < 0.18 else draw.choice(common) for w in text.split())

    known, whole = split({a: list(map(diluted, texts)) for a, texts in corpus.items()}, 16)
    records = []
    for size in (125, 1000):
        asked = {name: first_words(text, size) for name, text in whole.items()}
        found = list(answered(known, asked, methods="fcd", open_set=False).values())
        records.append(record := found[0]["reliability"])
        assert 0.7 * size <= record["words"] <= 1.42 * size
        accuracy = np.mean([answer["best"] == truth(answer) for answer in found])
        assert accuracy == pytest.approx(record["accuracy"], abs=0.17)
    assert records[0]["interval"][1] < records[1]["interval"][0]


def test_nothing_is_answered_where_the_labels_mean_nothing():
    texts = plain.styled_corpus(0, 1, 70, 300)["author0"]
    known = {f"author{n}": texts[n:50:5] for n in range(5)}
    found = answered(known, {str(n): text for n, text in enumerate(texts[50:])})
    assert sum(answer["author"] is not None for answer in found.values()) <= 1


@pytest.mark.parametrize("odd", ["word", plain.styled_corpus(2)["author0"][0]], ids=["tiny", "odd"])
def test_one_odd_candidate_does_not_switch_declining_off(odd):
    corpus = plain.styled_corpus(0, 8, 10, 300)
    known = {"author0": corpus.pop("author0"), "author1": corpus.pop("author1"), "odd": [odd]}
    result = attribute(known, split(corpus)[1], evidence=0)
    assert sum(answer["author"] is not None for answer in result.answers()) <= 2
    assert ("slight-candidate" in [w["kind"] for w in result["warnings"]]) == (odd == "word")


def test_an_answer_depends_on_no_other_questioned_text_and_no_order():
    known, whole = split(plain.styled_corpus(4, 4, 6, 2100))
    sizes = (130, 260, 500, 900, 1100, 2100, 20, 700)
    asked = {n: first_words(t, size) for (n, t), size in zip(whole.items(), sizes, strict=True)}
    together = answered(known, asked, jobs=2)
    reordered = {author: texts[::-1] for author, texts in known.items()}
    for name in list(asked)[::3]:
        alone, among = answered(reordered, {name: asked[name]}, jobs=1)[name], together[name]
        assert alone.pop("scores") == pytest.approx(among.pop("scores"), abs=1e-3)
        assert alone.pop("margin") == pytest.approx(among.pop("margin"), abs=1e-3)
        for answer in (alone, among):
            (answer["reliability"] or {}).pop("band", None)
        assert alone == among


def test_short_texts_meet_pieces_of_their_length_that_stay_in_their_group(registry):
    corpus = plain.styled_corpus(0, 2, 2, 3000)
    source = attributor_of(registry, corpus)
    cut = source.classifier_for(400)
    assert cut.known.lengths.tolist() == [500] * 24
    assert cut.groups.tolist() == np.repeat(range(4), 6).tolist()
    for piece, text in zip(cut.known, cut.groups, strict=True):
        assert source.known.documents[text].text[piece.offset :].startswith(piece.text)
    assert source.classifier_for(1500) is source.classifier
    unmatched = attributor_of(registry, corpus, match_length=False)
    assert unmatched.classifier_for(400) is unmatched.classifier


def test_pieces_that_are_too_short_serve_before_texts_far_too_long(registry):
    source = attributor_of(registry, plain.styled_corpus(0, 2, 2, 4000))
    assert source.classifier_for(1200).known.lengths.max() == 500


def test_long_texts_meet_pieces_where_a_candidate_has_only_short_ones(registry):
    corpus = plain.styled_corpus(0, 2, 2, 3000)
    corpus["author1"] = [first_words(text, 400) for text in corpus["author1"]]
    assert attributor_of(registry, corpus).classifier_for(3000).known.lengths.max() == 500


def test_a_short_known_text_is_not_validated_by_its_own_piece():
    texts = plain.styled_corpus(0, 1, 36, 4000)["author0"]
    texts[6:] = [first_words(text, 300) for text in texts[6:]]
    result = evaluate({f"author{n}": texts[n::3] for n in range(3)})
    assert result["methods"]["auto"]["accuracy"] < 0.6


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(space, "KEPT", 50)
    monkeypatch.setattr(committee, "SIZE", 30)
    monkeypatch.setattr(ridge, "EXACT", 50)
    monkeypatch.setattr(ridge, "FUSED_EXACT", 50)
    monkeypatch.setattr(ridge, "LANDMARKS", (30, 30))


@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize(("authors", "texts"), [(12, 8), (2, 40)])
@pytest.mark.parametrize(
    ("recipe", "warnings"),
    [({"extends": "auto"}, []), ({"extends": "fcd", "rule": "svm"}, ["committee"])],
)
def test_many_known_texts_need_no_matrix_of_them_all(authors, texts, recipe, warnings):
    known, questioned = split(plain.styled_corpus(0, authors, texts, 300))
    result = attribute(known, questioned, methods="m", method={"m": recipe})
    assert [warning["kind"] for warning in result["warnings"]] == warnings
    assert all(answer["best"] == truth(answer) for answer in result.answers())
    assert result.answers()[0]["reliability"]["accuracy"] > 0.9


@pytest.mark.usefixtures("small_limits")
def test_landmarks_follow_neither_names_nor_order():
    known, questioned = split(plain.styled_corpus(0, 4, 20, 200))
    turned = {f"{9 - n}": texts[::-1] for n, texts in enumerate(known.values())}
    first, second = (
        [sorted(a["scores"].values()) for a in attribute(one, questioned, methods="fcd").answers()]
        for one in (known, turned)
    )
    np.testing.assert_allclose(first, second, atol=1e-3)


@pytest.mark.usefixtures("small_limits")
@pytest.mark.filterwarnings("ignore:Over 50")
def test_the_weights_of_a_committee_give_its_scores(registry, monkeypatch):
    monkeypatch.setattr(ridge, "EXACT", 1000)
    source = attributor_of(registry, plain.styled_corpus(0, 2, 30, 100), "fcd")
    model, distances = source.classifier.model, source.classifier.distances(source.known[:5])
    constants = model.score(distances)[:, 1] + distances[0] @ model.weights(distances[:, 0], 1)[0]
    np.testing.assert_allclose(constants, constants[0])


@pytest.mark.parametrize(
    "recipe",
    [{"extends": method} for method in METHODS]
    + [{"extends": method, "rule": rule} for method in ("auto", "cng") for rule in RULES],
    ids=lambda recipe: "-".join(recipe.values()),
)
def test_shuffled_labels_stay_at_chance(recipe):
    texts = [text for own in plain.styled_corpus(0, 4, 10, 60).values() for text in own]
    random.Random(0).shuffle(texts)
    corpus = {f"author{n}": texts[n::4] for n in range(4)}
    result = evaluate(corpus, methods="m", method={"m": recipe}, folds=5, language="en")
    # A fair method gets over 18 of 40 right about once in 600 shuffles.
    assert result["methods"]["m"]["accuracy"] <= 18 / 40


def test_the_federalist_candidates_decline_strangers_and_take_the_disputed_papers(corpora):
    files = [
        *(corpora / "federalist/questioned").iterdir(),
        *(corpora / "novel-excerpts/known").glob("*/*"),
        *sorted((corpora / "c50/questioned").iterdir())[::10],
    ]
    texts = {f"{file.parent.name}/{file.name}": file.read_text("utf-8") for file in files}
    texts |= {"empty": "", "note": "Meet me at the bridge."}
    found = answered(corpora / "federalist/known", texts)
    named = {name: answer["author"] for name, answer in found.items() if answer["author"]}
    assert all("federalist" in name for name in named)
    assert set(named.values()) == {"madison"}
    assert len(named) >= 7
