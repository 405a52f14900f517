"""Runs each lecture notebook, and does each exercise twice: as the student finds it, then with its solution."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def with_solutions(cells):
    """The code cells. An exercise and its check are followed by the solution and the same check."""
    attempt = []
    for cell in cells:
        tags = cell.metadata.get("tags", [])
        if "solution" in tags:
            code = cell.source.split("```")[1].partition("\n")[2]
            for source in (code, *attempt[1:]):
                yield nbformat.v4.new_code_cell(source)
        elif cell.cell_type == "code":
            attempt = [cell.source] if "exercise" in tags else [*attempt, cell.source]
            yield cell


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_lecture(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells), "notebooks are committed without outputs"
    exercises = sum("exercise" in cell.metadata.get("tags", []) for cell in notebook.cells)

    notebook.cells = list(with_solutions(notebook.cells))
    NotebookClient(notebook, timeout=300, store_widget_state=False).execute(cwd=tmp_path)

    for cell in notebook.cells:
        kinds = [output.get("ename") or output.get("name") for output in cell.outputs]
        assert "stderr" not in kinds, cell.outputs
        # A rich display that fails is shown as an error, without failing its cell.
        errors = [output.ename for output in cell.outputs if output.output_type == "error"]
        assert errors == (["VerifyError"] if "raises-exception" in cell.metadata.get("tags", []) else [])
    texts = [out.get("data", {}).get("text/plain", "") for cell in notebook.cells for out in cell.outputs]
    verdicts = [text.startswith("✓") for text in texts if text.startswith(("✓", "✗", "Not answered"))]
    assert verdicts == [False, True] * exercises
