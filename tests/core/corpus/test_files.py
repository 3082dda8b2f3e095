"""Folders, links, zips and encodings."""

import os
import struct
import zipfile
import zlib

import pytest

from forensics_core import InputError, decode, load
from formats import write, zipped


def names(path, **options):
    return [document.name for document in load(path, **options)]


def test_only_known_system_files_are_passed_over(tmp_path):
    texts = [".38 Special/song.txt", "a/...and then.txt", "a/.plan", "a/so long~"]
    system = ["a/._x.txt", "a/.~lock.x.odt#", "a/x.txt~", "a/.x.txt.swp", ".gitignore", ".svn/x"]
    files = dict.fromkeys(texts + system, "words")
    assert names(write(tmp_path / "folder", files)) == texts
    assert names(write(tmp_path, {"a.zip": zipped(files)}) / "a.zip") == texts


@pytest.mark.parametrize(
    ("authors", "page"),
    [
        (["Muñoz", "Pérez"], "cp850"),
        (["Brontë"], "cp437"),
        (["François", "Émile", "Søren"], "cp850"),
        (["Dvořák", "Čapek"], "cp852"),
        (["Wałęsa"], "cp852"),
        (["Pérez"], "cp1252"),
        (["Толстой", "Чехов"], "cp866"),
        (["夏目漱石"], "cp932"),
        (["老舍", "鲁迅"], "gbk"),
        (["김소월"], "cp949"),
    ],
)
def test_names_in_old_zips(tmp_path, authors, page):
    raw = {"QXZ"[n] * len(a.encode(page)): a.encode(page) for n, a in enumerate(authors)}
    archive = zipped({f"{stand_in}_a.txt": "x" for stand_in in raw})
    for stand_in, name in raw.items():
        archive = archive.replace(f"{stand_in}_a".encode(), name + b"_a")
    found = load(write(tmp_path, {"a.zip": archive}) / "a.zip", labelled=True)
    assert {document.author for document in found} == set(authors)


def test_a_zips_own_unicode_name_wins(tmp_path):
    member, name = zipfile.ZipInfo("_.txt"), "ő.txt".encode()
    member.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(b"_.txt")) + name
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(member, "x")
    assert names(tmp_path / "a.zip") == ["ő.txt"]


def test_nested_zips_are_folders_and_each_bad_file_is_named(tmp_path):
    deep = zipped({"2.zip": zipped({"3.zip": zipped({"x.txt": "x"})})})
    files = {"ann.zip": zipped({"1.txt": "one", "2.docx": "x"}), "bo.zip": "x", "cy.zip": deep}
    write(tmp_path, {"all.zip": zipped(files | {"di/1.txt": "two"})})
    causes = {}
    found = load(tmp_path / "all.zip", labelled=True, on_unreadable=causes.__setitem__)
    assert [(d.name, d.author) for d in found] == [("ann.zip/1.txt", "ann"), ("di/1.txt", "di")]
    assert list(causes) == ["ann.zip/2.docx", "bo.zip", "cy.zip/2.zip/3.zip"]
    assert "nested 3 deep" in causes["cy.zip/2.zip/3.zip"]


def test_nested_zips_share_one_limit(tmp_path):
    inner = zipped({"a.txt": b"a " * 15_000_000})
    write(tmp_path, {"all.zip": zipped({"1.zip": inner, "2.zip": inner})})
    with pytest.raises(InputError, match=r"2\.zip: It would unpack to 30 MB"):
        load(tmp_path / "all.zip")
    with pytest.raises(InputError, match=r"2\.zip: It would unpack to 30 MB"):
        load(write(tmp_path / "folder", {"1.zip": inner, "2.zip": inner}))


@pytest.mark.parametrize(("target", "cause"), [("gone", "link to 'gone'"), ("link", "in a circle")])
def test_a_link_that_leads_nowhere(tmp_path, target, cause):
    try:
        os.symlink(target, tmp_path / "link")
    except OSError:
        pytest.skip("needs links")
    for corpus in (tmp_path, tmp_path / "link"):
        with pytest.raises(InputError, match=cause):
            load(corpus)


def test_folders_nested_too_deeply(tmp_path):
    name = "d/" * 102 + "x.txt"
    write(tmp_path, {f"in/{name}": "x", "a.zip": zipped({name: "x"})})
    for corpus in ("in", "a.zip"):
        with pytest.raises(InputError, match="limit of 100 levels"):
            load(tmp_path / corpus)


@pytest.mark.parametrize(
    "text", ["Adding +Michelle to this.", "a ~{b~} +AGE-", "\x1b[1m+Michelle x"]
)
def test_ascii_is_never_taken_for_an_encoding_within_it(text):
    assert decode(text.encode() * 40).text == text * 40


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "iso2022_jp"])
def test_encodings_that_could_pass_for_utf8(encoding):
    text = "今日は良い天気ですね。" * 9 if "jp" in encoding else "Plain words here. " * 9
    assert decode(text.encode(encoding)).text == text


def test_utf8_needs_no_detector(monkeypatch):
    monkeypatch.setattr("chardet.detect", None)
    assert (decode("é".encode()).encoding, decode(b"e").encoding) == ("utf-8", "ascii")
