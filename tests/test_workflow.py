"""The sample preset with three of its settings, from end to end."""

import json
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from examples import ROOT, SAMPLE
from runs import run_snakemake

import gogi
from gogi.cli import main

pytestmark = pytest.mark.xdist_group("sample")
SETTINGS = ["A", "B", "B12345"]  # a change of the graph, and a change of the text
TEXT_EDITS = ["strip_labels", "fill_reading", "normalise_symbols", "fill_spelling"]
TEXT_EDITS += ["strip_notes", "strip_parentheses", "strip_examples"]
CONFIG = {"cleaning": {"run": SETTINGS, "settings": {"B12345": {"base": "B", "edits": TEXT_EDITS}}}}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sample") / "作業 directory"
    directory.mkdir()
    run = run_snakemake(directory, config=CONFIG)
    assert run.status == 0, run.output
    return directory, run


def read_result_table(directory, name):
    return pd.read_parquet(directory / "results" / "tables" / f"{name}.parquet")


def test_every_experiment_is_scored_beside_its_baselines(sample):
    scores = read_result_table(sample[0], "hierarchy").set_index(["model", "subset", "setting", "vectors"]).sort_index()
    assert [sorted(level) for level in scores.index.levels] == [
        ["conve", "conve-init", "graph-prior", "inverse", "mean-vector", "same-headword", "tfidf"],
        ["all", "clean", "leaked"],
        sorted(SETTINGS),
        ["fasttext", "glove"],
    ]
    assert len(scores) == 7 * 3 * 6
    assert ((scores["ci_low"] - 1e-9 <= scores["mrr"]) & (scores["mrr"] <= scores["ci_high"] + 1e-9)).all()
    assert scores.loc["inverse", "leaked"]["mrr"].tolist() == pytest.approx([1] * 6)
    assert scores.loc["conve", "all"]["mrr"].min() > 0.3  # chance is 0.02


def test_disambiguation_is_scored_beside_its_baselines_and_each_trained_encoder(sample, capsys):
    scores = read_result_table(sample[0], "wsd").query("subset == 'all'")
    assert set(scores["instances"]) == {212}
    models = ["wsd", "no-context", "layout", "random", "first-sense", "lesk", "mean-vector"]
    assert scores["model"].value_counts().to_dict() == dict.fromkeys(models, 3) | {"ewise-conve": 6}
    means = scores.groupby("model")["f1"].mean()
    assert means["wsd"] > means["random"] + 0.1
    main(["disambiguate", "昨日は気温が上がった", "--word", "上がる", "--results", str(sample[0] / "results")])
    assert capsys.readouterr().out.split("\t")[1] == "101-0-0-2-0"


def test_the_scores_follow_from_the_saved_ranks(sample):
    keys = ["setting", "vectors", "model"]
    saved = (
        read_result_table(sample[0], "ranks")
        .query("part == 'test' and not leaked")
        .groupby(keys)["reciprocal_rank"]
        .mean()
    )
    scored = read_result_table(sample[0], "hierarchy").query("subset == 'clean'").set_index(keys)["mrr"]
    assert scored.to_dict() == pytest.approx(saved.to_dict())


def test_coverage_is_the_fraction_of_definition_words_that_occur_in_the_corpus(sample):
    """The preset's `min_count` is 1, so each word of the corpus has a vector."""
    results = sample[0] / "results"
    corpus_words = {word for path in results.glob("corpus/tokens/*.txt") for word in path.read_text("utf-8").split()}
    coverage = read_result_table(sample[0], "coverage").set_index(["setting", "vectors"])
    assert len(coverage) == 6
    for setting in SETTINGS:
        counts = pd.read_parquet(results / "cleaned" / setting / "vocabulary.parquet").set_index("word")["count"]
        is_covered = counts.index.isin(corpus_words)
        expected = {
            "vocabulary": len(counts),
            "share": is_covered.mean(),
            "token_share": counts[is_covered].sum() / counts.sum(),
        }
        assert 0 < expected["share"] < 1
        for vectors in ("fasttext", "glove"):
            assert coverage.loc[(setting, vectors), list(expected)].to_dict() == pytest.approx(expected)


def test_piped_output_has_one_line_per_job(sample):
    run = sample[1]
    job_count = sum(run.count_planned_jobs().values())
    counts = re.findall(rf"^\[ *(\d+)/{job_count}\] \S+  \d", run.output, re.MULTILINE)
    assert list(map(int, counts)) == list(range(1, job_count + 1))
    assert len(run.output.splitlines()) < job_count + 80


def test_effects_settings_and_edits_tables_are_consistent(sample):
    directory, _ = sample
    effects = read_result_table(directory, "effects")
    assert effects.query("task == 'hierarchy'")["verdict"].tolist() == ["too little data"] * 4
    mrrs = read_result_table(directory, "placement").query("model == 'reranker'").set_index("setting")["mrr"]
    steps = effects.query("task == 'placement' and same_graph")
    assert steps["difference"].tolist() == pytest.approx(
        (mrrs[steps["setting"]].to_numpy() - mrrs[steps["base"]]).tolist()
    )
    assert len(steps) == 1
    settings = read_result_table(directory, "settings").set_index("setting")
    assert settings.loc["A", "duplicates"] > settings.loc["B", "duplicates"]
    dropped = read_result_table(directory, "edits").query("setting == 'B'")["senses_changed"].item()
    assert dropped == settings.loc["A", "senses"] - settings.loc["B", "senses"] > 0


def test_the_run_ends_with_the_headline_and_the_report(sample):
    directory, run = sample
    mrr = read_result_table(directory, "hierarchy").query("model == 'conve' and subset == 'all'")["mrr"]
    page = directory / "results" / "report.html"
    assert all(f"{value:.3f}" in page.read_text("utf-8") for value in mrr)
    setting = json.loads((directory / "results/model/model.json").read_text("utf-8"))["labels"]["setting"]
    assert re.search(rf"^Use (the )?setting {setting}\b", run.output, re.MULTILINE)
    assert f"Report: {page}" in run.output


def test_every_method_and_every_encoder_is_scored_on_the_pairs(sample):
    scores = read_result_table(sample[0], "similarity")
    plain, encoded = scores[scores["setting"].isna()], scores.dropna(subset="setting")
    assert plain.groupby("vectors").size().to_dict() == {"fasttext": 30, "fasttext+glove": 1, "glove": 30}
    assert encoded.groupby("model").size().to_dict() == dict.fromkeys(["conve", "mean-vector", "untrained"], 6 * 4)
    assert (scores.query("protocol == 'strict'")["scored"] == 60).all()
    assert (scores["pearson"].isna() == (scores["undefined"] != "")).all()
    assert encoded.groupby("model")["pearson"].mean().nunique() == 3
    assert len(read_result_table(sample[0], "importance")) == 2 * 15


def test_similar_prints_the_runs_synset_max_and_the_senses(sample, capsys):
    results = str(sample[0] / "results")
    main(["similar", "落ちた", "流れた", "--results", results, "--vectors", "glove"])
    score, first, second = (line.split("\t") for line in capsys.readouterr().out.splitlines())
    saved = read_result_table(sample[0], "predictions").query(
        "vectors == 'glove' and method == 'SynsetMax' and word1 == '落ちた'"
    )
    assert score[0] == f"{saved[saved['setting'].isna()]['predicted'].iloc[0]:.3f}"
    senses = pd.read_parquet(f"{results}/dictionary/senses.parquet").set_index("sense_id")
    assert senses.loc[[first[1], second[1]], ["reading", "definition"]].to_numpy().tolist() == [
        ["おちる", first[2]],
        ["ながれる", second[2]],
    ]
    with pytest.raises(SystemExit, match=r"'象' is.* in the dictionary"):
        main(["similar", "象", "山", "--results", results, "--vectors", "glove"])


def test_similar_uses_combined_and_falls_back_on_subwords(sample, capsys, write):
    results, gold = sample[0] / "results", pd.read_csv(SAMPLE.with_name("pairs.csv"), comment="#")
    pairs = write(gold[["word1", "word2"]].to_csv(index=False) + "流れ星,流れる\n", "pairs.csv", "cp932")
    main(["similar", "--file", str(pairs), "--results", str(results)])
    output, notices = capsys.readouterr()
    *rows, unseen = (line.split("\t") for line in output.splitlines())
    assert [row[4] for row in rows] == ["combined"] * len(gold)
    assert gold["score"].corr(pd.Series([float(row[3]) for row in rows])) > 0.8  # these are its training pairs
    assert "scale of sample, from 0 to 10" in notices
    vectors = gogi.load_vectors(results / "vectors/fasttext.safetensors")
    first, second = (vectors.get_vector(word) - vectors.matrix.mean(axis=0) for word in unseen[1:3])
    assert unseen[3:] == [f"{first @ second / (first @ first * (second @ second)) ** 0.5:.3f}", "word"]
    single = gogi.load_word_comparer(results).compare_words(rows[0][2], rows[0][1])
    assert (f"{single.score:.3f}", single.vectors) == (rows[0][3], "fasttext+glove")


def test_the_best_model_places_a_definition_after_applying_its_edits(sample, tmp_path):
    scores = read_result_table(sample[0], "hierarchy").query("model == 'conve' and subset == 'clean'")
    model = gogi.load_model(shutil.copytree(sample[0] / "results/model/encoder", tmp_path / "best"))
    in_same_graph = (scores["setting"] == "A") == (model.manifest.labels["setting"] == "A")
    assert model.manifest.valid_mrr == scores["valid_mrr"][in_same_graph].max()
    shutil.copy(next(sample[0].glob("results/graphs/whole/*/init-0/model.safetensors")), tmp_path / "best")
    with pytest.raises(gogi.GogiError, match="weights"):
        gogi.load_model(tmp_path / "best")
    model = gogi.load_model(sample[0] / "results/hierarchy/B12345/fasttext/triple/conve-0")
    plain, marked, other = model.place(["高い所へ移る。", "<1>（上の）高い所へ移る。「山に―」", "水が出る。"], top=3)
    scores = [[parent.score for parent in parents] for parents in (plain, marked, other)]
    assert scores[0] == pytest.approx(scores[1], rel=1e-3) != scores[2]
    assert 1 > plain[0].score > plain[1].score > plain[2].score > 0


def test_reranker_beats_the_same_headword_baseline_in_every_setting(sample):
    scores = read_result_table(sample[0], "placement").set_index(["model", "setting"])
    edge_counts = read_result_table(sample[0], "settings").set_index("setting")["edges"]
    assert scores.loc["reranker", "queries"].to_dict() == edge_counts.to_dict()
    assert (scores.loc["reranker", "ci_low"] > scores.loc["same-headword", "ci_high"]).all()


def test_copied_reranker_places_new_senses_and_encodes_like_the_export(sample, tmp_path):
    model = gogi.load_model(shutil.copytree(sample[0] / "results/model", tmp_path / "copy"))
    (parents,) = model.place(["あがる\t高い所へ移る。"], top=200)
    assert (parents[0].sense_id, set(parents[0].headword.split(", "))) == (
        "101-0-0-0-0",
        {"上がる", "揚がる", "挙がる", "あがる"},
    )
    assert 0.5 < sum(parent.score for parent in parents) <= 1
    assert model.place([]) == []
    senses = gogi.read_dictionary(SAMPLE, "iwanami").senses
    exported = pd.read_parquet(sample[0] / "results/embeddings/senses.parquet")["vector"]
    assert model.encode(senses[:1])[0].tolist() == pytest.approx(exported[0].tolist(), abs=1e-4)


def test_sense_is_never_its_own_parent(sample):
    model, senses = gogi.load_model(sample[0] / "results/model"), gogi.read_dictionary(SAMPLE, "iwanami").senses
    for sense, parents in zip(senses, model.place(senses, top=100), strict=True):
        assert sense.sense_id not in [parent.sense_id for parent in parents]
    for query in (senses[0].definition, f"あがる\t{senses[0].definition}"):  # a root, given as text
        assert not [parent for parent in model.place([query], top=100)[0] if parent.sense_id.startswith("101-")]


def test_place_flags_only_the_lines_with_a_poor_best_answer(sample, write, capsys):
    queries = write("あがる\t高い所へ移る。\nzzz\n", "queries.txt")
    main(["place", "--file", str(queries), "--results", str(sample[0] / "results")])
    assert "low confidence for 1 of 2 definitions (line 2)" in capsys.readouterr().err


def test_placement_and_wsd_find_that_destroying_the_text_hurts(sample, tmp_path):
    directory = shutil.copytree(sample[0], tmp_path / "copy")
    settings, edits = {"X": {"base": "A", "edits": ["destroy"]}}, {"destroy": {"pattern": ".+", "replacement": "x"}}
    cleaning = {"run": ["A", "X"], "settings": settings, "edits": edits}
    run = run_snakemake(
        directory, config={"cleaning": cleaning, "hierarchy": {"models": []}, "similarity": {"datasets": []}}
    )
    assert run.status == 0, run.output
    verdicts = read_result_table(directory, "effects")[["task", "verdict"]].to_numpy().tolist()
    assert verdicts == [["placement", "hurts"], ["wsd", "hurts"]]
    assert run.list_computed_jobs("cross_validate") == ["cross_validate/X/fasttext/0"]
    model = gogi.load_model(directory / "results/model")
    assert (model.manifest.labels["setting"], (model.directory / "encoder").exists()) == ("A", False)
    assert (model.encode(["水が出る。"]).shape, model.encode([]).shape) == ((1, 32), (0, 32))


def test_settings_with_one_graph_share_their_init(sample):
    assert sample[1].list_computed_jobs("train_init") == [
        "train_init/drop_label_only/triple/0",
        "train_init/whole/triple/0",
    ]


def test_only_a_setting_that_changes_the_graph_is_reranked(sample):
    assert (sample[1].count_planned_jobs()["rerank"], sample[1].list_computed_jobs("rerank")) == (1, ["rerank/B"])


def test_equal_graphs_load_no_model(sample, tmp_path):
    triples = sample[0] / "results/graphs/whole/triple/triples.parquet"
    (tmp_path / "invalid").write_text("not a model")
    files = {"labels": {}, **dict.fromkeys(["weights", "tokens", "vectors"], "invalid"), "transformer_vectors": None}
    pairs = [[files | {"triples": str(path)} for path in (triples, shutil.copy(triples, tmp_path))]]
    options = ["--pairs", json.dumps(pairs), "--ranks", "ranks.parquet"]
    subprocess.run([sys.executable, ROOT / "workflow/scripts/rerank.py", *options], cwd=tmp_path, check=True)
    assert pd.read_parquet(tmp_path / "ranks.parquet").empty


def test_snakemakes_own_report_has_the_captions(sample):
    assert run_snakemake(sample[0], "--report", "all.html", config=CONFIG).status == 0
    page = (sample[0] / "all.html").read_text("utf-8")
    assert all(text in page for text in ("Each setting against its base", "mrr-triple.svg", "effects.tex"))


def test_report_without_the_hierarchy_task_has_no_hierarchy_content(sample, tmp_path):
    directory = shutil.copytree(sample[0], tmp_path / "copy")
    run = run_snakemake(
        directory, config=CONFIG | {"hierarchy": {"models": []}, "placement": {"folds": 0}, "wsd": {"datasets": []}}
    )
    page = (directory / "results/report.html").read_text("utf-8")
    assert (run.status, "Table 3 of Kanada" in page, "score_vectors" in page) == (0, True, True)
    assert not [text for text in ("Ishii", "MRR", "train_joint") if text in page]
    assert not [*directory.glob("results/report/*/*triple*")]


def test_a_second_run_does_nothing(sample):
    assert "Nothing to be done" in run_snakemake(sample[0], config=CONFIG).output
