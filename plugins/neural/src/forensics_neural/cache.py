"""Vectors on disk, a file for each, named by a hash of the text and of how it was read."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from huggingface_hub.constants import HF_ASSETS_CACHE

from forensics_core import Floats, warn

VARIABLE = "FORENSICS_NEURAL_CACHE"
"""Names the folder. It is no option, or a task file could choose where to write."""


def folder() -> Path:
    return Path(os.environ.get(VARIABLE) or Path(HF_ASSETS_CACHE, "forensics-neural")).expanduser()


@dataclass(frozen=True)
class Cache:
    reading: str
    """All that a vector depends on, besides its text."""

    def get(self, text: str) -> Floats | None:
        try:
            return np.asarray(np.load(self._file(text), allow_pickle=False))
        except (OSError, ValueError, EOFError):  # A damaged file is made again.
            return None

    def put(self, text: str, vector: Floats) -> None:
        """A vector tells much about its text, so only its owner may read it."""
        try:
            folder().mkdir(0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=folder(), suffix=".vector.npy", delete=False) as stream:
                np.save(stream, vector)
            os.replace(stream.name, self._file(text))
        except OSError as error:
            warn(
                "neural-cache",
                f"Vectors cannot be kept in '{folder()}' ({error.strerror}), so every run will "
                f"compute them again. Set {VARIABLE} to a folder that can be written.",
            )

    def _file(self, text: str) -> Path:
        key = hashlib.sha256(f"{self.reading}\n{text}".encode(errors="surrogatepass"))
        return folder() / f"{key.hexdigest()}.vector.npy"


def clear() -> int:
    """Delete the vectors, and nothing else in their folder. Returns their number."""
    files = list(folder().glob("*.vector.npy"))
    for file in files:
        file.unlink(missing_ok=True)
    return len(files)
