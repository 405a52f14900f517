"""The widget and the magics in a real JupyterLab, driven in Chromium."""

import json
import os
import secrets
import socket
import subprocess
import sys

import pytest

nbformat = pytest.importorskip("nbformat")
pytest.importorskip("jupyterlab")

CELLS = [
    "%load_ext jvmlab",
    '%%java first\nString markup = "</script><b>bold</b>";\nSystem.out.println(markup);',
    "%%java deep --quiet\nint down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }\ndown(1000);",
    "viewer = deep.trace().show()\nviewer",
    "%%java\nint x = missing;",
    "print('was at', viewer.step)\nviewer.step = 4000",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@pytest.fixture
def notebook_url(tmp_path):
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "two.ipynb")
    for name, settings in SETTINGS.items():
        path = tmp_path / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    homes = {f"JUPYTER_{name.upper()}_DIR": str(tmp_path / name) for name in ("config", "data", "runtime")}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += ["--ServerApp.port_retries=0", "--LabApp.extension_manager=readonly", f"--notebook-dir={tmp_path}"]
    environment = os.environ | homes | {"JUPYTER_TOKEN": token, "IPYTHONDIR": str(tmp_path / "ipython")}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("is running at" in line for line in server.stderr), "JupyterLab did not start"
            yield f"http://127.0.0.1:{port}/doc/tree/two.ipynb?token={token}"
        finally:
            server.terminate()
            server.communicate()


def test_two_viewers_in_one_notebook(notebook_url, page, tmp_path):
    def run(cell):
        page.locator(".jp-CodeCell .cm-content").nth(cell).click()
        page.keyboard.press("Control+Enter")
        page.locator(".jp-InputPrompt").nth(cell).filter(has_text=f"[{cell + 1}]").wait_for()

    def reaches(viewer, index):
        viewer.and_(page.locator(f'[data-step="{index}"]')).wait_for()

    page.goto(notebook_url)
    page.get_by_text("(ipykernel) | Idle").wait_for()
    for cell in range(5):
        run(cell)
    first, second = page.locator(".jvm-viewer").nth(0), page.locator(".jvm-viewer").nth(1)

    # The keys reach the viewer that has the focus, and not the notebook.
    first.locator("[data-action=step]").click()
    for key in ("ArrowDown", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    page.keyboard.press("ArrowRight")
    reaches(first, 3)
    reaches(second, 0)
    page.keyboard.press("End")
    reaches(first, 5)
    assert first.locator(".jvm-output pre").inner_text() == "</script><b>bold</b>"
    assert first.locator("b").count() == 0

    second.locator(".jvm-source .jvm-row", has_text="int down").click()
    reaches(second, 2)
    second.locator("input[type=range]").fill("3000")
    reaches(second, 3000)
    second.locator(".card.fold").click()
    second.locator(".card.frame").nth(7).wait_for()
    second.locator("[data-action=back]").click()
    reaches(second, 2999)
    reaches(first, 5)

    error = page.locator(".jp-CodeCell").nth(4).locator(".jp-OutputArea-output").inner_text()
    assert "Main.java:2:9: error: cannot find symbol" in error and "Traceback" not in error

    run(5)
    page.get_by_text("was at 2999").wait_for()
    reaches(second, 4000)

    with page.expect_response(lambda response: response.request.method == "PUT" and "/contents/" in response.url):
        page.keyboard.press("Control+s")
    saved = nbformat.read(tmp_path / "two.ipynb", as_version=4)
    assert "Main.main" in saved.cells[1].outputs[0].data["image/svg+xml"]
