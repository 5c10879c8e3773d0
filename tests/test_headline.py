import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from installed import HOSTILE
from reports import VALID_CONTROL, compile_latex, open_in_chromium, read_csv_rows, render_report
from rich.cells import cell_len

from gogi.cleaning.descriptions import describe_edits, describe_step
from gogi.cleaning.settings import resolve_edit_pipeline
from gogi.config.model import Config
from gogi.config.registry import BUILT_IN_EDITS
from gogi.report import page
from gogi.report.blocks import Number
from gogi.report.headline.render import Headline
from gogi.report.hierarchy.results import build_hierarchy_verdicts
from gogi.report.task_report import ReportInputs, TaskReport
from gogi.report.terminal import format_score
from gogi.report.verdicts import TaskTerms, Verdicts, select_task_rows

HELPS = {"verdict": "helps", "difference": 0.05, "ci_low": 0.03, "ci_high": 0.07}
HURTS = {"verdict": "hurts", "difference": -0.37, "ci_low": -0.4, "ci_high": -0.34}
NO_EFFECT = {"verdict": "no effect", "difference": -0.0001, "ci_low": -0.0002, "ci_high": -0.00005}
INCONCLUSIVE = {"verdict": "can't tell", "difference": 0.02, "ci_low": -0.01, "ci_high": 0.05}
UNCHANGED = {"verdict": "changed no text", "senses_changed": 0}
LEAK_REASON = "the edit `copy` adds text that identifies the parent"
LEAKS = HELPS | {"verdict": "not valid", "reason": LEAK_REASON, "leaks": True}
EXPERIMENTS = [
    ("placement", "reranker", "fasttext"),
    ("wsd", "wsd", "fasttext"),
    ("hierarchy", "dual", "fasttext"),
    ("hierarchy", "dual", "glove"),
]


def build_inputs(verdicts=(), recommendation=(), default=NO_EFFECT, seeds=3, config=None):
    """Return a run of three tasks, in which every edit changes some text.

    `verdicts` maps a setting, (setting, task) or (setting, task, vectors) to the values that replace `default`.
    """
    config = config or Config()
    verdicts = dict(verdicts)
    effects = []
    edits = []
    for setting in config.cleaning.run:
        edits += [(setting, edit, 5) for edit in resolve_edit_pipeline(setting, config.cleaning)]
        if not (base := config.cleaning.settings[setting].base):
            continue
        for task, model, vectors in EXPERIMENTS:
            row = {"task": task, "model": model, "vectors": vectors, "split": "edge", "setting": setting, "base": base}
            row |= {"senses_changed": 5, "seeds": seeds, "min_detectable": 0.045, "reason": "", "leaks": False}
            keys = [(setting, task, vectors), (setting, task), setting]
            effects.append(row | next((verdicts[key] for key in keys if key in verdicts), default))
    settings = {"all": "A"} | dict(recommendation)
    tables = {
        "effects": pd.DataFrame(effects),
        "edits": pd.DataFrame(edits, columns=["setting", "edit", "senses_changed"]),
        "recommendation": pd.DataFrame({"task": list(settings), "setting": list(settings.values())}),
        "controls": pd.DataFrame(VALID_CONTROL | {"task": task} for task in ("placement", "wsd")),
        "inputs": pd.DataFrame({"input": ["dictionary"], "source": ["a.csv"], "sha256": ["0"]}),
    }
    return ReportInputs(tables, config, {}, {}, None)


def list_tasks(inputs):
    effects = inputs.tables["effects"]
    terms = TaskTerms("placement", "results/model")
    placement = Verdicts(
        "placement", select_task_rows(effects, "placement"), "queries", "parents", "", (), False, terms
    )
    terms = TaskTerms("WSD", "results/wsd/model", "F1", data="lemmas")
    wsd = replace(placement, name="wsd", effects=select_task_rows(effects, "wsd"), terms=terms)
    return [placement, wsd, build_hierarchy_verdicts(effects)]


def format_headline(inputs):
    return Headline(inputs, list_tasks(inputs)).format_text()


def get_recommendation(inputs):
    return Headline(inputs, list_tasks(inputs)).build_blocks()[0].text


class VerdictReport(TaskReport):
    """A task that contributes only its verdicts."""

    title = "Which cleaning helps on Japanese WordNet?"

    def __init__(self, inputs, verdicts):
        super().__init__(inputs)
        self._verdicts = verdicts

    def get_verdicts(self):
        return self._verdicts

    def build_summary(self):
        return []

    def build_sections(self):
        return []

    def format_closing_message(self):
        return ""


@pytest.fixture(autouse=True)
def verdict_reports(monkeypatch):
    monkeypatch.setattr(
        page, "load_task_reports", lambda inputs: [VerdictReport(inputs, task) for task in list_tasks(inputs)]
    )


@pytest.fixture
def default_run():
    """The default settings and seeds, with a disagreement and an undecided step in every task."""
    verdicts = {"B": UNCHANGED, "B123": INCONCLUSIVE, ("B1234", "placement"): HELPS, ("B1234", "wsd"): HURTS}
    verdicts |= {(setting, "hierarchy"): INCONCLUSIVE for setting in Config().cleaning.run[2:]}
    inputs = build_inputs(verdicts, {"placement": "B1234"}, seeds=1)
    edits = inputs.tables["edits"]
    edits.loc[edits["edit"].isin(["fill_reading", "fill_spelling", "drop_label_only"]), "senses_changed"] = 0
    return inputs


def test_disagreement_comes_first_with_the_setting_of_each_model(default_run):
    assert get_recommendation(default_run) == (
        "The tasks disagree: removing parentheses helps placement and hurts WSD. "
        "Use setting A, the simplest: every setting that helps has a step that hurts. "
        "The best setting is B1234 for placement (results/model), A for WSD (results/wsd/model) and A for hierarchy."
    )


def test_disagreement_along_a_chain_is_stated():
    inputs = build_inputs({("B123", "wsd"): HURTS, ("B1234", "placement"): HELPS}, {"placement": "B1234"})
    assert get_recommendation(inputs).startswith(
        "The tasks disagree: removing parentheses helps placement, but follows removing notes, which hurts WSD."
    )


def test_step_that_hurts_after_the_recommended_setting_is_no_disagreement():
    inputs = build_inputs({("B123", "placement"): HELPS, ("B1234", "wsd"): HURTS}, {"all": "B123"})
    assert get_recommendation(inputs) == "Use setting B123: removing notes helps placement."


def test_contrary_verdict_of_one_hierarchy_experiment_is_in_the_headline(tmp_path):
    inputs = build_inputs({("B1234", "placement"): HELPS, ("B1234", "hierarchy", "glove"): HURTS})
    message = render_report(inputs, tmp_path)[1]
    assert re.search(r"removing parentheses.* helps \+0.050 +no effect +hurts -0.370\n.*\(glove\)\n", message)
    first_row, second_row = read_csv_rows(tmp_path, "verdicts")[:2]
    assert first_row[:4] == ["removing parentheses", "B123 → B1234", "helps", "0.05"]
    assert first_row[-5:] == ["hurts", "-0.37", "-0.4", "-0.34", "glove"]
    assert (second_row[2], second_row[-5], second_row[-1]) == ("", "no effect", "fasttext")


def test_steps_are_ordered_by_their_verdicts(tmp_path):
    verdicts = {"B": UNCHANGED, "B123": LEAKS, ("B1234", "wsd"): HURTS, "B1s34": HELPS, ("B1s34", "wsd"): HURTS}
    render_report(build_inputs(verdicts), tmp_path)
    settings = [row[1].partition(" → ")[2] for row in read_csv_rows(tmp_path, "verdicts")]
    assert list(dict.fromkeys(settings)) == ["B1s34", "B1234", "B123", "B1s", "B12", "B12345", "B"]


def test_words_precede_the_names_of_the_settings(default_run, tmp_path):
    html, message = render_report(default_run, tmp_path)
    assert "removing parentheses (B123 → B1234)" in message
    assert "Changed no text: dropping label-only senses (A → B).\n" in message
    assert html.index("removing parentheses") < html.index("B123")


def test_caption_states_the_rule_and_a_negligible_difference_has_no_minus_sign(tmp_path):
    html, message = render_report(build_inputs(), tmp_path)
    assert "An interval within ±0.01 is “no effect”, whether or not it includes zero." in html
    assert message.startswith("Use setting A, the simplest: no step is shown to help.\n")
    assert "-0.000" not in html + message + (tmp_path / "tables/verdicts.tex").read_text("utf-8")
    assert (format_score(-0.0004, "+"), Number(-0.0004).format_value()) == ("+0.000", "0.000")


def test_inconclusive_verdicts_say_what_would_settle_them(default_run):
    assert (  # (0.045 / 0.02)² = 5.06
        "To settle “can't tell”, placement needs about 6× the edges; WSD needs about 6× the lemmas; "
        "hierarchy needs hierarchy.seeds: [0, 1, 2]."
    ) in " ".join(format_headline(default_run).split())


def test_leak_has_its_reason_and_no_difference(tmp_path):
    html, message = render_report(build_inputs({"B12345": LEAKS}), tmp_path)
    assert f"Not valid for placement, WSD and hierarchy: {LEAK_REASON}." in " ".join(message.split())
    assert "The leak check rejects B1234 → B12345." in message
    assert f"The step B1234 → B12345 (removing examples) leaks: {LEAK_REASON}." in html
    assert "0.050" not in message


def test_controls_are_beside_the_scores(tmp_path):
    inputs = build_inputs()
    inputs.tables["controls"].loc[1, ["no_words", "valid"]] = 0.45, False
    html, message = render_report(inputs, tmp_path)
    assert message.splitlines()[-1] == (
        "Controls: Without the words, placement goes from 0.500 to 0.150 (valid); "
        "WSD goes from 0.500 to 0.450 (not valid). No leak was found."
    )
    assert "It found no leak." in html
    expected_row = ["WSD", "A", "not valid", "F1", "0.5", "0.45", "graph-prior", "0.125", "0.1"]
    assert read_csv_rows(tmp_path, "controls")[1] == expected_row


def test_control_without_scores_is_too_little_data(tmp_path):
    inputs = build_inputs()
    inputs.tables["controls"] = inputs.tables["controls"].assign(score=np.nan, no_words=np.nan, valid=False)
    message = render_report(inputs, tmp_path)[1]
    assert "placement has too little data; WSD has too little data." in message


def test_reason_stays_text_in_every_format(tmp_path):
    html, message = render_report(build_inputs({"B": LEAKS | {"reason": f"\x1b[31m{HOSTILE}"}}), tmp_path)
    assert "<script" not in html
    assert "\x1b" not in message


def test_default_headline_fits_a_terminal(default_run):
    lines = format_headline(default_run).splitlines()
    assert len(lines) <= 24
    assert max(map(cell_len, lines)) <= 80


def test_long_japanese_names_are_wrapped_by_terminal_cells():
    name = "語" * 60
    cleaning = {"run": ["A", name], "settings": {name: {"base": "A", "edits": [name]}}}
    config = Config(cleaning=cleaning | {"edits": {name: {"pattern": "x"}}})
    config.cleaning.settings.setdefault("A", Config().cleaning.settings["A"])
    headline = format_headline(build_inputs({name: HELPS}, {"all": name}, config=config))
    assert max(map(cell_len, headline.splitlines())) <= 80
    assert headline.count("語") == 4 * 60  # the setting and the edit, in the sentence and in the table


@pytest.mark.skipif(not shutil.which("chromium"), reason="no Chromium")
def test_default_headline_fits_the_first_screen(default_run, tmp_path):
    html = render_report(default_run, tmp_path)[0]
    script = "<script>document.title = document.querySelector('.headline').getBoundingClientRect().bottom</script>"
    measured_page = tmp_path / "measured.html"
    measured_page.write_text(re.sub("<meta http-equiv.*", "", html).replace("</body>", script), "utf-8")
    dom = open_in_chromium(measured_page, tmp_path / "profile", "--window-size=1280,720")[0]
    assert float(re.search("<title>(.*)</title>", dom)[1]) <= 720


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no LaTeX")
def test_headline_and_controls_compile(default_run, tmp_path):
    render_report(default_run, tmp_path)
    compile_latex(r"\input{tables/verdicts}\input{tables/controls}", tmp_path)


def test_step_names_only_the_added_edits_that_changed_a_sense():
    rows = [("B", "strip_labels", 9), ("C", "strip_labels", 9), ("C", "strip_notes", 2), ("C", "fill_reading", 0)]
    rows += [("C", "strip_parentheses", 1), ("C", "no_authors", 4)]
    edits = pd.DataFrame(rows, columns=["setting", "edit", "senses_changed"])
    assert describe_step(edits, "B", "C") == "removing notes and parentheses, applying no_authors"


@pytest.mark.parametrize("edit", BUILT_IN_EDITS)
def test_every_built_in_edit_has_a_description(edit):
    assert edit not in describe_edits([edit])
