"""The placement task's metric and accuracy in prose."""

from gogi.evaluation.controls import LAYOUT
from gogi.report.placement.results import PlacementResults
from gogi.report.terminal import format_score

MRR_DEFINITION = (
    "Given a sense, the reranker ranks the candidates for its parent. The mean reciprocal rank (MRR) is the mean of "
    "1 / rank of the true parent, so higher is better and 1 is perfect."
)


def describe_accuracy(results: PlacementResults) -> str:
    """Return sentences on the scores of the recommended setting, beside those of the best baseline."""
    setting = results.recommended_setting
    if not results.has_queries:
        return (
            f"The dictionary has no edges to test placement on. results/model uses setting {setting}. "
            "Give the senses parents to compare settings on this task."
        )
    scores = results.get_scores(setting)
    if not scores.queries > 0:
        return f"Setting {setting} has no edges to test on."
    competitors = [model for model in results.baselines if not (model == LAYOUT and results.is_layout_hidden)]
    baseline = max(competitors, key=lambda model: results.get_scores(setting, model).mrr)
    baseline_mrr = results.get_scores(setting, baseline).mrr
    return (
        f"Under {setting}, on {scores.queries:,.0f} test queries, the reranker's MRR (mean reciprocal rank) is "
        f"{format_score(scores.mrr)}, against {format_score(baseline_mrr)} for {baseline}, "
        f"the best baseline. The parent is first for {scores.hits1:.0%} and in the top ten for {scores.hits10:.0%}."
    )
