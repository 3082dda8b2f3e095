"""The kinds of failure that users are told about in one message."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

LOCAL_MODULE = "forensics_local_"
"""How the name of a one-file plugin's module starts."""


class InputError(ValueError):
    """A fault in the user's input. The message names the file or key, the cause and the remedy."""

    def __init__(self, message: str = "", key: str | None = None) -> None:
        super().__init__(message)
        self.key = key
        """The task key to change, where one is to blame."""


class PluginError(RuntimeError):
    """A component failed while it worked. The message names its plugin and the document."""

    def __init__(self, message: str, component: object = None) -> None:
        super().__init__(message)
        self.component = component


class ClusterError(ConnectionError):
    """The scheduler or its workers failed during a run."""


def unknown(what: str, name: str, known: Iterable[str], where: str = "") -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    from difflib import get_close_matches

    names = sorted(known)
    nearest = get_close_matches(name, names, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    choice = f" Choose from: {', '.join(names)}." if names else " None is available: remove it."
    return InputError(f"Unknown {what} '{name}'{' ' if where else ''}{where}.{hint}{choice}")


@contextmanager
def blame(component: object, document: str = "") -> Iterator[None]:
    """Turn a crash inside a component into an error that names it and what it was working on."""
    try:
        yield
    except (InputError, PluginError, MemoryError, ClusterError):
        raise
    except (Exception, SystemExit) as error:
        place = f" on {document}" if document else ""
        remedy = "Report this to the plugin's maintainers, or choose another component."
        if path := _local_file(error):
            remedy = f"Mend '{path}'{line_in(path, error)}."
        raise PluginError(
            f"The {component} failed{place}: {type(error).__name__}: {error}. {remedy}", component
        ) from error


def _local_file(error: BaseException) -> str | None:
    """The one-file plugin whose code was running, if any."""
    from traceback import walk_tb

    path = None
    for frame, _ in walk_tb(error.__traceback__):
        if str(frame.f_globals.get("__name__")).startswith(LOCAL_MODULE):
            path = frame.f_code.co_filename
    return path


def line_in(path: str | None, error: BaseException) -> str:
    """The last line of this file that ran before the error, for a message."""
    from traceback import extract_tb

    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == path]
    return f" (line {lines[-1]})" if lines else ""
