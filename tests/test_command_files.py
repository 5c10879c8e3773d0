"""The files that commands read and write: protected paths, pipes, links, and the text that they show."""

import io
import json
import os
import shutil
import stat
import subprocess
import sys
import threading
import unicodedata

import pandas as pd
import pytest
from examples import SAMPLE
from runs import run_snakemake
from workbench_data import CONFIG

import gogi
from gogi.cli import main

pytestmark = pytest.mark.xdist_group("workbench")
COMMANDS = [["search", "水"], ["place", "水が出る。"], ["disambiguate", "水が出る"], ["audit"], ["decisions"]]


def read_output(capsys, *arguments):
    main(arguments)
    return capsys.readouterr().out


def test_no_output_replaces_an_input_a_config_the_decisions_or_a_result(workbench_directory, write):
    gogi.load_review().record_decision(gogi.audit_dictionary()[0], "accepted")
    shutil.copy("decisions.json", "earlier.txt")
    (workbench_directory / "link.csv").symlink_to("dictionary.csv")
    os.link("dictionary.csv", "hard.csv")
    write("corpus: {path: next.txt}", "copy/config.yaml")
    write("text", "copy/next.txt")
    names = ["dictionary.csv", "link.csv", "hard.csv", "next.txt", "config.yaml", "custom.yaml", "decisions.json"]
    names += ["earlier.txt", "results/tables/audit.parquet", "results/summary.txt", "results/model/senses.parquet"]
    for name in names:
        content = (workbench_directory / name).read_bytes()
        for command in [*COMMANDS, ["similar", "水", "川"]]:
            with pytest.raises(SystemExit, match=f"{name}: this file is .*no output replaces"):
                main([*command, "--output", name])
        assert (workbench_directory / name).read_bytes() == content
    with pytest.raises(SystemExit, match="this is a directory"):
        main(["search", "水", "--output", "."])


def test_another_runs_input_is_protected_too(workbench_directory, workbench_run):
    with pytest.raises(SystemExit, match="an input of the run"):
        main(["search", "水", "--output", "dictionary.csv", "--results", str(workbench_run / "results")])


def test_output_retains_a_link_and_a_mode_and_writes_numbers_as_numbers(workbench_directory, write):
    (target := write("earlier", "elsewhere/matches.csv")).chmod(0o600)
    (link := workbench_directory / "matches.csv").symlink_to(target)
    main(["search", "水", "--output", "matches.csv"])
    assert (link.is_symlink(), stat.S_IMODE(target.stat().st_mode)) == (True, 0o600)
    assert pd.read_csv(target)["score"].dtype == float


def test_missing_decisions_file_is_an_error(workbench_directory):
    for command in (["correct", "output.csv"], ["decisions"]):
        with pytest.raises(SystemExit, match=r"misspelled\.json: there is no such file"):
            main([*command, "--decisions", "misspelled.json"])
    assert not (workbench_directory / "output.csv").exists()


@pytest.mark.parametrize("command", ["search", "place", "disambiguate"])
def test_pipe_and_standard_input_give_every_line(workbench_directory, write, capsys, monkeypatch, command):
    content = ("気温が上がる。\n" + (" " * 999 + "\n") * 1200 + "山に上がる。\n").encode("cp932")  # over a megabyte
    expected = read_output(capsys, command, "--file", str(write(content, "lines.txt")))
    assert {line.partition("\t")[0] for line in expected.splitlines()} == {"1", "1202"}
    os.mkfifo(pipe := workbench_directory / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    assert read_output(capsys, command, "--file", "pipe") == expected
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read_output(capsys, command, "--file", "-") == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("A title\nsentence,word\n山に上がる,上がる\n", "3\t上がる\t"),
        ('<corpus><sentence>山に<instance id="t0" lemma="上がる">上がる</instance></sentence></corpus>', "t0 101-"),
    ],
)
def test_format_of_standard_input_follows_from_its_content(workbench_directory, capsys, monkeypatch, content, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert read_output(capsys, "disambiguate", "--file", "-").startswith(expected)


def test_offsets_are_in_the_callers_decomposed_string(workbench_directory):
    sentence = unicodedata.normalize("NFD", "ドアが開いて気温が上がる")
    (word,) = gogi.load_disambiguator().disambiguate(sentence, "上がる")
    assert (word.word, word.start, word.end) == (sentence[-4:], len(sentence) - 4, len(sentence))


def test_sense_that_is_only_a_label_is_never_an_answer(workbench_directory):
    dictionary = gogi.read_dictionary(SAMPLE, "iwanami")
    defined_ids = {sense.sense_id for sense in gogi.clean(dictionary, "B").senses}
    label_ids = {sense.sense_id for sense in dictionary.senses} - defined_ids
    words = gogi.load_disambiguator().disambiguate_file(SAMPLE.with_name("corpus.txt"), top=100)
    answer_ids = {sense.sense_id for word in words for sense in word.senses}
    assert (bool(label_ids), len(answer_ids) > 100, answer_ids & label_ids) == (True, True, set())


def test_every_command_shows_the_sources_text(workbench_directory, capsys):
    senses = gogi.read_dictionary("dictionary.csv", "table").senses
    texts = {sense.sense_id: sense.source.text for sense in senses}
    results = [
        *gogi.load_searcher().search("半角の括弧"),
        *gogi.load_model().place(["罠\t半角の括弧を持つ罠。"], top=200)[0],
        *gogi.load_disambiguator().disambiguate("罠にかかる", "罠")[0].senses,
    ]
    assert [item.definition for item in results] == [texts[item.sense_id] for item in results]
    assert [item.definition for item in results].count("半角の(括弧)と～を持つ\n罠。") == 3
    assert "\t半角の(括弧)と～を持つ 罠。\n" in read_output(capsys, "search", "半角の括弧")


def test_value_that_is_not_text_gets_a_message(workbench_directory):
    argument = os.fsdecode("水".encode("cp932"))
    for command in (["search"], ["place"], ["disambiguate"], ["search", "--like"], ["place", "水", "--headword"]):
        with pytest.raises(SystemExit, match="Pass it in UTF-8"):
            main([*command, argument])
    for answer_query in (gogi.load_searcher().search, gogi.load_disambiguator().disambiguate):
        with pytest.raises(gogi.GogiError, match="must be text, not nan"):
            answer_query(float("nan"))
    with pytest.raises(gogi.GogiError, match="a definition must be text, not nan"):
        gogi.load_model(configs="custom.yaml").place(pd.Series(["水", float("nan")]))


def test_audit_needs_no_writable_results_and_a_model_no_project(workbench_directory, write, capsys, monkeypatch):
    expected = read_output(capsys, "audit")
    (workbench_directory / "results/tables/audit.parquet").unlink()

    def refuse_write(*_, **__):
        raise PermissionError(13, "Permission denied")  # as root, no mode would do this

    monkeypatch.setattr("gogi.inference.audit.write_table", refuse_write)
    assert read_output(capsys, "audit") == expected
    write("learning_rate: 3\n", "other/config.yaml")
    monkeypatch.chdir(workbench_directory.parent / "other")
    assert read_output(capsys, "place", "水が出る。", "--model", "../copy/results/model").count("\n") == 5
    assert read_output(capsys, "disambiguate", "山", "--model", "../copy/results/wsd/model").count("\n") == 1


def test_threads_of_a_command_do_not_spin(workbench_directory):
    program = "from gogi.cli import main; main(['runs']); import sklearn.ensemble"
    environment = os.environ | {"OMP_DISPLAY_ENV": "verbose"}
    result = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert "GOMP_SPINCOUNT = '0'" in result.stderr


def test_damaged_and_deleted_results_are_restored_from_the_cache(workbench_directory):
    results = workbench_directory / "results"
    names = [
        "model/model.safetensors",
        "search/index.safetensors",
        "model/senses.parquet",
        "wsd/model/model.safetensors",
    ]
    expected = [(results / name).read_bytes() for name in names]
    for name in names[:2]:
        status = (results / name).stat()
        with (results / name).open("r+b") as file:
            file.seek(status.st_size // 2)
            file.write(b"\1" * 4096)
        os.utime(results / name, ns=(status.st_atime_ns, status.st_mtime_ns))
    for name in names[2:]:
        (results / name).unlink()
    run = run_snakemake(workbench_directory, config=CONFIG)
    assert (run.status, run.list_computed_jobs()) == (0, []), run.output
    assert [(results / name).read_bytes() for name in names] == expected
    assert (results / "outdated/1" / names[0]).is_file()

    jobs = json.loads((results / "manifest.json").read_text("utf-8"))["jobs"]
    files = {str(path.relative_to(results)) for path in results.glob("**/model/**/*.*") if "outdated" not in path.parts}
    assert files <= {path for job in jobs for path in job["outputs"]}
