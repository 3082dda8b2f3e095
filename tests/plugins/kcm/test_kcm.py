"""KCM's features against the slides' definitions, its parts, and its languages."""

import re
from collections import Counter
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest

import definitions as plain
from forensics_core import Document, InputError, PluginError, Result, evaluate, features, run
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_plugins.kcm import TOKEN_CLASSES
from forensics_plugins.kcm.builder import complexity
from forensics_plugins.kcm.classes import TokenClass

ENGLISH = "The old dog quickly chased a cat, and it didn't stop because lol it's hungry."
ITALIAN = (
    "Quella mattina il vecchio maestro tornava lentamente verso casa, e pensava ancora "
    "all'ultima lettera che gli aveva scritto sua figlia."
)


def rows(known, questioned=None, recipe=None, **options):
    method = {"kcm": recipe or {}}
    found = features(known, questioned, method=method, **options)["methods"]["kcm"]
    return [dict(zip(found["features"], row, strict=True)) for row in found["values"]]


def strips(registry, text, language="en"):
    texts = Batch.of(Pipeline(registry), [Document("a", text)]).texts((), punctuation=True)
    builder = registry.build("dictionary", "kcm", language=language).fit(texts)
    return texts.tokens[0], builder.strips(texts, 0)


def test_slide_13():
    strings = [
        "001111000110110110101110101111111111011100011011",
        "000000111111111111111000111111111111111110000000",
    ]
    ones = np.array([digit == "1" for digit in "".join(strings)])
    assert complexity(ones, np.array([0, 48, 96])).tolist() == [22 / 48, 5 / 48]


def test_every_feature_against_its_definition(registry):
    def tag(token):
        return ("NOUN", "VERB", "ADV", "ADJ", "CCONJ", "X")[sum(token.encode()) % 6]

    def tokens_of(text):
        return re.findall(r"\w+|[^\w\s]", text)

    def defined(text, counts):
        tokens = tokens_of(text)
        words = [token.lower() for token in tokens if token.isalnum()]
        parts = {"noun": "NOUN", "verb": "VERB", "adverb": "ADV", "adjective": "ADJ"}
        parts["conjunction"] = "CCONJ"
        strings = {
            "common": [counts[word] > 0.02 * size for word in words],
            "unique": [counts[word] < 3 for word in words],
            "slang": [token.lower() in ("lol", "gonna") for token in tokens],
            **{
                name: [t.isalnum() and tag(t) == own for t in tokens] for name, own in parts.items()
            },
            "punctuation": [not token.isalnum() for token in tokens],
            "word-length": [len(word) >= 6 for word in words if len(word) != 5],
        }
        found = {}
        for name, string in strings.items():
            found[f"{name}-ratio"] = sum(string) / len(string)
            found[f"{name}-complexity"] = len(list(groupby(string))) / len(string)
        found["punctuation-ratio"] = sum(strings["punctuation"]) / len(" ".join(text.split()))
        return found | {"word-length-ratio": np.mean([len(word) for word in words])}

    draw = np.random.default_rng(0)
    stock = ["The", "the", "a", "LOL", "gonna", "seven,", "letters!", "(aside)", "so\n"]
    stock += [f"w{'x' * (number % 7)}{number}" for number in range(300)]
    chances = 1 / np.arange(1, len(stock) + 1)
    texts = [" ".join(draw.choice(stock, 150, p=chances / chances.sum())) for _ in range(6)]
    counts = [Counter(t.lower() for t in tokens_of(text) if t.isalnum()) for text in texts]
    known = sum(counts[:4], Counter())
    size = known.total()
    wanted = [defined(text, known) for text in texts[:4]]
    wanted += [defined(texts[at], known + counts[at]) for at in (4, 5)]
    registry.add("tagger", "toy", lambda tokens, language: list(map(tag, tokens)))
    recipe = {"tagger": "toy", "extra_classes": [{"name": "common", "per_million": 20_000}]}
    found = rows(texts[:4], texts[4:], recipe, registry=registry, language="en")
    assert found == [pytest.approx(row) for row in wanted]


def test_a_text_has_the_same_features_as_known_and_as_questioned():
    texts, recipe = plain.random_texts(1, 4), {"classes": ["unique", "word-length"]}
    held_out = rows(texts[:2], texts[2:], recipe)[2]
    assert held_out == rows(texts[:3], None, recipe)[2]
    assert held_out == rows([*texts[:3], texts[2]], None, recipe)[2]


def test_english_is_tagged_in_context_with_its_contractions(registry):
    tokens, found = strips(registry, f"{ENGLISH} They can fish. The fish is in a can.")
    assert tuple(found) == TOKEN_CLASSES

    def marked(name):
        return " ".join(np.array(tokens)[found[name]])

    assert marked("verb") == "chased didn stop s can fish is"
    assert marked("noun").startswith("dog cat") and marked("noun").endswith("fish can")
    assert marked("adjective") == "old hungry"
    assert marked("conjunction") == "and because"
    assert marked("slang") == "lol"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Der alte Hund schläft oft, weil die Katze singt."),
        ("nl", "De oude hond slaapt nooit, omdat de kat zingt."),
    ],
)
def test_german_and_dutch_are_tagged(registry, language, text):
    with pytest.warns(UserWarning, match=": slang. "):
        _, found = strips(registry, text, language)
    names = ("adjective", "noun", "verb", "adverb", "conjunction")
    assert [np.flatnonzero(found[n]).tolist() for n in names] == [[1], [2, 8], [3, 9], [4], [6]]


def test_the_compiled_search_agrees_with_hantas_own():
    from HanTa.HanoverTagger import HanoverTagger

    from forensics_core import demo
    from forensics_plugins.kcm import hanta

    files = sorted(Path(demo.__file__).parent.glob("case/known/*/sea-wall.txt"))
    text = " ".join(file.read_text(encoding="utf-8") for file in files)
    sentences = [re.findall(r"\w+|[^\w\s]", s) for s in re.findall(r"[^.!?]+[.!?]", text)]
    own = HanoverTagger("morphmodel_en.pgz")
    wanted = [hanta._universal(tag, "en") for s in sentences for tag in own.tag_sent(s, 0)]
    found = hanta.Hanta()([token for sentence in sentences for token in sentence], "en")
    assert len(found) > 2000
    assert np.mean(np.array(found) == np.array(wanted)) > 0.995


def test_italian_is_detected_and_gets_the_classes_that_apply():
    result = features([ITALIAN])
    names = {name.rpartition("-")[0] for name in result["methods"]["kcm"]["features"]}
    assert names == {"common", "unique", "punctuation", "word-length"}
    (warning,) = result["warnings"]
    assert warning["kind"] == "token-classes"
    assert "'it': slang, noun, verb, adverb, adjective, conjunction." in warning["message"]


def test_a_plugins_tagger_gets_whole_italian_words(registry):
    seen = []

    def tagger(tokens, language):
        seen.extend(tokens)
        return ["NOUN" if token == "lettera" else "X" for token in tokens]

    tagger.languages = ["it"]
    registry.add("tagger", "italian", tagger)
    (row,) = rows([ITALIAN], recipe={"tagger": "italian"}, registry=registry)
    assert row["noun-ratio"] == 1 / 24
    assert "all' ultima lettera" in " ".join(seen)
    assert "noun-ratio" not in rows([ENGLISH], recipe={"tagger": "italian"}, registry=registry)[0]


def test_a_class_with_no_name_is_refused(registry):
    registry.add("token-class", "short", lambda token: len(token) < 3)
    with pytest.raises(InputError, match="no name to give its features"):
        rows([ENGLISH], recipe={"extra_classes": ["short"]}, registry=registry)


def test_a_tagger_that_loses_tokens_is_named(registry):
    registry.add("tagger", "lossy", lambda tokens, language: ["X"])
    with pytest.raises(PluginError, match="tagger gave 1 tags for 19 tokens"):
        rows([ENGLISH], recipe={"tagger": "lossy"}, registry=registry)


def test_plugins_add_classes(registry):
    def capital(token):
        return token.istitle()

    class Pronoun(TokenClass):
        name, needs_tags = "pronoun", True

        def ones(self, stream):
            return stream.tagged("PRON")

    registry.add("token-class", "capital", capital)
    registry.add("token-class", "pronoun", Pronoun)
    (row,) = rows([ENGLISH], recipe={"extra_classes": ["capital", "pronoun"]}, registry=registry)
    assert len(row) == 24
    assert [row["capital-complexity"], row["pronoun-ratio"]] == [2 / 21, 2 / 21]


@pytest.mark.parametrize(
    "saved",
    [
        b"vecchio\ncasa\n",
        "Vecchio\r\n\r\n CASA \r\n".encode("utf-16"),
        '# word, meaning\nvecchio,old\n"casa";home\n'.encode("utf-8-sig"),
    ],
)
def test_a_slang_list_lies_beside_the_task_file_and_serves_any_language(tmp_path, saved):
    (tmp_path / "text.txt").write_text(ITALIAN, encoding="utf-8")
    (tmp_path / "gergo.txt").write_bytes(saved)
    (tmp_path / "task.toml").write_text(
        'task = "features"\n[corpus]\nknown = "text.txt"\n[method.kcm]\nslang_file = "gergo.txt"\n',
        encoding="utf-8",
    )
    run(tmp_path / "task.toml", out=tmp_path / "out", report=False)
    assert 'slang_file = "../gergo.txt"' in (tmp_path / "out/task.toml").read_text(encoding="utf-8")
    for result in (Result.open(tmp_path / "out"), run(tmp_path / "out/task.toml")):
        assert result.tables["features/kcm"].records()[0]["slang-ratio"] == 2 / 24


def test_a_missing_slang_list_is_the_users_fault(tmp_path):
    with pytest.raises(InputError, match=r"slang list '.*nothing\.txt'\. No such file"):
        rows([ENGLISH], recipe={"slang_file": str(tmp_path / "nothing.txt")})


def test_the_floor_on_the_slides_first_data_set(corpora):
    result = evaluate(corpora / "blogs-a/known", folds=10, methods=["kcm", "kcm-ratio"])
    both, ratios = (method["accuracy"] for method in result["methods"].values())
    assert both >= max(0.68, ratios + 0.03)
