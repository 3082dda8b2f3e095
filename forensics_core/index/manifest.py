"""The one file that says what an index holds: its format, its recipe and its segments."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from forensics_core.errors import InputError
from forensics_core.index.pages import damaged
from forensics_core.index.segment import KINDS, MOST_TEXTS

FORMAT_VERSION = 1
Size = Annotated[int, Field(ge=0, lt=1 << 48)]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Named = str | dict[str, Any]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class Recipe(_Stored):
    """One view, written as in a task file, and the language that its components were given."""

    tokenizer: Named
    normalizers: list[Named]
    punctuation: bool
    dictionary: Named
    measure: Named
    language: str | None


class Entry(_Stored):
    """A segment's digest, which names its file, and the lengths of its arrays."""

    digest: Digest
    probe: Digest
    """A fingerprint of the keys that the recipe gave when the segment was written."""
    texts: Annotated[int, Field(ge=1, le=MOST_TEXTS)]
    characters: Size
    keys: Size
    holders: Size
    label_bytes: Size
    text_bytes: Size

    @property
    def shapes(self) -> dict[str, tuple[str, int]]:
        lists = (self.keys, self.keys + 1, self.holders)
        texts = (self.texts, self.label_bytes, self.texts + 1, self.text_bytes)
        return dict(zip(KINDS, zip(KINDS.values(), lists + texts, strict=True), strict=True))


class Manifest(_Stored):
    format_version: int = FORMAT_VERSION
    recipe: Recipe
    segments: list[Entry] = []

    @property
    def checksum(self) -> str:
        return _checksum(self.model_dump())

    def encoded(self) -> bytes:
        return json.dumps({**self.model_dump(), "checksum": self.checksum}, indent=1).encode()


def decoded(data: bytes, path: Path) -> Manifest:
    try:
        fields = json.loads(data)
        if (version := fields["format_version"]) > FORMAT_VERSION:
            raise InputError(
                f"The index '{path.parent}' has format {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade text-forensics."
            )
        if fields.pop("checksum") != _checksum(fields):
            raise damaged(path, "fails its checksum")
        return Manifest.model_validate(fields)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged(path, "cannot be read") from None


def _checksum(fields: object) -> str:
    canonical = json.dumps(fields, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()
