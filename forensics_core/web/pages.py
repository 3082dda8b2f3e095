"""What each page shows."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup, escape

from forensics_core.names import count
from forensics_core.protocols import Task
from forensics_core.settings import fields_of
from forensics_core.tables import printable
from forensics_core.web import edits, forms, runs
from forensics_core.web.cases import LEFT_OUT, CaseFolder, Text
from forensics_core.web.forms import Form

ROWS = 50
FILTERS = ("q", "by", "role", "upload", "since", "before", "trouble")
_KEY = re.compile(r"`(?:forensics )?(\w{1,40})`")
_FOR_A_TERMINAL = re.compile(
    r"^Cannot read `corpus` \('[^\n]{0,500}?'\)\. | \(--[\w-]+\)| \('[\w-]+\.picks'\)"
    r"|\.\./\.\./uploads/\d+/| (of|in) `corpus` \('[^\n]{0,500}?'\)"
)


def _label(name: str) -> str:
    return "Left out" if name == LEFT_OUT else name.replace("_", " ").capitalize()


def templates(tasks: dict[str, Task]) -> jinja2.Environment:
    def question(task: str) -> str:
        return (task in tasks and tasks[task].question) or _label(task)

    def named(key: re.Match[str]) -> str:
        if key[1] in tasks:
            return f"“{escape(question(key[1]))}”"
        known = any(key[1] in fields_of(task.settings) for task in tasks.values())
        return f"<b>{_label(key[1])}</b>" if known else key[0]

    def worded(message: str) -> Markup:
        """Without the page's own paths, and with keys and tasks called as the page calls them."""
        return Markup(_KEY.sub(named, escape(printable(_FOR_A_TERMINAL.sub("", message), "\n"))))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value, keep="\n\r\t") if type(value) is str else value,
    )
    environment.filters.update(label=_label, worded=worded, counted=count, number="{:,}".format)
    environment.globals.update(LEFT_OUT=LEFT_OUT, ROWS=ROWS, question=question)
    return environment


def _placed(fault: dict[str, Any], places: set[str]) -> dict[str, Any]:
    """Beside the key that is to blame, or else the first that its message names."""
    keys = (fault["key"], *_KEY.findall(fault["message"]))
    return {**fault, "key": next((key for key in keys if key in places), "@run")}


def of_case(case: CaseFolder, query: Form) -> dict[str, Any]:
    filters = {name: value for name in FILTERS if (value := edits.one(query, name))}
    shown, asked = edits.matching(case, query), edits.one(query, "page")[:9]
    last = max(0, len(shown) - 1) // ROWS
    authors, uploads = defaultdict[str, list[Text]](list), defaultdict[str, list[Text]](list)
    for text in case.texts:
        authors[text.author].append(text)
        uploads[text.upload].append(text)
    states = {number: runs.job_of(case, number).status() for number in case.data["runs"]}
    awaited = states.get(case.data.get("awaited", ""), {})
    fault = case.data.get("fault") or (awaited if awaited.get("state") == "refused" else {})
    settings = list(forms.controls(case.settings, case.data["settings"].get(case.task, {})))
    reading, inspection = forms.reading(case.data.get("reading", {})), runs.inspection(case)
    places = {"@texts", "@uploads", *case.roles, *(c.field.name for c in settings + reading)}
    return {
        "case": case,
        "fault": fault and _placed(fault, places),
        "busy": any(job["state"] == "running" for job in (inspection, *states.values())),
        "filters": filters,
        "query": urlencode(filters),
        "shown": shown,
        "page": min(last, int(asked) if asked.isdecimal() else 0),
        "last": last,
        "authors": sorted(authors.items(), key=lambda item: -len(item[1]) if item[0] else 0),
        "dated": any(text.day for text in case.texts),
        "columns": sorted({c for read in case.readings.values() for c in read.get("columns", ())}),
        "by_role": runs.by_role(case),
        "by_upload": uploads,
        "methods": forms.methods(case.registry),
        "states": states,
        "settings": settings,
        "reading": reading,
        "inspection": inspection,
    }
