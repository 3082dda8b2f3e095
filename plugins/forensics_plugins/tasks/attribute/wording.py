"""The answers of `attribute` in sentences: who, how often that is wrong, and why no one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from forensics_core import Answer, Result, count, how_often, series, strength
from forensics_plugins.tasks.attribute.reasons import (
    NO_RIVAL,
    NOT_RULED_OUT,
    TOO_CLOSE,
    TOO_FEW,
    TOO_LITTLE,
    UNLIKE,
)
from forensics_plugins.tasks.attribute.tables import names_given

Found = Mapping[str, Any]
REASONS = {
    TOO_LITTLE: "It has only {words}, too few to show anyone's habits.",
    TOO_FEW: "The known texts are too few to show which resemblances to trust.",
    UNLIKE: "It does not fit any candidate's known texts well enough. Someone else "
    "may have written it, or a candidate writing a very different kind of text.",
    NO_RIVAL: "Only one candidate writes in its language, so any text in that "
    "language would seem to be theirs.",
    TOO_CLOSE: "It fits {pair} about equally well.",
    NOT_RULED_OUT: "Of these candidates it is {clearly} {best}, but an outsider is not ruled out: "
    "other people's texts too often fit a candidate this well.",
}
REMEDIES = {"a reference": "a reference (texts of the same kind by about ten other people)"}


def copies(result: Result) -> dict[str, list[str]]:
    """Each questioned text that is also a known one, with the known texts that it repeats."""
    asked = {answer["document"] for answer in result.answers()}
    parts = result.findings.fields.get("shortlists") or [result]
    found: dict[str, list[str]] = {}
    for warning in (warning for part in parts for warning in part["warnings"]):
        known: list[str] = []
        seen: set[str] = set()
        # The warning lists set after set, each with its questioned texts first.
        for name in warning["documents"] if warning["kind"] == "duplicates-across-sides" else ():
            if name in asked and name not in seen:
                found[name] = known = [] if known else known
                seen.add(name)
            else:
                known.append(name)
    return found


def copy_sentence(copied: Mapping[str, Sequence[str]]) -> str:
    (name, known), *others = copied.items()
    which = f"{'For example, ' + name if others else 'It'} repeats {series(known, 2)}."
    return (
        f"{which_texts(list(copied))} {_is(list(copied))} also among the known texts, wholly or "
        f"nearly. {which} A match then shows only the copying and is no evidence of style, so no "
        "error rate applies. Take the copy out of the known texts and run again."
    )


def headline(answers: Sequence[Answer], candidates: Sequence[str]) -> Iterator[str]:
    """Who is named for which texts, and which get no name."""
    named, leaning = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for answer in answers:
        if answer["author"] or answer["reason"] == NOT_RULED_OUT:
            (named if answer["author"] else leaning)[answer["best"]].append(answer["document"])
    if len(answers) == 1 and not named:
        yield from verdict(answers[0])
        return
    if len(named) == 1:
        ((author, texts),) = named.items()
        rivals = [name for name in candidates if name != author]
        others = (
            series(rivals, word="or") if len(rivals) <= 4 else f"the {len(rivals)} other candidates"
        )
        subject = (
            f"All {len(texts):,} texts" if len(texts) == len(answers) > 3 else which_texts(texts)
        )
        if 3 < len(texts) < len(answers):
            subject = f"{len(texts):,} of the {len(answers):,} texts"
        yield f"{subject} {_is(texts)} attributed to {author}, rather than {others}."
    elif named:
        (author, texts), *rest = ranked = sorted(named.items(), key=lambda item: -len(item[1]))
        if len(rest) > 4:
            most = series([f"{name} ({len(own):,})" for name, own in ranked[:3]])
            yield (
                f"{sum(map(len, named.values())):,} of the {len(answers):,} texts are attributed, "
                f"to {len(named):,} candidates: most often to {most}."
            )
        else:
            parts = [f"{which_texts(own)} to {name}" for name, own in rest]
            yield (
                series([f"{which_texts(texts)} {_is(texts)} attributed to {author}", *parts]) + "."
            )
    if leaning:
        texts = [text for own in leaning.values() for text in own]
        who = series(list(leaning), word="or") if len(leaning) <= 3 else "one candidate"
        yield (
            f"For {which_texts(texts)}, {who} fits better than the others, but an outsider is "
            "not ruled out, so no one is named."
        )
    if rest_ := [a for a in answers if a["reason"] not in (None, NOT_RULED_OUT)]:
        reasons = Counter(answer["reason"] for answer in rest_)
        parts = [f"{count(n, 'text')} ({reason})" for reason, n in reasons.most_common()]
        if len(rest_) <= 3:
            parts = [f"{answer['document']} ({answer['reason']})" for answer in rest_]
        yield f"No one is named for {series(parts, 6, 'or')}."


def verdict(answer: Answer) -> Iterator[str]:
    """One text's answer."""
    name, best = answer["document"], answer["best"]
    if answer["author"]:
        yield f"{name} is attributed to {best}."
        return
    yield f"No one is named for {name}."
    yield REASONS.get(answer["reason"], "The reason: {reason}.").format(
        words=count(answer["words"], "word") if "words" in answer else "a few words",
        pair=series(list(answer["scores"])[:2]),
        best=best,
        clearly=nearness(answer),
        reason=answer["reason"],
    )


def nearness(answer: Answer) -> str:
    ratio = answer.get("against_runner_up")
    return "clearly nearest to" if ratio and ratio["log10_lr_interval"][0] >= 1 else "nearest to"


def remedies(answers: Sequence[Answer]) -> Iterator[str]:
    wanted = Counter(remedy for answer in answers for remedy in answer.get("would_help", ()))
    if wanted:
        helps = series([REMEDIES.get(name, name) for name, _ in wanted.most_common()], word="or")
        texts = [answer["document"] for answer in answers if answer.get("would_help")]
        yield f"What might settle {'it' if len(answers) == 1 else which_texts(texts)}: {helps}."


def ratios(answer: Answer) -> Iterator[str]:
    """The strength of the evidence for the top candidate."""
    for key in ("against_runner_up", "against_outsider"):
        if ratio := answer.get(key):
            other = ratio.get("author", "an outsider")
            yield f"Against {other}. {odds(ratio, answer['best'], other)}"


def odds(ratio: Mapping[str, Any], one: str, other: str) -> str:
    """A likelihood ratio with its interval, as a sentence."""
    value, sign = ratio["log10_lr"], 1 if ratio["log10_lr"] >= 0 else -1
    if not (word := strength(value)):
        return f"Such a result is about as likely if {one} wrote it as if {other} did."
    one, other = (one, other)[::sign]
    ends = sorted(sign * end for end in ratio.get("log10_lr_interval") or ())
    low, high = map(_times, ends or (value, value))
    spread = f" The figure could well be anywhere from {low} to {high}." * (low != high)
    if ends and ends[0] <= 0:
        spread = " The trials are so few that the true support could be none at all."
    return (
        f"Such a result is about {_times(abs(value))} times as likely if {one} wrote it as if "
        f"{other} did. That is {word} support for {one}"
        f"{', and the most that the trials can show' * ratio['bounded']}.{spread}"
    )


def _times(log10: float) -> str:
    return _rounded(10**log10)


def _rounded(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.15g}"


def errors(answers: Sequence[Answer], found: Found, task: Found) -> Iterator[str]:
    """How often such names are wrong: where a candidate wrote the text, and where none did."""
    records = [answer["reliability"] for answer in answers if answer["reliability"]]
    if records:
        usual = Counter(record["words"] for record in records).most_common(1)[0][0]
        record = next(record for record in records if record["words"] == usual)
        yield f"If a candidate wrote the text: {tried(record)}"
        worst = min(records, key=lambda record: record["accuracy"])
        if how_often(1 - worst["accuracy"]) != how_often(1 - record["accuracy"]):
            yield (
                f"At about {_rounded(worst['words'])} words it was wrong "
                f"{how_often(1 - worst['accuracy'])}."
            )
    else:
        yield "The method was not tried on the known texts, so its error rate here is unknown."
    bands = [band for band in found.get("validation", ()) if band.get("strangers")]
    seen = sum(b["strangers_answered"] for b in bands) / max(sum(b["strangers"] for b in bands), 1)
    if not task["open_set"]:
        yield (
            "If someone else wrote it, the name is always wrong: this run assumed that no one "
            "else did."
        )
    elif risk := found.get("risk") or task.get("risk"):
        worse = f", and in this case's own trials {how_often(seen)}" * (seen > 1.5 * risk)
        yield (
            f"If someone else wrote it, a candidate is wrongly named {how_often(risk)} on "
            f"average{worse}."
        )
    elif bands:
        yield (
            f"If someone else wrote it: in trials, a candidate was wrongly named {how_often(seen)}."
        )


def tried(record: Found) -> str:
    """A `reliability` as a sentence that lacks its capital."""
    words = _rounded(record["words"])
    trials = f"in {count(record['trials'], 'trial')} on known texts of about {words} words"
    if record["right"] < record["trials"]:
        return (
            f"{trials}, the method chose the wrong candidate {how_often(1 - record['accuracy'])}."
        )
    return (
        f"{trials}, the method never chose the wrong candidate, though with so few trials the true "
        f"rate could be {how_often(1 - record['interval'][0])}."
    )


def agreement(methods: Mapping[str, Found]) -> Iterator[str]:
    """Between the answers that were given, not between the top candidates."""
    every = list(zip(*(found["answers"] for found in methods.values()), strict=True))
    split = [same for same in every if len({answer["author"] for answer in same}) > 1]
    if len(every) > len(split):
        agreed = f"{len(every) - len(split):,} of {count(len(every), 'text')}"
        yield f"The {len(methods)} methods agree on {agreed}, in the name or in giving none."
    if conflicts := [same[0]["document"] for same in split if len(names_given(same)) > 1]:
        yield (
            f"The methods name different authors for {which_texts(conflicts)}: rely on none of "
            "those names."
        )
    if partly := [same[0]["document"] for same in split if len(names_given(same)) == 1]:
        yield f"For {which_texts(partly)}, some methods give a name and the others give none."
    yield f"The answers here are those of {next(iter(methods))}."


def subject_or_style(
    result: Result, answers: Mapping[str, Mapping[str, str | None]]
) -> Iterator[str]:
    """Whether the answers hold with the subject hidden. They go by method, and then by text."""
    hidden = result["provenance"].get("topic_blind", ())
    blind = next((name for name in answers if name in hidden), None)
    seeing = next((name for name in answers if name not in hidden), None)
    if not (blind and seeing):
        return
    both = {text: (said, answers[blind][text]) for text, said in answers[seeing].items()}
    how = f"With the words that carry the subject hidden (the method {blind})"
    differing = [
        f"{other or 'no answer'} for {text}, where {seeing} gives {said or 'none'}"
        for text, (said, other) in both.items()
        if said != other
    ]
    if differing:
        more = f", and differs on {count(len(differing) - 2, 'more text')}" * (len(differing) > 2)
        yield (
            f"{how}, the result is {'; '.join(differing[:2])}{more}. There the answer of {seeing} "
            "may rest on what the text is about, not on its writer's habits. Hiding words also "
            f"loses real evidence, so this does not show that {blind} is right."
        )
    elif any(said for said, _ in both.values()):
        yield f"{how}, the result is the same, so it does not rest on the subject alone."


def which_texts(names: Sequence[str]) -> str:
    return series(names) if len(names) <= 3 else count(len(names), "text")


def _is(texts: Sequence[str]) -> str:
    return "is" if len(texts) == 1 else "are"
