"""The `index` commands."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from forensics_core.cli.commands import Json, command, new_group

if TYPE_CHECKING:
    from forensics_core.index.index import Change, Index

group = new_group(no_args_is_help=True)
index_command = partial(command, group=group)

Folder = Annotated[Path, Argument(help="The index: a folder that `index add` makes.")]
Method = Annotated[
    str | None, Option("--method", "-m", help="The recipe: for a new index, by default fcd.")
]
Language = Annotated[str | None, Option(help="An ISO 639 code, which is part of the recipe.")]
Encoding = Annotated[str | None, Option(help="Of plain text; else detected.")]
Gutenberg = Annotated[
    bool, Option("--keep-gutenberg", help="Keep Project Gutenberg's header and licence.")
]
Plugins = Annotated[
    list[str] | None, Option(help="A one-file plugin; needs --allow-local-plugins.")
]
Allow = Annotated[bool, Option("--allow-local-plugins", help="Run the one-file plugins.")]
Jobs = Annotated[int | None, Option(min=1, help="Cores to use; by default all.")]


@index_command
def add(
    index: Folder,
    paths: Annotated[list[Path], Argument(help="Folders, files, tables, zips or other indexes.")],
    author: Annotated[str | None, Option(help="The author of all these texts.")] = None,
    prefix: Annotated[str | None, Option(help="Name the texts PREFIX/NAME.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Replace stored texts of the same names.")
    ] = False,
    method: Method = None,
    language: Language = None,
    encoding: Encoding = None,
    skip_unreadable: Annotated[
        bool, Option("--skip-unreadable", help="Go on without unreadable files.")
    ] = False,
    keep_gutenberg: Gutenberg = False,
    text_column: Annotated[str | None, Option(help="The heading of a table's texts.")] = None,
    author_column: Annotated[str | None, Option(help="The heading of a table's authors.")] = None,
    plugin: Plugins = None,
    allow_local_plugins: Allow = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Add texts to an index, which is made if it is new."""
    with _working(jobs):
        change = _opened(index, plugin, allow_local_plugins, method, language).add(
            *paths,
            author=author,
            prefix=prefix,
            replace=replace,
            encoding=encoding,
            skip_unreadable=skip_unreadable,
            keep_gutenberg=keep_gutenberg,
            text_column=text_column,
            author_column=author_column,
        )
    _show(change, as_json)


@index_command
def remove(
    index: Folder,
    documents: Annotated[list[str] | None, Argument(help="As `index list` names them.")] = None,
    author: Annotated[str | None, Option(help="Remove all the texts of this author.")] = None,
    plugin: Plugins = None,
    allow_local_plugins: Allow = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Delete texts from an index."""
    with _working(jobs):
        change = _opened(index, plugin, allow_local_plugins).remove(*documents or (), author=author)
    _show(change, as_json)


@index_command
def search(
    index: Folder,
    file: Annotated[Path, Argument(help="The text to search for.")],
    top: Annotated[int, Option(help="How many matches to give.")] = 10,
    method: Method = None,
    language: Language = None,
    encoding: Encoding = None,
    keep_gutenberg: Gutenberg = False,
    plugin: Plugins = None,
    allow_local_plugins: Allow = False,
    as_json: Json = False,
) -> None:
    """List the stored texts that are nearest to a file."""
    with _working(None):
        opened = _opened(index, plugin, allow_local_plugins, method, language)
        matches = opened.search(file, top=top, encoding=encoding, keep_gutenberg=keep_gutenberg)
    rows = [asdict(match) for match in matches]
    _show_rows("matches", f"The texts nearest to {file.name}", rows, as_json)


@partial(index_command, name="list")
def list_texts(index: Folder, as_json: Json = False) -> None:
    """List the stored texts: a name, a tab and the author on each line."""
    from forensics_core.cli import terminal
    from forensics_core.tables import shown

    labels = _opened(index).labels().items()
    if as_json:
        terminal.show_json({"documents": [{"document": d, "author": a} for d, a in labels]})
    else:
        lines = "".join(f"{shown(name)}\t{shown(author)}\n" for name, author in labels)
        encoding = sys.stdout.encoding
        terminal.write(lines.encode(encoding, "backslashreplace").decode(encoding))


@index_command
def check(
    index: Folder, plugin: Plugins = None, allow_local_plugins: Allow = False, as_json: Json = False
) -> None:
    """Read all of an index for damage, and show its recipe."""
    from forensics_core.cli import terminal

    facts = _opened(index, plugin, allow_local_plugins).check()
    if as_json:
        terminal.show_json(facts)
    else:
        shown = {**facts.pop("recipe"), **facts}
        rows = [{"key": key, "value": str(value)} for key, value in shown.items()]
        _show_rows("", f"{index} is whole", rows, as_json)


def _opened(
    path: Path,
    plugins: list[str] | None = None,
    allowed: bool = False,
    method: str | None = None,
    language: str | None = None,
) -> "Index":
    from forensics_core.index.index import Index
    from forensics_core.runner.running import registry_for

    registry = registry_for({"plugins": plugins or []}, {"allow_local_plugins": allowed})
    return Index(path, method=method, language=language, registry=registry)


@contextmanager
def _working(jobs: int | None) -> Iterator[None]:
    from forensics_core.cli import terminal
    from forensics_core.runtime import Runtime, cores, running

    with (
        terminal.prints_aside(),
        terminal.progress_bars() as progress,
        running(Runtime(jobs or cores(), progress)),
    ):
        yield


def _show(change: "Change", as_json: bool) -> None:
    from forensics_core.cli import terminal

    fields = asdict(change)
    terminal.show_warnings(fields["warnings"])
    if as_json:
        terminal.show_json(fields)
    else:
        verbs = ("added", "replaced", "unchanged", "removed")
        done = ", ".join(f"{fields[verb]:,} {verb}" for verb in verbs if fields[verb])
        terminal.write(f"{done}; the index holds {change.texts:,}.\n")


def _show_rows(key: str, title: str, rows: list[dict[str, Any]], as_json: bool) -> None:
    from forensics_core.cli import terminal
    from forensics_core.tables import Table

    if as_json:
        terminal.show_json({key: rows})
    else:
        cells = [tuple(row.values()) for row in rows]
        terminal.show_tables([Table(key, title, list(rows[0]) if rows else [], cells)], most=None)
