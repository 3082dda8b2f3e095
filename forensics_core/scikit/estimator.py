"""Any method as a scikit-learn classifier."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from forensics_core.arrays import Floats
from forensics_core.documents import Document
from forensics_core.errors import InputError
from forensics_core.inference import duplicates
from forensics_core.inference.attributor import Attributor
from forensics_core.names import listing
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.registry import Registry
from forensics_core.runner import taskfile
from forensics_core.runner.case import Case, with_words
from forensics_core.runtime import Runtime, cores, running, warn
from forensics_core.settings import Settings

OWN_RECIPE = "custom"


class AuthorClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Attributes strings to the authors that it was fitted on. It never declines.

    `method` is a method's name, or a recipe such as `{"extends": "cng", "L": 500}`. `n_jobs` is
    the number of cores, by default all. The others are as in `attribute`.
    """

    def __init__(
        self,
        method: str | Mapping[str, Any] = "auto",
        *,
        language: str | None = None,
        random_state: int | None = 0,
        registry: Registry | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.language = language
        self.random_state = random_state
        self.registry = registry
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[str], y: Any, groups: Any = None) -> Self:
        """Texts of one group, such as the chapters of a book, never validate each other."""
        if y is None:
            raise InputError("fit requires y to be passed, but the target y is None.")
        texts, y = _strings(X), column_or_1d(y, warn=True)
        check_consistent_length(texts, y, groups)
        check_classification_targets(y)
        works = [None] * len(texts) if groups is None else [str(group) for group in groups]
        known = [
            Document(f"X[{number}]", text, str(author), work)
            for number, (text, author, work) in enumerate(zip(texts, y, works, strict=True))
        ]
        recipes = {} if isinstance(self.method, str) else {OWN_RECIPE: self.method}
        keys = {
            "task": "attribute",
            "methods": [OWN_RECIPE if recipes else self.method],
            "method": recipes,
            "language": self.language,
            "seed": self.random_state or 0,
        }
        with self._running():
            self._fitted = _Fitted(keys, self.registry, known)
        self.classes_ = np.unique(y)
        return self

    def decision_function(self, X: Iterable[str]) -> Floats:
        """A score for each text and class; for two classes, the second's lead over the first."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Iterable[str]) -> Any:
        """The top candidate for each text."""
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags

    def _scores(self, X: Iterable[str]) -> Floats:
        check_is_fitted(self)
        attributor = self._fitted.attributor
        documents = [Document(f"X[{number}]", text) for number, text in enumerate(_strings(X))]
        with self._running():
            batch = attributor.known.fresh(documents)
            if empty := batch[np.flatnonzero(batch.lengths == 0)].names:
                warn("empty", f"There are no words in {listing(empty)}: any answer is arbitrary.")
            scores = attributor.score(batch)
        columns = {author: column for column, author in enumerate(attributor.authors)}
        return scores[:, [columns[str(label)] for label in self.classes_]]

    def _running(self) -> AbstractContextManager[None]:
        jobs = self.n_jobs or -1
        return running(Runtime(jobs if jobs > 0 else max(cores() + 1 + jobs, 1)))


class _Fitted:
    """A fit is repeatable, so it is pickled as what it was made from, and made again on loading."""

    def __init__(
        self, keys: dict[str, Any], registry: Registry | None, documents: list[Document]
    ) -> None:
        self._origin = keys, registry, documents
        settings, registry = taskfile.checked(Settings, keys), registry or Registry()
        for note in (*map(str, registry.failures), *registry.replacements):
            warn("plugin", note)
        case = Case(settings, Pipeline(registry, settings.language))
        if len(case.methods) > 1:
            raise InputError(
                f"The method has {len(case.methods)} variants, and a classifier is one. Give each "
                "option one value, and compare values with GridSearchCV."
            )
        known = with_words(Batch.of(case.pipeline, documents), "X")
        authors = {str(document.author) for document in known}
        if lost := sorted({str(document.author) for document in documents} - authors):
            raise InputError(f"No text of the class {listing(lost)} holds a word. Remove it.")
        if len(authors) < 2:
            raise InputError("`y` has only one class, and attribution needs two. Add an author.")
        self.attributor = Attributor(
            case.methods[0], known, duplicates.groups(known), settings.seed
        )
        self.attributor.score(known[:1])  # It fits on first use, and a fault belongs to `fit`.

    def __reduce__(self) -> tuple[Any, ...]:
        return _Fitted, self._origin


def _strings(X: Any) -> list[str]:
    """A list, array, Series or one-column table of strings."""
    if isinstance(X, str | bytes | Mapping):
        raise InputError(f"X must be a list of texts, not a {type(X).__name__}. Write [text].")
    texts = np.asarray(X if hasattr(X, "__array__") else list(X), object)
    if texts.shape[1:] not in ((), (1,)) or not texts.size:
        raise InputError(f"X has the shape {texts.shape}. Give one or more texts, one to a row.")
    for number, text in enumerate(texts.flat):
        if not isinstance(text, str):
            raise InputError(f"X[{number}] is of type {type(text).__name__}. Give strings only.")
    return [str(text) for text in texts.flat]
