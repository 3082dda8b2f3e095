"""The sizes past which input is refused, and the one way that a zip is opened."""

from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from forensics_core.errors import InputError

if TYPE_CHECKING:
    from zipfile import ZipInfo

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 1000 * MEGABYTE
MAX_ARCHIVE_BYTES = 4000 * MEGABYTE
MAX_ARCHIVE_MEMBERS = 1_000_000
MAX_FOLDER_DEPTH = 100
MAX_ZIP_DEPTH = 3
MAX_EXPANSION = 100
"""Prose deflates to a third of its size and verbose XML to a twentieth."""
FREE_EXPANSION_BYTES = 50 * MEGABYTE


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"Its {size // MEGABYTE:,} MB are past the limit of "
            f"{MAX_FILE_BYTES // MEGABYTE:,} MB for one file. Split it."
        )


def check_growth(size: int, characters: int) -> None:
    """Many small files, each within the limits, must not add up to more than one could."""
    if characters > FREE_EXPANSION_BYTES + MAX_EXPANSION * size:
        raise InputError(
            f"{size:,} bytes of files unpack to {characters:,} characters, past the limit of "
            f"{MAX_EXPANSION} times their size. If you trust them, save them as plain text."
        )


@dataclass
class Unpacking:
    """What the zips of one corpus come to. Many, or nested ones, may not outgrow a single one."""

    packed: int = 0
    size: int = 0
    members: int = 0

    def admit(self, size: int, members: int) -> None:
        limit = min(MAX_ARCHIVE_BYTES, max(FREE_EXPANSION_BYTES, MAX_EXPANSION * self.packed))
        if self.size + size > limit or self.members + members > MAX_ARCHIVE_MEMBERS:
            whose = "these zips together" if self.members else "a zip of its size"
            raise InputError(
                f"It would unpack to {size // MEGABYTE:,} MB in {members:,} file(s), past the "
                f"limit of {limit // MEGABYTE:,} MB and {MAX_ARCHIVE_MEMBERS:,} files for {whose}. "
                "If you trust it, unpack it and give its texts."
            )
        self.size, self.members = self.size + size, self.members + members


class Archive:
    """A zip, read in memory within the limits. No member is ever written to disk."""

    def __init__(self, file: IO[bytes], unpacking: Unpacking | None = None) -> None:
        import zipfile

        unpacking = unpacking or Unpacking(file.seek(0, 2))
        try:
            self._zip = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
            raise InputError(
                "It is damaged, locked with a password or not in the format that its name says. "
                "Save it again."
            ) from None
        self.members = [member for member in self._zip.infolist() if not member.is_dir()]
        unpacking.admit(sum(member.file_size for member in self.members), len(self.members))

    def read(self, member: "str | ZipInfo") -> bytes:
        import zipfile
        import zlib

        try:
            info = self._zip.getinfo(member) if isinstance(member, str) else member
        except KeyError:
            raise InputError(f"It lacks its part '{member}'. Save it again.") from None
        check_size(info.file_size)
        if info.flag_bits & 1:
            raise InputError("It is locked with a password. Unpack the zip and give the folder.")
        # Python bounds the output of deflate only; bzip2 and LZMA could outgrow the stated size.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("It is not packed with deflate. Unpack the zip and give the folder.")
        try:
            with self._zip.open(info) as stream:
                return stream.read(info.file_size)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
            raise InputError(f"The zip is damaged ({error}). Save it again.") from None
