import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from installed import HOSTILE
from reports import build_conclusion_tables, read_csv_rows, render_report

from gogi.config.model import Config
from gogi.io.formats import write_table
from gogi.report.headline.render import Headline
from gogi.report.placement.section import PlacementReport
from gogi.report.task_report import ReportInputs
from gogi.report.verdicts import estimate_data_multiplier

HELPS = {"verdict": "helps", "difference": 0.05, "ci_low": 0.03, "ci_high": 0.07}
HURTS = {"verdict": "hurts", "difference": -0.05, "ci_low": -0.07, "ci_high": -0.03}
NO_EFFECT = {"verdict": "no effect", "difference": 0.001, "ci_low": -0.002, "ci_high": 0.004}
INCONCLUSIVE = {"verdict": "can't tell", "difference": 0.02, "ci_low": -0.01, "ci_high": 0.05}
INSUFFICIENT = {"verdict": "too little data", "difference": 0.0, "ci_low": np.nan, "ci_high": np.nan, "edges": 4}


@pytest.fixture
def build_inputs(tmp_path):
    """Each step moves the parent of `up` from rank 4 to 1, and that of `down` from 2 to 8, or the reverse."""

    def build(recommended, verdict, settings=("A", "B"), query_count=300, **overrides):
        config = Config(cleaning={"run": settings}, **overrides)
        vectors, scores, ranks, effects, files = (config.placement.vectors or ["fasttext"])[0], [], [], [], {}
        for setting in settings:
            base, is_edited = config.cleaning.settings[setting].base, setting in ("B", "B123", "B12345", "B1s34")
            files[setting] = tmp_path / f"{setting}.parquet"
            sense_ids = ["up", "down", "unchanged", "root"]
            texts = [f"rise {setting}", f"{HOSTILE} {setting}", "same", "move"]
            write_table(
                files[setting], {"sense_id": sense_ids, "headword": sense_ids, "tokens": texts, "definition": texts}
            )
            labels = {"setting": setting, "vectors": vectors, "seed": 0}
            for sense_id, value in zip(sense_ids, [1, 1 / 8, 1] if is_edited else [1 / 4, 1 / 2, 0], strict=False):
                ranks.append(
                    labels | {"part": "test", "sense_id": sense_id, "parent_id": "root", "reciprocal_rank": value}
                )
            for model, mrr in [("reranker", 0.5), ("tfidf", 0.25), ("graph-prior", 0.125)]:
                metrics = dict.fromkeys(
                    ["mrr", "hits1", "hits10", "recall", "ci_low", "ci_high", "calibration_error"], mrr
                )
                scores.append(labels | metrics | {"model": model, "queries": query_count, "valid_mrr": np.nan})
            step = {"setting": setting, "base": base, "task": "placement", "senses_changed": 2, "same_graph": True}
            effects.append(step | {"seeds": 1, "queries": query_count, "edges": 50, "min_detectable": 0.045} | verdict)
        tables = {
            "placement": pd.DataFrame(scores),
            "placement_ranks": pd.DataFrame(ranks),
            "effects": pd.DataFrame(effects).assign(reason="", leaks=False).iloc[1:],
            "settings": pd.DataFrame({"setting": settings, "senses": 4, "commonest_duplicates": None}),
            "edits": pd.DataFrame({"setting": "B", "edit": "drop_label_only", "senses_changed": 2, "examples": [[]]}),
            "inputs": pd.DataFrame({"input": ["dictionary"], "source": ["a.csv"], "sha256": ["0"]}),
            **build_conclusion_tables("placement", recommended),
        }
        return ReportInputs(tables, config, {}, files, tmp_path)

    return build


def format_message(inputs):
    report = PlacementReport(inputs)
    return Headline(inputs, [report.get_verdicts()]).format_text() + report.format_closing_message()


@pytest.mark.parametrize(
    ("recommended", "verdict", "expected"),
    [
        ("B", HELPS, "Use setting B: dropping label-only senses helps placement."),
        ("A", NO_EFFECT, "Use setting A, the simplest: no step is shown to help."),
        ("A", HURTS, "Use setting A, the simplest: no step is shown to help."),
    ],
)
def test_message_opens_with_the_setting_and_the_reason(build_inputs, recommended, verdict, expected):
    assert format_message(build_inputs(recommended, verdict)).splitlines()[0] == expected


def test_inconclusive_step_has_its_interval_detectable_effect_and_next_step(build_inputs, tmp_path):
    message = render_report(build_inputs("A", INCONCLUSIVE), tmp_path)[1]
    assert "though an undecided one" in message
    assert "placement needs about 6× the edges." in message
    assert not re.search("seeds|helped", message)
    assert read_csv_rows(tmp_path, "placement-effects") == [
        ["A → B", "can't tell", "2", "0.02", "-0.01", "0.05", "0.045", "300", "needs about 6× the edges"]
    ]


@pytest.mark.parametrize(("is_hidden", "expected"), [(True, "0.250 for tfidf"), (False, "0.875 for layout")])
def test_hidden_layout_is_explained_and_is_not_the_best_baseline(build_inputs, tmp_path, is_hidden, expected):
    inputs = build_inputs("A", NO_EFFECT)
    scores = inputs.tables["placement"]
    inputs.tables["placement"] = pd.concat([scores, scores.query("model == 'tfidf'").assign(model="layout", mrr=0.875)])
    inputs.tables.update(build_conclusion_tables("placement", "A", layout=0.875, layout_hidden=is_hidden))
    html, message = render_report(inputs, tmp_path)
    assert f"against {expected}, the best baseline" in message
    assert ("the layout alone scores 0.875" in message) == is_hidden
    assert ("is not a competitor of the reranker" in html) == is_hidden


def test_validation_queries_are_named_as_the_selector(build_inputs):
    inputs = build_inputs("B", INCONCLUSIVE)
    inputs.tables["placement"]["valid_mrr"] = 0.5
    assert format_message(inputs).startswith("Use setting B: placement selects on its validation queries")


def test_fine_tuning_with_one_seed_requires_more_seeds(build_inputs):
    inputs = build_inputs("A", INCONCLUSIVE, transformer={"name": "encoder", "fine_tune": True})
    assert "placement needs hierarchy.seeds: [0, 1, 2]" in format_message(inputs)


@pytest.mark.parametrize(("difference", "expected"), [(0, 16), (0.002, 25), (-0.02, 4)])
def test_data_multiplier_uses_the_nearer_conclusion(difference, expected):
    assert estimate_data_multiplier(SimpleNamespace(difference=difference, min_detectable=0.0399)) == expected


@pytest.mark.parametrize(("query_count", "expected"), [(0, "has no edges"), (6, "test queries from 10 parents")])
def test_missing_data_is_not_reported_as_no_effect(build_inputs, query_count, expected):
    message = " ".join(format_message(build_inputs("A", INSUFFICIENT, query_count=query_count)).split())
    assert expected in message
    assert not re.search(r"\bnan\b|no effect|no difference", message)


def test_one_setting_has_scores_and_no_comparison(build_inputs):
    message = format_message(build_inputs("A", NO_EFFECT, settings=["A"]))
    assert message.startswith("Only setting A was run, so there is nothing to compare.")
    assert "is 0.500, against 0.250 for tfidf" in message


def test_placement_only_report(build_inputs, tmp_path):
    inputs = build_inputs("B", HELPS, placement={"vectors": ["glove"]})
    html, message = render_report(inputs, tmp_path)
    assert html.index("Use setting B") < html.index("0.030 to +0.070") < html.index('class="summary"')
    assert "Seeds: glove 0; placement folds 0." in html
    assert not [text for text in ("<script", "Ishii", "Published figures") if text in html]
    assert read_csv_rows(tmp_path, "placement-senses") == [
        ["A → B", "helped", "up", "rise A", "rise B", "root: move", "4", "1"],
        ["A → B", "hurt", "down", f"'{HOSTILE} A", f"'{HOSTILE} B", "root: move", "2", "8"],
    ]
    assert "A → B helped up (parent root), rank 4 → 1" in message
    for file in tmp_path.glob("tables/*.tex"):
        assert re.findall(r"\\label\{(.*)\}", file.read_text("utf-8")) == [f"tab:{file.stem}"]
    signatures = {file.suffix: file.read_bytes()[:4] for file in tmp_path.glob("plots/placement-mrr.*")}
    assert signatures == {".svg": b"<svg", ".pdf": b"%PDF", ".png": b"\x89PNG"}
