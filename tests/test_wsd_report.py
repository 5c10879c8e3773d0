import re
from dataclasses import replace

import pandas as pd
import pytest
from installed import HOSTILE
from reports import build_conclusion_tables, read_csv_rows, render_report

from gogi.config.model import Config
from gogi.config.registry import TASKS
from gogi.io.formats import read_table, write_table
from gogi.report.blocks import MarkedText, Table
from gogi.report.cleaning import owns_cleaning_section
from gogi.report.headline.render import Headline
from gogi.report.table_files import render_csv
from gogi.report.task_report import ReportInputs
from gogi.report.wsd.section import WsdReport

HELPS = {"verdict": "helps", "difference": 0.05, "ci_low": 0.03, "ci_high": 0.07}
HURTS = {"verdict": "hurts", "difference": -0.05, "ci_low": -0.07, "ci_high": -0.03}
INCONCLUSIVE = {"verdict": "can't tell", "difference": 0.02, "ci_low": -0.01, "ci_high": 0.05}
SKIP_NOTE = "The data set is skipped: it has 2 usable examples."
ACCURACY = (
    "Under B, on the 200 instances of examples, the WSD model's F1 is 0.550, against 0.250 for a random candidate, "
    "0.300 for the first sense and 0.400 for lesk (the best baseline)."
)


def build_scores(dataset, setting):
    """The model's two seeds average 0.5 under A and 0.55 otherwise. Each F1 is halved on `not_first`."""
    gain = 0 if setting == "A" else 0.05
    experiments = [("wsd", "fasttext", 0, 0.48 + gain), ("wsd", "fasttext", 1, 0.52 + gain)]
    experiments += [("random", "fasttext", 0, 0.25), ("first-sense", "fasttext", 0, 0.3), ("lesk", "fasttext", 0, 0.4)]
    experiments += [("ewise-dual", "fasttext", 0, 0.45), ("ewise-dual", "glove", 0, 0.35)]
    scores = pd.DataFrame(experiments, columns=["model", "vectors", "seed", "f1"])
    scores = pd.concat(
        [scores.assign(subset="all", instances=200), scores.assign(subset="not_first", instances=140, f1=scores.f1 / 2)]
    )
    return scores.assign(dataset=dataset, setting=setting, ci_low=scores.f1 - 0.1, ci_high=scores.f1 + 0.1)


def build_predictions(dataset, setting):
    """B fixes `bank`, and breaks `bass` by dropping every sense of it. The dictionary lacks `zzz`."""
    bank, bass, unknown = ["bank", f"{HOSTILE} bank.", len(HOSTILE) + 1], ["bass", "a bass line", 2], ["zzz", "zzz", 0]
    rows = [[*bank, 2, "1", 0.6, 0.0, "n. shore", "lender"], [*bass, 3, "2", 0.5, 1.0, "low voice", "low voice"]]
    if setting != "A":
        rows = [[*bank, 2, "1", 0.75, 1.0, "shore", "shore"], [*bass, 0, "2", 0.0, 0.0, None, None]]
        rows.append(["pen", "the pen", 4, 4, "3", 0.5, 0.0, "enclosure", HOSTILE])
    rows.append([*unknown, 0, None, 0.0, 0.0, None, None])
    columns = ["lemma", "text", "start", "candidates", "gold", "score", "correct"]
    table = pd.DataFrame(rows, columns=[*columns, "gold_definition", "predicted_definition"])
    end = table.start + table.lemma.str.len()
    return table.assign(dataset=dataset, setting=setting, seed=0, instance_id=table.lemma, end=end)


@pytest.fixture
def build_inputs(tmp_path):
    """`verdicts` maps each data set to the verdict of every step, or to None if the data set is skipped."""

    def build(verdicts, recommended="B", settings=("A", "B"), train=None, other_tasks=()):
        sources = [{"name": name} | ({} if name == "examples" else {"path": f"{name}.data.xml"}) for name in verdicts]
        wsd_config = {"datasets": sources, "train": train}
        config = Config(cleaning={"run": settings}, vectors={"run": ["fasttext", "glove"]}, wsd=wsd_config)
        scores, predictions, effects, datasets = [], [], [], []
        for name, verdict in verdicts.items():
            datasets.append([name, "test", 200, 50, 0, 0, []] if verdict else [name, "test", 0, 0, 0, 0, [SKIP_NOTE]])
            for setting in settings:
                scores.append(build_scores(name, setting).iloc[: None if verdict else 0])
                predictions.append(build_predictions(name, setting).iloc[: None if verdict else 0])
                step = {"task": "wsd", "dataset": name, "setting": setting, "senses_changed": 2, "same_graph": False}
                step |= {"base": config.cleaning.settings[setting].base, "seeds": 1, "queries": 200, "edges": 50}
                row = pd.DataFrame([step | {"min_detectable": 0.045} | (verdict or HELPS)])
                effects.append(row.iloc[: 1 if verdict and setting != "A" else 0])
        if train:
            datasets.append(["train", "train", 9000, 700, 0, 3, ["3 training instances have an unknown key."]])
        dataset_columns = ["dataset", "role", "instances", "lemmas", "unknown_lemmas", "unknown_keys", "notes"]
        tables = {
            "wsd": pd.concat(scores, ignore_index=True),
            "wsd_predictions": pd.concat(predictions, ignore_index=True),
            "wsd_datasets": pd.DataFrame(datasets, columns=dataset_columns),
            "effects": pd.concat(effects, ignore_index=True).assign(reason="", leaks=False),
        }
        for name, table in tables.items():
            write_table(tmp_path / f"{name}.parquet", table)
            tables[name] = read_table(tmp_path / f"{name}.parquet")
        tables |= {
            "settings": pd.DataFrame({"setting": settings, "senses": 4, "commonest_duplicates": None}),
            "edits": pd.DataFrame({"setting": "B", "edit": "strip_examples", "senses_changed": 2, "examples": [[]]}),
            "inputs": pd.DataFrame({"input": ["dictionary"], "source": ["a.csv"], "sha256": ["0"]}),
        }
        tables |= build_conclusion_tables("wsd", recommended, dataset="examples", model="wsd")
        other_tables = {name: pd.DataFrame() for task in other_tasks for name in TASKS[task].tables}
        return ReportInputs(other_tables | tables, config, {}, {}, tmp_path / "model")

    return build


def format_message(inputs):
    return WsdReport(inputs).format_closing_message()


def format_headline(inputs):
    return Headline(inputs, [WsdReport(inputs).get_verdicts()]).format_text()


def test_message_has_the_setting_the_verdict_table_and_the_scores(build_inputs, tmp_path):
    lines = render_report(build_inputs({"examples": HELPS}), tmp_path)[1].splitlines()
    assert lines[0] == "Use setting B: removing examples helps WSD."
    assert re.fullmatch(r"Step +WSD F1", lines[2])
    assert lines[-1] == ACCURACY


def test_inconclusive_step_requires_more_lemmas(build_inputs):
    message = format_headline(build_inputs({"examples": INCONCLUSIVE}, "A"))
    assert "Use setting A, the simplest" in message
    assert "about 6× the lemmas" in message  # (0.045 / 0.02)² = 5.06
    assert not re.search("MRR|edges|graph", message)


def test_headline_has_the_verdict_of_each_data_set_that_is_not_skipped(build_inputs):
    inputs = build_inputs({"examples": None, "dev": HELPS, "other": HURTS}, "A")
    headline = format_headline(inputs)
    assert headline.startswith("The WSD experiments disagree: removing examples helps in some")
    assert re.search(r"helps \+0.050\s+\(dev\)\s+hurts -0.050\s+\(other\)", headline)
    assert f"WSD data set examples: {SKIP_NOTE}" in format_message(inputs)


def test_message_of_the_task_has_one_line_and_omits_training_notes(build_inputs):
    inputs = build_inputs({"examples": HELPS}, train="semcor", other_tasks=["placement"])
    assert format_message(inputs).splitlines() == [ACCURACY]


def test_section_after_placement_has_the_verdict_table(build_inputs):
    report = WsdReport(build_inputs({"examples": HELPS}, other_tasks=["placement"]))
    assert "wsd-effects" in [block.name for block in report.build_sections()[0].blocks if isinstance(block, Table)]
    assert [topic for topic, _ in report.build_summary()] == ["WSD data", "WSD metric", "WSD"]


def test_one_setting_has_scores_and_no_comparison(build_inputs, tmp_path):
    message = render_report(build_inputs({"examples": HELPS}, "A", ["A"]), tmp_path)[1]
    assert message.startswith("Only setting A was run, so there is nothing to compare.")
    assert "F1 is 0.500" in message


@pytest.mark.parametrize(
    ("other_tasks", "expected"),
    [([], "wsd"), (["placement"], "wsd"), (["similarity"], "wsd"), (["placement", "hierarchy"], "hierarchy")],
)
def test_one_task_owns_the_cleaning_section(build_inputs, other_tasks, expected):
    inputs = build_inputs({"examples": HELPS}, other_tasks=other_tasks)
    assert [name for name in TASKS if owns_cleaning_section(inputs, name)] == [expected]


def test_skipped_task_says_why(build_inputs, tmp_path):
    inputs = build_inputs({"examples": None})
    html = render_report(inputs, tmp_path)[0]
    assert re.search(f"<dd>.* is skipped, .*{SKIP_NOTE}", html)
    assert format_message(inputs).splitlines()[1:] == [f"WSD data set examples: {SKIP_NOTE}"]
    assert not list(tmp_path.glob("plots/*"))


def test_closing_message_replaces_control_characters_in_notes(build_inputs):
    inputs = build_inputs({"examples": HELPS})
    tables = {**inputs.tables, "wsd_datasets": inputs.tables["wsd_datasets"].assign(notes=[["a\x1bb\nc."]])}
    assert format_message(replace(inputs, tables=tables)).endswith("\nWSD data set examples: a b c.\n")


def test_long_sentence_is_truncated_around_the_target():
    table = Table("t", "T", "", ["Sentence"], [[MarkedText("a" * 500 + "語" + "b" * 500, 500, 501)]])
    assert render_csv(table).splitlines()[1] == f"…{'a' * 120}[語]{'b' * 120}…"


def test_wsd_only_report(build_inputs, tmp_path):
    html = render_report(build_inputs({"dev": HELPS, "examples": None}, train="semcor"), tmp_path)[0]
    assert html.index("Use setting B") < html.index("0.030 to +0.070") < html.index('class="summary"')
    assert re.findall(r'<h2 id="section-(\w+)"', html) == ["controls", "wsd", "cleaning", "provenance"]
    for expected in ("<mark>bank</mark>.", SKIP_NOTE, "3 training instances", "Kumar et al.", "Raganato"):
        assert expected in html
    assert "The training corpus is SemCor, with 9,000 instances of 700 lemmas." in html
    assert not [text for text in ("<script", "MRR", "common candidates", ">nan") if text in html]

    assert read_csv_rows(tmp_path, "wsd-baselines")[1][:7] == ["dev", "B", "200", "0.55", "0.45", "0.65", "0.25"]
    assert read_csv_rows(tmp_path, "wsd-subsets")[0][:5] == ["dev", "not_first", "A", "140", "0.25"]
    glove_row = ["dev", "ewise-dual", "glove", "B", "0.35", "0.25", "0.45", "0.1", "-0.05", "-0.2"]
    assert read_csv_rows(tmp_path, "wsd-encoders")[-1] == glove_row
    assert read_csv_rows(tmp_path, "wsd-predictions") == [
        ["dev", "correct", f"'{HOSTILE} [bank].", "shore", "shore", "2", "0.75"],
        ["dev", "wrong", "the [pen]", "enclosure", f"'{HOSTILE}", "4", "0.5"],
    ]
    assert read_csv_rows(tmp_path, "wsd-changes") == [
        ["dev", "A → B", "fixed", f"'{HOSTILE} [bank].", "n. shore", "shore", "lender"],
        ["dev", "A → B", "broke", "a [bass] line", "low voice", "(no sense)", "(no sense)"],
    ]
    assert r"\input{" not in (tmp_path / "tables/wsd-predictions.tex").read_text("utf-8")
