import os
import shutil
from pathlib import Path

import pytest

from forensics_core import Registry

SHARED = Path(os.environ.get("FORENSICS_DATA", Path(__file__).parents[2] / "shared"))


def _shared(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"needs the research data: set FORENSICS_DATA to the folder that holds {name}/")
    return SHARED / name


@pytest.fixture(scope="session")
def corpora():
    return _shared("corpora")


@pytest.fixture(scope="session")
def samples():
    return _shared("samples")


@pytest.fixture
def registry():
    return Registry()


@pytest.fixture
def link(tmp_path):
    """Makes a symbolic link, which Windows allows only to some users."""

    def make(path, target):
        try:
            os.symlink(target, path, target_is_directory=os.path.isdir(target))
        except (OSError, NotImplementedError):
            pytest.skip("needs the right to make symbolic links")

    return make


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    # Each new window would load two hidden pages for its address bar. This list replaces
    # Playwright's own, so it repeats the entries that matter here.
    unused = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,MediaRouter,OptimizationHints,Translate"
    quiet += ["--disable-gpu", f"--disable-features={unused},HttpsUpgrades,PaintHolding"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)
