"""`gogi disambiguate` and its Python counterpart."""

import itertools
import json
import shutil

import openpyxl
import pandas as pd
import pytest
from wsd_data import build_sense, build_senses, run_task, write_annotated_corpus

import gogi
from gogi.cli import main

FORMULA = "=1+1 \x01, hay"
ENGLISH = {"take off": "v.", "take": "v.", "ice cream": "n.", "mouse": "n.", "stop": "v.", "try": "v.", "in": "n."}
JAPANESE = [
    ("1", "上がる", "温度や値段が高くなる。「気温が上がる」"),
    ("2", "上がる", "雨がやむ。「雨が上がる」"),
    ("3", "勉強する", "学ぶ。"),
    ("4", "手を焼く", "困る。"),
    ("5", "手", "腕の先。"),
    ("6", "高い", "上にある。"),
]


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    senses = [build_sense(word, word, f"(({label})) text.") for word, label in ENGLISH.items()]
    senses += [build_sense("formula", "zormula", FORMULA), build_sense("stop noun", "stop", "((n.)) text.")]
    run_task(directory := tmp_path_factory.mktemp("english"), [*build_senses(), *senses])
    model_directory = shutil.move(directory / "model", tmp_path_factory.mktemp("copy"))
    shutil.rmtree(directory)  # the model stands alone
    return model_directory


@pytest.fixture(scope="module")
def japanese(tmp_path_factory):
    run_task(directory := tmp_path_factory.mktemp("japanese"), [build_sense(*row, "ja") for row in JAPANESE])
    return gogi.load_disambiguator(directory / "model")


@pytest.fixture
def run_command(english, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_disambiguate(*arguments):
        main(["disambiguate", *map(str, arguments), "--model", str(english)])
        output = capsys.readouterr()
        return [line.split("\t") for line in output.out.splitlines()], output.err

    return run_disambiguate


@pytest.mark.parametrize("word", ["zabak", "Zabaks", "zabaked"])
def test_word_is_ranked_by_its_lemma_or_any_form(run_command, word):
    rows, _ = run_command("Zabaks need a violin.", "--word", word)
    assert rows[0][1:3] == ["zabak music", "zabak"]
    assert len(rows) == 3
    assert sum(float(row[0]) for row in rows) == pytest.approx(1, abs=0.002)


def test_every_content_word_is_found_with_inflections_and_multiword_lemmas(english):
    sentence = "We stopped in time, tried ice creams, and the mice took off at the stop."
    words = gogi.load_disambiguator(english).disambiguate(sentence)
    assert [(sentence[word.start : word.end], word.senses[0].sense_id) for word in words] == [
        ("stopped", "stop"),
        ("tried", "try"),
        ("ice creams", "ice cream"),
        ("mice", "mouse"),
        ("took off", "take off"),
        ("stop", "stop noun"),
    ]


def test_japanese_words_are_found_with_inflections_and_multiword_lemmas(japanese):
    words = japanese.disambiguate("勉強していたら雨が上がったが、手を焼いた。高かった。")
    expected = [("勉強", "3"), ("上がっ", "2"), ("手を焼い", "4"), ("高かっ", "6")]
    assert [(word.word, word.senses[0].sense_id) for word in words] == expected


@pytest.mark.parametrize("word", ["上がる", "上がった"])
def test_example_of_the_dictionary_gets_its_own_sense(japanese, word):
    assert japanese.disambiguate("昨日は気温が上がった", word)[0].senses[0].sense_id == "1"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a goat", "--word", "zabak"], "the sentence has no form of 'zabak'"),
        (["a goat", "--word", "goat"], "the dictionary has no word 'goat'"),
        ([" "], "SENTENCE is blank"),
        (["a " * 10_001], "over 20,000 characters"),
        (["--file", "absent.txt"], "absent.txt: can't read this file"),
    ],
)
def test_bad_input_gets_a_message(run_command, arguments, message):
    with pytest.raises(SystemExit, match=message):
        run_command(*arguments)


def test_text_file_gives_line_numbers_and_a_count_of_lines_without_the_word(run_command, write):
    rows, notice = run_command("--file", write("goat zabak\n\nno word\nzabak tide\n"), "--word", "zabak", "--top", 1)
    assert [(row[0], row[2]) for row in rows] == [("1", "zabak farm"), ("4", "zabak sea")]
    assert "1 of 3 words have no answer" in notice
    assert "zabak in line 3" in notice


def test_table_names_a_word_in_each_row(run_command, write):
    table = write("Word;Sentence\r\nzabek;zabak zabek, goat\r\n;mice\r\n", "a.csv", "utf-8-sig")
    rows, _ = run_command("--file", table)
    assert [(row[0], row[1], row[3]) for row in rows] == [("2", "zabek", "zabek farm"), ("3", "mice", "mouse")]


def test_xml_file_gives_a_key_file(run_command, tmp_path):
    rows = [("goat", "zabak", "hay", ""), ("a", "absent", "b", ""), ("tide", "zabek", "", "")]
    _, notice = run_command("--file", write_annotated_corpus(tmp_path / "a.data.xml", rows), "--output", "a.key")
    assert (tmp_path / "a.key").read_text() == "d0.s0 zabak_farm\nd2.s2 zabek_sea\n"
    assert "absent in d1.s1" in notice


def test_output_files_keep_a_formula_as_text(run_command, tmp_path):
    for name in ("a.csv", "a.xlsx", "a.parquet", "a.jsonl"):
        assert run_command("a zormula", "--output", name)[0] == []
    expected = {"word": "zormula", "score": 1, "sense_id": "formula", "headword": "zormula", "definition": FORMULA}
    assert pd.read_parquet(tmp_path / "a.parquet").to_dict("records") == [expected]
    assert json.loads((tmp_path / "a.jsonl").read_text()) == expected
    assert pd.read_csv(tmp_path / "a.csv")["definition"].tolist() == [f"'{FORMULA}"]
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx").active["E2"]
    assert (cell.value, cell.data_type) == (FORMULA.replace("\x01", "_x0001_"), "s")


def test_failure_leaves_the_input_and_an_earlier_output_unchanged(run_command, write):
    source, output = write("<corpus><sentence>", "a.xml"), write("earlier", "a.key")
    for path in (output, source):
        with pytest.raises(SystemExit):
            run_command("--file", source, "--output", path)
    assert (source.read_text(), output.read_text()) == ("<corpus><sentence>", "earlier")


def test_sentences_are_consumed_lazily(english):
    words = gogi.load_disambiguator(english).disambiguate_sentences(itertools.cycle(["goat zabak", "tide zabak"]))
    actual = [(word.source, word.senses[0].sense_id) for word in itertools.islice(words, 2)]
    assert actual == [(0, "zabak farm"), (1, "zabak sea")]


def test_model_of_the_other_task_is_refused(english):
    with pytest.raises(gogi.GogiError, match="this model is for another task"):
        gogi.load_model(english)
