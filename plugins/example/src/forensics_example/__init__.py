"""One component for each hook. They are named by path, so each is imported only when used."""

from forensics_core import Register, hookimpl

FORENSICS_API = 1


@hookimpl
def register_layouts(register: Register) -> None:
    register("bylines", "forensics_example.bylines:bylines")


@hookimpl
def register_readers(register: Register) -> None:
    register("subtitles", "forensics_example.subtitles:read", suffixes=[".srt", ".vtt"])


@hookimpl
def register_normalizers(register: Register) -> None:
    register("latin", "forensics_example.words:latin", language="la")


@hookimpl
def register_tokenizers(register: Register) -> None:
    register("social", "forensics_example.words:social")


@hookimpl
def register_dictionaries(register: Register) -> None:
    register("affixes", "forensics_example.words:affixes")


@hookimpl
def register_measures(register: Register) -> None:
    source = "forensics_example.ruzicka:ruzicka"
    register("ruzicka", source, dictionary="word-ngrams", symmetric=True)


@hookimpl
def register_rules(register: Register) -> None:
    register("average", "forensics_example.rules:Average")


@hookimpl
def register_methods(register: Register) -> None:
    recipe = {
        "description": "Min-max distance of short words, word beginnings and word endings",
        "dictionary": "affixes",
        "measure": "ruzicka",
        "punctuation": True,
    }
    register("affixes", recipe)


@hookimpl
def register_tasks(register: Register) -> None:
    # With a description here, `forensics --help` need not import the task.
    summary = "Compare the lengths of each author's sentences."
    register("sentences", "forensics_example.sentences:TASK", description=summary)


@hookimpl
def register_parts(register: Register) -> None:
    register("fusion", "borda", "forensics_example.rules:Borda")
