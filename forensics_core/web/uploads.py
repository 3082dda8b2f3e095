"""Files from the browser, written into one folder as they arrive.

A request's body is a line of JSON with each file's name and size, and then the files' bytes. So
an upload is held to the limits before any of it is stored, and nothing is spooled elsewhere.
"""

import json
import os
import re
import shutil
from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from forensics_core.corpus import files, limits, picks, zips
from forensics_core.errors import InputError
from forensics_core.index import MANIFEST
from forensics_core.ledger import inside

LONGEST_LIST = 100 * limits.MEGABYTE
_ASIDE = re.compile(r"(?i).*\.toml|read_?me(\.\w+)?")
_TABLE = re.compile(r"(?i).*\.(csv|tsv|xlsx?|ods|json)")
BROKEN = "The files did not arrive whole. Add them again."


async def receive(chunks: AsyncIterator[bytes], folder: Path) -> None:
    held = bytearray()
    async for chunk in chunks:
        held += chunk
        if b"\n" in chunk or len(held) > LONGEST_LIST:
            break
    head, _, held = held.partition(b"\n")
    for name, size in _listed(head, folder):
        with _created(folder, name) as file:
            while size > len(held):
                size -= file.write(held)
                more: bytes = await anext(chunks, b"")
                if not (held := bytearray(more)):
                    raise InputError(BROKEN)
            file.write(held[:size])
            del held[:size]


def _listed(head: bytearray, folder: Path) -> list[tuple[str, int]]:
    try:
        listed = [(str(name), max(0, int(size))) for name, size in json.loads(head)]
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise InputError(BROKEN) from None
    for name, size in listed:
        try:
            limits.check_size(size)
        except InputError as error:
            raise InputError(f"Cannot add '{name}'. {error}") from None
    total = sum(size for _, size in listed)
    if total > limits.MAX_ARCHIVE_BYTES or len(listed) > limits.MAX_ARCHIVE_MEMBERS:
        raise InputError(
            f"These files are past the limit of {limits.MAX_ARCHIVE_BYTES // limits.MEGABYTE:,} MB "
            f"and {limits.MAX_ARCHIVE_MEMBERS:,} files at a time. Add them in parts."
        )
    if total > shutil.disk_usage(folder).free:
        raise InputError("The disk has no room for these files. Free some, and add them again.")
    return listed


def _created(folder: Path, name: str) -> BinaryIO:
    parts = name.split("/")
    if {"", ".", ".."} & {*parts} or re.search(r"[\0\\\ud800-\udfff]|^\w:", name):
        raise InputError(f"Cannot add '{name}': that is no name for a file. Rename it.")
    if len(parts) > limits.MAX_FOLDER_DEPTH:
        raise InputError(f"Folders may be nested {limits.MAX_FOLDER_DEPTH} deep. Flatten them.")
    # Both of these name other files. The dots and spaces at a name's end may yet be dropped.
    if any(
        " ".join(part.casefold().split()).rstrip(". ").endswith((MANIFEST, picks.SUFFIX))
        for part in parts
    ):
        raise InputError(
            f"Cannot add '{name}': it belongs to a stored index or to a downloaded case. "
            "Add the texts themselves."
        )
    try:
        if any(map(files.is_system, parts)):
            return open(os.devnull, "wb")
        (path := inside(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        return path.open("xb")
    except OSError as error:
        raise InputError(f"Cannot add '{name}': {error.strerror}. Rename it.") from None


def copy(found: Iterable[files.File], folder: Path) -> None:
    for name, read in found:
        with _created(folder, name) as file:
            file.write(read())


def corpora(folder: Path, roles: Collection[str]) -> list[tuple[str, list[Path]]]:
    """What arrived, as corpora: each with its folder's name, if any, and what lies at its top.

    A whole case, with folders such as `known` and `questioned`, is several.
    """
    top, label = sorted(folder.iterdir()), ""
    while len(top) == 1 and top[0].is_dir() and top[0].name.casefold() not in roles:
        top, label = sorted(top[0].iterdir()), top[0].name
    if len(top) == 1 and top[0].suffix.casefold() == ".zip" and top[0].is_file():
        with top[0].open("rb") as stream:
            members = []
            with suppress(InputError):  # Reading it will give the cause.
                members = zips.in_zip(stream, lambda file: True)
            if _is_case((file.name for file in members), roles):
                copy(members, unpacked := top[0].with_name(f"{top[0].stem} unpacked"))
                top = sorted(unpacked.iterdir())
    named = list[Path]()
    if _is_case((path.name + "/" * path.is_dir() for path in top), roles):
        named = [path for path in top if path.stem.casefold() in roles]
        top = [path for path in top if path not in named and not _ASIDE.fullmatch(path.name)]
        label = label if top[1:] else ""
    found = [("", [path]) for path in named] + [(label, top)] * bool(top)
    if not found:
        raise InputError("There were no files to add. Choose a folder that holds some.")
    return found


def _is_case(names: Iterable[str], roles: Collection[str]) -> bool:
    """Not where a table may be a manifest or an export's index, which needs its files beside it."""
    tops = {re.sub(r"(?s)(\.zip)?/.*|\.zip$", "/", name.casefold()) for name in names}
    if {"task.toml", "uploads/", "runs/"} <= tops:
        raise InputError("This is a downloaded case. Unpack it into the folder of your cases.")
    free = [role for role in roles if f"{role}/" not in tops]
    tables = {name.rpartition(".")[0] for name in tops if _TABLE.fullmatch(name)}
    all_named = {name.rpartition(".")[0] for name in tops} <= {*roles} and len(tops) > 1
    return (all_named or len(free) < len(roles)) and tables <= {*free}
