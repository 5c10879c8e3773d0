"""Describes the WSD task's data sets and its protocol."""

import pandas as pd

from gogi.cache.downloads.urls import get_local_path
from gogi.config.model import Config
from gogi.report.blocks import Cell, Table, build_count_cell
from gogi.report.wsd.results import WsdResults

_METRIC_DEFINITION = (
    "Given a word in a sentence, the model selects one of that word's senses. F1 is the fraction of instances for "
    "which it is correct, so 1 is perfect. An instance that cannot be answered counts as wrong."
)


def uses_semcor(config: Config) -> bool:
    return config.wsd.train == "semcor"


def uses_xml_files(config: Config) -> bool:
    has_training_file = bool(config.wsd.train) and not uses_semcor(config)
    return has_training_file or any(dataset.path for dataset in config.wsd.datasets)


def describe_datasets(results: WsdResults) -> str:
    """Return a sentence on the size and origin of each data set that was used."""
    config, sentences = results.config, []
    paths = {dataset.name: dataset.path for dataset in config.wsd.datasets}
    for row in results.datasets.query("instances > 0").itertuples():
        size = f"{row.instances:,} instances of {row.lemmas:,} lemmas"
        if row.role == "train" and config.wsd.train:
            origin = "SemCor" if uses_semcor(config) else get_local_path(config.wsd.train).name
            sentences.append(f"The training corpus is {origin}, with {size}.")
        else:
            path = paths[row.dataset]
            origin = get_local_path(path).name if path else "the dictionary's own example sentences"
            sentences.append(f"The data set {row.dataset} has {size}, from {origin}.")
    return " ".join(sentences)


def describe_protocol(results: WsdResults) -> str:
    """Return sentences that define the metric, and the instances of the data set `examples` if it was scored."""
    sentences = [_METRIC_DEFINITION]
    for dataset in results.config.wsd.datasets:
        if not dataset.path and dataset.name in results.scored_datasets:
            sentences.append(
                f"For {dataset.name}, one example sentence is held out from every sense that has any, before "
                "cleaning, and only those senses are candidates."
            )
    return " ".join(sentences)


def list_notes(datasets: pd.DataFrame) -> list[str]:
    """Return the notes of each row of `datasets` that has any, after the name of its data set."""
    notes = []
    for row in datasets.itertuples():
        if len(row.notes):
            subject = "WSD training corpus" if row.role == "train" else f"WSD data set {row.dataset}"
            notes.append(f"{subject}: {' '.join(row.notes)}")
    return notes


def build_dataset_table(datasets: pd.DataFrame) -> Table:
    rows: list[list[Cell]] = []
    for row in datasets.itertuples():
        counts = row.instances, row.lemmas, row.unknown_lemmas, row.unknown_keys
        rows.append([row.dataset, row.role if row.instances else "skipped", *map(build_count_cell, counts)])
    caption = "The last two columns count the instances whose lemma or sense key the dictionary lacks."
    columns = ["Data set", "Role", "Instances", "Lemmas", "Unknown lemma", "Unknown key"]
    return Table("wsd-datasets", "The WSD data sets", caption, columns, rows, is_collapsed=True)
