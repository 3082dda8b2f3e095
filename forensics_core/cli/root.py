"""The Typer application. It builds a command only when that one is asked for."""

import pkgutil
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

from forensics_core.cli.commands import Debug, new_group
from forensics_core.cli.overview import COMMANDS, overview
from forensics_core.cli.tasks import task_command
from forensics_core.errors import InputError, PluginError
from forensics_core.registry.registry import Registry


class _Commands(Mapping[str, Any]):
    @cached_property
    def registry(self) -> Registry:
        return Registry()

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*(c.name for c in self.registry.components("task")), *COMMANDS]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return name in COMMANDS or name in list(self)

    def __getitem__(self, name: str) -> Any:
        if name in COMMANDS:
            source, summary = COMMANDS[name]
            found = get_command(pkgutil.resolve_name(f"{__package__}.{source}"))
            found.help = found.help or summary
        elif name in self:
            found = get_command(task_command(name, self.registry))
        else:
            raise KeyError(name)
        found.name = name
        return found


class _Root(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands: Any = _Commands()

    def get_help(self, ctx: Any) -> str:
        return overview()

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        try:
            # The task may be a one-file plugin's.
            if args[0] not in self.commands and "--allow-local-plugins" in args:
                words = [word for argument in args for word in argument.split("=", 1)]
                for path in (path for flag, path in pairwise(words) if flag == "--plugin"):
                    self.commands.registry.load(path)
            return super().resolve_command(ctx, args)
        except (InputError, PluginError) as error:
            from forensics_core.cli.terminal import complain

            complain(error, traceback="--debug" in args)
            raise typer.Exit(2 if isinstance(error, InputError) else 1) from None


app = new_group(
    cls=_Root, no_args_is_help=True, context_settings={"help_option_names": ["-h", "--help"]}
)


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version")] = False, debug: Debug = False
) -> None:
    if version:
        from importlib import metadata

        print(f"text-forensics {metadata.version('text-forensics')}")
        raise typer.Exit
