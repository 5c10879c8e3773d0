"""The definition encoder, q in equation 3: a BiLSTM with max pooling over time (Conneau et al. 2017)."""

from itertools import chain
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gogi.arrays import IntArray
from gogi.config.model import EncoderConfig
from gogi.devices.precision import move_to_device
from gogi.devices.token_budget import split_by_token_budget
from gogi.embeddings.word_vectors import EmbeddedTexts
from gogi.models.encoders.base import TextEncoder
from gogi.models.encoders.packed_lstm import PackedTexts, compute_pooled_states
from gogi.models.inputs import ModelData, ModelInputs

_MAX_TOKENS_PER_BUCKET = 16_384  # including padding


class PaddedBucket(NamedTuple):
    """Texts for cuDNN. Two unidirectional LSTMs on them equal a BiLSTM on packed sequences."""

    token_indices: Tensor  # (2 directions, time, texts), each direction padded at its end
    padding_mask: Tensor  # (time, texts, 1): 0 for a token, -inf for padding

    def pool_states(self, directions: nn.ModuleList, embeddings: Tensor) -> list[Tensor]:
        words = functional.embedding(self.token_indices, embeddings)  # (2, time, texts, word dimensions)
        # On a GPU, autocast may select float16 for an LSTM, in which small gradients underflow. cuDNN uses TF32.
        with torch.autocast("cuda", enabled=False):
            states = [lstm(words[direction])[0] for direction, lstm in enumerate(directions)]
        return [(state + self.padding_mask).max(dim=0).values for state in states]


class PackedBucket(NamedTuple):
    """Texts for the CPU."""

    distinct_tokens: Tensor
    texts: list[PackedTexts]  # for each direction; they index `distinct_tokens`

    def pool_states(self, directions: nn.ModuleList, embeddings: Tensor) -> list[Tensor]:
        words = functional.embedding(self.distinct_tokens, embeddings)
        return [compute_pooled_states(lstm, words, texts) for lstm, texts in zip(directions, self.texts, strict=True)]


class TokenizedBatch(NamedTuple):
    embeddings: Tensor  # (tokens, word dimensions), not trained
    buckets: list[PaddedBucket | PackedBucket]  # each distinct text once
    row_indices: Tensor  # (texts,): each text's row in the concatenated buckets


class TokenCollator:
    """Holds each text between start and end markers, and collates texts into buckets, longest first."""

    def __init__(self, words: EmbeddedTexts, device: torch.device) -> None:
        self.device, self.is_packed = device, device.type == "cpu"
        token_count, dimensions = words.embeddings.shape
        # The two markers are fixed sign patterns, so they need no vocabulary entry.
        markers = np.where(np.arange(dimensions) % [[2], [3]] == 0, 1, -1).astype(np.float32)
        self.embeddings = torch.from_numpy(np.concatenate([words.embeddings, markers * words.scale])).to(device)
        start_marker, end_marker = token_count, token_count + 1
        framed_texts = ((start_marker, *text, end_marker) for text in words.token_indices)
        self.tokens = np.fromiter(chain.from_iterable(framed_texts), np.int64)
        self.lengths = np.array([len(text) + 2 for text in words.token_indices])
        self.offsets = self.lengths.cumsum() - self.lengths

    def __call__(self, text_indices: IntArray) -> TokenizedBatch:
        distinct, inverse = np.unique(text_indices, return_inverse=True)
        order = np.argsort(-self.lengths[distinct], kind="stable")
        sorted_indices = distinct[order]
        spans = split_by_token_budget(self.lengths[sorted_indices].tolist(), _MAX_TOKENS_PER_BUCKET)
        buckets = [self._build_bucket(sorted_indices[span]) for span in spans]
        return TokenizedBatch(self.embeddings, buckets, move_to_device(order.argsort()[inverse], self.device))

    def _build_bucket(self, text_indices: IntArray) -> PaddedBucket | PackedBucket:
        lengths = self.lengths[text_indices]
        time_steps = np.arange(lengths.max())[:, None]
        positions, is_token = np.minimum(time_steps, lengths - 1), time_steps < lengths
        tokens = self.tokens[self.offsets[text_indices] + np.stack([positions, lengths - 1 - positions])]
        if self.is_packed:
            distinct_tokens, word_indices = np.unique(tokens[:, is_token], return_inverse=True)
            offsets = np.r_[0, is_token.sum(axis=1), 0].cumsum()
            return PackedBucket(torch.from_numpy(distinct_tokens), [PackedTexts(row, offsets) for row in word_indices])
        padding_mask = np.where(is_token, 0, -np.inf).astype(np.float32)[:, :, None]
        return PaddedBucket(move_to_device(tokens, self.device), move_to_device(padding_mask, self.device))


class BiLstmEncoder(TextEncoder):
    def __init__(self, data: ModelData, dimensions: int, config: EncoderConfig) -> None:
        super().__init__()
        word_dimensions = data.word_vectors.matrix.shape[1]
        self.directions = nn.ModuleList(nn.LSTM(word_dimensions, config.hidden) for _ in range(2))
        self.output = nn.Sequential(nn.Dropout(config.dropout), nn.Linear(2 * config.hidden, dimensions))

    @property
    def output_layer(self) -> nn.Linear:
        return cast(nn.Linear, self.output[1])

    def build_collator(self, inputs: ModelInputs, device: torch.device) -> TokenCollator:
        return TokenCollator(inputs.words, device)

    def forward(self, batch: TokenizedBatch) -> Tensor:
        blocks = [torch.cat(bucket.pool_states(self.directions, batch.embeddings), dim=1) for bucket in batch.buckets]
        vectors: Tensor = self.output(functional.embedding(batch.row_indices, torch.cat(blocks)))
        return vectors
