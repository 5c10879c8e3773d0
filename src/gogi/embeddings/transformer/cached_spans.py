"""Encodes spans through the text cache, so that settings share the vectors of their common texts."""

from collections.abc import Sequence
from functools import cached_property

from gogi.arrays import FloatArray
from gogi.devices.hardware import resolve_device
from gogi.embeddings.transformer.span_encoder import Span, SpanEncoder
from gogi.embeddings.transformer.text_cache import EncoderCache, get_or_encode


def format_span_key(span: Span) -> str:
    """The keys of one text have equal lengths and sort together, so the cache passes them to the encoder together."""
    return "{}\t{:05d}\t{:05d}".format(*span)


class CachedSpanEncoder(EncoderCache):
    def encode_spans(self, spans: Sequence[Span]) -> FloatArray:
        """See `SpanEncoder.encode_spans`."""
        keys = list(map(format_span_key, spans))
        span_by_key = dict(zip(keys, spans, strict=True))

        def encode_keys(missing_keys: list[str]) -> FloatArray:
            return self._encoder.encode_spans([span_by_key[key] for key in missing_keys], fixed_shapes=True)

        return get_or_encode(self.entry, keys, encode_keys)

    @cached_property
    def _encoder(self) -> SpanEncoder:
        return SpanEncoder(self.source.directory, resolve_device(self.device_name))
