"""The leak check and the lookup of edits, in the workflow and in a copied model directory."""

import shutil

import pytest
from examples import SAMPLE
from runs import QUICK, merge_configs, run_snakemake

import gogi
from gogi.cli import main
from gogi.dictionary.tables import read_senses
from gogi.io.formats import read_columns

EDITS = f"""
import gogi

DICTIONARY = gogi.read_dictionary({str(SAMPLE)!r}, "iwanami")
TEXTS = {{sense.sense_id: sense.definition for sense in DICTIONARY.senses}}
PARENT_IDS = dict(DICTIONARY.edges)

def append_parent(sense):
    return TEXTS[sense.sense_id] + TEXTS.get(PARENT_IDS.get(sense.sense_id), "")

def reread_definition(sense, lookup):
    return lookup.get(sense.sense_id, sense).definition
"""


def test_edit_that_appends_the_parent_from_the_source_file_is_reported(tmp_path, write):
    write(EDITS, "edits.py")
    names = ["append_parent", "reread_definition"]
    cleaning = {
        "run": ["A", *names],
        "settings": {name: {"base": "A", "edits": [name]} for name in names},
        "edits": {name: {"file": "edits.py", "reads": [str(SAMPLE)]} for name in names},
    }
    tables = [f"results/cleaned/{name}/leaks.parquet" for name in names]
    wsd_senses = "results/wsd/settings/reread_definition/senses.parquet"
    run = run_snakemake(tmp_path, *tables, wsd_senses, config={"cleaning": cleaning, "tokenizer": QUICK["tokenizer"]})
    assert run.status == 0, run.output
    edits, reasons = read_columns(tmp_path / tables[0])
    assert edits == ["append_parent"] * 3
    assert reasons[0].startswith("adds text that identifies the parent")
    assert reasons[1] == "fails on a new sense (KeyError: '')"
    assert reasons[2].startswith("restores the example")
    assert read_columns(tmp_path / tables[1]) == [[], []]
    reduced_texts = read_columns(tmp_path / "results/wsd/senses.parquet", "definition")
    assert read_columns(tmp_path / wsd_senses, "definition") == reduced_texts


def test_copied_model_resolves_references_to_unsampled_senses(tmp_path, capsys):
    overrides = {
        "dictionary": {"headwords": 40},
        "cleaning": {"run": ["resolved"], "settings": {"resolved": {"base": "A", "edits": ["resolve_references"]}}},
        "placement": {"folds": 2},
    }
    run = run_snakemake(tmp_path, "results/model/model.json", config=merge_configs(QUICK, overrides))
    assert run.status == 0, run.output
    whole_dictionary = gogi.clean(gogi.read_dictionary(SAMPLE, "iwanami"), edits=["resolve_references"])
    expected_texts = {sense.sense_id: sense.definition for sense in whole_dictionary.senses}
    cleaned_texts = dict(zip(*read_columns(tmp_path / "results/cleaned/resolved/senses.parquet"), strict=True))
    assert cleaned_texts.items() < expected_texts.items()

    unsampled_senses = read_senses(tmp_path / "results/dictionary/unsampled.parquet")
    target = next(sense for sense in unsampled_senses if sense.sense_id == "107-0-0-0-0")
    reference = f"「{target.headword}」に同じ。"
    gloss = "岩が割れてできた、砂より大きい硬いかたまり。"
    directory = shutil.copytree(tmp_path / "results/model", tmp_path / "copy")
    shutil.rmtree(tmp_path / "results")
    vectors = gogi.load_model(directory).encode([reference, gloss, "「無い語」に同じ。"])
    assert vectors[0].tolist() == pytest.approx(vectors[1].tolist(), abs=1e-5) != vectors[2].tolist()
    outputs = []
    for definition in (reference, gloss):
        main(["place", definition, "--model", str(directory)])
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1] != ""

    (directory / "lookup.parquet").unlink()
    with pytest.raises(gogi.GogiError, match=r"lookup\.parquet: this file is missing"):
        gogi.load_model(directory)
