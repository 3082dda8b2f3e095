"""Texts given as strings or as a data frame."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

from forensics_core.corpus.files import File
from forensics_core.documents import Document
from forensics_core.errors import InputError


@runtime_checkable
class Frame(Protocol):
    """A data frame of pandas, Polars or Arrow."""

    @property
    def columns(self) -> Any: ...


Texts = Mapping[str, str | Sequence[str]] | Sequence[str] | Sequence[Document]
_PATH_LENGTH = 500
_LIKE_PATH = re.compile(r"[/\\]|\.\w{1,8}$")


def table_of(frame: Frame, key: str) -> File:
    """As JSON Lines, so that the layouts treat it as they do any table."""
    import narwhals

    try:
        table = narwhals.from_native(frame, eager_only=True)  # type: ignore[call-overload]
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Cannot read the data frame given as `{key}`: {str(error).partition(chr(10))[0]}. "
            "Give one of pandas, Polars or Arrow that is in memory and has no heading twice."
        ) from None
    columns = [
        [None if null else v for v, null in zip(c.to_list(), c.is_null().to_list(), strict=True)]
        for c in table.iter_columns()
    ]
    headings, encode = list(map(str, table.columns)), json.JSONEncoder(default=str).encode
    lines = (encode(dict(zip(headings, row, strict=True))) for row in zip(*columns, strict=True))
    data = "\n".join(lines).encode()
    return File(f"{key}.jsonl", lambda: data)


def documents_of(texts: Texts, key: str, labelled: bool) -> list[Document]:
    if not isinstance(texts, Mapping):
        return _numbered(texts, f"{key}-", None, key)
    documents = []
    for label, value in texts.items():
        name = str(label)
        if isinstance(value, str) and not labelled:
            documents.append(Document(name, _text(value, key)))
        else:
            documents += _numbered(
                [value] if isinstance(value, str) else value, f"{name}/", name, key
            )
    return documents


def _text(text: str, key: str) -> str:
    if (
        len(text) < _PATH_LENGTH
        and _LIKE_PATH.search(text)
        and os.path.isfile(os.path.expanduser(text))
    ):
        raise InputError(
            f"`{key}` holds '{text}', a file's path, where a text belongs. Give the path by itself "
            "or its folder, not in a list or dict; or give the file's text."
        )
    return text


def _numbered(texts: object, prefix: str, author: str | None, key: str) -> list[Document]:
    items = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, bytes) else [texts]
    width = len(str(len(items)))  # Padded, so that sorting by name keeps the given order.
    documents = []
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            documents.append(Document(f"{prefix}{number:0{width}}", _text(item, key), author))
        elif isinstance(item, Document) and author is None:
            documents.append(item)
        else:
            raise InputError(
                f"`{key}` holds a value of type {type(item).__name__} where a text belongs. "
                "Give one path, a list of strings, or a dict of strings or lists of strings."
            )
    return documents
