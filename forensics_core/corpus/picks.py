"""A corpus that is a choice among the texts of others, as the local page writes for a run.

The texts are read from their own files, so the provenance and any hidden text stay with them.
"""

import json
import os
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from forensics_core.corpus import files
from forensics_core.corpus.listing import Listing
from forensics_core.errors import InputError

if TYPE_CHECKING:
    from forensics_core.corpus.loading import Corpus

SUFFIX = ".picks"
FORMAT_VERSION = 1


def add(found: Listing, path: str, load: "Callable[..., Corpus]") -> None:
    """`sources` has, for each path, the chosen texts: their name there, then name and author."""
    try:
        picks = json.loads(files.read_bytes(path))
        if picks["format_version"] > FORMAT_VERSION:
            raise ValueError("a newer release wrote it")
        sources = {
            source: {old: (str(new), by and str(by)) for old, (new, by) in chosen.items()}
            for source, chosen in picks["sources"].items()
            if not source.endswith(SUFFIX)
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"It is no list of texts ({error}). Download the case again.") from None
    for source, chosen in sources.items():
        place = os.path.join(os.path.dirname(path), source)
        loaded = load(place, key="corpus", skip_unreadable=True)
        held = {document.name: document for document in loaded.documents}
        for old, (new, author) in chosen.items():
            if old not in held:
                raise InputError(f"'{source}' no longer holds '{old}'. Add its files again.")
            found.add([replace(held[old], name=new, author=author)])
        found.warnings += [n for n in loaded.warnings if n.kind in ("unreadable", "passed-over")]
