"""What a run found: the fields of `results.json`, matrices, other files and tables."""

import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from forensics_core import tasks
from forensics_core.arrays import Floats
from forensics_core.errors import InputError, unknown
from forensics_core.ledger import inside
from forensics_core.runner import outputs
from forensics_core.runner.taskfile import IN_MEMORY, with_paths
from forensics_core.tables import Table

FORMAT_VERSION = 1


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

    @staticmethod
    def open(folder: str | os.PathLike[str]) -> "Result":
        """Results that were saved earlier."""
        root = Path(folder)
        outputs.settle(root)
        try:
            fields = json.loads((root / "results.json").read_bytes())
            version, stored = fields["format_version"], fields.pop("stored")
            if version > FORMAT_VERSION:
                raise ValueError(f"its format {version} is newer than this release: upgrade")
            arrays = {n: np.load(inside(root, n), "r") for n in stored["arrays"]}
            files = {n: inside(root, n).read_bytes().decode() for n in stored["files"]}
            provenance = fields.pop("provenance")
            provenance["task"] = with_paths(provenance["task"], _rebase(os.path.join, root))
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(
                f"Cannot open the results in '{root}': {error}. Name a folder that a run wrote."
            ) from None
        return Result(Findings(fields, arrays, files), lambda: provenance)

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
        return {table.name: table for table in tasks.module(self.task).tables(self)}

    def json(self) -> str:
        from pydantic_core import to_json

        return to_json(self.data, indent=1, inf_nan_mode="null", fallback=_listed).decode()

    def relative_to(self, folder: Path) -> "Result":
        """With the task's paths as seen from a folder, so that they name no one's home."""
        task = with_paths(self["provenance"]["task"], _rebase(_relative, folder))
        return Result(self.findings, lambda: {**self["provenance"], "task": task})

    def save(self, folder: str | os.PathLike[str], *, report: bool = True) -> None:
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
            from forensics_core.reporting import files

            contents.update(files(stored))
        outputs.write(Path(folder), contents)

    def __repr__(self) -> str:
        return f"<Result of {self.task}: tables {', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables.values() if table.main)

    def _lacks(self, what: str) -> InputError:
        return InputError(
            f"A result of '{self.task}' has no {what}. See its tables ({', '.join(self.tables)}) "
            f"in result.tables, or its fields ({', '.join(self.findings.fields)}) as result[NAME]."
        )

    def _method(self, name: str | None) -> str:
        if name is not None and name not in self["methods"]:
            raise unknown("method", name, self["methods"], "in this result")
        return name or str(next(iter(self["methods"])))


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
