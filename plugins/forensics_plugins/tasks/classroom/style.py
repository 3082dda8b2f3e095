"""Is each submission like its student's earlier work? One risk is held for the whole class."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from forensics_core import Case, Document, listing, warn
from forensics_plugins.tasks.classroom import Settings
from forensics_plugins.tasks.reuse.lookalikes import restored
from forensics_plugins.tasks.reuse.quotations import quotations, reference_lists
from forensics_plugins.tasks.verify.analysis import own_author_p_values

_SHORTEST_QUOTATION = 40  # Characters. A word or two in quotation marks is the writer's own habit.


def verdicts(
    case: Case[Settings],
    earlier: Mapping[str, Sequence[Document]],
    submitted: Mapping[str, Sequence[Document]],
    template: Mapping[str, Iterable[Sequence[int]]],
) -> dict[str, dict[str, Any]]:
    """Each student's fields. `template` has the prompt's places in each submission."""
    known, questioned = {}, {}
    for author, texts in earlier.items():
        own = submitted.get(author, ())
        # A submission that was also filed as earlier work would only vouch for itself.
        known[author] = [_own_words(d) for d in texts if all(d.text != s.text for s in own)]
        if own:
            parts = (_own_words(document, template[document.name]).text for document in own)
            questioned[author] = Document(f"the submission of {author}", "\n\n".join(parts), author)
    found = own_author_p_values(case, {a: some for a, some in known.items() if some}, questioned)
    tested = {author: p for author, p in found.items() if not isinstance(p, str)}
    reasons = {author: reason for author, reason in found.items() if isinstance(reason, str)}
    for reason in dict.fromkeys(reasons.values()):
        names = [author for author in reasons if reasons[author] == reason]
        warn("style-untested", f"The style of {listing(names)} could not be tested: {reason}.")
    return {author: {"untested": reason} for author, reason in reasons.items()} | {
        author: {"same": p > case.settings.risk, "p_same_author": tested[author], "p_for_class": p}
        for author, p in holm(tested).items()
    }


def holm(values: Mapping[str, float]) -> dict[str, float]:
    """Holm's adjusted p-values, which bound the chance of even one false flag among them all."""
    adjusted, floor = {}, 0.0
    for rank, name in enumerate(sorted(values, key=values.__getitem__)):
        adjusted[name] = floor = min(1.0, max(floor, (len(values) - rank) * values[name]))
    return adjusted


def _own_words(document: Document, template: Iterable[Sequence[int]] = ()) -> Document:
    """Without the prompt, quotations and reference lists, none of which shows a writer's style."""
    text = restored(document.text)[0]
    spans = [(start - document.offset, end - document.offset) for start, end in template]
    spans += [span for span in quotations(text) if span[1] - span[0] >= _SHORTEST_QUOTATION]
    parts, reached = [], 0
    for start, end in sorted([*spans, *reference_lists(text)]):
        parts.append(text[reached:start])
        reached = max(reached, end)
    return replace(document, text="".join([*parts, text[reached:]]))
