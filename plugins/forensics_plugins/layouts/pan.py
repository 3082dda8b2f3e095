"""PAN's attribution problems."""

from forensics_core import InputError, Listing, decode
from forensics_plugins.layouts.sheets import load_json

INFO = "problem-info.json"


def arrange(corpus: Listing) -> None:
    """A PAN attribution problem: its candidates are known, and its unknown texts questioned."""
    info = next((file for file in corpus.files if file.name == INFO), None)
    if info is None:
        return
    problem = load_json(decode(info.read()).text)
    try:
        unknown = f"{problem['unknown-folder']}/"
        candidates = {str(entry["author-name"]) for entry in problem["candidate-authors"]}
    except (KeyError, TypeError):
        raise InputError(
            f"Its {INFO} lacks 'unknown-folder' or 'candidate-authors'. Mend or remove it."
        ) from None
    key, strays = "known" if corpus.labelled else corpus.key, []
    for file in corpus.files:
        folder, slash, _ = file.name.partition("/")
        if file.name.startswith(unknown):
            if key not in ("known", "reference"):
                corpus.take(file)
        elif folder in candidates:
            if key != "questioned":
                corpus.take(file, folder)
        elif slash:
            strays.append(file)
    corpus.pass_over(strays, f"{INFO} does not list the folder.")
    corpus.drop(corpus.files)
