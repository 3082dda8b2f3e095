"""Puts a reader, normalizer, tokenizer, dictionary builder or measure to a trial."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.documents import Document, Reading
from forensics_core.errors import InputError
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.dictionaries import Dictionaries
from forensics_core.profiles.texts import Texts, take
from forensics_core.profiles.vectors import Features
from forensics_core.testing.observations import (
    Observation,
    Violation,
    difference,
    plain,
    shaped,
    unchanged,
)
from forensics_core.testing.subjects import Subject
from forensics_core.testing.trials import Trial

KEYS_LOCATED = 10


def reader(subject: Subject, trial: Trial) -> Observation:
    """It must read its samples. Other bytes it may refuse, but with an `InputError`."""
    read = subject.registry.build("reader", subject.spec, language=subject.language)
    suffixes = tuple(suffix.strip("*") for suffix in subject.component.traits["suffixes"])
    claims = subject.component.traits["claims"]
    samples = {
        name: data
        for name, data in subject.samples.items()
        if name.lower().endswith(suffixes) or (claims and claims(data))
    }
    # An empty file never reaches a reader.
    files = {d.name: d.text.encode() for d in trial.others if d.text} | samples
    found: Observation = {}
    for name, data in files.items():
        try:
            found[name] = _texts_read(read(data, None))
        except InputError:
            if name in samples:
                raise
    return found


def _texts_read(reading: object) -> str:
    text = reading.text if isinstance(reading, Reading) else reading
    if isinstance(text, str):
        return text
    many: list[Any] = list(text) if isinstance(text, Iterable) else [text]
    if not all(isinstance(d, Document) and isinstance(d.text, str) for d in many):
        raise Violation("shape", f"It returns {type(reading).__name__}, not a string or Documents.")
    return repr([(d.name, d.text, d.author, dict(d.columns)) for d in many])


def normalizer(subject: Subject, trial: Trial) -> Observation:
    known, everything = subject.batches(trial)
    worker = subject.worker(known)
    with _texts_unchanged(known.texts()) as given:
        copy(worker).fit(given)
    texts = known.texts([subject.registry.default("normalizer"), subject.spec]).of(everything)
    if trial.refit:
        copy(worker).fit(known[:2].texts())
    return _tokens(texts)


def tokenizer(subject: Subject, trial: Trial) -> Observation:
    known, everything = subject.batches(trial)
    texts = known.texts([], subject.spec, punctuation=True).of(everything)
    for number, document in enumerate(everything):
        starts, ends = texts.tokens.spans(number)
        if (np.diff(starts) < 0).any() or (ends > len(document.text)).any():
            raise Violation("shape", f"Its tokens are out of order or outside '{document.name}'.")
    if trial.ordinary and not texts.tokens.sizes.any():
        raise Violation("constant", "It finds no token in any text.")
    return _tokens(texts)


def dictionary(subject: Subject, trial: Trial) -> Observation:
    known, everything = subject.batches(trial)
    worker = subject.worker(known)
    with _texts_unchanged(known.texts(punctuation=True)) as given:
        builder = copy(worker).fit(given)
    if trial.refit:
        copy(worker).fit(given.of(known[:2]))
    with _texts_unchanged(given.of(everything)) as texts:
        profiles = builder.build(texts)
    if len(profiles) != len(everything):
        raise Violation("shape", f"It makes {len(profiles)} profiles of {len(everything)} texts.")
    gives = subject.component.traits["gives"]
    if gives == "features":
        try:
            profiles = Features.of(profiles)
        except TypeError as error:
            raise Violation("shape", f"It says gives='features', but {error}.") from None
        if not np.isfinite(profiles.values).all():
            raise Violation("finite", "A feature is not a finite number.")
    if gives == "dictionaries":
        if not isinstance(profiles, Dictionaries):
            raise Violation("shape", "It gives no `Dictionaries`. Say what it gives: gives='...'.")
        _locate(builder, texts.of(everything[-1:]), profiles)
    each = (take(profiles, np.array([text]))[0] for text in range(len(profiles)))
    return dict(zip(everything.names, map(plain, each), strict=True))


def measure(subject: Subject, trial: Trial) -> Observation:
    known, everything = subject.batches(trial)
    view = subject.methods({"measure": subject.spec.plain()})[0].views[0]
    texts = known.texts(view.normalizers, view.tokenizer, view.punctuation)
    builder = texts.fitted(known.pipeline.stage("dictionary", view.dictionary, known))
    worker, learnt = subject.worker(known), texts.profiles(builder)
    rows, columns = (texts.of(everything).profiles(builder) for _ in range(2))
    with unchanged("profiles", learnt, rows, columns):
        fitted = copy(worker).fit(learnt)
        if trial.refit:
            copy(worker).fit(take(learnt, np.arange(2)))
        block = _block(fitted, rows, columns, everything)
        diagonal = _block(fitted, rows, rows, everything)
        _explain(fitted, take(rows, np.arange(len(learnt), len(rows))), learnt)
    found = _pairs(block, everything)
    if fitted.symmetric and (pair := difference(found, _pairs(block.T, everything))):
        raise Violation(
            "symmetry",
            f"It claims to be symmetric, but swapping the texts changes the distance of {pair}. "
            "Drop the claim, or average both directions.",
        )
    if pair := difference(found, _pairs(diagonal, everything)):
        raise Violation("order", f"The same two texts get different distances: {pair}.")
    if trial.ordinary:
        _informative(block)
    return found


def _block(fitted: Any, rows: Any, columns: Any, batch: Batch) -> Floats:
    block = shaped(fitted.block(rows, columns), (len(batch), len(batch)), "distances")
    for row, column in np.argwhere(~np.isfinite(block))[:1]:
        pair = f"'{batch.names[row]}' and '{batch.names[column]}'"
        raise Violation("finite", f"The distance of {pair} is {block[row, column]}.")
    return block


def _informative(block: Floats) -> None:
    apart = block[~np.eye(len(block), dtype=bool)]
    if np.ptp(apart) <= 1e-9 * np.abs(apart).max():
        raise Violation("constant", f"It puts any two texts at a distance of {apart[0]:g}.")
    if np.diagonal(block).mean() > apart.mean():
        raise Violation(
            "direction",
            "It puts texts farther from themselves than from others. Return a distance, where "
            "lower is more alike, such as 1 - similarity.",
        )


def _explain(fitted: Any, rows: Any, columns: Any) -> None:
    if explained := fitted.explain(rows, columns, np.ones(len(columns))):
        features, shares = explained
        if not np.isfinite(shaped(shares, (len(features),), "shares in `explain`")).all():
            raise Violation("finite", "A share in `explain` is not a finite number.")


def _locate(builder: Any, last: Texts, profiles: Dictionaries) -> None:
    keys = np.array(sorted(profiles[len(profiles) - 1])[:KEYS_LOCATED], np.uint64)
    if places := builder.locate(last, keys):
        inside = (places.starts >= 0) & (places.ends <= len(last.batch.documents[0].text))
        if not (inside & (places.starts <= places.ends) & np.isin(places.keys, keys)).all():
            raise Violation("shape", "`locate` gives other keys, or places outside the text.")


def _pairs(block: Floats, batch: Batch) -> Observation:
    names = batch.names
    return {f"'{names[i]}' and '{names[j]}'": float(d) for (i, j), d in np.ndenumerate(block)}


def _tokens(texts: Texts) -> Observation:
    return {name: texts.tokens[number] for number, name in enumerate(texts.batch.names)}


@contextmanager
def _texts_unchanged(texts: Texts) -> Iterator[Texts]:
    tokens = texts.tokens
    words = tokens.vocabulary
    with unchanged("texts", texts.strings, tokens.ids, tokens.bounds, words.strings, words.keys):
        yield texts
