import csv
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import pytest
from installed import HOSTILE
from reports import compile_latex, open_in_chromium

from gogi.config.model import Config
from gogi.config.registry import MODELS, TASKS, ModelEntry, TaskEntry
from gogi.report import plots
from gogi.report.blocks import Number, Section, Table, TextDiff, build_count_cell
from gogi.report.hierarchy.messages import describe_leakage
from gogi.report.hierarchy.protocol import describe_selection
from gogi.report.hierarchy.results import MeanScores, build_hierarchy_verdicts
from gogi.report.hierarchy.score_sections import build_baseline_table
from gogi.report.page import write_report
from gogi.report.plots import create_subplots, render_figure
from gogi.report.similarity.messages import describe_correlations
from gogi.report.similarity.published import PublishedFigures
from gogi.report.table_files import render_csv, render_latex
from gogi.report.task_report import ReportInputs, TaskReport

pytestmark = pytest.mark.xdist_group("sample")
TABLE = Table(
    "t",
    "T",
    "50%.",
    ["Text", ("G", "MRR")],
    [["[a]_#", Number(-0.5, "+.2f", (-1, 0), 0.25)], ["-1", build_count_cell(1234)]],
)


@pytest.mark.skipif(not shutil.which("chromium"), reason="no Chromium")
def test_page_loads_without_requests_or_errors_and_escapes_user_text(own_run, tmp_path, write):
    page = own_run / "results/report.html"
    dom, console = open_in_chromium(page, tmp_path / "first")
    assert console == []
    assert "=1+1 &lt;script&gt;console.error(1)&lt;/script&gt; a &amp; b 50%" in dom
    assert not re.search(r'<script|(?:src|href)="(?!#|data:)', dom)
    page_with_image = write(
        page.read_text("utf-8").replace("<h1>", '<img src="absent.png"><h1>'), "page_with_image.html"
    )
    assert "absent.png" in "".join(open_in_chromium(page_with_image, tmp_path / "second")[1])


def test_definitions_are_escaped_in_csv_and_latex(own_run):
    with (own_run / "results/report/tables/duplicates.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [f"'{HOSTILE}", "9", "mine"] in list(csv.reader(file))
    latex = (own_run / "results/report/tables/duplicates.tex").read_text("utf-8")
    assert r"a \& b 50\% \textbackslash{}input\{x\} & 9 & mine \\" in latex


def test_report_of_one_setting_omits_comparisons_and_disabled_tasks(own_run):
    page = (own_run / "results/report.html").read_text("utf-8")
    assert all(
        text in page for text in ("nothing to compare", "no test query leaks", "read from own.vec", "dump.xml.bz2")
    )
    assert not [text for text in ("Kanada", "Published figures", "JEITA") if text in page]
    assert sorted(file.name for file in own_run.glob("results/report/plots/*.svg")) == [
        "curves-headword.svg",
        "mrr-headword.svg",
        "placement-mrr.svg",
        "wsd-f1.svg",
    ]


def test_csv_has_separate_columns_for_intervals_and_published_values():
    assert render_csv(TABLE).splitlines() == [
        "\ufeffText,G MRR,G MRR low,G MRR high,G MRR published",
        "[a]_#,-0.5,-1,0,0.25",
        "'-1,1234,,,",
    ]


def test_latex_escapes_text_and_stacks_annotations_below_numbers():
    lines = render_latex(TABLE).splitlines()
    assert r"\caption{T. 50\%. Published figures are in parentheses.}" in lines
    assert r"\label{tab:t}" in lines
    number = r"\begin{tabular}[t]{@{}r@{}}-0.50 \\ \scriptsize [-1.00, +0.00] \\ \scriptsize (+0.25)\end{tabular}"
    assert rf"{{[}}a{{]}}\_\# & {number} \\" in lines


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no LaTeX")
def test_latex_compiles_and_fits_the_page(tmp_path):
    wide_table = Table("w", "W", "", ["Name"] * 20, [[Number(0.5, interval=(0, 1), published=0.25)] * 20])
    long_text_table = Table("l", "L", "", ["Text"], [[HOSTILE], ["0123456789abcdef" * 4]])
    compile_latex("".join(map(render_latex, (TABLE, wide_table, long_text_table))), tmp_path)


def test_removed_text_is_marked():
    assert TextDiff("（店を）閉じる。「例」", "閉じる。", "del").split_spans() == [
        ("（店を）", True),
        ("閉じる。", False),
        ("「例」", True),
    ]


def test_svg_preserves_japanese_and_dollar_signs_as_text():
    with create_subplots(1, 2) as (figure, (axis,)):
        axis.set_title("語義 $a$ <b>")
        assert ">語義 $a$ &lt;b&gt;</text>" in render_figure(figure).svg


@pytest.mark.parametrize("has_font", [True, False])
def test_japanese_labels_use_an_installed_font_or_warn_once(has_font, monkeypatch, recwarn):
    if not has_font:
        monkeypatch.setattr(plots, "_find_japanese_fonts", list)
    elif not plots._find_japanese_fonts():
        pytest.skip("no Japanese font")
    messages = []
    monkeypatch.setattr(plots.logger, "warning", messages.append)
    plots._warn_once_about_missing_glyphs.cache_clear()
    for _ in range(2):
        with create_subplots(1, 2) as (figure, (axis,)):
            axis.set_title("語義")
            render_figure(figure)
    assert (len(messages), len(recwarn)) == (0 if has_font else 1, 0)


@pytest.mark.parametrize(
    ("dataset", "vectors", "expected"),
    [
        ({}, {"name": "googlenews"}, 0.4539),
        ({}, {"name": "full", "path": "GoogleNews-vectors-negative300.bin"}, 0.4539),
        ({}, {"name": "spacy"}, None),
        ({}, {"name": "googlenews", "path": "custom.vec"}, None),
        ({"path": "pairs.csv"}, {"name": "googlenews"}, None),
    ],
)
def test_published_correlations_require_the_same_data_set_and_vectors(dataset, vectors, expected):
    config = Config(similarity={"datasets": [{"name": "simlex999"} | dataset], "vectors": [vectors]})
    assert PublishedFigures(config.similarity).get_pearson("simlex999", vectors["name"], "word") == expected


def build_effects(*rows):
    defaults = {"setting": "B", "base": "A", "vectors": "v", "model": "dual", "split": "edge", "senses_changed": 5}
    defaults |= {"difference": 0.01, "ci_low": -0.1, "ci_high": 0.1, "seeds": 3, "queries": 40, "edges": 10}
    return pd.DataFrame(
        defaults | {"same_graph": True, "task": "hierarchy", "min_detectable": 0.125} | row for row in rows
    )


def test_next_steps_name_what_each_undecided_step_lacks():
    effects = build_effects(
        {"verdict": "can't tell", "same_graph": False},
        {"setting": "C", "base": "B", "senses_changed": 0, "verdict": "changed no text"},
        {"setting": "D", "base": "B", "difference": -0.2, "verdict": "hurts"},
        {"setting": "D", "base": "B", "split": "triple", "queries": 6, "verdict": "too little data"},
        {"setting": "F", "base": "B", "verdict": "can't tell", "task": "placement"},
    )
    assert build_hierarchy_verdicts(effects).list_next_steps() == [
        "There is too little data to compare B → D (dual, v, triple): "
        "an interval needs clean test queries from 10 edges, and the two settings share at most 6 such queries. "
        "Use a larger graph, or a split in which none leaks.",
        "For A → B the run can't tell: the interval includes zero, which does not show that there is no effect. "
        "Differences under 0.125 may be missed. To settle it, the task needs about 160× the edges and seeds.",
    ]


def test_verdict_summary_reports_too_few_seeds():
    effects = build_effects({"verdict": "can't tell", "seeds": 2, "ci_low": 0.005})
    assert build_hierarchy_verdicts(effects).list_next_steps() == [
        "The run has too few seeds (2) to test whether a setting helps, which takes 3: "
        "set hierarchy.seeds to [0, 1, 2]."
    ]
    assert build_hierarchy_verdicts(effects).build_table("t", "T").rows[0][-1] == "2 of the 3 seeds required"


def test_an_undefined_interval_is_omitted():
    table = Table("t", "T", "", ["MRR"], [[Number(0.5, interval=(float("nan"), float("nan")))]])
    assert render_csv(table).splitlines() == ["\ufeffMRR", "0.5"]
    assert r"0.500 \\" in render_latex(table).splitlines()


def test_too_few_pairs_is_not_reported_as_no_correlation():
    row = {"dataset": "simlex999", "setting": None, "protocol": "strict", "undefined": "too few pairs to train on"}
    scores = pd.DataFrame(row | {"method": method} for method in ("word", "combined"))
    assert describe_correlations(scores) == (
        "On simlex999 the combined predictor's correlation is undefined: too few pairs to train on."
    )


def test_selection_summary_reports_overlap_and_missing_validation_queries():
    ranks = pd.DataFrame({"model": "inverse", "part": "valid", "in_test": [True, False, False, False]})
    scores = pd.DataFrame({"setting": "A", "split": "triple", "subset": ["all", "clean"], "valid_queries": 4})
    paper_text = describe_selection({"ranks": ranks, "hierarchy": scores}, Config(hierarchy={"selection": "paper"}))
    assert "hierarchy.selection set to paper" in paper_text
    assert "25% of the validation queries are test queries too" in paper_text
    no_queries_text = describe_selection({"ranks": ranks, "hierarchy": scores.assign(valid_queries=0)}, Config())
    assert "No such query exists for A (triple split), so the last epoch was selected." in no_queries_text
    assert "too little data to rank those models" in no_queries_text


class ToyReport(TaskReport):
    title = "Toy title"
    citations = ("Toy et al.",)

    def build_summary(self):
        return [("Toy", "The toy task ran.")]

    def build_sections(self):
        return [Section("toy", "Toy scores", [TABLE])]

    def format_closing_message(self):
        return f"Toy score: {self.inputs.tables['toy']['score'].item()}\n"

    def get_seeds(self):
        return {"toy": "7"}

    def list_data_sources(self):
        return ["simlex999"]


def test_report_includes_a_registered_task_and_omits_tasks_without_tables(monkeypatch, tmp_path):
    monkeypatch.setitem(TASKS, "toy", TaskEntry(f"{__name__}:ToyReport", "toy.enabled", ("toy",)))
    inputs = pd.DataFrame({"input": ["pairs"], "source": ["pairs.csv"], "sha256": ["0"]})
    tables = {"toy": pd.DataFrame({"score": [0.5]}), "inputs": inputs}
    page, summary = tmp_path / "report.html", tmp_path / "summary.txt"
    report_inputs = ReportInputs(tables, Config(), {}, {}, tmp_path / "absent")
    write_report(report_inputs, [], page, summary, tmp_path / "tables", tmp_path / "plots")
    html = page.read_text("utf-8")
    for expected in ("<h1>Toy title</h1>", "The toy task ran.", "Toy et al.", "Seeds: toy 7.", "SimLex-999"):
        assert expected in html
    assert re.findall(r'<h2 id="section-(\w+)"', html) == ["toy", "provenance"]
    assert summary.read_text("utf-8") == "Toy score: 0.5\n"
    assert sorted(file.name for file in tmp_path.glob("tables/*.csv")) == ["inputs.csv", "t.csv"]


def test_baseline_table_describes_a_registered_model_and_averages_its_seeds(monkeypatch):
    monkeypatch.setitem(MODELS, "toy", ModelEntry("toy:ToyModel", "toy", "A toy model"))
    rows = []
    for model, seed, mrr in [("toy", 0, 0.25), ("toy", 1, 0.75), ("inverse", 0, 0.0)]:
        for subset, query_count in [("all", 8), ("leaked", 0), ("clean", 8)]:
            rows.append({"model": model, "seed": seed, "subset": subset, "queries": query_count, "mrr": mrr})
    scores = pd.DataFrame(rows).assign(split="edge", setting="A", vectors="v", mrr_to_parent=1.0, mrr_to_child=0.0)
    table = build_baseline_table(MeanScores(scores, "A"), "edge")
    assert table.rows[0] == ["toy", Number(0.5), Number(1.0), Number(0.0), "A toy model"]


def test_hierarchy_figures_are_those_of_the_recommended_setting_and_name_it():
    rows = []
    for setting, model, mrr in [("A", "dual", 0.8), ("B", "dual", 0.4), ("A", "tfidf", 0.3), ("B", "tfidf", 0.1)]:
        for subset, query_count in [("all", 80), ("leaked", 0), ("clean", 80)]:
            row = {"setting": setting, "subset": subset, "queries": query_count, "edges": 20}
            rows += [row | {"model": model, "mrr": mrr}, row | {"model": "inverse", "mrr": 0.0}]
    table = pd.DataFrame(rows).assign(split="edge", vectors="glove", seed=0, mrr_to_parent=1.0, mrr_to_child=0.0)
    config = Config(hierarchy={"models": ["dual"]}, vectors={"run": ["glove"]})
    scores = MeanScores(table, "A")
    assert describe_leakage(SimpleNamespace(scores=scores, config=config), "edge") == (
        "Under setting A and the edge split no test query leaks, and the MRR is 0.800 for dual, "
        "against 0.300 for tfidf, the best untrained baseline."
    )
    baseline_table = build_baseline_table(scores, "edge")
    assert baseline_table.rows[0][:2] == ["dual", Number(0.8)]
    assert "setting A" in baseline_table.caption


def test_overview_does_not_import_matplotlib():
    code = "import sys, gogi.report.overview; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
