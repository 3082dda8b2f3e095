import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

import definitions as plain
from forensics_core import Document, InputError, evaluate
from forensics_core.inference import metrics


def documents(corpus):
    return [
        Document(f"{author}/{number}", text, author)
        for author, texts in corpus.items()
        for number, text in enumerate(texts)
    ]


def folds_of(result):
    return {answer["document"]: answer["fold"] for answer in result.answers()}


@pytest.mark.parametrize("seed", range(5))
def test_the_figures_agree_with_scikit_learn_and_scipy(seed):
    draw = np.random.default_rng(seed)
    truth, named, rival = draw.choice(list("abc"), (3, 40))
    found = metrics.summary(truth.tolist(), named.tolist())
    wanted = precision_recall_fscore_support(truth, named, average="macro", zero_division=0)
    assert [found["precision"], found["recall"], found["macro_f1"]] == pytest.approx(wanted[:3])
    assert np.trace(found["confusion"]["counts"]) / 40 == found["accuracy"]
    right, other, alone = truth == named, truth == rival, np.arange(40)
    wilson = binomtest(int(right.sum()), 40).proportion_ci(method="wilson")
    assert metrics.interval(right, alone) == pytest.approx(wilson, abs=1e-6)
    mcnemar = binomtest(int((right & ~other).sum()), int((right ^ other).sum())).pvalue
    assert metrics.paired_test(right, other, alone) == pytest.approx(mcnemar)


def test_copies_do_not_narrow_the_interval():
    right, alone = np.array([True] * 8 + [False] * 2), np.arange(10)
    copied = metrics.interval(np.repeat(right, 5), np.repeat(alone, 5))
    assert copied == pytest.approx(metrics.interval(right, alone))


def test_one_table_compares_the_methods_with_the_baseline():
    corpus = plain.styled_corpus(0)
    corpus["author0"] = corpus["author0"][:3]
    recipe = {"cng": {"L": [1, 500]}}
    result = evaluate(corpus, methods=["fcd", "cng"], method=recipe)
    assert result["protocol"] == "leave-one-out"
    rows = {row["method"]: row for row in result.tables["comparison"].records()}
    assert list(rows) == ["fcd", "cng[L=1]", "cng[L=500]", "(majority)"]
    assert rows["fcd"]["accuracy"] == 1 > rows["cng[L=1]"]["accuracy"]
    assert rows["(majority)"]["accuracy"] == 5 / 13
    assert result.tables["authors"].rows[0][:3] == ("author0", 3, 3)


def test_folds_are_stratified_and_follow_the_seed_not_the_names():
    texts = documents(plain.styled_corpus(1, texts=8))
    folds = folds_of(evaluate(texts, methods="fcd", folds=4))
    for author in ("author0", "author1", "author2"):
        assert sorted(f for name, f in folds.items() if author in name) == [0, 0, 1, 1, 2, 2, 3, 3]
    renamed = [Document(d.name[::-1], d.text, d.author) for d in texts]
    again = folds_of(evaluate(renamed, methods="fcd", folds=4))
    assert {name[::-1]: fold for name, fold in again.items()} == folds
    assert folds_of(evaluate(texts, methods="fcd", folds=4, seed=1)) != folds


def test_pieces_duplicates_and_groups_stay_in_one_fold():
    texts = documents(plain.styled_corpus(2, length=600))
    texts[1:3] = [Document(d.name, d.text, d.author, group="letters") for d in texts[1:3]]
    texts.append(Document("author1/copy", texts[5].text, "author1"))
    folds = folds_of(evaluate(texts, methods="fcd", pieces=300))
    assert len(folds) == 32
    assert len(set(folds.values())) == 14
    assert folds["author0/1#1"] == folds["author0/2#2"]
    assert folds["author1/0#1"] == folds["author1/copy#2"]


@pytest.mark.parametrize("method", ["fcd", "fcd-paper", "auto"])
def test_copies_of_texts_with_arbitrary_labels_do_not_flatter(method):
    texts = plain.styled_corpus(3, authors=1, texts=40)["author0"]
    corpus = {f"a{n}": texts[n::4] * 2 for n in range(4)}
    assert evaluate(corpus, methods=method, folds=5)["methods"][method]["accuracy"] < 0.5


def test_an_author_with_one_work_counts_as_an_error_and_is_named():
    corpus = plain.styled_corpus(4)
    corpus["author2"] = corpus["author2"][:1]
    result = evaluate(corpus, methods="fcd")
    assert result["methods"]["fcd"]["per_author"]["author2"]["right"] == 0
    assert (
        "'author2'" in next(w for w in result["warnings"] if w["kind"] == "single-work")["message"]
    )


def test_a_held_out_set_with_its_truth(tmp_path):
    corpus = plain.styled_corpus(5)
    questioned = {f"{author}.txt": texts.pop() for author, texts in corpus.items()}
    truth = "document,author\nauthor0.txt,author0\nauthor1.txt,author2\nauthor2.txt,nobody\n"
    (tmp_path / "truth.csv").write_text(truth, encoding="utf-8")
    result = evaluate(corpus, questioned, tmp_path / "truth.csv", methods="fcd")
    assert result["methods"]["fcd"]["accuracy"] == 1 / 3
    assert [answer["truth"] for answer in result.answers()] == ["author0", "author2", "nobody"]
    assert [w["documents"] for w in result["warnings"]] == [["author2.txt"]]
    with pytest.raises(InputError, match="`folds`"):
        evaluate(corpus, questioned, tmp_path / "truth.csv", folds=3)


def test_sampling_to_a_common_length():
    from forensics_core import distances

    texts = ["a b c d e f", "A b, c! x y", "a b c"]
    assert distances(texts, methods="fcd", truncate="shortest").matrix().max() == 0
    assert distances(texts, methods="fcd", truncate=4).matrix().max() > 0
    result = distances({"t": texts[1]}, methods="fcd", pieces=2)
    assert result["documents"] == ["t#1", "t#2"]
    assert [warning["kind"] for warning in result["warnings"]] == ["sampling"]
