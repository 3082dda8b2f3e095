import errno
import json
import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from forensics_core import Index, InputError
from forensics_core.index import MANIFEST, folder, manifest, pages, revising
from forensics_core.index.segment import arrays_of

QUERY = " ".join(f"w{n}" for n in range(0, 3000, 150))
posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals, links or limits")


def texts(seed, count):
    draw = random.Random(seed)
    return {
        f"{seed}-{n}": " ".join(f"w{draw.randrange(3000)}" for _ in range(300))
        for n in range(count)
    }


def state(path):
    index = Index(path)
    index.check()
    return index.documents(), index.search(text=QUERY, top=1000)


@pytest.fixture
def index(tmp_path):
    (index := Index(tmp_path / "index")).add(texts(0, 20))
    return index


def test_at_every_step_of_a_write_the_folder_holds_the_old_index_or_the_new(
    index, tmp_path, monkeypatch
):
    """A copy made before a system call is what a writer killed at that point leaves."""
    before, copies = state(index), []

    def copying(real):
        def call(*arguments):
            copies.append(shutil.copytree(index.path, tmp_path / f"copy{len(copies)}"))
            return real(*arguments)

        return call

    with monkeypatch.context() as patch:
        patch.setattr(revising, "AT_ONCE", 1)
        for name in ("fsync", "replace", "unlink"):
            patch.setattr(os, name, copying(getattr(os, name)))
        index.add({**texts(1, 3), "0-0": "replaced"}, replace=True)
    after = state(index)
    states = [[before, after].index(state(copy)) for copy in copies]
    assert states == sorted(states)
    assert set(states) == {0, 1}
    for copy in copies:
        Index(copy).add({**texts(1, 3), "0-0": "replaced"}, replace=True)
        assert sorted(os.listdir(copy)) == sorted(os.listdir(index.path))


@posix
def test_a_writer_waits_for_another_and_goes_on_when_that_is_killed(index):
    script = (
        "import os, sys, time; from forensics_core import Index\n"
        "os.replace = lambda *_: (print('writing', flush=True), time.sleep(60))\n"
        "Index(sys.argv[1]).add({'lost': 'never committed'})"
    )
    command = [sys.executable, "-c", script, index.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as writer, ThreadPoolExecutor() as pool:
        try:
            assert writer.stdout.readline() == b"writing\n"
            second = pool.submit(index.add, {"kept": "second writer"})
            assert len(state(index.path)[0]) == 20
            with pytest.raises(TimeoutError):
                second.result(0.3)
        finally:
            writer.kill()
        assert second.result(30).texts == 21
    assert not list(index.path.glob(".*.draft"))


def test_writers_and_a_reader_at_once_lose_nothing(tmp_path):
    def write(seed):
        for name, text in texts(seed, 5).items():
            Index(tmp_path).add({name: text})

    with ThreadPoolExecutor(3) as pool:
        writers, reader, sizes = (
            [pool.submit(write, seed) for seed in range(3)],
            Index(tmp_path),
            [],
        )
        while not all(writer.done() for writer in writers):
            sizes.append(len(reader.documents()) if len(reader) else 0)
    assert [writer.exception() for writer in writers] == [None] * 3
    assert sizes == sorted(sizes)
    assert len(state(tmp_path)[0]) == 15


@pytest.mark.parametrize("failing", [1, 2, 3])
def test_a_full_disk_leaves_the_index_as_it_was(index, monkeypatch, failing):
    before, files, calls = state(index), sorted(os.listdir(index.path)), []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match="No space left"):
        index.add(texts(1, 30))
    assert (state(index), sorted(os.listdir(index.path))) == (before, files)


def test_a_changed_byte_is_never_answered_from(index):
    (file,) = index.path.glob("*.segment")
    whole, draw, registry = file.read_bytes(), random.Random(0), index._registry
    right, outcomes = index.search(text=QUERY, top=20), set()
    for page in range(0, len(whole), pages.PAGE):
        data = bytearray(whole)
        data[min(page + draw.randrange(pages.PAGE), len(whole) - 1)] ^= 1 << draw.randrange(8)
        if page % (2 * pages.PAGE):
            data[page : page + 64] = b"\xff" * len(data[page : page + 64])
        file.unlink()
        file.write_bytes(data)
        with pytest.raises(InputError, match="damaged"):
            Index(index.path, registry=registry).check()
        try:
            outcomes.add(Index(index.path, registry=registry).search(text=QUERY, top=20) == right)
        except InputError as error:
            outcomes.add("damaged" in str(error) and "refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize("pattern", ["*.segment", MANIFEST])
@pytest.mark.parametrize("harm", ["delete", "empty", "cut", "edit"])
def test_a_harmed_file_is_reported_and_no_writer_makes_it_worse(index, pattern, harm):
    index.search(text=QUERY)
    (file,) = index.path.glob(pattern)
    data = file.read_bytes()
    file.unlink()
    harmed = {"empty": b"", "cut": data[:-9], "edit": data.replace(b"fcd", b"ncd")[:-1] + b"}"}
    if harm != "delete":
        file.write_bytes(harmed[harm])
    files = sorted(os.listdir(index.path))
    for attempt in (lambda: index.search(text=QUERY), lambda: index.add(["more"])):
        with pytest.raises(InputError, match="damaged"):
            attempt()
    assert sorted(os.listdir(index.path)) == files


def rewrite(index, change):
    fields = json.loads((index.path / MANIFEST).read_text(encoding="utf-8"))
    del fields["checksum"]
    change(fields)
    (index.path / MANIFEST).write_text(
        json.dumps({**fields, "checksum": manifest._checksum(fields)}), encoding="utf-8"
    )


def test_a_newer_format_is_refused(index):
    rewrite(index, lambda fields: fields.update(format_version=2, unheard_of=1))
    with pytest.raises(InputError, match=r"format 2.*Upgrade"):
        Index(index.path)


def test_a_recipe_names_registered_components_and_imports_nothing(index):
    rewrite(index, lambda fields: fields["recipe"].update(normalizers=["this:s"]))
    with pytest.raises(InputError, match="Unknown normalizer"):
        index.search(text=QUERY)


@posix
def test_no_name_or_link_leads_out_of_the_folder(index, tmp_path, link):
    (file,) = index.path.glob("*.segment")
    link(file, file.rename(tmp_path / file.name))
    with pytest.raises(InputError, match="is a link"):
        Index(index.path).search(text=QUERY)
    rewrite(index, lambda fields: fields["segments"][0].update(digest=f"../{file.stem}"))
    with pytest.raises(InputError, match="damaged"):
        Index(index.path)


@pytest.mark.parametrize("name", ["key_bounds", "text_bounds", "labels", "texts"])
def test_nonsense_under_sound_checksums_is_refused(index, name):
    now = index._now()
    arrays = arrays_of(now.documents(), now.key_extractor.dictionaries(now.documents()))
    arrays[name] = np.full_like(arrays[name], np.iinfo(arrays[name].dtype).max)
    digest = folder.put_segment(index.path, arrays.values())
    sizes = {"label_bytes": len(arrays["labels"]), "text_bytes": len(arrays["texts"])}
    rewrite(index, lambda fields: fields["segments"][0].update(digest=digest, **sizes))
    with pytest.raises(InputError, match="damaged"):
        index.search(text=QUERY)
