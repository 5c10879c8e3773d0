"""Adam through torch's fused kernel. Constructing `torch.optim.Adam` imports its compiler, which takes two seconds."""

from collections import defaultdict

import torch
from torch import Tensor
from torch.optim.adam import adam

from gogi.models.base import TrainableModel


class Adam:
    """Adam with torch's defaults, the learning rate multipliers of `model`, and decoupled `weight_decay`."""

    def __init__(self, model: TrainableModel, weight_decay: float = 0) -> None:
        self.weight_decay, self.parameters = weight_decay, dict(model.named_parameters())
        self.names_by_multiplier = defaultdict[float, list[str]](list)
        for name in self.parameters:
            matches = (value for prefix, value in model.learning_rate_multipliers.items() if name.startswith(prefix))
            self.names_by_multiplier[next(matches, 1)].append(name)
        # By statistic, and then by parameter name.
        self.state: dict[str, dict[str, Tensor]] = {
            "means": {name: torch.zeros_like(weights) for name, weights in self.parameters.items()},
            "squares": {name: torch.zeros_like(weights) for name, weights in self.parameters.items()},
            "steps": {name: torch.zeros((), device=model.device) for name in self.parameters},
        }

    def clear_gradients(self) -> None:
        for parameter in self.parameters.values():
            parameter.grad = None

    @torch.no_grad()
    def update_weights(self, learning_rate: float | Tensor) -> None:
        """Apply one step to the parameters that have a gradient."""
        for multiplier, names in self.names_by_multiplier.items():
            gradients = {name: gradient for name in names if (gradient := self.parameters[name].grad) is not None}
            means, squares, steps = ([tensors[name] for name in gradients] for tensors in self.state.values())
            adam(
                [self.parameters[name] for name in gradients],
                list(gradients.values()),
                means,
                squares,
                [],
                steps,
                fused=True,
                decoupled_weight_decay=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=multiplier * learning_rate,
                weight_decay=self.weight_decay,
                eps=1e-8,
                maximize=False,
            )
