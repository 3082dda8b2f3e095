import hashlib
import os
import signal
import sys
from subprocess import PIPE, Popen

import pytest

from forensics_core import Index, InputError, distances, warn
from forensics_core.corpus import forking, load
from forensics_core.profiles.cache import Cache
from forensics_core.runtime import Runtime, current, running


@pytest.fixture
def can_fork(monkeypatch):
    """The test runner's own threads would otherwise rule a fork out."""
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    monkeypatch.setattr(forking, "_can_fork", lambda: current().jobs > 1)
    monkeypatch.setattr(forking, "SLOW", 0)
    monkeypatch.setattr(forking, "WORTHWHILE", 0)


def test_results_keep_their_order_and_warnings_come_back(can_fork):
    def work(number):
        if number == 333:
            warn("odd", "seen")
        return number, os.getpid()

    with running(Runtime(2, notices=(notices := []))):
        numbers, processes = zip(*forking.forked(work, range(400)), strict=True)
    assert numbers == tuple(range(400))
    assert len(set(processes)) > 1
    assert [notice.message for notice in notices] == ["seen"]


def test_many_files_read_alike_on_one_core_and_on_two(can_fork, registry, tmp_path):
    for number in range(400):
        (tmp_path / f"{number}.txt").write_text(f"Très bien, n° {number}. " * 20, "utf-8")
    (tmp_path / "large.txt").write_bytes(large := b"word " * 50_000)
    found = []
    for jobs in (1, 2):
        with running(Runtime(jobs)):
            found.append(load(tmp_path, registry, key="texts", labelled=False).documents)
    assert found[0] == found[1]
    assert found[1][-1].sha256 == hashlib.sha256(large).hexdigest()
    (tmp_path / "77.txt").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    with running(Runtime(2)), pytest.raises(InputError, match=r"77\.txt"):
        load(tmp_path, registry, key="texts", labelled=False)


def test_an_index_takes_files_that_other_processes_read(can_fork, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    texts = {f"{number:03}.txt": f"Text number {number} is here." for number in range(400)}
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    with running(Runtime(2)):
        (index := Index(tmp_path / "index")).add(folder)
    assert {document.name: document.text for document in index.documents()} == texts


def test_a_run_lets_go_of_its_work(monkeypatch):
    made, start = [], Cache.__init__
    monkeypatch.setattr(Cache, "__init__", lambda memo: (made.append(memo), start(memo))[1])
    distances(["a b c", "b c d"], methods="fcd")
    assert made
    assert not any(memo.values() for memo in made)


def test_a_worker_that_dies_leaves_its_items_to_the_parent(can_fork):
    parent = os.getpid()

    def work(number):
        if number == 7 and os.getpid() != parent:
            os._exit(1)
        return number

    with running(Runtime(2)):
        assert list(forking.forked(work, range(20))) == list(range(20))


STUCK = """
import os, time
from forensics_core.corpus import forking
from forensics_core.runtime import Runtime, running
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
with running(Runtime(2)):
    list(forking._in_processes(lambda _: (os.write(1, b"started\\n"), time.sleep(600)), [1, 2]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks only on Linux")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_a_signal(name):
    with Popen([sys.executable, "-c", STUCK], stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"started\n"] * 2
        process.send_signal(getattr(signal, name))
        # The pipe closes only when every worker has ended too.
        assert process.communicate(timeout=60)[0] == b""
