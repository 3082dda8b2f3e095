"""What all commands share: errors, exit codes and the options of a run."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from forensics_core.errors import InputError

Command = Callable[..., Any]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Debug = Annotated[bool, typer.Option("--debug", help="Show a traceback on errors.")]
DEFAULT_OUT = Path("forensics-results")


def new_group(**settings: Any) -> typer.Typer:
    return typer.Typer(
        add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, **settings
    )


def command(
    function: Command, group: typer.Typer | None = None, name: str | None = None
) -> typer.Typer:
    """A command, by itself or in a group, that turns a failure into a message and an exit code."""
    group = group or new_group()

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
    return group


def carried_out(function: Command) -> typer.Typer:
    """A command whose function gives a task, as a file or as keys, to be run and printed."""

    @wraps(function)
    def runs(**arguments: Any) -> None:
        how = {name: arguments.pop(name) for name in inspect.signature(_how).parameters}
        _how(**how)(function(**arguments))

    return command(_signed(runs, function, _how))


def _how(
    *,
    chosen: Annotated[
        Path | None,
        typer.Option("--out", "-o", help=f"Where results go; by default {DEFAULT_OUT}."),
    ] = None,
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
    out = chosen or DEFAULT_OUT

    def carry_out(task: Any) -> None:
        from forensics_core.cli import terminal
        from forensics_core.runner.running import run

        with _interruptible(out), terminal.prints_aside(), terminal.progress_bars() as progress:
            result = run(
                task,
                out=out,
                keep_earlier=chosen is None,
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
            terminal.show_finding(result.outline(), result.tables.values())
        rest = f"The evidence and the limits are in {out / 'report.html'}"
        if no_report:
            rest = f"For the report, with the limits of this finding, run: forensics report {out}"
        terminal.say(f"Results are in {out}\n{rest}")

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


def _signed(wrapper: Command, *functions: Command) -> Command:
    """The wrapper, showing Typer the parameters of all these functions."""
    parameters = [p for each in functions for p in inspect.signature(each).parameters.values()]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
