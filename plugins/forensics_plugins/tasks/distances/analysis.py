"""The distance between every two documents."""

from forensics_core import Case, Findings, distance_matrix, file_name, need_room
from forensics_plugins.tasks.distances import Settings


def run(case: Case[Settings]) -> Findings:
    (batch,) = case.batches(case.documents("documents"))
    need_room(case.methods, len(batch))
    files = {method.name: f"distances/{file_name(method.name)}.npy" for method in case.methods}
    return Findings(
        {"documents": batch.names, "methods": {n: {"matrix": file} for n, file in files.items()}},
        {files[method.name]: distance_matrix(method, batch) for method in case.methods},
    )
