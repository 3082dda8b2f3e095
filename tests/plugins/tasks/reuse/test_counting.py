"""What counts as copied and what is shown apart; groups; disguises."""

import re

import numpy as np
import pytest

from forensics_core import Document, reuse
from forensics_plugins.tasks.reuse.alignment import Piece
from forensics_plugins.tasks.reuse.lookalikes import restored
from forensics_plugins.tasks.reuse.quotations import quotations, reference_lists
from forensics_plugins.tasks.reuse.tiling import partners

# Model-written, as are all the texts here.
ENGLISH = (
    "The keeper climbed the narrow stairs each evening, trimmed a wick, polished the great lens "
    "and wrote the state of the weather in a salt-stained ledger. I saw him do so."
)
RUSSIAN = (
    "Смотритель каждый вечер поднимался по узкой лестнице, подрезал фитиль, протирал большую "
    "линзу, а потом записывал погоду в старый журнал с красной обложкой."
)
ENTRIES = (
    "Adair, M. (1998). Reading and the second language learner. Leeds: Northern Press.\n"
    "Brandt, K., & Osei, T. (2001). Television, talk and the family. Media\nStudies, 14(2), 33-58."
)


def own(prefix, words):
    """Words that no other text has."""
    return " ".join(f"{prefix}x{number}" for number in range(words))


def counts(result, field="copied_words"):
    return {document["document"]: document[field] for document in result["documents"]}


def members(result):
    return [group["authors"] for group in result["groups"]]


@pytest.mark.parametrize("ring", [2, 6, 8, 40])
def test_text_that_many_share_is_a_finding_about_them(prose, ring):
    passage = prose(300)
    texts = {f"s{n:02}": f"{own(n, 300)} {passage * (n < ring)}" for n in range(ring + 6)}
    result = reuse(texts)
    assert members(result) == [list(texts)[:ring]]
    assert list(counts(result).values()) == [300] * ring + [0] * 6


def test_questioned_texts_among_the_sources_make_no_boilerplate(tmp_path, prose):
    passage = prose(100)
    for n in range(7):
        (tmp_path / f"{n}.txt").write_text(f"{own(n, 300)} {passage}", encoding="utf-8")
    result = reuse(tmp_path, tmp_path)
    assert set(counts(result).values()) == {100} and len(members(result)[0]) == 7


def test_a_prompt_that_was_not_given_hides_no_ring(prose):
    prompt, passage = prose(80), prose(200)
    texts = {f"s{n:02}": f"{prompt} {own(n, 300)} {passage * (n < 3)}" for n in range(20)}
    ring, everyone = (result := reuse(texts))["groups"]
    assert (ring["authors"], ring["widespread"]) == (["s00", "s01", "s02"], False)
    assert (everyone["authors"], everyone["widespread"]) == (list(texts), True)
    assert len(result["pairs"]) == 3
    assert members(reuse(texts, ignore=[prompt])) == [ring["authors"]]


def test_a_chain_is_one_group_and_one_phrase_joins_none(prose):
    first, second, third, phrase = prose(100), prose(100), prose(100), prose(16)
    parts = {"a": [first], "b": [first, second], "c": [second, phrase], "d": [third, phrase]}
    parts["e"] = [third]
    result = reuse({k: f" {own(k, 400)} ".join(["", *some]) for k, some in parts.items()})
    assert members(result) == [["a", "b", "c"], ["d", "e"]]
    assert {"authors": ["c", "d"], "words": 16} in result["pairs"]


def test_the_prompt_neither_opens_nor_joins_a_passage(prose):
    prompt, before, after = prose(10), own("b", 9), own("c", 9)
    texts = {k: f"{own(k, 50)} {before} {prompt} {after}" for k in "xy"}
    assert set(counts(reuse(texts)).values()) == {28}
    result = reuse(texts, ignore=[prompt])
    assert result["passages"] == [] and set(counts(result, "ignored_words").values()) == {10}
    before, after = prose(70), prose(70)
    result = reuse([f"{before} {prompt} {after}"], [f"{before} {after}"], ignore=[prompt])
    assert [passage["text"] for passage in result["passages"]] == [before, after]


def test_a_templates_headings_and_filled_fields_are_ignored(prose):
    form = (
        "Name: {}\nCourse and tutor: {}\nI declare that this is my own work\nMethod\n{}\nResults\n"
    )
    copied = prose(80)
    texts = {k: form.format(k, own(k, 2), copied) for k in "ab"}
    result = reuse(texts, ignore=[form.format("", "", "")])
    assert [passage["text"] for passage in result["passages"]] == [copied] * 2


def test_a_share_counts_matched_words_only(prose):
    blocks = [prose(32) for _ in range(10)]
    text = " ".join(f"{block} {own(n, 12)}" for n, block in enumerate(blocks)) + f" {own('z', 60)}"
    (document,) = reuse([text], [" ".join(blocks)])["documents"]
    assert (document["copied_words"], document["copied_share"]) == (320, 0.64)


def test_a_short_loose_likeness_is_shown_and_not_counted():
    words = own("s", 30).split()
    loose = " ".join("other" if n % 6 == 5 else word for n, word in enumerate(words))
    source = f"{own('t', 500)} {' '.join(words)}"
    result = reuse(
        {"long": f"{own('a', 900)} {loose}", "short": f"{own('b', 99)} {loose}"}, [source]
    )
    assert [passage["kind"] for passage in result["passages"]] == ["similar", "copied"]
    assert counts(result) == {"long": 0, "short": 25}
    assert counts(result, "similar_words") == {"long": 25, "short": 0}


@pytest.mark.parametrize("seed", range(20))
def test_tiles_pair_equal_words_and_miss_no_long_run(seed):
    rng = np.random.default_rng(seed)
    source = rng.integers(0, 60, 200)
    cuts = [source[at : at + rng.integers(1, 20)] for at in rng.integers(0, 200, 15)]
    words = np.concatenate([part for cut in cuts for part in (cut, [99])])
    ids = np.concatenate([words, source]).astype(np.int32)
    found = partners(ids, Piece(1, 0, len(words), len(words), len(ids), 0, 0, 0))
    assert (words[found >= 0] == source[found[found >= 0]]).all()
    starts = np.cumsum([0, *(len(cut) + 1 for cut in cuts)])
    for start, cut in zip(starts, cuts, strict=False):
        assert len(cut) < 8 or (found[start : start + len(cut)] >= 0).all()


@pytest.mark.parametrize(
    "quoted",
    [
        '"It is so," ',
        "“It is so” (Adair, 1998, p. 4)",
        "‘The keeper’s lamp and the sailors’ charts’ [3]",
        "'It isn't so.'",
        '" It is so "',
        "„Es ist so“",
        "»Es ist so«",
        "« C'est ainsi »",
        "”Det är så”",
        "「そうである」",
        "“One paragraph.\n\n“And the next.”",
        "\n> It is so\n> indeed\n",
    ],
)
def test_quotations_in_many_styles(quoted):
    text = f"The students' tutor, who's 6' tall, wrote {quoted} and the tutors' meeting ended."
    assert [text[start:end].strip() for start, end in quotations(text)] == [quoted.strip()]


def test_a_block_quotation_needs_its_citation():
    text = f"Adair describes the work:\n\n{ENGLISH} (Adair, 1998, p. 4)\n\nThat is all there is."
    assert [text[start:end][:10] for start, end in quotations(text)] == ["The keeper"]
    assert quotations(text.replace("(Adair, 1998, p. 4)", "")) == []


@pytest.mark.parametrize("heading", ["References\n", "6. WORKS CITED:\n\n", "Literatur\r\n", ""])
def test_a_reference_list_ends_where_prose_begins(heading):
    text = f"{ENGLISH}\n\n{heading}{ENTRIES}\n\nAppendix\n\n{ENGLISH} {ENGLISH} It was 1998."
    assert [text[start:end] for start, end in reference_lists(text)] == [heading + ENTRIES]


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_ends_change_no_count(ending):
    text = f"{own('a', 70)} and so:\n\n{ENGLISH} (Adair, 1998)\n\nReferences\n{ENTRIES}\n"
    (document,) = reuse([text.replace("\n", ending)], [f"{ENGLISH} xx {ENTRIES}"])["documents"]
    assert document == reuse([text], [f"{ENGLISH} xx {ENTRIES}"])["documents"][0]
    assert document["copied_words"] == 0 < document["reference_words"]


@pytest.mark.parametrize("wrapped", ['"{}"', "References\n{}", 'He is 6" tall. {} It is 9" long.'])
def test_marks_or_a_heading_around_a_whole_copy_excuse_nothing(prose, wrapped):
    assert counts(reuse({"q": wrapped.format(source := prose(200))}, [source])) == {"q": 200}


@pytest.mark.parametrize("piece", ['"a ', "“", "'s' ", ":\n(1", "References\n", "Aa, B.\n", "«"])
def test_long_runs_of_marks_are_no_quotations_and_end(piece):
    text = piece * 20_000
    assert all(end - start < 3000 for start, end in quotations(text))
    assert list(reference_lists(text)) == []


def test_quoters_score_nothing_and_join_no_group(prose):
    book = prose(70)
    cited = f"As Adair puts it, “{book}” (Adair, 1998, p. 4)."
    texts = {k: f"{own(k, 200)}. {cited} {own(k * 2, 99)}.\nReferences\n{ENTRIES}" for k in "ab"}
    texts |= {k: f"{own(k, 200)} {book}" for k in "cd"}
    result = reuse(texts)
    assert counts(result) == {"a": 0, "b": 0, "c": 70, "d": 70}
    assert members(result) == [["c", "d"]]
    kinds = {passage["kind"] for passage in result["passages"] if passage["document"] == "a"}
    assert kinds == {"quotation", "references"}


def test_a_quotation_counts_only_if_its_marks_were_copied_too(prose):
    before, quoted, after = prose(100), prose(30), prose(100)
    text = f"{before} “{quoted}” {after}"
    assert counts(reuse({"q": text}, [text])) == {"q": 230}
    assert counts(reuse({"q": text}, [f"{before} {quoted} {after}"])) == {"q": 200}


def test_one_authors_texts_are_not_held_against_each_other_unless_asked(prose):
    essay = prose(200)
    texts = {"ann": [essay, essay], "bob": [own("b", 200)]}
    result = reuse(texts)
    assert set(counts(result).values()) == {0} and result["passages"] == result["groups"] == []
    assert len(result["same_author_passages"]) == 2
    assert [warning["kind"] for warning in result["warnings"]] == ["same-author"]
    for asked in (
        reuse(texts, same_author=True),
        reuse(texts, pairs=[("ann/1", "ann/2")]),
        reuse({"ann": [essay, essay]}),
    ):
        assert counts(asked)["ann/1"] == 200


@pytest.mark.parametrize(
    ("text", "plain", "swapped"),
    [
        (ENGLISH, "eo", "ео"),
        (ENGLISH, "aceiopsxyIT", "асеіорѕхуІТ"),
        (ENGLISH, "aoT", "αοΤ"),
        (ENGLISH.upper(), "AEHKOT", "АЕНКОТ"),
        (RUSSIAN, "аеорсуС", "aeopcyC"),
    ],
)
def test_look_alike_letters_are_undone_and_reported(text, plain, swapped):
    disguised = text.translate(str.maketrans(plain, swapped))
    assert restored(disguised)[0] == text
    result = reuse({"q": disguised}, [text])
    assert counts(result, "copied_share") == {"q": 1} and result["passages"][0]["text"] == disguised
    (disguise,) = result["disguises"]
    changed = [word for word in re.findall(r"\w+", disguised) if set(word) & set(swapped)]
    assert (disguise["kind"], disguise["count"]) == ("lookalike-letters", len(changed))


@pytest.mark.parametrize(
    "text",
    [
        f"{ENGLISH} {RUSSIAN} Ο φύλακας ανέβαινε τη σκάλα.",
        "TNFα, IFNγ, NFκB and PPARγ bind within 5 μm; Δt is sinα, cosα or tanα times hν.",
        "В ХIХ веке не было iPhoneов, SMSок, Wordа, Googleом и IT-компаний.",
        "Вiн бачив свiт, лiс i рiчку, а потiм пiшов.",
        "Say ɡɑrden, fɑther and pɑrk with an open vowel.",
        "Die Auf\u200clage der Schiff\u200cfahrt, kauf\u200clich. 灯台はLEDで光る。",
    ],
)
def test_honest_text_in_two_scripts_raises_no_alarm(text):
    assert reuse([text], [ENGLISH])["disguises"] == []


def test_hidden_text_and_invisible_characters_are_findings():
    texts = [Document("a", ENGLISH, hidden=("x", "x", "y")), Document("b", "\u200b".join(ENGLISH))]
    result = reuse(texts, [ENGLISH])
    assert set(counts(result, "copied_share").values()) == {1}
    hidden, invisible = result["disguises"]
    assert hidden == {"document": "a", "kind": "hidden-text", "count": 3, "pieces": ["x", "y"]}
    assert (invisible["document"], invisible["kind"]) == ("b", "invisible-characters")


@pytest.mark.parametrize("name", ["hidden-words", "lookalike-letters", "white-letters"])
def test_the_disguised_samples(samples, name):
    folder = samples / "disguised" / name
    result = reuse(next(folder.glob("essay.*")), folder / "source.txt")
    assert result["documents"][0]["copied_share"] >= 0.95 and len(result["disguises"]) == 1
