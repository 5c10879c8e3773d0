"""Decisions on the audit, and the corrected dictionary."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from graphlib import TopologicalSorter

import pandas as pd
import pytest
from corrections import parse_source
from examples import ROOT

import gogi
from gogi.cli import main
from gogi.inference.audit import Finding
from gogi.review.session import ConflictError, get_finding_key

TABLE = """sense_id,headword,definition,parent_id
tool,tool,a thing for work,
food,food,a thing to eat,
saw,saw,=a tool that cuts,food
blade,blade,a saw's edge,saw
ripsaw,ripsaw,a tool that cuts,tool
tooth,tooth,a point of a ripsaw,ripsaw
"""
MOVE_SAW = Finding("misplaced", "saw", "tool", 0.9, "food")
MERGE_RIPSAW = Finding("duplicate", "ripsaw", "saw", 1, "")


@pytest.fixture
def review(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(TABLE, "source.csv")
    return parse_source(tmp_path, "source.csv", "table")


def test_corrected_table_has_the_accepted_changes_and_the_source_is_unchanged(review, tmp_path, capsys):
    review.record_decision(MOVE_SAW, "accepted")
    review.record_decision(MERGE_RIPSAW, "accepted")
    review.record_decision(Finding("misplaced", "blade", "food", 0.1, "saw"), "rejected")
    main(["correct", "corrected.xlsx"])
    assert "applied: 2" in capsys.readouterr().out
    corrected = gogi.read_dictionary("corrected.xlsx", "table", "en")
    assert sorted(corrected.edges) == [("blade", "saw"), ("saw", "tool"), ("tooth", "saw")]
    assert corrected.senses[2][:5] == ("saw", "saw", "", ("saw", "ripsaw"), "=a tool that cuts")
    assert len(corrected.senses) == 5
    with pytest.raises(SystemExit, match="this file exists"):
        main(["correct", "source.csv"])
    assert (tmp_path / "source.csv").read_text() == TABLE


def test_export_has_all_edges_of_a_sampled_dictionary(review, tmp_path):
    parse_source(tmp_path, "source.csv", "table", headwords=1)
    gogi.write_corrected_dictionary("all.csv")
    assert len(gogi.read_dictionary("all.csv", "table", "en").edges) == 4


def test_spreadsheet_lists_each_decision_with_its_text(review):
    review.record_decision(MOVE_SAW, "accepted")
    main(["decisions", "--output", "decisions.csv"])
    (row,) = pd.read_csv("decisions.csv").drop(columns="time").to_numpy().tolist()
    assert row[:8] == ["accepted", "applied", "misplaced", "saw", "tool", "food", "saw", "'=a tool that cuts"]


@pytest.mark.parametrize(
    "finding",
    [Finding("misplaced", "ripsaw", "blade", 1, "tool"), Finding("duplicate", "tool", "tooth", 1, "")],
    ids=["move", "merge"],
)
def test_change_that_makes_a_cycle_is_refused(review, finding):
    review.record_decision(Finding("misplaced", "saw", "tooth", 1, "food"), "accepted")
    with pytest.raises(ConflictError, match="cycle"):
        review.record_decision(finding, "accepted")
    assert len(review.read_verdicts()) == 1


def test_undo_is_refused_while_a_later_change_requires_it(review):
    first, second = Finding("misplaced", "blade", "tool", 1, "saw"), Finding("misplaced", "saw", "blade", 1, "food")
    for finding in (first, second):
        review.record_decision(finding, "accepted")
    with pytest.raises(ConflictError, match="change to saw requires"):
        review.undo_decision(get_finding_key(first))
    for finding in (second, first):
        review.undo_decision(get_finding_key(finding))
    assert review.read_verdicts() == {}


def test_stale_tab_cannot_reverse_a_decision(review):
    review.record_decision(MOVE_SAW, "accepted")
    (other := gogi.load_review()).record_decision(MOVE_SAW, "accepted")
    with pytest.raises(ConflictError, match="accepted already"):
        other.record_decision(MOVE_SAW, "rejected")
    assert list(other.read_verdicts().values()) == ["accepted"]


def test_decision_is_retained_but_not_applied_if_its_id_is_reassigned(review, tmp_path, write):
    review.record_decision(MOVE_SAW, "accepted")
    write(TABLE.replace("saw,saw", "saw,proverb"), "source.csv")
    review = parse_source(tmp_path, "source.csv", "table")
    summary = gogi.write_corrected_dictionary("corrected.csv")
    assert summary == (0, [("saw", "the dictionary no longer has one of the senses")])
    assert (review.read_verdicts(), len(review.list_decision_rows())) == ({}, 1)


def test_concurrent_processes_lose_no_decision(review):
    program = (
        "import gogi, sys; from gogi.inference.audit import Finding; review = gogi.load_review()\n"
        "for index in range(25):\n"
        "    review.record_decision(Finding('misplaced', 'saw', 'tool', 1, f'{sys.argv[1]}{index}'), 'rejected')"
    )
    processes = [subprocess.Popen([sys.executable, "-c", program, name]) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(review.read_verdicts()) == 50


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"format_version": 3}', "newer gogi"), ('{"format_version": 1, "decisions": [', "damaged"), ("", "damaged")],
)
def test_unreadable_file_is_never_overwritten(review, content, message):
    review.path.write_text(content)
    with pytest.raises(gogi.GogiError, match=message):
        review.record_decision(MOVE_SAW, "accepted")
    assert review.path.read_text() == content


def test_decisions_cannot_be_inside_the_results(review):
    with pytest.raises(gogi.GogiError, match="outside the results"):
        gogi.load_review(decisions="results/decisions.json")


def test_format_1_decisions_open_and_gain_their_texts_when_the_file_is_written(review):
    shutil.copy(ROOT / "tests/stored/format-1/decisions.json", review.path)
    assert review.read_verdicts() == {get_finding_key(MOVE_SAW): "accepted", get_finding_key(MERGE_RIPSAW): "rejected"}
    assert gogi.write_corrected_dictionary("corrected.csv") == (1, [])
    review.undo_decision(MERGE_RIPSAW)
    stored = json.loads(review.path.read_text())
    assert stored["format_version"] == 2
    assert [item["texts"] for item in stored["decisions"]] == [
        ["=a tool that cuts", "a thing for work", "a thing to eat"]
    ]


def test_format_2_decisions_open(review):
    stored = gogi.load_review(decisions=ROOT / "tests/stored/format-2/decisions.json")
    assert stored.read_verdicts() == {get_finding_key(MOVE_SAW): "accepted", get_finding_key(MERGE_RIPSAW): "rejected"}


RENUMBERED = "sense_id,headword,definition\nseal.1,seal,a stamp\nseal.2,seal,a sea mammal\n"
NUMBERED = RENUMBERED.replace("seal.2", "seal.2,seal,a stamp of wax\nseal.3")


@pytest.mark.parametrize("is_parsed_again", [False, True])
@pytest.mark.parametrize("format_version", [1, 2])
def test_merge_does_not_apply_to_a_renumbered_sense(tmp_path, write, monkeypatch, format_version, is_parsed_again):
    monkeypatch.chdir(tmp_path)
    write(NUMBERED, "source.csv")
    review = parse_source(tmp_path, "source.csv", "table")
    review.record_decision(Finding("duplicate", "seal.2", "seal.1", 1, ""), "accepted")
    if format_version == 1:
        (decision,) = json.loads(review.path.read_text())["decisions"]
        del decision["texts"]
        review.path.write_text(json.dumps({"format_version": 1, "decisions": [decision]}))
    assert gogi.write_corrected_dictionary("first.csv") == (1, [])
    write(RENUMBERED, "source.csv")
    if is_parsed_again:
        review = parse_source(tmp_path, "source.csv", "table")
        os.utime("results/dictionary/senses.parquet", (time.time() + 60,) * 2)
    applied_count, [(sense_id, reason)] = gogi.write_corrected_dictionary("second.csv")
    assert (applied_count, sense_id, (tmp_path / "second.csv").read_text()) == (0, "seal.2", RENUMBERED)
    assert review.list_decision_rows()[0][2] == reason != "applied"


def test_undo_takes_a_finding_or_its_key(review):
    for key in (MOVE_SAW, get_finding_key(MOVE_SAW)):
        review.record_decision(MOVE_SAW, "accepted")
        review.undo_decision(key)
        assert review.read_verdicts() == {}
    with pytest.raises(gogi.GogiError, match="must be a finding"):
        review.undo_decision("saw")


@pytest.mark.parametrize("seed", range(5))
def test_random_decisions_leave_an_acyclic_dictionary(review, seed):
    rng, sense_ids = random.Random(seed), [line.split(",")[0] for line in TABLE.splitlines()[1:]]
    for _ in range(60):
        ids, verdicts = rng.sample(sense_ids, 3), review.read_verdicts()
        try:
            if verdicts and rng.random() < 0.15:
                review.undo_decision(rng.choice(list(verdicts)))
            elif rng.random() < 0.1:
                review.record_decision(Finding("duplicate", *ids[:2], 1, ""), "accepted")
            else:
                review.record_decision(Finding("misplaced", *ids[:2], 1, ids[2]), "accepted")
        except ConflictError:
            assert review.read_verdicts() == verdicts
    summary = gogi.write_corrected_dictionary("corrected.jsonl")
    assert summary == (len(review.read_verdicts()), [])
    sorter = TopologicalSorter()
    for edge in gogi.read_dictionary("corrected.jsonl", "table", "en").edges:
        sorter.add(*edge)
    assert set(sorter.static_order()) <= set(sense_ids)
