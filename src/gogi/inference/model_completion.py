"""Makes each trained model's directory self-contained, and selects the run's best model."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from gogi.cache.content_hash import compute_content_hash
from gogi.cleaning.load_edit import compute_edit_digest
from gogi.cleaning.settings import resolve_edit_pipeline
from gogi.config.model import Config, TokenizerConfig
from gogi.dictionary.model import Conventions
from gogi.inference.model_directory import ModelManifest, name_model_files, write_model_directory
from gogi.io.formats import read_metadata, read_table
from gogi.models.model_files import ModelFiles
from gogi.tasks.hierarchy.model_selection import compute_selection_scores


def complete_model_directories(
    models: Sequence[ModelFiles],
    scores: Path,
    senses: Path,
    config: Config,
    common_ranks: Mapping[str, Path],
    best_directory: Path,
) -> None:
    """Copy the model with the best clean validation MRR, adjusted for the size of its graph, to `best_directory`."""
    table = read_table(scores)
    table = table[(table["subset"] == "clean") & table["model"].isin({files.model_type for files in models})]
    bases = {name: config.cleaning.settings[name].base for name in config.cleaning.run}
    common_tables = {setting: read_table(path) for setting, path in common_ranks.items()}
    table["selection_score"] = compute_selection_scores(table, bases, common_tables).fillna(-math.inf)
    table = table.set_index(list(models[0].labels))
    candidates = []
    for files in models:
        valid_mrr, selection_score = table.loc[tuple(files.labels.values()), ["valid_mrr", "selection_score"]]
        manifest = build_model_manifest(
            files.labels, files.weights, None if math.isnan(valid_mrr) else valid_mrr, senses, config
        )
        write_model_directory(files.weights.parent, name_model_files(files), manifest)
        candidates.append((selection_score, files, manifest))
    _, files, manifest = max(candidates, key=lambda candidate: candidate[0])
    write_model_directory(best_directory, name_model_files(files), manifest)


def build_model_manifest(
    labels: dict[str, str | int], weights: Path, valid_mrr: float | None, senses: Path, config: Config
) -> ModelManifest:
    edits, dicdir = resolve_edit_pipeline(str(labels["setting"]), config.cleaning), config.tokenizer.dicdir
    return ModelManifest(
        labels=labels,
        valid_mrr=valid_mrr,
        weights_sha256=compute_content_hash(weights),
        dictionary_format=config.dictionary.format,
        conventions=Conventions(**read_metadata(senses)["conventions"]),
        edits=edits,
        python_edits={name: compute_edit_digest({name: edit}) for name, edit in edits.items() if edit and edit.file},
        tokenizer=TokenizerConfig(name=config.tokenizer.name, dicdir=dicdir and dicdir.absolute()),
        headwords_in_text=config.hierarchy.headwords_in_text,
    )
