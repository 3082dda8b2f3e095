"""Texts of which only a table's word counts are known."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from forensics_core.documents import Counts, Document
from forensics_core.errors import InputError
from forensics_core.profiles.spelling import canonical

if TYPE_CHECKING:
    from forensics_core.profiles.dictionaries import Dictionaries


class NeedsTextError(InputError):
    """Something that reads a text was given a row of a frequency table."""

    def __init__(self, counts: Counts, who: str = "this step") -> None:
        super().__init__(
            f"'{counts.table}' is a table of frequencies. It does not keep the order of the "
            f"words or their punctuation, which {who} needs. Give the texts themselves, or, with "
            f"a task that does not cut or quote them, {counts.advice}.",
            "methods",
        )
        self.counts = counts


def are_counts(documents: Sequence[Document]) -> bool:
    """Whether they are rows of tables. Rows cannot be set beside texts, or beside other words."""
    rows = [document.counts for document in documents if document.counts]
    if rows and len(rows) < len(documents):
        raise InputError(
            f"'{rows[0].table}' is a table of frequencies, and cannot be compared with texts, "
            "whose words may be told apart by other rules. Give tables only, or texts only."
        )
    for row in {id(row.words): row for row in rows}.values():
        if odd := set(row.words) ^ set(rows[0].words):
            raise InputError(
                f"The tables '{rows[0].table}' and '{row.table}' list different words, such as "
                f"'{min(odd)}'. A word that a table leaves out need not be absent from its texts, "
                "so give both the same words."
            )
    return bool(rows)


def digests(rows: Sequence[Counts]) -> list[str]:
    """The same for equal rows, in whatever order their tables list the words."""
    lists = {id(row.words): row.words for row in rows}
    orders = {key: np.argsort(np.array(words, object)) for key, words in lists.items()}
    return [hashlib.sha256(row.values[orders[id(row.words)]].tobytes()).hexdigest() for row in rows]


def dictionaries(rows: Sequence[Counts], rewrite: Callable[[str], str]) -> "Dictionaries":
    """Keys are numbered in the table's order. Words that are rewritten alike are added up."""
    from forensics_core.profiles.dictionaries import Dictionaries
    from forensics_core.profiles.keys import KeyTable, keys_of

    table, spellings, numbers = KeyTable(), dict[int, str](), {}
    for words in {id(row.words): row.words for row in rows}.values():
        lines = canonical("".join(" ".join(word.splitlines()) + "\n" for word in words))
        keys = keys_of(written := rewrite(lines).split("\n")[:-1])
        kept = np.flatnonzero(list(map(bool, written)))
        spellings.update(zip(keys.tolist(), written, strict=True))
        numbers[id(words)] = kept, table.add(keys[kept])
    ids, values = [np.empty(0, np.int32)], [np.empty(0, np.float32)]
    for row in rows:
        kept, own = numbers[id(row.words)]
        sums = np.bincount(own, row.values[kept])
        ids.append(np.flatnonzero(sums).astype(np.int32))
        values.append(sums[ids[-1]].astype(np.float32))
    found = Dictionaries(
        np.concatenate(ids), np.concatenate(values), np.cumsum(list(map(len, ids))), table
    )
    return replace(
        found,
        speller=lambda keys: list(map(spellings.get, keys.tolist())),
        unlisted=np.array([row.length - row.values.sum() for row in rows]),
    )
