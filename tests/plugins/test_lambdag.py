"""LambdaG against a plain statement of its definition, and through `verify`."""

import html
import math
import random
import re
from collections import Counter

import numpy as np
import pytest

from forensics_core import ComparedTexts, Comparison, Document, Registry, verify
from forensics_core.demo import SAMPLE_TASK
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_plugins.rules.lambdag import LambdaG, Sentences
from forensics_plugins.rules.lambdag_models import probabilities

REGISTRY = Registry()
CASE = SAMPLE_TASK.parent


def kneser_ney(sentences, questioned, order=10, discount=0.75):
    def grams(some):
        padded = (["<s>"] * (order - 1) + [*sentence, "</s>"] for sentence in some)
        return [tuple(p[at : at + order]) for p in padded for at in range(len(p) - order + 1)]

    counts = {order: Counter(grams(sentences))}
    for n in range(order - 1, 0, -1):
        counts[n] = Counter(gram[1:] for gram in counts[n + 1])

    def chance(gram):
        if not gram:
            return 1 / (len(counts[1]) + 1)
        following = [count for other, count in counts[len(gram)].items() if other[:-1] == gram[:-1]]
        if not following:
            return chance(gram[1:])
        own = max(counts[len(gram)][gram] - discount, 0)
        return (own + discount * len(following) * chance(gram[1:])) / sum(following)

    return [chance(gram) for gram in grams(questioned)]


def compiled(sentences, questioned, samples, order, discount=0.75):
    numbers = {}
    ids = np.array([numbers.setdefault(t, len(numbers)) for s in sentences for t in s], np.int32)
    bounds = np.cumsum([0, *map(len, sentences)])
    samples = list(map(np.array, samples))
    return probabilities(ids, bounds, np.array(questioned), samples, order, discount)


def texts_of(*texts):
    documents = [Document(str(n), text) for n, text in enumerate(texts)]
    return Batch.of(Pipeline(REGISTRY), documents).texts([], punctuation=True)


def shares(questioned, known, reference, seed=0):
    texts = texts_of(questioned, known, reference)
    compared = ComparedTexts(texts, 0, np.array([1]), np.array([2]), seed)
    return LambdaG().shares(Comparison(*[None] * 5, compared))


@pytest.mark.parametrize("seed", range(20))
def test_probabilities_equal_the_definition(seed):
    draw = random.Random(seed)
    order, discount = draw.choice([2, 3, 5, 10]), draw.choice([0.3, 0.75, 1.0])
    tokens = "abcdefghijkl"[: draw.choice([1, 2, 3, 12])]
    sentences = [draw.choices(tokens, k=draw.choice([1, 2, 8, 30])) for _ in range(30)]
    questioned = draw.sample(range(30), 3)
    samples = [draw.sample(range(30), size) for size in (1, 5, 25)]
    found = compiled(sentences, questioned, samples, order, discount)
    for row, sample in zip(found, samples, strict=True):
        own, asked = ([sentences[n] for n in some] for some in (sample, questioned))
        assert row == pytest.approx(kneser_ney(own, asked, order, discount), rel=1e-12)


def test_probabilities_equal_those_of_the_authors_package():
    """The numbers are from `KneserNeyLanguageModel(10, 0.75)` of lambdag 0.2.0."""
    sentences = ["the N of the N is J .", "it is the N .", "the N is B J !", "the N of it is D ."]
    found = compiled([s.split() for s in sentences], [3], [[0, 1, 2]], 10)[0]
    wanted = [0.65081071492, 0.98821469058, 0.45113747906, 0.0043728297407]
    wanted += [0.34055397727, 0.023970170455, 0.12073863636, 0.67027698864]
    assert found == pytest.approx(wanted, rel=1e-9)


def test_shares_are_log_ratios_and_a_sentence_end_counts_for_its_last_token():
    questioned, known, other = "a b . b a c", "a b . a a b .", "c b a . b b c ."
    split = [
        [s.split() for s in t.replace(" . ", " .|").split("|")] for t in (questioned, known, other)
    ]
    pairs = zip(kneser_ney(split[1], split[0]), kneser_ney(split[2], split[0]), strict=True)
    a, b, stop, end, c, d, e, last = (math.log10(own / others) for own, others in pairs)
    assert shares(questioned, known, other) == pytest.approx([a, b, stop + end, c, d, e + last])


@pytest.mark.parametrize(("known", "reference"), [(3, 40), (40, 3)])
def test_more_text_on_one_side_is_no_evidence(known, reference):
    assert shares("a b c.", "a b c. " * known, "a b c. " * reference) == pytest.approx([0] * 4)


def test_a_side_with_no_tokens_is_no_evidence():
    assert shares("a b.", "", "a b.").tolist() == [0, 0, 0]
    assert shares("", "a b.", "a b.").tolist() == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            'He said "no." Then?! (Yes...) "Go" on',
            'He said " no . "|Then ? !|( Yes ... )|" Go " on',
        ),
        ("It costs 3.5 at example.org today. Yes", "It costs 3 . 5 at example . org today .|Yes"),
        ("猫です。「犬！」はい", "猫 です 。|「 犬 ! 」|はい"),
        ("यह है। वह", "यह है ।|वह"),
        ("...", "..."),
    ],
)
def test_sentences(text, wanted):
    tokens = texts_of("", text, "no stop", "").tokens
    found = Sentences.split(tokens)
    split = [
        tokens[1][found.bounds[n] : found.bounds[n + 1]] for n in found.in_texts(np.array([1]))
    ]
    assert "|".join(map(" ".join, split)) == wanted
    assert np.diff(found.firsts).tolist() == [0, len(split), 1, 0]


def test_verify_favours_the_true_author_and_stores_each_tokens_share():
    letters = {n: (CASE / f"questioned/letter-{n}.txt").read_text("utf-8") for n in "12"}
    result = verify(CASE / "known/skipper", letters, CASE / "known", methods=["lambdag"])
    own, other = result.answers()
    assert own["score"] > 0 > other["score"]
    alone = verify(CASE / "known/skipper", [letters["2"]], CASE / "known", methods=["lambdag"])
    assert alone.answers()[0]["score"] == other["score"]
    entry = result["methods"]["lambdag"]["shares"][0]
    assert sum(entry["shares"]) == pytest.approx(own["score"], abs=1e-3)
    spans = zip(entry["starts"], entry["ends"], strict=True)
    assert [entry["text"][a:b] for a, b in spans] == texts_of(letters["1"]).tokens[0]


def test_the_report_colours_the_text_as_written_and_keeps_it_text(tmp_path):
    letter = (CASE / "questioned/letter-1.txt").read_text("utf-8") + " <b>Yours</b>"
    verify(CASE / "known/skipper", [letter], CASE / "known", methods=["lambdag"], out=tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    (shown,) = re.findall(r'(?s)<div class="text"[^>]*>(.*?)</div>', page)
    assert html.unescape(re.sub("</?mark[^>]*>", "", shown)).strip() == letter
    assert "<b>" not in shown
    marks = {f"{side}{shade}" for side in ("for", "against") for shade in (" faint", "", " strong")}
    assert set(re.findall('<mark class="(.*?)"', shown)) == marks
