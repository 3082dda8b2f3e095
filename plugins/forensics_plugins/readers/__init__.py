"""The built-in readers. Each is imported, with its library, when its format turns up."""

import re

from forensics_core import Register, hookimpl
from forensics_plugins.readers import openings

_SUFFIXES = {
    "docx": (".docx", ".docm"),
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
_MESSAGES = {
    "mail.eml": ((".eml", ".emlx"), openings.is_mail),
    "mail.mbox": ((".mbox", ".mbx"), openings.is_mbox),
    "mail.msg": ((), openings.is_msg),
    "chats.slack": ((), openings.is_slack),
    "chats.telegram": ((), openings.is_telegram),
    "chats.whatsapp": ((), openings.is_whatsapp),
}


@hookimpl
def register_readers(register: Register) -> None:
    register("text", "forensics_core:decode", suffixes=("*",))
    for name, suffixes in _SUFFIXES.items():
        register(name, f"{__name__}.{name}:read", suffixes=suffixes, claims=_CLAIMS.get(name))
    for module, (suffixes, claims) in _MESSAGES.items():
        name = module.partition(".")[2]
        register(name, f"{__name__}.{module}:read", suffixes=suffixes, claims=claims)
