"""A component under test, with all that is needed to set it to work afresh."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.components import Component, Spec
from forensics_core.registry.kinds import HOOKS
from forensics_core.registry.recipes import Method, MethodResolver
from forensics_core.registry.registry import DISTRIBUTION, Registry
from forensics_core.testing.observations import Violation
from forensics_core.testing.trials import Trial

PROBE = "under test"


@dataclass(frozen=True)
class Subject:
    registry: Registry
    kind: str
    spec: Spec
    language: str
    samples: Mapping[str, bytes]
    """For readers: files' contents by name."""

    @property
    def component(self) -> Component:
        return self.registry.component(self.kind, self.spec.name)

    def batches(self, trial: Trial) -> tuple[Batch, Batch]:
        """The known texts and all texts, in a pipeline that has built nothing yet."""
        everything = Batch.of(Pipeline(self.registry, self.language), trial.documents)
        return everything[: len(trial.known)], everything

    def worker(self, known: Batch) -> Any:
        return known.pipeline.stage(self.kind, self.spec, known).worker

    def methods(self, recipe: Mapping[str, Any]) -> list[Method]:
        return MethodResolver(self.registry, {PROBE: recipe}).methods([PROBE])

    def hosted(self, seen: tuple[str, ...] = ()) -> "Subject":
        """A part is tried inside a component that takes its kind; a built-in one if there is."""
        if self.kind in (*HOOKS, "fusion"):
            return self
        hosts = self.registry.components()
        for host in sorted(hosts, key=lambda c: c.provider.distribution != DISTRIBUTION):
            if host.kind in ("reader", "method", self.kind, *seen):
                continue
            for option in host.options.values():
                if option.part and option.part.kind == self.kind:
                    value = [self.spec.plain()] if option.part.many else self.spec.plain()
                    spec = Spec(host.name, {option.name: value})
                    return replace(self, kind=host.kind, spec=spec).hosted((*seen, self.kind))
        raise Violation(
            "runs",
            f"No component has an option that takes a '{self.kind}'. Check the kind's spelling.",
        )
