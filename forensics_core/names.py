"""Names of authors and files as people type them."""

import posixpath
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from forensics_core.errors import InputError

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0\xad\u200b\u200e\u200f\u2060\ufeff]")


def tidy(name: str) -> str:
    """Without stray or invisible spaces, in one Unicode form."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", name)).split())


def fold(name: str) -> str:
    """Equal for names that differ only by case, stray spaces or the style of an apostrophe."""
    return tidy(name).casefold().replace("’", "'")


def usual_spellings(authors: Iterable[str]) -> dict[str, str]:
    """Each spelling of an author's name with the one that most texts use."""
    counts = Counter(authors)
    usual: dict[str, str] = {}
    for author in sorted(counts, key=lambda author: (-counts[author], tidy(author))):
        usual.setdefault(fold(author), tidy(author))
    return {author: usual[fold(author)] for author in counts}


def listing(names: Sequence[str], most: int = 5) -> str:
    """The first few names, for a message."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"'{name}'" for name in names[:most]) + rest


def count(number: int, noun: str) -> str:
    """A number with its noun, for a message."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def clean_path(typed: str) -> str:
    return posixpath.normpath(typed.strip().replace("\\", "/"))


class FileIndex:
    """Finds the file that a table's cell means, though it lacks the folder or the extension."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._indexes: dict[Callable[[str], str], dict[str, list[str]]] = {}

    def find(self, typed: str) -> str | None:
        if typed in self._names:
            return typed
        path = clean_path(typed)
        if path in self._names:
            return path
        wanted = fold(path)
        for key in (fold, _without_extension, _base_name, _stem):
            if found := self._index(key).get(wanted):
                return _only(typed, found)
        # The cell may hold more of the path than the name does, but never a different path.
        while "/" in wanted:
            wanted = wanted.partition("/")[2]
            if found := self._index(fold).get(wanted):
                return _only(typed, found)
        return None

    def _index(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        if key not in self._indexes:
            self._indexes[key] = defaultdict(list)
            for name in self._names:
                self._indexes[key][key(name)].append(name)
        return self._indexes[key]


def _only(typed: str, found: list[str]) -> str:
    if len(found) > 1:
        raise InputError(
            f"'{typed}' could be any of {listing(sorted(found))}. Write the full path."
        )
    return found[0]


def _without_extension(name: str) -> str:
    return fold(posixpath.splitext(name)[0])


def _base_name(name: str) -> str:
    return fold(posixpath.basename(name))


def _stem(name: str) -> str:
    return _without_extension(posixpath.basename(name))
