"""A method's named features, taken out before any distance is measured."""

from dataclasses import dataclass
from typing import cast

from forensics_core.errors import InputError
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Stage
from forensics_core.profiles.texts import Texts
from forensics_core.profiles.vectors import Features
from forensics_core.registry.recipes import Method, View
from forensics_core.registry.registry import Registry


def feature_view(method: Method, registry: Registry) -> View:
    """The method's one view, which must give features."""
    gives = [
        registry.component("dictionary", v.dictionary.name).traits["gives"] for v in method.views
    ]
    if gives != ["features"]:
        raise InputError(
            f"The method '{method.name}' does not make one table of named features. "
            "Choose one that does, such as kcm."
        )
    return method.views[0]


@dataclass(frozen=True, eq=False)
class Extractor:
    """A view's stages, fitted on known texts. It keeps none of those texts."""

    tokenizer: Stage
    normalizers: tuple[Stage, ...]
    punctuation: bool
    builder: Stage
    measure: Stage

    @staticmethod
    def of(view: View, known: Batch) -> "Extractor":
        texts = known.texts(view.normalizers, view.tokenizer, view.punctuation)
        builder = texts.fitted(known.pipeline.stage("dictionary", view.dictionary, known))
        measure = known.pipeline.stage("measure", view.measure, known)
        return Extractor(texts.tokenizer, texts.normalizers, texts.punctuation, builder, measure)

    def features(self, batch: Batch) -> Features:
        """Those that the measure uses."""
        texts = Texts(batch, self.tokenizer, self.normalizers, self.punctuation)
        found = cast(Features, texts.profiles(self.builder))
        return cast(Features, self.measure.worker.select(found))
