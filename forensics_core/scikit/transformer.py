"""Texts to named features, as a scikit-learn transformer."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from forensics_core.arrays import Floats
from forensics_core.documents import Document
from forensics_core.errors import InputError
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.extraction import Extractor, feature_view
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.recipes import MethodResolver
from forensics_core.registry.registry import Registry
from forensics_core.runner import taskfile
from forensics_core.settings import Settings


class FeatureTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A row of features for each string. `method` is a name, or a recipe such as
    `{"extends": "kcm", "slang_file": "slang.txt"}`. The features are not standardised."""

    def __init__(
        self,
        method: str | Mapping[str, Any] = "kcm",
        *,
        language: str | None = None,
        registry: Registry | None = None,
    ) -> None:
        self.method = method
        self.language = language
        self.registry = registry

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn the language and the words' frequencies. The labels are not used."""
        self._fit(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> Floats:
        known = self._fit(X)
        return self.extractor_.features(known).values

    def transform(self, X: Iterable[str]) -> Floats:
        check_is_fitted(self)
        return self.extractor_.features(self._batch(X)).values

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.extractor_.features(self._batch([""])).names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _fit(self, texts: Iterable[str]) -> Batch:
        known, method = self._batch(texts), self.method
        registry, language = known.pipeline.registry, known.pipeline.language
        name, recipes = (method, {}) if isinstance(method, str) else ("own", {"own": method})
        first, *others = MethodResolver(registry, recipes, language).methods([name])
        if others:
            raise InputError("`method` lists several values for an option. Give one.")
        self.extractor_ = Extractor.of(feature_view(first, registry), known)
        return known

    def _batch(self, texts: Iterable[str]) -> Batch:
        table = isinstance(texts, str) or getattr(texts, "ndim", 1) != 1
        strings = [] if table else list(texts)
        if not strings or not all(isinstance(text, str) for text in strings):
            raise InputError("X must hold one string for each text. Give a list, or one column.")
        settings = taskfile.checked(Settings, {"task": "features", "language": self.language})
        pipeline = Pipeline(self.registry or Registry(), settings.language)
        return Batch.of(pipeline, [Document(f"text {n}", text) for n, text in enumerate(strings)])
