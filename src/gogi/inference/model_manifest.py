"""Describes a trained model's preprocessing, and lists the files that this preprocessing needs."""

from collections.abc import Mapping
from pathlib import Path

from gogi.cache.content_hash import compute_content_hash
from gogi.cleaning.load_edit import compute_edit_digest, uses_lookup
from gogi.cleaning.settings import resolve_edit_pipeline
from gogi.config.model import Config, TokenizerConfig
from gogi.dictionary.model import Conventions
from gogi.inference.model_directory import LOOKUP_FILES, ModelManifest
from gogi.io.formats import read_metadata


def name_lookup_files(setting: str, config: Config, senses: Path, unsampled_senses: Path) -> dict[str, Path]:
    """Return the two sense tables by their names in a model directory, if an edit of `setting` takes a lookup."""
    edits = resolve_edit_pipeline(setting, config.cleaning)
    if not any(uses_lookup(name, edit) for name, edit in edits.items()):
        return {}
    return dict(zip(LOOKUP_FILES, (senses, unsampled_senses), strict=True))


def build_model_manifest(
    labels: dict[str, str | int],
    weights: Path,
    valid_mrr: float | None,
    senses: Path,
    lookup_files: Mapping[str, Path],
    config: Config,
) -> ModelManifest:
    """Return the manifest of the model with `labels` and `weights`. `lookup_files` is from `name_lookup_files`."""
    edits = resolve_edit_pipeline(str(labels["setting"]), config.cleaning)
    dicdir = config.tokenizer.dicdir
    return ModelManifest(
        labels=labels,
        valid_mrr=valid_mrr,
        weights_sha256=compute_content_hash(weights),
        dictionary_format=config.dictionary.format,
        conventions=Conventions(**read_metadata(senses)["conventions"]),
        edits=edits,
        python_edits={name: compute_edit_digest({name: edit}) for name, edit in edits.items() if edit and edit.file},
        lookup_sha256={name: compute_content_hash(path) for name, path in lookup_files.items()},
        tokenizer=TokenizerConfig(name=config.tokenizer.name, dicdir=dicdir and dicdir.absolute()),
        headwords_in_text=config.hierarchy.headwords_in_text,
    )
