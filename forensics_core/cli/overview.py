"""Which commands there are. `forensics --help` prints this without loading any of them."""

import shutil
import textwrap
from contextlib import suppress

from forensics_core.errors import PluginError
from forensics_core.registry.registry import Registry

PURPOSE = "Who wrote this text, which texts belong together, and what was copied from where."
COMMANDS = {
    "serve": ("serve:serve", "Open a page in the browser, to go from files to a report."),
    "demo": ("demo:demo", "Run the bundled sample case, or the Federalist papers."),
    "inspect": ("inspect:inspect", "Show what a corpus holds, and what in it could mislead."),
    "init": ("running:init", "Write a commented task file."),
    "run": ("running:run", "Run a task file."),
    "report": ("demo:report", "Draw report.html again from stored results."),
    "index": ("index:group", "Store texts' dictionaries once, and search them later."),
    "plugins": ("plugins:group", "List the components, or write and check a plugin."),
}
"""All but the tasks: where in this package each is defined, and its help."""
OPTIONS = {
    "--version": "Print the version.",
    "--debug": "Show a traceback on errors.",
    "-h, --help": "Show this page; after a command, that command's own.",
}


def overview() -> str:
    tasks = {}
    for task in Registry().components("task"):
        with suppress(PluginError, AttributeError):  # `forensics plugins` says what is broken.
            tasks[task.name] = task.description
    sections = {
        "Tasks": {name: text for name, text in tasks.items() if name not in COMMANDS},
        "Commands": {name: text for name, (_, text) in COMMANDS.items()},
        "Options": OPTIONS,
    }
    column = 4 + max(len(name) for entries in sections.values() for name in entries)
    width = max(shutil.get_terminal_size().columns - 1, column + 30)
    lines = ["Usage: forensics [OPTIONS] COMMAND [ARGS]...", "", textwrap.fill(PURPOSE, width)]
    for title, entries in sections.items():
        lines += ["", f"{title}:"]
        for name, text in entries.items():
            indents = f"  {name}".ljust(column), " " * column
            lines.append(textwrap.TextWrapper(width, *indents).fill(text) or f"  {name}")
    return "\n".join(lines)
