"""Commands that run a task file, or build a task from arguments."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from forensics_core.cli.app import carried_out, command, number_or_word, task_command

Known = Annotated[Path, Argument(help="Texts of known authors, such as a folder for each.")]
Pieces = Annotated[int | None, Option(help="Cut texts into pieces of this many words.")]
Truncate = Annotated[str | None, Option(help="Keep this many words of each text, or 'shortest'.")]


def sampling(pieces: int | None, truncate: str | None) -> dict[str, Any]:
    return {"pieces": pieces, "truncate": number_or_word(truncate)}


@carried_out
def run(task: Annotated[Path, Argument(help="A TOML task file.")]) -> Path:
    """Run a task file."""
    return task


@command
def init(
    path: Annotated[Path, Argument(help="The file to write.")] = Path("task.toml"),
    task: Annotated[str, Option(help="The task that it starts with.")] = "attribute",
) -> None:
    """Write a commented task file."""
    from forensics_core.cli.terminal import say
    from forensics_core.runner.template import init

    written = init(path, task)
    say(f"Wrote {written}. Edit its [corpus] paths, then: forensics run {written}")


@task_command
def attribute(
    known: Known,
    questioned: Annotated[Path, Argument(help="The text or texts to attribute.")],
    open_set: Annotated[
        bool,
        Option(
            "--open-set/--closed-set",
            " /--no-open-set",
            help="--closed-set: the author is surely a candidate.",
        ),
    ] = True,
    reliability: Annotated[
        bool, Option(help="With --closed-set, --no-reliability skips the trials on known texts.")
    ] = True,
    shortlist: Annotated[
        str | None, Option(help="From an index: authors to compare each text with, or 'all'.")
    ] = None,
    pieces: Pieces = None,
    truncate: Truncate = None,
) -> dict[str, Any]:
    """Name the likeliest author of each questioned text, or decline."""
    corpus = {"known": known, "questioned": questioned}
    keys = {"open_set": open_set, "shortlist": number_or_word(shortlist)}
    return {"corpus": corpus, "reliability": reliability, **keys, **sampling(pieces, truncate)}


@task_command
def evaluate(
    known: Known,
    questioned: Annotated[Path | None, Argument(help="Held-out texts to test on.")] = None,
    truth: Annotated[Path | None, Option(help="A table of document,author for them.")] = None,
    folds: Annotated[str | None, Option(help="A number, or 'leave-one-out'.")] = None,
    open_set: Annotated[
        bool, Option("--open-set", help="Let methods decline held-out texts.")
    ] = False,
    pieces: Pieces = None,
    truncate: Truncate = None,
) -> dict[str, Any]:
    """Compare methods on texts whose authors are known."""
    corpus = {"known": known, "questioned": questioned, "truth": truth}
    keys = {"folds": number_or_word(folds), "open_set": open_set}
    return {"corpus": corpus, **keys, **sampling(pieces, truncate)}


@task_command
def distances(
    documents: Annotated[Path, Argument(help="The texts to compare.")],
    pieces: Pieces = None,
    truncate: Truncate = None,
) -> dict[str, Any]:
    """Measure the distance between every two texts."""
    return {"corpus": {"documents": documents}, **sampling(pieces, truncate)}
