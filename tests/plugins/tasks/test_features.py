"""Exported features, and the scikit-learn transformer."""

import csv
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.io import arff
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from typer.testing import CliRunner

from forensics_core import Document, FeatureTransformer, InputError, demo, features
from forensics_core.cli import app

CASE = Path(demo.__file__).parent / "case"
KNOWN = sorted(CASE.glob("known/*/*"))
TEXTS = [file.read_text(encoding="utf-8") for file in KNOWN]


def test_the_command_writes_the_same_numbers_as_csv_and_arff(tmp_path):
    arguments = ["features", CASE / "known", CASE / "questioned", "-m", "kcm,kcm-ratio"]
    done = CliRunner().invoke(app, list(map(str, [*arguments, "--out", tmp_path])))
    assert done.exit_code == 0, done.output
    for method, count in (("kcm", 20), ("kcm-ratio", 10)):
        lines = (tmp_path / f"features/{method}.csv").read_text("utf-8-sig").splitlines()
        header, *rows = csv.reader(lines)
        data, meta = arff.loadarff(tmp_path / f"features/{method}.arff")
        assert meta.names() == [*header[3:], "author"] and len(header) == count + 3
        assert [row[:-1] for row in data.tolist()] == [tuple(map(float, r[3:])) for r in rows]
        assert [row[2] for row in rows] == [file.parent.name for file in KNOWN] + [""] * 5
        assert data["author"][0].strip(b"'") == b"archivist" and data["author"][-1] == b"?"


def test_names_stay_text(tmp_path):
    author = "O'Neil\\, {50%}"
    features([Document("=1+1\n1,2", TEXTS[0], author)], out=tmp_path, report=False)
    assert '\n"\'=1+1\\n1,2",known,' in (tmp_path / "features/kcm.csv").read_text("utf-8")
    lines = (tmp_path / "features/kcm.arff").read_text(encoding="utf-8").splitlines()
    quoted = r"'O\'Neil\\, {50\%}'"
    assert lines[-5:-1] == [f"@attribute author {{{quoted}}}", "", "@data", r"% =1+1\n1,2"]
    assert lines[-1].endswith(f",{quoted}")


def test_someone_elses_file_is_not_overwritten(tmp_path):
    (tmp_path / "features").mkdir()
    (tmp_path / "features/kcm.arff").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="would be overwritten"):
        features(TEXTS[:2], out=tmp_path, report=False)
    assert (tmp_path / "features/kcm.arff").read_text(encoding="utf-8") == "mine"


def test_a_method_without_features_is_refused():
    with pytest.raises(InputError, match="'ncd-zlib' compares whole texts"):
        features(TEXTS, methods="ncd-zlib")


def test_the_transformer_gives_the_exported_features():
    exported = features(TEXTS[:10], TEXTS[10:], methods="kcm-complexity")["methods"]
    transformer = clone(FeatureTransformer("kcm-complexity"))
    with pytest.raises(NotFittedError):
        transformer.transform(TEXTS)
    known = transformer.fit_transform(np.array(TEXTS[:10]))
    stored = pickle.dumps(transformer)
    assert TEXTS[0][:60].encode() not in stored
    restored = pickle.loads(stored)
    assert restored.get_feature_names_out().tolist() == exported["kcm-complexity"]["features"]
    assert restored.transform(TEXTS).tolist() == exported["kcm-complexity"]["values"]
    assert known.tolist() == exported["kcm-complexity"]["values"][:10]


def test_the_transformer_in_a_pipeline():
    recipe = {"extends": "kcm", "classes": ["noun", "punctuation", "word-length"]}
    pipeline = make_pipeline(FeatureTransformer(recipe, language="en"), StandardScaler(), SVC())
    authors = [file.parent.name for file in KNOWN]
    assert cross_val_score(pipeline, TEXTS, authors, cv=3, error_score="raise").mean() > 0.8


def test_a_text_with_no_words_is_a_row_of_zeros():
    assert not FeatureTransformer().fit(TEXTS).transform(["", TEXTS[0], " "])[::2].any()


@pytest.mark.parametrize("texts", ["one text", [], [None], np.array([["a"], ["b"]])])
def test_the_transformer_wants_one_string_for_each_text(texts):
    with pytest.raises(InputError, match="one string for each text"):
        FeatureTransformer().fit(texts)
