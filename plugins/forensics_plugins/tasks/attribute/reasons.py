"""Why a text gets no name, and what might change that."""

from forensics_core import Answer
from forensics_plugins.tasks.attribute.validation import Validation

TOO_LITTLE, TOO_FEW = "too little text", "too little known text"
UNLIKE, TOO_CLOSE = "unlike any candidate", "too close to call"
NO_RIVAL, NOT_RULED_OUT = "no rival in its language", "an outsider is not ruled out"
TIE = 1e-6
CLOSE, CLEARLY = 0.3, 1.0
"""Likelihood ratios of 2 and of 10, as logarithms."""
ENOUGH_WORKS, ENOUGH_WORDS = 8, 1000
"""With fewer works by the top candidate, or words in the text, more are worth asking for."""


def tied(answer: Answer) -> bool:
    """Whether the top two candidates score the same, so that `best` is only the first by name."""
    return answer["margin"] is not None and answer["margin"] <= TIE


def reason_for(answer: Answer, trials: Validation, score: float, unusual: bool) -> str | None:
    """None to name the top candidate, whose `score` is on the scale of the trials.

    `unusual`: whether outsiders' texts so seldom look like this that the risk allows a name.
    """
    if trials.guesses:
        return TOO_FEW
    # With no ratio, the runner-up has too few words to be a rival.
    rival = (answer["against_runner_up"] or {"log10_lr": CLEARLY})["log10_lr"]
    if unusual and rival >= CLOSE:
        return None
    outsider = answer["against_outsider"]["log10_lr"]
    if (outsider < 0 and score < trials.usual_top) or (outsider <= -CLEARLY and rival >= CLOSE):
        return UNLIKE
    # A ratio for the runner-up means that the parts of an only work point elsewhere than the whole.
    return NOT_RULED_OUT if rival >= CLOSE else TOO_CLOSE if rival > -CLOSE else TOO_FEW


def would_help(answer: Answer, works: int, referenced: bool) -> list[str]:
    """`works` are the top candidate's, and `referenced` says if a reference writer was a rival."""
    reason = None if tied(answer) and answer["reason"] == TOO_CLOSE else answer["reason"]
    doubt, short = reason == NOT_RULED_OUT, answer["words"] < ENOUGH_WORDS
    remedies = {
        "a reference": reason == NO_RIVAL or (doubt and not referenced),
        "more known texts": reason in (TOO_FEW, TOO_CLOSE)
        or (doubt and (referenced or works < ENOUGH_WORKS)),
        "a longer text": reason == TOO_LITTLE or (short and (doubt or reason == TOO_CLOSE)),
    }
    return [remedy for remedy, helps in remedies.items() if helps]
