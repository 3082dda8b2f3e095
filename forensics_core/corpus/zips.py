"""The files of a zip, and of the zips among a corpus's files."""

import io
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, TYPE_CHECKING

from forensics_core.corpus import files
from forensics_core.corpus.files import File
from forensics_core.corpus.limits import MAX_FOLDER_DEPTH, MAX_ZIP_DEPTH, Archive, Unpacking
from forensics_core.errors import InputError

if TYPE_CHECKING:
    from zipfile import ZipInfo

_UTF8_FLAG, _UNICODE_PATH = 0x800, 0x7075
_CODE_PAGES = ("cp737", "cp850", "cp852", "cp857", "cp862", "cp866", "cp1251", "cp1252")
_CODE_PAGES_CJK = ("cp932", "gb18030", "cp949", "big5hkscs")


def in_zip(stream: IO[bytes], wanted: Callable[[File], bool]) -> list[File]:
    """The members, named as if the folder that was zipped had been given."""
    unpacking = Unpacking(stream.seek(0, 2))
    found = _members(Archive(stream, unpacking))
    while len(tops := {file.name[: file.name.find("/") + 1] for file in found}) == 1 and (
        top := tops.pop()
    ):
        found = [File(file.name.removeprefix(top), file.read) for file in found]
    return list(unzipped(found, wanted, unpacking, 1))


def unzipped(
    found: list[File], wanted: Callable[[File], bool], unpacking: Unpacking, depth: int = 0
) -> Iterator[File]:
    """Each zip gives way to its members, as a folder of its name, unless a reader wants it."""
    for file in found:
        if file.suffix != ".zip" or wanted(file):
            yield file
            continue
        try:
            if depth >= MAX_ZIP_DEPTH:
                raise InputError(f"Zips may be nested {MAX_ZIP_DEPTH} deep. Unpack this one.")
            data = file.read()
            unpacking.packed += 0 if depth else len(data)
            if not (members := _members(Archive(io.BytesIO(data), unpacking))):
                raise InputError("The zip holds no texts. Add some, or remove it.")
        except InputError as error:
            yield files.refused(file.name, str(error))
            continue
        members = [File(f"{file.name}/{name}", read) for name, read in members]
        yield from unzipped(members, wanted, unpacking, depth + 1)


def _members(archive: Archive) -> list[File]:
    found = [
        File(name.replace("\\", "/").removeprefix("./"), partial(archive.read, member))
        for name, member in zip(_names(archive.members), archive.members, strict=True)
    ]
    for name, _ in found:
        if name.startswith("/") or ".." in name.split("/"):
            raise InputError(f"Its member '{name}' points outside it. Zip the folder afresh.")
        if name.count("/") > MAX_FOLDER_DEPTH:
            raise InputError(
                f"Its folders are nested past the limit of {MAX_FOLDER_DEPTH} levels. Flatten them."
            )
    present = {file.name for file in found}
    return files.less_results([file for file in found if _is_text(file.name, present)])


def _is_text(name: str, present: set[str]) -> bool:
    parts = name.split("/")
    folders = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
    return not any(map(files.is_system, parts)) and not any(
        files.is_saved_page(folder, present.__contains__) for folder in folders
    )


def _names(members: "list[ZipInfo]") -> list[str]:
    """A name without the UTF-8 flag is in its maker's code page, which Python takes for cp437."""
    raw = {
        m: m.filename.encode("cp437")
        for m in members
        if not m.flag_bits & _UTF8_FLAG and m.filename == m.orig_filename
    }
    encoding = _code_page(b"/".join(raw.values()))
    return [
        _unicode_path(m, raw[m]) or raw[m].decode(encoding, "replace") if m in raw else m.filename
        for m in members
    ]


def _unicode_path(member: "ZipInfo", raw: bytes) -> str | None:
    """The copy in UTF-8 that WinZip and Info-ZIP add, known by the checksum of the old name."""
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH and extra[4:9] == struct.pack("<BI", 1, zlib.crc32(raw)):
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return None


def _code_page(names: bytes) -> str:
    """A few names are too little for a detector, so the format's own code page is tried first."""
    if "\ufffd" not in names.decode(errors="replace"):
        return "utf-8"
    words = sorted({w for w in re.findall(rb"[A-Za-z\x80-\xff]+", names) if not w.isascii()})
    # cp850 has every Latin letter of cp437, the format's default, in the same place.
    western = (word.decode("cp850") for word in words)
    if all(w.isalpha() and (w[1:].islower() or w.isupper()) for w in western) and any(
        re.search(rb"[a-zA-Z]{2}", word) for word in words
    ):
        return "cp850"
    import chardet

    pages = _CODE_PAGES + _CODE_PAGES_CJK
    found = chardet.detect(b" ".join(words), compat_names=False, include_encodings=pages)
    return found["encoding"] or "cp850"
