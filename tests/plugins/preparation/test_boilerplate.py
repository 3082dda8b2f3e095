import random

import numpy as np
import pytest

from forensics_core import Batch, Document, attribute, evaluate, load
from forensics_core.demo import SAMPLE_TASK
from forensics_core.profiles.pipeline import Pipeline

KNOWN, QUESTIONED = (load(SAMPLE_TASK.parent / name) for name in ("known", "questioned"))
NOTICE = " ".join(f"Clause{n} hereby{n % 7}, notwithstanding." for n in range(50))


def noticed(author, count=5, notice=NOTICE):
    own = [d.name for d in KNOWN if d.author == author][:count]
    return [Document(d.name, d.text + f"\n\n{notice}" * (d.name in own), d.author) for d in KNOWN]


def scores(known, questioned, **keys):
    answers = attribute(known, questioned, methods="fcd", **keys).answers()
    return [(answer["author"], answer["words"], answer["scores"]) for answer in answers]


def test_a_notice_on_one_candidates_texts_changes_no_answer():
    asked = {d.name: f"{d.text}\n\n{NOTICE.upper()}" for d in QUESTIONED}
    assert scores(noticed("student"), asked) == scores(KNOWN, QUESTIONED)
    assert scores(noticed("student"), asked, keep_shared=True) != scores(KNOWN, QUESTIONED)


@pytest.mark.parametrize(("count", "words"), [(1, 150), (2, 150), (2, 12)])
def test_it_is_left_out_however_few_hold_it_and_is_listed(count, words):
    notice = " ".join(NOTICE.split()[:words])
    letter = QUESTIONED[0].text[:700]
    result = attribute(
        noticed("student", count, notice), {"q": f"{notice} {letter}"}, methods="fcd"
    )
    (passage,) = result["left_out"]
    assert (passage["text"], passage["words"]) == (notice, words)
    assert {"document": "q", "start": 0, "end": len(notice)} in passage["places"]
    assert result.answers()[0]["best"] == "skipper"
    assert "shared-passages" in [warning["kind"] for warning in result["warnings"]]
    assert result.tables["left-out"].rows


def test_a_few_words_under_a_notice_are_too_little_text():
    (answer,) = attribute(noticed("student"), {"q": f"Thanks. {NOTICE}"}, methods="fcd").answers()
    assert (answer["author"], answer["words"]) == (None, 1)


def test_a_copy_is_no_notice():
    twice = [*KNOWN, *(Document(f"{n}.txt", KNOWN[0].text, KNOWN[0].author) for n in range(3))]
    result = attribute(twice, {"q": KNOWN[0].text}, methods="fcd")
    assert result["left_out"] == []
    assert "duplicates-across-sides" in [warning["kind"] for warning in result["warnings"]]


def test_what_questioned_texts_share_with_each_other_stays():
    asked = {d.name: f"{d.text} {NOTICE}" for d in QUESTIONED}
    assert attribute(KNOWN, asked, methods="fcd")["left_out"] == []


@pytest.mark.parametrize("seed", range(5))
def test_the_runs_left_out_are_those_of_the_definition(seed):
    chance = random.Random(seed)
    stock = [[f"s{n}w{w}" for w in range(chance.randint(8, 45))] for n in range(6)]
    texts = {}
    for number in range(24):
        parts = [*chance.sample(stock, chance.randint(0, 1)), [f"t{number}w{w}" for w in range(40)]]
        texts[f"a{number % 2}/{number:02}"] = [word for part in parts for word in part]
    expected = set()
    for passage in stock:
        holders = [name for name, words in texts.items() if passage[0] in words]
        routine = any(sum(h.startswith(a) for h in holders) >= 12 / 5 for a in ("a0", "a1"))
        if (len(passage) >= 12 and routine) or (len(passage) >= 30 and len(holders) >= 3):
            expected |= {(" ".join(passage), name) for name in holders}
    known = [Document(name, " ".join(words), name[:2]) for name, words in texts.items()]
    found = evaluate(known, methods="fcd")["left_out"]
    assert {(p["text"], place["document"]) for p in found for place in p["places"]} == expected


def test_a_revised_batch_has_the_tokens_of_a_new_one(registry):
    texts = ["One, two; THREE.", "Four - five", "", "Six? Seven"]
    batch = Batch.of(Pipeline(registry), [Document(str(n), text) for n, text in enumerate(texts)])
    revised = batch.revised({3: Document("3", "  x? Two!"), 0: Document("0", "     two; three")})
    for keys in ({}, {"normalizers": (), "punctuation": True}):
        found, wanted = (b.texts(**keys).tokens for b in (revised, batch.fresh(revised.documents)))
        for text in range(len(texts)):
            assert found.spelled(text) == wanted.spelled(text)
            assert np.array_equal(found.spans(text), wanted.spans(text))
