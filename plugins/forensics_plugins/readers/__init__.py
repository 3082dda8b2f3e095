"""The built-in readers. Each is imported, with its library, when its format turns up."""

import re

from forensics_core import Register, hookimpl

_SUFFIXES = {
    "docx": (".docx", ".docm"),
    "eml": (".eml",),
    "epub": (".epub",),
    "html": (".html", ".htm", ".xhtml"),
    "markdown": (".md", ".markdown"),
    "odt": (".odt",),
    "pdf": (".pdf",),
    "rtf": (".rtf",),
    "tei": (".xml", ".tei"),
}
_SIGNATURES = {
    "html": rb"<!doctype html|<html[\s>]",
    "pdf": rb"%PDF-\d",
    "rtf": rb"\{\\rtf1",
    "tei": rb"<\?xml\s|<TEI[\s>]",
}
"""How formats begin whose markup would pass for words if their files were misnamed."""
_CLAIMS = {
    name: re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s{0,100}(?:%b)" % signature).match
    for name, signature in _SIGNATURES.items()
}


@hookimpl
def register_readers(register: Register) -> None:
    register("text", "forensics_core:decode", suffixes=("*",))
    for name, suffixes in _SUFFIXES.items():
        register(name, f"{__name__}.{name}:read", suffixes=suffixes, claims=_CLAIMS.get(name))
