"""The risk, the reference, graded answers, and what must never decide who is named."""

import random
from dataclasses import replace

import numpy as np
import pytest

import definitions as plain
from forensics_core import InputError, attribute, evaluate, rolling
from forensics_plugins.tasks.attribute.experience import experience


def diluted(seed, authors, texts, own=0.3, length=300):
    """Authors who are hard to tell apart: most of their words come from one common stock."""
    *corpus, common = plain.styled_corpus(seed, authors + 1, texts, length).items()
    stock, draw = " ".join(common[1]).split(), random.Random(seed)
    return {
        author: [
            " ".join(w if draw.random() < own else draw.choice(stock) for w in t.split())
            for t in texts
        ]
        for author, texts in corpus
    }


def case(corpus, candidates, reference=0, asked=3):
    """The known, questioned and reference texts. Questioned ones are named AUTHOR/N."""
    authors = list(corpus)
    others = authors[candidates : candidates + reference]
    questioned = {
        f"{a}/{n}": corpus[a][n] for a in authors if a not in others for n in range(asked)
    }
    known = {author: corpus[author][asked:] for author in authors[:candidates]}
    return known, questioned, {author: corpus[author][asked:] for author in others} or None


def answered(*sources, **keys):
    return attribute(*sources, evidence=0, **{"methods": "fcd", **keys}).answers()


def truth(answer):
    return answer["document"].split("/")[0]


def shares(answers, known):
    """Of candidates' texts, those rightly named; and of outsiders', those named."""
    right = [a["author"] == truth(a) for a in answers if truth(a) in known]
    return np.mean(right), np.mean([bool(a["author"]) for a in answers if truth(a) not in known])


def kinds(result):
    return [warning["kind"] for warning in result["warnings"]]


def test_a_higher_risk_names_more_and_about_that_share_of_outsiders():
    known, questioned, _ = case(diluted(0, 50, 11, own=0.45), 10)
    named = {risk: answered(known, questioned, risk=risk) for risk in (0.05, 0.3)}
    for risk, answers in named.items():
        assert shares(answers, known)[1] == pytest.approx(risk, abs=0.05 + risk / 3)
        assert all(a["against_outsider"]["p_value"] <= risk for a in answers if a["author"])
    for strict, bold in zip(*named.values(), strict=True):
        assert strict["author"] in (None, bold["author"])
        assert strict["against_outsider"] == bold["against_outsider"]


@pytest.mark.parametrize("risk", [0, 1, 5, -0.1, float("nan")])
def test_a_risk_is_a_share(risk):
    with pytest.raises(InputError, match="risk"):
        attribute({"a": ["x"], "b": ["y"]}, ["z"], risk=risk)


def test_a_reference_gives_more_names_and_is_never_an_answer():
    known, questioned, reference = case(diluted(1, 22, 18), 2, reference=10, asked=10)
    alone = answered(known, questioned)
    result = attribute(known, questioned, reference, methods="fcd", evidence=0)
    assert result["methods"]["fcd"]["reference_writers"] == 10
    assert shares(result.answers(), known)[0] > shares(alone, known)[0]
    assert shares(result.answers(), known)[1] <= 0.12
    for before, after in zip(alone, result.answers(), strict=True):
        assert after["scores"] == pytest.approx(before["scores"], abs=1e-4)
        assert after["author"] in (None, *known)
        assert "a reference" not in after["would_help"]


def test_a_graded_answer_tells_a_clear_lead_from_a_close_call():
    known, questioned, _ = case(plain.styled_corpus(0, 2, 11), 2)
    for answer in answered(known, questioned, risk=1e-6):
        assert answer["reason"] == "an outsider is not ruled out"
        assert answer["would_help"][0] == "a reference"
        rival, outsider = answer["against_runner_up"], answer["against_outsider"]
        assert {rival["author"], answer["best"]} == set(known)
        assert rival["log10_lr"] > 1
        for ratio in (rival, outsider):
            assert (
                ratio["log10_lr_interval"][0] <= ratio["log10_lr"] <= ratio["log10_lr_interval"][1]
            )


def test_reference_texts_with_no_author_are_trials_of_outsiders():
    known, questioned, reference = case(diluted(1, 8, 9), 2, reference=4)
    texts = [text for own in reference.values() for text in own]
    found = attribute(known, questioned, texts, methods="fcd")["methods"]["fcd"]
    assert (found["reference_writers"], found["validation"][0]["strangers"]) == (0, len(texts))


def test_a_reference_loses_the_candidates_own_texts_and_other_languages():
    known, questioned, _ = case(plain.styled_corpus(0, 4, 9), 2)
    reference = {"Author0": [questioned["author0/0"]], "copyist": known["author1"][:1]}
    reference |= {f"foreign{n}": own for n, own in enumerate(plain.styled_corpus(1).values())}
    result = attribute(known, questioned, reference, methods="fcd", keep_shared=True)
    assert kinds(result) == ["reference-overlap", "reference-differs"]
    assert [a["reason"] for a in result.answers()] == [
        a["reason"] for a in answered(known, questioned)
    ]


def test_a_reference_of_another_genre_is_not_used():
    corpus = plain.styled_corpus(0, 7, 9)
    for number, texts in enumerate(corpus.values()):  # Each genre has stock words of its own.
        stock = (["lo", "yea", "thee"] if number < 2 else ["per", "cent", "said"]) * 40
        texts[:] = [" ".join(random.Random(t).sample(t.split() + stock, 500)) for t in texts]
    result = attribute(*case(corpus, 2, reference=5), methods="fcd")
    assert "reference-differs" in kinds(result)
    assert result["methods"]["fcd"]["reference_writers"] == 0


def test_evaluate_and_rolling_take_a_reference_and_a_risk(tmp_path):
    known, questioned, reference = case(plain.styled_corpus(0, 7, 9), 2, reference=4)
    (table := tmp_path / "truth.csv").write_text(
        "document,author\n" + "".join(f"{name},{name.split('/')[0]}\n" for name in questioned),
        encoding="utf-8",
    )
    keys = {"reference": reference, "methods": "fcd"}
    found = evaluate(known, questioned, table, open_set=True, **keys)["methods"]["fcd"]
    assert (found["accuracy"], found["reference_writers"]) == (1, 4)
    text = {"long": " ".join(questioned[f"author0/{n}"] for n in range(3))}
    for risk, author in ((0.05, "author0"), (1e-6, None)):
        found = rolling(text, known, window=400, risk=risk, **keys)["methods"]["fcd"]
        assert [stretch["author"] for stretch in found["stretches"]] == [author]
    assert kinds(attribute(known, questioned, open_set=False, **keys)) == ["reference-unused"]


def test_the_only_candidate_in_a_language_is_not_named_for_it():
    known, questioned, _ = case(plain.styled_corpus(0, 5, 9), 5)
    abroad = {f"far{n}": own for n, own in enumerate(plain.styled_corpus(1, 8, 9).values())}
    lone, asked, reference = case(abroad, 1, reference=4)
    found = answered(known | lone, questioned | asked)
    assert all(a["author"] == truth(a) for a in found if truth(a) in known)
    assert {a["reason"] for a in found if truth(a) not in known} == {"no rival in its language"}
    right, outsiders = shares(answered(known | lone, asked, reference), lone)
    assert (right, outsiders) == (1, pytest.approx(0, abs=0.12))


@pytest.mark.parametrize("open_set", [True, False])
def test_an_exact_tie_has_no_winner(open_set):
    own, other = plain.styled_corpus(0, 2, 6).values()
    known = {"a": own[1:], "b": own[1:], "c": other}
    (answer,) = answered(known, {"q": own[0]}, open_set=open_set, keep_shared=True)
    assert (answer["author"], answer["reason"]) == (None, "too close to call")


def test_evaluate_gives_no_credit_for_a_tie(tmp_path):
    own, _ = plain.styled_corpus(0, 2, 6).values()
    (table := tmp_path / "truth.csv").write_text("document,author\nq,a\n", encoding="utf-8")
    result = evaluate({"a": own[1:], "b": own[1:]}, {"q": own[0]}, table, methods="fcd")
    assert result["methods"]["fcd"]["accuracy"] == 0


@pytest.mark.parametrize("candidates", [3, 14])
def test_renaming_authors_changes_nothing(candidates):
    known, questioned, reference = case(diluted(2, 18, 10), candidates, reference=2, asked=1)
    names = dict(zip(known, random.Random(0).sample("abcdefghijklmn", candidates), strict=True))
    renamed = {names[author]: texts[::-1] for author, texts in known.items()}
    both = answered(known, questioned, reference), answered(renamed, questioned, reference)
    for before, after in zip(*both, strict=True):
        assert (names[before["best"]], before["reason"]) == (after["best"], after["reason"])
        assert before["reliability"] == after["reliability"]
        if outsider := before["against_outsider"]:
            assert after["against_outsider"]["p_value"] == pytest.approx(
                outsider["p_value"], abs=0.003
            )


@pytest.mark.parametrize("method", ["auto", "delta"])
def test_one_long_text_for_each_candidate_is_enough(method):
    known, questioned, _ = case(plain.styled_corpus(3, 8, 11), 3)
    result = attribute({a: [" ".join(own)] for a, own in known.items()}, questioned, methods=method)
    right, outsiders = shares(result.answers(), known)
    assert right >= 0.75
    assert outsiders <= 0.15
    assert "single-work" in kinds(result)


def test_a_few_words_for_each_candidate_are_not():
    result = attribute(*case(plain.styled_corpus(3, 3, 2, 60), 3, asked=1))
    assert {(a["reason"], a["reliability"]) for a in result.answers()} == {
        ("too little known text", None)
    }
    assert kinds(result) == ["few-known-texts"]


def test_a_prolific_author_does_not_speak_for_the_rest():
    known, questioned, _ = case(plain.styled_corpus(4, 5, 43, 600), 5)
    authors = list(known)

    def found(lone):
        thinned = known | {author: [" ".join(known[author][:2])] for author in lone}
        return attribute(thinned, questioned, methods="delta", evidence=0)["methods"]["delta"]

    most = found(authors[1:])
    assert most["validation"][0]["single_work"] == authors[1:]
    assert all(answer["reliability"] is None for answer in most["answers"])
    assert {answer["author"] for answer in most["answers"]} - {None, authors[0]}
    assert found(authors[:2])["answers"][0]["reliability"]["interval"][0] <= 3 / 5


def test_the_p_value_pools_other_cases_outsiders_with_the_case_s_own():
    past = replace(experience(), sizes=[], shares=[0.01, 0.1], reached=[[1.0], [0.0]])
    asked = {name: np.zeros(1) for name in past.outsider.names}
    calibration = replace(past.outsider.calibration, intercept=0.5)
    past = replace(past, outsider=replace(past.outsider, calibration=calibration))
    assert past.p_values(asked, []) == pytest.approx(0.001**0.5)
    # One text of the case's own, which weighs as five writers, reaches the same odds.
    assert past.p_values(asked, [(asked, np.array([5.0]))]) == pytest.approx(
        (10 * 0.001**0.5 + 5) / 15
    )
