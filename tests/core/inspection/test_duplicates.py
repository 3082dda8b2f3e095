import random
from itertools import combinations

import numpy as np
import pytest

from forensics_core import Document
from forensics_core.corpus import load
from forensics_core.inference import duplicates
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.runtime import Runtime, running


def prose(seed, length):
    chance = random.Random(seed)
    return [f"w{int(chance.paretovariate(0.4)) % 5000}" for _ in range(length)]


@pytest.fixture
def batch(registry):
    def of(texts, authors=None, groups=None):
        return Batch.of(
            Pipeline(registry),
            [
                Document(str(n), " ".join(words), authors and authors[n], groups and groups[n])
                for n, words in enumerate(texts)
            ],
        )

    return of


def warned(known, questioned=None):
    notices = []
    with running(Runtime(notices=notices)):
        groups = duplicates.groups(known, questioned)
    return groups.tolist(), {notice.kind: set(notice.documents) for notice in notices}


def containment(a, b):
    first, second = ({tuple(t[n : n + 5]) for n in range(len(t) - 4)} for t in (a, b))
    return len(first & second) / min(len(first), len(second))


def test_pairs_follow_the_share_of_five_word_runs(batch):
    chance, texts = random.Random(0), []
    for seed in range(0, 120, 2):
        source, length = prose(seed, chance.choice([300, 3000])), chance.randrange(100, 300)
        taken = chance.randrange(length)
        texts += [source, source[:taken] + prose(seed + 1, length - taken)]
    found = {tuple(sorted((p.text, p.source))): p.share for p in duplicates.pairs(batch(texts))}
    true = {(n, n + 1): containment(texts[n], texts[n + 1]) for n in range(0, len(texts), 2)}
    assert {pair for pair, share in true.items() if share > 0.65} <= found.keys()
    assert all(true.get(pair, 0) > 0.35 for pair in found)
    assert np.mean([abs(share - true[pair]) for pair, share in found.items()]) < 0.06


def test_case_and_punctuation_hide_no_copy(batch):
    texts = [["Yes,", "indeed."] * 8, ["indeed", "no"] * 8, ["yes", "—", "INDEED"] * 8, [], []]
    assert duplicates.pairs(batch(texts)) == [duplicates.Pair(2, 0, 1.0, True)]


def test_an_excerpt_is_a_copy_and_a_quotation_is_not(batch):
    novel = prose(0, 100_000)
    assert duplicates.works(batch([novel, novel[500:560], novel[900:920]])).tolist() == [0, 0, 1]


def test_many_versions_of_one_text_make_one_group_with_few_pairs(batch):
    versions = batch([[*prose(0, 100), f"signed{n}"] for n in range(500)])
    assert set(duplicates.works(versions)) == {0}
    assert len(duplicates.pairs(versions)) < 500 * 20


def test_a_text_that_repeats_itself_is_still_sampled_fairly(batch):
    refrain = prose(0, 40)
    texts = [refrain * 500, [*refrain * 400, "end"], prose(1, 40) * 500]
    assert duplicates.works(batch(texts)).tolist() == [0, 0, 1]


def test_groups_and_copies_chain(batch):
    texts = [prose(0, 80), prose(1, 80), prose(1, 80), prose(2, 80)]
    assert duplicates.works(batch(texts, groups=["g", "g", None, "h"])).tolist() == [0, 0, 0, 1]


def test_each_kind_of_copy_is_reported(batch):
    texts = [prose(seed, 80) for seed in (0, 0, 1, 1, 2, 3, 2, 4, 4)]
    texts[6] = texts[6][5:]
    whole = batch(texts, authors=[*"abaaab", None, None, None])
    assert warned(whole[:6], whole[6:]) == (
        [0, 0, 1, 1, 2, 3],
        {
            "duplicates-across-authors": {"0", "1"},
            "duplicates": {"2", "3"},
            "duplicates-across-sides": {"4", "6"},
        },
    )


def test_neither_questioned_texts_nor_order_change_the_groups(batch):
    source = prose(0, 600)
    known = [source[start : start + 100] for start in random.Random(0).sample(range(500), 12)]
    questioned = [[*source, str(n)] for n in range(40)]
    alone = warned(batch(known))[0]
    assert 1 < len(set(alone)) < len(known)
    assert warned(batch(known), batch(questioned))[0] == alone
    backwards = warned(batch(known[::-1]))[0][::-1]
    for a, b in combinations(range(len(known)), 2):
        assert (alone[a] == alone[b]) == (backwards[a] == backwards[b])


def test_the_posts_under_two_bloggers(corpora, registry):
    known = load(corpora / "blogs-a/known", registry, key="known", labelled=True).documents
    names = warned(Batch.of(Pipeline(registry), known))[1]["duplicates-across-authors"]
    assert sorted(name[:2] for name in names) == ["a1"] * 40 + ["a2"] * 40
