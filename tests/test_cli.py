import os
import subprocess
import sys

import pytest
from examples import ENTRY, SAMPLE

from gogi.cli import app, main

IDS = ["7001-0-0-1-0", "7001-0-0-2-0", "7001-0-0-2-1", "7001-0-0-2-2"]
CLEANED = {
    "B12": [
        "折って小さくする。「布団（ふとん）を畳む」。「たとむ」とも言った。",
        "〔商〕続けてきた事をやめる。",
        "（店などを）閉じる。「店を畳む」",
        "心にしまう。派生｜たたみ",
    ],
    "B1s34": ["折って小さくする。「布団をたたむ」", "続けてきた事をやめる。", "閉じる。「店をたたむ」", "心にしまう。"],
    "B12345": ["折って小さくする。", "〔商〕続けてきた事をやめる。", "閉じる。", "心にしまう。"],
}


@pytest.fixture
def run_clean(write, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, file=None):
        main(["clean", file or str(write(ENTRY)), "--format", "iwanami", *arguments])
        return capsys.readouterr().out.splitlines()

    return run_command


@pytest.mark.parametrize("setting", CLEANED)
def test_clean_prints_the_worked_example(run_clean, setting):
    assert run_clean("--setting", setting) == list(map("\t".join, zip(IDS, CLEANED[setting], strict=True)))


def test_clean_prints_edges(run_clean):
    assert run_clean("--setting", "B", "--edges") == ["7001-0-0-2-1\t7001-0-0-2-0", "7001-0-0-2-2\t7001-0-0-2-0"]


def test_edits_replace_the_setting_and_the_diff_shows_only_changes(run_clean):
    assert run_clean("--setting", "B12345", "--edits", "strip_categories,drop_label_only", "--diff") == [
        "- 7001-0-0-0-0\t((五他))",
        "- 7001-0-0-2-0\t<2>〔商〕続けてきた事をやめる。",
        "+ 7001-0-0-2-0\t<2>続けてきた事をやめる。",
    ]


def test_clean_defaults_to_the_dictionary_of_the_config(write, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table = "sense_id,headword,gloss,parent_id\n1,bank,a slope (of earth),\n"
    write(table, "senses.csv")
    write(table.replace("slope", "mound"), "other.csv")
    write("dictionary: {format: table, path: senses.csv, language: en, columns: {definition: gloss}}", "config.yaml")
    for arguments in ([], ["other.csv"], ["--language", "ja"]):
        main(["clean", *arguments])
    assert capsys.readouterr().out == "1\ta slope （of earth）\n1\ta mound （of earth）\n1\ta slope (of earth)\n"


def test_clean_asks_for_the_format_of_a_file_without_a_config(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="Pass --format"):
        main(["clean", str(write(ENTRY))])


def test_check_reports_triples_shared_between_partitions(write, tmp_path):
    triples = [f"entity {index}\tisa\tentity {index // 2}\n" for index in range(1, 21)]
    for name, rows in {"train": triples[:16], "valid": triples[16:18], "test": triples[14:16] + triples[18:]}.items():
        write("".join(rows), f"graph/{name}.txt")
    write("{dictionary: {format: table, path: graph}, cleaning: {run: [A]}, similarity: {datasets: []}}", "config.yaml")
    command = [sys.executable, "-c", "from gogi.cli import app, main; main()", "run", "check", "--cores", "1"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "2 test triples that are also in train" in result.stderr
    assert result.returncode == 0


def test_config_in_the_working_directory_adds_settings(run_clean, write):
    write("cleaning: {settings: {custom: {base: B12345, edits: [strip_categories]}}}", "config.yaml")
    assert run_clean("--setting", "custom")[1] == "7001-0-0-2-0\t続けてきた事をやめる。"


@pytest.mark.parametrize(
    ("arguments", "file", "message"),
    [
        (["--setting", "B21"], None, "`B21`"),
        (["--edits", "strip_note"], None, "Did you mean `strip_notes`"),
        ([], "absent.txt", "absent.txt: "),
    ],
)
def test_user_error_exits_with_one_line(run_clean, arguments, file, message):
    with pytest.raises(SystemExit, match=f"^gogi: error: .*{message}"):
        run_clean(*arguments, file=file)


@pytest.mark.parametrize("command", app._COMMANDS)
def test_help_has_an_example(command, capsys):
    main([command, "-h"])
    assert f"gogi {command}" in capsys.readouterr().out.partition("Example:")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["clean", "--format", "pdf"], "'pdf' is not one of wordnet, iwanami"),
        (["clean", "--language", "French"], "'French' is not a code"),
        (["clean", "--diff", "--edges"], "mutually exclusive"),
        (["init", "--preset", "absent"], "'absent' is not one of"),
        (["search"], "exactly one of DESCRIPTION, --like and --file"),
        (["similar", "word"], "either two words or --file"),
        (["place"], "exactly one of DEFINITION and --file"),
        (["place", "text", "--file", "new.txt"], "exactly one of DEFINITION and --file"),
    ],
)
def test_usage_error_exits_with_status_2(arguments, message, capsys):
    with pytest.raises(SystemExit, match=r"^2$"):
        main(arguments)
    assert message in capsys.readouterr().err


def test_run_passes_every_argument_to_snakemake(monkeypatch):
    commands, arguments = [], ["-n", "--help", "--version", "-c1", "--config", "a=b", "--", "check"]
    monkeypatch.setattr(os, "execv", lambda _, command: commands.append(command))
    main(["run", *arguments])
    main(["run"])
    assert [command[6:] for command in commands] == [arguments, ["--cores", "all"]]


def test_closed_pipe_is_a_success(tmp_path):
    read_end, write_end = os.pipe()
    os.close(read_end)
    command = [sys.executable, "-c", "from gogi.cli import app, main; main()", "clean", SAMPLE, "--format", "iwanami"]
    result = subprocess.run(command, cwd=tmp_path, stdout=write_end, stderr=subprocess.PIPE, check=False)
    os.close(write_end)
    assert (result.returncode, result.stderr) == (0, b"")


def test_cli_imports_no_slow_library():
    code = "import sys, gogi.cli; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"rich", "pydantic", "numpy", "snakemake", "typer"} & set(modules) == {"typer"}


def test_home_that_is_not_a_directory_gets_a_message(tmp_path, write):
    environment = os.environ | {"HOME": str(write("", "home")), "XDG_CACHE_HOME": ""}
    command = [sys.executable, "-c", "from gogi.cli import main; main()", "run", "-n"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.stderr.endswith("Set HOME or XDG_CACHE_HOME to a writable directory.\n")
    assert "Traceback" not in result.stderr
