"""The normalizer that masks content words, and the method that is built on it."""

import unicodedata

import pytest

from forensics_core import Document, Registry, attribute
from forensics_core.demo import SAMPLE_TASK
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.components import Spec
from forensics_plugins.text.content import most_widespread

pytestmark = pytest.mark.filterwarnings("ignore:There is no tagger")
REGISTRY = Registry()
ENGLISH = "John's naïve sister doesn’t buy 12 red apples in Paris, because they're expensive…"
MASKED = "P ' s J N doesn ' t V D J N in P , because they ' re J ..."


def tokens(*texts, language=None, registry=REGISTRY, normalizer="mask-content", **options):
    documents = [Document(str(n), text) for n, text in enumerate(texts)]
    batch = Batch.of(Pipeline(registry, language), documents)
    return batch.texts([Spec(normalizer, options)] if normalizer else [], punctuation=True).tokens


def masked(*texts, **options):
    return " ".join(tokens(*texts, **options)[0])


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        (None, ENGLISH, MASKED),
        ("en", "They often impose heavy tariffs on cotton in Boston", "They B V J N on N in P"),
        (
            "en",
            "We can see the can, and they will read a will",
            "We can V the N , and they will V a N",
        ),
        ("de", "Der alte Mann hat in Berlin ein Haus gekauft.", "Der J N hat in P ein N V ."),
        ("nl", "De oude man koopt een huis in Amsterdam.", "De J N V een N in P ."),
    ],
)
def test_parts_of_speech_stand_for_content_words(language, text, wanted):
    assert masked(text, keep=0, language=language) == wanted


def test_common_verbs_and_adverbs_stay_but_no_noun_however_common():
    texts = ["They often make tariffs, and they impose tariffs.", "We often make tariffs."]
    assert masked(*texts, keep=3, language="en") == "They often make N , and they V N ."


def test_every_spelling_gives_the_same_tokens_each_in_its_place():
    odd = "\ufeff" + unicodedata.normalize("NFD", ENGLISH).replace("sister ", "sis\xadter\r\n")
    found = tokens(odd, keep=0, language="en")
    assert " ".join(found[0]) == MASKED
    plain = tokens(odd, normalizer=None)
    assert [s.tolist() for s in found.spans(0)] == [s.tolist() for s in plain.spans(0)]


@pytest.mark.parametrize("language", ["en", "la"])
def test_masked_text_stays_as_it_is(language):
    assert masked("the J N of P will V B , D S", language=language) == "the J N of P will V B , D S"


@pytest.mark.parametrize("language", ["en", "it", None])
def test_texts_with_no_words(language):
    found = tokens("", " \n", "?!", "\u200b", language=language)
    assert [found[n] for n in range(4)] == [[], [], ["?", "!"], []]


def test_without_a_tagger_the_words_of_most_texts_stay_and_never_a_name():
    texts = ["Il dazio e il dazio di Roma: dazio 12.", "il gatto e Roma", "il cane di Roma e"]
    with pytest.warns(UserWarning, match="no tagger for the language 'it'"):
        assert masked(*texts, keep=3, language="it") == "Il W e il W di P : W D ."
    plain = tokens(*texts, normalizer=None)
    assert most_widespread(plain, 4) == ["il", "e", "di", "dazio"]
    assert most_widespread(tokens(*texts[::-1], normalizer=None), 9) == most_widespread(plain, 9)


def test_a_plugins_tagger_serves_its_language():
    registry = Registry()
    registry.add("tagger", "mine", lambda words, _: ["ADP" if w == "は" else "NOUN" for w in words])
    assert (
        masked("私は学生です。", tagger="mine", language="ja", registry=registry) == "N は N N 。"
    )


def test_style_follows_the_grammar_where_auto_follows_the_topic():
    def text(joint, *topic):
        return " ".join(f"The {a} {joint} the {b}." for a in topic for b in topic)

    trade = ["tariff", "harbour", "cargo", "merchant", "vessel", "profit", "cotton", "treaty"]
    farm = ["cow", "barn", "tractor", "meadow", "farmer", "goat", "orchard", "pig"]
    known = {
        "ann": [text("is upon", *trade[:n]) for n in (6, 7, 8)],
        "bob": [text("is on", *farm[:n]) for n in (6, 7, 8)],
    }
    options = {"methods": ["auto", "style"], "open_set": False, "language": "en"}
    result = attribute(known, {"q": text("is upon", *farm[1:])}, **options)
    assert [result.answers(m)[0]["best"] for m in ("auto", "style")] == ["bob", "ann"]


def test_style_answers_the_sample_case():
    case = SAMPLE_TASK.parent
    answers = attribute(case / "known", case / "questioned", methods=["style"]).answers()
    assert [answer["best"] for answer in answers[:3]] == ["skipper", "archivist", "student"]


def test_style_cites_no_topic_in_the_federalist(corpora):
    folder = corpora / "federalist"
    result = attribute(folder / "known", folder / "questioned/federalist_53.txt", methods=["style"])
    assert result.answers()[0]["best"] == "madison"
    cited = [f["feature"] for f in result["methods"]["style"]["evidence"][0]["features"]]
    assert "whilst" in cited
    assert not any(
        word in " ".join(cited) for word in ("election", "knowledge", "federal", "state")
    )


def test_a_result_names_the_methods_whose_every_view_hides_the_topic():
    case = SAMPLE_TASK.parent
    recipes = {
        "bare": {"extends": "style", "normalizers": []},
        "mixed": {"views": ["style", "fcd"]},
        "shapes": {"extends": "fcd", "normalizers": ["word-shapes"]},
    }
    methods = ["auto", "style", *recipes]
    result = attribute(case / "known", case / "questioned", methods=methods, method=recipes)
    assert result["provenance"]["topic_blind"] == ["style", "shapes"]
