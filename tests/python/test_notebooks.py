"""The example notebooks run in a real kernel, and find what their text says."""

import nbformat
import pytest
from nbclient import NotebookClient
from servers import ROOT

EXAMPLES = ROOT / "client/python/examples"

# Each is run as one more cell.
CLAIMS = {
    "massive-string": """
assert abs(massive.values["lambda"] - 0.003985226) < 1e-6  # SciPy's, in tests/data/fits.
assert massless.warnings and massless.series[0].rms > 0.01 and gain > 100
assert not massive.warnings and round(massive.series[0].rms, 4) == 0.0004""",
    "road-to-chaos": """
assert chaotic.chaotic and not regular.chaotic
assert sweep["lyapunov_exponent"][0] < 0.1 and sweep["lyapunov_exponent"].max() > 0.5""",
    "constraint-force": """
assert abs(ratio - 2 / 3) < 1e-12
assert sympy.expand(force - m * g * (3 * sympy.cos(theta) - 2 * sympy.cos(theta0))) == 0
assert np.allclose(run["normal"], np.maximum(0, formula(run["theta"])), atol=1e-9)""",
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.ipynb")), ids=lambda path: path.stem)
def test_runs_and_shows_its_results(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)

    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS[path.stem]))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": EXAMPLES}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    # A fault in showing a result is an output, and does not fail its cell.
    assert [output for output in outputs if output.output_type == "error"] == []
    shown = [output.data for output in outputs if "data" in output]
    assert {"text/latex", "image/png"} <= {kind for data in shown for kind in data}
    assert any("<iframe" in data.get("text/html", "") for data in shown)
