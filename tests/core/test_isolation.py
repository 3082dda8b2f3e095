"""Installed plugins that misbehave, as real distributions on the path."""

import importlib
import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import distributions
from forensics_core import InputError, PluginError, Registry, attribute, describe_plugins, distances
from forensics_core.cli import app

TEXTS = {"a.txt": "one two three four", "b.txt": "one two five", "c.txt": "six seven"}
HEAD = "from forensics_core import hookimpl\n"


def measure(name, traits="", hook="register_measures", source="lambda a, b: abs(len(a) - len(b))"):
    return f"{HEAD}@hookimpl\ndef {hook}(register):\n    register({name!r}, {source}, {traits})\n"


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def one(name, code):
        names.append(f"plug_{name}")
        distributions.install(tmp_path, f"dist-{name}", f"{name} = plug_{name}", {names[-1]: code})
        importlib.invalidate_caches()

    yield one
    for name in names:
        sys.modules.pop(name, None)


BROKEN = {
    "import": ("import no_such_library", "No module named 'no_such_library'"),
    "syntax": ("def (", "SyntaxError"),
    "exit": ("raise SystemExit(0)", "SystemExit"),
    "misspelt": (measure("m", hook="register_measure"), "Did you mean 'register_measures'?"),
    "argument": (HEAD + "@hookimpl\ndef register_rules(registry): pass", "registry"),
    "unmarked": (measure("m") + "def register_rules(register): pass", "Put @hookimpl above it"),
    "api": ("FORENSICS_API = 2\n" + measure("m"), "wants plugin API 2, and this is 1"),
    "silent": ("", "registers nothing"),
    "trait": (measure("m", "symetric=True"), "Did you mean 'symmetric'?"),
    "twice": (measure("m") + "    register('m', max)", "'m' twice"),
    "halfway": (measure("m") + "    1 / 0", "ZeroDivisionError"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_plugin_is_named_and_all_else_works(install, fault):
    code, cause = BROKEN[fault]
    install("bad", code)
    install("good", measure("gap"))
    [failure] = Registry().failures
    assert "plugin 'bad' (dist-bad 1.0)" in str(failure)
    assert cause in str(failure)
    result = distances(TEXTS, methods=["fcd", "gap"])
    assert result.matrix("gap")[0].tolist() == [0, 1, 2]
    assert [w["message"] for w in result["warnings"] if w["kind"] == "plugin"] == [str(failure)]
    with pytest.raises(InputError, match=r"(?s)Unknown method 'm'.*dist-bad"):
        distances(TEXTS, methods="m")


def test_the_command_works_beside_broken_and_chatty_plugins(install, tmp_path):
    install("bad", "import no_such_library")
    install("chatty", "print('hello')\n" + measure("gap"))
    install("lazy", measure("late", source="'no_such_module:late'"))

    def forensics(*words):
        command = [sys.executable, "-c", "from forensics_core.cli import main; main()", *words]
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    assert b"plugins" in forensics("--help")
    listed = json.loads(forensics("plugins", "--json"))
    failed = {failure["distribution"] for failure in listed["failures"]}
    assert failed == {"dist-bad", "dist-lazy"}
    components = {(c["kind"], c["name"]): c for c in listed["components"]}
    assert components["measure", "gap"]["distribution"] == "dist-chatty"
    assert components["rule", "nearest"]["options"] == [
        {"name": "k", "type": "int", "required": False, "default": 1}
    ]
    shown = CliRunner().invoke(app, ["plugins"]).stdout
    assert all(name in shown for name in ("gap", "k: int = 1", *failed))
    checked = CliRunner().invoke(app, ["plugins", "check", "bad"])
    assert (checked.exit_code, "no_such_library" in checked.stdout) == (1, True)


def test_a_method_built_on_nothing_is_listed_as_broken(install):
    install("bad", measure("m", hook="register_methods", source="{'extends': 'fdc'}"))
    [failure] = describe_plugins()["failures"]
    assert "dist-bad" in failure["message"]
    assert "Unknown method 'fdc'" in failure["message"]


@pytest.mark.parametrize(
    "code",
    [
        measure("fcd"),
        measure("ncd-zlib"),  # A method has the name, so nobody could choose this measure.
        measure("cosine", hook="register_methods", source="{'extends': 'fcd'}"),
    ],
)
def test_a_built_in_keeps_its_name_and_both_parties_are_named(install, code):
    install("aaa", code)
    registry = Registry()
    [clash] = map(str, registry.failures)
    assert "dist-aaa" in clash
    assert "text-forensics" in clash
    assert {c.provider.distribution for c in registry.components()} == {"text-forensics"}


@pytest.mark.parametrize(
    "codes",
    [
        [measure("gap")] * 2,
        [measure("fcd", "replace=True")] * 2,
        [measure(name, "suffixes='.srt'", "register_readers") for name in "xy"],
    ],
)
def test_a_clash_of_two_packages_names_both_and_disabling_one_ends_it(install, codes):
    install("one", codes[0])
    install("two", codes[1])
    [clash] = map(str, Registry().failures)
    assert "dist-one" in clash
    assert "dist-two" in clash
    registry = Registry(disabled=["one"])
    assert not registry.failures
    assert any(c.provider.plugin == "two" for c in registry.components())


def test_replacing_a_built_in_works_and_every_result_says_so(install):
    install("mine", measure("cosine", "replace=True"))
    result = distances(TEXTS, methods="cosine")
    assert result.matrix()[0].tolist() == [0, 1, 2]
    [note] = [w["message"] for w in result["warnings"] if w["kind"] == "plugin"]
    assert "(dist-mine 1.0) replaces the measure 'cosine'" in note
    assert distances(TEXTS, methods="cosine", disable_plugins=["mine"]).matrix().max() == 1


@pytest.mark.parametrize("name", ["bad", "dist-bad", "Dist_Bad"])
def test_a_disabled_plugin_is_never_imported(install, monkeypatch, tmp_path, name):
    install("bad", f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    assert not Registry(disabled=[name]).failures
    monkeypatch.setenv("FORENSICS_DISABLE_PLUGINS", f"not-installed, {name}")
    assert [plugin["plugin"] for plugin in describe_plugins()["disabled"]] == ["bad"]
    assert not (tmp_path / "ran").exists()


def test_a_misspelt_plugin_to_disable_is_refused(install):
    install("mine", measure("gap"))
    with pytest.raises(InputError, match="Did you mean 'mine'"):
        Registry(disabled=["mien"])


CRASHING = """
import sys
from forensics_core import hookimpl

def fussy(value, *others):
    if "five" in (value.decode() if isinstance(value, bytes) else value):
        {crash}
    return value

@hookimpl
def register_readers(register):
    register("fussy", lambda data, encoding: fussy(data).decode(), suffixes=[".fussy"])

@hookimpl
def register_normalizers(register):
    register("fussy", fussy)
    register("fussy-text", fussy, scope="text")

@hookimpl
def register_tokenizers(register):
    register("fussy", lambda text: fussy(text).split())

@hookimpl
def register_dictionaries(register):
    register("fussy", fussy)

@hookimpl
def register_measures(register):
    register("fussy", lambda a, b: len(fussy(a)))

@hookimpl
def register_parts(register):
    register("compressor", "fussy", fussy)
"""


@pytest.mark.parametrize("crash", ["raise KeyError('boom')", "sys.exit('boom')"])
@pytest.mark.parametrize(
    "recipe",
    [
        {"normalizers": ["fussy"]},
        {"normalizers": ["fussy-text"]},
        {"tokenizer": "fussy"},
        {"dictionary": "fussy"},
        {"measure": "fussy"},
    ],
)
def test_a_crash_names_the_plugin_and_the_document(install, recipe, crash):
    install("bad", CRASHING.format(crash=crash))
    with pytest.raises(PluginError, match=r"'fussy.*dist-bad 1.0.* on 'b.txt'.*boom"):
        distances(TEXTS, methods="m", method={"m": {"extends": "fcd", **recipe}})


def test_a_part_that_crashes_inside_a_built_in_is_named(install):
    install("bad", CRASHING.format(crash="raise KeyError('boom')"))
    with pytest.raises(PluginError, match=r"compressor 'fussy' .*dist-bad.* on .*'b.txt'.*boom"):
        distances(TEXTS, methods="ncd", method={"ncd": {"compressor": "fussy"}})


def test_the_command_reports_a_crash_in_one_message(install, tmp_path):
    install("bad", CRASHING.format(crash="raise KeyError('boom')"))
    (texts := tmp_path / "texts").mkdir()
    for name, text in TEXTS.items():
        (texts / name).write_text(text, encoding="utf-8")
    words = ["distances", str(texts), "-m", "fussy", "--out", str(tmp_path / "out")]
    done = CliRunner().invoke(app, words)
    assert (done.exit_code, len(done.stderr.splitlines())) == (1, 1)
    assert all(part in done.stderr for part in ("dist-bad", "b.txt", "boom"))
    (texts / "b.txt").rename(texts / "b.fussy")
    done = CliRunner().invoke(app, words)
    assert all(part in done.stderr for part in ("dist-bad", "b.fussy", "boom"))


def test_a_crashing_rule_is_named(install):
    code = "from forensics_core import Rule\nclass Bad(Rule):\n    def fit(self, known): 1 / 0\n"
    install("bad", code + measure("bad", hook="register_rules", source="Bad"))
    with pytest.raises(PluginError, match=r"rule 'bad' of plugin 'bad' \(dist-bad"):
        attribute(TEXTS, ["one two"], methods="fcd", method={"fcd": {"rule": "bad"}})
