import json
import re

import numpy as np
import pytest
from typer.testing import CliRunner

from forensics_core import (
    Case,
    Document,
    InputError,
    Pipeline,
    PluginError,
    Problem,
    Result,
    Settings,
    VerifyRule,
    verify,
)
from forensics_core.cli import app
from forensics_plugins.tasks.verify import cohort, mismatch, planning
from forensics_plugins.tasks.verify.analysis import own_author_p_values

WORDS = [a + b + c for a in "bdfklmnprst" for b in "aeiou" for c in ("", "n", "ra", "lo", "s")]


def text(author, number, length=300, words=WORDS):
    """Random words, at frequencies that each author bends in a way of their own."""
    habits = np.random.default_rng(author).lognormal(0, 0.6, len(words))
    shares = habits / np.arange(3, len(words) + 3)
    random = np.random.default_rng([author, number, length])
    return " ".join(random.choice(words, length, p=shares / shares.sum()))


KNOWN = [text(0, n) for n in range(4)]
REFERENCE = {f"author {a}": [text(a, n) for n in range(4)] for a in range(1, 8)}
UNLABELLED = [one for texts in REFERENCE.values() for one in texts]
QUESTIONED = {"own": text(0, 9), "other": text(50, 0)}


def problems(first, count):
    """The even-numbered ones have one author."""
    return [
        Problem(
            f"P{n:03}",
            tuple(Document(f"P{n:03}/known0{k}.txt", text(n, k)) for k in (1, 2)),
            Document(f"P{n:03}/unknown.txt", text(n + 1000 * (n % 2), 0)),
            n % 2 == 0,
        )
        for n in range(first, first + count)
    ]


def folders(root, some):
    for problem in some:
        (root / problem.name).mkdir(parents=True)
        for document in (*problem.known, problem.questioned):
            (root / document.name).write_text(document.text, encoding="utf-8")
    (root / "truth.txt").write_text(
        "".join(f"{p.name} {'NY'[p.same]}\n" for p in some), encoding="utf-8"
    )
    return root


def pairs(root, some):
    def lines(records):
        return "".join(json.dumps(record) + "\n" for record in records)

    texts = ({"id": p.name, "pair": [p.known[0].text, p.questioned.text]} for p in some)
    (root / "pairs.jsonl").write_text(lines(texts), encoding="utf-8")
    (root / "truth.jsonl").write_text(
        lines({"id": p.name, "same": p.same} for p in some), encoding="utf-8"
    )
    return root / "pairs.jsonl"


def by_name(result):
    return {answer["problem"]: answer for answer in result.answers()}


def kinds(result):
    return {warning["kind"] for warning in result["warnings"]}


def test_a_labelled_reference_gives_bounded_validated_ratios():
    result = verify(KNOWN, QUESTIONED, REFERENCE)
    own, other = by_name(result)["own"], by_name(result)["other"]
    assert (own["same"], other["same"]) == (True, False)
    assert -np.log10(33) <= other["log10_lr"] < -0.5 < 0.5 < own["log10_lr"] <= np.log10(33)
    assert own["verbal"].endswith("support for the same author")
    validation = result["methods"]["auto"]["calibrations"][own["calibration"]]["validation"]
    assert validation["cllr_min"] <= validation["cllr"] < 0.5
    assert len(validation["same_author"]) == 32
    assert "not the probability" in result.tables["answers/auto"].note


def test_with_an_unlabelled_reference_the_known_texts_alone_must_validate():
    for answer in verify(KNOWN[:3], QUESTIONED, UNLABELLED).answers():
        assert (answer["same"], answer["log10_lr"], answer["pan_value"]) == (None, None, 0.5)
        assert answer["reason"].startswith("too few calibration trials: 3 same-author")
    known = [text(0, n) for n in range(8)]
    other, own = verify(known, {**QUESTIONED, "own": text(0, 10)}, UNLABELLED).answers()
    assert (own["same"], other["same"], other["log10_lr"] < 0) == (True, None, True)
    assert other["reason"].startswith("not sure enough to say different")


def test_every_ratio_lies_in_its_interval_and_the_error_rates_are_stored(tmp_path):
    (tmp_path / "Ann").mkdir()
    for number, contents in enumerate(KNOWN):
        (tmp_path / f"Ann/{number}.txt").write_text(contents, encoding="utf-8")
    result = verify(tmp_path / "Ann", QUESTIONED, REFERENCE)
    assert (result["candidate"], result["risk"]) == ("Ann", 0.05)
    for answer in result.answers():
        low, high = answer["log10_lr_interval"]
        assert low <= answer["log10_lr"] <= high
    rates = result["methods"]["auto"]["calibrations"][0]["validation"]["rates"]
    assert rates["false_same"]["rate"] <= 0.05 < 0.7 < rates["true_same"]["rate"]
    assert rates["false_same"]["interval"][1] > 0.05


def test_evidence_sets_the_candidate_against_the_reference_and_its_counts_are_true():
    known = [f"{one} {'zork zork ba ' * 3}" for one in KNOWN]
    asked = {"own": f"{'zork ba zork ' * 3} {QUESTIONED['own']}", "other": QUESTIONED["other"]}
    other, own = verify(known, asked, REFERENCE)["methods"]["auto"]["evidence"]
    assert (own["best"], own["runner_up"]) == ("the candidate", "the reference")
    assert (other["best"], other["runner_up"]) == ("the reference", "the candidate")
    (marker,) = (feature for feature in own["features"] if feature["feature"] == "zork")
    assert (marker["counts"], marker["share"] > 0) == ([6, 24, 0], True)
    assert {own["text"][start:end] for start, end in marker["spans"]} == {"zork"}


def test_a_text_nearer_than_the_reference_but_outside_the_own_range_is_not_same():
    known = [text(0, n, 800) for n in range(8)]
    imitation = f"{text(0, 20, 500)} {text(70, 0, 300)}"
    reference = {f"author {a}": [text(a, n, 800) for n in range(3)] for a in range(1, 8)}
    found, own = verify(known, {"a": imitation, "b": text(0, 21, 800)}, reference).answers()
    assert (found["same"], own["same"]) == (None, True)
    assert found["reason"].startswith("outside the candidate's own range")
    assert found["p_different_author"] < 0.05
    assert found["log10_lr"] < own["log10_lr"]


def test_a_shared_notice_verifies_nothing():
    notice, asked = text(99, 0, 150), {str(a): text(a, 0) for a in range(60, 72)}
    signed = [f"{one} {notice}" for one in KNOWN], {n: f"{t} {notice}" for n, t in asked.items()}
    result, clean = verify(*signed, REFERENCE), verify(KNOWN, asked, REFERENCE)
    assert [a["same"] for a in result.answers()] == [a["same"] for a in clean.answers()]
    assert sum(answer["same"] is True for answer in result.answers()) <= 1
    assert result["left_out"][0]["words"] == 150


def test_renaming_the_reference_authors_changes_nothing():
    renamed = {f"{9 - n}": texts for n, texts in enumerate(REFERENCE.values())}
    first, second = (verify(KNOWN, QUESTIONED, r).answers() for r in (REFERENCE, renamed))
    for key in ("log10_lr", "p_same_author", "p_different_author"):
        assert [a[key] for a in first] == pytest.approx([a[key] for a in second])


def test_pooled_messages_get_one_answer_and_a_shared_okay_removes_no_author():
    def messages(author, first, count):
        return ["Okay", *(text(author, n, 10) for n in range(first, first + count))]

    reference = {f"author {a}": messages(a, 0, 150) for a in range(1, 7)}
    result = verify(messages(0, 0, 150), messages(0, 500, 25), reference, pool=True)
    (answer,) = result.answers()
    assert (answer["problem"], answer["words"], answer["same"]) == ("questioned", 251, True)
    assert "reference-holds-known-author" not in kinds(result)
    short = {name: ["Okay", *texts] for name, texts in REFERENCE.items()}
    assert not kinds(verify(["Okay", *KNOWN], QUESTIONED, short))


def test_a_class_is_tested_against_each_students_own_work(registry):
    def documents(author, numbers):
        return [Document(f"{author}/{n}", text(author, n, 400)) for n in numbers]

    known = {str(a): documents(a, range(1 + a % 3)) for a in range(20)}
    questioned = {str(a): documents(a if a else 77, [9])[0] for a in range(21)}
    found = own_author_p_values(Case(Settings(), Pipeline(registry)), known, questioned)
    assert found.pop("20") == "no known text to compare it with"
    assert found.pop("0") < 0.05 / 20 < min(found.values())


def test_a_replaced_delta_does_not_break_another_method(registry):
    registry.add("measure", "delta", lambda x, y: 1.0, replace=True)
    own = by_name(verify(KNOWN, QUESTIONED, REFERENCE, methods="ncd-zlib", registry=registry))[
        "own"
    ]
    assert own["log10_lr"] > 0


def test_a_rule_may_read_the_tokens_and_need_no_distance(registry):
    class Shared(VerifyRule):
        needs_texts, needs_distances = True, False

        def score(self, comparison):
            seen = comparison.compared
            asked, *others = (set(seen.texts.tokens[n]) for n in (seen.questioned, *seen.known))
            usual = np.mean([len(asked & set(seen.texts.tokens[n])) for n in seen.reference[:8]])
            assert not comparison.questioned_to_known.size
            return float(np.mean([len(asked & other) for other in others]) - usual)

    registry.add("rule", "shared", Shared, task="verify")
    recipe = {"fcd": {"verify_rule": "shared"}}
    result = verify(KNOWN, QUESTIONED, REFERENCE, methods="fcd", method=recipe, registry=registry)
    assert by_name(result)["own"]["score"] > by_name(result)["other"]["score"]


def test_a_collection_without_calibration_is_validated_on_its_own_known_texts():
    some = problems(0, 12)
    single = [Problem(p.name, p.known[:1], p.questioned, p.same) for p in some]
    for collection in (some, single):
        result = verify(problems=collection, calibration=problems(50, 3), language="la")
        assert sum(a["same"] == a["truth"] for a in result.answers()) >= 10
        assert {a["log10_lr"] for a in result.answers()} == {None}
        assert result["methods"]["auto"]["calibrations"][0]["validation"]["cllr"] < 0.6
        assert "few-calibration-problems" in kinds(result)
    assert {a["same"] for a in verify(problems=single[:4], language="la").answers()} == {None}


def test_shuffled_reference_labels_give_no_ratio():
    order = np.random.default_rng(0).permutation(UNLABELLED).tolist()
    shuffled = {str(n): order[n::7] for n in range(7)}
    for answer in verify(KNOWN[:1], QUESTIONED, shuffled).answers():
        assert (answer["same"], answer["log10_lr"]) == (None, None)
        assert "no information" in answer["reason"]


@pytest.mark.parametrize("method", ["auto", "cosine-delta", "fcd-paper"])
def test_what_cannot_be_judged_is_declined_by_every_method(method):
    foreign = text(0, 0, words=[word[::-1] + "x" for word in WORDS])
    texts = {"empty": "", "note": "Back at five.", "foreign": foreign}
    answers = by_name(verify(KNOWN, texts, REFERENCE, methods=method))
    assert all(a["same"] is None and a["log10_lr"] is None for a in answers.values())
    assert answers["empty"]["reason"].startswith("too little text")
    assert answers["foreign"]["reason"] == "the questioned text is unlike the whole reference set"


def test_a_reference_of_another_kind_verifies_nothing():
    known, questioned = ([text(a, n, words=WORDS[::-1]) for n in range(4)] for a in (0, 1))
    for answer in verify(known, questioned, REFERENCE).answers():
        assert answer["same"] is None
        assert "unlike the whole reference set" in answer["reason"]


def test_a_likeness_of_kind_alone_is_not_called_same(monkeypatch):
    def of_a_kind(author, number):
        """Such texts do without half of the rarer words, but use none that is foreign."""
        unused = set(WORDS[10::2])
        return " ".join(w for w in text(author, number, 420).split() if w not in unused)

    known = [of_a_kind(0, 0)]
    questioned = {f"stranger {a}": of_a_kind(a, 0) for a in range(60, 66)}
    questioned["of the reference"] = text(1, 9)
    answers = by_name(verify(known, questioned, REFERENCE))
    monkeypatch.setattr(mismatch, "LACKING", np.inf)
    unguarded = by_name(verify(known, questioned, REFERENCE))
    fooled = [answers[name] for name, answer in unguarded.items() if answer["same"]]
    assert len(fooled) >= 3
    assert {(a["same"], a["log10_lr"], a["reason"]) for a in fooled} == {
        (None, None, mismatch.MISMATCH)
    }
    assert answers["of the reference"]["log10_lr"] < 0


def test_novelists_are_not_verified_as_dickens_against_blogs(corpora):
    def read(files):
        return [file.read_text(errors="replace", encoding="utf-8") for file in files]

    novels, blogs = corpora / "novel-excerpts/known", corpora / "blogs-b/known"
    strangers = read(min(one.iterdir()) for one in novels.iterdir() if one.name != "Dickens")
    reference = {one.name: read(sorted(one.iterdir())[:6]) for one in blogs.iterdir()}
    for others in (reference, blogs / "b1"):
        answers = verify(novels / "Dickens", strangers, others).answers()
        assert sum(answer["same"] is True for answer in answers) <= 2


def test_the_table_shows_no_score_where_nothing_was_scored():
    result = verify(KNOWN, {"empty": "", "note": "Yes", "own": QUESTIONED["own"]}, REFERENCE)
    shown = [row[2] for row in result.tables["answers/auto"].rows]
    assert shown == [None, None, by_name(result)["own"]["score"]]
    assert by_name(result)["empty"]["score"] == 0.75


@pytest.mark.parametrize("reference", [UNLABELLED[:4], KNOWN, [""]])
def test_too_small_a_reference_is_named(reference):
    assert "too few other texts" in verify(KNOWN, QUESTIONED, reference).answers()[0]["reason"]


def test_a_copy_of_the_known_text_is_no_evidence():
    alone = verify(KNOWN[:1], [KNOWN[0] + " and so on"], REFERENCE)
    assert (alone.answers()[0]["same"], kinds(alone)) == (None, {"questioned-among-known"})
    foreign = QUESTIONED["other"]
    assert verify([*KNOWN, foreign], [foreign], REFERENCE).answers()[0]["same"] is False


def test_an_answer_does_not_depend_on_the_other_questioned_texts():
    crowd = {**QUESTIONED, "short": text(3, 8, 70), "long": text(0, 7, 900)}
    alone = by_name(verify(KNOWN, {"own": QUESTIONED["own"]}, REFERENCE))["own"]
    among = by_name(verify(KNOWN, crowd, REFERENCE))["own"]
    assert [among[k] for k in ("score", "log10_lr")] == pytest.approx(
        [alone[k] for k in ("score", "log10_lr")], abs=1e-4
    )


def test_the_known_author_is_no_impostor_under_another_name(registry):
    sizes = []

    class Counting(VerifyRule):
        def score(self, comparison):
            sizes.append(comparison.questioned_to_impostors.shape[1])
            return 0.0

    registry.add("rule", "counting", Counting, task="verify")
    reference = {**REFERENCE, "alias": [KNOWN[0], text(0, 20)], "twice": UNLABELLED[:4]}
    recipe = {"fcd": {"verify_rule": "counting"}}
    result = verify(KNOWN, QUESTIONED, reference, methods="fcd", method=recipe, registry=registry)
    assert sizes[:2] == [28, 28]
    assert "reference-holds-known-author" in kinds(result)


def test_a_rule_that_gives_no_number_is_blamed(registry):
    class Broken(VerifyRule):
        def score(self, comparison):
            return float("nan")

    registry.add("rule", "broken", Broken, task="verify")
    with pytest.raises(PluginError, match="rule 'broken'"):
        verify(
            problems=problems(0, 6), method={"auto": {"verify_rule": "broken"}}, registry=registry
        )


@pytest.mark.parametrize("rule", ["cohort", "impostors", "mean-distance"])
def test_each_rule_works_with_each_measure(rule):
    names = ["auto", "fcd-paper", "cng", "delta", "ncd-zlib"]
    recipes = {name: {"verify_rule": rule} for name in names}
    result = verify(problems=problems(0, 12), methods=names, method=recipes, language="la")
    assert min(found["metrics"]["auc"] for found in result["methods"].values()) > 0.85


def test_a_recurring_text_counts_once():
    some = problems(0, 8)
    again = [Problem(f"Q{p.name}", p.known * 2, p.questioned) for p in some[:3]]
    once, twice = (verify(problems=p, language="la").answers() for p in (some, some + again))
    assert [a["score"] for a in twice] == [a["score"] for a in once + once[:3]]


def test_no_answer_uses_its_own_truth():
    some = problems(0, 16)
    flipped = [Problem(some[0].name, some[0].known, some[0].questioned, False), *some[1:]]
    true, false = (verify(problems=p, calibration=p).answers() for p in (some, flipped))
    assert true[0]["log10_lr"] == false[0]["log10_lr"] > 0
    assert true[2]["log10_lr"] != false[2]["log10_lr"]


def test_calibration_changes_no_answer_of_the_papers_rule():
    plain, calibrated = (
        verify(problems=problems(0, 8), calibration=c, methods="fcd-paper", language="la").answers()
        for c in (None, problems(100, 16))
    )
    assert [a["score"] for a in calibrated] == pytest.approx([a["score"] for a in plain])
    assert [a["same"] for a in calibrated] == [a["same"] for a in plain]
    assert calibrated[0]["log10_lr"] > 0


def test_texts_beyond_the_cohort_score_the_same_in_runs_of_any_size(monkeypatch):
    def scores():
        result = verify(problems=problems(0, 12), methods="fcd-paper", language="la")
        return [answer["score"] for answer in result.answers()]

    monkeypatch.setattr(planning, "MOST_MEMBERS", 15)
    whole = scores()
    monkeypatch.setattr(cohort, "AT_ONCE", 2)
    assert scores() == pytest.approx(whole)


def test_the_command_answers_pan_folders_in_pans_format(tmp_path):
    test = folders(tmp_path / "test", problems(0, 6))
    train = folders(tmp_path / "train", problems(100, 14))
    arguments = ["verify", test, "--calibration", train, "--out", tmp_path / "out", "--no-report"]
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
    lines = [
        line.split() for line in (tmp_path / "out/pan/auto/answers.txt").open(encoding="utf-8")
    ]
    assert [(name, float(value) > 0.5) for name, value in lines] == [
        (problem.name, problem.same) for problem in problems(0, 6)
    ]
    lines = [
        line.split() for line in (tmp_path / "out/pan/auto/answers-2013.txt").open(encoding="utf-8")
    ]
    assert [(name, said, float(value) > 0.5) for name, said, value in lines] == [
        (problem.name, "NY"[problem.same], problem.same) for problem in problems(0, 6)
    ]
    result = Result.open(tmp_path / "out")
    assert result["methods"]["auto"]["metrics"]["c_at_1"] == 1
    assert len(result["provenance"]["files"]) == 20 * 3 + 2


def test_pairs_are_answered_in_json_lines(tmp_path):
    result = verify(problems=pairs(tmp_path, problems(0, 12)), language="la")
    lines = result.findings.files["pan/auto/answers.jsonl"].splitlines()
    assert [json.loads(line) for line in lines] == [
        {"id": answer["problem"], "value": answer["pan_value"]} for answer in result.answers()
    ]
    assert result["methods"]["auto"]["metrics"]["auc"] == 1


def test_a_truth_file_as_a_spreadsheet_saves_it(tmp_path):
    root = folders(tmp_path, problems(0, 3))
    saved = 'My truth\r\nproblem;same\r\n\r\np000; yes\r\n"P001";"N";\r\nP002\tTRUE\r\n'
    (root / "truth.txt").write_bytes(saved.encode("utf-16"))
    assert [a["truth"] for a in verify(problems=root).answers()] == [True, False, True]


@pytest.mark.parametrize(
    ("file", "contents", "message"),
    [
        ("truth.txt", "P000 Y\nP001 maybe", "no answer for 'P001'"),
        ("truth.txt", "P000 Y\nP001 N\nP000 N", "Line 3 of"),
        ("P001/unknown2.txt", "more", "'P001' of `calibration` has 2 known and 2 unknown"),
        ("truth.txt", None, "`calibration` has problems with no truth"),
        ("pairs.jsonl", '{"id": "a", "pair": ["one"]}', "Line 1 of"),
        ("pairs.jsonl", '{"pair": ["a", "b"], "x": 1}', "has no id"),
        ("pairs.jsonl", "{", "not valid JSON"),
    ],
)
def test_faults_in_a_collection_are_named(tmp_path, file, contents, message):
    root = folders(tmp_path, problems(0, 2))
    (root / file).write_text(contents, encoding="utf-8") if contents else (root / file).unlink()
    with pytest.raises(InputError, match=re.escape(message)):
        verify(problems=problems(2, 2), calibration=root)


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ({"known": KNOWN, "questioned": KNOWN}, "needs `reference`"),
        ({"known": KNOWN, "problems": problems(0, 1)}, "one of the two"),
        ({"known": REFERENCE, "questioned": KNOWN, "reference": KNOWN}, "several authors"),
        ({"problems": problems(0, 1), "pool": True}, "Leave `pool` out"),
    ],
)
def test_a_task_of_the_wrong_shape_is_refused(corpus, message):
    with pytest.raises(InputError, match=message):
        verify(**corpus)


def test_file_names_alone_do_not_split_the_known_author(tmp_path):
    for name, contents in zip(("letter_1", "letter_2", "essay_1", "essay_2"), KNOWN, strict=True):
        (tmp_path / f"{name}.txt").write_text(contents, encoding="utf-8")
    result = verify(tmp_path, QUESTIONED, REFERENCE)
    assert (by_name(result)["own"]["same"], kinds(result)) == (True, {"known-authors"})


def test_strangers_are_not_verified_as_hamiltons(corpora):
    known = corpora / "federalist/known"
    novels = sorted((corpora / "novel-excerpts/known").glob("*/*"))[::5]
    stories = sorted((corpora / "c50/questioned").rglob("*.txt"))[::100]
    strangers = [file.read_text(errors="replace", encoding="utf-8") for file in (*novels, *stories)]
    answers = verify(known / "hamilton", strangers, known).answers()
    assert len(answers) == 45
    assert not any(answer["same"] for answer in answers)
    disputed = verify(known / "madison", corpora / "federalist/questioned", known).answers()
    assert sum(answer["same"] is True for answer in disputed) >= 11


def test_pan_2013_and_each_language_apart(corpora, tmp_path, link):
    right = {"auto": 0, "fcd-paper": 0}
    for one in sorted((corpora / "verification").glob("pan13-*")):
        result = verify(problems=one / "test", calibration=one / "train", methods=list(right))
        for method in right:
            right[method] += sum(a["same"] == a["truth"] for a in result.answers(method))
        link(tmp_path / one.name, one / "test")
    assert right["auto"] / 85 >= 0.8
    assert right["fcd-paper"] / 85 >= 0.69
    mixed = by_name(verify(problems=tmp_path, methods="fcd-paper"))
    for answer in result.answers("fcd-paper"):
        assert mixed[answer["problem"]]["score"] == pytest.approx(answer["score"])


def test_caesars_continuations_are_not_his_and_his_books_are(corpora):
    folder = corpora / "caesar"
    answers = by_name(verify(folder / "known", folder / "questioned", folder / "reference"))
    own = [answers.pop(f"caesar_{book}.txt") for book in ("civ2", "gall7")]
    assert [answer["same"] for answer in (*own, *answers.values())] == [True] * 2 + [None] * 4
    assert max(a["log10_lr"] for a in answers.values()) < min(a["log10_lr"] for a in own) - 0.5


def test_short_passages_of_hamilton_are_never_called_different(corpora):
    known = corpora / "federalist/known"
    papers = [file.read_text(encoding="utf-8") for file in sorted((known / "hamilton").iterdir())]
    passages = {
        f"{size} {n}": " ".join(paper.split()[300 : 300 + size])
        for n, paper in enumerate(papers[-12:])
        for size in (65, 120)
    }
    reference = {
        a: [f.read_text(encoding="utf-8") for f in (known / a).iterdir()]
        for a in ("jay", "madison")
    }
    answers = verify(papers[:-12], passages, reference).answers()
    assert sum(answer["same"] is False for answer in answers) <= 1
    assert all(a["reason"].startswith("too little text") for a in answers if a["words"] < 100)
