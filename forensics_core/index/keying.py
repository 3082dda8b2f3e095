"""An index's recipe at work: from texts to keys, and from shared keys to distances."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from forensics_core.arrays import Floats, Ints, Keys
from forensics_core.documents import Document
from forensics_core.errors import InputError, blame
from forensics_core.index.manifest import Recipe
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline, Stage
from forensics_core.protocols import Builder, Measure, Normalizer
from forensics_core.registry.components import Spec
from forensics_core.registry.recipes import MethodResolver, View
from forensics_core.registry.registry import Registry

if TYPE_CHECKING:
    from forensics_core.profiles.dictionaries import Dictionaries

MethodOrRecipe = str | Mapping[str, Any]
PROBE = (
    "The cats' owner didn’t say, “to be or not to be or not to be”: well-known e-mails, 3.14 or "
    "1,000… Perché le città è così? Straße, ﬁn, cafe\u0301, soft\xadly. ΟΔΌΣ οδός; Слова слова!\n"
)
PROBED_CHARACTERS = 2000
"""Of a segment's first text. Both are part of the format, and never change."""
_FITTED = {"normalizer": Normalizer, "dictionary": Builder, "measure": Measure}


def recipe_of(method: MethodOrRecipe, language: str | None, registry: Registry) -> Recipe:
    name, recipes = (method, {}) if isinstance(method, str) else ("index", {"index": method})
    views = [
        v for m in MethodResolver(registry, recipes, language).methods([name]) for v in m.views
    ]
    if len(views) > 1:
        raise _unfit(f"The method '{name}' has {len(views)} views, and an index stores one")
    plain = {**views[0].plain(), "language": language}
    return Recipe(**{key: plain[key] for key in Recipe.model_fields})


@dataclass(frozen=True, eq=False)
class KeyExtractor:
    recipe: Recipe
    registry: Registry

    @cached_property
    def view(self) -> View:
        recipe = self.recipe
        view = View(
            Spec.of(recipe.measure),
            Spec.of(recipe.dictionary),
            Spec.of(recipe.tokenizer),
            tuple(map(Spec.of, recipe.normalizers)),
            recipe.punctuation,
        )
        stages = [("measure", view.measure), ("dictionary", view.dictionary)]
        stages += [("tokenizer", view.tokenizer), *(("normalizer", n) for n in view.normalizers)]
        for kind, spec in stages:
            self._check_options(kind, spec)
            stage, title = self._stage(kind, spec), f"The {kind} '{spec.name}'"
            if kind == "measure" and not stage.overrides(Measure, "from_counts"):
                raise _unfit(f"{title} needs more than the number of shared keys")
            if kind in _FITTED and stage.overrides(_FITTED[kind], "fit"):
                raise _unfit(f"{title} is fitted on the texts, so it would change as they grow")
        return view

    def dictionaries(self, documents: Sequence[Document]) -> "Dictionaries":
        """With components of its own, so that several threads can be at this."""
        view, pipeline = self.view, Pipeline(self.registry, self.recipe.language)
        batch = Batch.of(pipeline, documents)
        texts = batch.texts(view.normalizers, view.tokenizer, view.punctuation)
        builder = pipeline.stage("dictionary", view.dictionary, batch)
        if builder.component.traits["gives"] != "dictionaries":
            raise _unfit(f"The dictionary '{view.dictionary.name}' gives no keys")
        return cast("Dictionaries", texts.profiles(builder))

    def keys(self, documents: Sequence[Document]) -> list[Keys]:
        """Each text's keys, in rising order."""
        dictionaries = self.dictionaries(documents)
        return [np.sort(keys) for keys in np.split(dictionaries.keys, dictionaries.bounds[1:-1])]

    def probes(self, firsts: Sequence[Document]) -> list[str]:
        """Fingerprints that change with the tokenizer, a normalizer, the builder or the hash."""
        texts = [Document("probe", PROBE + first.text[:PROBED_CHARACTERS]) for first in firsts]
        return [hashlib.sha256(keys.astype("<u8").data).hexdigest() for keys in self.keys(texts)]

    def distances(self, shared: Ints, size: int, sizes: Ints) -> Floats:
        """From one text of `size` keys to texts of `sizes` keys."""
        with blame(self._measure.component):
            block = self._measure.worker.from_counts(shared[None], np.array([size]), sizes)
            return np.asarray(block[0], np.float64)

    @cached_property
    def _measure(self) -> Stage:
        return self._stage("measure", self.view.measure)

    def _stage(self, kind: str, spec: Spec) -> Stage:
        pipeline = Pipeline(self.registry, self.recipe.language)
        return pipeline.stage(kind, spec, Batch.of(pipeline, []))

    def _check_options(self, kind: str, spec: Spec) -> None:
        """Before anything is built: an index travels, so it may not have a file opened."""
        component, title = self.registry.component(kind, spec.name), f"The {kind} '{spec.name}'"
        values = component.checked(spec.options)
        if component.traits["detect_language"] and not (
            self.recipe.language or values.get("language")
        ):
            raise InputError(f"{title} would guess the language anew each time. Give --language.")
        for name, option in component.options.items():
            value = values.get(name, option.default)
            for item in value if isinstance(value, list | tuple) else [value]:
                if option.part:
                    self._check_options(option.part.kind, Spec.of(item))
                elif name in values and (isinstance(item, os.PathLike) or _is_file(name)):
                    raise _unfit(f"{title} reads a file outside the index")


def _is_file(option: str) -> bool:
    return f"_{option}".endswith("_file")


def _unfit(cause: str) -> InputError:
    return InputError(
        f"{cause}. Index with a method such as 'fcd': `attribute` and `reuse` can still run any "
        "method on the index."
    )
