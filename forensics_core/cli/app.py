"""The Typer application, and what all commands share: errors, exit codes and task options."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from forensics_core.errors import InputError, PluginError

app = typer.Typer(
    help="Who wrote this text, which texts belong together, and what was copied from where.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
Command = Callable[..., Any]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Debug = Annotated[bool, typer.Option("--debug", help="Show a traceback on errors.")]
DEFAULT_OUT = Path("forensics-results")


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    debug: Debug = False,
) -> None:
    if version:
        from importlib import metadata

        print(f"text-forensics {metadata.version('text-forensics')}")
        raise typer.Exit


def command(function: Command, group: typer.Typer = app, name: str | None = None) -> Command:
    """Register a command that turns any failure into one message and an exit code."""

    @wraps(function)
    def guarded(*, context: typer.Context, debug: bool, **arguments: Any) -> None:
        try:
            if context.args:
                raise InputError(
                    f"There are too many arguments, from '{context.args[0]}' on. For several "
                    "texts, as with *.txt, give their folder. Put a path with spaces in quotes."
                )
            function(**arguments)
        except (typer.Exit, BrokenPipeError):
            raise
        except Exception as error:
            from forensics_core.cli.terminal import complain

            complain(error, traceback=debug or context.find_root().params.get("debug", False))
            raise typer.Exit(2 if isinstance(error, InputError) else 1) from None

    def extra(*, context: typer.Context, debug: Debug = False) -> None: ...

    group.command(name, context_settings={"allow_extra_args": True})(
        _signed(guarded, function, extra)
    )
    return function


def message(error: Exception) -> str:
    if isinstance(error, InputError | PluginError | ConnectionError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The job ran out of memory. Use fewer or shorter texts, or fewer --jobs."
    return f"{type(error).__name__}: {error}. Run again with --debug to see where."


def carried_out(function: Command) -> Command:
    """A command whose function gives a task, as a file or as keys, to be run and printed."""

    @wraps(function)
    def runs(**arguments: Any) -> None:
        how = {name: arguments.pop(name) for name in inspect.signature(_how).parameters}
        _how(**how)(function(**arguments))

    return command(_signed(runs, function, _how))


def task_command(function: Command) -> Command:
    """A command named after a task. Its function gives that task's own keys; None is left out."""

    @wraps(function)
    def with_shared_keys(**arguments: Any) -> dict[str, Any]:
        shared = {name: arguments.pop(name) for name in inspect.signature(_keys).parameters}
        keys = {"task": function.__name__, **_keys(**shared), **function(**arguments)}
        keys["corpus"] = _given(keys["corpus"])
        return _given(keys)

    return carried_out(_signed(with_shared_keys, function, _keys))


def number_or_word(text: str | None) -> int | str | None:
    return int(text) if text and text.isdecimal() else text


def _keys(
    *,
    method: Annotated[
        list[str] | None,
        typer.Option("--method", "--methods", "-m", help="A method; repeat it, or use commas."),
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="An ISO 639 code; turns on that language's normalizers.")
    ] = None,
    seed: Annotated[int, typer.Option(help="For every random choice.")] = 0,
    encoding: Annotated[str | None, typer.Option(help="Of plain text; else detected.")] = None,
    skip_unreadable: Annotated[
        bool, typer.Option("--skip-unreadable", help="Go on without unreadable files.")
    ] = False,
    keep_gutenberg: Annotated[
        bool, typer.Option("--keep-gutenberg", help="Keep Project Gutenberg's header and licence.")
    ] = False,
    plugin: Annotated[
        list[str] | None, typer.Option(help="A one-file plugin; needs --allow-local-plugins.")
    ] = None,
    disable_plugin: Annotated[
        list[str] | None, typer.Option(help="An installed plugin to leave out.")
    ] = None,
) -> dict[str, Any]:
    return {
        "methods": [name.strip() for given in method or () for name in given.split(",")] or None,
        "language": language,
        "seed": seed,
        "encoding": encoding,
        "skip_unreadable": skip_unreadable,
        "keep_gutenberg": keep_gutenberg,
        "plugins": plugin,
        "disable_plugins": disable_plugin,
    }


def _how(
    *,
    out: Annotated[Path, typer.Option("--out", "-o", help="Where results go.")] = DEFAULT_OUT,
    jobs: Annotated[int | None, typer.Option(help="Cores to use; by default all.")] = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Skip report.html.")] = False,
    as_json: Json = False,
    allow_local_plugins: Annotated[
        bool, typer.Option("--allow-local-plugins", help="Run the task's one-file plugins.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(help="Send texts to this dask scheduler: tcp://HOST:PORT.")
    ] = None,
) -> Callable[[Any], None]:
    def carry_out(task: Any) -> None:
        from forensics_core.cli import terminal
        from forensics_core.runner.running import run

        with _interruptible(out), terminal.prints_aside(), terminal.progress_bars() as progress:
            result = run(
                task,
                out=out,
                jobs=jobs,
                report=not no_report,
                allow_local_plugins=allow_local_plugins,
                progress=progress,
                scheduler=scheduler,
            )
        terminal.show_warnings(result["warnings"])
        if as_json:
            terminal.write(terminal.json_text((out / "results.json").read_text("utf-8")))
        else:
            terminal.show_tables(table for table in result.tables.values() if table.main)
        terminal.say(f"Results are in {out}")

    return carry_out


@contextmanager
def _interruptible(out: Path) -> Iterator[None]:
    from forensics_core.cli.terminal import say
    from forensics_core.distance.resuming import can_resume
    from forensics_core.ledger import ledger

    before = ledger(out)
    try:
        yield
    except KeyboardInterrupt:
        state = "Any earlier results in {} are untouched."
        if ledger(out) != before:
            state = "The new results are in {}."
        resume = " The same command resumes from the saved distances." * can_resume(out)
        say(f"\nInterrupted. {state.format(out)}{resume}")
        raise


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}


def _signed(wrapper: Command, *functions: Command) -> Command:
    """The wrapper, showing Typer the parameters of all these functions."""
    parameters = [p for each in functions for p in inspect.signature(each).parameters.values()]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
