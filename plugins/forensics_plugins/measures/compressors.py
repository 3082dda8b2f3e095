"""Compressors for NCD. Each gives a raw stream, because a header would bias short texts.

A compressor is any `bytes -> bytes` that threads can share. It may have `window` (the bytes that
it can see at once), `versions`, `after` and `idempotent`.
"""

import bz2
import lzma
import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

Level = Annotated[int, Field(ge=1, le=9)]
LARGEST_WINDOW = 1 << 26
_BZ2_FRAME = len(bz2.compress(b""))


@dataclass(frozen=True)
class Zlib:
    """Deflate, which sees 32 KiB."""

    level: Level = 6
    window = (1 << 15) - 262  # zlib keeps 262 bytes of its window for looking ahead.

    @property
    def versions(self) -> dict[str, str]:
        return {"zlib": zlib.ZLIB_RUNTIME_VERSION}  # zlib-ng names itself there.

    def __call__(self, data: bytes) -> bytes:
        return zlib.compress(data, self.level, wbits=-15)

    def after(self, first: bytes) -> Callable[[bytes], int]:
        """The size of `first` followed by any second text, compressing `first` only once."""
        primed = zlib.compressobj(self.level, wbits=-15)
        written = len(primed.compress(first))

        def size(second: bytes) -> int:
            stream = primed.copy()
            return written + len(stream.compress(second)) + len(stream.flush())

        return size


class Bz2:
    """Block sorting, in blocks of 900 kB."""

    window = 880_000  # Its first run-length pass can lengthen a block a little.
    idempotent = False  # A second copy of a text costs it a quarter as much again.

    @property
    def versions(self) -> dict[str, str]:
        return {"bz2": "Python's standard library"}

    def __call__(self, data: bytes) -> bytes:
        # The level is only the size of a block, and a large one takes time to set up.
        level = min(len(data) // 75_000 + 1, 9)
        return bz2.compress(data, level)[_BZ2_FRAME:]


_ZSTD = threading.local()
_PRIMED_BITS = 20
"""Longer texts need the long-distance search, which does not look into a dictionary."""


@dataclass(frozen=True)
class Zstd:
    """Zstandard, with a window as large as the pair."""

    level: Annotated[int, Field(ge=1, le=22)] = 7
    window = LARGEST_WINDOW

    @property
    def versions(self) -> dict[str, str]:
        import zstandard

        return {"zstd": ".".join(map(str, zstandard.ZSTD_VERSION))}

    def __call__(self, data: bytes) -> bytes:
        import zstandard

        bits = min(max(len(data).bit_length(), 10), 27)
        # A ZstdCompressor serves one thread, and is costly to set up.
        own = vars(_ZSTD).setdefault("compressors", {})
        if (self.level, bits) not in own:
            parameters = self._parameters(bits)
            own[self.level, bits] = zstandard.ZstdCompressor(compression_params=parameters)
        return bytes(own[self.level, bits].compress(data))

    def after(self, first: bytes) -> Callable[[bytes], int]:
        """The size of `first` followed by any second text, with `first` as a dictionary."""
        import zstandard

        if len(first) >> _PRIMED_BITS:
            return lambda second: len(self(first + second))
        parameters = self._parameters(max(len(first).bit_length() + 1, 14))
        known = zstandard.ZstdCompressionDict(first, zstandard.DICT_TYPE_RAWCONTENT)
        known.precompute_compress(compression_params=parameters)
        primed = zstandard.ZstdCompressor(dict_data=known, compression_params=parameters)
        written = len(self(first)) - len(self(b""))
        return lambda second: written + len(primed.compress(second))

    def _parameters(self, bits: int) -> Any:
        import zstandard

        return zstandard.ZstdCompressionParameters.from_level(
            self.level,
            source_size=1 << bits,
            window_log=bits,
            enable_ldm=bits > _PRIMED_BITS + 1,
            format=zstandard.FORMAT_ZSTD1_MAGICLESS,
            write_content_size=False,
        )


@dataclass(frozen=True)
class Lzma:
    """LZMA, with a dictionary as large as the pair."""

    level: Level = 6
    window = LARGEST_WINDOW

    @property
    def versions(self) -> dict[str, str]:
        return {"lzma": "Python's standard library"}

    def __call__(self, data: bytes) -> bytes:
        size = min(max(len(data), 1 << 12), self.window)
        filters = [{"id": lzma.FILTER_LZMA2, "preset": self.level, "dict_size": size}]
        return lzma.compress(data, lzma.FORMAT_RAW, filters=filters)
