"""The results loader, and the example notebook."""

import nbformat
import pytest
from examples import ROOT
from nbclient import NotebookClient
from workbench_data import SPELLINGS

import gogi

pytestmark = pytest.mark.xdist_group("workbench")


def test_ids_are_joined_to_their_text(workbench_run):
    results = gogi.load_results(workbench_run / "results")
    row = results.read_table("placement_ranks").query("sense_id == '101-0-0-1-1'").iloc[0]
    assert row["definition"] == "<ア>水の中から陸へ出る。「泳ぎ疲れて岸（きし）に―」"
    assert (row["parent_headword"], row["parent_definition"][:7]) == (SPELLINGS, "<1>人や物が")
    assert "definition" not in results.read_table("placement_ranks", with_text=False)
    assert results.read_senses().loc["101-0-0-1-1", "B12345"] == "水の中から陸へ出る。"
    assert len(results.read_edges().dropna()) == 295
    with pytest.raises(gogi.GogiError, match="Did you mean `placement`"):
        results.read_table("placment")


def test_loader_opens_format_1_results():
    ranks = gogi.load_results(ROOT / "tests/stored/format-1/results").read_table("ranks")
    assert ranks[["head_definition", "answer_headword"]].notna().all(axis=None)


def test_example_notebook_runs(workbench_directory):
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": workbench_directory}}).execute()
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.outputs for cell in cells)
    assert "misplaced" in cells[-1].outputs[-1].data["text/plain"]
