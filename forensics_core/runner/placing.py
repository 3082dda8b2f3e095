"""Keeps a run's results apart from the texts that it reads."""

import os
from collections.abc import Mapping
from pathlib import Path

from forensics_core.corpus import files
from forensics_core.errors import InputError
from forensics_core.ledger import ledger


def check_output(out: Path, corpora: Mapping[str, object]) -> None:
    """Refuse an output folder that would mix results with texts, or clear texts away."""
    if not os.path.isdir(out):
        return
    folder = out.resolve()
    for key, source in corpora.items():
        if not isinstance(source, str | os.PathLike):
            continue
        path = Path(os.path.realpath(os.path.expanduser(source)))
        if folder == path or (folder.is_relative_to(path) and files.in_folder(str(folder))):
            cause = "would put results among"
        elif any((folder / name).is_relative_to(path) for name in ledger(folder)) and (
            path.is_relative_to(folder)
        ):
            cause = "would clear away, as an earlier run's files,"
        else:
            continue
        raise InputError(
            f"The output folder '{out}' {cause} the texts of `{key}` ('{source}'). "
            "Choose a new folder with --out."
        )
