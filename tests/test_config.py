import re
import tomllib

import pytest
import yaml
from examples import ROOT

from gogi.cleaning.settings import resolve_edit_pipeline
from gogi.config.load import load_config
from gogi.config.model import Config
from gogi.errors import GogiError
from gogi.report.hierarchy.differences import list_changed_hyperparameters, list_data_differences
from gogi.report.hierarchy.published import match_published_rows


def test_config_yaml_states_every_default():
    config = Config.model_validate(yaml.safe_load((ROOT / "config.yaml").read_text("utf-8")))
    assert config == Config()
    explicit_values, all_values = config.model_dump(exclude_unset=True), config.model_dump()
    for section, key in (("similarity", "datasets"), ("similarity", "vectors"), ("wsd", "datasets")):
        all_values[section][key] = explicit_values[section][key]
    assert explicit_values == all_values


def test_the_conda_environment_has_the_pinned_version_of_each_library():
    pins = yaml.safe_load((ROOT / "envs" / "gogi.yaml").read_text())["dependencies"][-1]["pip"]
    assert set(pins) <= set((ROOT / "envs" / "requirements.txt").read_text().splitlines())
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [{re.split("[>=]", line)[0].lower() for line in lines} for lines in (dependencies, pins)]
    assert names[0] - names[1] == {"snakemake[reports]", "snakemake-executor-plugin-slurm", "fastapi", "uvicorn"}


def test_edit_pipeline_includes_the_edits_of_the_base():
    assert list(resolve_edit_pipeline("B1s34", Config().cleaning)) == [
        "drop_label_only",
        "strip_labels",
        "strip_categories",
        "strip_notes",
        "fill_reading",
        "strip_parentheses",
        "normalise_symbols",
    ]


def test_config_layers_are_merged_and_strings_are_coerced_to_numbers(write):
    first = write("# 設定\nhierarchy: {seeds: [1, 2], joint: {learning_rate: 1e-3}}\nvectors:\n", "a.yaml", "cp932")
    second = write("hierarchy: {seeds: [3, 3]}", "b.yaml")
    hierarchy = load_config([first, second], {"hierarchy": {"joint": {"epochs": "7"}}}).hierarchy
    assert (hierarchy.seeds, hierarchy.joint.learning_rate, hierarchy.joint.epochs) == ([3], 0.001, 7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hierarchy:\n  joint:\n    epoch: 3", "line 3: `hierarchy.joint.epoch`.*Did you mean `epochs`"),
        ("cleaning:\n  settings:\n    X: {edit: []}", "line 3: .*Did you mean `edits`"),
        ("cleaning:\n  run:\n    - A\n    - B21", "line 4: .*no setting `B21`"),
        ("cleaning:\n  settings:\n    X: {edits: [strip_note]}", "line 3: .*Did you mean `strip_notes`"),
        ("cleaning:\n  settings:\n    X: {base: Y}", "line 3: .*no setting `Y`"),
        ("cleaning:\n  settings:\n    A: {base: B}", "cycle .A → B → A"),
        ("cleaning:\n  settings:\n    ../x: {}", "line 3: .*is not a valid name"),
        ("cleaning: {run: []}", "line 1: .*at least 1"),
        ("device: gpu", "line 1: `device`.*'cuda'"),
        ("tokenizer: janome", "line 1: .*`key: value`"),
        ("device: cpu\ndevice: auto", "line 2: `device` is also on line 1"),
        ("a: [1\nb: 2", "line 2: invalid YAML"),
        ("- device", "key: value"),
        ("a: &a [*a]", "Shorten it"),
        ("corpus:\n  path: absent.txt", "line 2: `corpus.path`: there is no file .*absent.txt"),
        ("dictionary: {format: iwanami}", "iwanami requires a path"),
        ("similarity: {datasets: [simlex]}", "Did you mean `simlex999`"),
        ("similarity:\n  datasets:\n    - {name: a, pth: b}", "line 3: .*Did you mean `path`"),
        ("similarity: {datasets: [{name: a, path: absent.csv}]}", "no file or directory"),
        ("similarity: {vectors: [{name: glove, path: x}]}", "`glove` is already in use"),
        ("cleaning:\n  edits:\n    x: {pattern: '('}", "line 3: .*`replacement` is invalid"),
        ("cleaning: {edits: {x: {pattern: a, replacement: '\\2'}}}", "`replacement` is invalid"),
        ("cleaning: {edits: {x: {}}}", "either a `pattern` or a `file`"),
        ("cleaning: {edits: {x: {patern: a}}}", "Did you mean `pattern`"),
        ("dictionary: {path: absent}", "there is no directory .*absent"),
        ("dictionary: {format: gcide, path: absent}", "there is no file /.*absent"),
        ("dictionary: {format: table, path: absent}", "there is no file or directory .*absent"),
        ("dictionary: {language: en}\ntokenizer: {name: mecab}", "Use nltk"),
        ("dictionary: {language: French}", "not a language code"),
        ("dictionary: {language: fr}", "format: wn-lmf"),
    ],
)
def test_invalid_config_error_names_the_line_and_the_cause(write, text, message):
    with pytest.raises(GogiError, match=message):
        load_config([write(text, "custom.yaml")], workflow_root=ROOT)


def test_invalid_override_is_attributed_to_the_command_line():
    with pytest.raises(GogiError, match=r"^--config: `device`"):
        load_config([ROOT / "config.yaml"], {"device": "gpu"})


def test_dictionary_and_corpus_use_the_same_nltk_directory(nltk_data):
    for overrides in ({"nltk_data": nltk_data}, {"dictionary": {"path": nltk_data}}):
        config = load_config([], overrides, ROOT)
        assert config.nltk_data == config.dictionary.path == nltk_data


def test_the_paper_preset_differs_from_the_paper_only_in_its_data():
    config = load_config([ROOT / "presets" / "paper.yaml"])
    assert list_changed_hyperparameters(config) == []
    assert ("hierarchy.encoder.hidden", 128, 2048) in list_changed_hyperparameters(Config())
    assert all(fragment in " ".join(list_data_differences(config)) for fragment in ("no NEologd", "another dump"))


def test_published_rows_are_matched_by_edits_not_by_name():
    settings = {"B12": {"edits": ["strip_notes"]}, "custom": {"edits": ["drop_label_only"]}}
    cleaning = load_config([], {"cleaning": {"run": ["B12", "custom"], "settings": settings}}).cleaning
    assert {name: row.label for name, row in match_published_rows(cleaning).items()} == {"custom": "B"}
