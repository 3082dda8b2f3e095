"""A layout."""

from forensics_core import Listing


def bylines(corpus: Listing) -> None:
    """Files named TITLE.by.AUTHOR.txt, in any folder."""
    for file in corpus.files:
        _, marked, rest = file.name.rpartition("/")[2].rpartition(".by.")
        if marked and "." in rest:
            corpus.take(file, author=rest.rpartition(".")[0])
