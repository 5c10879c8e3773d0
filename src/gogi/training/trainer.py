"""The training loop, with model selection on validation data, early stopping and checkpoints."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from gogi import progress
from gogi.arrays import IntArray
from gogi.config.model import TrainingConfig
from gogi.errors import GogiError
from gogi.io.checkpoint_file import CheckpointFile
from gogi.models.base import TrainableModel
from gogi.training.batching import sample_batches
from gogi.training.checkpoint import Checkpoint, History
from gogi.training.optimizer import Adam

logger = logging.getLogger(__name__)


class Metric(NamedTuple):
    name: str  # its column in the history
    compute: Callable[[], float]  # higher is better; NaN if there is no validation data


class Trainer:
    """Trains `model`, which is on its device already.

    Args:
        config: the epochs, batch size, learning rate and early stopping.
        seed: with the epoch, it determines the batches and dropout, so a resumed run equals an uninterrupted one.
        weight_decay: the decoupled weight decay of AdamW.
        warmup_fraction: the fraction of all steps over which the learning rate rises linearly from zero.
        max_gradient_norm: the norm to which gradients are clipped, or None.
    """

    def __init__(
        self,
        model: TrainableModel,
        config: TrainingConfig,
        seed: int,
        weight_decay: float = 0,
        warmup_fraction: float = 0,
        max_gradient_norm: float | None = None,
    ) -> None:
        self.model, self.config, self.seed = model, config, seed
        self.warmup_fraction, self.max_gradient_norm = warmup_fraction, max_gradient_norm
        self.optimizer = Adam(model, weight_decay)

    def fit(self, metric: Metric, checkpoint_path: Path, config_key: str | None = None) -> History:
        """Train, leave the model at its best epoch by `metric`, and return the history.

        Raises:
            GogiError: the loss diverged. The message names the learning rate under `config_key`, if there is one.
        """
        checkpoint = Checkpoint(CheckpointFile(checkpoint_path), self.model, self.optimizer)
        checkpoint.restore_state()
        history = checkpoint.history
        while not self._should_stop(history, metric.name):
            epoch, start_time = len(history) + 1, time.monotonic()
            try:
                loss, score = self.train_epoch(epoch), metric.compute()
            except FloatingPointError:
                fix = f" with {config_key}.learning_rate={self.config.learning_rate:g}. Reduce it" if config_key else ""
                raise GogiError(f"the loss is NaN at epoch {epoch}{fix}.") from None
            history.append({"epoch": epoch, "loss": loss, metric.name: score, "seconds": time.monotonic() - start_time})
            if _get_best_epoch(history, metric.name) == epoch:
                checkpoint.best_weights = {name: tensor.clone() for name, tensor in self.model.state_dict().items()}
            checkpoint.save_if_due()
            logger.info("epoch %d/%d, loss %.5f, %s %.3f", epoch, self.config.epochs, loss, metric.name, score)
        self.model.load_state_dict(checkpoint.best_weights)
        best_epoch = _get_best_epoch(history, metric.name)
        logger.info("selected epoch %d of %d", best_epoch, len(history))
        return [row | {"best": row["epoch"] == best_epoch} for row in history]

    def train_epoch(self, epoch: int, batches: Sequence[IntArray] | None = None) -> float:
        """Train on `batches`, by default those of `epoch` (from 1), and return the mean loss."""
        rng = np.random.default_rng([self.seed, epoch])
        torch.manual_seed(rng.integers(2**62))
        self.model.train()
        batches = sample_batches(self.model, self.config.batch, rng) if batches is None else batches
        # A running sum, as a list of small tensors would fragment the heap between the large freed blocks.
        loss_sum = torch.zeros((), device=self.model.device)
        for step, batch in enumerate(map(self.model.collate_batch, batches)):
            completed_fraction = (epoch - 1 + step / len(batches)) / self.config.epochs
            loss_sum += self.train_step(batch, self._compute_learning_rate(completed_fraction))
            progress.update("training steps", (epoch - 1) * len(batches) + step + 1, self.config.epochs * len(batches))
        if not math.isfinite(mean_loss := loss_sum.item() / len(batches)):
            raise FloatingPointError
        return mean_loss

    def train_step(self, batch: Any, learning_rate: float) -> Tensor:
        """Update the weights from one collated batch, and return its loss. This never synchronizes with a GPU."""
        self.optimizer.clear_gradients()
        loss = self.model.compute_loss(batch)
        loss.backward()
        if self.max_gradient_norm is not None:
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), self.max_gradient_norm)
        self.optimizer.update_weights(learning_rate)
        return loss.detach()

    def _compute_learning_rate(self, completed_fraction: float) -> float:
        """The schedule `decay` is constant for the first half of the steps, and then falls linearly to zero."""
        factor = min(1, 2 * (1 - completed_fraction)) if self.config.schedule == "decay" else 1
        if completed_fraction < self.warmup_fraction:
            factor *= completed_fraction / self.warmup_fraction
        return self.config.learning_rate * factor

    def _should_stop(self, history: History, metric_name: str) -> bool:
        stale_epoch_count = len(history) - _get_best_epoch(history, metric_name) if history else 0
        return len(history) >= self.config.epochs or 0 < self.config.patience <= stale_epoch_count


def _get_best_epoch(history: History, metric_name: str) -> int:
    """Without validation data the latest epoch counts as the best, which also disables early stopping."""
    if math.isnan(history[-1][metric_name]):
        return len(history)
    return int(max(history, key=lambda row: row[metric_name])["epoch"])
