"""With a small real model, which is downloaded once, and with tiny ones that are made here."""

import json
import re
import shutil
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from forensics_neural import command, encoder
from safetensors.torch import load_file, save_file

from forensics_core import FeatureTransformer, InputError, attribute, run
from forensics_core.demo import SAMPLE_TASK

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
CASE = SAMPLE_TASK.parent
SHORT = "The ferry was late again, and nobody on the quay could tell us why."


@pytest.fixture(scope="session")
def downloaded():
    return command.download(MODEL).folder


@pytest.fixture(autouse=True)
def cache(downloaded, tmp_path, monkeypatch):
    """Each test has an empty cache, and fails if anything tries to use the network."""
    tried = []

    def refuse(*arguments, **options):
        tried.append(arguments)
        raise OSError("no network in this test")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setenv("FORENSICS_NEURAL_CACHE", str(tmp_path / "cache"))
    yield tmp_path / "cache"
    assert not tried


@pytest.fixture
def tiny(downloaded, tmp_path):
    return made(tmp_path / "tiny", downloaded, "bert", max_position_embeddings=16)


def made(folder, vocabulary, kind, **settings):
    sizes = {"hidden_size": 8, "num_hidden_layers": 4, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=30522, **sizes, **settings)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(vocabulary).save_pretrained(folder)
    return folder


def vectors(*texts, **options):
    recipe = {"extends": "neural", **({"model": MODEL} | options)}
    return FeatureTransformer(method=recipe).fit_transform(list(texts))


def states(folder, text, layer=-1):
    """By transformers' own, usual way."""
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    model = transformers.AutoModel.from_pretrained(folder)
    with torch.no_grad():
        return model(**tokens, output_hidden_states=True).hidden_states[layer][0].numpy()


def edit(file, **changes):
    file.write_text(
        json.dumps(json.loads(file.read_text(encoding="utf-8")) | changes), encoding="utf-8"
    )


def test_a_sentence_model_is_read_as_it_was_trained(downloaded):
    assert vectors(SHORT)[0] == pytest.approx(states(downloaded, SHORT).mean(axis=0), abs=1e-4)


def test_a_layer_and_a_pooling_can_be_chosen(downloaded):
    wanted = states(downloaded, SHORT, 2)[0]
    assert vectors(SHORT, layer=2, pooling="first")[0] == pytest.approx(wanted, abs=1e-4)


def test_a_text_past_the_window_is_read_whole_at_the_middle_layer(tiny):
    parts = [" ".join([word] * 10) for word in ("sea", "wall", "roof")]
    every = np.concatenate([states(tiny, part, 2) for part in parts])
    wanted = np.append(every.mean(axis=0), every.std(axis=0))
    assert vectors(" ".join(parts), model=str(tiny))[0] == pytest.approx(wanted, abs=1e-4)
    sampled = vectors(" ".join(parts), model=str(tiny), windows=1)
    assert sampled == pytest.approx(vectors(parts[1], model=str(tiny)))


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("distilbert", {}),
        ("roberta", {"max_position_embeddings": 20}),
        ("modernbert", {"pad_token_id": 0}),
        ("t5", {}),
        ("gpt2", {}),
    ],
)
def test_other_architectures(kind, settings, downloaded, tmp_path):
    folder = made(tmp_path / kind, downloaded, kind, **settings)
    first, second = vectors("sea " * 36, SHORT, model=str(folder))
    assert len(first) == 16
    assert not np.allclose(first, second)


def test_a_vector_depends_on_neither_other_texts_nor_line_breaks():
    alone = vectors(SHORT)[0]
    command.main(["clear-cache"])
    assert vectors("Yes. " * 300, SHORT.replace(" ", "\r\n"))[1].tolist() == alone.tolist()


def test_the_readmes_task_compares_and_fuses_with_progress(tmp_path, monkeypatch):
    readme = (Path(__file__).parents[1] / "README.md").read_text("utf-8")
    task = tomllib.loads(re.search(r"(?s)```toml\n(.*?)```", readme)[1])
    monkeypatch.chdir(CASE)
    steps = []
    result = run(task, out=tmp_path / "out", progress=lambda *step: steps.append(step))
    assert list(result["methods"]) == ["fcd", "auto", "mini", "fused"]
    assert result["methods"]["fused"]["accuracy"] > 0.9
    assert (f"Reading with {MODEL}", 15, 15) in steps
    assert result["provenance"]["versions"]["libraries"][f"model {MODEL}"].startswith("SHA-256")


def test_attribution_with_a_folder_beside_the_task_file(downloaded, tmp_path):
    shutil.copytree(downloaded, tmp_path / "models/mini")
    (tmp_path / "task.toml").write_text(
        f"task = 'attribute'\nmethods = ['neural']\n[corpus]\nknown = '{CASE / 'known'}'\n"
        f"questioned = '{CASE / 'questioned'}'\n"
        "[method.neural]\nmodel_folder = 'models/mini'\nlayer = 2\npooling = 'mean-and-spread'",
        encoding="utf-8",
    )
    answers = run(tmp_path / "task.toml", out=tmp_path / "out").answers()
    assert [answer["best"] for answer in answers[:3]] == ["skipper", "archivist", "student"]


def test_the_cache_serves_again_is_private_and_mends_itself(tiny, cache, monkeypatch):
    first = vectors(SHORT, model=str(tiny))
    (file,) = cache.iterdir()
    assert sys.platform == "win32" or not file.stat().st_mode & 0o077
    with monkeypatch.context() as patch:
        patch.delattr(encoder.Encoder, "vector")
        assert vectors(SHORT, model=str(tiny)).tolist() == first.tolist()
    file.write_bytes(file.read_bytes()[:140])
    assert vectors(SHORT, model=str(tiny)).tolist() == first.tolist()
    (cache / "mine.npy").touch()
    command.main(["clear-cache"])
    assert [file.name for file in cache.iterdir()] == ["mine.npy"]


def test_a_model_that_was_trained_further_is_read_afresh(tiny):
    before = vectors(SHORT, model=str(tiny))
    weights = load_file(tiny / "model.safetensors")
    save_file({name: 2 * values for name, values in weights.items()}, tiny / "model.safetensors")
    assert not np.allclose(vectors(SHORT, model=str(tiny)), before)


def test_a_cache_that_cannot_be_written_is_a_warning(tiny, cache):
    cache.touch()
    recipes = {"neural": {"model": str(tiny)}}
    result = attribute({"a": [SHORT], "b": ["No."]}, ["Yes."], methods=["neural"], method=recipes)
    assert [warning["kind"] for warning in result["warnings"]].count("neural-cache") == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "someone/not-downloaded"}, "forensics-neural download someone/not-downloaded"),
        ({"model": "./no/such/folder"}, "neither a folder nor a name"),
        ({"model_folder": "nowhere"}, "does not exist"),
        ({"layer": 7}, "has 6 layers"),
    ],
)
def test_a_wrong_option_is_refused_with_the_remedy(options, message):
    with pytest.raises(InputError, match=message):
        vectors(SHORT, **options)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: edit(m / "config.json", auto_map={"AutoModel": "own.Model"}), "code of its own"),
        (lambda m: edit(m / "tokenizer_config.json", auto_map={}), "code of its own"),
        (lambda m: (m / "model.safetensors").rename(m / "pytorch_model.bin"), "never read"),
        (lambda m: edit(m / "config.json", quantization_config={}), "quantized"),
        (lambda m: edit(m / "config.json", model_type="novel"), "not known"),
        (lambda m: edit(m / "config.json", model_type="vit"), "no text encoder"),
        (lambda m: edit(m / "config.json", num_hidden_layers=12), "lacks .* weights"),
        (lambda m: (m / "model.safetensors").write_bytes(b"cut short"), "cannot be loaded"),
        (lambda m: (m / "config.json").write_text("{", encoding="utf-8"), "cannot be read"),
        (lambda m: (m / "tokenizer.json").unlink(), "Cannot use"),
    ],
)
def test_an_unsafe_or_damaged_model_is_refused(change, message, tiny):
    change(tiny)
    with pytest.raises(InputError, match=message):
        vectors(SHORT, model=str(tiny))


def test_a_config_chooses_no_code_to_fetch(tiny):
    before = vectors(SHORT, model=str(tiny))
    edit(tiny / "config.json", attn_implementation="someone/a-kernel")
    assert vectors(SHORT, model=str(tiny)).tolist() == before.tolist()


def test_listing_the_plugins_does_not_import_torch():
    script = (
        "import sys, forensics_core as f\n"
        "assert f.Registry().component('dictionary', 'embedding').options\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
