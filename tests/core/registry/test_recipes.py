import pytest

import definitions as plain
from forensics_core import InputError, distances
from forensics_core.registry.recipes import MethodResolver


def methods(registry, recipe, name="m", language=None, **others):
    return MethodResolver(registry, {name: recipe, **others}, language).methods([name])


def test_extending_changes_only_what_is_named(registry):
    (method,) = methods(registry, {"extends": "fcd-paper", "normalizers": ["mask-digits"]})
    (view,) = method.views
    assert [spec.name for spec in view.normalizers] == ["mask-digits"]
    assert (view.measure.options, method.rule.name) == ({"balanced": False}, "nearest")


def test_lists_of_values_expand_into_methods(registry):
    found = methods(registry, {"extends": "cng", "L": [500, 1000], "dictionary": {"n": [2, 3]}})
    chosen = {m.name: (m.views[0].dictionary.options, m.views[0].measure.options) for m in found}
    assert len(chosen) == 4
    assert chosen["m[n=2,L=1000]"] == ({"n": 2}, {"L": 1000})


def test_a_recipe_named_like_a_built_in_changes_it(registry):
    found = methods(registry, {"L": [5, 6]}, name="cng")
    assert [(m.name, m.views[0].punctuation) for m in found] == [
        ("cng[L=5]", True),
        ("cng[L=6]", True),
    ]


def test_another_kind_of_measure_brings_its_dictionary(registry):
    (method,) = methods(registry, {"extends": "fcd", "measure": "ncd"})
    assert method.views[0].dictionary.name == "bytes"


def test_views_are_methods_or_recipes(registry):
    recipe = {"views": ["fcd", {"extends": "cng", "L": 9}, "other"]}
    (method,) = methods(registry, recipe, other={"measure": "delta"})
    assert [view.measure.name for view in method.views] == ["fcd", "cng", "delta"]


def test_the_resolved_recipe_gives_the_same_method(registry):
    for name in ("auto", "cng", "ncd-zlib"):
        (method,) = MethodResolver(registry, {}, "en").methods([name])
        (again,) = methods(registry, method.plain(), language="en")
        assert again.plain() == method.plain()


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({}, "needs `extends`"),
        ({"extends": "fdc"}, "Unknown method 'fdc' in the method 'm'. Did you mean 'fcd'"),
        ({"extends": "m"}, "built from itself"),
        ({"views": ["m"]}, "built from itself"),
        ({"extends": "fcd", "normalisers": []}, "Did you mean 'normalizers'"),
        ({"extends": "fcd", "normalizers": ["lowercas"]}, "Unknown normalizer 'lowercas'"),
        ({"extends": "fcd", "normalizers": "lowercase"}, "must be a list"),
        ({"extends": "fcd", "rule": "neerest"}, "Did you mean 'nearest'"),
        ({"extends": "fcd", "dictionary": "bytes"}, "takes dictionaries"),
        ({"extends": "cng", "L": 0}, "L = 0 of the measure 'cng'"),
        ({"extends": "cng", "L": ["many"]}, "L = 'many'"),
        ({"extends": "cng", "L": list(range(1, 300))}, "the limit is 200"),
        ({"extends": "cng", "measure": {"l": 3}}, "Unknown option 'l'"),
        ({"extends": "cng", "measure": 3}, "does not name a component"),
    ],
)
def test_faults_are_named(registry, recipe, message):
    with pytest.raises(InputError, match=message):
        methods(registry, recipe)


def test_methods_share_their_stages(registry):
    seen = []
    registry.add("tokenizer", "spy", lambda text: seen.append(text) or [(0, 5), (6, 9)])
    recipes = {name: {"extends": name, "tokenizer": "spy"} for name in ("fcd", "cng", "delta")}
    texts = plain.random_texts(0, 4)
    distances(texts, methods=list(recipes), method=recipes, registry=registry)
    assert sorted(seen) == sorted(texts)
