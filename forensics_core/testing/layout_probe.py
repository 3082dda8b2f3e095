"""Puts a layout to a trial."""

import os
from functools import partial

from forensics_core.corpus.files import File
from forensics_core.corpus.listing import Listing
from forensics_core.documents import Document
from forensics_core.errors import InputError
from forensics_core.testing.observations import Observation, Violation
from forensics_core.testing.subjects import Subject
from forensics_core.testing.trials import Trial


def layout(subject: Subject, trial: Trial) -> Observation:
    """It is given author folders, which it may leave or refuse, and then its samples."""
    arrange = subject.registry.build("layout", subject.spec, language=subject.language)
    folders = {f"{d.name}.txt": d.text.encode() for d in trial.known}
    samples = {os.path.basename(name): data for name, data in subject.samples.items()}
    found: Observation = {}
    for files in filter(None, (folders, samples)):
        corpus = Listing([File(name, partial(bytes, data)) for name, data in files.items()])
        try:
            returned = arrange(corpus)
        except InputError:
            if files is samples:
                raise
            continue
        if returned is not None:
            raise Violation("shape", "It returns a value. Call `take` for each file instead.")
        if len({entry.file for entry in corpus.entries}) < len(corpus.entries):
            raise Violation("shape", "It takes a file twice. Take each once.")
        texts = [*corpus.documents, *(d for entry in corpus.entries for d in entry.texts or ())]
        if not all(isinstance(d, Document) and isinstance(d.text, str) for d in texts):
            raise Violation("shape", "It adds texts that are not Documents.")
        found |= {e.file.name: repr((e.author, e.group, e.columns)) for e in corpus.entries}
        found |= {f"text {d.name}": repr((d.author, d.text)) for d in corpus.documents}
    return found
