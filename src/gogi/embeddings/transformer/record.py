"""A model's `transformer.safetensors`: its senses' transformer vectors, and which encoder produced them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from gogi.embeddings.transformer.encoder import PretrainedEncoder
from gogi.embeddings.transformer.source import EncoderSource, relocate_encoder, resolve_cached_encoder
from gogi.errors import GogiError
from gogi.io.formats import read_arrays, write_arrays
from gogi.text.token_tables import SenseText, read_texts

_VERIFIED_SENSE_COUNT = 16
_MIN_MEAN_COSINE = 0.99  # allows for bfloat16 rounding


def write_transformer_vectors(
    path: Path, senses: Sequence[SenseText], source: EncoderSource, device: torch.device
) -> None:
    """Encode `senses` with `source` on `device`, and write the vectors and the encoder's identity to `path`."""
    encoder = PretrainedEncoder(source.directory, device)
    encoder.quantize_layers()
    vectors = encoder.encode_senses(senses)
    write_arrays(path, {"vectors": vectors}, pooling="encoder", revision=source.revision, digest=source.digest)


def load_recorded_encoder(vectors_path: Path, texts_path: Path, encoder: str | EncoderSource) -> PretrainedEncoder:
    """Load `encoder` (a name, or one already resolved) with the pooling that produced `vectors_path`.

    `texts_path` holds the senses of `vectors_path`. Raises GogiError if another encoder produced the file.
    """
    arrays, metadata = read_arrays(vectors_path)
    expected_digest = metadata.get("digest")
    encoder = resolve_pinned_source(encoder, metadata.get("revision"), expected_digest)
    # A file without this metadata was produced with mean pooling and no prompt.
    force_mean_pooling = metadata.get("pooling", "mean") == "mean"
    pretrained_encoder = PretrainedEncoder(encoder.directory, torch.device("cpu"), force_mean_pooling)
    if expected_digest is None:
        senses = read_texts(texts_path)
        indices = np.unique(np.linspace(0, len(senses) - 1, _VERIFIED_SENSE_COUNT).astype(int))
        expected = arrays["vectors"][indices]
        actual = pretrained_encoder.encode_senses([senses[index] for index in indices])
        # Every non-zero row has unit length, so this compares the mean cosine similarity.
        if actual.shape != expected.shape or (actual * expected).sum() < _MIN_MEAN_COSINE * (expected**2).sum():
            raise _build_mismatch_error(encoder, f"it does not reproduce the vectors in {vectors_path}")
    return pretrained_encoder


def load_relocated_encoder(record: Mapping[str, Any], configured_name: str | None) -> PretrainedEncoder:
    """Load the encoder that has the `name`, `revision` and `digest` in `record` on the CPU.

    `configured_name` is used if its directory has moved. Raises GogiError if its files do not have the digest.
    """
    name = relocate_encoder(record["name"], configured_name)
    return PretrainedEncoder(
        resolve_pinned_source(name, record["revision"], record["digest"]).directory, torch.device("cpu")
    )


def resolve_pinned_source(encoder: str | EncoderSource, revision: str | None, digest: str | None) -> EncoderSource:
    source = resolve_cached_encoder(encoder, revision, digest) if isinstance(encoder, str) else encoder
    if digest not in (None, source.digest):
        raise _build_mismatch_error(source, f"its files have the digest {source.digest}, not {digest}")
    return source


def _build_mismatch_error(source: EncoderSource, reason: str) -> GogiError:
    message = f"this is not the encoder that the model was trained with: {reason}."
    return GogiError(f"{message} Restore the original encoder, or retrain the model.", source.directory)
