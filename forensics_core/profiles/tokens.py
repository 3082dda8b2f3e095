"""Texts as integers. Strings are handled once per distinct token, never once per token."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forensics_core.arrays import Bools, Codes, Ints, Keys, Spans, bounds_of, chunks, take_rows
from forensics_core.compiled import kernel
from forensics_core.profiles.keys import (
    NEWLINE,
    SPACE,
    KeyTable,
    among,
    encode,
    firsts,
    hash_spans,
    keys_of,
    spell,
)
from forensics_core.profiles.spelling import canonical
from forensics_core.protocols import Places
from forensics_core.runtime import spread

CHUNK = 1 << 19
"""Characters in one unit of work: few enough to stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The distinct tokens of some texts: first the words, then the punctuation marks."""

    lines: str
    """The words, each ended by a newline."""
    marks: tuple[str, ...]
    keys: Keys

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def word_count(self) -> int:
        """A token is a word if its id is below this."""
        return len(self.keys) - len(self.marks)

    @cached_property
    def strings(self) -> list[str]:
        return [*self.lines.split("\n")[:-1], *self.marks]

    @cached_property
    def spellings(self) -> tuple[Codes, Ints]:
        """Code points and bounds: token i is `codes[bounds[i] : bounds[i + 1] - 1]`."""
        codes = encode(self.lines + "".join(f"{mark}\n" for mark in self.marks))
        return codes, np.append(0, np.flatnonzero(codes == NEWLINE) + 1)


@dataclass(frozen=True, eq=False)
class Tokens:
    """Many texts end to end: text i is `ids[bounds[i] : bounds[i + 1]]`."""

    ids: Ints
    spaced: Bools
    """Whether white space, or a token that was dropped, stands before each token."""
    bounds: Ints
    vocabulary: Vocabulary
    spans: Callable[[int], Spans]
    """The start and end of each of text i's tokens in its `Document.text`."""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, text: int) -> list[str]:
        ids = self.ids[self.bounds[text] : self.bounds[text + 1]]
        return list(map(self.vocabulary.strings.__getitem__, ids.tolist()))

    @property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)

    def characters(self) -> tuple[Codes, Ints]:
        """The tokens' code points, with one space for each gap, and each text's bounds."""
        codes, edges = self.vocabulary.spellings
        characters = np.empty(int((edges[self.ids + 1] - edges[self.ids]).sum()), np.uint32)
        bounds = np.zeros_like(self.bounds)
        _spell_out(self.ids, self.spaced, self.bounds, codes, edges, characters, bounds)
        return characters[: bounds[-1]], bounds

    def spelled(self, text: int) -> str:
        """One text's `characters` as a string."""
        return str(self.take(slice(text, text + 1)).characters()[0].data, "utf-32-le", "replace")

    def take(self, texts: Ints | slice) -> "Tokens":
        rows = np.arange(*texts.indices(len(self))) if isinstance(texts, slice) else texts
        return Tokens(
            take_rows(self.ids, self.bounds, rows),
            take_rows(self.spaced, self.bounds, rows),
            bounds_of(self.bounds[rows + 1] - self.bounds[rows]),
            self.vocabulary,
            lambda text: self.spans(int(rows[text])),
        )

    def places(self, keys: Keys, first: Ints, last: Ints) -> Places:
        """Keys that stand from token `first` to token `last` of the stream, placed in the texts."""
        order = np.argsort(first, kind="stable")
        keys, first, last = keys[order], first[order], last[order]
        cuts = np.searchsorted(first, self.bounds)
        starts, ends = np.empty_like(first), np.empty_like(first)
        for text in np.flatnonzero(np.diff(cuts)).tolist():
            own, (opens, closes) = slice(cuts[text], cuts[text + 1]), self.spans(text)
            starts[own] = opens[first[own] - self.bounds[text]]
            ends[own] = closes[last[own] - self.bounds[text]]
        return Places(keys, np.repeat(np.arange(len(self)), np.diff(cuts)), starts, ends)


@dataclass(frozen=True, eq=False)
class Scan:
    """Tokenized texts whose words can be rewritten without touching the token stream."""

    ids: Ints
    spaced: Bools
    bounds: Ints
    locate: Callable[[int], Spans]
    lines: str
    marks: tuple[str, ...]
    renumbering: Ints
    """From a stream id to a line, or past the lines to a mark; -1 for a dropped token."""
    keys: Keys | None = None
    """The key of each line, once the lines are distinct."""

    def rewritten(self, rewrite: Callable[[str], str]) -> "Scan":
        """With the words rewritten, all at once; those left empty are dropped."""
        codes = encode(rewrite(self.lines))
        ends = np.flatnonzero(codes == NEWLINE).astype(np.uint32)
        if len(ends) != self.lines.count("\n"):
            raise ValueError("it must return one line for each word")
        starts = np.append(np.uint32(0), ends + np.uint32(1))[:-1]
        filled = np.flatnonzero(ends > starts)
        starts, ends = starts[filled], ends[filled]
        table = KeyTable()
        table.reserve(len(filled))
        numbers = table.add(hash_spans(codes, starts, ends))
        step = np.full(self.lines.count("\n") + len(self.marks) + 1, -1, np.int32)
        step[filled] = numbers
        step[-1 - len(self.marks) : -1] = len(table) + np.arange(len(self.marks))
        first = firsts(numbers)
        lines = spell(codes, starts[first], ends[first])
        return replace(self, lines=lines, keys=table.keys, renumbering=step[self.renumbering])

    def revised(self, texts: Ints, new: "Scan") -> "Scan":
        """With those texts replaced by the ones of `new`. Neither may have been rewritten."""
        sizes = [one.lines.count("\n") for one in (self, new)]
        marks = {mark: n for n, mark in enumerate(sorted({*self.marks, *new.marks}), sum(sizes))}
        steps = [
            np.array([*range(first, first + size), *map(marks.get, one.marks), -1], np.int32)
            for one, first, size in zip((self, new), (0, sizes[0]), sizes, strict=True)
        ]
        count = len(self.bounds) - 1
        rows, bounds = np.arange(count), np.append(self.bounds, self.bounds[-1] + new.bounds[1:])
        rows[texts] = count + np.arange(len(texts))
        old_spans, new_spans = self.locate, new.locate
        return Scan(
            take_rows(np.append(self.ids, new.ids + np.int32(len(self.renumbering))), bounds, rows),
            take_rows(np.append(self.spaced, new.spaced), bounds, rows),
            bounds_of(np.diff(bounds)[rows]),
            lambda text: old_spans(text) if rows[text] < count else new_spans(rows[text] - count),
            self.lines + new.lines,
            tuple(marks),
            np.append(steps[0][self.renumbering], steps[1][new.renumbering]),
        )

    def tokens(self, punctuation: bool) -> Tokens:
        if self.keys is None:
            return self.rewritten(str).tokens(punctuation)
        marks = self.marks if punctuation else ()
        vocabulary = Vocabulary(self.lines, marks, np.append(self.keys, keys_of(marks)))
        renumbering = np.where(self.renumbering < len(vocabulary), self.renumbering, np.int32(-1))
        # A normalizer may have spelled a word like a mark, and one key must have one id.
        for word in np.flatnonzero(among(self.keys, vocabulary.keys[len(self.keys) :])):
            twin = np.flatnonzero(vocabulary.keys == self.keys[word])[-1]
            renumbering[renumbering == twin] = word
        ids, spaced = np.empty(len(self.ids), np.int32), np.empty(len(self.ids), np.bool_)
        bounds = np.zeros_like(self.bounds)
        _renumber(self.ids, self.spaced, self.bounds, renumbering, ids, spaced, bounds)

        def spans(text: int) -> Spans:
            kept = renumbering[self.ids[self.bounds[text] : self.bounds[text + 1]]] >= 0
            starts, ends = self.locate(text)
            return starts[kept].astype(np.int64), ends[kept].astype(np.int64)

        return Tokens(ids[: bounds[-1]], spaced[: bounds[-1]], bounds, vocabulary, spans)


def scan(texts: Sequence[str], split: Callable[[slice, Codes], Spans]) -> Scan:
    """Tokenize on every core. `split` gets a run of the texts, and them joined by newlines."""
    places = bounds_of(len(text) + 1 for text in texts)

    def cut(run: slice) -> tuple[Codes, Codes, Codes]:
        codes = encode("\n".join(texts[run]))
        starts, ends = split(run, codes)
        return codes, starts.astype(np.uint32, copy=False), ends.astype(np.uint32, copy=False)

    def read(run: slice) -> tuple[Codes, Codes, Codes, Keys, Bools, Ints]:
        codes, starts, ends = cut(run)
        spaced = np.ones(len(starts), np.bool_)
        np.greater(starts[1:], ends[:-1], out=spaced[1:])
        edges = (places[run.start : run.stop + 1] - places[run.start]).astype(np.uint32)
        sizes = np.diff(np.searchsorted(starts, edges))
        return codes, starts, ends, hash_spans(codes, starts, ends), spaced, sizes

    table, words, others = KeyTable(), [], []
    ids: list[Ints] = [np.empty(0, np.int32)]
    lengths: list[Ints] = [np.empty(0, np.int64)]
    gaps, kinds = [np.empty(0, np.bool_)], [np.empty(0, np.bool_)]
    for codes, starts, ends, keys, spaced, sizes in spread(read, chunks(places, CHUNK)):
        seen = len(table)
        ids.append(table.add(keys))
        gaps.append(spaced)
        lengths.append(sizes)
        new = firsts(ids[-1], seen)
        starts, ends = starts[new], ends[new]
        kinds.append(is_word := _are_words(codes, starts, ends))
        words.append(spell(codes, starts[is_word], ends[is_word]))
        others.append(spell(codes, starts[~is_word], ends[~is_word]))

    is_word = np.concatenate(kinds)
    marks = _one_to_a_line(others).split("\n")[:-1]
    numbers = {mark: n for n, mark in enumerate(sorted(set(marks) - {""}), int(is_word.sum()))}
    renumbering = np.cumsum(is_word, dtype=np.int32) - np.int32(1)
    renumbering[~is_word] = [numbers.get(mark, -1) for mark in marks]
    return Scan(
        np.concatenate(ids),
        np.concatenate(gaps),
        bounds_of(np.concatenate(lengths)),
        lambda text: cut(slice(text, text + 1))[1:],
        _one_to_a_line(words),
        tuple(numbers),
        renumbering,
    )


def _one_to_a_line(spelled: list[str]) -> str:
    """A line end inside a token is one space, however it was saved; `spell` has done the LF."""
    return canonical("".join(spelled).replace("\r ", " ").replace("\r", " "))


def _are_words(codes: Codes, starts: Codes, ends: Codes) -> Bools:
    """A word holds a letter or a digit; the modifier-letter apostrophe is neither."""
    initials = codes[starts]
    found: Bools = np.char.isalnum(initials.view("U1")) & (initials != ord("ʼ"))
    for token in np.flatnonzero(~found & (ends - starts > 1)):
        found[token] = any(chr(code).isalnum() for code in codes[starts[token] + 1 : ends[token]])
    return found


@kernel
def _renumber(
    old_ids: Ints,
    old_spaced: Bools,
    old_bounds: Ints,
    renumbering: Ints,
    ids: Ints,
    spaced: Bools,
    bounds: Ints,
) -> None:
    size, dropped = np.uint64(0), False
    for text in range(len(bounds) - 1):
        for at in range(old_bounds[text], old_bounds[text + 1]):
            new = renumbering[np.uint32(old_ids[np.uint64(at)])]
            ids[size], spaced[size] = new, old_spaced[np.uint64(at)] | dropped
            dropped = new < 0
            size += np.uint64(not dropped)
        bounds[text + 1] = size


@kernel
def _spell_out(
    ids: Ints,
    spaced: Bools,
    texts: Ints,
    codes: Codes,
    edges: Ints,
    characters: Codes,
    bounds: Ints,
) -> None:
    size = np.uint64(0)
    for text in range(len(texts) - 1):
        for at in range(texts[text], texts[text + 1]):
            characters[size] = SPACE
            size += np.uint64(spaced[at] & (at > texts[text]))
            for code in range(edges[ids[at]], edges[ids[at] + 1] - 1):
                characters[size] = codes[np.uint64(code)]
                size += np.uint64(1)
        bounds[text + 1] = size
