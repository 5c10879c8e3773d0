"""Files that earlier releases wrote still open. Those in stored/ must never be regenerated.

In format-1/, commit 82e2fa7 wrote `results/` and `models/` from the sample dictionary, and `expected.json` holds its
answers. `encoder/` is the randomly initialised transformer of two of the models. Its config asks for CLS pooling
and a prompt, but they were trained with mean pooling and none.
Version 0.4.0 wrote `workbench/` from eight of its entries. Version 0.6.0 wrote format-2/, which has only decisions.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from safetensors.numpy import load_file

import gogi
from gogi.cli import main
from gogi.embeddings.word_vectors import embed_texts
from gogi.io.formats import read_table
from gogi.models.encoders.base import create_text_encoder
from gogi.models.inputs import ModelData, ModelInputs
from gogi.models.storage import read_weights
from gogi.text.token_tables import read_token_lines

FORMAT_1 = Path(__file__).with_name("stored") / "format-1"
EXPECTED = json.loads((FORMAT_1 / "expected.json").read_text("utf-8"))


def test_format_1_encoder_weights_give_the_stored_vector():
    weights, config = read_weights(FORMAT_1 / "model.safetensors")
    word_vectors = gogi.load_vectors(FORMAT_1 / "vectors.safetensors")
    lines = [line.split() for line in read_token_lines(FORMAT_1 / "tokens.parquet").values()]
    inputs = ModelInputs(lines, embed_texts(lines, word_vectors, subwords=True, standardise=True), None)
    encoder = create_text_encoder(ModelData(None, word_vectors, None, None), config.conve.dimensions, config.encoder)
    encoder.load_state_dict({name: weights[f"encoder.{name}"] for name in encoder.state_dict()})
    assert encoder.encode_texts(inputs)[3, :3].tolist() == pytest.approx([0.342184, 0.131272, 0.143923], abs=1e-5)


def test_format_1_ranks_have_the_stored_values():
    ranks = read_table(FORMAT_1 / "ranks.parquet")
    expected_ranks = np.array([11, 3, 11, 9, 10, 9, 2, 8])
    assert ranks["part"].tolist() == ["valid"] * 4 + ["test"] * 4
    assert ranks["head"].tolist() == ["s003", "s004", "s006", "s002", "s004", "s007", "s008", "s009"]
    assert ranks["answer"].tolist() == ["s006", "s002", "s003", "s004", "s008", "s009", "s004", "s007"]
    assert ranks["to_parent"].tolist() == [False, True, True, False, False, False, True, True]
    assert (ranks["better"] + ranks["tied"]).tolist() == expected_ranks.tolist()
    assert ranks["reciprocal_rank"].tolist() == pytest.approx(1 / expected_ranks)
    assert ranks["hits10"].tolist() == (expected_ranks <= 10).tolist()


def test_load_vectors_opens_format_1_word_vectors():
    vectors = gogi.load_vectors(str(FORMAT_1 / "results/vectors/fasttext.safetensors"))
    arrays = load_file(FORMAT_1 / "results/vectors/fasttext.safetensors")
    assert vectors.words == arrays["words"].tobytes().decode().split("\n")
    np.testing.assert_array_equal(vectors.get_vector(vectors.words[7]), arrays["matrix"][7])
    assert vectors.get_vector("未知の語").shape == vectors.matrix.shape[1:]


@pytest.mark.parametrize("name", ["model.safetensors", "ranks.parquet", "absent.safetensors", "dual"])
def test_load_vectors_rejects_other_paths(name):
    with pytest.raises(gogi.GogiError, match=f"{name}: there are no word vectors"):
        gogi.load_vectors(FORMAT_1 / name)


def test_format_1_dual_model_gives_the_stored_parents():
    (parents,) = gogi.load_model(FORMAT_1 / "dual").place(["あがる\t<1>高い所へ移る。「山に―」"], top=3)
    expected = {"101-0-0-0-0": 0.1072, "102-0-0-0-0": 0.105, "104-0-0-1-2": 0.0784}
    assert {parent.sense_id: parent.score for parent in parents} == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("directory", EXPECTED["models"])
def test_stored_model_gives_stored_vectors_and_parents(directory, monkeypatch):
    monkeypatch.chdir(FORMAT_1)  # the models name their transformer by the relative path `encoder`
    tolerance = 0.03 if "transformer" in directory else 1e-4  # it ran in bfloat16, which not every CPU has
    model, expected = gogi.load_model(directory), EXPECTED["models"][directory]
    np.testing.assert_allclose(model.encode(EXPECTED["definitions"]), expected["vectors"], atol=tolerance)
    for parents, expected_scores in zip(model.place(EXPECTED["definitions"], 999), expected["parents"], strict=True):
        scores = {parent.sense_id: parent.score for parent in parents if parent.sense_id in expected_scores}
        assert scores == pytest.approx(expected_scores, rel=2 * tolerance, abs=1e-5)
        assert parents[0].score == pytest.approx(max(expected_scores.values()), rel=2 * tolerance, abs=1e-5)


@pytest.mark.parametrize("path", EXPECTED["tables"])
@pytest.mark.parametrize("read", [pd.read_parquet, read_table])
def test_stored_table_has_stored_values(path, read):
    table, expected = read(FORMAT_1 / path), EXPECTED["tables"][path]
    assert len(table) == expected["row_count"]
    assert json.loads(table.iloc[-1].to_json(double_precision=6)) == expected["last_row"]
    assert table.select_dtypes("number").sum().to_dict() == pytest.approx(expected["sums"], abs=1e-5)


def test_similar_answers_from_stored_results(capsys):
    main(["similar", "落ちた", "流れた", "--results", str(FORMAT_1 / "results")])
    assert capsys.readouterr().out == EXPECTED["similar"]


def test_export_reproduces_stored_embeddings(tmp_path):
    main(["export", str(tmp_path), "--results", str(FORMAT_1 / "results")])
    exported, stored = (
        KeyedVectors.load_word2vec_format(str(directory / "senses.bin"), binary=True)
        for directory in (tmp_path, FORMAT_1 / "results/embeddings")
    )
    assert exported.index_to_key == stored.index_to_key
    np.testing.assert_allclose(exported.vectors, stored.vectors, atol=1e-4)


def test_model_with_a_python_edit_accepts_the_code_it_was_trained_with(tmp_path, write):
    """The digest is the one that commit 82e2fa7 stores for these three files."""
    code = write("import re, helper\ndef mine(s): return s.definition\n", "edits.py")
    write("X=1\n", "helper.py")
    edit = {"file": str(code), "reads": [str(write("hi\n", "data.txt"))]}
    config = write(json.dumps({"cleaning": {"edits": {"mine": edit}}}), "config.yaml")
    directory = shutil.copytree(FORMAT_1 / "models/conve", tmp_path / "conve")
    manifest = json.loads((directory / "model.json").read_text("utf-8"))
    manifest["edits"]["mine"], manifest["python_edits"]["mine"] = edit, "3f36a6a49f9bd8328d2e4692"
    (directory / "model.json").write_text(json.dumps(manifest))
    vectors = gogi.load_model(directory, configs=[config]).encode(EXPECTED["definitions"])
    np.testing.assert_allclose(vectors, EXPECTED["models"]["models/conve"]["vectors"], atol=1e-4)


def test_stored_reranker_wsd_model_and_search_index_give_the_stored_answers():
    directory = FORMAT_1 / "workbench"
    answers = {
        "place": gogi.load_model(directory / "model").place(["あがる\t<4>評判が高くなる。"], top=3)[0],
        "disambiguate": gogi.load_disambiguator(directory / "wsd/model")
        .disambiguate("二階に上がる", "上がる", 3)[0]
        .senses,
        "search": gogi.load_searcher(directory).search("水から陸に出る", top=3),
    }
    for name, expected in json.loads((directory / "expected.json").read_text()).items():
        assert {sense.sense_id: sense.score for sense in answers[name]} == pytest.approx(expected, abs=1e-3)
