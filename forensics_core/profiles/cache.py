"""Values that are made once in a run."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from forensics_core.runtime import current

T = TypeVar("T")


class Cache:
    """Makes each value once."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        current().caches.add(self)

    def clear(self) -> None:
        self._values.clear()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._values:
            self._values[key] = make()
        return cast(T, self._values[key])

    def forget(self, unwanted: Callable[[Any], bool]) -> None:
        """Free the values under such keys. They are made again if asked for."""
        self._values = {key: value for key, value in self._values.items() if not unwanted(key)}

    def values(self) -> list[Any]:
        return list(self._values.values())
