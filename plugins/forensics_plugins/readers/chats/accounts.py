"""What the exports in JSON share: parsing them, and naming senders by their accounts."""

import json
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from forensics_core import InputError


@contextmanager
def parsed(data: bytes, program: str, reduce: Callable[[Any], Any] | None = None) -> Iterator[Any]:
    """The JSON, for a block in which a missing or mistyped field means a damaged file."""
    try:
        yield json.loads(data, object_hook=reduce)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise InputError(
            f"It is cut short, or not as {program} exports it. Export it again, as JSON."
        ) from None


def authors(names: Mapping[str, str]) -> dict[str, str]:
    """A name for each account. Where two would read alike, each has its account added."""
    bearers = Counter(map(_as_read, names.values()))
    return {
        account: (f"{name} ({account})" if bearers[_as_read(name)] > 1 else name)
        if name
        else account
        for account, name in names.items()
    }


def _as_read(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
