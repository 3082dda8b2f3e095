import json
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from typer.testing import CliRunner

from forensics_core import Document, InputError, rolling, run
from forensics_core.cli import app
from forensics_plugins.tasks.rolling import smoothing, voices


@pytest.fixture
def known(write):
    return [Document(f"{a}-{n}", write(a, 600), f"author {a}") for a in range(3) for n in range(6)]


def followed(text, *known, **keys):
    found = rolling([Document("text", text)], *known, **keys)["methods"]
    return next(iter(found.values()))


@pytest.mark.parametrize("method", ["auto", "delta", "ncd-zlib"])
def test_known_authors_and_their_changes(write, known, method):
    text = write(2, 2100) + write(0, 1700) + write(2, 2200)
    found = followed(text, known, window=600, methods=method, open_set=False)
    assert [s["author"] for s in found["stretches"]] == ["author 2", "author 0", "author 2"]
    assert [change["word"] for change in found["changes"]] == pytest.approx([2100, 3800], abs=300)
    assert [change["at"] for change in found["changes"]] == [
        4 * c["word"] for c in found["changes"]
    ]


def test_known_authors_change_where_the_voice_does(write, known):
    text = write(1, 4130) + write(0, 3370)
    named, unnamed = (followed(text, some, window=1500)["changes"] for some in (known, None))
    assert [change["word"] for change in named] == [change["word"] for change in unnamed] == [4125]


def test_a_change_is_found_where_nobody_can_be_named(write, known):
    text = Document("text", write(0, 3000) + write(1, 3000))
    result = rolling([text], known, window=600, risk=1e-6)
    found = result["methods"]["auto"]
    assert [(s["author"], s["best"]) for s in found["stretches"]] == [
        (None, "author 0"),
        (None, "author 1"),
    ]
    assert abs(found["changes"][0]["word"] - 3000) <= 150
    assert "It passes to another unnamed voice at about word" in result.outline().finding[0]


def test_a_stranger_is_given_to_no_candidate(write, known):
    found = followed(write(0, 3000) + write(7, 3000), known, window=600)
    assert {s["author"] for s in found["segments"] if s["word_start"] >= 3000} == {None}
    assert found["stretches"][0]["author"] == "author 0"
    assert found["stretches"][-1]["author"] is None
    first = found["segments"][0]
    assert min(first[key]["log10_lr"] for key in ("against_runner_up", "against_outsider")) > 0


@pytest.mark.parametrize("method", ["auto", "fcd-paper", "cosine-delta"])
def test_voices_are_found_with_no_candidates(write, method):
    text = write(0, 5000) + write(1, 3000) + write(0, 4000) + write(2, 3000)
    found = followed(text, window=1500, methods=method)
    first, second, third, fourth = found["stretches"]
    assert [s["flagged"] for s in found["stretches"]] == [False, True, False, True]
    assert first["cluster"] == third["cluster"] == 1
    assert second["cluster"] != fourth["cluster"]
    assert second["strangeness"] > 1 > first["strangeness"]
    assert [c["word"] for c in found["changes"]] == pytest.approx([5000, 8000, 12000], abs=375)


@pytest.mark.parametrize("words", [1000, 4000, 30_000])
def test_one_author_comes_back_as_one(write, words):
    for author in range(5):
        found = followed(write(author, words))
        assert found["verdicts"][0]["voices"] == 1
        assert not any(segment["flagged"] for segment in found["segments"])


def test_the_number_of_voices_or_their_contrast_can_be_given(write):
    text = write(0, 4000) + write(1, 4000)
    assert followed(text, clusters=3)["verdicts"][0]["voices"] == 3
    assert followed(text, clusters=1)["verdicts"][0]["voices"] == 1
    (verdict,) = followed(text)["verdicts"]
    assert verdict["voices"] == 2
    assert followed(text, contrast=verdict["contrast"] + 0.1)["verdicts"][0]["voices"] == 1


@pytest.mark.parametrize("with_known", [False, True])
def test_a_marked_passage_pulls_up_its_like(write, known, with_known):
    text = "".join(write(author, 2000) for author in (0, 1, 0, 2, 0, 1, 0))
    found = followed(text, known if with_known else None, window=1000, copied=[(8000, 16000)])
    assert 10_000 <= found["like_copied"][0]["word_start"] <= 11_000
    marked = [s["word_start"] for s in found["segments"] if s["marked"]]
    assert (marked[0], marked[-1]) == (1500, 3500)
    assert all(s["likeness"] is None for s in found["segments"] if s["marked"])


def test_every_way_to_write_a_mark(write):
    text = write(0, 1500)
    table = {"document": "text", "start": 40, "end": 900, "source": "as reuse gives it"}
    for copied in ("40-900", ["text:40-900"], [" 40 – 900 "], [[40, 900]], [table]):
        (described,) = rolling([Document("text", text)], copied=copied)["texts"]
        assert described["copied"] == [{"start": 40, "end": 900}]
    assert followed(text, copied=[(0, 10**6)])["like_copied"] == []


def test_windows_cover_the_file_and_count_its_characters(write, tmp_path):
    body = "« " + write(0, 1030).replace("ba", "bà").replace("t ", "t.\r\n")
    (tmp_path / "text.txt").write_bytes(body.encode("utf-8-sig"))
    found = rolling(tmp_path / "text.txt", window=200, step=100)["methods"]["auto"]
    segments = found["segments"]
    assert [s["word_start"] for s in segments] == [*range(0, 900, 100), 830]
    assert (segments[0]["start"], segments[-1]["end"]) == (0, len(body))
    for segment in segments:
        assert (
            body[segment["start"] : segment["end"]].strip("« ").split()
            == (body[2:].split()[segment["word_start"] : segment["word_end"]])
        )


def test_a_text_is_followed_alike_whatever_is_beside_it(write, known):
    text, other = (Document(n, write(0, 2000) + write(a, 2000)) for n, a in (("a", 1), ("b", 2)))
    for candidates in (None, known):
        alone, both = (rolling(t, candidates)["methods"]["auto"] for t in ([text], [text, other]))
        assert alone["segments"] == both["segments"][: len(alone["segments"])]


@pytest.mark.parametrize("text", ["one", "a few words only", "word " * 500])
def test_a_short_text_gets_no_verdict(text, known):
    result = rolling([text], copied=["0-2"])
    assert result["methods"]["auto"]["verdicts"][0]["voices"] is None
    assert [warning["kind"] for warning in result["warnings"]] == ["short"]
    assert "too short to tell" in result.outline().finding[0]
    assert followed(text, known)["stretches"][0]["author"] is None


def test_a_text_that_only_repeats_itself_has_one_voice():
    assert followed("the same four words " * 1000)["verdicts"][0]["voices"] == 1


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"window": 100, "step": 200}, "would skip"),
        ({"window": 0}, "window = 0"),
        ({"step": 1}, "larger step"),
        ({"window": 10}, "blocks to compare"),
        ({"copied": ["page 3"]}, "1200-5400"),
        ({"copied": ["900-40"]}, "holds nothing"),
        ({"copied": ["900000-900040"]}, "holds nothing"),
        ({"copied": ["txet:1-5"]}, "Did you mean 'text'"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(InputError, match=message):
        followed("a b " * 30_000, **keys)


def test_the_command_and_its_saved_task_agree(write, tmp_path):
    (tmp_path / "thesis.txt").write_text(write(0, 4000) + write(1, 2000), encoding="utf-8")
    flags = ["--copied", "17000-19000", "--no-report", "--out", str(tmp_path / "out")]
    done = CliRunner().invoke(app, ["rolling", str(tmp_path / "thesis.txt"), *flags])
    assert "has 2 voices and 1 change" in done.output
    stored = json.loads((tmp_path / "out/results.json").read_text(encoding="utf-8"))
    assert run(tmp_path / "out/task.toml")["methods"] == stored["methods"]


def test_the_path_is_the_best_of_all():
    for scores in np.random.default_rng(0).normal(size=(20, 6, 3)):

        def total(path, scores=scores):
            return scores[range(6), path].sum() - 0.8 * sum(a != b for a, b in pairwise(path))

        assert tuple(smoothing._path(scores, 0.8)) == max(product(range(3), repeat=6), key=total)


def test_smoothing_drops_a_blip_and_keeps_a_change():
    truth = np.repeat([0, 1, 0], 20)
    scores = 3 * np.eye(4)[truth] + np.random.default_rng(0).normal(0, 0.5, (60, 4))
    scores[8, 2] = scores[8].max() + 0.5
    assert scores[8].argmax() == 2
    assert smoothing.smoothed(scores, 4, np.array([])).tolist() == truth.tolist()


def test_a_seam_decides_the_windows_that_lie_across_it():
    scores = 3 * np.eye(2)[np.repeat([0, 1], 20)] + np.random.default_rng(0).normal(0, 0.3, (40, 2))
    assert smoothing.smoothed(scores, 4, np.array([])).sum() == 20
    assert smoothing.smoothed(scores, 4, np.array([20.5])).sum() == 19


def test_only_a_long_run_of_declined_windows_counts():
    flags = np.repeat([True, False, True, False, True], [9, 4, 9, 5, 9])
    assert smoothing.lasting(flags, 4).tolist() == [True] * 22 + [False] * 5 + [True] * 9


def test_contrast_follows_its_definition_as_parts_are_joined():
    distances = squareform(pdist(np.random.default_rng(0).normal(size=(24, 9))))
    parts = voices._Parts(voices.residuals(distances), np.repeat(np.arange(4), [4, 8, 5, 7]))
    parts.join(0, 2)
    blocks = [np.flatnonzero(parts.labels == part) for part in range(3)]
    squares = sum((voices.residuals(distances[np.ix_(b, b)]) ** 2).sum() for b in blocks)
    spread = np.sqrt(squares / sum(len(b) * (len(b) - 3) for b in blocks))

    def mean(a, b):
        return np.mean([distances[x, y] for x in a for y in b if x != y])

    a, b = blocks[:2]
    energy = 2 * mean(a, b) - mean(a, a) - mean(b, b)
    wanted = energy / spread / (1 + voices.LUCK * (1 / len(a) + 1 / len(b)))
    assert parts.contrasts()[0, 1] == pytest.approx(wanted)


@pytest.mark.parametrize(("level", "change"), [(0.05, 80), (0.6, 30)])
def test_a_change_moves_across_undecided_windows_only(level, change):
    lead = np.repeat([-1, level, 1.5], [30, 50, 70]) + np.random.default_rng(0).normal(0, 0.1, 150)
    path = smoothing.smoothed(np.column_stack([0 * lead, lead]), 4, np.empty(0))
    assert np.flatnonzero(np.diff(path)).tolist() == pytest.approx([change - 1], abs=1)


def test_jean_takes_over_the_rose_where_scholars_say(corpora):
    result = rolling(corpora / "rose/roman_de_la_rose.txt", corpora / "rose/known", open_set=False)
    (change,) = result["methods"]["auto"]["changes"]
    assert (change["before"], change["after"]) == ("guillaume", "jean")
    assert abs(change["word"] - 51_900) < 2500


def test_a_change_that_falls_short_is_shown_with_the_text_on_both_sides(corpora):
    text = (corpora / "caesar/gallic_war.txt").read_text("utf-8")
    (verdict,) = rolling([text])["methods"]["auto"]["verdicts"]
    (change,) = verdict["nearest_miss"]["changes"]
    assert (verdict["voices"], change["word"]) == (1, 42_000)
    assert text[: change["at"]].endswith(change["text_before"])
    assert text[change["at"] :].startswith(change["text_after"])
