"""A text with what is known about it, and a warning about some texts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from forensics_core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Counts:
    """All that a table of frequencies says of one text."""

    words: tuple[str, ...] = field(repr=False)
    """The same object for every row of a table."""
    values: "Floats" = field(repr=False)
    length: float
    """The text's words, listed or not."""
    table: str
    advice: str
    """What a user can do instead, where the text itself is needed."""


@dataclass(frozen=True, slots=True)
class Document:
    """One text. A position in `text` plus `offset` is a position in the decoded file."""

    name: str
    text: str = field(repr=False)
    author: str | None = None
    group: str | None = None
    """Texts of one group, such as the pieces of one work, never validate each other."""
    offset: int = 0
    sha256: str = ""
    """Of the file's bytes; empty for a text given in memory."""
    encoding: str | None = None
    reader: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    """What else a manifest, table or reader says of it. A "date" is in ISO 8601."""
    hidden: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """Pieces of hidden or white text that the reader left out. An index does not store them."""
    counts: Counts | None = field(default=None, repr=False)
    """For a row of a frequency table, whose `text` is empty."""

    @property
    def date(self) -> datetime | None:
        """The column "date", if it can be read. A time with no zone counts as UTC."""
        try:
            moment = datetime.fromisoformat(self.columns.get("date", ""))
        except ValueError:
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    def __reduce__(self) -> tuple[object, ...]:
        """Several times quicker than a dataclass's own way, which counts for thousands of texts."""
        return type(self), tuple(getattr(self, name) for name in self.__match_args__)

    def piece(self, start: int, end: int, name: str | None = None) -> "Document":
        """The characters from `start` to `end`, in this document's group."""
        return replace(
            self,
            name=name or self.name,
            text=self.text[start:end],
            group=self.group or self.name,
            offset=self.offset + start,
        )


@dataclass(frozen=True, slots=True)
class Reading:
    """What a reader returns when it can also say what it decoded, or what it left out."""

    text: str
    encoding: str | None = None
    hidden: tuple[str, ...] = ()
    """Pieces of hidden or white text that are not in `text`."""


@dataclass(frozen=True, slots=True)
class Notice:
    """One entry of a result's `warnings`."""

    kind: str
    message: str
    documents: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    """Did the one author of `known` write `questioned`? `same` is the truth, where it is given."""

    name: str
    known: tuple[Document, ...]
    questioned: Document
    same: bool | None = None
