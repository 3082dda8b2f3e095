"""Hot loops, compiled by numba and cached on disk. Import this only where a kernel is defined.

The cache does not notice edits to a function in another file, so a kernel calls only functions
of its own module.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])
_BUILT_IN = ("forensics_core", "forensics_plugins")


def kernel(function: F) -> F:
    """Compile on first use. The result releases the GIL, so `spread` runs it on every core."""
    options = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Neither the install nor the user's cache folder can be written.
        return cast(F, numba.njit(**options)(function))
    if function.__module__.partition(".")[0] in _BUILT_IN and not numba.config.DISABLE_JIT:
        compiled._cache = _QuickCache(function)
    return cast(F, compiled)


def inline(function: F) -> F:
    """A small function for kernels to call."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first importing numba's whole compiler, as numba would.

    That takes a fifth of a small run. The code must need no more than numba's runtime: a kernel
    with sets or dicts needs the symbols that the compiler sets up.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # This runs under numba's global lock.
        target_context.refresh = lambda: rtsys.initialize(target_context)
        try:
            return super().load_overload(sig, target_context)
        finally:
            del target_context.refresh


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the pause of a first run."""

    said = False

    def on_start(self, compiling: Any) -> None:
        module = compiling.data["dispatcher"].py_func.__module__ or ""
        if not self.said and module.startswith("forensics"):
            self.said = True
            print("Compiling the fast paths; later runs start at once.", file=sys.stderr)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
