"""The WSD task's conclusions in prose: which setting to use, why, and how accurate its model is."""

from dataclasses import replace

from gogi.report.recommendation import describe_single_setting, explain_recommendation
from gogi.report.terminal import format_score
from gogi.report.wsd.results import FIRST_SENSE, RANDOM, WSD_MODEL, WsdResults

SKIPPED_MESSAGE = "Word sense disambiguation (WSD) is skipped, because no data set has instances to test on."
_BASELINE_NAMES = {RANDOM: "a random candidate", FIRST_SENSE: "the first sense"}


def describe_recommendation(results: WsdResults) -> str:
    """Return sentences that name the setting of results/wsd/model, and the reason for it."""
    setting, dataset, effects = results.recommended_setting, results.scored_datasets[0], results.verdicts.effects
    if len(results.settings) == 1:
        return describe_single_setting(setting)
    verdicts = replace(results.verdicts, effects=effects[effects["dataset"] == dataset], experiment_columns=())
    explanation = explain_recommendation(_format_opening(results), setting, verdicts, results.config.cleaning)
    return explanation + _describe_selecting_dataset(results)


def describe_verdicts(results: WsdResults) -> str:
    """Return sentences that name the setting of results/wsd/model, and state every verdict."""
    return f"{_format_opening(results)}.{_describe_selecting_dataset(results)} {results.verdicts.describe()}"


def describe_accuracy(results: WsdResults) -> str:
    """Return a sentence per data set on the F1 of the recommended setting, beside that of the baselines."""
    setting, sentences = results.recommended_setting, []
    for dataset in results.scored_datasets:
        best_baseline, comparisons = results.find_best_baseline(dataset, setting), []
        for model in dict.fromkeys([RANDOM, FIRST_SENSE, best_baseline]):
            f1 = format_score(results.get_scores(dataset, setting, model).f1)
            suffix = " (the best baseline)" if model == best_baseline else ""
            comparisons.append(f"{f1} for {_BASELINE_NAMES.get(model, model)}{suffix}")
        scores = results.get_scores(dataset, setting, WSD_MODEL)
        sentences.append(
            f"Under {setting}, on the {scores.instances:,.0f} instances of {dataset}, the WSD model's F1 is "
            f"{format_score(scores.f1)}, against {', '.join(comparisons[:-1])} and {comparisons[-1]}."
        )
    return " ".join(sentences)


def _format_opening(results: WsdResults) -> str:
    return f"For word sense disambiguation (WSD), use setting {results.recommended_setting}"


def _describe_selecting_dataset(results: WsdResults) -> str:
    first, *others = results.scored_datasets
    return f" The setting is selected on {first}." if others else ""
