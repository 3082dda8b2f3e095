"""A task: its settings, analysis, table and report, side by side."""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from forensics_core import (
    Case,
    CorpusValue,
    Figure,
    Findings,
    Later,
    Result,
    Settings,
    Story,
    Table,
    Task,
    corpus_key,
    plots,
    setting,
)

QUESTION = "Who writes the longest sentences?"


class Sentences(Settings):
    """Compare the lengths of each author's sentences."""

    known: CorpusValue = corpus_key("Texts, in a folder for each author.", labelled=True)
    shortest: int = setting("The fewest words that make a sentence.", default=2, least=1)


def run(case: Case[Sentences]) -> Findings:
    lengths = defaultdict(list)
    for document in case.documents("known"):
        words = (len(sentence.split()) for sentence in re.split(r"[.!?]\s", document.text))
        lengths[document.author] += [n for n in words if n >= case.settings.shortest]
    return Findings({"medians": {author: median(own or [0]) for author, own in lengths.items()}})


def tables(result: Result) -> Iterator[Table]:
    rows = list(result["medians"].items())
    yield Table("sentences", "Words in a typical sentence", ("author", "median"), rows)


def report(result: Result) -> Story:
    medians = result["medians"]
    longest = [author for author, words in medians.items() if words == max(medians.values())]
    caption = "Each author's median sentence."
    picture = Later(lambda: [Figure("sentences", caption, plots.bars(medians, "words"))])
    finding = f"The longest sentences are those of {' and '.join(longest)}."
    return Story(QUESTION, [finding, picture], ["Genre changes the length of sentences too."])


TASK = Task(Sentences, run, tables, report, QUESTION)
