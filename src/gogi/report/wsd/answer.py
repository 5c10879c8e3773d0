"""The WSD task's accuracy in prose."""

from gogi.report.terminal import format_score
from gogi.report.wsd.results import FIRST_SENSE, RANDOM, WSD_MODEL, WsdResults

SKIPPED_MESSAGE = "Word sense disambiguation (WSD) is skipped, because no data set has instances to test on."
_BASELINE_NAMES = {RANDOM: "a random candidate", FIRST_SENSE: "the first sense"}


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
