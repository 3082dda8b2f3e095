"""Real scheduler and worker processes, on the loopback interface only."""

import json
import random
import socket
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from typer.testing import CliRunner

from forensics_core import InputError, PluginError, distances, run
from forensics_core.cli import app
from forensics_core.distance import remote, resuming, tiles

pytest.importorskip("distributed")
DRAW = random.Random(0)
TEXTS = [" ".join(f"w{DRAW.randrange(99)}" for _ in range(80)) for _ in range(10)]
SCHEDULER = """
import asyncio
from distributed import Scheduler

async def main():
    options = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0", port=0)
    async with Scheduler(**options) as scheduler:
        print(scheduler.address, flush=True)
        await asyncio.wait_for(scheduler.finished(), 300)

asyncio.run(main())
"""
WORKER = """
import asyncio, sys
from distributed import Worker

async def main():
    options = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0", nthreads=1)
    async with Worker(sys.argv[1], local_directory=".", **options) as worker:
        print(worker.address, flush=True)
        await asyncio.wait_for(worker.finished(), 300)

asyncio.run(main())
"""


class Machines:
    """Each process ends by itself after five minutes, should the tests be killed."""

    def __init__(self, stack, folder):
        self.stack, self.folder = stack, folder
        self.scheduler, self.address = self.start(SCHEDULER)
        self.workers = [self.start(WORKER, self.address)[0] for _ in range(2)]

    def start(self, script, *arguments):
        command = [sys.executable, "-c", script, *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "encoding": "utf-8"}
        process = self.stack.enter_context(subprocess.Popen(command, cwd=self.folder, **pipes))
        self.stack.callback(process.kill)
        address = process.stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        return process, address


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    with ExitStack() as stack:
        yield Machines(stack, tmp_path_factory.mktemp("dask"))


@pytest.fixture
def doomed(tmp_path):
    with ExitStack() as stack:
        yield Machines(stack, tmp_path)


def killing(process, after):
    def progress(label, done, total):
        if label.startswith("Measuring") and done == after:
            assert done < total
            process.kill()

    return progress


@pytest.mark.parametrize("method", ["ncd-zlib", "fcd-paper", "cosine-delta"])
def test_workers_give_the_same_distances(machines, monkeypatch, method):
    monkeypatch.setattr(tiles, "LARGE", 4)
    monkeypatch.setattr(tiles, "AT_LEAST", 9)
    expected = distances(TEXTS, methods=method).matrix()
    monkeypatch.setattr(tiles.Job, "__call__", lambda _: pytest.fail("computed here"))
    found = distances(TEXTS, methods=method, scheduler=machines.address).matrix()
    assert np.array_equal(found, expected)


def test_the_command_uses_the_scheduler_and_stores_no_address(machines, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tiles.Job, "__call__", lambda _: pytest.fail("computed here"))
    (tmp_path / "texts.jsonl").write_text(
        "\n".join(json.dumps({"text": t}) for t in TEXTS[:3]), encoding="utf-8"
    )
    line = f"distances texts.jsonl -m ncd-zstd --no-report --json --scheduler {machines.address}"
    done = CliRunner().invoke(app, line.split())
    assert done.exit_code == 0, done.output
    assert machines.address not in done.stdout


def test_a_crash_on_a_worker_names_the_pair(machines, registry):
    registry.add("measure", "inverse", lambda a, b: 1 / (len(a) - 1))
    with pytest.raises(PluginError, match=r"'inverse'.*'b' and"):
        distances(
            {"a": "x y", "b": "x"}, methods="inverse", registry=registry, scheduler=machines.address
        )


@pytest.mark.parametrize("name", ["_releases", "_libraries"])
def test_a_worker_with_other_versions_is_refused(machines, monkeypatch, name):
    monkeypatch.setattr(remote, name, lambda _: {"text-forensics": "0.0", "zlib": "0.0"})
    with pytest.raises(InputError, match="same version everywhere"):
        distances(TEXTS[:2], methods="ncd-zlib", scheduler=machines.address)


def test_losing_a_worker_then_all_then_the_scheduler(doomed, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "WORKER_SECONDS", 0.5)
    monkeypatch.setattr(remote, "CONNECT_SECONDS", 2)
    monkeypatch.setattr(resuming, "PATIENCE", 0)
    expected, out = distances(TEXTS, methods="ncd-zlib").matrix(), tmp_path / "out"
    keys = {"methods": "ncd-zlib", "scheduler": doomed.address}

    result = distances(TEXTS, progress=killing(doomed.workers[0], 15), **keys)
    assert doomed.workers[0].poll() is not None
    assert np.array_equal(result.matrix(), expected)

    with pytest.raises(remote.ClusterError, match="no worker"):
        distances(TEXTS, progress=killing(doomed.workers[1], 10), out=out, **keys)

    doomed.start(WORKER, doomed.address)
    with pytest.raises(remote.ClusterError, match="Lost the scheduler"):
        distances(TEXTS, progress=killing(doomed.scheduler, 10), out=out, **keys)

    totals = []
    result = distances(
        TEXTS, methods="ncd-zlib", out=out, report=False, progress=lambda *p: totals.append(p)
    )
    assert np.array_equal(result.matrix(), expected)
    assert max(total for label, _, total in totals if label.startswith("Measuring")) <= 55 - 20


def test_an_absent_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(remote, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, and not listening.
        with pytest.raises(InputError, match="Cannot reach a scheduler"):
            distances(TEXTS, methods="fcd", scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "8786", "scheduler.json"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(InputError, match="is not an address"):
        distances(TEXTS, scheduler=address)


def test_a_task_cannot_name_a_scheduler(machines):
    with pytest.raises(InputError, match="Unknown key 'scheduler'"):
        run({"task": "distances", "scheduler": machines.address, "corpus": {"documents": TEXTS}})
