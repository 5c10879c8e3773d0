import pandas as pd
import pytest
from runs import run_snakemake
from workbench_data import CONFIG, DUPLICATES, SPELLINGS, build_dictionary

import gogi
from gogi.cli import main
from gogi.models.reranker.storage import load_reranker
from gogi.tasks.audit import misplaced

pytestmark = pytest.mark.xdist_group("workbench")


def read_findings(directory, kind):
    return pd.read_parquet(directory / "results/tables/audit.parquet").query("kind == @kind")


def test_top_rows_are_the_planted_errors_and_suggest_their_correct_parents(workbench_run):
    correct_parents = build_dictionary()[1]
    findings = read_findings(workbench_run, "misplaced")
    top = findings.head(len(correct_parents))
    assert findings["score"].is_monotonic_decreasing
    assert (top["sense_id"].map(correct_parents) == top["other_id"]).mean() > 0.8


def test_copies_and_paraphrases_are_duplicates_but_labels_are_not(workbench_run):
    findings = read_findings(workbench_run, "duplicate").set_index("sense_id")
    assert findings.loc[list(DUPLICATES), "other_id"].tolist() == [original for original, _ in DUPLICATES.values()]
    assert findings.query("score == 1")["other_id"].to_dict() == {"copy": "101-0-0-1-0", "html/2?#&": "<b>html</b>"}
    assert len(findings) < 36  # a tenth of the senses


def test_no_scored_edge_is_visible_to_its_features_or_its_scorer(workbench_run, monkeypatch):
    reranker, scored_children = load_reranker(workbench_run / "results/model/model.safetensors"), []
    build_examples, train_scorer, training_children = (
        misplaced._ExampleBuilder.build_examples,
        misplaced.train_scorer,
        {},
    )

    def record_training(index, edges, children, fit_count):
        scorer = train_scorer(index, edges, children, fit_count)
        training_children[id(scorer)] = {*children, *edges.children}
        return scorer

    def check_edges(self, edges, featurizer, scorer):
        assert set(edges.children).isdisjoint({*featurizer.edges.children, *training_children[id(scorer)]})
        scored_children.extend(edges.children)
        return build_examples(self, edges, featurizer, scorer)

    monkeypatch.setattr(misplaced, "train_scorer", record_training)
    monkeypatch.setattr(misplaced._ExampleBuilder, "build_examples", check_edges)
    misplaced.score_edges(reranker.index, reranker.edges)
    assert sorted(scored_children) == sorted(reranker.edges.children)


def test_command_prints_the_top_rows_of_each_kind_with_their_text(workbench_directory, capsys):
    main(["audit", "--top", "1"])
    first, second = (line.split("\t") for line in capsys.readouterr().out.splitlines())
    assert first[:3] == read_findings(workbench_directory, "misplaced").iloc[0, :3].tolist()
    assert second[:7] == [
        "duplicate",
        "copy",
        "101-0-0-1-0",
        "1.000",
        "",
        SPELLINGS,
        DUPLICATES["copy"][1],
    ]


def test_audit_lasts_until_its_inputs_change_and_decisions_outlast_it(workbench_directory):
    table, review = workbench_directory / "results/tables/audit.parquet", gogi.load_review()
    review.record_decision(finding := gogi.audit_dictionary()[0], "accepted")
    assert run_snakemake(workbench_directory, config=CONFIG).status == 0
    assert "audit" in gogi.load_results().table_names

    source = workbench_directory / "dictionary.csv"
    source.write_text(source.read_text("utf-8").replace("copy,", "renamed,"), "utf-8")
    assert run_snakemake(workbench_directory, "check", config=CONFIG).status == 0
    assert "audit" not in gogi.load_results().table_names
    with pytest.raises(gogi.GogiError, match="out of date"):
        gogi.audit_dictionary()
    assert table.exists()
    assert list(gogi.load_review().read_verdicts()) == [(*finding[:3], finding.parent_id)]
