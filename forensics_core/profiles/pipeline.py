"""The components that one run has built."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from forensics_core.documents import Document
from forensics_core.profiles.adapters import as_stage
from forensics_core.profiles.cache import Cache
from forensics_core.profiles.language import detect_language
from forensics_core.registry.components import Component, Spec
from forensics_core.registry.registry import Registry


@dataclass(frozen=True, eq=False)
class Stage:
    """A component ready to work, and where it came from."""

    component: Component
    worker: Any

    def overrides(self, base: type, method: str) -> bool:
        return getattr(type(self.worker), method) is not getattr(base, method)


@dataclass(frozen=True, eq=False)
class Pipeline:
    """What the batches of one run share: the registry, the language and built components."""

    registry: Registry
    language: str | None = None
    cache: Cache = field(default_factory=Cache)
    built: dict[str, Stage] = field(default_factory=dict)
    """For the provenance: every stage that this pipeline, or one made by `apart`, has built."""

    def apart(self) -> "Pipeline":
        """One that shares nothing learnt with this one, not even a detected language."""
        return Pipeline(self.registry, self.language, built=self.built)

    def stage(self, kind: str, spec: Spec, known: Iterable[Document]) -> Stage:
        """A built component. One that needs a language detects it from the `known` texts."""

        def detect() -> str | None:
            texts = [document.text for document in known]
            return self.cache.get("language", partial(detect_language, texts))

        def make() -> Stage:
            built = self.registry.build(kind, spec, language=self.language, detect=detect)
            component = self.registry.with_parts(kind, spec)
            plain = kind in ("normalizer", "tokenizer", "dictionary", "measure")
            stage = Stage(component, as_stage(component, built) if plain else built)
            self.built[f"{kind} {spec}"] = stage
            return stage

        return self.cache.get((kind, spec), make)

    def versions(self) -> dict[str, str]:
        """What the components in use report, as `versions`, of the libraries behind them."""
        workers = (stage.worker for stage in self.built.values())
        return {k: v for worker in workers for k, v in getattr(worker, "versions", {}).items()}
