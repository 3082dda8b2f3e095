"""The `plugins` command, with `plugins new` and `plugins check`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from forensics_core.cli.commands import Json, command, new_group
from forensics_core.errors import InputError

group = new_group()
subcommand = partial(command, group=group)


@group.callback(invoke_without_command=True)
def listing(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand:
        return
    from forensics_core.cli import terminal
    from forensics_core.registry.inventory import describe_plugins, tables

    described = describe_plugins()
    if as_json:
        terminal.show_json(described)
    else:
        terminal.show_tables(tables(described), most=None)
    for message in described["replacements"]:
        terminal.say(f"Warning: {message}")


@subcommand
def new(
    name: Annotated[str, Argument(help="The plugin's name, which is also its folder's.")],
    into: Annotated[Path, Option(help="Where to make that folder.")] = Path(),
) -> None:
    """Write an installable plugin package with tests."""
    import shlex

    from forensics_core.cli.terminal import say
    from forensics_core.registry.scaffold import new_plugin

    folder = new_plugin(name, into)
    # Absolute, since pip would take a bare name for a package to download.
    path = shlex.quote(str(folder.absolute()))
    say(f"Wrote {folder}. Next:\n  pip install -e {path}\n  forensics plugins check {folder.name}")


@subcommand
def check(
    name: Annotated[str, Argument(help="A plugin or component, a package's folder or a .py file.")],
    language: Annotated[str | None, Option(help="For components that ask for one.")] = None,
    option: Annotated[
        list[str] | None, Option(help="KEY=VALUE, for the components that take KEY.")
    ] = None,
    sample: Annotated[list[Path] | None, Option(help="A file for its readers to read.")] = None,
    as_json: Json = False,
) -> None:
    """Run the conformance kit. Exits 1 if a check fails."""
    from forensics_core import testing
    from forensics_core.cli import terminal

    options = dict(map(_key_and_value, option or ()))
    with terminal.prints_aside():
        report = testing.check(name, language=language, options=options, samples=sample or ())
    if as_json:
        components = [{"kind": c.kind, "name": c.name} for c in report.components]
        faults = [asdict(fault) for fault in report.faults]
        terminal.show_json({"passed": not faults, "components": components, "faults": faults})
    else:
        terminal.show_tables([report.table()], most=None)
    if report.faults:
        raise typer.Exit(1)


def _key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--option {text} has no value. Write --option {text}=VALUE.")
    return key.strip(), value.strip()
