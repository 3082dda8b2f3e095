"""One self-contained page for any result, drawn from its stored fields alone."""

import base64
import hashlib
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from forensics_core.names import count
from forensics_core.reporting.blocks import Block, Code, Fold, Points, Story, figures_in
from forensics_core.tables import Table, printable, shown

_HERE = Path(__file__).parent
ROWS = 300
"""Rows of a table in the page; the CSV file has them all."""
FILES = 6000
WARNINGS = 100


def files(story: Story, warnings: Sequence[Any], provenance: dict[str, Any]) -> dict[str, str]:
    """report.html, each of its pictures as SVG, and its handouts."""
    import jinja2

    limits, note = [*story.limits], provenance["task"].get("note")
    if warnings:
        limits.append(
            f"The run gave {count(len(warnings), 'warning')}: see “Texts and warnings”, below."
        )
    sections = {
        **_sections(story),
        "Texts and warnings": list(_corpus(warnings, provenance)),
        "Provenance": list(_provenance(provenance)),
    }
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
    )
    environment.filters.update(shown=shown, kind=lambda block: type(block).__name__)
    script = (_HERE / "controls.js").read_text("utf-8")
    render = partial(
        environment.get_template("page.html.j2").render,
        most_rows=ROWS,
        style=(_HERE / "style.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=provenance["versions"]["text-forensics"],
    )
    handouts = {path: handout.whole() for path, handout in story.handouts().items()}
    links = {quote(path): handout.question for path, handout in handouts.items()}
    pictures = figures_in(
        block for blocks in (story.finding, *sections.values()) for block in blocks
    )
    return {
        "report.html": render(
            story=story, limits=limits, sections=sections, links=links, note=note
        ),
        **{
            path: render(story=own, limits=own.limits, sections=_sections(own), links={}, note=None)
            for path, own in handouts.items()
        },
        **{f"figures/{figure.name}.svg": figure.svg for figure in pictures},
    }


def _sections(story: Story) -> dict[str, Sequence[Block]]:
    sections = {
        "Evidence": story.evidence,
        "Methods compared": story.comparison,
        "Validation": story.validation,
    }
    return {title: blocks for title, blocks in sections.items() if any(blocks)}


def _visible(value: Any) -> Any:
    """Control characters in users' text are spelled out; line ends and tabs stay."""
    return printable(value, keep="\n\r\t\f") if type(value) is str else value


def _corpus(warnings: Sequence[Any], provenance: dict[str, Any]) -> Iterator[Block]:
    messages = [warning["message"] for warning in warnings]
    if messages:
        yield Points(messages[:8])
        if rest := messages[8:]:
            more = [f"{len(rest) - WARNINGS:,} more are in results.json."] * (len(rest) > WARNINGS)
            yield Fold(count(len(rest), "more warning"), [Points([*rest[:WARNINGS], *more])])
    else:
        yield "The run gave no warning."
    read = provenance["files"]
    texts, characters = Counter[Any](), Counter[Any]()
    for file in read:
        texts[file["corpus"], file["author"]] += 1
        characters[file["corpus"], file["author"]] += file["characters"]
    rows = [(*key, number, f"{characters[key]:,}") for key, number in texts.items()]
    table = Table("", "What was read", ("role", "author", "files", "characters"), rows)
    yield table if len(rows) <= 15 else Fold(f"What was read: {count(len(read), 'file')}", [table])


def _provenance(provenance: dict[str, Any]) -> Iterator[Block]:
    import tomli_w

    task, versions = provenance["task"], provenance["versions"]
    yield (
        "This is the record by which another examiner can check the work. A file's SHA-256 is a "
        "fingerprint that changes if the file does."
    )
    yield "To repeat the run, go to the folder of these results, with the texts where they were:"
    yield Code(shlex.join(["forensics", "run", "task.toml", *_flags(task)]))
    recipes = tomli_w.dumps({"method": provenance["methods"]})
    yield Fold("The task", [Code(tomli_w.dumps(task))])
    yield Fold("The methods' recipes", [Code(recipes)], printed=False)
    rows = [(name, version) for name, version in versions.items() if isinstance(version, str)]
    rows += versions["libraries"].items()
    rows += [
        (f"plugin {p['plugin']}", f"{p['distribution'] or 'local'} {p['version'] or ''}")
        for p in versions["plugins"]
    ]
    yield Fold("Versions", [", ".join(f"{name} {version}".strip() for name, version in rows)])
    read = provenance["files"]
    lines = [f"{f['sha256']}  {f['corpus']}: {printable(f['document'])}" for f in read[:FILES]]
    lines += ["The rest are in results.json."] * (len(read) > FILES)
    # Thousands of lines would be opened in print, so long lists stay closed there.
    yield Fold(
        f"SHA-256 of {count(len(read), 'file')}", [Code("\n".join(lines))], printed=len(read) <= 200
    )


def _flags(task: dict[str, Any]) -> Sequence[str]:
    return ["--allow-local-plugins"] if task["plugins"] else []
