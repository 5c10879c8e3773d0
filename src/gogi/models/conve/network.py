"""ConvE (Dettmers et al. 2018): equations 1 and 2 of Ishii and Sasaki."""

import math
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from gogi.config.model import ConvEConfig
from gogi.models.conve.map_normalization import normalize_maps

IMAGE_WIDTH = 10
_TARGETS_PER_QUERY = 2.5


class ConvE(nn.Module):
    def __init__(self, entity_count: int, relation_count: int, config: ConvEConfig) -> None:
        super().__init__()
        dimensions = config.dimensions
        self.entities = nn.Parameter(nn.init.xavier_normal_(torch.empty(entity_count, dimensions)))
        self.relations = nn.Parameter(nn.init.xavier_normal_(torch.empty(relation_count, dimensions)))
        # With a zero bias, many epochs are spent on learning that nearly every entity is a negative.
        initial_bias = math.log(_TARGETS_PER_QUERY / entity_count) if config.bias_start == "prior" else 0.0
        self.bias = nn.Parameter(torch.full((entity_count,), initial_bias))
        map_height, map_width = 2 * dimensions // IMAGE_WIDTH - 2, IMAGE_WIDTH - 2
        # The nine pixels under the kernel, at each of its positions: (9 · map_height · map_width,).
        patches = torch.arange(2 * dimensions).view(-1, IMAGE_WIDTH).unfold(0, 3, 1).unfold(1, 3, 1)
        self.patch_indices = nn.Buffer(patches.permute(2, 3, 0, 1).flatten(), persistent=False)
        self.layers = nn.Sequential(
            nn.BatchNorm2d(1),
            nn.Dropout(config.input_dropout),
            nn.Conv2d(1, config.filters, 3, bias=False),  # (batch, filters, map_height, map_width)
            nn.BatchNorm2d(config.filters),
            nn.ReLU(),
            nn.Dropout2d(config.channel_dropout),
            nn.Flatten(),
            nn.Linear(config.filters * map_height * map_width, dimensions),  # (batch, dimensions)
            nn.Dropout(config.hidden_dropout),
            nn.BatchNorm1d(dimensions),
            nn.ReLU(),
        )

    def forward(self, heads: Tensor, relations: Tensor) -> Tensor:
        """Equation 1: map head vectors (batch, dimensions) and relation indices to logits (batch, entities)."""
        stacked = torch.cat([heads, functional.embedding(relations, self.relations)], dim=1)
        image = stacked.view(len(heads), 1, -1, IMAGE_WIDTH)  # (batch, 1, 2 dimensions / IMAGE_WIDTH, IMAGE_WIDTH)
        return functional.linear(self._apply_layers(image), self.entities, self.bias)

    def _apply_layers(self, image: Tensor) -> Tensor:
        """Return `self.layers(image)`. With the batch as the last axis, the convolution is one matrix product."""
        input_norm, input_dropout, convolution, map_norm, _, channel_dropout, _, dense, *output_layers = self.layers
        # (filters, 9), in column-major order, for which the product that gives its gradient is twice as fast.
        filters, batch_size = cast(Tensor, convolution.weight).flatten(1).T.contiguous().T, len(image)
        pixels = input_dropout(input_norm(image.flatten(1).T.reshape(1, 1, -1, batch_size))).view(-1, batch_size)
        maps = filters @ pixels.index_select(0, self.patch_indices).view(9, -1)
        maps = normalize_maps(maps, cast(nn.BatchNorm2d, map_norm)).relu_().view(len(filters), -1, batch_size)
        if self.training and (rate := cast(float, channel_dropout.p)):
            maps = maps * functional.dropout(maps.new_ones(len(filters), 1, batch_size), rate)
        weights, biases = dense.parameters()
        hidden = torch.addmm(biases[:, None], weights, maps.view(-1, batch_size)).T.contiguous()
        for layer in output_layers:
            hidden = layer(hidden)
        return hidden
