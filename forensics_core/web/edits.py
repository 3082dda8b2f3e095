"""What a user can do to a case. Each is a small change, so two tabs never undo each other."""

from collections.abc import Callable

from forensics_core.corpus.decoding import check_encoding
from forensics_core.errors import InputError
from forensics_core.names import fold, tidy
from forensics_core.web import forms, runs
from forensics_core.web.cases import CaseFolder, Text
from forensics_core.web.forms import Form

LONGEST_NAME = 200


def one(form: Form, name: str) -> str:
    return form.get(name, [""])[-1]


def matching(case: CaseFolder, form: Form) -> list[Text]:
    """The texts that pass the table's filters."""
    texts = case.texts
    if kind := one(form, "trouble"):
        role, found = one(form, "role"), case.inspected["trouble"]
        named = {n for t in found if (t["role"], t["kind"]) == (role, kind) for n in t["documents"]}
        texts = [text for text in texts if text.id in named]
    tests: dict[str, Callable[[Text, str], bool]] = {
        "q": lambda text, typed: fold(typed) in fold(f"{text.name} {text.author}"),
        "by": lambda text, author: f"={text.author}" == author,
        "role": lambda text, role: text.role == role,
        "upload": lambda text, number: text.upload == number,
        "since": lambda text, day: text.day >= day,
        "before": lambda text, day: "" < text.day < day,
    }
    for name, test in tests.items():
        if value := one(form, name):
            texts = [text for text in texts if test(text, value)]
    return texts


def apply(case: CaseFolder, form: Form) -> str | None:
    """Change the case's data. Gives the page to go to, if that is another."""
    data, action, value = case.data, one(form, "do"), one(form, "value")
    number, typed = one(form, "number"), tidy(value)[:LONGEST_NAME]
    filled = {name: values for name, values in form.items() if name.startswith("key.")}
    match action:
        case "rename":
            (data["runs"].get(number, {}) if number else data)["name"] = typed
            return None
        case "settings" | "run":
            data["settings"][one(form, "task")] = filled
            if action == "settings":
                return None
            _check_seen(case, form)
            return f"runs/{runs.start(case)}/"
        case "cancel":
            runs.job_of(case, number).cancel()
            return None
        case "resume":
            if (job := runs.job_of(case, number)).status()["state"] in ("failed", "cancelled"):
                job.start("run")
            return None
        case "delete-run":
            runs.job_of(case, number).delete()
            del data["runs"][number]
            case.tidy()
            return "#runs"
        case "task":
            data["task"] = value
        case "reading":
            keys = forms.keys(forms.reading(filled), case.registry)
            try:
                check_encoding(keys.get("encoding", "utf-8"))
            except InputError as error:
                raise InputError(str(error), "encoding") from None
            data["reading"] = filled
            case.forget_inspection()
        case "reread" if number in case.uploads:
            case.forget(f"read-{number}")
        case "remove" if number in case.uploads:
            case.uploads.pop(number)["removed"] = True
            for marks in (data["roles"], data["authors"]):
                for key in [key for key in marks if key.partition("-")[0] == number]:
                    del marks[key]
            case.forget(f"read-{number}")
            case.forget_inspection()
            case.tidy()
        case "upload-role" if number in case.uploads:
            case.mark((text.id for text in case.texts if text.upload == number), None)
            case.mark([number], value)
        case "role":
            case.mark(_chosen(case, form), one(form, "mark") or value)
        case "author":
            data["authors"] |= dict.fromkeys(_chosen(case, form), typed)
        case "authors-as-read":
            for key in _chosen(case, form):
                data["authors"].pop(key, None)
    data["revision"] += 1
    return None


def _chosen(case: CaseFolder, form: Form) -> list[str]:
    if one(form, "every"):
        _check_seen(case, form)
        return [text.id for text in matching(case, form)]
    if ticked := list({text.id for text in case.texts}.intersection(form.get("text", ()))):
        return ticked
    raise InputError("Tick the texts to change first.", "@texts")


def _check_seen(case: CaseFolder, form: Form) -> None:
    if one(form, "revision") != str(case.data["revision"]):
        raise InputError(
            "This case was changed in another tab. The page is now up to date: "
            "look it over, and try again.",
            None if one(form, "do") == "run" else "@texts",
        )
