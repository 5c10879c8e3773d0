"""Concatenate all predictions, and correlate them with the gold scores."""

from pathlib import Path

from gogi.io.formats import write_table
from gogi.io.labeled_tables import LabeledPath, concatenate_tables
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.similarity.correlations import KEY_COLUMNS, build_correlation_table
from gogi.tasks.similarity.tables import concatenate_predictions


def main(
    prediction_files: tuple[LabeledPath, ...],
    importance_files: tuple[LabeledPath, ...],
    predictions: Output[Path],
    similarity: Output[Path],
    importance: Output[Path],
) -> None:
    prediction_table = concatenate_predictions(prediction_files)
    write_table(predictions, prediction_table)
    write_table(similarity, build_correlation_table(prediction_table))
    write_table(importance, concatenate_tables(importance_files, KEY_COLUMNS))


if __name__ == "__main__":
    run_stage(main)
