"""Mail programs' folders: Maildirs, and the indexes that lie beside an mbox."""

import posixpath
import re

from forensics_core import Listing
from forensics_plugins.layouts.folders import folder_of

_DELIVERED = re.compile(r"(?s)(.*/|)(cur|new)/([^/]+)")
_MAILDIR_NAME = re.compile(r"\d{9,}[._].*|.*[:;!_\uf022]2,[A-Za-z]*")
"""A Maildir names a message by the time of its delivery, and adds its flags."""
_BOOKKEEPING = re.compile(
    r"tmp/[^/]+|(?:dovecot|courier|\.?mbsync|\.uidvalidity|maildir(?:folder|size)|subscriptions)"
    r"[^/]*(?:/[^/]+)?"
)
_NOBODY = re.compile(r"(?i)\..*|maildir|mail|inbox|sent|archive")


def arrange(corpus: Listing) -> None:
    """A Maildir's messages are in `cur` and `new`. Their senders are their authors."""
    files = corpus.files
    names = {file.name for file in files}
    places = {file: place for file in files if (place := _DELIVERED.fullmatch(file.name))}
    # An author may be called New, and have a folder of essays.
    roots = {
        place[1]
        for file, place in places.items()
        if _MAILDIR_NAME.fullmatch(place[3]) or (place[2] == "cur" and file.suffix != ".txt")
    }
    for file in files:
        if file in places and (root := places[file][1]) in roots:
            owner = folder_of(root)
            corpus.take(file, None if _NOBODY.fullmatch(owner or "") else owner, reader="eml")
        elif _is_bookkeeping(file.name, roots) or _is_index(file.name, names):
            corpus.drop([file])


def _is_bookkeeping(name: str, roots: set[str]) -> bool:
    starts = (0, *(slash.end() for slash in re.finditer("/", name))) if roots else ()
    if any(name[:start] in roots and _BOOKKEEPING.fullmatch(name, start) for start in starts):
        return True
    return bool(roots) and posixpath.basename(name).startswith(("dovecot", "maildirfolder"))


def _is_index(name: str, names: set[str]) -> bool:
    """Thunderbird's and Apple Mail's tables of an mbox's contents."""
    if name.endswith("table_of_contents"):
        return name.removesuffix("table_of_contents") + "mbox" in names
    return name.endswith(".msf") and name.removesuffix(".msf") in names
