"""The answers of `verify` in sentences: whose writing, how often that is wrong, and why not."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from forensics_core import Answer, count, how_often, strength
from forensics_plugins.tasks.attribute.wording import which_texts

Found = Mapping[str, Any]
SAID = {True: "same author", False: "different author", None: "cannot tell"}
PLAINLY = {
    "too little text": "The text, or the known writing, is too short to show anyone's habits.",
    "too close to call": "It fits {who} and other writers about equally well.",
    "too few other texts": "There are too few texts by other people to compare it with.",
    "too few calibration trials": "There are too few texts by other people to learn which "
    "resemblances to trust. Add more to the reference.",
    "validation shows no information": "In trials on texts like these, the method could not tell "
    "one writer from another.",
    "the questioned text copies": "It is also among the known texts, wholly or nearly. A match "
    "would show only the copying.",
    "uncalibrated": "The answer rests on a fixed threshold, so its strength is unknown.",
}


def headline(answers: Sequence[Answer], who: str) -> Iterator[str]:
    if len(answers) == 1:
        yield from verdict(answers[0], who)
        return
    same, different, unsure = (
        [answer["problem"] for answer in answers if answer["same"] is said] for said in SAID
    )
    if same:
        yield f"The writing points to {who} as the author of {which_texts(same)}."
    if different:
        yield (
            f"{'It' if same else 'The writing'} points to someone other than {who} for "
            f"{which_texts(different)}."
        )
    if unsure:
        yield (
            f"{'It' if same or different else 'The writing'} cannot show whether {who} wrote "
            f"{which_texts(unsure)}."
        )


def tally(answers: Sequence[Answer]) -> str:
    """For a collection, where each problem has a candidate of its own."""
    said = Counter(answer["same"] for answer in answers)
    return (
        f"Of {count(len(answers), 'problem')}, the writing points to the same author in "
        f"{said[True]:,} and to a different one in {said[False]:,}."
        + f" It cannot decide {said[None]:,}."
        * bool(said[None])
    )


def verdict(answer: Answer, who: str) -> Iterator[str]:
    name, ratio = answer["problem"], answer["log10_lr"]
    if answer["same"] is None:
        yield f"The writing cannot show whether {who} wrote {name}."
    else:
        author = who if answer["same"] else f"someone other than {who}"
        word = ratio is not None and (ratio > 0) == answer["same"] and strength(ratio)
        yield (
            f"The writing points to {author} as the author of "
            f"{name}{f', with {word} support' * bool(word)}."
        )
    if reason := answer["reason"]:
        plain = next((text for start, text in PLAINLY.items() if reason.startswith(start)), None)
        yield plain.format(who=who) if plain else f"{reason[0].upper()}{reason[1:].rstrip('.')}."


def why(answer: Answer) -> str:
    """For a row."""
    if answer["reason"]:
        return str(answer["reason"].partition(":")[0])
    word = strength(answer["log10_lr"] or 0)
    return f"{word} support" if word else "next to no support"


def errors(answers: Sequence[Answer], found: Found) -> Iterator[str]:
    """By the trials that served most of these answers."""
    served = Counter(
        answer["calibration"] for answer in answers if answer["calibration"] is not None
    )
    calibration = found["calibrations"][served.most_common(1)[0][0]] if served else {}
    if not (trials := calibration.get("validation")):
        yield "That is unknown: it takes a reference with its authors' names, or calibration."
        return
    lengths = " of about this length" * bool(calibration["words"])
    if rates := trials.get("rates"):
        yield f"It was tried on texts{lengths} whose authors are known."
        yield _rate(rates["false_same"], "Another writer's text", "the candidate's")
        yield _rate(rates["false_different"], "A true author's text", "someone else's")
    else:
        rate = how_often(trials["eer"]) if trials["eer"] else "in none of the few that were tried"
        yield f"In trials on texts{lengths} whose authors are known, the method was wrong {rate}."
    if calibration["source"] == "problems":
        yield (
            "But with no reference or calibration, those trials could only set the known texts "
            "against each other. That is easier, so expect more errors."
        )
    if len(served) > 1:
        yield "The report has the rates for the other texts."


def _rate(rate: Found, whose: str, mistaken: str) -> str:
    worst = how_often(rate["interval"][1])
    if rate["rate"]:
        return f"{whose} was taken for {mistaken} {how_often(rate['rate'])} (at worst {worst})."
    return (
        f"{whose} was never taken for {mistaken}, but with only {rate['texts']:,} tried the true "
        f"rate could be {worst}."
    )


def agreement(methods: Mapping[str, Found]) -> Iterator[str]:
    every = zip(*(found["answers"] for found in methods.values()), strict=True)
    said = {same[0]["problem"]: {answer["same"] for answer in same} for same in every}
    agreed = sum(len(own) == 1 for own in said.values())
    yield f"The {len(methods)} methods agree on {agreed:,} of {count(len(said), 'text')}."
    if opposed := [name for name, own in said.items() if own >= {True, False}]:
        yield f"They give opposite answers for {which_texts(opposed)}: rely on neither."
    yield f"The answers here are those of {next(iter(methods))}."


def against_truth(answers: Sequence[Answer]) -> Iterator[str]:
    if judged := [answer for answer in answers if answer["truth"] is not None]:
        given = [a["same"] == a["truth"] for a in judged if a["same"] is not None]
        yield (
            f"The truth is known for {count(len(judged), 'text')}: {sum(given):,} got the right "
            f"answer, {len(given) - sum(given):,} the wrong one and {len(judged) - len(given):,} "
            "none."
        )
