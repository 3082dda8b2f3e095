"""Puts a task to a trial: it runs, is saved, and opens again to the same tables."""

import json
import tempfile
from typing import Any

from forensics_core.errors import InputError
from forensics_core.runner.results import Result
from forensics_core.runner.running import run
from forensics_core.settings import fields_of
from forensics_core.testing.observations import Observation, Violation, plain
from forensics_core.testing.subjects import Subject
from forensics_core.testing.trials import Trial


def task(subject: Subject, trial: Trial) -> Observation:
    """It may refuse the texts with an `InputError`, unless they are the ordinary ones."""
    try:
        result = _run(subject, trial)
    except InputError as error:
        if trial.ordinary:
            remedy = "Give what it needs with --option KEY=VALUE; a corpus as a path."
            raise InputError(f"It refuses the sample texts: {error} {remedy}") from None
        return {}
    tables = {name: table.csv() for name, table in result.tables.items()}
    for table in result.tables.values():
        if any(len(row) != len(table.columns) for row in table.rows):
            raise Violation("shape", f"A row of its table '{table.name}' does not fit the columns.")
    with tempfile.TemporaryDirectory() as folder:
        result.save(folder, report=False)
        opened = Result.open(folder, registry=subject.registry)
        if {name: table.csv() for name, table in opened.tables.items()} != tables:
            raise Violation(
                "stored",
                "Its tables differ once the results are saved and opened. Store only what JSON "
                "keeps: strings, finite numbers, lists, and dicts with strings for keys.",
            )
        opened.report_files()
        del opened  # Windows cannot remove a matrix that is still mapped.
    # Tasks may rightly depend on which texts they are given, so only like trials are compared.
    fields = json.loads(result.json())
    key = f"the results for {len(trial.documents)} texts"
    return {key: _untimed(plain({name: fields[name] for name in result.findings.fields}))}


def _run(subject: Subject, trial: Trial) -> Result:
    """Labelled keys get the known texts. Others get the rest or, where it is the only one, all."""
    fields = fields_of(subject.registry.task(subject.spec.name).settings)
    wanted = [field for field in fields.values() if field.corpus and field.basic]
    others = trial.others if len(wanted) > 1 else trial.documents
    first = [
        text for text in trial.known if text.author == min(d.author or "" for d in trial.known)
    ]
    roles = {"reference": trial.known, "known": first if len(wanted) > 2 else trial.known}
    corpus: dict[str, Any] = {
        field.name: list(trial.known if field.labelled else roles.get(field.name, others))
        for field in wanted
    }
    keys = dict(subject.spec.options)
    corpus |= {name: keys.pop(name) for name in list(keys) if fields[name].corpus}
    return run({"task": subject.spec.name, "corpus": corpus, **keys}, registry=subject.registry)


def _untimed(value: Any) -> Any:
    """A field called `seconds` may differ from run to run."""
    if isinstance(value, dict):
        return {key: _untimed(item) for key, item in value.items() if key != repr("seconds")}
    return list(map(_untimed, value)) if isinstance(value, list) else value
