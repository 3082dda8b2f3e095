"""A folder for each author, or files named Author_Title."""

import re
from collections.abc import Sequence

from forensics_core import InputError, Listing, fold, listing

_ROLES = ("known", "questioned")
_ABOUT = re.compile(r"(?i)(read_?me|licen[cs]e|copying)(\.\w+)?")


def pass_over_asides(corpus: Listing) -> None:
    """Task files, and a README or licence beside the texts, are passed over with a warning."""
    tasks = [file for file in corpus.files if file.suffix == ".toml"]
    corpus.pass_over(tasks, "such a file is a task, for `forensics run`, and not a text.")
    if len(corpus.found) - len(tasks) > 1:
        about = [file for file in corpus.files if _ABOUT.fullmatch(file.name)]
        corpus.pass_over(about, "such a file describes a corpus. Rename it if it is a text.")


def arrange(corpus: Listing) -> None:
    """The author is a file's first folder or, with no folders, what precedes _ in its name."""
    files = corpus.files
    for file, author in zip(files, authors_of([f.name for f in files], corpus), strict=True):
        corpus.take(file, author)
    corpus.remedy = (
        "Put each text in a folder named after its author, name it Author_Title.txt, or list it "
        "in a CSV manifest with the columns file and author."
    )


def folder_of(name: str) -> str | None:
    """A path's first folder. A zip counts as a folder, less its suffix."""
    folder, slash, _ = name.partition("/")
    return re.sub(r"(?i)\.zip$", "", folder).strip() or None if slash else None


def authors_of(names: Sequence[str], corpus: Listing) -> list[str | None]:
    if any("/" in name for name in names):
        authors = list(map(folder_of, names))
    else:
        authors = [
            name.partition("_")[0].strip() or None if "_" in name else None for name in names
        ]
        # Unless authors were asked for, text_1 and text_2 are no sign of a writer called "text".
        if not corpus.labelled and (
            2 * authors.count(None) >= len(names) or len(set(authors) - {None}) < 2
        ):
            return [None] * len(names)
    if corpus.labelled and (roles := sorted(a for a in set(authors) if a and fold(a) in _ROLES)):
        raise InputError(
            f"It looks like a whole case: {listing(roles)} would be taken for authors. Give the "
            "folder that holds only the authors' folders, and keep the questioned texts outside it."
        )
    return authors
