"""The saved runs, with the headline score of each task."""

import logging
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gogi.errors import GogiError
from gogi.evaluation.recommendation import ALL_TASKS
from gogi.pipeline.saved_runs.conclusions import read_recommendation
from gogi.pipeline.saved_runs.directory import SavedRun, list_run_directories, read_saved_run, wrap_data_errors

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunSummary:
    """A score is None if its task did not run, and NaN if it is undefined."""

    name: str
    directory: Path
    date: datetime
    dictionary: str
    setting: str | None  # the run's recommendation, from all of its tasks
    placement_mrr: float | None  # the reranker's, with `placement_setting`
    hierarchy_mrr: float | None  # on the clean test queries, of the experiment that validation selected
    similarity_pearson: dict[str, float]  # the combined predictor's, by data set
    wsd_setting: str | None  # that of `results/wsd/model`
    wsd_f1: dict[str, float]  # the model's with that setting, by data set; a skipped data set is absent
    placement_setting: str | None  # that of `results/model`


def summarize_runs(results_directory: Path) -> list[RunSummary]:
    """Return the saved runs in `results_directory`, oldest first. A damaged run is skipped with a warning."""
    if not results_directory.is_dir():
        message = "there is no such directory. Run this in the working directory, or pass --results."
        raise GogiError(message, results_directory)
    summaries = []
    for directory in list_run_directories(results_directory):
        try:
            with wrap_data_errors(directory):
                summaries.append(_summarize_run(read_saved_run(directory)))
        except (GogiError, OSError) as error:
            logger.warning(f"skipped a saved run: {error}")
    return sorted(summaries, key=lambda summary: summary.date)


def _summarize_run(run: SavedRun) -> RunSummary:
    wsd_setting = run.manifest.wsd_labels.get("setting") if run.has_table("wsd") else None
    recommendation = read_recommendation(run)
    return RunSummary(
        name=run.directory.name,
        directory=run.directory,
        date=run.manifest.date,
        dictionary=_describe_dictionary(run),
        setting=recommendation.get(ALL_TASKS),
        placement_mrr=_read_placement_mrr(run) if run.has_table("placement") else None,
        hierarchy_mrr=_read_hierarchy_mrr(run) if run.has_table("hierarchy") else None,
        similarity_pearson=_read_correlations(run) if run.has_table("similarity") else {},
        wsd_setting=None if wsd_setting is None else str(wsd_setting),
        wsd_f1={} if wsd_setting is None else _read_wsd_f1(run, str(wsd_setting)),
        placement_setting=recommendation.get("placement"),
    )


def _describe_dictionary(run: SavedRun) -> str:
    file_format, language, path = (run.config[f"dictionary.{key}"] for key in ("format", "language", "path"))
    return Path(path).name if path and file_format != "wordnet" else f"{file_format} ({language})"


def _read_placement_mrr(run: SavedRun) -> float:
    scores, labels = run.read_table("placement"), run.manifest.model_labels
    scores = scores[scores["model"] == "reranker"]
    for column in {"setting", "vectors"} & labels.keys():
        scores = scores[scores[column] == labels[column]]
    return float(scores["mrr"].mean())


def _read_hierarchy_mrr(run: SavedRun) -> float:
    scores = run.read_table("hierarchy")
    is_first_split = scores["split"] == run.config["hierarchy.splits"][0]
    scores = scores[is_first_split & scores["model"].isin(run.config["hierarchy.models"])]
    if setting := run.manifest.hierarchy_labels.get("setting"):  # the best validation MRR can be that of a leak
        scores = scores[scores["setting"] == setting]
    clean_scores = scores[scores["subset"] == "clean"]
    means = clean_scores.groupby(["setting", "vectors", "model"], sort=False)[["valid_mrr", "mrr"]].mean()
    return float(means.sort_values("valid_mrr", ascending=False, kind="stable")["mrr"].iloc[0])


def _read_wsd_f1(run: SavedRun, setting: str) -> dict[str, float]:
    scores = run.read_table("wsd")
    scores = scores[(scores["model"] == "wsd") & (scores["subset"] == "all") & (scores["setting"] == setting)]
    return {str(dataset): float(f1) for dataset, f1 in scores.groupby("dataset", sort=False)["f1"].mean().items()}


def _read_correlations(run: SavedRun) -> dict[str, float]:
    scores = run.read_table("similarity")
    datasets = [dataset["name"] for dataset in run.config["similarity.datasets"]]
    combined = scores[(scores["method"] == "combined") & scores["dataset"].isin(datasets)].drop_duplicates("dataset")
    return {str(row.dataset): float(row.pearson) for row in combined.itertuples()}
