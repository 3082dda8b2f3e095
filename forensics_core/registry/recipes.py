"""Methods: named recipes over the stages, from plugins or from a task file's `[method.NAME]`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any, Literal

from forensics_core.errors import InputError, unknown
from forensics_core.protocols import Rule
from forensics_core.registry import sweeps
from forensics_core.registry.components import Spec
from forensics_core.registry.registry import Registry
from forensics_core.registry.sweeps import Recipe as Recipe
from forensics_core.registry.sweeps import Sweep
from forensics_core.settings import check_method_name

VIEW_KEYS = ("tokenizer", "normalizers", "punctuation", "language_normalizers", "dictionary")
KINDS = {"rule": "rule", "verify_rule": "rule", "fusion": "fusion"}
OTHER_VIEWS = ("verify_views", "unlabelled_views")
METHOD_KEYS = ("views", *OTHER_VIEWS, "match_length", "extends", "description")
KEYS = (*VIEW_KEYS, "measure", *KINDS, *METHOD_KEYS)
DEEPEST = 20
INLINE = "given as a dict"


@dataclass(frozen=True)
class View:
    """One way from texts to distances."""

    measure: Spec
    dictionary: Spec
    tokenizer: Spec
    normalizers: tuple[Spec, ...]
    punctuation: bool = False
    language_normalizers: bool | Literal["spelling"] = True
    """With "spelling", it leaves out those that stem."""

    def plain(self) -> dict[str, Any]:
        return {
            "tokenizer": self.tokenizer.plain(),
            "normalizers": [spec.plain() for spec in self.normalizers],
            "punctuation": self.punctuation,
            "language_normalizers": self.language_normalizers,
            "dictionary": self.dictionary.plain(),
            "measure": self.measure.plain(),
        }


@dataclass(frozen=True)
class Method:
    """Views, and the rules that turn their distances into answers."""

    name: str
    rule: Spec
    verify_rule: Spec
    fusion: Spec
    """Used where there are several views."""
    views: tuple[View, ...] = ()
    verify_views: tuple[View, ...] = ()
    """The views for verification; `views` where a recipe names none."""
    unlabelled_views: tuple[View, ...] = ()
    """Likewise, the views for tasks with no known authors, where all views count equally."""
    match_length: bool = False
    """Whether a text far shorter than the known ones is attributed against pieces of them."""
    family: str = ""
    """The recipe's own name, which all methods of a sweep share."""
    sweep: Sweep = ()

    def variant(self, sweep: Sweep) -> "Method":
        """Named as the method of its family that also takes these values."""
        family, sweep = self.family or self.name, (*self.sweep, *sweep)
        return replace(self, name=sweeps.named(family, sweep), family=family, sweep=sweep)

    def plain(self) -> dict[str, Any]:
        recipe = {"views": [view.plain() for view in self.views], "rule": self.rule.plain()}
        for key in OTHER_VIEWS:
            if getattr(self, key) != self.views:
                recipe[key] = [view.plain() for view in getattr(self, key)]
        if len(self.views) > 1:
            recipe["fusion"] = self.fusion.plain()
        matching = {"match_length": True} if self.match_length else {}
        return {**recipe, **matching, "verify_rule": self.verify_rule.plain()}


@dataclass(frozen=True)
class MethodResolver:
    """Resolves names to methods: first a task's own recipes, then methods, then measures."""

    registry: Registry
    recipes: Mapping[str, Recipe]
    language: str | None = None

    def methods(self, names: Sequence[str | Recipe]) -> list[Method]:
        """The methods of these names or recipes, checked. Lists of values give one for each."""
        found: dict[str, Method] = {}
        for entry in names:
            for method in self._named(entry, ()) if isinstance(entry, str) else self._inline(entry):
                twin, number = method, 1
                while found.setdefault(twin.name, twin) != twin:
                    number += 1
                    twin = replace(method, name=f"{method.name} {number}")
        return [self._finished(method) for method in found.values()]

    def _inline(self, given: Recipe) -> list[Method]:
        """A recipe with no `name` is called after what it starts from and what it changes."""
        recipe = dict(given)
        if (name := recipe.pop("name", None)) is not None:
            try:
                check_method_name(name)
            except ValueError as error:
                raise InputError(f"A method's `name` is not valid. {error}.", "methods") from None
            return replace(self, recipes={**self.recipes, name: recipe})._named(name, ())
        start = next((k for k in ("extends", "measure") if isinstance(recipe.get(k), str)), None)
        found = self._resolved(name := recipe[start] if start else "method", recipe, (INLINE,))
        stated = {*(key for method in found for key, _ in method.sweep), start, "description"}
        if not found[0].sweep:
            name = sweeps.named(name, [item for item in recipe.items() if item[0] not in stated])
        return [replace(method, family=name).variant(()) for method in found]

    def _named(self, name: str, trail: tuple[str, ...]) -> list[Method]:
        registered = {c.name: c for c in self.registry.components("method")}
        measures = [c.name for c in self.registry.components("measure")]
        # A task's `[method.cng]` changes the registered method of that name.
        if name in self.recipes and name not in trail:
            recipe = dict(self.recipes[name])
            if name in (*registered, *measures):
                recipe.setdefault("extends", name)
        elif name in registered and trail.count(name) <= (name in self.recipes):
            recipe = dict(registered[name].target)
        elif name in measures:
            recipe = {"measure": name}
        elif name in trail:
            raise InputError(f"The method '{name}' is built from itself. Extend another method.")
        else:
            where = f"in the method '{trail[-1]}'" if trail else ""
            names = {*self.recipes, *registered, *measures}
            raise self.registry.unknown("method", name, names, where)
        return self._resolved(name, recipe, (*trail, name))

    def _resolved(self, name: str, recipe: Recipe, trail: tuple[str, ...]) -> list[Method]:
        if len(trail) > DEEPEST:
            raise InputError(f"The method '{trail[0]}' nests over {DEEPEST} deep. Flatten it.")
        staged = []
        for chosen, sweep in sweeps.variants(name, recipe):
            extends = _typed(name, chosen, "extends", str | Mapping, "a method's name")
            if isinstance(extends, Mapping):
                parents = self._resolved(name, extends, (*trail, INLINE))
            else:
                parents = self._named(extends, trail) if extends else [self._blank(name)]
            for parent in parents:
                method = replace(parent, family=name).variant(sweep)
                staged.append(self._with_stages(method, chosen, trail))
                sweeps.limit(name, len(staged))
        # In a sweep over components, an option need only suit some of them.
        stages = dict.fromkeys((kind, Spec(s.name)) for m in staged for kind, s in _stages(m))
        bare = {key: value for key, value in recipe.items() if key not in KEYS}
        offered = {option for stage in stages for option in self._options(*stage)} if bare else ()
        for key in bare:
            if key not in offered:
                raise unknown("key", key, {*KEYS, *offered}, f"in the method '{name}'")
        variants = [variant for method in staged for variant in self._changed(method, bare)]
        sweeps.limit(name, len(variants))
        return variants

    def _blank(self, name: str) -> Method:
        default = self.registry.default
        return Method(name, default("rule"), default("rule", "verify"), default("fusion"))

    def _changed(self, method: Method, bare: Recipe) -> Iterator[Method]:
        settings = []
        method = _mapped(method, lambda kind, spec: self._with_options(kind, spec, bare))
        for kind, spec in _stages(method):
            for key, value in spec.options.items():
                if self._is_range(kind, spec, key) and (key, value) not in settings:
                    settings.append((key, value))
        sweeps.limit(method.name, prod(len(values) for _, values in settings))
        for values in product(*(values for _, values in settings)):
            yield _chosen(method, settings, values)

    def _with_stages(self, method: Method, recipe: Recipe, trail: tuple[str, ...]) -> Method:
        name, changes = method.name, dict[str, Any]()
        if "views" in recipe:
            changes.update(dict.fromkeys(OTHER_VIEWS, ()))
        for key in ("views", *OTHER_VIEWS):
            listed = _typed(name, recipe, key, list | tuple, "a list of methods or recipes")
            views = changes.get(key, getattr(method, key))
            if listed is not None:
                views = tuple(view for entry in listed for view in self._views(entry, trail))
            if key == "views" and not views:
                if "measure" not in recipe:
                    raise InputError(
                        f"The method '{name}' needs `extends`, `measure` or `views`, "
                        'such as extends = "fcd".'
                    )
                measure = Spec.of(recipe["measure"])
                tokenizer, normalizer = map(self.registry.default, ("tokenizer", "normalizer"))
                views = (View(measure, self._usual_dictionary(measure), tokenizer, (normalizer,)),)
            changes[key] = tuple(self._view_with(name, view, recipe) for view in views)
        if "match_length" in recipe:
            changes["match_length"] = _typed(name, recipe, "match_length", bool, "true or false")
        for key in recipe.keys() & KINDS:
            changes[key] = Spec.of(recipe[key], getattr(method, key))
        return replace(method, **changes)

    def _views(self, entry: object, trail: tuple[str, ...]) -> list[View]:
        if isinstance(entry, Mapping):
            methods = self._resolved(trail[-1], entry, (*trail, f"a view of {trail[-1]}"))
        else:
            methods = self._named(str(entry), trail)
        views = [view for method in methods for view in method.views]
        sweeps.limit(trail[-1], len(views))
        return views

    def _view_with(self, name: str, view: View, recipe: Recipe) -> View:
        changes: dict[str, Any] = {
            key: Spec.of(recipe[key], getattr(view, key))
            for key in recipe.keys() & {"tokenizer", "dictionary", "measure"}
        }
        if "punctuation" in recipe:
            changes["punctuation"] = _typed(name, recipe, "punctuation", bool, "true or false")
        if (key := "language_normalizers") in recipe:
            kind = str if recipe[key] == "spelling" else bool
            changes[key] = _typed(name, recipe, key, kind, 'true, false or "spelling"')
        if (listed := _typed(name, recipe, "normalizers", list | tuple, "a list")) is not None:
            changes["normalizers"] = tuple(map(Spec.of, listed))
        view = replace(view, **changes)
        usual = self._usual_dictionary(view.measure)
        has, needs = self._gives(view.dictionary), self._gives(usual)
        if has in (needs, *self.registry.component("measure", view.measure.name).traits["takes"]):
            return view
        if "dictionary" not in recipe:
            return replace(view, dictionary=usual)
        raise InputError(
            f"In the method '{name}', the measure '{view.measure.name}' takes {needs}, but the "
            f"dictionary '{view.dictionary.name}' gives {has}. Use one such as '{usual.name}'."
        )

    def _usual_dictionary(self, measure: Spec) -> Spec:
        named = self.registry.component("measure", measure.name).traits["dictionary"]
        return Spec.of(named or self.registry.default("dictionary"))

    def _gives(self, dictionary: Spec) -> str:
        return str(self.registry.component("dictionary", dictionary.name).traits["gives"])

    def _options(self, kind: str, spec: Spec) -> Mapping[str, Any]:
        """A default rule whose plugin is disabled is missed only by a task that needs it."""
        if kind in KINDS and spec.name not in (c.name for c in self.registry.components(kind)):
            return {}
        return self.registry.component(kind, spec.name).options

    def _with_options(self, kind: str, spec: Spec, options: Recipe) -> Spec:
        own = {key: value for key, value in options.items() if key in self._options(kind, spec)}
        return Spec(spec.name, {**spec.options, **own})

    def _is_range(self, kind: str, spec: Spec, key: str) -> bool:
        """Whether an option's value is a list that the option itself does not take."""
        value, option = spec.options[key], self._options(kind, spec).get(key)
        if not (option and value and isinstance(value, list)):
            return False
        try:
            option.check(value)
        except ValueError:
            return True
        return False

    def _finished(self, method: Method) -> Method:
        """With the language's normalizers added and every name and option checked."""
        claimed = [
            c
            for c in self.registry.components("normalizer")
            if self.language and c.traits["language"] == self.language
        ]

        def spoken(view: View) -> View:
            own, wanted = view.normalizers, view.language_normalizers
            names = [spec.name for spec in own]
            extra = [c for c in claimed if wanted and c.name not in names]
            spelling = [Spec(c.name) for c in extra if not c.traits["stems"]]
            stems = [Spec(c.name) for c in extra if c.traits["stems"] and wanted != "spelling"]
            # Spelling is settled before any normalizer that counts words or masks them.
            folding = self.registry.default("normalizer").name
            at = names.index(folding) + 1 if folding in names else 0
            return replace(view, normalizers=(*own[:at], *spelling, *own[at:], *stems))

        views = tuple(map(spoken, method.views))
        others: Any = {
            key: tuple(map(spoken, getattr(method, key))) or views for key in OTHER_VIEWS
        }
        method = replace(method, views=views, **others)
        for key, task in (("rule", "attribute"), ("verify_rule", "verify")):
            rules = [c.name for c in self.registry.components("rule") if c.traits["task"] == task]
            spec = getattr(method, key)
            if spec.name not in rules and spec != self.registry.default("rule", task):
                raise unknown(key, spec.name, rules, f"in the method '{method.name}'")
        for kind, spec in _stages(method):
            if spec.options or kind not in KINDS:
                self.registry.component(kind, spec.name).checked(spec.options)
        self._check_vectors(method)
        return method

    def _check_vectors(self, method: Method) -> None:
        rules = (c for c in self.registry.components("rule") if c.name == method.rule.name)
        rule = next((component.target for component in rules), None)
        kind = rule if isinstance(rule, type) else type(rule)
        for view in method.views if issubclass(kind, Rule) and kind.needs_vectors else ():
            if (gives := self._gives(view.dictionary)) not in ("dictionaries", "features"):
                raise InputError(
                    f"In the method '{method.name}', the rule '{method.rule.name}' needs vectors, "
                    f"but the dictionary '{view.dictionary.name}' gives {gives}. Use one that "
                    "counts or measures."
                )


def _typed(name: str, recipe: Recipe, key: str, kind: Any, wanted: str) -> Any:
    if key in recipe and not isinstance(recipe[key], kind):
        raise InputError(f"In the method '{name}', `{key}` must be {wanted}, not {recipe[key]!r}.")
    return recipe.get(key)


def _mapped(method: Method, change: Any) -> Method:
    """With `change(kind, spec)` applied to each of its components."""

    def changed(view: View) -> View:
        return replace(
            view,
            tokenizer=change("tokenizer", view.tokenizer),
            normalizers=tuple(change("normalizer", spec) for spec in view.normalizers),
            dictionary=change("dictionary", view.dictionary),
            measure=change("measure", view.measure),
        )

    return replace(
        method,
        views=tuple(map(changed, method.views)),
        verify_views=tuple(map(changed, method.verify_views)),
        unlabelled_views=tuple(map(changed, method.unlabelled_views)),
        **{key: change(kind, getattr(method, key)) for key, kind in KINDS.items()},
    )


def _stages(method: Method) -> list[tuple[str, Spec]]:
    found: list[tuple[str, Spec]] = []
    _mapped(method, lambda kind, spec: found.append((kind, spec)))
    return found


def _chosen(method: Method, ranges: list[tuple[str, Any]], values: tuple[Any, ...]) -> Method:
    """The variant that takes one value from each range, named like `cng[L=500]`."""

    def pick(_: str, spec: Spec) -> Spec:
        options = dict(spec.options)
        for (key, listed), value in zip(ranges, values, strict=True):
            if options.get(key) == listed:
                options[key] = value
        return Spec(spec.name, options)

    sweep = tuple((key, value) for (key, _), value in zip(ranges, values, strict=True))
    return _mapped(method, pick).variant(sweep)
