"""Makes each trained model's directory self-contained, and selects the run's best model."""

import math
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from gogi.config.model import Config
from gogi.dictionary.sources import SOURCES_FILE
from gogi.inference.model_directory import name_model_files, write_model_directory
from gogi.inference.model_manifest import build_model_manifest, name_lookup_files
from gogi.io.formats import read_table
from gogi.models.model_files import ModelFiles
from gogi.tasks.hierarchy.model_selection import compute_selection_scores


def complete_model_directories(
    models: Sequence[ModelFiles],
    usable_settings: Collection[str],
    scores: Path,
    senses: Path,
    unsampled_senses: Path,
    source_texts: Path,
    config: Config,
    common_ranks: Mapping[str, Path],
    best_directory: Path,
) -> list[Path]:
    """Copy the model with the best clean validation MRR, adjusted for the size of its graph, to `best_directory`.

    Only the models of `usable_settings` compete. Returns the files that were added to the directories.
    """
    table = read_table(scores)
    table = table[(table["subset"] == "clean") & table["model"].isin({files.model_type for files in models})]
    bases = {name: config.cleaning.settings[name].base for name in config.cleaning.run}
    common_tables = {setting: read_table(path) for setting, path in common_ranks.items()}
    table["selection_score"] = compute_selection_scores(table, bases, common_tables).fillna(-math.inf)
    table = table.set_index(list(models[0].labels))
    candidates = []
    added_files = []
    for files in models:
        valid_mrr, selection_score = table.loc[tuple(files.labels.values()), ["valid_mrr", "selection_score"]]
        lookup_files = name_lookup_files(str(files.labels["setting"]), config, senses, unsampled_senses)
        manifest = build_model_manifest(
            files.labels, files.weights, None if math.isnan(valid_mrr) else valid_mrr, senses, lookup_files, config
        )
        sources = {**name_model_files(files), **lookup_files, SOURCES_FILE: source_texts}
        added_files += write_model_directory(files.weights.parent, sources, manifest, uses_links=True)
        if files.labels["setting"] in usable_settings:
            candidates.append((selection_score, sources, manifest))
    _, sources, manifest = max(candidates, key=lambda candidate: candidate[0])
    return added_files + write_model_directory(best_directory, sources, manifest)
