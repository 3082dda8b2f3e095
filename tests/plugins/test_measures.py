"""Each fast measure against a plain statement of its definition, and properties that all share."""

import bz2
import zlib

import numpy as np
import pytest

import definitions as plain
from forensics_core import Document, distances
from forensics_core.distance import tiles
from forensics_core.distance.views import FittedView
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.recipes import MethodResolver
from forensics_plugins.measures.compressors import Zstd

TABLE_1 = "TO BE OR NOT TO BE OR NOT TO BE OR WHAT"

SPARSE = ["fcd", "fcd-paper", "cng", "delta", "cosine-delta", "cosine"]
NCD = ["ncd-zlib", "ncd-bz2", "ncd-zstd", "ncd-lzma"]


def matrix(texts, method, jobs=None, **changes):
    named = {f"{number:04}": text for number, text in enumerate(texts)}
    recipe = {"m": {"extends": method, **changes}}
    return distances(named, methods="m", method=recipe, jobs=jobs).matrix()


def space_of(registry, method, texts, known=slice(None), **changes):
    batch = Batch.of(Pipeline(registry), [Document(str(n), text) for n, text in enumerate(texts)])
    (found,) = MethodResolver(registry, {"m": {"extends": method, **changes}}).methods(["m"])
    return FittedView.of(found.views[0], batch[known]), batch


@pytest.fixture(params=["few", "many", "real"])
def texts(request):
    """Eighty texts reach the dense tiles and the mirroring; five do not."""
    if request.param == "real":
        files = sorted((request.getfixturevalue("corpora") / "federalist/known").glob("*/*"))
        return [file.read_text(encoding="utf-8").replace("`", "'") for file in files[::5]]
    return plain.random_texts(1, 5) if request.param == "few" else plain.random_texts(2, 80, 150)


def test_the_papers_table_1(registry):
    space, batch = space_of(registry, "fcd-paper", [TABLE_1])
    keys = space.profiles(batch).keys
    places = space.builder.worker.locate(space.texts, keys)
    entries = {TABLE_1[start:end] for start, end in zip(places.starts, places.ends, strict=True)}
    phrases = {"TO BE", "BE OR", "OR NOT", "NOT TO", "TO BE OR", "OR NOT TO", "TO BE OR WHAT"}
    assert entries == {"TO", "BE", "OR", "NOT", "WHAT"} | phrases
    assert len(keys) == 12


def test_fcd(texts):
    dictionaries = [plain.lzw(plain.words(text)) for text in texts]
    for method, definition in (("fcd-paper", plain.equation_2), ("fcd", plain.balanced)):
        wanted = plain.all_pairs(definition, dictionaries)
        np.testing.assert_allclose(matrix(texts, method), wanted, atol=1e-12)


@pytest.mark.parametrize(("n", "most"), [(3, 1000), (2, 40), (3, 100)])
def test_cng(texts, n, most):
    wanted = plain.all_pairs(plain.cng, [plain.cng_profile(text, n, most) for text in texts])
    np.testing.assert_allclose(matrix(texts, "cng", n=n, L=most), wanted, rtol=1e-5, atol=1e-3)


@pytest.mark.parametrize("root", [False, True])
@pytest.mark.parametrize(
    ("method", "definition"), [("delta", plain.delta), ("cosine-delta", plain.cosine)]
)
def test_delta(texts, method, definition, root):
    wanted = plain.all_pairs(definition, plain.z_scores([*map(plain.words, texts)], 60, root))
    np.testing.assert_allclose(matrix(texts, method, L=60, root=root), wanted, atol=2e-5)


def test_tf_idf_cosine_of_word_pairs():
    texts = plain.random_texts(3, 20)
    vectors = plain.tf_idf([plain.ngrams(plain.words(text), 2) for text in texts])
    wanted = plain.all_pairs(plain.cosine, vectors)
    np.testing.assert_allclose(matrix(texts, "cosine", n=2), wanted, atol=1e-5)


@pytest.mark.parametrize(
    ("method", "compress"),
    [
        ("ncd-zlib", lambda data: zlib.compress(data)[2:-4]),
        ("ncd-bz2", lambda data: bz2.compress(data)[14:]),
    ],
)
def test_ncd_is_the_textbook_value_where_the_pair_fits(texts, method, compress):
    texts = [text[:7000] for text in texts[:7]]
    wanted = plain.all_pairs(lambda x, y: plain.ncd(x, y, compress), [t.encode() for t in texts])
    np.testing.assert_allclose(matrix(texts, method, anchored=False), wanted, atol=1e-12)


def test_bzip2_is_anchored_by_what_a_text_saves_with_itself():
    def saved(x, y):
        second, first = sorted((x, y), key=lambda text: (len(text), text))
        a, b, both, stream = (len(bz2.compress(t.encode())) for t in (x, y, first + second, "a"))
        return a + b - both - stream

    texts = ["".join(plain.random_texts(seed, 9)) for seed in range(4)]
    own = np.array([saved(x, x) for x in texts]) + 8
    wanted = (1 - plain.all_pairs(saved, texts) / np.maximum.outer(own, own)) * (1 - np.eye(4))
    np.testing.assert_allclose(matrix(texts, "ncd-bz2"), wanted, atol=1e-12)


def test_bzip2_puts_a_word_at_0_from_itself_and_far_from_others():
    found = matrix(["cat", "dog", "elephant", "mountain", "a", "Strasse", "yes"], "ncd-bz2")
    assert not found.diagonal().any()
    assert (found + np.eye(len(found))).min() > 0.65


def test_a_primed_zstd_gives_about_the_size_of_the_pair():
    x, y = ("".join(plain.random_texts(seed, 30)).encode() for seed in (1, 2))
    assert Zstd().after(x)(y) == pytest.approx(len(Zstd()(x + y)), rel=0.03)
    assert Zstd().after(x)(x) < 1.02 * len(Zstd()(x))


def test_compressions_grow_in_step_with_the_known_texts(registry):
    from forensics_core import attribute

    calls, counts = [], []
    registry.add("compressor", "counted", lambda data: calls.append(0) or zlib.compress(data, 1))
    recipe = {"m": {"extends": "ncd-zlib", "compressor": "counted"}}
    for each in (40, 80):
        corpus = plain.styled_corpus(0, 4, each + 1, 60)
        known = {author: texts[1:] for author, texts in corpus.items()}
        attribute(known, [corpus["author1"][0]], methods="m", method=recipe, registry=registry)
        counts.append(len(calls) - sum(counts))
    assert counts[1] < 2.3 * counts[0]


def test_ncd_past_the_window_is_the_mean_over_blocks():
    x, y = ("".join(plain.random_texts(s, 80, alphabet="abcdefg"))[: 3 * 16253] for s in (1, 2))
    blocks = [(x[at : at + 16253], y[at : at + 16253]) for at in range(0, len(x), 16253)]
    each = [plain.ncd(a.encode(), b.encode(), lambda d: zlib.compress(d)[2:-4]) for a, b in blocks]
    found = matrix([x, y], "ncd-zlib")
    assert found[0, 1] == pytest.approx(np.mean(each))
    assert found[0, 0] < 0.1 < 0.9 < matrix([x, y], "ncd-zlib", blocks="none")[0, 0]


@pytest.mark.parametrize(("method", "limit"), list(zip(NCD, [0.1, 1e-9, 0.1, 0.1], strict=True)))
def test_a_novel_is_near_itself(corpora, method, limit):
    novel = max((corpora / "italian/known").glob("*/*"), key=lambda file: file.stat().st_size)
    assert matrix([novel.read_text(encoding="utf-8")[:1_000_000]], method)[0, 0] < limit


def test_a_plugin_adds_a_compressor_and_only_needed_pairs_are_compressed(registry):
    from forensics_core import attribute

    calls = []
    registry.add("compressor", "counted", lambda data: calls.append(data) or zlib.compress(data))
    corpus = plain.styled_corpus(0, authors=2, texts=4)
    result = attribute(
        {author: texts[1:] for author, texts in corpus.items()},
        [corpus["author1"][0]],
        open_set=False,
        reliability=False,
        methods="m",
        method={"m": {"extends": "ncd-zlib", "compressor": "counted", "rule": "nearest"}},
        registry=registry,
        jobs=1,
    )
    assert result.answers()[0]["best"] == "author1"
    assert len(calls) == 7 + 6


@pytest.mark.parametrize("method", SPARSE + NCD)
def test_order_threads_and_tiles_change_nothing(method, monkeypatch):
    texts = plain.random_texts(4, 9 if method in NCD else 70, 120)
    whole = matrix(texts, method, jobs=1)
    assert np.array_equal(matrix(texts, method, jobs=3), whole)
    assert (whole.argmin(axis=1) == np.arange(len(texts))).all()
    assert np.allclose(whole, whole.T, atol=1e-6) == (method != "fcd-paper")
    monkeypatch.setattr(tiles, "LARGE", 32)
    np.testing.assert_allclose(matrix(texts[::-1], method)[::-1, ::-1], whole, 1e-5, 1e-5)


@pytest.mark.parametrize("method", SPARSE + NCD)
def test_empty_and_tiny_texts_give_finite_distances(method):
    assert np.isfinite(matrix(["", "a", "...", "one two three", " "], method)).all()
    assert np.isfinite(matrix(["", ""], method)).all()


@pytest.mark.parametrize("method", SPARSE)
def test_a_texts_distances_do_not_depend_on_its_batch(registry, method):
    texts = plain.random_texts(5, 40)
    space, batch = space_of(registry, method, texts, slice(30))
    alone = Batch.of(Pipeline(registry), [batch.documents[35]])
    together = space.between(batch[30:], space.known)
    np.testing.assert_allclose(space.between(alone, space.known)[0], together[5], atol=1e-12)


@pytest.mark.parametrize("method", ["fcd", "fcd-paper", "delta", "cosine-delta", "cosine", "cng"])
def test_the_explained_shares_add_up_to_the_distances(registry, method):
    options = {"L": 50} if method == "cng" else {}  # Full profiles are all of one size.
    space, batch = space_of(registry, method, plain.random_texts(6, 23), slice(20), **options)
    weights = np.random.default_rng(0).normal(size=20)
    weights -= weights.mean()  # A constant in the distance then drops out.
    _, shares = space.measure.worker.explain(
        space.profiles(batch[20:]), space.profiles(space.known), weights
    )
    wanted = -(space.between(batch[20:], space.known) @ weights).sum()
    assert shares.sum() == pytest.approx(wanted, rel=1e-3, abs=1e-5)


@pytest.mark.parametrize(
    ("dictionary", "wanted"),
    [
        ({"name": "word-ngrams", "n": 2}, ["The  ﬁrst", "ﬁrst, one"]),
        ({"name": "char-ngrams", "n": 3}, ["The", "he  ", "e  ﬁ"]),
    ],
)
def test_keys_lead_back_to_the_original_spelling(registry, dictionary, wanted):
    texts = ["", "x", "The  ﬁrst, one"]
    space, batch = space_of(registry, "cosine", texts, dictionary=dictionary)
    places = space.builder.worker.locate(space.texts, space.profiles(batch[2:]).keys)
    assert set(places.texts) == {2}
    found = [texts[2][start:end] for start, end in zip(places.starts, places.ends, strict=True)]
    assert found[: len(wanted)] == wanted
