import random

import pytest

from forensics_core import Document, InputError, attribute

SHARED = [f"word{n}" for n in range(60)]


def messages(author, count, sample="", first=0, size=10):
    chance = random.Random(f"{author}{sample}")
    own = [f"{author}{n}" for n in range(6)]
    return [
        Document(
            f"{sample or author}-{chance.random():.9f}",
            " ".join(chance.choices(SHARED + own, k=size)) + ".",
            None if sample else author,
            columns={"Set": sample, "date": f"{2000 + first + n}-01-01"},
        )
        for n in range(count)
    ]


KNOWN = [message for author in ("ann", "bob", "cy") for message in messages(author, 160)]
ASKED = [*messages("bob", 20, "x"), *messages("cy", 45, "y")]


def test_each_value_of_the_column_is_one_sample_with_one_answer():
    result = attribute(KNOWN, ASKED, pool="set", methods="fcd")
    assert [(a["document"], a["best"], a["words"]) for a in result.answers()] == [
        ("x", "bob", 200),
        ("y", "cy", 450),
    ]
    assert result["pools"][0]["documents"] == [message.name for message in ASKED[:20]]
    bands = result["methods"]["fcd"]["validation"]
    for answer in result.answers():
        assert 0.5 < answer["reliability"]["words"] / answer["words"] < 2
        assert bands[answer["reliability"]["band"]]["words"] == answer["reliability"]["words"]


def test_a_samples_answer_is_the_same_alone_and_joined_by_hand():
    together = attribute(KNOWN, ASKED, pool="Set", methods="fcd").answers()[0]
    (alone,) = attribute(KNOWN, ASKED[:20], pool=True, methods="fcd").answers()
    (by_hand,) = attribute(KNOWN, ["\n".join(d.text for d in ASKED[:20])], methods="fcd").answers()
    assert together["scores"] == alone["scores"] == by_hand["scores"]


def test_evidence_leads_back_to_single_messages():
    (found, _) = attribute(KNOWN, ASKED, pool="set", methods="fcd")["methods"]["fcd"]["evidence"]
    texts = {message.name: message.text for message in (*KNOWN, *ASKED)}
    lines = [line for feature in found["features"] for line in feature["concordance"]]
    assert {line["side"] for line in lines} == {"questioned", "best", "runner_up"}
    for line in lines:
        text, match = texts[line["document"]], line["match"].split("\n")[0]
        assert text[line["start"] :].startswith(match)
        assert text[: line["start"]].endswith(line["before"])


def test_known_messages_are_bundled_by_date_and_not_by_name():
    renamed = [
        Document(f"{d.author}{-n}", d.text, d.author, columns=d.columns)
        for n, d in enumerate(KNOWN)
    ]
    one, other = (attribute(k, ASKED, pool="set", methods="fcd") for k in (KNOWN, renamed))
    assert one.answers()[0]["scores"] == pytest.approx(other.answers()[0]["scores"], abs=1e-4)


def test_a_short_formula_is_no_duplicate():
    known = [*KNOWN, *(Document(f"{a}-ok", "Okay, see you there!", a) for a in ("ann", "bob"))]
    warnings = attribute(known, ["Okay, see you there"], methods="fcd")["warnings"]
    assert not [warning for warning in warnings if warning["kind"].startswith("duplicates")]


def test_a_missing_column_or_cell_is_named():
    with pytest.raises(InputError, match="Did you mean 'Set'"):
        attribute(KNOWN, ASKED, pool="Sett")
    with pytest.raises(InputError, match="empty for 'stray'"):
        attribute(KNOWN, [*ASKED, Document("stray", "Hello")], pool="set")
