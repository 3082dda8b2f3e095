import errno
import random
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from forensics_core import InputError, distances
from forensics_core.distance import capacity, resuming, tiles
from forensics_core.runtime import Runtime, running

SLOW = """
import os, threading
from forensics_core import hookimpl

def gap(a, b):
    return len(a) - len(b) / 2 + float(os.environ.get("BIAS", 0))

def locked(a, b, lock=threading.Lock()):
    return gap(a, b)

@hookimpl
def register_measures(register):
    register("gap", gap)
    register("locked", locked)
"""


def texts(count, seed=0):
    draw = random.Random(seed)
    words = [f"w{n}" for n in range(200)]
    return [" ".join(draw.choices(words, k=draw.randint(5, 60))) for _ in range(count)]


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW, encoding="utf-8")
    return str(tmp_path / "slow.py")


@pytest.fixture
def computed(monkeypatch):
    """The tiles computed so far. Journals are written from the first."""
    jobs, real = [], tiles.Job.__call__
    monkeypatch.setattr(resuming, "PATIENCE", 0)
    monkeypatch.setattr(tiles.Job, "__call__", lambda job: (jobs.append(job), real(job))[1])
    return jobs


def interrupt(corpus, out, **keys):
    def progress(label, done, total):
        if label.startswith("Measuring") and done == total // 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        distances(corpus, out=out, progress=progress, jobs=1, **keys)
    (journal,) = (out / resuming.FOLDER).iterdir()
    return journal


def finish(corpus, out, computed, **keys):
    """The share of tiles that the run had to compute. Its matrix must be that of a fresh run."""
    computed.clear()
    expected, all_tiles = distances(corpus, jobs=1, **keys).matrix(), len(computed)
    assert np.array_equal(distances(corpus, out=out, report=False, **keys).matrix(), expected)
    assert not (out / resuming.FOLDER).exists()
    return len(computed) / all_tiles - 1


@pytest.mark.parametrize("method", ["fcd", "fcd-paper", "cng", "ncd-zlib"])
def test_the_size_of_tiles_changes_no_distance(monkeypatch, method):
    whole = distances(texts(23), methods=method).matrix()
    monkeypatch.setattr(tiles, "LARGE", 5)
    monkeypatch.setattr(tiles, "AT_LEAST", 20)
    assert distances(texts(23), methods=method).matrix() == pytest.approx(
        whole, rel=1e-5, abs=1e-3 * (method == "cng")
    )


def test_symmetrize_averages_with_the_transpose():
    matrix = np.random.default_rng(0).random((2 * tiles.STRIP + 3,) * 2)
    expected = (matrix + matrix.T) / 2
    tiles.symmetrize(matrix)
    assert np.array_equal(matrix, expected)


@pytest.mark.parametrize(("views", "matrices"), [(["fcd"], 1), (["fcd", "fcd-paper", "delta"], 2)])
def test_memory_beside_the_matrix_is_bounded(monkeypatch, views, matrices):
    monkeypatch.setattr(tiles, "LARGE", 256)
    corpus, keys = texts(1500), {"methods": "m", "method": {"m": {"views": views}}}
    distances(corpus[:300], **keys)
    tracemalloc.start()
    size = distances(corpus, **keys).matrix().nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (matrices + 0.7) * size


def test_an_interrupted_run_resumes(tmp_path, computed, capsys):
    interrupt(texts(30), tmp_path, methods="ncd-zlib")
    assert finish(texts(30), tmp_path, computed, methods="ncd-zlib") < 0.55
    assert "resuming with 60 of 120" in capsys.readouterr().err


@pytest.mark.parametrize("method", ["relative-entropy", "ziv-merhav", "algorithmic-kl"])
def test_the_relative_entropies_resume(tmp_path, computed, method):
    interrupt(texts(30), tmp_path, methods=method)
    assert finish(texts(30), tmp_path, computed, methods=method) < 0.7


@pytest.mark.parametrize("harm", ["torn", "flipped"])
def test_a_harmed_journal_is_used_as_far_as_it_is_sound(tmp_path, computed, harm):
    journal = interrupt(texts(30), tmp_path, methods="ncd-zlib")
    data = bytearray(journal.read_bytes())
    data[len(data) // 2 + 9] ^= 1
    journal.write_bytes(data[: len(data) // 2 + 5] if harm == "torn" else data)
    assert 0.7 < finish(texts(30), tmp_path, computed, methods="ncd-zlib") < 0.8


@pytest.mark.parametrize("change", ["text", "recipe", "plugin", "unseen"])
def test_nothing_is_resumed_after_a_change(tmp_path, computed, plugin, monkeypatch, change):
    corpus, out, keys = texts(12), tmp_path / "out", {"methods": "gap", "plugins": [plugin]}
    interrupt(corpus, out, **keys)
    if change == "text":
        corpus[0] += " more"
    elif change == "recipe":
        keys["method"] = {"gap": {"punctuation": True}}
    elif change == "plugin":
        Path(plugin).write_text(SLOW + "# edited", encoding="utf-8")
    else:
        monkeypatch.setenv("BIAS", "1")
    assert finish(corpus, out, computed, **keys) >= 1


def test_a_one_file_plugin_resumes(tmp_path, computed, plugin):
    keys = {"methods": "gap", "plugins": [plugin]}
    interrupt(texts(12), tmp_path / "out", **keys)
    assert finish(texts(12), tmp_path / "out", computed, **keys) < 0.55


def test_a_journal_that_cannot_be_written_does_not_stop_the_run(tmp_path, computed, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(resuming.Journal, "_append", full)
    result = distances(texts(6), methods="ncd-zlib", out=tmp_path, report=False)
    assert [warning["kind"] for warning in result["warnings"]] == ["resume"]


def test_a_journal_is_not_written_through_a_link(tmp_path, computed, link):
    for name in ("out", "other"):
        (tmp_path / name).mkdir()
    link((tmp_path / "out" / resuming.FOLDER), tmp_path / "other")
    with pytest.raises(InputError, match="is a link"):
        distances(texts(6), methods="ncd-zlib", out=tmp_path / "out")
    assert not list((tmp_path / "other").iterdir())


@pytest.mark.parametrize(("method", "warnings"), [("gap", []), ("locked", ["plugin"])])
def test_a_plain_function_moves_to_processes_if_it_can(monkeypatch, plugin, method, warnings):
    expected = distances(texts(6), methods=method, plugins=[plugin], jobs=1).matrix()
    monkeypatch.setattr(tiles, "WORTH_PROCESSES", 0)
    result = distances(texts(6), methods=method, plugins=[plugin], jobs=2)
    assert np.array_equal(result.matrix(), expected)
    assert [warning["kind"] for warning in result["warnings"]] == warnings


def test_a_matrix_that_cannot_fit_is_refused_before_any_work(monkeypatch, computed):
    monkeypatch.setattr(capacity, "free_memory", lambda: 200_000_000)
    with pytest.raises(InputError, match=r"6,000 texts would need 288 MB.*200 MB.*about 5,000"):
        distances(["a"] * 6000, methods="ncd-lzma")
    assert not computed


def test_a_disk_that_is_too_small_is_refused(tmp_path):
    runtime = Runtime(out=tmp_path / "new" / "out")
    with running(runtime), pytest.raises(InputError, match="another disk"):
        capacity.need_matrices(5000, held=1, saved=10**9)


@pytest.mark.parametrize(
    ("membership", "file"),
    [("0::/jobs/7", "jobs/memory.max"), ("4:memory:/docker/x", "memory/memory.limit_in_bytes")],
)
def test_a_containers_limit_is_found(tmp_path, monkeypatch, membership, file):
    (tmp_path / file).parent.mkdir()
    (tmp_path / file).write_text("1000\n", encoding="utf-8")
    (tmp_path / "memory.max").write_text("max\n", encoding="utf-8")
    (tmp_path / "cgroup").write_text(f"1:cpu:/\n{membership}\n", encoding="utf-8")
    monkeypatch.setattr(capacity, "_GROUPS", tmp_path)
    monkeypatch.setattr(capacity, "_MEMBERSHIP", tmp_path / "cgroup")
    assert list(capacity._container_limits()) == [1000]


@pytest.mark.parametrize("method", ["auto", "fcd"])
def test_packed_dictionaries_give_the_same_distances(monkeypatch, method):
    corpus = [*texts(30), "", "word " * 400]
    wanted = distances(corpus, methods=method).matrix()
    for name, value in {"PACKED_CHARACTERS": 0, "PACKED_TEXTS": 10, "PART": 1000}.items():
        monkeypatch.setattr(f"forensics_core.profiles.texts.{name}", value)
    for module in ("tiles", "views"):
        monkeypatch.setattr(f"forensics_core.distance.{module}.LARGE", 12)
    np.testing.assert_allclose(distances(corpus, methods=method).matrix(), wanted, atol=1e-5)
