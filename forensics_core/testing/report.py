"""What the conformance kit found."""

from dataclasses import dataclass

from forensics_core.registry.components import Component
from forensics_core.tables import Cell, Table


@dataclass(frozen=True)
class Fault:
    """One failed check. A plugin that did not load has a fault of the kind "plugin"."""

    kind: str
    name: str
    check: str
    message: str

    def __str__(self) -> str:
        return f"The {self.kind} '{self.name}' fails the check '{self.check}'. {self.message}"


@dataclass(frozen=True)
class Report:
    """The components that were tried, and their faults."""

    components: tuple[Component, ...]
    faults: tuple[Fault, ...]

    def table(self) -> Table:
        failed = {(fault.kind, fault.name) for fault in self.faults}
        rows: list[tuple[Cell, ...]] = [
            (c.kind, c.name, "passed", None)
            for c in self.components
            if (c.kind, c.name) not in failed
        ]
        title = f"{len(rows)} passed, {len(failed)} failed"
        rows += [(f.kind, f.name, f"FAILED: {f.check}", f.message) for f in self.faults]
        return Table("conformance", title, ("kind", "name", "result", "cause"), rows)
