"""One student's findings: for the class's report, and as a page to hand to that student."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from forensics_core import Block, Heading, Points, Result, Story, count
from forensics_plugins.tasks.classroom.wording import (
    STYLE_LIMIT,
    UNTESTABLE,
    name_of,
    risk_sentence,
)
from forensics_plugins.tasks.reuse import stored, wording
from forensics_plugins.tasks.reuse.evidence import LEGEND, Evidence, is_crowded
from forensics_plugins.tasks.reuse.stored import Record

_PRIVATE = (
    "Other writers are not named here, and only the matched words of their texts are shown: "
    "[…] stands for words that are left out. The person who ran the check can see the rest."
)


@dataclass(frozen=True, eq=False)
class Pages:
    result: Result

    def aliases(self, student: Record) -> dict[tuple[bool, str], str]:
        """What this student's page calls each other writer or source, in order of appearance."""
        found: dict[tuple[bool, str], str] = {}
        numbers = {True: 0, False: 0}
        for name in student["documents"]:
            for passage in self._passages[name]:
                peer, holder = key = _holder(passage)
                if key not in found and not (peer and holder == student["author"]):
                    numbers[peer] += 1
                    found[key] = f"{'Classmate' if peer else 'Source'} {numbers[peer]}"
        return found

    def panel(self, student: Record) -> list[Block]:
        """With every name, for the person who ran the check."""
        blocks = [*self._finding(student), *self._evidence(student, _openly, private=False)]
        key = [f"{alias} is {name}" for (_, name), alias in self.aliases(student).items()]
        return [*blocks, f"On the student's own page, {'; '.join(key)}."] if key else blocks

    def handout(self, student: Record) -> Story:
        aliases = self.aliases(student)

        def alias(passage: Record) -> str:
            return aliases.get(_holder(passage)) or str(passage["source"])

        finding = [*self._finding(student), f"{wording.COUNTED} {wording.CHANCE}"]
        evidence = list(self._evidence(student, alias, private=True))
        return Story(
            f"The check of work by {name_of(student)}",
            finding,
            [*wording.LIMITS, *[STYLE_LIMIT] * (student["same"] is not None)],
            [f"{LEGEND} {_PRIVATE}", *evidence] if aliases else evidence,
        )

    def _finding(self, student: Record) -> Iterator[Block]:
        name, words = name_of(student), count(student["words"], "word")
        if student["copied_share"] is None:
            yield f"Nothing by {name} could be checked: no file gave any words."
        elif student["copied_words"]:
            copied, share = student["copied_words"], wording.percent(student["copied_share"])
            yield f"Of the {words} by {name}, {copied:,} ({share}) are also in other texts."
        else:
            yield f"Of the {words} by {name}, none counts as shared with another text."
        if student["same"] is not None:
            likeness = "shows no clear difference from" if student["same"] else "is unlike"
            texts = count(len(student["earlier"]), "text")
            yield (
                f"The style {likeness} this student's earlier work ({texts}). "
                + risk_sentence(self.result["style"])
            )
        elif self.result["style"]:
            cause = UNTESTABLE if student["earlier"] else "None was given for this student."
            yield f"The style was not compared with earlier work. {cause}"
        own = [x for document in student["documents"] for x in self._disguises.get(document, ())]
        names = {d: wording.label(d, student["author"]) for d in student["documents"]}
        points = list(wording.disguise_sentences(own, names))
        points += [f"Could not read {f['file']}. {f['cause']}" for f in student["unreadable"]]
        if points:
            yield Points(points)

    def _evidence(
        self, student: Record, source_name: Callable[[Record], str], *, private: bool
    ) -> Iterator[Block]:
        evidence = Evidence(source_name, self._crowded, private)
        for name in student["documents"]:
            yield Heading(f"File: {wording.label(name, student['author'])}")
            if name in student["repeats"]:
                yield "This mostly repeats another of these files, and is left out of the share."
            # What two uploads share is shown once, under the repeat.
            passages = [
                p
                for p in self._passages[name]
                if p["source"] not in student["repeats"] or not p["source_questioned"]
            ]
            yield from evidence.of(self._documents[name], passages, self._disguises.get(name, ()))

    @cached_property
    def _passages(self) -> dict[str, list[Record]]:
        return stored.by_document(self.result)

    @cached_property
    def _documents(self) -> dict[str, Record]:
        return {document["document"]: document for document in stored.documents(self.result)}

    @cached_property
    def _disguises(self) -> Mapping[str, Sequence[Record]]:
        found: dict[str, list[Record]] = {}
        for disguise in self.result["disguises"]:
            found.setdefault(disguise["document"], []).append(disguise)
        return found

    @cached_property
    def _crowded(self) -> bool:
        return is_crowded(stored.passages(self.result))


def _holder(passage: Record) -> tuple[bool, str]:
    """Whether a passage is with a classmate, and that classmate's name or else the source's."""
    peer = passage["source_questioned"] and bool(passage["source_author"])
    return peer, passage["source_author" if peer else "source"]


def _openly(passage: Record) -> str:
    return wording.label(passage["source"], passage["source_author"])
