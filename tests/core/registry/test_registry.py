"""Components from a script, a notebook or one file."""

import copy
import hashlib
import pickle
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from forensics_core import (
    Document,
    InputError,
    Measure,
    Normalizer,
    PluginError,
    distances,
    hookimpl,
)
from forensics_core.distance import tiles
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.components import Spec

TEXTS = ["vita brevis", "uita breuis", "ars longa est"]
LATIN = '''\
from forensics_core import hookimpl

def latin(word):
    """One spelling for u and v."""
    return word.replace("v", "u")

@hookimpl
def register_normalizers(register):
    register("latin", latin, language="la")
'''
MODERN = """\
from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from forensics_core import Measure, hookimpl

if TYPE_CHECKING:
    from collections.abc import Sequence

@dataclass(frozen=True)
class Gap(Measure):
    unit: Literal[1, 10] = 1
    workers = "processes"

    def block(self, rows, columns):
        return np.array([[gap(a, b, unit=self.unit) for b in columns] for a in rows])

def gap(a: Sequence[str], b: Sequence[str], *, unit: int = 1) -> float:
    return unit * abs(len(a) - len(b))

@hookimpl
def register_measures(register):
    register("gap-class", Gap)
    register("gap", gap)
    register("process", lambda a, b: os.getpid())
"""


def written(folder, code, name="mine.py"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(code, "utf-8")
    return folder / name


def test_a_language_normalizer_in_ten_lines_is_turned_on_by_its_language(tmp_path):
    file = written(tmp_path, LATIN)
    assert len(LATIN.splitlines()) <= 10
    on, off = (
        distances(TEXTS, methods="fcd", plugins=[str(file)], language=c) for c in ("la", None)
    )
    assert on.matrix()[0, 1] == 0
    assert off.matrix()[0, 1] == 1
    plugin = on["provenance"]["versions"]["plugins"][-1]
    assert plugin["sha256"] == hashlib.sha256(file.read_bytes()).hexdigest()


@pytest.mark.parametrize("name", ["gap", "gap-class"])
def test_a_file_may_use_dataclasses_and_postponed_annotations(registry, tmp_path, name):
    registry.load(written(tmp_path, MODERN))
    result = distances(TEXTS, methods=name, method={name: {"unit": 10}}, registry=registry)
    assert result.matrix()[0].tolist() == [0, 0, 10]
    with pytest.raises(InputError, match="unit = 'many'"):
        distances(TEXTS, methods=name, method={name: {"unit": "many"}}, registry=registry)


def test_a_file_and_a_lambda_reach_worker_processes(registry, tmp_path, monkeypatch):
    monkeypatch.setattr(tiles, "WORTH_PROCESSES", -1)
    registry.load(written(tmp_path, MODERN))
    registry.add("measure", "script", lambda a, b: abs(len(a) - len(b)))
    result = distances(TEXTS, methods=["process", "gap-class", "script"], registry=registry, jobs=2)
    assert len(np.unique(result.matrix("process"))) > 1
    assert (
        result.matrix("gap-class")[2].tolist() == result.matrix("script")[2].tolist() == [1, 1, 0]
    )


def test_a_pickled_registry_carries_its_files(registry, tmp_path):
    registry.load(file := written(tmp_path, MODERN))
    file.unlink()
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).build('measure', 'gap-class'))"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(registry), stdout=-1)
    assert done.stdout.strip() == b"Gap(unit=1)"


def test_a_file_hides_no_module_of_its_name(registry, tmp_path):
    registry.load(written(tmp_path, LATIN, "copy.py"))
    assert sys.modules["copy"] is copy


def test_loading_an_edited_file_forgets_the_old_one_unless_the_edit_is_broken(registry, tmp_path):
    registry.load(written(tmp_path, LATIN.replace('"latin", latin', '"stem", latin, replace=True')))
    registry.load(written(tmp_path, LATIN))
    assert registry.component("normalizer", "stem").provider.distribution == "text-forensics"
    with pytest.raises(InputError, match=r"mine.py.*NameError.*\(line 10\)"):
        registry.load(written(tmp_path, LATIN + "oops"))
    assert registry.build("normalizer", "latin")("via") == "uia"


def test_two_files_of_one_name_clash(registry, tmp_path):
    registry.load(written(tmp_path / "first", LATIN))
    with pytest.raises(InputError, match=r"second.mine\.py.*first.mine\.py"):
        registry.load(written(tmp_path / "second", LATIN))


def test_a_missing_file_is_named(registry, tmp_path):
    with pytest.raises(InputError, match=r"absent\.py"):
        registry.load(tmp_path / "absent.py")


def test_a_notebook_cell_can_run_again(registry):
    for factor in (1, 2):

        class Cell:
            @hookimpl
            def register_measures(self, register, factor=factor):
                register(f"only-{factor}", max)
                register("used", lambda a, b: factor * len(b))

        registry.use(Cell)
        registry.add("measure", "added", lambda a, b, factor=factor: factor * len(b))
        result = distances(TEXTS, methods=["used", "added"], registry=registry)
        assert result.matrix("used")[0, 2] == result.matrix("added")[0, 2] == 3 * factor
    assert "only-1" not in {component.name for component in registry.components()}


def test_a_refused_plugin_leaves_nothing_behind(registry):
    class Greedy:
        @hookimpl
        def register_measures(self, register):
            register("fresh", max)
            register("fcd", max)

    before = registry.components()
    with pytest.raises(InputError, match=r"'Greedy'.*'builtin'.*replace=True"):
        registry.use(Greedy())
    assert registry.components() == before


def test_a_run_adds_nothing_to_the_callers_registry(registry, tmp_path):
    before = registry.components()
    distances(TEXTS, methods="fcd", plugins=[str(written(tmp_path, LATIN))], registry=registry)
    assert registry.components() == before


@pytest.mark.parametrize(
    ("kind", "traits", "message"),
    [
        ("normaliser", {}, "Did you mean 'normalizer'"),
        ("measures", {}, "Did you mean 'measure'"),
        ("normalizer", {"language": "Latin"}, "ISO 639"),
        ("normalizer", {"scope": "words"}, "Did you mean 'word'"),
        ("measure", {"symmetric": "no"}, "True or False"),
        ("reader", {}, "takes no files"),
        ("method", {}, "must be a dict"),
    ],
)
def test_a_registration_that_would_do_nothing_is_refused(registry, kind, traits, message):
    with pytest.raises(InputError, match=message):
        registry.add(kind, "mine", str.lower, **traits)


@pytest.mark.parametrize("suffixes", [".abc", ["ABC"], ("*.abc",)])
def test_suffixes_as_people_write_them(registry, suffixes):
    registry.add("reader", "mine", max, suffixes=suffixes)
    assert registry.component("reader", "mine").traits["suffixes"] == (".abc",)


def test_a_cached_function_keeps_its_options(registry):
    @cache
    def cut(word, *, letters: int = 1):
        return word[:letters]

    registry.add("normalizer", "cut", cut)
    assert registry.build("normalizer", {"name": "cut", "letters": 2})("vita") == "vi"


def test_a_function_is_no_rule(registry):
    registry.add("rule", "mine", max)
    with pytest.raises(PluginError, match="rule 'mine' of plugin 'script' must be a subclass of"):
        registry.build("rule", "mine")


def test_a_fit_that_returns_self_does_not_mix_up_views(registry):
    class Stateful(Measure):
        def fit(self, known):
            self.first = known[0][0]
            return self

        def block(self, rows, columns):
            return np.full((len(rows), len(columns)), ord(self.first[0]))

    registry.add("measure", "stateful", Stateful)
    recipes = {"kept": {"measure": "stateful", "normalizers": []}, "again": {"extends": "kept"}}
    methods = ["kept", "stateful", "again"]
    result = distances(["A", "B"], methods=methods, method=recipes, registry=registry)
    assert [chr(int(result.matrix(name)[0, 0])) for name in methods] == ["A", "a", "A"]


def test_a_normalizer_whose_fit_returns_self_keeps_each_fit(registry):
    class Stateful(Normalizer):
        def fit(self, known):
            self.count = len(known)
            return self

        def words(self, lines):
            return lines.replace("a", str(self.count))

    registry.add("normalizer", "stateful", Stateful)
    batch = Batch.of(Pipeline(registry), [Document(name, name) for name in "abc"])
    fits = [batch[:size].texts([Spec("stateful")]) for size in (1, 2)]
    assert [texts.tokens[0] for texts in fits] == [["1"], ["2"]]
