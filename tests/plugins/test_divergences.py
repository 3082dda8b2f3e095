"""The three relative entropies, each against a plain statement of its definition."""

import random
import zlib
from math import log2

import numpy as np
import pytest

import definitions as plain
from forensics_core import attribute, distances
from forensics_plugins.measures.algorithmic_kl import AlgorithmicKl
from forensics_plugins.measures.compressors import Bz2, Zlib
from forensics_plugins.measures.relative_entropy import RelativeEntropy
from forensics_plugins.measures.ziv_merhav import ZivMerhav

METHODS = ["relative-entropy", "ziv-merhav", "algorithmic-kl"]


def strings(seed, alphabet, shortest=1):
    draw = random.Random(seed)
    return [bytes(draw.choices(alphabet, k=draw.randint(shortest, 600))) for _ in range(8)]


def lz78(x):
    phrases, phrase = [], b""
    for byte in x:
        phrase += bytes([byte])
        if phrase not in phrases:
            phrases, phrase = [*phrases, phrase], b""
    return [*phrases, phrase] if phrase else phrases


def cross_parsing(x, y):
    phrases = []
    while x:
        size = 1
        while size < len(x) and x[: size + 1] in y:
            size += 1
        phrases, x = [*phrases, x[:size]], x[size:]
    return phrases


def ziv_merhav(x, y):
    own = len(lz78(x))
    return (len(cross_parsing(x, y)) * log2(max(len(y), 256)) - own * log2(own)) / len(x)


def cross_compression(x, y):
    """The codes for x, with the phrases that LZW has met in y by the start of each."""
    met, phrase = {}, y[:1]
    for at in range(1, len(y)):
        phrase += y[at : at + 1]
        if phrase not in met:
            met[phrase], phrase = at, y[at : at + 1]
    codes, start = [], 0
    while start < len(x):
        end = start + 1
        while end < len(x) and met.get(x[start : end + 1], len(x)) <= start:
            end += 1
        codes, start = [*codes, x[start:end]], end
    return codes


def algorithmic_kl(x, y):
    own = len(cross_compression(x, x))
    return (len(cross_compression(x, y)) - own) / (len(x) - own)


def test_ziv_merhav_by_hand():
    x, y = b"abbbbaaabba", b"baababaabba"
    assert lz78(x) == b"a b bb ba aa bba".split()
    assert cross_parsing(x, y) == b"abb bba aabba".split()
    assert ZivMerhav().block([x], [y])[0, 0] == pytest.approx((3 * 8 - 6 * log2(6)) / 11)


@pytest.mark.parametrize("alphabet", [b"a", b"ab", b"\x00ab \xff", bytes(range(256))])
def test_ziv_merhav(alphabet):
    rows, columns = strings(1, alphabet), [*strings(2, alphabet), b"a", b""]
    wanted = [[ziv_merhav(x, y) for y in columns] for x in rows]
    np.testing.assert_allclose(ZivMerhav().block(rows, columns), wanted, atol=1e-12)


def test_ziv_merhav_samples_all_of_a_long_text():
    x = b"".join(bytes([65 + piece]) * 20 + b"-" * 30 for piece in range(16))[:-30]
    sample = x.replace(b"-", b"")
    found = ZivMerhav(size=320).block([x], [x])
    assert found[0, 0] == pytest.approx(ziv_merhav(sample, sample))


def test_cerra_and_datcus_worked_example():
    a, b = "abc" * 4, "ab" * 6
    sizes = [len(cross_compression(*pair)) for pair in ((a, a), (b, b), (a, b), (b, a))]
    assert sizes == [7, 6, 9, 7]
    texts = [list(a), list(b)]
    wanted = [[0, (9 - 7) / (12 - 7)], [(7 - 6) / (12 - 6), 0]]
    np.testing.assert_allclose(AlgorithmicKl().block(texts, texts), wanted)


@pytest.mark.parametrize("alphabet", [b"a", b"ab", b"abcdef"])
def test_algorithmic_kl(alphabet):
    rows, columns = strings(3, alphabet, 60), [*strings(4, alphabet), b""]
    wanted = [[algorithmic_kl(x, y) for y in columns] for x in rows]
    found = AlgorithmicKl().block(*([list(t.decode()) for t in side] for side in (rows, columns)))
    np.testing.assert_allclose(found, wanted, atol=1e-12)


def test_a_text_that_repeats_nothing_is_near_its_copy_alone():
    texts = [["a", "b", "c"], ["x", "y", "z"]]
    assert AlgorithmicKl().block(texts, texts).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("compressor", [Zlib(), Bz2()])
def test_relative_entropy(compressor):
    def delta(long, short):
        return len(compressor(long + short)) - len(compressor(long))

    def entropy(x, y):
        halves = (x[: len(x) // 2], x[len(x) // 2 :])
        pairs = (halves, halves[::-1])
        return np.mean([8 * (delta(y, b) - delta(rest, b)) / len(b) for b, rest in pairs])

    texts = [text.encode() * 2 for text in plain.random_texts(5, 4, 150)]
    wanted = plain.all_pairs(entropy, texts)
    np.testing.assert_allclose(RelativeEntropy(compressor).block(texts, texts), wanted)


def test_relative_entropy_keeps_within_the_window():
    def compressor(data):
        assert len(data) <= compressor.window
        return zlib.compress(data)

    compressor.window = 500
    texts = [text * 5 for text in strings(6, b"abc", 300)]
    assert np.isfinite(RelativeEntropy(compressor).block(texts, texts)).all()


def writing(author, seed, words):
    """Authors share their words, and differ in which they favour."""
    letters, draw = random.Random(0), random.Random(seed)
    vocabulary = ["".join(letters.choices("abcdefghij", k=5)) for _ in range(400)]
    random.Random(author).shuffle(vocabulary)
    return " ".join(draw.choices(vocabulary, [1 / rank for rank in range(1, 401)], k=words))


@pytest.mark.parametrize("method", METHODS)
def test_far_past_any_window_a_text_is_nearest_itself_and_then_its_author(method):
    texts = [writing(author, seed, 40_000) for seed, author in enumerate((1, 1, 2))]
    itself, same, other = distances(texts, methods=method).matrix()[0]
    assert itself < same < other


@pytest.mark.parametrize("method", METHODS)
def test_the_longest_known_text_does_not_attract(method):
    known = {"long": [writing(1, 1, 60_000)], "short": [writing(2, 2, 1500)]}
    questioned = [writing(2, 3, 1000), writing(1, 4, 1000)]
    answers = attribute(known, questioned, methods=method, open_set=False).answers()
    assert [answer["best"] for answer in answers] == ["short", "long"]
