"""A self-contained model directory, and its manifest."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from gogi.cache.content_hash import compute_content_hash
from gogi.cleaning.settings import EditPipeline
from gogi.config.model import DictionaryFormat, TokenizerConfig
from gogi.dictionary.model import Conventions
from gogi.dictionary.sources import SOURCES_FILE, SourceTexts
from gogi.errors import GogiError
from gogi.io.atomic import atomic_write, copy_file
from gogi.io.formats import FORMAT_VERSION
from gogi.models.model_files import ModelFiles

MANIFEST_FILE, WEIGHTS_FILE = "model.json", "model.safetensors"
TEXTS_FILE, TRIPLES_FILE = "texts.parquet", "triples.parquet"
VECTORS_FILE, TRANSFORMER_FILE = "vectors.safetensors", "transformer.safetensors"
SENSES_FILE = "senses.parquet"
LOOKUP_FILES = ("lookup.parquet", "lookup_unsampled.parquet")  # the senses that the edits can look up
RERANKER = "reranker"
_SENSE_MODEL_FILES = (WEIGHTS_FILE, TRIPLES_FILE, TEXTS_FILE, VECTORS_FILE, TRANSFORMER_FILE)  # as in ModelFiles


class ModelManifest(BaseModel):
    """A model's type and preprocessing. Its hyperparameters are in the metadata of its weights."""

    format_version: int = FORMAT_VERSION
    labels: dict[str, str | int]  # setting, vectors, model (its type), split and seed
    valid_mrr: float | None
    weights_sha256: str
    dictionary_format: DictionaryFormat
    conventions: Conventions
    edits: EditPipeline
    python_edits: dict[str, str]  # the digest of each one's code
    lookup_sha256: dict[str, str] = {}  # by name in LOOKUP_FILES; empty if no edit takes a lookup
    tokenizer: TokenizerConfig
    headwords_in_text: bool
    encoder_directory: Literal["encoder"] | None = None  # in a reranker, the model that supplies its sense vectors


def read_model_manifest(directory: Path) -> ModelManifest:
    return read_manifest(directory, ModelManifest, is_wsd=False)


def read_manifest[Manifest: BaseModel](directory: Path, manifest_type: type[Manifest], is_wsd: bool) -> Manifest:
    """Raises GogiError if `directory` has no manifest, a damaged one, a newer one, or one for another task."""
    if not (path := directory / MANIFEST_FILE).is_file():
        raise GogiError(
            "there is no finished model here. Run the workflow, or name a directory with a model.json.", directory
        )
    try:
        values = json.loads(path.read_bytes())
        if values["format_version"] > FORMAT_VERSION:
            raise GogiError(f"this model has format {values['format_version']}, from a newer gogi. Upgrade gogi.", path)
        if (values["labels"]["model"] == "wsd") != is_wsd:
            expected = "results/wsd/model" if is_wsd else "results/model"
            raise GogiError(f"this model is for another task. Use a directory such as {expected}.", directory)
        return manifest_type.model_validate(values)
    except (ValidationError, ValueError, LookupError, TypeError):
        raise GogiError("this file is damaged. Copy the model directory again.", path) from None


def check_weights(directory: Path, expected_sha256: str) -> None:
    if compute_content_hash(directory / WEIGHTS_FILE) != expected_sha256:
        raise GogiError(
            "these weights do not match `weights_sha256` in model.json. "
            "Finish the workflow's run, or copy the directory again.",
            directory / WEIGHTS_FILE,
        )


def load_source_texts(directory: Path) -> SourceTexts:
    """Return the texts that the model in `directory` shows. Without them it shows the definitions that it read."""
    return SourceTexts(path if (path := directory / SOURCES_FILE).is_file() else None)


def list_lookup_files(directory: Path, manifest: ModelManifest) -> list[Path]:
    """Return the sense tables in `directory` for the lookup of the model's edits, if they take one.

    Raises:
        GogiError: a table is missing, or differs from the one that `manifest` records.
    """
    paths = [directory / name for name in LOOKUP_FILES if name in manifest.lookup_sha256]
    for path in paths:
        if not path.is_file() or compute_content_hash(path) != manifest.lookup_sha256[path.name]:
            raise GogiError(
                "this file is missing, or does not match `lookup_sha256` in model.json. Copy the directory again.", path
            )
    return paths


def list_model_files(directory: Path, manifest: ModelManifest) -> ModelFiles:
    weights, triples, texts, vectors, transformer = (directory / name for name in _SENSE_MODEL_FILES)
    return ModelFiles(manifest.labels, weights, triples, texts, vectors, transformer if transformer.exists() else None)


def name_model_files(files: ModelFiles) -> dict[str, Path | None]:
    """Return `files` by their names in a model directory."""
    return dict(zip(_SENSE_MODEL_FILES, files[1:], strict=True))


def write_model_directory(
    directory: Path, sources: Mapping[str, Path | None], manifest: ModelManifest, uses_links: bool = False
) -> list[Path]:
    """Copy `sources` into `directory` under their names, replacing any earlier model, and return the new files.

    With `uses_links` they are hard links where that is possible. The manifest is written last.
    """
    directory.mkdir(parents=True, exist_ok=True)
    if not manifest.encoder_directory:
        shutil.rmtree(directory / "encoder", ignore_errors=True)
    files = []
    for name in (*_SENSE_MODEL_FILES, SENSES_FILE, SOURCES_FILE, *LOOKUP_FILES):
        if (source := sources.get(name)) != directory / name:
            (directory / name).unlink(missing_ok=True)
            if source:
                files.append(directory / name)
                (_link_or_copy if uses_links else copy_file)(source, directory / name)
    with atomic_write(directory / MANIFEST_FILE) as temporary_path:
        temporary_path.write_text(manifest.model_dump_json(indent=1), "utf-8")
    return files


def _link_or_copy(source: Path, destination: Path) -> None:
    """A hard link is safe, because gogi replaces files and never writes into one."""
    try:
        os.link(source, destination)
    except OSError:
        copy_file(source, destination)
