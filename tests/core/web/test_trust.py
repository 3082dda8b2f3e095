"""Each promise under Trust in docs/reference/serve.md."""

import asyncio
import json
import os
import sys
import time

import psutil
import pytest

from forensics_core import InputError
from forensics_core.corpus import limits
from forensics_core.web import uploads
from serving import files_of, zipped

SECRET = "The safe's number is written here."


@pytest.fixture
def secret(tmp_path):
    (path := tmp_path / "secret.txt").write_text(SECRET, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def finished(server):
    case = server.case({"note.txt": "A confidential note."})
    assert case.run()["texts"] == [["note.txt", None, "A confidential note."]]
    return case


def addresses(case):
    (text,) = case.page().values("#texts a", "href")
    below = ["", text, "zip", "runs/1/", "runs/1/zip", "runs/1/results/report.html"]
    return [case.server.base, *(case.path + each for each in below)]


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [tuple(s.laddr) for s in sockets if s.status == "LISTEN"] == [("127.0.0.1", server.port)]


def test_every_address_needs_the_token(server, finished):
    assert len(server.base.strip("/")) == 32
    for path in addresses(finished):
        answer = server.ask(path)
        assert answer.status == 200
        assert "set-cookie" not in answer.headers
        assert answer.headers["cache-control"] == "no-store"
        assert answer.headers["referrer-policy"] == "same-origin"
        for wrong in ("/", f"/{'0' * 32}/", server.base[:-2] + "/", "/%C3%A9/"):
            for body in (None, b"do=delete"):
                refusal = server.ask(path.replace(server.base, wrong), body)
                assert refusal.status == 403
                assert server.base[1:-1].encode() not in refusal.body


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "example.test"},
        {"Host": "127.0.0.1.example.test:PORT"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_another_host_or_origin_can_neither_read_nor_run(server, finished, header):
    header = {name: value.replace("PORT", str(server.port)) for name, value in header.items()}
    before = (finished.folder / "case.json").read_bytes()
    for path in (*addresses(finished), finished.path + "uploads"):
        assert server.ask(path, **header).status == 403
        assert server.ask(path, b"do=run&task=tally", **header).status == 403
    assert (finished.folder / "case.json").read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
def test_the_browser_is_not_given_the_token_as_an_argument(start, tmp_path):
    (browser := tmp_path / "browser").write_text(
        f'#!/bin/sh\necho "$1" > {tmp_path}/given\n', encoding="utf-8"
    )
    browser.chmod(0o700)
    server = start("--port", "0", BROWSER=str(browser))
    for _ in range(300):
        if (given := tmp_path / "given").exists() and given.read_text(encoding="utf-8"):
            break
        time.sleep(0.1)
    door = server.root / "open.html"
    assert given.read_text(encoding="utf-8").strip() == door.as_uri()
    assert server.address in door.read_text(encoding="utf-8")
    assert door.stat().st_mode & 0o077 == 0
    assert start().base != server.base


def test_cases_are_private_whatever_the_umask(server, finished):
    paths = [server.root, finished.folder, *finished.folder.glob("[ur]*/**/*")]
    assert any(path.name == "report.html" for path in paths)
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_only_a_runs_results_are_served_and_in_a_sandbox(server, finished):
    results = finished.path + "runs/1/results/"
    policy = server.ask(results + "report.html").headers["content-security-policy"]
    assert policy.startswith("sandbox ")
    assert "allow-same-origin" not in policy
    for path in (
        results + "../../../case.json",
        results + "..%2F..%2F..%2Fcase.json",
        results + str(finished.folder / "case.json"),
        results + "%00",
        finished.path + "runs/../results/case.json",
        server.base + "cases/../",
        server.base + "static/../app.py",
    ):
        assert server.ask(path).status in (400, 404), path


@pytest.mark.parametrize(
    "name",
    ["../x.txt", "a/../../../x.txt", "HOME/x.txt", "..\\x.txt", "C:x.txt", "x\0", "", "a//x"],
)
def test_a_name_that_leads_out_is_refused(server, name):
    case = server.case()
    answer = case.upload({"first.txt": "Fine.", name.replace("HOME", str(server.home)): "Out."})
    assert (answer.status, b"no name for a file" in answer.body) == (400, True)
    assert list(files_of(case.folder)) == ["case.json"]
    assert list(server.home.rglob("x.txt")) == []


def test_a_zip_is_never_unpacked_out_of_its_folder_or_past_the_limits(server):
    case = server.case({"a.zip": zipped({"known/a.txt": "Fine.", "../../x.txt": "Out."})})
    case.upload({"b.zip": zipped({"known/a.txt": bytes(60 * limits.MEGABYTE)})})
    first, second = case.page().texts("#uploads .warning")
    assert "points outside" in first
    assert "past the limit" in second
    assert sum(map(len, files_of(case.folder).values())) < limits.MEGABYTE
    assert list(server.home.rglob("x.txt")) == []


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ([limits.MAX_FILE_BYTES + 1], "1,000 MB for one file"),
        ([10**9] * 5, "4,000 MB"),
        ([9], "whole"),
    ],
)
def test_an_upload_is_held_to_the_limits_before_it_is_stored(server, sizes, cause):
    case = server.case()
    head = json.dumps([[f"{at}.txt", size] for at, size in enumerate(sizes)])
    assert server.ask(case.path + "uploads", f"{head}\nSome").status == 400
    assert cause in case.page().texts("#add #fault")[0]
    assert list(files_of(case.folder)) == ["case.json"]


def received(folder, chunks):
    async def stream():
        for chunk in chunks:
            yield chunk

    folder.mkdir()
    asyncio.run(uploads.receive(stream(), folder))
    return files_of(folder)


def test_no_more_is_taken_than_was_declared(tmp_path, monkeypatch):
    body = b'[["a", 3], ["b/c", 0], [".DS_Store", 2], ["d", 4]]\none..two\nand much more'
    for size in range(1, len(body) + 1):
        chunks = [body[at : at + size] for at in range(0, len(body), size)]
        assert received(tmp_path / str(size), chunks) == {"a": b"one", "b/c": b"", "d": b"two\n"}
    monkeypatch.setattr(uploads, "LONGEST_LIST", 100)
    with pytest.raises(InputError):
        received(tmp_path / "endless", chunks := iter([b"[" * 10] * 1000))
    assert len(list(chunks)) > 900


def test_a_manifest_reaches_only_the_files_that_came_with_it(server, finished, secret):
    case = server.case()
    outside = [secret, os.path.relpath(secret, case.folder / "uploads/1")]
    outside.append(f"../../../{finished.folder.name}/uploads/1/note.txt")
    manifest = "file,author\n" + "".join(f"{path},Ann\n" for path in outside)
    case.upload({"list.csv": manifest})
    assert case.rows() == []
    case.do("upload-role", number=1, value="texts")
    assert "none of the 3 files" in case.run()
    case.upload({"list.csv": manifest + "own.txt,Bob\n", "own.txt": "Mine."})
    assert case.rows() == [("own.txt", "Bob", "texts")]


@pytest.mark.parametrize(
    "name",
    ["forensics-index.json", "known/Forensics-Index.JSON", "known.picks", "a.picks\t.", "case.zip"],
)
def test_an_index_or_a_list_of_picks_is_refused(server, secret, name):
    picks = json.dumps({"format_version": 1, "sources": {str(secret): {secret.name: ["a", "b"]}}})
    data = zipped({"known/forensics-index.json": "{}", "a.txt": "A"}) if "zip" in name else picks
    assert b"Add the texts themselves" in server.case().upload({name: data}).body


def test_neither_an_upload_nor_a_form_runs_code_or_names_a_file(server, secret):
    ran = secret.with_name("ran")
    code = f"open({str(ran)!r}, 'w')\n"
    task = f'task = "tally"\nplugins = ["numpy.py"]\n[corpus]\ntexts = "{secret}"\n'
    case = server.case({"task.toml": task, "numpy.py": code, "sitecustomize.py": code})
    offered = set(case.page().values("[data-saves] [name^=key]", "name"))
    never = ("words", "names_file", "texts", "corpus", "method", "plugins", "disable_plugins")
    assert {"key.mood", "key.sizes", "key.seed"} <= offered
    assert offered.isdisjoint(f"key.{key}" for key in never)
    plugin = case.folder / "uploads/1/texts/numpy.py"
    forged = dict.fromkeys(never[:-2], secret)
    results = case.run(plugins=plugin, disable_plugins="tally", **forged)
    assert [name for name, _, _ in results["texts"]] == ["numpy.py", "sitecustomize.py"]
    assert "secret" not in json.dumps(results)
    assert results["provenance"]["task"]["plugins"] == []
    assert "Unknown method" in case.run(methods=f'{{extends = "delta", words_file = "{secret}"}}')
    assert not ran.exists()


@pytest.mark.parametrize("change", [{"uploads": {"1": {"path": "../.."}}}, {"runs": {"..": {}}}])
def test_a_case_from_someone_else_stays_in_its_folder(server, change):
    file = (case := server.case()).folder / "case.json"
    file.write_text(
        json.dumps(json.loads(file.read_text(encoding="utf-8")) | change), encoding="utf-8"
    )
    assert "Cannot open the case" in case.page().texts("#fault")[0]
