"""What a run found: the fields of `results.json`, matrices, other files and tables."""

import html
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.errors import InputError, PluginError, blame, unknown
from forensics_core.ledger import inside, ledger
from forensics_core.protocols import Task
from forensics_core.registry.registry import Registry
from forensics_core.reporting.blocks import Figure, Fold, Story, figures_in
from forensics_core.runner import outputs
from forensics_core.runner.taskfile import IN_MEMORY, with_paths
from forensics_core.tables import Table, pandas, printable

FORMAT_VERSION = 1
INLINE_FIGURES, INLINE_WARNINGS = 4, 8
"""How many a notebook shows unasked."""


@dataclass(frozen=True)
class Findings:
    """What a task returns. `arrays` and `files` are keyed by their path in the output folder."""

    fields: dict[str, Any]
    arrays: Mapping[str, Floats] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The outcome of a task. `result["methods"]` is that field of `results.json`."""

    findings: Findings
    provenance: Callable[[], dict[str, Any]]
    """Put off until it is read, because it hashes texts that were given in memory."""
    declared: Task | None = None
    """None where the task's plugin is not installed. The tables are then those that were saved."""
    saved_tables: Sequence[Table] = ()
    colour_by: str | None = None
    """For a report: the manifest column that the reader asked to colour its pictures by."""

    @staticmethod
    def open(folder: str | os.PathLike[str], *, registry: Registry | None = None) -> "Result":
        """Results that were saved earlier."""
        registry = registry or Registry()
        root = Path(folder)
        outputs.settle(root)
        try:
            fields = json.loads((root / "results.json").read_bytes())
            version, stored = fields["format_version"], fields.pop("stored")
            if version > FORMAT_VERSION:
                raise ValueError(f"its format {version} is newer than this release: upgrade")
            arrays = {n: np.load(inside(root, n), "r") for n in stored["arrays"]}
            files = {n: inside(root, n).read_bytes().decode() for n in stored["files"]}
            installed = fields["task"] in (task.name for task in registry.components("task"))
            tables = [] if installed else list(_saved_tables(root, stored))
            provenance = fields.pop("provenance")
            provenance["task"] = with_paths(provenance["task"], _rebase(os.path.join, root))
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(
                f"Cannot open the results in '{root}': {error}. Name a folder that a run wrote."
            ) from None
        declared = registry.task(fields["task"]) if installed else None
        return Result(Findings(fields, arrays, files), lambda: provenance, declared, tables)

    @property
    def task(self) -> str:
        return str(self["task"])

    @cached_property
    def data(self) -> dict[str, Any]:
        """Every field of `results.json`."""
        stored = {"arrays": list(self.findings.arrays), "files": list(self.findings.files)}
        return {**self.findings.fields, "stored": stored, "provenance": self.provenance()}

    def __getitem__(self, key: str) -> Any:
        return self.findings.fields[key] if key in self.findings.fields else self.data[key]

    def answers(self, method: str | None = None) -> list[dict[str, Any]]:
        """The answers of a method; by default of the first."""
        if not any(
            "answers" in found for found in self.findings.fields.get("methods", {}).values()
        ):
            raise self._lacks("answers")
        return list(self["methods"][self._method(method)]["answers"])

    def matrix(self, method: str | None = None) -> Floats:
        """The distances of a method, in the order of `result["documents"]`."""
        if not any(name.startswith("distances/") for name in self.findings.arrays):
            raise self._lacks("matrix")
        return self.findings.arrays[f"distances/{file_name(self._method(method))}.npy"]

    @cached_property
    def tables(self) -> dict[str, Table]:
        with blame(f"task '{self.task}'"):
            tables = self.declared.function("tables")(self) if self.declared else self.saved_tables
            return {table.name: table for table in tables}

    def frame(self, table: str | None = None) -> Any:
        """One of `tables` as a pandas data frame; by default the first."""
        if table is not None and table not in self.tables:
            raise unknown("table", table, self.tables, "in this result")
        return self.tables[table or next(iter(self.tables))].frame()

    def matrix_frame(self, method: str | None = None) -> Any:
        """`matrix` as a pandas data frame, with the documents' names on both axes."""
        values = np.array(self.matrix(method))
        return pandas().DataFrame(values, self["documents"], self["documents"])

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The report's pictures by name."""
        story = self.story()
        parts = (story.finding, story.evidence, story.comparison, story.validation)
        return {figure.name: figure for part in parts for figure in figures_in(part)}

    def story(self) -> Story:
        """The task's part of the report, with its pictures drawn."""
        from forensics_core.reporting.drawing import styled

        with styled():
            story = self.outline()
            with blame(f"task '{self.task}'"):
                return story.whole()

    def outline(self) -> Story:
        """The same without making what the task left for `Later`. The terminal prints this."""
        if self.declared and self.declared.report:
            with blame(f"task '{self.task}'"):
                return cast(Story, self.declared.function("report")(self))
        tables = self.tables.values()
        absent = f"No installed plugin has the task '{self.task}', so only its tables are shown."
        return Story(
            (self.declared and self.declared.question) or f"Results of {self.task}",
            [table for table in tables if table.main],
            [] if self.declared else [absent],
            [Fold(table.title, [table]) for table in tables if not table.main],
        )

    def report_files(self) -> dict[str, str]:
        """report.html, and each of its pictures as SVG."""
        from forensics_core.reporting.page import files

        return files(self.story(), self["warnings"], self["provenance"])

    def json(self) -> str:
        from pydantic_core import to_json

        return to_json(self.data, indent=1, inf_nan_mode="null", fallback=_listed).decode()

    def relative_to(self, folder: Path) -> "Result":
        """With the task's paths as seen from a folder, so that they name no one's home."""
        task = with_paths(self["provenance"]["task"], _rebase(_relative, folder))
        return replace(self, provenance=lambda: {**self["provenance"], "task": task})

    def save(
        self, folder: str | os.PathLike[str], *, report: bool = True, keep_earlier: bool = False
    ) -> None:
        """Write results.json, the tables, the matrices, the resolved task and the report."""
        import tomli_w

        stored = self.relative_to(Path(folder))
        contents: dict[str, str | Floats] = {
            **{f"{name}.csv": table.csv() for name, table in self.tables.items()},
            **self.findings.arrays,
            **self.findings.files,
            "task.toml": tomli_w.dumps(stored["provenance"]["task"]),
            "results.json": stored.json(),
        }
        if report:
            contents.update(stored.report_files())
        outputs.write(Path(folder), contents, archive=keep_earlier)

    def __repr__(self) -> str:
        return f"<Result of {self.task}: tables {', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        shown: list[Table | Figure] = [table for table in self.tables.values() if table.main]
        figures = list(self.figures.values())
        notes = [warning["message"] for warning in self["warnings"][:INLINE_WARNINGS]]
        if (more := len(self["warnings"]) - INLINE_WARNINGS) > 0:
            notes.append(f'{more:,} more warnings are in result["warnings"].')
        if (more := len(figures) - INLINE_FIGURES) > 0:
            notes.append(f"{more:,} more figures are in result.figures.")
        finding = [block for block in self.outline().finding if isinstance(block, str)]
        paragraph = '<p class="tex2jax_ignore mathjax_ignore">{}</p>'.format
        return "".join(
            paragraph(html.escape(printable(b))) if isinstance(b, str) else b._repr_html_()
            for b in (*finding, *shown, *figures[:INLINE_FIGURES], *notes)
        )

    def _lacks(self, what: str) -> InputError:
        return InputError(
            f"A result of '{self.task}' has no {what}. See its tables ({', '.join(self.tables)}) "
            f"in result.tables, or its fields ({', '.join(self.findings.fields)}) as result[NAME]."
        )

    def _method(self, name: str | None) -> str:
        if name is not None and name not in self["methods"]:
            raise unknown("method", name, self["methods"], "in this result")
        return name or str(next(iter(self["methods"])))


def report(
    folder: str | os.PathLike[str],
    *,
    colour_by: str | None = None,
    registry: Registry | None = None,
) -> Path:
    """Draw the report again from the results in a folder. No text is read and nothing is fitted.

    `colour_by` names the manifest column that first colours dendrograms and maps.
    """
    result, root = Result.open(folder, registry=registry), Path(folder)
    try:
        drawn = replace(result.relative_to(root), colour_by=colour_by).report_files()
    except (KeyError, TypeError, IndexError, PluginError) as error:
        if not isinstance(cause := error.__cause__ or error, KeyError | TypeError | IndexError):
            raise
        raise InputError(
            f"The results in '{root}' are damaged ({cause!r}). Run the task again."
        ) from error
    outputs.write(root, drawn, keep=True)
    return root / "report.html"


def _saved_tables(root: Path, stored: Mapping[str, Any]) -> Iterator[Table]:
    """The CSV files that the run wrote."""
    found = ledger(root) or [path.relative_to(root).as_posix() for path in root.rglob("*.csv")]
    for name in found:
        if name.endswith(".csv") and name not in stored["files"] and inside(root, name).is_file():
            text = inside(root, name).read_bytes().decode("utf-8-sig")
            yield Table.from_csv(name.removesuffix(".csv"), text)


def file_name(name: str) -> str:
    """A method's name with anything that a file system refuses or acts on spelled in hex."""
    return re.sub(r'[\x00-\x1f\\/:*?"<>|%]|^\.', lambda match: f"%{ord(match[0]):02X}", name)


def _listed(array: Any) -> Any:
    return array.tolist()


def _relative(root: Path, path: str) -> str:
    same_drive = os.path.splitdrive(path)[0] == os.path.splitdrive(root.resolve())[0]
    return Path(os.path.relpath(path, root.resolve()) if same_drive else path).as_posix()


def _rebase(move: Callable[[Path, str], str], root: Path) -> Callable[[str, str], str]:
    return lambda _, path: path if path == IN_MEMORY else move(root, path)
