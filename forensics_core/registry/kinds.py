"""The kinds of component, and the traits that each may be registered with."""

import re
from typing import Any

from forensics_core.errors import InputError, unknown

HOOKS = {
    "layout": "register_layouts",
    "reader": "register_readers",
    "normalizer": "register_normalizers",
    "tokenizer": "register_tokenizers",
    "dictionary": "register_dictionaries",
    "measure": "register_measures",
    "rule": "register_rules",
    "method": "register_methods",
    "task": "register_tasks",
}
"""Any other kind is a part, and comes through `register_parts`."""
COMMON_TRAITS = {
    "description": "",
    "replace": False,
    "detect_language": False,
    "default": False,
    "claims": None,
}
TRAITS: dict[str, dict[str, Any]] = {
    "layout": {"order": 50},
    "reader": {"suffixes": ()},
    "normalizer": {"language": None, "scope": "word", "stems": False, "hides_topic": False},
    "dictionary": {"gives": "dictionaries"},
    "measure": {"dictionary": None, "symmetric": False, "takes": ()},
    "rule": {"task": "attribute"},
}
CHOICES = {"scope": ("word", "text"), "task": ("attribute", "verify")}


def checked_traits(kind: str, name: str, given: dict[str, Any]) -> dict[str, Any]:
    """Every trait of the kind. A value that would silently have no effect is refused."""
    where = f"of the {kind} '{name}'"
    traits = COMMON_TRAITS | TRAITS.get(kind, {})
    for trait, value in given.items():
        if trait not in traits:
            raise unknown("trait", trait, traits, where)
        if value not in CHOICES.get(trait, (value,)):
            raise unknown(trait, str(value), CHOICES[trait], where)
        if isinstance(traits[trait], bool) and not isinstance(value, bool):
            raise InputError(f"The trait {trait}={value!r} {where} must be True or False.")
        if type(traits[trait]) is int and type(value) not in (int, float):
            raise InputError(f"The trait {trait}={value!r} {where} must be a number.")
    traits |= given
    language = traits.get("language")
    if language is not None and not re.fullmatch("[a-z]{2,3}", str(language)):
        raise InputError(
            f'The language {language!r} {where} is not an ISO 639 code. Write one such as "la".'
        )
    if kind == "reader":
        traits["suffixes"] = _suffixes(traits["suffixes"])
        if not (traits["suffixes"] or traits["claims"]):
            raise InputError(f"The reader '{name}' takes no files. Give it suffixes=['.abc'].")
    if traits["claims"] is not None and not (kind == "reader" and callable(traits["claims"])):
        raise InputError(f"The trait `claims` {where} must be a reader's test of a file's bytes.")
    return traits


def check_kind(kind: str) -> None:
    """Any kind of part may be made up, but "normaliser" or "measures" is a slip."""
    if kind not in HOOKS:
        from difflib import get_close_matches

        if get_close_matches(kind.lower(), HOOKS, cutoff=0.8):
            raise unknown("kind", kind, HOOKS)


def _suffixes(given: Any) -> tuple[str, ...]:
    listed = [given] if isinstance(given, str) else list(given)
    return tuple(s if s == "*" else "." + s.lstrip("*.").lower() for s in listed)
