"""Chooses some of a corpus's texts by sender and date."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date, datetime

from forensics_core.documents import Document, Notice
from forensics_core.errors import InputError, unknown
from forensics_core.names import count, fold, listing

Moment = str | date
"""A day or a time, as ISO 8601 has it: 2021-03-31 or 2021-03-31T14:30."""


@dataclass(frozen=True)
class Selection:
    """The texts by any of `senders`, from `since` up to but not including `before`."""

    senders: str | Sequence[str] = ()
    since: Moment | None = None
    before: Moment | None = None

    def __post_init__(self) -> None:
        since, before = _moment("since", self.since), _moment("before", self.before)
        if since and before and not _precedes(since, before):
            raise InputError(f"`since` ({self.since}) must come before `before` ({self.before}).")
        if not isinstance(self.senders, str | list | tuple):
            raise InputError("`senders` must be a name or a list of names.")

    @staticmethod
    def of(given: Mapping[str, object], where: str) -> "Selection":
        """From a table in a task file."""
        known = [field.name for field in fields(Selection)]
        for key in given.keys() - known:
            raise unknown("key", key, known, where)
        return Selection(**given)  # type: ignore[arg-type]

    def __bool__(self) -> bool:
        return bool(self.senders or self.since or self.before)

    @property
    def _typed(self) -> list[str]:
        return [self.senders] if isinstance(self.senders, str) else list(map(str, self.senders))

    @property
    def chosen(self) -> frozenset[str]:
        """The senders, as `fold` spells them."""
        return frozenset(map(fold, self._typed))

    def among(self, documents: list[Document]) -> tuple[list[Document], list[Notice]]:
        """The chosen texts, and a warning about those that have no date."""
        chosen = self._by_sender(documents)
        since, before = _moment("since", self.since), _moment("before", self.before)
        if not (since or before):
            return chosen, []
        within, undated, days = list[Document](), list[str](), set[date]()
        for document in chosen:
            if not (moments := _moments(document)):
                undated.append(document.name)
                continue
            days.update(moment.date() for moment in moments)
            inside = {
                not (since and _precedes(moment, since))
                and (not before or _precedes(moment, before))
                for moment in moments
            }
            if len(inside) > 1:
                raise InputError(
                    f"'{document.name}' may date from {document.columns['possible_dates']}: the "
                    "file does not show whether the day or the month comes first. Export a longer "
                    "stretch, with a day after the 12th."
                )
            if True in inside:
                within.append(document)
        if not days:
            raise InputError("Its texts have no dates. Add a column headed 'date', or set no span.")
        if not within:
            raise InputError(
                f"No text lies in the span of dates: they run from {min(days)} to {max(days)}. "
                "Change `since` or `before`."
            )
        message = f"Left out {count(len(undated), 'text')} with no date: {listing(undated)}."
        return within, [Notice("undated", message, tuple(undated))] if undated else []

    def _by_sender(self, documents: list[Document]) -> list[Document]:
        if not self.senders:
            return documents
        present = {name for d in documents for name in (d.author, d.columns.get("sender")) if name}
        spellings = {name: fold(name) for name in present}
        for name in self._typed:
            if fold(name) not in spellings.values():
                choice = f"Choose from {listing(sorted(present), 20)}." if present else "Name none."
                raise InputError(f"It has no text by the sender '{name}'. {choice}")
        folded = self.chosen
        wanted = {name for name, spelling in spellings.items() if spelling in folded}
        return [d for d in documents if d.author in wanted or d.columns.get("sender") in wanted]


def _moments(document: Document) -> list[datetime]:
    """Its date, or all that it may be; none if it has no date."""
    if moment := document.date:
        return [moment]
    written = document.columns.get("date") or document.columns.get("possible_dates")
    try:
        return [datetime.fromisoformat(each) for each in written.split(" or ")] if written else []
    except ValueError:
        raise InputError(
            f"The date '{written}' of '{document.name}' cannot be read with certainty. "
            "Write dates as 2021-03-31."
        ) from None


def _moment(key: str, given: Moment | None) -> datetime | None:
    try:
        return None if given is None else datetime.fromisoformat(str(given).strip())
    except ValueError:
        raise InputError(
            f"`{key}` is '{given}', which is no date. Write it as 2021-03-31 or 2021-03-31T14:30."
        ) from None


def _precedes(first: datetime, second: datetime) -> bool:
    """Unless both have a zone, the clocks are compared as they were written."""
    if first.tzinfo and second.tzinfo:
        return first < second
    return first.replace(tzinfo=None) < second.replace(tzinfo=None)
