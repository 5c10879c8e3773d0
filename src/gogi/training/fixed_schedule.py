"""Training for a fixed number of epochs with AdamW, warm-up and gradient clipping, as is usual for transformers."""

import math
from pathlib import Path

import torch

from gogi.config.model import TrainingConfig
from gogi.embeddings.transformer.loading import OUT_OF_GPU_MEMORY
from gogi.errors import GogiError
from gogi.models.base import TrainableModel
from gogi.training.trainer import Metric, Trainer

_WEIGHT_DECAY, _WARMUP_FRACTION, _MAX_GRADIENT_NORM = 0.01, 0.1, 1.0


def train_without_validation(model: TrainableModel, config: TrainingConfig, seed: int, checkpoint_path: Path) -> None:
    """Leave `model` at its last epoch, resuming from `checkpoint_path`. Raises GogiError if a GPU's memory runs out."""
    trainer = Trainer(model, config, seed, _WEIGHT_DECAY, _WARMUP_FRACTION, _MAX_GRADIENT_NORM)
    try:
        trainer.fit(Metric("validation", lambda: math.nan), checkpoint_path)
    except torch.OutOfMemoryError:
        raise GogiError(OUT_OF_GPU_MEMORY) from None
