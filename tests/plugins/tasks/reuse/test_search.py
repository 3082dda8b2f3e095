"""Seeds, alignment and joining, on texts where the truth is planted."""

from collections import Counter
from itertools import product
from math import log

import pytest

from forensics_core import Document, reuse
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_plugins.tasks.reuse.alignment import rarities
from forensics_plugins.tasks.reuse.seeds import SHORT, SeedIndex


def found(text, source, **options):
    return reuse([text], [source], **options)["passages"]


def reworded(text, prose, rng):
    """With a third of its words dropped, replaced or swapped with the one before."""
    words = []
    for word in text.split():
        chance = rng.random()
        if chance > 0.1:
            words.insert(len(words) - (chance < 0.2), prose(1) if chance > 0.87 else word)
    return " ".join(words)


def overlap(start, end, true_start, true_end):
    return (min(end, true_end) - max(start, true_start)) / (
        max(end, true_end) - min(start, true_start)
    )


def test_seeds_are_the_maximal_shared_runs(registry, rng):
    texts = [rng.choices("abcdef", k=size) for size in (90, 70, 2, 0, 80)]
    tokens = Batch.of(Pipeline(registry), [Document("", " ".join(text)) for text in texts]).words
    own, runs = texts[0], set()
    for source, other in list(enumerate(texts))[1:]:
        for i, j in product(range(len(own)), range(len(other))):
            size = 0
            while own[i + size : i + size + 1] == other[j + size : j + size + 1] != []:
                size += 1
            if size >= SHORT and not (i and j and own[i - 1] == other[j - 1]):
                runs.add((source, i, tokens.bounds[source] + j, size))
    seeds = SeedIndex.of(tokens, list(range(5))).seeds(0, rarities(tokens), tokens.ids < 0, SHORT)
    assert len(runs) > 20
    assert sorted(map(tuple, seeds.tolist())) == sorted(runs)


def test_a_verbatim_score_follows_its_definition(prose):
    copied = prose(40)
    text, source = f"xx {copied} yy", f"{prose(3000)} {copied} {prose(100)}"
    here, there = Counter(text.split()), Counter(source.split())
    rarity = [
        (log(here.total() / here[word]) + log(there.total() / there[word])) / 2
        for word in copied.split()
    ]
    (passage,) = found(text, source)
    assert passage["score"] == pytest.approx(sum(0.5 + 0.3 * min(7, r) for r in rarity), abs=0.06)


@pytest.mark.parametrize(("size", "around"), list(product([15, 40, 500], [0, 150, 20_000])))
def test_a_verbatim_copy_has_exact_offsets(prose, size, around):
    copied, before, source_before = prose(size), f"{prose(around)} xx ", f"{prose(around)} yy "
    text = f"{before}{copied} xx {prose(around)}"
    (passage,) = found(text, f"{source_before}{copied} yy {prose(around)}")
    assert (passage["start"], passage["end"]) == (len(before), len(before + copied))
    assert passage["source_start"] == len(source_before)
    assert passage["text"] == passage["source_text"] == copied
    assert passage["verbatim"] and passage["words"] == passage["matched_words"] == size


@pytest.mark.parametrize("around", [200, 20_000])
def test_a_reworded_copy_is_one_passage(prose, rng, around):
    for _ in range(5):
        original, before = prose(120), prose(around) + " "
        changed = reworded(original, prose, rng)
        (passage,) = found(f"{before}{changed} {prose(around)}", f"{original} {prose(around)}")
        assert overlap(passage["start"], passage["end"], len(before), len(before + changed)) > 0.8
        assert overlap(passage["source_start"], passage["source_end"], 0, len(original)) > 0.7
        assert not passage["verbatim"] and 60 < passage["matched_words"] < passage["words"]


def test_unrelated_texts_share_nothing(prose):
    assert reuse([prose(size) for size in [30, 200, 1000] * 10 + [30_000] * 2])["passages"] == []


def test_min_words_is_the_shortest_run_that_is_sure_to_be_found(prose):
    copied = prose(7)
    text, source = (f"{prose(5000)} {mark} {copied} {mark}" for mark in ("xx", "yy"))
    assert found(text, source) == []
    assert [passage["text"] for passage in found(text, source, min_words=7)] == [copied]


def test_copies_from_distant_places_stay_apart(prose):
    first, second = prose(60), prose(60)
    passages = found(f"{second} xx {first}", f"{first} {prose(300)} {second}")
    assert [(p["text"], p["source_text"]) for p in passages] == [(second,) * 2, (first,) * 2]


def test_a_summary_of_scattered_phrases_is_one_passage(prose):
    phrases = [prose(12) for _ in range(5)]
    source = " ".join(f"{phrase} {prose(150)}" for phrase in phrases)
    summary = " xx ".join(phrases)
    assert [passage["text"] for passage in found(summary, source)] == [summary]


def test_a_passage_copied_twice_is_found_twice_and_a_repeated_source_once(prose):
    copied = prose(50)
    twice = f"{copied} {prose(200)} {copied}"
    assert [p["text"] for p in found(twice, copied)] == [copied, copied]
    assert [p["text"] for p in found(copied, twice)] == [copied]


def test_repeating_a_short_phrase_does_not_build_a_passage(prose):
    assert found("xx yy zz " * 30 + prose(3000), f"{prose(3000)} xx yy zz") == []


@pytest.mark.parametrize("unit", ["la ", "one two three "])
def test_repetitive_text_gives_one_passage(unit):
    (passage,) = found(unit * 10_000, unit * 10_000)
    assert passage["words"] == len(unit.split()) * 10_000


def test_a_copy_made_only_of_frequent_trigrams_is_found(rng):
    source = rng.choices("abcdef", k=20_000)
    (passage,) = found(" ".join(source[15_000:15_030]), " ".join(source))
    assert (passage["source_start"], passage["words"]) == (30_000, 30)


def test_results_do_not_depend_on_other_texts_threads_or_the_list(prose, rng):
    sources = {f"s{n}": prose(600) for n in range(4)}
    texts = {f"q{n}": reworded(sources[f"s{n % 4}"][900:1800], prose, rng) for n in range(8)}
    together = reuse(texts, sources, jobs=2)["passages"]
    alone = [p for name in texts for p in reuse({name: texts[name]}, sources)["passages"]]
    listed = reuse(texts, sources, pairs=list(product(texts, sources)))["passages"]
    assert len(together) == 8
    assert together == alone == listed
