"""From scores to answers: an author or a reason for none, and the method's record."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from forensics_core.arrays import Ints
from forensics_core.inference.answers import answers
from forensics_core.inference.attributor import Attributor
from forensics_core.inference.classifier import Classifier
from forensics_core.inference.declining import SHORT, TOO_FEW, TOO_LITTLE, Standard, fewest_words
from forensics_core.inference.likeness import Likeness, form, vocabulary
from forensics_core.inference.validation import WHOLE, Validator
from forensics_core.names import listing
from forensics_core.profiles.batch import Batch
from forensics_core.runtime import warn


@dataclass(frozen=True, eq=False)
class Judge:
    """Learns each band of length once, however many batches it is given."""

    attributor: Attributor
    open_set: bool
    _standards: dict[tuple[Classifier, int], Standard] = field(default_factory=dict, init=False)

    def findings(self, texts: Batch, *, reliability: bool) -> dict[str, Any]:
        source, lengths = self.attributor, texts.lengths
        apart = np.array([one.distances(texts).min(axis=1) for one in self._likenesses]).T
        scores, enough = source.score(texts), lengths >= fewest_words(source.known.lengths)
        reasons: list[str | None] = [None if some else TOO_LITTLE for some in enough.tolist()]
        records: list[dict[str, Any] | None] = [None] * len(texts)
        bands: list[dict[str, Any]] = []
        judged = np.flatnonzero(enough & (self.open_set or reliability))
        for standard, some in self._banded(texts[judged]):
            rows, record = judged[some], standard.reliability()
            for row in rows.tolist():
                records[row] = record and {**record, "band": len(bands)}
            bands.append(standard.described())
            if self.open_set:
                found = standard.reasons(scores[rows], lengths[rows], apart[rows])
                for row, reason in zip(rows.tolist(), found, strict=True):
                    reasons[row] = reason
        self._warn_of_slight_candidates()
        if TOO_FEW in reasons:
            warn(
                "few-known-texts",
                "The known texts are too few to learn which scores to trust. Add independent works "
                "by each candidate, or set open_set = false (--closed-set) if one surely wrote it.",
            )
        given = answers(texts.names, source.authors, scores, reasons)
        for answer, words, record in zip(given, lengths.tolist(), records, strict=True):
            answer.update(words=words, reliability=record)
        return {"authors": source.authors, "answers": given, "validation": bands}

    @cached_property
    def _likenesses(self) -> list[Likeness]:
        """A transcript without marks, or a text in capitals, misleads a method that sees them."""
        source = self.attributor
        folding = source.known.pipeline.registry.default("normalizer")
        sees_form = any(
            view.punctuation or all(spec != folding for spec in view.normalizers)
            for view in source.method.views
        )
        yardsticks = [vocabulary, form][: 1 + sees_form] if self.open_set else []
        return [Likeness.of(one, source.known, source.classifier.labels) for one in yardsticks]

    @cached_property
    def _validator(self) -> Validator:
        return Validator(self.attributor, self._likenesses)

    def _banded(self, texts: Batch) -> list[tuple[Standard, Ints]]:
        """Each standard that the texts need, with the texts that it judges."""
        bands, found = np.array(self._validator.bands(texts.lengths), np.int64), []
        for classifier, rows in self.attributor.classifiers(texts):
            needed = np.unique(bands[rows]).tolist()
            if new := [band for band in needed if (classifier, band) not in self._standards]:
                for band, trials in self._validator.trials(classifier, new).items():
                    self._standards[classifier, band] = Standard(trials, band != WHOLE)
            found += [(self._standards[classifier, b], rows[bands[rows] == b]) for b in needed]
        return sorted(found, key=lambda pair: float(np.median(pair[0].trials.lengths)))

    def _warn_of_slight_candidates(self) -> None:
        source = self.attributor
        totals = np.bincount(source.classifier.labels, source.known.lengths)
        slight = np.flatnonzero(totals < min(SHORT, np.median(totals) / 2))
        if len(slight):
            names = listing([source.authors[author] for author in slight])
            warn(
                "slight-candidate",
                f"Under {SHORT} words in all are known of {names}, too few to recognise anyone "
                "by. Add texts, or remove the candidate.",
                source.known[np.flatnonzero(np.isin(source.classifier.labels, slight))].names,
            )
