"""The placement task's conclusions in prose: which setting to use, why, and how accurate its model is."""

from gogi.evaluation.verdicts import TOO_LITTLE_DATA
from gogi.report.placement.results import PlacementResults
from gogi.report.recommendation import describe_single_setting, explain_recommendation
from gogi.report.terminal import format_score

MRR_DEFINITION = (
    "Given a sense, the reranker ranks the candidates for its parent. The mean reciprocal rank (MRR) is the mean of "
    "1 / rank of the true parent, so higher is better and 1 is perfect."
)


def describe_recommendation(results: PlacementResults) -> str:
    """Return sentences that name the setting of results/model, and the reason for it."""
    setting, verdicts = results.recommended_setting, results.verdicts
    if not results.has_queries:
        return (
            f"There is {TOO_LITTLE_DATA} to recommend a setting: the dictionary has no edges to test on. "
            f"results/model uses setting {setting}. Give the senses parents to compare settings."
        )
    if len(results.settings) == 1:
        return describe_single_setting(setting)
    if results.has_own_split:
        return f"Use setting {setting}: the validation queries selected it. The verdicts are on the test queries."
    return explain_recommendation(f"Use setting {setting}", setting, verdicts, results.config.cleaning)


def describe_accuracy(results: PlacementResults) -> str:
    """Return sentences on the scores of the recommended setting, beside those of the best baseline."""
    setting = results.recommended_setting
    scores = results.get_scores(setting)
    if not scores.queries > 0:
        return f"Setting {setting} has no edges to test on."
    baseline = max(results.baselines, key=lambda model: results.get_scores(setting, model).mrr)
    baseline_mrr = results.get_scores(setting, baseline).mrr
    return (
        f"Under {setting}, on {scores.queries:,.0f} test queries, the reranker's MRR (mean reciprocal rank) is "
        f"{format_score(scores.mrr)}, against {format_score(baseline_mrr)} for {baseline}, "
        f"the best baseline. The parent is first for {scores.hits1:.0%} and in the top ten for {scores.hits10:.0%}."
    )
