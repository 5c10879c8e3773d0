"""Encodes a span of a text, such as a word in its sentence, with a pretrained transformer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gogi import progress
from gogi.arrays import FloatArray
from gogi.devices.precision import move_to_device
from gogi.devices.token_budget import split_by_token_budget, split_into_fixed_shapes
from gogi.embeddings.transformer.loading import OUT_OF_GPU_MEMORY, build_encoder_error, load_encoder
from gogi.embeddings.transformer.parallel import map_batches
from gogi.errors import GogiError
from gogi.text.kana_width import widen_span

Span = tuple[str, int, int]  # a text, and character offsets. An empty span stands for the whole text
BLOCK_COUNT = 3  # the span in the middle layers, the span in the last layer, and the whole text in the last layer
_TOKENS_PER_BATCH = {"cpu": 1024, "cuda": 16_384}


class SpanBatch(NamedTuple):
    token_ids: Tensor  # (sequences, length)
    attention_mask: Tensor
    span_indices: list[int]  # the index of each span in the caller's list
    rows: Tensor  # (spans,): each span's sequence
    span_mask: Tensor  # (spans, length)


class SpanEncoder(nn.Module):
    def __init__(self, directory: Path, device: torch.device, force_float32: bool = False) -> None:
        """See `load_encoder` for the parameters and errors."""
        super().__init__()
        encoder = load_encoder(directory, device, force_float32=force_float32)
        self.directory, self.device, self.model, self.tokenizer = directory, device, encoder[0].model, encoder.tokenizer
        (word,), framed_word = self._tokenize_texts(["a"]), self.tokenizer("a")["input_ids"]
        position = framed_word.index(word[0])
        self._prefix, self._suffix = framed_word[:position], framed_word[position + len(word) :]
        self._max_length = encoder.max_seq_length - len(self._prefix) - len(self._suffix)
        self.eval()

    def collate_spans(self, spans: Sequence[Span], fixed_shapes: bool = False) -> Iterator[SpanBatch]:
        """Yield batches of sequences of similar length. Spans of one text share a sequence, unless it is too long.

        With `fixed_shapes`, the batches are those of `split_into_fixed_shapes`.
        """
        spans = [widen_span(*span) for span in spans]
        texts = list(dict.fromkeys(text for text, _, _ in spans))
        ids_by_text = dict(zip(texts, self._tokenize_texts(texts), strict=True))
        # Prefixes give token offsets for every tokenizer, including those without an offset mapping.
        prefixes = self._tokenize_texts([text[:offset].rstrip() for text, *offsets in spans for offset in offsets])
        spans_by_sequence = defaultdict[tuple[int, ...], list[tuple[int, int, int]]](list)
        for index, (text, start, end) in enumerate(spans):
            ids = ids_by_text[text] or [self.tokenizer.pad_token_id]
            common = takewhile(lambda pair: pair[0] == pair[1], zip(ids, prefixes[2 * index], strict=False))
            first = min(len(list(common)), len(ids) - 1) if start < end else 0
            last = max(first + 1, len(prefixes[2 * index + 1])) if start < end else len(ids)
            offset = 0 if last <= self._max_length else max(0, first - self._max_length // 2)
            window = ids[offset : offset + self._max_length]
            first, last = (min(position - offset, len(window)) + len(self._prefix) for position in (first, last))
            spans_by_sequence[*self._prefix, *window, *self._suffix].append((index, first, last))
        sequences = sorted(spans_by_sequence, key=len, reverse=True)
        lengths = list(map(len, sequences))
        max_tokens = _TOKENS_PER_BATCH[self.device.type]
        if fixed_shapes:
            batches = [[sequences[row] for row in rows] for rows in split_into_fixed_shapes(lengths, max_tokens)]
        else:
            batches = [sequences[rows] for rows in split_by_token_budget(lengths, max_tokens)]
        for batch in batches:
            # A repetition of a sequence, which only fills the batch, gets no spans.
            yield self._build_batch(batch, [spans_by_sequence.pop(sequence, []) for sequence in batch])

    def forward(self, batch: SpanBatch) -> Tensor:
        """Return (spans, BLOCK_COUNT, dimensions) in float32. Each vector has a mean of 0 and a variance of 1."""
        inputs = {"input_ids": batch.token_ids, "attention_mask": batch.attention_mask}
        layers = self.model(**inputs, output_hidden_states=True).hidden_states
        depth = len(layers) - 1
        middle = torch.stack(layers[(depth + 1) // 2 : max(2, depth - depth // 6)]).float().mean(dim=0)
        last = layers[-1].float()
        blocks = [
            _sum_tokens(middle, batch.rows, batch.span_mask),
            _sum_tokens(last, batch.rows, batch.span_mask),
            _sum_tokens(last, batch.rows, batch.attention_mask[batch.rows].bool()),
        ]
        return functional.layer_norm(torch.stack(blocks, dim=1).float(), last.shape[2:])

    def encode_spans(
        self, spans: Sequence[Span], reports_progress: bool = False, fixed_shapes: bool = False
    ) -> FloatArray:
        """Return the result of `forward` for each of `spans`, in float16. See `collate_spans` for `fixed_shapes`."""
        spans_per_chunk, chunks = 8192, []
        for start in range(0, max(1, len(spans)), spans_per_chunk):
            chunks.append(self._encode_chunk(spans[start : start + spans_per_chunk] or [("a", 0, 0)], fixed_shapes))
            if reports_progress:
                progress.update("encoding texts with the transformer", start + len(chunks[-1]), len(spans))
        return np.concatenate(chunks)[: len(spans)]

    def _encode_chunk(self, spans: Sequence[Span], fixed_shapes: bool) -> Any:
        batches = list(self.collate_spans(spans, fixed_shapes))
        try:
            with map_batches(self._encode_batch, batches, self.device) as results:
                vectors = np.concatenate(list(results))
        except torch.OutOfMemoryError:
            raise GogiError(OUT_OF_GPU_MEMORY) from None
        except Exception as error:  # each architecture raises its own exception types
            raise build_encoder_error(error, self.directory) from None
        if not np.isfinite(vectors).all():
            raise GogiError("this encoder outputs NaN or infinity. Its weights are corrupt.", self.directory)
        return vectors[np.argsort([index for batch in batches for index in batch.span_indices])]

    @torch.no_grad()
    def _encode_batch(self, batch: SpanBatch) -> Any:
        return self(batch).half().cpu().numpy()

    def _tokenize_texts(self, texts: list[str]) -> list[list[int]]:
        return list(self.tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"])

    def _build_batch(self, sequences: list[tuple[int, ...]], spans: list[list[tuple[int, int, int]]]) -> SpanBatch:
        positions, lengths = np.arange(len(sequences[0])), np.array(list(map(len, sequences)))
        attention_mask = positions < lengths[:, None]
        token_ids = np.full(attention_mask.shape, self.tokenizer.pad_token_id)
        token_ids[attention_mask] = np.concatenate(sequences)
        rows, indices, firsts, lasts = np.array([(row, *span) for row, items in enumerate(spans) for span in items]).T
        span_mask = (firsts[:, None] <= positions) & (positions < lasts[:, None])
        arrays = token_ids, attention_mask.astype(np.int64), rows.copy(), span_mask
        tensors = [move_to_device(array, self.device) for array in arrays]
        return SpanBatch(tensors[0], tensors[1], indices.tolist(), tensors[2], tensors[3])


def _sum_tokens(states: Tensor, rows: Tensor, mask: Tensor) -> Tensor:
    """Return (spans, dimensions): the sums of `states` (sequences, length, dimensions) over `mask` (spans, length).

    `rows` has each span's sequence. A bag is summed in the order of its tokens, whatever else is in the batch.
    """
    length = states.shape[1]
    indices = rows[:, None] * length + torch.arange(length, device=rows.device)
    return functional.embedding_bag(indices, states.flatten(0, 1), mode="sum", per_sample_weights=mask.float())
