"""The built-in readers. Each is imported, with its library, when its format turns up."""

from forensics_core import Register, hookimpl
from forensics_plugins.readers import openings, signatures

_SUFFIXES = {
    "captions": (".srt", ".vtt", ".sbv", ".ass", ".ssa"),
    "docx": (".docx", ".docm", ".dotx"),
    "epub": (".epub",),
    "html": (".html", ".htm", ".xhtml"),
    "latex": (".tex", ".ltx"),
    "markdown": (".md", ".markdown"),
    "odt": (".odt", ".ott", ".fodt"),
    "pdf": (".pdf",),
    "rtf": (".rtf",),
    "tei": (".xml", ".tei"),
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
    register("text", f"{__name__}.plain:read", suffixes=("*",))
    for name, suffixes in _SUFFIXES.items():
        claims = signatures.CLAIMS.get(name)
        register(name, f"{__name__}.{name}:read", suffixes=suffixes, claims=claims)
    for module, (suffixes, opening) in _MESSAGES.items():
        name = module.partition(".")[2]
        register(name, f"{__name__}.{module}:read", suffixes=suffixes, claims=opening)
