"""Verification problems: one case, PAN's problem folders, or PAN's pairs.jsonl."""

import json
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from forensics_core import Case, Document, File, InputError, Problem, fold, listing, tidy, warn
from forensics_plugins.layouts import sheets

_TRUTHS = {"y": True, "yes": True, "true": True, "1": True}
_TRUTHS |= {"n": False, "no": False, "false": False, "0": False}
_TRUTH_LINE = re.compile(r"""["']?(.+?)["']?[\s,;|]+["']?(\w+)["']?[\s,;|]*""")


def known_author(case: Case[Any]) -> tuple[Sequence[Document], str | None]:
    """The `known` texts, and their author's name if a label or their folder gives one."""
    known, source = case.documents("known"), case.settings.known
    if len(authors := sorted({d.author for d in known if d.author})) > 1:
        # letter_1.txt and essay_1.txt look like Author_Title.txt, but may well be one author's.
        if not all(
            "/" not in d.name and fold(d.name).startswith(fold(f"{d.author}_")) for d in known
        ):
            raise InputError(
                f"`known` holds texts under several authors: {listing(authors)}, and verification "
                "takes one. Give that author's folder, with no subfolders, or use `attribute`."
            )
        message = f"The `known` files start with {listing(authors)}. All are taken as one author's."
        warn("known-authors", message)
    if len(authors) == 1 and all(document.author for document in known):
        return known, authors[0]
    path = os.path.expanduser(source) if isinstance(source, str | os.PathLike) else ""
    folder = os.path.basename(os.path.abspath(path)) if os.path.isdir(path) else ""
    return known, None if fold(folder) in ("", "known") else folder


def of_collection(case: Case[Any], key: str) -> list[Problem]:
    """The problems under a `[corpus]` key, sorted by name, with the truth that lies beside them."""
    source = case.settings.corpus[key]
    if not isinstance(source, str | os.PathLike):
        found = list(source)
        if not (found and all(isinstance(problem, Problem) for problem in found)):
            raise InputError(f"`{key}` holds no problems. Give a path or a list of `Problem`.")
    elif pairs := pairs_file(source):
        found = _of_pairs(pairs)
    else:
        found = _of_folders(case.documents(key), key, os.path.expanduser(source))
    case.read.setdefault(key, [text for p in found for text in (*p.known, p.questioned)])
    return sorted(found, key=lambda problem: problem.name)


def pairs_file(source: object) -> str | None:
    """The JSON Lines file that a source is or holds, if it is in that format."""
    if not isinstance(source, str | os.PathLike):
        return None
    path = os.path.expanduser(source)
    if File.at(path).suffix in sheets.JSON_SUFFIXES:
        return str(path)
    return inner if os.path.isfile(inner := os.path.join(path, "pairs.jsonl")) else None


def answers_files(answers: Sequence[Mapping[str, Any]], *, pairs: bool) -> dict[str, str]:
    """The files that PAN's evaluators read, by name."""
    if pairs:
        lines = (json.dumps({"id": a["problem"], "value": a["pan_value"]}) for a in answers)
        return {"answers.jsonl": "".join(f"{line}\n" for line in lines)}
    letters = {True: "Y", False: "N", None: "-"}
    rows = [(tidy(a["problem"]), letters[a["same"]], a["pan_value"]) for a in answers]
    return {
        "answers.txt": "".join(f"{name} {value}\n" for name, _, value in rows),
        "answers-2013.txt": "".join(f"{name} {said} {value:.4f}\n" for name, said, value in rows),
    }


def _of_folders(documents: Sequence[Document], key: str, path: str) -> list[Problem]:
    sides: dict[str, dict[str, list[Document]]] = defaultdict(lambda: defaultdict(list))
    for document in documents:
        folder, name = posixpath.split(document.name)
        role = re.match(r"known|unknown|truth(?=(\.txt)?$)|", fold(name))
        sides[folder][role[0] if role else ""].append(replace(document, author=None))
    folders = [folder for folder, held in sides.items() if held["known"] or held["unknown"]]
    if not folders:
        raise InputError(
            f"`{key}` ('{path}') holds no problems. Give a folder of folders, each with "
            "known01.txt, known02.txt... and unknown.txt, or a pairs.jsonl file."
        )
    if strays := [document.name for folder in folders if folder for document in sides[folder][""]]:
        why = "a problem's texts are called known*.txt and unknown.txt."
        warn("passed-over", f"Passed over {listing(strays)}: {why}", strays)
    truths = {
        parent: _truth(_truth_lines(text.text), os.path.join(path, text.name))
        for parent, held in sides.items()
        for text in held["truth"]
    }
    names = [posixpath.basename(f) or os.path.basename(os.path.abspath(path)) for f in folders]
    problems = []
    for folder, name in zip(folders, names, strict=True):
        known, unknown = sides[folder]["known"], sides[folder]["unknown"]
        if not known or len(unknown) != 1:
            raise InputError(
                f"The problem '{folder or name}' of `{key}` has {len(known)} known and "
                f"{len(unknown)} unknown texts. Give it known01.txt or more, and one unknown.txt."
            )
        same = truths.get(posixpath.dirname(folder), truths.get("", {})).get(fold(name))
        problems.append(Problem(name, tuple(known), unknown[0], same))
    if len(set(names)) < len(names):
        problems = [replace(p, name=folder) for p, folder in zip(problems, folders, strict=True)]
    return _whole_truth(problems, f"The truth.txt of `{key}`") if truths else problems


def _truth_lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Other lines, such as a title, are skipped: a problem left out is refused later."""
    for number, line in enumerate(text.splitlines(), 1):
        if match := _TRUTH_LINE.fullmatch(tidy(line)):
            yield number, match[1], match[2]


def _truth(stated: Iterator[tuple[int, str, str]], path: str) -> dict[str, bool]:
    truth: dict[str, bool] = {}
    for number, name, answer in stated:
        same = _TRUTHS.get(fold(answer))
        if same is not None and truth.setdefault(fold(name), same) != same:
            raise InputError(f"Line {number} of '{path}' gives '{name}' a second truth. Keep one.")
    return truth


def _whole_truth(problems: list[Problem], source: str) -> list[Problem]:
    if missing := [problem.name for problem in problems if problem.same is None]:
        raise InputError(
            f"{source} gives no answer for {listing(missing)}. Add a line for each: "
            '`NAME Y` or `NAME N` in truth.txt, {"id": "NAME", "same": true} in JSON Lines.'
        )
    return problems


def _of_pairs(path: str) -> list[Problem]:
    records, origin = _records(path)
    beside = (f"{os.path.splitext(path)[0]}-truth.jsonl", "truth.jsonl")
    beside_paths = (beside[0], os.path.join(os.path.dirname(path), beside[1]))
    truth_path = next(filter(os.path.isfile, beside_paths), path)
    stated = records if truth_path == path else _records(truth_path)[0]
    truth = _truth(((n, name, cells.get("same", "")) for n, name, cells in stated), truth_path)
    problems: dict[str, Problem] = {}
    for number, name, cells in records:
        pair = sheets.load_json(cells["pair"]) if cells.get("pair", "").startswith("[") else None
        if not (isinstance(pair, list) and [type(text) for text in pair] == [str, str]):
            raise InputError(
                f"Line {number} of '{path}' has no pair of texts. "
                'Write {"id": "NAME", "pair": ["KNOWN TEXT", "QUESTIONED TEXT"]}.'
            )
        known = replace(origin, name=f"{name}/known", text=pair[0])
        questioned = replace(origin, name=f"{name}/unknown", text=pair[1])
        problem = Problem(name, (known,), questioned, truth.get(fold(name)))
        if problems.setdefault(name, problem) != problem:
            raise InputError(f"Line {number} of '{path}' repeats the id '{name}'. Change it.")
    found = list(problems.values())
    return _whole_truth(found, f"'{truth_path}'") if truth or truth_path != path else found


def _records(path: str) -> tuple[list[tuple[int, str, dict[str, str]]], Document]:
    """Each line's number, id and fields, and the file as a document without text."""
    try:
        sheet = sheets.read(File.at(path))
    except InputError as error:
        raise InputError(f"Cannot read '{path}'. {error}") from None
    records = []
    for line, cells in sheet.rows:
        fields = {fold(heading): cell for heading, cell in cells.items()}
        if not (name := tidy(fields.get("id", ""))):
            raise InputError(f'Line {line} of \'{path}\' has no id. Add "id": "NAME".')
        records.append((line, name, fields))
    if not records:
        raise InputError(f"'{path}' is empty. Give it a line for each pair.")
    return records, Document("", "", sha256=sheet.sha256, encoding=sheet.encoding, reader="table")
