"""Throw-away distributions, laid out as an installer leaves them."""

import textwrap
import tomllib


def install(site, name, entry_points, modules=None, version="1.0"):
    record = site / f"{name.replace('-', '_')}-{version}.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n", encoding="utf-8"
    )
    (record / "entry_points.txt").write_text(f"[forensics]\n{entry_points}\n", encoding="utf-8")
    for module, code in (modules or {}).items():
        (site / f"{module}.py").write_text(textwrap.dedent(code), "utf-8")


def install_project(site, folder, monkeypatch):
    """The entry points of a project's pyproject.toml, with its sources on the path."""
    project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    points = "\n".join(f"{k} = {v}" for k, v in project["entry-points"]["forensics"].items())
    install(site, project["name"], points, version=project["version"])
    monkeypatch.syspath_prepend(site)
    monkeypatch.syspath_prepend(folder / "src")
