"""The rule for verdicts, the variance of training, the controls and the recommendation."""

import numpy as np
import pandas as pd
import pytest

from gogi.cleaning.erasure import NO_WORDS, erase_words
from gogi.errors import GogiError
from gogi.evaluation import bootstrap
from gogi.evaluation.conclusions import TaskResults, write_conclusions
from gogi.evaluation.controls import build_control_table
from gogi.evaluation.intervals import compute_margin_of_error, estimate_replicate_variances
from gogi.evaluation.recommendation import SettingSelector
from gogi.evaluation.replicates import REPLICATE_COUNT, derive_seed
from gogi.evaluation.steps import Step
from gogi.evaluation.verdicts import compare_settings, get_verdict
from gogi.io.formats import read_metadata, read_table, write_table
from gogi.tasks.placement.scores import SCHEMA

BASES = {"A": None, "B": "A", "C": "B"}


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.001, 0.005, "no effect"),
        (-0.01, -0.002, "no effect"),
        (-0.004, 0.004, "no effect"),
        (0.002, 0.011, "helps"),
        (-0.03, -0.001, "hurts"),
        (-0.001, 0.011, "can't tell"),
        (np.nan, np.nan, "too little data"),
    ],
)
def test_negligible_interval_is_no_effect_even_if_it_excludes_zero(low, high, expected):
    assert get_verdict(Step("B", "A", 8, True), True, low, high) == expected


def test_all_variance_is_between_replicates_if_their_instances_agree():
    replicates = np.repeat(np.arange(5), 20)
    offsets = np.array([0.02, -0.01, 0.03, 0, 0.01])
    variances = estimate_replicate_variances(offsets[replicates], np.arange(100), replicates)
    assert variances == pytest.approx((offsets.var(ddof=1) / 5, 0))


@pytest.mark.parametrize(("training_noise", "min_rate_without"), [(0, 0), (0.03, 0.25)])
def test_interval_covers_noise_that_a_whole_replicate_shares(monkeypatch, training_noise, min_rate_without):
    """Studies with no true effect. The bound is 5% and two standard errors. The bootstrap alone is the control."""
    monkeypatch.setattr(bootstrap, "RESAMPLE_COUNT", 200)
    rng = np.random.default_rng(0)
    units = np.arange(500) // 2
    errors = []
    for _ in range(400):
        replicates = rng.integers(5, size=500)
        noise = (rng.normal(0, 0.1, 500) + rng.normal(0, training_noise, 5)[replicates])[:, None]
        margins = (compute_margin_of_error(noise, units, 0.05, assignments) for assignments in ([replicates], []))
        errors.append([abs(noise.mean()) > margin for margin in margins])
    rate, rate_without = np.mean(errors, axis=0)
    assert rate <= 0.072
    assert rate_without >= min_rate_without


def test_gain_that_one_replicate_supplies_is_not_established():
    queries = pd.DataFrame({"sense_id": np.arange(500), "parent_id": np.arange(500), "replicate": np.arange(500) % 5})
    queries = queries.assign(vectors="v", model="reranker", seed=0)
    gains = 0.1 * (queries["replicate"] == 0)
    ranks = pd.concat(
        [queries.assign(setting="A", reciprocal_rank=0), queries.assign(setting="B", reciprocal_rank=gains)]
    )

    def get_step_verdict(instances):
        return compare_settings([Step("B", "A", 9, True)], instances, lambda _: instances, SCHEMA, False)["verdict"][0]

    assert get_step_verdict(ranks) == "can't tell"
    assert get_step_verdict(ranks.drop(columns="replicate")) == "helps"


def test_neighboring_seeds_share_no_replicate():
    seeds = [derive_seed(seed, replicate) for seed in range(100) for replicate in range(REPLICATE_COUNT)]
    assert len(set(seeds)) == len(seeds)


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("<2>〔商〕続けてきた事をやめる。「店を―」", "<2>〔商〕"),
        ("((v. t.)) 《Obs.》 To bend （a sheet 〔sic〕）. ▽From Latin", "((v. t.))《Obs.》"),
        ("<一>【熱い】温度が高い。", "<一>【熱い】"),
        ("a pet", ""),
    ],
)
def test_erasure_retains_numbers_labels_and_spellings(definition, expected):
    assert erase_words(definition) == expected


def build_controls(score, no_words, layout):
    rows = [("A", "reranker", score), ("A", "layout", layout), ("A", "graph-prior", 0.1), ("A", "tfidf", 0.95)]
    rows += [("B", "reranker", 0.99), (NO_WORDS, "reranker", no_words)]
    scores = pd.DataFrame(rows, columns=["setting", "model", "mrr"]).assign(vectors="v", seed=0)
    return build_control_table(scores, SCHEMA, "A", ["reranker"], ["layout", "graph-prior"]).assign(split="folds")


@pytest.mark.parametrize(
    ("score", "no_words", "layout", "expected"),
    [(0.5, 0.34, 0.2, True), (0.5, 0.36, 0.2, False), (0.9, 0.96, 0.86, False), (0.3, 0.31, 0.9, False)],
)
def test_task_is_valid_if_erasure_costs_half_of_its_margin(score, no_words, layout, expected):
    (row,) = build_controls(score, no_words, layout).itertuples()
    assert (row.valid, row.baseline, row.score, row.no_words) == (expected, "layout", score, no_words)


def build_effects(**verdicts_by_task):
    differences = {"helps": 0.02, "hurts": -0.03}
    rows = [
        (task, setting, BASES[setting], verdict, differences.get(verdict, 0.05))
        for task, verdicts in verdicts_by_task.items()
        for setting, verdict in zip("BC", verdicts, strict=True)
    ]
    return pd.DataFrame(rows, columns=["task", "setting", "base", "verdict", "difference"])


@pytest.mark.parametrize(
    ("placement", "wsd", "expected"),
    [
        (["no effect", "can't tell"], ["can't tell", "not valid"], "AAA"),
        (["can't tell", "helps"], ["no effect", "no effect"], "CCC"),
        (["helps", "no effect"], ["no effect", "no effect"], "BBB"),
        (["hurts", "helps"], ["no effect", "no effect"], "AAA"),
        (["helps", "helps"], ["no effect", "hurts"], "BCB"),
        (["no effect", "helps"], ["hurts", "no effect"], "ACA"),
    ],
)
def test_recommendation_requires_help_and_no_harm_and_tasks_may_disagree(placement, wsd, expected):
    selector = SettingSelector(build_effects(placement=placement, wsd=wsd), BASES, {"A": 0.4, "B": 0.5, "C": 0.6})
    assert "".join(map(selector.recommend_setting, ["all", "placement", "wsd"])) == expected


def write_tables(directory, effects, controls, leaking_settings=()):
    effects = effects.drop(columns="task").assign(vectors="v", model="reranker", split="folds")
    write_table(directory / "task_effects", effects)
    write_table(directory / "task_controls", controls)
    write_table(directory / "leak", {"edit": ["copy"], "reason": ["adds the parent"]})
    tasks = [TaskResults("placement", directory / "task_effects", directory / "task_controls")]
    outputs = [directory / name for name in ("effects", "controls", "recommendation")]
    write_conclusions(tasks, BASES, dict.fromkeys(leaking_settings, directory / "leak"), *outputs)
    usable_settings = read_metadata(outputs[2])["usable_settings"]["placement"]
    return read_table(outputs[0]), read_table(outputs[2])["setting"].tolist(), usable_settings


def test_task_that_fails_its_control_selects_nothing(tmp_path):
    effects = build_effects(placement=["helps", "changed no text"])
    effects, settings, usable_settings = write_tables(tmp_path, effects, build_controls(0.9, 0.96, 0.86))
    assert effects["verdict"].tolist() == ["not valid", "changed no text"]
    assert effects["reason"].tolist() == ["the task fails its control", ""]
    assert (settings, usable_settings) == (["A", "A"], ["A"])


def test_leaking_setting_is_not_valid_and_not_usable(tmp_path):
    effects = build_effects(placement=["helps", "helps"])
    effects, settings, usable_settings = write_tables(tmp_path, effects, build_controls(0.5, 0.2, 0.2), ["C"])
    assert effects["verdict"].tolist() == ["helps", "not valid"]
    assert effects["reason"][1] == "the edit `copy` adds the parent"
    assert (settings, usable_settings) == (["B", "B"], ["A", "B"])


def test_run_without_a_sound_setting_names_the_leak(tmp_path):
    with pytest.raises(GogiError, match=r"in setting A, the edit `copy` adds the parent\. Fix the edit"):
        write_tables(tmp_path, build_effects(placement=["helps"] * 2), build_controls(0.5, 0.2, 0.2), "ABC")


def test_validation_verdicts_select_and_test_verdicts_are_reported(tmp_path):
    test = build_effects(placement=["helps", "helps"]).assign(part="test")
    validation = build_effects(placement=["helps", "hurts"]).assign(part="valid")
    effects, settings, _ = write_tables(tmp_path, pd.concat([test, validation]), build_controls(0.5, 0.2, 0.2))
    assert (effects["verdict"].tolist(), settings) == (["helps", "helps"], ["B", "B"])


@pytest.mark.parametrize(("count", "expected"), [(100, "can't tell"), (1000, "no effect")])
def test_equal_scores_of_changed_text_have_the_interval_of_the_rule_of_three(count, expected):
    ids = list(map(str, range(count)))
    columns = {
        "sense_id": ids,
        "parent_id": ids,
        "vectors": "v",
        "model": "reranker",
        "seed": 0,
        "reciprocal_rank": 1.0,
    }
    instances = pd.concat([pd.DataFrame(columns | {"setting": setting, "split": "folds"}) for setting in "AB"])
    (row,) = compare_settings([Step("B", "A", 8, True)], instances, lambda _: instances, SCHEMA, False).itertuples()
    assert (row.verdict, row.ci_high) == (expected, pytest.approx(3 / count, rel=0.01))
