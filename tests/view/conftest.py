"""Programs to draw, and a browser to draw them in."""

import functools
import shutil
from pathlib import Path

import pytest

import jvmlab

LECTURES = Path(__file__).parents[1] / "programs" / "lectures"
SCENES = Path(__file__).parent / "scenes"


@pytest.fixture(scope="session")
def traced():
    """The trace of a lecture program, or of one in scenes/."""

    @functools.cache
    def trace(name):
        (path,) = [*LECTURES.glob(f"{name}.java"), *SCENES.glob(f"{name}.*")]
        return jvmlab.load(path).trace()

    return trace


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    executable = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if executable is None:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=executable, args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A page 900 px wide. The test fails if it logs an error, or asks for anything beyond this machine."""
    page = browser.new_page(viewport={"width": 900, "height": 900})
    page.set_default_timeout(60_000)
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
