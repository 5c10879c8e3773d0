"""A linear map of a frozen transformer's vectors of a sense's lemmas and definition."""

from typing import cast

import torch
from torch import Tensor, nn

from gogi.config.model import EncoderConfig
from gogi.devices.precision import move_to_device
from gogi.models.encoders.base import Collator, TextEncoder
from gogi.models.inputs import ModelData, ModelInputs


class FrozenTransformerEncoder(TextEncoder):
    def __init__(self, data: ModelData, dimensions: int, config: EncoderConfig) -> None:
        super().__init__()
        assert data.transformer_vectors is not None
        input_dimensions = 2 * data.transformer_vectors.shape[2]
        self.output = nn.Sequential(nn.Dropout(config.dropout), nn.Linear(input_dimensions, dimensions))

    @property
    def output_layer(self) -> nn.Linear:
        return cast(nn.Linear, self.output[1])

    def build_collator(self, inputs: ModelInputs, device: torch.device) -> Collator:
        assert inputs.transformer_vectors is not None
        scale = inputs.transformer_vectors.shape[2] ** 0.5  # from unit length to components of unit variance
        vectors = (torch.from_numpy(inputs.transformer_vectors).flatten(1) * scale).to(device)
        return lambda text_indices: vectors[move_to_device(text_indices, device)]

    def forward(self, batch: Tensor) -> Tensor:
        vectors: Tensor = self.output(batch)
        return vectors
