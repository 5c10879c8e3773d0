import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from workbench_data import SPELLINGS

import gogi
from gogi.cli import main
from gogi.models.search.fields import compute_bm25_weights
from gogi.models.search.views import split_definition

pytestmark = pytest.mark.xdist_group("workbench")


def read_rows(capsys):
    return [line.split("\t") for line in capsys.readouterr().out.splitlines()]


def test_bm25_weights_follow_the_formula():
    weights = compute_bm25_weights(csr_array(np.array([[1, 0], [2, 1], [0, 0]], np.float32))).toarray()
    short, long = (1.2 * (0.25 + 0.75 * length / 2) for length in (1, 3))
    np.testing.assert_allclose(weights, [[2.2 / (1 + short), 0], [4.4 / (2 + long), 2.2 / (1 + long)], [0, 0]], 1e-6)


def test_gloss_excludes_labels_numbers_and_examples():
    assert split_definition("<1>((名))〔医〕熱が出ること。「―が続く」", "ja") == ("熱が出ること。", "「―が続く」")


def test_description_with_other_inflections_finds_its_sense(workbench_directory, capsys):
    main(["search", "水から出て陸に行った", "--top", "3"])
    rows = read_rows(capsys)
    assert (len(rows), rows[0][1:3]) == (3, ["101-0-0-1-1", SPELLINGS])
    assert [float(row[0]) for row in rows] == sorted((float(row[0]) for row in rows), reverse=True)


def test_headword_gives_its_own_senses_first(workbench_directory):
    assert {match.sense_id[:3] for match in gogi.load_searcher().search("あがる", 3)} == {"101"}


def test_neighbors_exclude_the_sense_and_start_with_its_paraphrase(workbench_directory, capsys):
    main(["search", "--like", "101-0-0-2-0"])
    sense_ids = [row[1] for row in read_rows(capsys)]
    assert (sense_ids[0], "101-0-0-2-0" in sense_ids) == ("paraphrase-1", False)
    with pytest.raises(SystemExit, match="no sense 'absent'"):
        main(["search", "--like", "absent"])


def test_file_gives_line_numbers_and_reports_an_unknown_description(workbench_directory, write, capsys):
    path = write("説明\n水から出て陸に行った\nqqq\n", "descriptions.csv", "cp932")
    main(["search", "--file", str(path), "--top", "1", "--output", "matches.xlsx"])
    assert pd.read_excel("matches.xlsx", engine="calamine")[["line", "sense_id"]].to_numpy().tolist() == [
        [2, "101-0-0-1-1"]
    ]
    assert "description on line 3" in capsys.readouterr().err


def test_missing_index_names_the_fix(tmp_path):
    with pytest.raises(SystemExit, match="gogi run"):
        main(["search", "水", "--results", str(tmp_path)])
