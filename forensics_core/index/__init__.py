"""Stored dictionaries: an inverted index on disk, with the texts and their labels.

`index` is the public face. Every run asks `is_index`, so this module imports none of the others.
"""

import os

MANIFEST = "forensics-index.json"


def is_index(source: object) -> bool:
    if not isinstance(source, str | os.PathLike):
        return False
    return os.path.lexists(os.path.join(os.path.expanduser(source), MANIFEST))
