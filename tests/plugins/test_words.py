"""Words in any script and any spelling, and the normalizers."""

import random
import unicodedata

import pytest

import definitions as plain
from forensics_core import Document, InputError, Registry, distances
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.components import Spec

REGISTRY = Registry()


def tokens(*texts, normalizers=("lowercase",), punctuation=False, language=None, registry=REGISTRY):
    batch = Batch.of(
        Pipeline(registry, language), [Document(str(n), t) for n, t in enumerate(texts)]
    )
    return batch.texts([Spec.of(n) for n in normalizers], punctuation=punctuation).tokens


def words(text, **options):
    return tokens(text, **options)[0]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Don't re-enter 3_000 times!", "don t re enter 3 000 times"),
        ("Ὁ λόγος, ΚΑΙ", "ὁ λόγοσ και"),
        ("Привет, МИР", "привет мир"),
        ("مَرْحَبًا بالعالم،", "مَرْحَبًا بالعالم"),
        ("שָׁלוֹם עולם", "שָׁלוֹם עולם"),
        ("हिन्दी भाषा। अच्छी", "हिन्दी भाषा अच्छी"),
        ("안녕하세요 세계", "안녕하세요 세계"),
        ("我们喜欢北京。", "我们 喜欢 北京"),
        ("私は学生です。Tokyoの猫", "私 は 学生 です tokyo の 猫"),
        ("ฉันรักภาษาไทย", "ฉัน รัก ภาษา ไทย"),
        ("𠮷😀学生です", "𠮷 学生 です"),
    ],
)
def test_scripts(text, wanted):
    assert words(text) == unicodedata.normalize("NFKC", wanted).split()


CLEAN = "L'été fini... \"Ça\" suffit, n'est-ce pas?\nがっこうで学生です ฉันรักภาษาไทยทำงาน"
FORMS = [
    unicodedata.normalize("NFD", CLEAN),
    unicodedata.normalize("NFKD", CLEAN),
    CLEAN.replace("fi", "ﬁ"),
    CLEAN.replace("suffit", "suf\xadfit").replace("学生", "学\u200d生").replace("ภาษา", "ภา\xadษา"),
    CLEAN.replace(" ", "\xa0"),
    CLEAN.replace("\n", "\r\n"),
    CLEAN.replace("...", "…").replace('"Ça"', "“Ça”").replace("-", "\u2011"),
    *(CLEAN.replace("'", apostrophe) for apostrophe in "’ʼ´`"),
]


@pytest.mark.parametrize("form", FORMS)
def test_spelling_never_changes_the_tokens(form):
    assert words(form, punctuation=True) == words(CLEAN, punctuation=True)


@pytest.mark.parametrize("method", ["fcd", "cng", "ncd-zlib"])
def test_spelling_never_changes_a_distance(method):
    found = distances([CLEAN, *FORMS], methods=method).matrix()
    assert found == pytest.approx(found[0, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("upper", "lower"),
    [("STRASSE", "Straße"), ("ΟΔΌΣ", "οδός"), ("IŞIK İÇİN KIR", "ışık için kır")],
)
def test_case_folding(upper, lower):
    assert words(upper) == words(lower) == words(unicodedata.normalize("NFD", upper))


def test_turkish_keeps_its_two_letters_apart_and_english_its_i():
    assert words("KIR kir", language="tr") == ["kır", "kir"]
    english = "I went to İstanbul. " + "It was far, and I was glad of it. " * 5
    assert words(english)[:4] == ["i", "went", "to", "istanbul"]


def test_many_texts_across_chunks_match_the_plain_words_and_spans():
    texts = [*plain.random_texts(0, 700), "", "x", ""]
    random.Random(0).shuffle(texts)
    found = tokens(*texts)
    assert [found[at] for at in range(len(texts))] == [plain.words(text) for text in texts]
    for at in range(0, len(texts), 50):
        spans = zip(*found.spans(at), strict=True)
        assert [texts[at][start:end].lower() for start, end in spans] == found[at]


@pytest.mark.parametrize(
    ("normalizer", "text", "wanted"),
    [
        ("english-s", "cats pass s", "cat pas s"),
        ("italian-vowel", "gatto gatti città e per", "gatt gatt citt e per"),
        ({"name": "stem", "language": "en"}, "running, easily", "run easili"),
        ("fold-accents", "élève ἄνθρωπος हिन्दी が", "eleve ανθρωποσ हिन्दी が"),
        ("mask-digits", "in 1984 b2", "in 0000 b0"),
        (
            {"name": "mask-topics", "keep": 2},
            "the cat and the horse and",
            "the *** and the ***** and",
        ),
    ],
)
def test_normalizers(normalizer, text, wanted):
    assert words(text, normalizers=["lowercase", normalizer]) == wanted.split()


def test_a_stemmer_needs_a_language_that_snowball_has():
    assert words("gatti", normalizers=["stem"], language="it") == ["gatt"]
    with pytest.raises(InputError, match="needs the option 'language'"):
        words("gatti", normalizers=["stem"])
    with pytest.raises(InputError, match="no stemmer for 'la'"):
        words("gatti", normalizers=["stem"], language="la")


def test_a_word_normalizer_runs_once_for_each_distinct_word_and_may_drop_it(registry):
    calls = []
    registry.add("normalizer", "no-a", lambda word: calls.append(word) or word.strip("a"))
    found = tokens("A b, a B", "b a c", normalizers=["lowercase", "no-a"], registry=registry)
    assert [found[0], found[1]] == [["b", "b"], ["b", "c"]]
    assert sorted(calls) == ["a", "b", "c"]
    assert found.spans(0)[0].tolist() == [2, 7]


def test_a_word_spelled_like_a_mark_is_that_mark(registry):
    registry.add("normalizer", "star", lambda word: "*")
    found = tokens("a * b", normalizers=["star"], punctuation=True, registry=registry)
    assert len(set(found.ids)) == 1


def test_spans_survive_a_text_normalizer(registry):
    registry.add("normalizer", "cut", lambda text: text.replace("[sic] ", ""), scope="text")
    text = "One [sic] two\r\nthree [sic] four"
    found = tokens(text, normalizers=["cut"], registry=registry)
    spelled = [text[start:end] for start, end in zip(*found.spans(0), strict=True)]
    assert spelled == found[0] == ["One", "two", "three", "four"]


def test_a_language_turns_on_its_normalizer_for_word_methods_only():
    texts = ["il gatto nero", "il gatti neri"]
    assert distances(texts, methods="fcd", language="it").matrix()[0, 1] == 0
    assert distances(texts, methods="fcd").matrix()[0, 1] > 0.5
    assert distances(texts, methods="cng", language="it").matrix()[0, 1] > 1
