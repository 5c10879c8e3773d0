"""The inputs of `gogi place`, on a copy of a stored model that is set not to read headwords."""

import json
import shutil
import sys
import warnings
from pathlib import Path

import pandas as pd
import pytest

import gogi
from gogi.cli import main

STORED_MODEL = Path(__file__).with_name("stored") / "format-1" / "models" / "conve"
DEFINITION = "高い所へ移る, 上る。"


@pytest.fixture
def model_directory(tmp_path):
    directory = shutil.copytree(STORED_MODEL, tmp_path / "model")
    manifest = json.loads((directory / "model.json").read_text("utf-8"))
    (directory / "model.json").write_text(json.dumps(manifest | {"headwords_in_text": False}))
    return directory


@pytest.fixture
def run_place(model_directory, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        main(["place", *map(str, arguments), "--model", str(model_directory), "--top", "1"])
        return capsys.readouterr()

    return run_command


@pytest.mark.parametrize(
    ("name", "text", "line", "has_headword"),
    [
        ("new.csv", f'headword,definition\nあがる,"{DEFINITION}"\n', 2, True),
        ("new.txt", f"My words\nDefinition;Note;Headword\n{DEFINITION};x;あがる\n", 3, True),
        ("new.csv", f'definition\n"{DEFINITION}"\n', 2, False),
        ("new.csv", f'"{DEFINITION}"\n', 1, False),
        ("new.txt", f"\n{DEFINITION}\n", 2, False),
        ("new.txt", f"あがる\t{DEFINITION}\n", 1, True),
        ("new.txt", f"意味\t{DEFINITION}\n", 1, True),
        ("new.jsonl", f'{{"definition": "{DEFINITION}"}}\n', 1, False),
    ],
)
def test_file_gives_the_result_of_the_argument(run_place, write, name, text, line, has_headword):
    result = run_place("--file", write(text, name))
    assert result.out == f"{line}\t{run_place(DEFINITION).out}"
    assert result.err.count("gogi: notice: headwords") == has_headword


def test_workbook_uses_the_columns_of_the_config(run_place, write, tmp_path):
    write("dictionary: {format: table, columns: {definition: 説明}}", "config.yaml")
    pd.DataFrame({"説明": [DEFINITION]}).to_excel(tmp_path / "new.xlsx")
    assert run_place("--file", "new.xlsx").out == f"2\t{run_place(DEFINITION).out}"


def test_terminal_gets_a_table_of_the_piped_fields(run_place, monkeypatch):
    fields = run_place(DEFINITION).out.split()
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    header, _, *rows = run_place(DEFINITION).out.splitlines()
    assert header.split() == ["score", "sense_id", "headword", "definition"]
    assert "".join("".join(rows).split()) == "".join(fields)


def test_literal_quotes_do_not_join_lines(run_place, write):
    output = run_place("--file", write('"上る\nあがる\t移る\n12"\n')).out
    assert [line[0] for line in output.splitlines()] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("term,explanation\nあがる,上る。\n", "line 1: .*`definition`.* `term`, `explanation`"),
        ("headword,definition\nあがる,\n", "line 2: 'あがる' has no definition"),
        ("headword,definition\n", "no definition"),
    ],
)
def test_invalid_file_is_rejected(run_place, write, text, message):
    with pytest.raises(SystemExit, match=message):
        run_place("--file", write(text, "new.csv"))


def test_unused_headword_is_reported(run_place, model_directory):
    assert "hierarchy.headwords_in_text: false" in run_place(DEFINITION, "--headword", "あがる").err
    model = gogi.load_model(model_directory)
    with pytest.warns(UserWarning, match="headwords_in_text") as caught:
        model.place([f"あがる\t{DEFINITION}"])
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert len(model.place([DEFINITION], top=2)[0]) == 2
        assert len(gogi.load_model(STORED_MODEL).place([f"あがる\t{DEFINITION}"], top=2)[0]) == 2
