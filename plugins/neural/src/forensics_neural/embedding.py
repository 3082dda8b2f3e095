"""The dictionary builder: a vector for each text."""

from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from pydantic import Field

from forensics_core import Builder, Features, Floats, Texts, tracked
from forensics_neural import DEFAULT_MODEL
from forensics_neural.cache import Cache
from forensics_neural.checkpoint import Checkpoint

if TYPE_CHECKING:
    from forensics_neural.encoder import Encoder

Count = Annotated[int, Field(ge=1)]
LIBRARIES = ("forensics-neural", "torch", "transformers")


@dataclass
class Embedding(Builder):
    """A pretrained encoder's states, pooled over the whole text.

    A sentence-transformers model is read as it was trained: its last layer, by its own pooling.
    Any other is read at its middle layer, by mean and spread, where style shows more than topic.
    """

    model: str = DEFAULT_MODEL
    model_folder: Path | None = None
    layer: Count | Literal["middle", "last"] | None = None
    pooling: Literal["mean", "mean-and-spread", "first"] | None = None
    windows: Count | None = None

    def __post_init__(self) -> None:
        self._checkpoint = (
            Checkpoint.at(self.model_folder) if self.model_folder else Checkpoint.find(self.model)
        )
        trained = self._checkpoint.settings("1_Pooling/config.json")
        first = trained.get("pooling_mode_cls_token") or trained.get("pooling_mode") == "cls"
        usual = "first" if first else "mean" if trained else "mean-and-spread"
        self._pooling: str = self.pooling or usual
        self._layer = self.layer or ("last" if trained else "middle")

    @property
    def versions(self) -> dict[str, str]:
        libraries = {name: version(name) for name in LIBRARIES}
        return {**libraries, f"model {self._checkpoint.name}": f"SHA-256 {self._checkpoint.digest}"}

    def build(self, texts: Texts) -> Features:
        how = (self._checkpoint.digest, self._layer, self._pooling, self.windows)
        cache = Cache(repr((*how, *map(version, LIBRARIES))))
        # Where lines were broken is an accident of the file.
        strings = [" ".join(text.split()) for text in texts.strings] or [""]
        vectors = {text: cache.get(text) for text in strings}
        new = [text for text, vector in vectors.items() if vector is None]
        for text in tracked(new, f"Reading with {self._checkpoint.name}", len(new)):
            vectors[text] = vector = self._vector(text)
            cache.put(text, vector)
        values = np.array([vectors[text] for text in strings], np.float64)[: len(texts)]
        return Features(self._names(values.shape[1]), values)

    def _vector(self, text: str) -> Floats:
        encoder = _encoder(self._checkpoint, self._checkpoint.digest, self._layer)
        vector = encoder.vector(text, self._pooling, self.windows).astype(np.float32)
        if not np.isfinite(vector).all():
            raise self._checkpoint.refusal("It gives values that are no numbers")
        return vector

    def _names(self, count: int) -> tuple[str, ...]:
        kinds = self._pooling.split("-and-")
        return tuple(f"{kind}-{n + 1}" for kind in kinds for n in range(count // len(kinds)))


@lru_cache(maxsize=1)
def _encoder(checkpoint: Checkpoint, digest: str, layer: int | str) -> "Encoder":
    """One model in memory at a time. A run that finds every vector cached never imports torch."""
    from forensics_neural.encoder import Encoder

    return Encoder(checkpoint, layer)
