"""The text encoder interface. An encoder in `gogi.config.registry.TEXT_ENCODERS` is a subclass of `TextEncoder`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gogi.arrays import IntArray
from gogi.config.model import EncoderConfig
from gogi.config.registry import get_text_encoder_target, import_target
from gogi.models.inputs import ModelData, ModelInputs

Collator = Callable[[IntArray], Any]  # indices of texts → a batch on the device


class TextEncoder(nn.Module, ABC):
    """`forward` maps a collated batch to (texts, dimensions) vectors.

    The constructor takes a ModelData, the output dimensions and an EncoderConfig. Those and `state_dict` restore it.
    """

    @property
    def output_layer(self) -> nn.Linear | None:
        """The linear layer whose output `forward` returns, if there is one."""
        return None

    @abstractmethod
    def build_collator(self, inputs: ModelInputs, device: torch.device) -> Collator:
        """Return a function that collates the texts of `inputs` at the given indices, which may repeat."""

    @torch.no_grad()
    def encode_texts(self, inputs: ModelInputs) -> Tensor:
        """Encode all of `inputs` in evaluation mode."""
        collate = self.build_collator(inputs, next(self.parameters()).device)
        vectors: Tensor = self.eval()(collate(np.arange(len(inputs.texts))))
        return vectors


def create_text_encoder(data: ModelData, dimensions: int, config: EncoderConfig) -> TextEncoder:
    """Return an untrained encoder of the type that `config` selects."""
    encoder_class = import_target(get_text_encoder_target(config.type, config.transformer))
    encoder: TextEncoder = encoder_class(data, dimensions, config)
    return encoder
