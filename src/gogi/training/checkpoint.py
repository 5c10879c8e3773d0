"""The training state between epochs, from which an interrupted job resumes."""

import logging
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from gogi.io.checkpoint_file import CheckpointFile
from gogi.io.formats import NamedArrays
from gogi.training.optimizer import Adam

History = list[dict[str, Any]]  # one row per epoch
logger = logging.getLogger(__name__)


@dataclass
class Checkpoint:
    file: CheckpointFile
    model: nn.Module
    optimizer: Adam
    history: History = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    def save_if_due(self) -> None:
        self.file.save_if_due(self._collect_arrays, history=self.history)

    def restore_state(self) -> None:
        """Load the saved state into the model and the optimizer, if there is one."""
        if not (saved := self.file.load_checkpoint()):
            return
        arrays, metadata = saved
        groups: dict[str, dict[str, Tensor]] = {"best": {}}
        for key, array in arrays.items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = torch.tensor(array)
        self.model.load_state_dict(groups.pop("model"))
        self.best_weights, self.history = groups.pop("best"), metadata["history"]
        for group, tensors in self.optimizer.state.items():
            for name, tensor in tensors.items():
                tensor.copy_(groups[group][name])
        logger.info("resuming after epoch %d", len(self.history))

    def _collect_arrays(self) -> NamedArrays:
        groups = {"model": self.model.state_dict(), "best": self.best_weights, **self.optimizer.state}
        return {
            f"{group}/{name}": tensor.cpu().numpy()
            for group, tensors in groups.items()
            for name, tensor in tensors.items()
        }
