"""What the target `check` prints and stores."""

import csv

import pandas as pd
import yaml
from examples import ROOT
from runs import QUICK, merge_configs, run_snakemake

import gogi
from gogi.dictionary.model import Conventions, Sense, UnreadItem
from gogi.dictionary.unread import find_unclosed_brackets, read_unread_items, write_unread_items
from gogi.report.unread import format_unread_items

SAMPLE_TEXT = (ROOT / "resources/sample/dictionary.txt").read_text("utf-8")
CONFIG = merge_configs(
    QUICK, {"dictionary": {"path": "dictionary.txt"}, "cleaning": {"run": ["A"]}, "similarity": {"datasets": []}}
)


def build_entries(ending, count):
    return "".join(f"Headword ご\n{9000 + index}-0-0-0-0 語{index}の意味。{ending}\n" for index in range(count))


def test_each_unclosed_bracket_is_located():
    sense = Sense("1", "語", "", (), "((名))「例（注」と《文", Conventions())
    assert [item.text for item in find_unclosed_brackets([sense])] == ["（注」と《文", "《文"]


def test_reader_locates_unread_lines_and_excluded_items(write):
    path = write("A preface\n\nFold \\Fold\\, n.\n   A pen.\n\n   Note: Two kinds:\n         1. the first\n")
    dictionary = gogi.read_dictionary(path, "gcide")
    assert [item[1:] for item in dictionary.unread_items] == [
        (str(path), 1, "", "A preface"),
        (str(path), 7, "", "1. the first"),
    ]
    assert (dictionary.unread_lines, list(dictionary.left_out.values())) == (1, [1])


def test_unread_text_is_neither_a_formula_nor_a_terminal_command(tmp_path):
    items = [UnreadItem("unread line", "a.txt", 3, "", "=1+1\x1b[2J"), UnreadItem("empty entries", "b.xml")]
    write_unread_items(path := tmp_path / "unread.csv", items)
    assert "'=1+1" in path.read_text("utf-8")
    assert read_unread_items(path) == items
    assert format_unread_items(items, path).splitlines()[:2] == ["Unread lines, such as:", "  a.txt:3: =1+1 [2J"]


def test_check_shows_examples_of_unread_input_and_lists_all(tmp_path, write):
    titles = "".join(f"題名{number}\n" for number in range(1, 10))
    write(titles + SAMPLE_TEXT + "Headword ご\n999-0-0-0-0 閉じない（括弧\n")
    output = run_snakemake(tmp_path, "check", config=CONFIG).output
    assert "Unread lines: 9. Unclosed brackets: 1." in output
    assert "dictionary.txt:4: 題名4\n" in output
    assert "sense 999-0-0-0-0: （括弧\n" in output
    assert "All are listed in results/dictionary/unread.csv." in output
    with (tmp_path / "results/dictionary/unread.csv").open(encoding="utf-8-sig") as file:
        assert [row["line"] for row in csv.DictReader(file)] == [*"123456789", ""]


def test_printed_edit_works_as_pasted_and_a_full_run_keeps_the_table_current(tmp_path, write):
    def count_senses(prefix):
        table = gogi.load_results(tmp_path / "results").read_table("patterns")
        return table["senses"][table["pattern"].str.startswith(prefix)].tolist()

    write(SAMPLE_TEXT + build_entries("&nbsp;", 30))
    assert "find_patterns" not in run_snakemake(tmp_path, "-n", config=CONFIG).output
    output = run_snakemake(tmp_path, "check", config=CONFIG).output
    assert count_senses("&") == [30]

    pasted = yaml.safe_load(output[output.index("cleaning:") :].partition("\n\n")[0])
    write(SAMPLE_TEXT + build_entries("&nbsp;", 40))
    run = run_snakemake(tmp_path, config=merge_configs(CONFIG, pasted))
    assert run.status == 0, run.output
    cleaned = pd.read_parquet(tmp_path / "results/cleaned/without_patterns/senses.parquet")
    assert cleaned["definition"].iloc[-1] == "語39の意味。"
    assert count_senses("&") == [40]
    assert not (tmp_path / "results/outdated").exists()
