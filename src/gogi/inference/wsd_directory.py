"""The self-contained directory of the `wsd` model."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from gogi.arrays import FloatArray
from gogi.cache.content_hash import compute_content_hash
from gogi.errors import GogiError
from gogi.inference.model_directory import MANIFEST_FILE, WEIGHTS_FILE, check_weights, read_manifest
from gogi.io.atomic import atomic_write
from gogi.io.formats import FORMAT_VERSION, read_arrays, write_arrays
from gogi.io.state import State, flatten_state, unflatten_state
from gogi.models.wsd.model import WsdModel
from gogi.models.wsd.storage import restore_model
from gogi.text.contexts import Context

if TYPE_CHECKING:
    from gogi.embeddings.transformer.span_encoder import SpanEncoder


class TransformerRecord(BaseModel):
    name: str
    revision: str | None
    digest: str


class WsdManifest(BaseModel):
    format_version: int = FORMAT_VERSION
    labels: dict[str, str | int]  # setting, vectors, seed, and model, which is `wsd`
    weights_sha256: str
    transformer: TransformerRecord | None


def write_wsd_directory(
    directory: Path, state: State, labels: dict[str, Any], transformer: TransformerRecord | None
) -> None:
    """The manifest is written last."""
    write_arrays(directory / WEIGHTS_FILE, flatten_state(state))
    digest = compute_content_hash(directory / WEIGHTS_FILE)
    manifest = WsdManifest(labels=labels | {"model": "wsd"}, weights_sha256=digest, transformer=transformer)
    with atomic_write(directory / MANIFEST_FILE) as temporary_path:
        temporary_path.write_text(manifest.model_dump_json(indent=1), "utf-8")


def load_wsd_model(directory: Path, transformer_name: str | None) -> WsdModel:
    """`transformer_name` is the user's `transformer.name`, in case the encoder's directory has moved.

    Raises:
        GogiError: the directory is incomplete or damaged, or holds another type of model.
    """
    manifest = read_manifest(directory, WsdManifest, is_wsd=True)
    check_weights(directory, manifest.weights_sha256)

    @cache
    def load_encoder() -> "SpanEncoder":
        import torch

        from gogi.devices.hardware import resolve_device
        from gogi.embeddings.transformer.record import resolve_pinned_source
        from gogi.embeddings.transformer.source import relocate_encoder
        from gogi.embeddings.transformer.span_encoder import SpanEncoder

        if not (record := manifest.transformer):
            raise GogiError("this file names no transformer. Copy the directory again.", directory / MANIFEST_FILE)
        source = resolve_pinned_source(relocate_encoder(record.name, transformer_name), record.revision, record.digest)
        weights = {name: torch.tensor(array) for name, array in state.get("encoder", {}).items()}
        encoder = SpanEncoder(source.directory, resolve_device("auto"), force_float32=bool(weights))
        encoder.load_state_dict(weights, strict=False)
        return encoder

    def encode_spans(contexts: Sequence[Context]) -> FloatArray:
        return load_encoder().encode_spans(contexts, reports_progress=len(contexts) > 100)

    try:
        state = unflatten_state(read_arrays(directory / WEIGHTS_FILE)[0])
        return restore_model(state, encode_spans)
    except (ValueError, LookupError, TypeError):
        raise GogiError("this file is damaged. Copy the model directory again.", directory / WEIGHTS_FILE) from None
