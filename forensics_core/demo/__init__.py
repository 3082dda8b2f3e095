"""Cases to try the product on."""

from pathlib import Path

SAMPLE_TASK = Path(__file__).parent / "case" / "task.toml"
INTRODUCTION = """\
The sample case is model-written fiction. Three correspondents of a town's newsletter are the
candidates. The skipper, the archivist and the student wrote letters 1, 2 and 3; a stranger wrote
letter 4; and the note has seven words.
"""


def copy_sample(folder: Path) -> Path:
    """Put the sample case in a folder, and return its task file. No other file is replaced."""
    from forensics_core.runner import outputs

    case = SAMPLE_TASK.parent
    files = sorted(file for file in case.rglob("*") if file.is_file())
    texts = {file.relative_to(case).as_posix(): file.read_text("utf-8") for file in files}
    outputs.write(folder, texts, keep=True)
    return folder / SAMPLE_TASK.name
