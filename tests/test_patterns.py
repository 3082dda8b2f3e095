import importlib
import pkgutil
import re
from re import _parser

import forensics_core
import forensics_plugins


def repeats_a_group_possessively(node):
    if isinstance(node, tuple) and node and node[0] is _parser.POSSESSIVE_REPEAT:
        (kind, _), *more = node[1][2]
        return bool(more) or str(kind) not in ("LITERAL", "NOT_LITERAL", "IN", "ANY")
    nested = isinstance(node, tuple | list | _parser.SubPattern)
    return nested and any(map(repeats_a_group_possessively, node))


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 ships, can match those wrongly. An atomic group is safe."""
    assert repeats_a_group_possessively(_parser.parse("x|(?:ab|c)*+"))
    patterns = {
        f"{module.name}.{name}": _parser.parse(value.pattern, value.flags)
        for package in (forensics_core, forensics_plugins)
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        for name, value in vars(importlib.import_module(module.name)).items()
        if isinstance(value, re.Pattern)
    }
    assert len(patterns) > 50
    assert [name for name, tree in patterns.items() if repeats_a_group_possessively(tree)] == []
