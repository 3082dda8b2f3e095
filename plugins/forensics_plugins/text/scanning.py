"""The compiled loops of the tokenizer `words`."""

import numpy as np

from forensics_core import Codes, Ints, kernel
from forensics_plugins.text.characters import EXTEND, MARK, SPACE, UNSEEN


@kernel
def beyond_spaced_scripts(codes: Codes) -> bool:
    """A quick test that spares most texts the search for unspaced runs."""
    found = False
    for at in range(len(codes)):
        code = codes[at]
        found |= ((code >= 0x0E00) & (code < 0x1800)) | ((code >= 0x2E80) & (code < 0xFB00))
        found |= code >= 0xFF66
    return found


@kernel
def scan(codes: Codes, kinds: Ints, starts: Codes, ends: Codes) -> int:
    """The number of tokens, or -1 if a character's kind is not known yet.

    It has no branches: each position is written down, and kept only if a token starts there.
    """
    opened = closed = np.uint64(0)
    before, unseen = np.uint8(SPACE), False
    for at in range(len(codes)):
        kind = kinds[codes[at]]
        unseen |= kind == UNSEEN
        breaks = (kind != EXTEND) & ((kind != before) | (kind == MARK))
        starts[opened] = ends[closed] = at
        opened += np.uint64(breaks & (kind != SPACE))
        closed += np.uint64(breaks & (before != SPACE))
        before = before if kind == EXTEND else kind
    ends[closed] = len(codes)
    return -1 if unseen else np.int64(opened)  # type: ignore[return-value]
