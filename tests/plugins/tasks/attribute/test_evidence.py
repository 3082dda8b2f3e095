import functools
import http.server
import json
import random
import socket
import threading

import numpy as np
import pytest
from typer.testing import CliRunner

import definitions as plain
from forensics_core import InputError, Measure, attribute
from forensics_core.cli import app
from forensics_plugins.tasks.attribute import contributions, evidence


def planted(spelled="WHILST"):
    """Two authors alike in all but one word each. The questioned text uses both."""
    texts, draw = plain.styled_corpus(0, 1, 25, 600)["author0"], random.Random(0)

    def with_words(text, extra):
        words = text.split()
        for word in extra:
            words.insert(draw.randrange(len(words)), word)
        return " ".join(words)

    known = {
        "ann": [with_words(text, ["whilst"] * 25) for text in texts[:12]],
        "bob": [with_words(text, ["upon"] * 25) for text in texts[12:24]],
    }
    return known, {"q": with_words(texts[24], [spelled] * 25 + ["upon"] * 3)}


@pytest.mark.parametrize("method", ["auto", "cosine", "cosine-delta", "delta"])
def test_the_planted_word_leads_with_its_counts_and_places(method):
    spelled = "whilst" if method == "auto" else "WHILST"  # auto tells capitals apart.
    known, questioned = planted(spelled)
    (found,) = attribute(known, questioned, methods=method)["methods"][method]["evidence"]
    assert (found["best"], found["runner_up"]) == ("ann", "bob")
    top = next(feature for feature in found["features"][:3] if feature["feature"] == "whilst")
    assert top["counts"] == [25, 300, 0]
    assert [found["text"][start:end] for start, end in top["spans"]] == [spelled] * 25
    for line in top["concordance"]:
        assert line["match"].lower() == "whilst"
    assert any(feature["share"] < 0 for feature in found["features"])


def test_a_sample_of_very_many_known_texts_gives_nearly_the_same_shares(monkeypatch):
    def share():
        (found,) = attribute(*planted(), methods="cosine")["methods"]["cosine"]["evidence"]
        return next(one["share"] for one in found["features"][:3] if one["feature"] == "whilst")

    exact = share()
    monkeypatch.setattr(contributions, "MOST_TEXTS", 20)
    monkeypatch.setattr(contributions, "SAMPLE", 18)
    sampled = share()
    assert sampled != exact
    assert sampled == pytest.approx(exact, rel=0.3)


def test_shares_are_real_parts_of_the_margin(monkeypatch):
    """With every feature listed, two texts' margins differ by just what their shares do."""
    monkeypatch.setattr(evidence, "FOR", 10_000)
    monkeypatch.setattr(evidence, "AGAINST", 10_000)
    corpus = plain.styled_corpus(1, 2, 8, 600)
    questioned = [corpus["author0"].pop() for _ in range(2)]
    found = attribute(corpus, questioned, methods="fcd", open_set=False)["methods"]["fcd"]
    margins = [answer["margin"] for answer in found["answers"]]
    totals = [sum(f["share"] for f in entry["features"]) for entry in found["evidence"]]
    assert margins[0] - margins[1] == pytest.approx(totals[0] - totals[1], abs=1e-3)


def test_any_plugins_measure_can_offer_evidence(registry):
    class Marker(Measure):
        def block(self, rows, columns):
            x, y = (np.array([words.count("whilst") for words in side]) for side in (rows, columns))
            return np.abs(x[:, None] - y)

        def explain(self, row, columns, weights):
            return ["whilst"], [-self.block(row, columns)[0] @ weights]

    registry.add("measure", "marker", Marker)
    result = attribute(*planted(), methods="marker", open_set=False, registry=registry)
    (feature,) = result["methods"]["marker"]["evidence"][0]["features"]
    assert (feature["feature"], feature["counts"]) == ("whilst", [25, 300, 0])
    assert "whilst" in result.tables["evidence/marker"].rows[0][2]


def test_the_task_chooses_the_texts_to_explain():
    corpus = plain.styled_corpus(2)
    questioned = {author: texts.pop() for author, texts in corpus.items()}

    def explained(chosen):
        result = attribute(corpus, questioned, methods="fcd", evidence=chosen)
        return [entry["document"] for entry in result["methods"]["fcd"]["evidence"]]

    assert explained(0) == []
    assert explained(["author2"]) == ["author2"]
    with pytest.raises(InputError, match="Did you mean"):
        explained(["autor2"])


@pytest.fixture
def served(corpora):
    handler = functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=corpora / "federalist"
    )
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def federalist(folder, source):
    places = ["--folder", str(folder / "case"), "--out", str(folder / "out")]
    return CliRunner().invoke(
        app, ["demo", "federalist", "--source", source, *places, "--no-report"]
    )


def test_the_federalist_demo_finds_madison_and_the_known_markers(served, tmp_path):
    done = federalist(tmp_path, f"{served}/pg18.txt")
    assert done.exit_code == 0, done.output
    sizes = {p.name: len(list(p.glob("*.txt"))) for p in (tmp_path / "case").glob("**/")}
    wanted = {"hamilton": 51, "madison": 14, "jay": 5, "questioned": 12, "joint": 3}
    assert wanted.items() <= sizes.items()
    found = json.loads((tmp_path / "out/results.json").read_text(encoding="utf-8"))["methods"][
        "auto"
    ]
    assert [answer["best"] for answer in found["answers"]] == ["madison"] * 12
    features = {f["feature"] for entry in found["evidence"] for f in entry["features"]}
    assert {"upon", "whilst"} <= features
    assert "upon" in done.stdout


def test_another_file_is_refused_by_its_checksum(served, tmp_path):
    done = federalist(tmp_path, f"{served}/truth.csv")
    assert (done.exit_code, "SHA-256" in done.stderr) == (2, True)
    assert not (tmp_path / "case").exists()


def test_offline_it_names_the_file_to_supply(tmp_path):
    with socket.socket() as silent:  # Bound by this test, but not listening.
        silent.bind(("127.0.0.1", 0))
        done = federalist(tmp_path, f"http://127.0.0.1:{silent.getsockname()[1]}/18.txt")
    assert done.exit_code == 2
    assert all(words in done.stderr for words in ("offline", "pg18.txt", "--source"))
