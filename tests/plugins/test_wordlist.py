"""Eder's Delta, min-max, the word list and the z-scores that a plugin gets, against definitions."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import definitions as plain
from forensics_core import InputError, distances

CORPUS = plain.styled_corpus(1, 3, 3, 200)
TEXTS = [" ".join(re.findall(r"\w+", text)) for own in CORPUS.values() for text in own]
STORY = ["He saw his dog and the cat", "She saw the dog and I", "The cat saw us and the bird he"]


def frequencies(texts, words):
    return np.array([[t.lower().split().count(w) / len(t.split()) for w in words] for t in texts])


def commonest(count):
    totals = Counter(" ".join(TEXTS).lower().split())
    return sorted(totals, key=lambda word: (-totals[word], word))[:count]


def matrix(texts, language=None, **recipe):
    return distances(texts, methods=recipe, language=language).matrix()


def min_max(x):
    return np.array([[1 - np.minimum(a, b).sum() / np.maximum(a, b).sum() for b in x] for a in x])


@pytest.mark.parametrize("precision", ["single", "double"])
def test_both_ways_of_summing_give_the_definitions(precision):
    options = {"L": 30, "rank": "corpus", "precision": precision}
    x = frequencies(TEXTS, commonest(30))
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    unit = z / np.linalg.norm(z, axis=1)[:, None]
    wanted = {
        "delta": np.abs(z[:, None] - z).mean(axis=2),
        "eder-delta": np.abs(z[:, None] - z) @ [(30 - rank + 2) / 30 for rank in range(1, 31)],
        "min-max": min_max(x),
        "cosine-delta": 1 - unit @ unit.T,
    }
    for measure, distance in wanted.items():
        assert matrix(TEXTS, measure=measure, **options) == pytest.approx(distance, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"culling": 100}, "saw and the"),
        ({"culling": 60}, "saw and the he dog cat"),
        ({"only": ["The", "CAT", "absent"]}, "the cat"),
        ({"drop": ["Saw", "the"], "culling": 60}, "and he dog cat"),
        ({"delete_pronouns": "en"}, "saw and the dog cat bird"),
        ({"delete_pronouns": True, "language": "en"}, "saw and the dog cat bird"),
    ],
)
def test_the_word_list_chooses_words_and_leaves_their_frequencies(options, words):
    wanted = min_max(frequencies(STORY, words.split()))
    assert matrix(STORY, measure="min-max", **options) == pytest.approx(wanted, abs=1e-6)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_in_a_file(encoding, tmp_path):
    (file := tmp_path / "words.txt").write_bytes("# dog\r\nthe \r\n\r\ncat".encode(encoding))
    for key in ("only", "drop"):
        found = matrix(STORY, measure="delta", **{f"{key}_file": str(file)})
        assert np.array_equal(found, matrix(STORY, measure="delta", **{key: ["the", "cat"]}))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": ["absent"]}, "No feature is left"),
        ({"only_file": "absent.txt"}, "Cannot read the word list 'absent.txt'"),
        ({"delete_pronouns": True}, "needs a language"),
        ({"culling": 101}, "less than or equal to 100"),
    ],
)
def test_faults_are_named(options, message):
    with pytest.raises(InputError, match=message):
        matrix(STORY, measure="delta", **options)


def test_the_manuals_delta_variant_takes_ten_lines(registry, tmp_path):
    page = (Path(__file__).parents[2] / "docs/reference/measures.md").read_text("utf-8")
    code = re.search(r"(?s)# file: argamon.py\n(.*?)```", page)[1]
    assert len([line for line in code.splitlines() if line]) <= 10
    (tmp_path / "argamon.py").write_text(code, "utf-8")
    registry.load(tmp_path / "argamon.py")
    method = {"measure": "argamon", "L": 30, "rank": "corpus"}
    x = frequencies(TEXTS, commonest(30))
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    found = distances(TEXTS, methods=method, registry=registry).matrix()
    assert found == pytest.approx(np.linalg.norm(z[:, None] - z, axis=2) / 30)


@pytest.mark.parametrize("method", ["auto", "cosine-delta", "delta", "min-max", "pareto"])
@pytest.mark.parametrize("copies", [2, 3])
def test_identical_texts_alone_are_at_no_distance(method, copies):
    assert distances([TEXTS[0]] * copies, methods=method).matrix() == pytest.approx(0, abs=1e-5)
