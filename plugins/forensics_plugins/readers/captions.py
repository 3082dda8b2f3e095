"""Subtitles and transcripts with times."""

import html
import re
from collections.abc import Iterator

from forensics_core import InputError, Reading, decode

_TIMES = re.compile(
    r"\s*+\d[\d:.,]++\s*+--?>\s*+\d[\d:.,]+|\d++:\d\d:\d\d\.\d++,\d++:\d\d:\d\d\.\d"
)
_MARKUP = re.compile(r"<rt>[^<>]*+|</?\w[^<>]*+>|\{(?:\\|[yY]:)[^{}]*+\}|\[[^][]*+\]|[♪♫]")
"""Tags, and sounds in square brackets."""
_DASH = re.compile(r"^(?:[-–—]|>>)\s*")
_LABEL = re.compile(r"^[^\W\d][\w .'#-]{0,30}:(?:\s+|$)")
_SOUND = re.compile(r"\(([^()]*+)\)")


def read(data: bytes, encoding: str | None) -> Reading:
    """Subtitles: the speech, without numbers, times, tags, sounds or speakers' labels."""
    source = decode(data, encoding)
    lines = source.text.splitlines()
    is_substation = any(line.strip().lower() == "[events]" for line in lines)
    cues = list(_substation(lines) if is_substation else _timed(lines))
    if not cues:
        raise InputError("It holds no timed subtitles. If it is plain text, rename it to .txt.")
    spoken = [[_speech(line) for line in cue] for cue in cues]
    # Captions that roll up give each line again above the next.
    rolling = re.search(r"<[\d:]++\.\d+>", source.text)
    fresh = (
        cue[1:] if (rolling or len(cue) > 1) and before[-1:] == cue[:1] else cue
        for before, cue in zip([[], *spoken], spoken, strict=False)
    )
    text = "\n".join(filter(None, (" ".join(filter(None, cue)) for cue in fresh)))
    return Reading(text, source.encoding)


def _timed(lines: list[str]) -> Iterator[list[str]]:
    """SubRip, WebVTT and SubViewer: a cue runs from its times to a blank line."""
    cue: list[str] | None = None
    for line in [*lines, ""]:
        if _TIMES.match(line):
            if cue is not None:  # No blank line came before this cue's number.
                yield cue[:-1] if cue and cue[-1].strip().isdecimal() else cue
            cue = []
        elif cue is not None and line.strip():
            cue.append(line)
        elif cue:
            yield cue
            cue = None


def _substation(lines: list[str]) -> Iterator[list[str]]:
    for line in lines:
        if line.startswith("Dialogue:"):
            text = re.sub(r"\{[^{}]*+\}", "", line.split(",", 9)[-1])
            yield re.split(r"\\[Nn]", text.replace(r"\h", " "))


def _speech(line: str) -> str:
    line = html.unescape(_MARKUP.sub("", line)).strip()
    line = _LABEL.sub(lambda label: "" if label[0].isupper() else label[0], _DASH.sub("", line))
    line = _SOUND.sub(
        lambda sound: "" if sound[0] == line or sound[1].isupper() else sound[0], line
    )
    return " ".join(line.split())
