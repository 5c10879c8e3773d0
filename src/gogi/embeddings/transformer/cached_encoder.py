"""Encodes senses through the text cache. If every text is cached, this imports no torch."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gogi.arrays import FloatArray
from gogi.cache.artifact_cache import CACHE_DIRECTORY
from gogi.devices.hardware import resolve_device
from gogi.embeddings.transformer.source import read_encoder_manifest
from gogi.embeddings.transformer.text_cache import EncoderCache, get_or_encode
from gogi.text.token_tables import SenseText

if TYPE_CHECKING:
    from gogi.embeddings.transformer.encoder import PretrainedEncoder

logger = logging.getLogger(__name__)


class CachedEncoder(EncoderCache):
    def encode_senses(self, senses: Sequence[SenseText]) -> FloatArray:
        """Return (senses, 2, dimensions), as `PretrainedEncoder.encode_senses` does."""
        texts = [text for sense in senses for text in (sense.lemma_text, sense.definition)]
        vectors = self.encode_texts(texts)
        return vectors.reshape(len(senses), 2, vectors.shape[1])

    def encode_texts(self, texts: Sequence[str]) -> FloatArray:
        return get_or_encode(
            self.entry,
            texts,
            lambda missing: self._encoder.encode_texts(missing, reports_progress=False, fixed_shapes=True),
        )

    @cached_property
    def _encoder(self) -> "PretrainedEncoder":
        from gogi.embeddings.transformer.encoder import PretrainedEncoder

        device = resolve_device(self.device_name)
        encoder = PretrainedEncoder(self.source.directory, device)
        is_quantized = encoder.quantize_layers()
        logger.info("device %s%s", device.type, ", in 8-bit integers" if is_quantized else "")
        return encoder


class RunTransformer(NamedTuple):
    encode_texts: Callable[[Sequence[str]], FloatArray]
    record: dict[str, str | None]  # what `load_relocated_encoder` requires to load it again


def load_run_transformer(manifest: Path | None, names: list[str], device_name: str) -> RunTransformer | None:
    """Return the transformer of `manifest`, whose `transformer.name` is the one item of `names`, or else None."""
    if not manifest:
        return None
    source = read_encoder_manifest(manifest)
    record = {"name": names[0], "revision": source.revision, "digest": source.digest}
    return RunTransformer(CachedEncoder(source, device_name, CACHE_DIRECTORY).encode_texts, record)
