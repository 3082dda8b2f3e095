"""The files of a folder or zip, less system litter and the product's own results."""

import os
import stat
from collections.abc import Callable, Iterator
from functools import partial
from glob import glob
from typing import IO, NamedTuple

from forensics_core.corpus.decoding import decode
from forensics_core.corpus.limits import Archive, check_size
from forensics_core.errors import InputError
from forensics_core.ledger import LEDGER, listed

_LITTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r", "$recycle.bin"}
_UTF8_NAME = 0x800


class File(NamedTuple):
    name: str
    """The path below the corpus's folder, with forward slashes."""
    read: Callable[[], bytes]


def suffix(name: str) -> str:
    _, dot, ending = name.rpartition(".")
    return f".{ending.lower()}" if dot and "/" not in ending else ""


def on_disk(name: str, path: str) -> File:
    return File(_storable(name), partial(read_bytes, path))


def _storable(name: str) -> str:
    """A name that is not UTF-8 could be neither printed nor stored."""
    if name.isascii():
        return name
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def read_bytes(path: str) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise InputError("It is not an ordinary file. Save its text to one.")
        check_size(status.st_size)
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise InputError(f"{error.strerror}. Check its path and permissions.") from None


def in_folder(folder: str, *, nested: bool = True) -> list[File]:
    return _less_results(list(_walk(folder, "", frozenset(), nested)))


def barren_folders(folder: str, found: list[File]) -> list[str]:
    """The folders that hold none of these files, other than litter and folders of results."""
    fertile = {file.name.partition("/")[0] for file in found if "/" in file.name}
    entries = {entry.name: entry for entry in os.scandir(folder)}
    return [
        _storable(name)
        for name, entry in entries.items()
        if _storable(name) not in fertile
        and os.path.isdir(entry)
        and not _is_litter(name)
        and not _is_saved_page(name, entries.__contains__)
        and not glob(".forensics-*", root_dir=entry.path)
    ]


def _less_results(found: list[File]) -> list[File]:
    """Without ledgers and the files that they list. Any other file may be someone's text."""
    ours = set()
    for name, read in found:
        if name.endswith(LEDGER):
            ours |= {name, *(f"{name.removesuffix(LEDGER)}{own}" for own in listed(read))}
    return [file for file in found if file.name not in ours]


def _walk(folder: str, prefix: str, above: frozenset[str], nested: bool) -> Iterator[File]:
    real = os.path.realpath(folder)
    if real in above:  # A link back up: its files are being listed already.
        return
    try:
        entries = {entry.name: entry for entry in os.scandir(folder)}
    except OSError as error:
        yield File(prefix or ".", partial(_refuse, f"{error.strerror}. Check its permissions."))
        return
    for name, entry in entries.items():
        if _is_litter(name) and name != LEDGER:
            continue
        if not os.path.isdir(entry.path) if entry.is_symlink() else not entry.is_dir():
            yield on_disk(prefix + name, entry.path)
        elif nested and not _is_saved_page(name, entries.__contains__):
            yield from _walk(entry.path, f"{prefix}{name}/", above | {real}, nested)


def _refuse(message: str) -> bytes:
    raise InputError(message)


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER


def _is_saved_page(folder: str, exists: Callable[[str], bool]) -> bool:
    """Whether a browser put the scripts and pictures of a page into this folder."""
    page = folder.removesuffix("_files")
    return page != folder and (exists(f"{page}.html") or exists(f"{page}.htm"))


def in_zip(stream: IO[bytes]) -> list[File]:
    """The members, named as if the folder that was zipped had been given."""
    archive = Archive(stream)
    # A name without the UTF-8 flag is in its maker's encoding, which Python takes for cp437.
    unflagged = {
        m: m.orig_filename.encode("cp437") for m in archive.members if not m.flag_bits & _UTF8_NAME
    }
    names = dict(
        zip(unflagged, decode(b"\n".join(unflagged.values())).text.split("\n"), strict=False)
    )
    files = [
        File(
            names.get(member, member.filename).replace("\\", "/").removeprefix("./"),
            partial(archive.read, member),
        )
        for member in archive.members
    ]
    for name, _ in files:
        if name.startswith("/") or ".." in name.split("/"):
            raise InputError(f"Its member '{name}' points outside it. Zip the folder afresh.")
    present = {file.name for file in files}
    files = _less_results([file for file in files if _is_wanted(file.name, present)])
    while len(tops := {file.name[: file.name.find("/") + 1] for file in files}) == 1 and (
        top := tops.pop()
    ):
        files = [File(file.name.removeprefix(top), file.read) for file in files]
    return files


def _is_wanted(name: str, present: set[str]) -> bool:
    parts = name.split("/")
    folders = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
    return not any(_is_litter(part) and part != LEDGER for part in parts) and not any(
        _is_saved_page(folder, present.__contains__) for folder in folders
    )
