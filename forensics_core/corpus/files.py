"""The files of a folder, less the system's own and the product's results."""

import errno
import os
import re
import stat
from collections.abc import Callable, Iterator
from functools import partial
from glob import glob
from typing import NamedTuple

from forensics_core.corpus.limits import MAX_FOLDER_DEPTH, check_size
from forensics_core.errors import InputError
from forensics_core.ledger import LEDGER, listed

_SYSTEM = re.compile(
    r"""(?isx) (eh)?thumbs\.db | desktop\.ini | \$recycle\.bin | system\ volume\ information
    | __macosx | icon\r | \._.* | \.(ds_store | localized | apple(double|db|desktop) | fseventsd
    | spotlight-v100 | temporaryitems | documentrevisions-v100 | volumeicon\.icns | trash(es|-\d+)?
    | directory | nomedia | dropbox(\.\w+)? | stfolder | stversions | obsidian | forensics-.*
    | git(ignore|attributes|keep|modules|hub)? | keep | svn | hg(ignore)? | editorconfig | idea
    | vscode | venv | ipynb_checkpoints | rhistory | rapp\.history | rdata | rproj\.user)
    | @eadir | __pycache__ | ~\$.* | \.~lock\..*\# | \..+\.sw[op] | \.\#.+ | .+\.\w+~"""
)
"""What operating systems, version control, editors and their locks and backups leave behind."""


class File(NamedTuple):
    """A file of a corpus, on disk or in a zip. `read` raises `InputError` if it cannot be read."""

    name: str
    """The path below the corpus's folder, with forward slashes."""
    read: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        """In lower case, with its dot; empty if there is none."""
        _, dot, ending = self.name.rpartition(".")
        return f".{ending.lower()}" if dot and "/" not in ending else ""

    @staticmethod
    def at(path: str | os.PathLike[str]) -> "File":
        """The file at a path, called by its last part."""
        return on_disk(os.path.basename(path), os.path.expanduser(path))


def on_disk(name: str, path: str) -> File:
    return File(_storable(name), partial(read_bytes, path))


def refused(name: str, cause: str) -> File:
    """Stands for something that cannot be listed, so that it is reported with the other files."""

    def read() -> bytes:
        raise InputError(cause)

    return File(name, read)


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
        raise InputError(fault(path, error)) from None


def fault(path: str, error: OSError) -> str:
    """Why a path cannot be opened, and what to do."""
    if error.errno == errno.ELOOP:
        return "It is reached by links that lead round in a circle. Mend or remove the link."
    if not isinstance(error, FileNotFoundError):
        return f"{error.strerror}. Check its path and permissions."
    if os.path.islink(path):
        return f"It is a link to '{os.readlink(path)}', which does not exist. Mend or remove it."
    return "There is no such file or folder. Check the path."


def in_folder(folder: str, *, nested: bool = True) -> list[File]:
    return less_results(list(_walk(folder, "", frozenset(), nested)))


def barren_folders(folder: str, found: list[File]) -> list[str]:
    """The folders that hold none of these files, other than the system's and those of results."""
    fertile = {file.name.partition("/")[0] for file in found if "/" in file.name}
    entries = {entry.name: entry for entry in os.scandir(folder)}
    return [
        _storable(name)
        for name, entry in entries.items()
        if _storable(name) not in fertile
        and os.path.isdir(entry)
        and not is_system(name)
        and not is_saved_page(name, entries.__contains__)
        and not glob(".forensics-*", root_dir=entry.path)
    ]


def less_results(found: list[File]) -> list[File]:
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
    if len(above) > MAX_FOLDER_DEPTH:
        cause = f"Its folders are nested past the limit of {MAX_FOLDER_DEPTH} levels. Flatten them."
        yield refused(_storable(prefix), cause)
        return
    try:
        entries = {entry.name: entry for entry in os.scandir(folder)}
    except OSError as error:
        yield refused(_storable(prefix) or ".", fault(folder, error))
        return
    for name, entry in sorted(entries.items()):
        if is_system(name):
            continue
        if not os.path.isdir(entry.path) if entry.is_symlink() else not entry.is_dir():
            yield on_disk(prefix + name, entry.path)
        elif nested and not is_saved_page(name, entries.__contains__):
            yield from _walk(entry.path, f"{prefix}{name}/", above | {real}, nested)


def is_system(name: str) -> bool:
    return name != LEDGER and bool(_SYSTEM.fullmatch(name))


def is_saved_page(folder: str, exists: Callable[[str], bool]) -> bool:
    """Whether a browser put the scripts and pictures of a page into this folder."""
    page = folder.removesuffix("_files")
    return page != folder and (exists(f"{page}.html") or exists(f"{page}.htm"))
