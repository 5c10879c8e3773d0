"""A linear term plus one hidden layer, which scores a candidate from its features.

The initial weights and the order of the batches depend only on a seed. Training starts from the convex linear solution,
and stays close to it if there is little data.
"""

from typing import NamedTuple

import numpy as np

from gogi.arrays import FloatArray
from gogi.models.scoring.softmax import TrainingSet, compute_log_softmax, fit_softmax

_HIDDEN_SIZE, _BATCH_SIZE, _EPOCHS = 32, 64, 5
_LEARNING_RATE, _WEIGHT_DECAY, _ADAM_BETAS = 0.01, 0.1, (0.9, 0.99)
_MAX_LINEAR_QUERIES, _LINEAR_L2 = 600, 2
_MIN_FEATURE_SCALE = 0.02


class Network(NamedTuple):
    input_weights: FloatArray  # (features, 1 + hidden): the linear term, and then the hidden units
    biases: FloatArray  # (1 + hidden,)
    output_weights: FloatArray  # (1 + hidden,)

    def compute_units(self, features: FloatArray) -> FloatArray:
        """Map (queries, candidates, features) to (queries · candidates, 1 + hidden)."""
        units: FloatArray = features.reshape(-1, features.shape[2]) @ self.input_weights
        units += self.biases
        floor = np.r_[-np.inf, np.zeros(len(self.biases) - 1)].astype(np.float32)
        np.maximum(units, floor, out=units)
        return units

    def compute_logits(self, features: FloatArray) -> FloatArray:
        logits: FloatArray = self.compute_units(features) @ self.output_weights
        return logits.reshape(features.shape[:2])


def fit_network(data: TrainingSet, seed: int = 0) -> Network:
    """Minimize the cross-entropy of the retrieved targets. Without any, the result ranks by the first feature."""
    rng, feature_count = np.random.default_rng(seed), data.features.shape[2]
    head = data.select_rows(rng.permutation(len(data.targets))[:_MAX_LINEAR_QUERIES])
    sample = head.features[head.is_candidate] if head.is_candidate.any() else np.zeros((1, feature_count), np.float32)
    means, scales = sample.mean(axis=0), np.maximum(sample.std(axis=0), _MIN_FEATURE_SCALE)
    linear_weights = fit_softmax(head.select_rows(head.targets >= 0), np.eye(feature_count)[0], _LINEAR_L2 * scales**2)

    # These weights apply to standardized features.
    hidden_weights = rng.uniform(-1, 1, (feature_count, _HIDDEN_SIZE)) / feature_count**0.5
    parameters = [
        np.c_[linear_weights * scales, hidden_weights],
        np.zeros(1 + _HIDDEN_SIZE),
        np.eye(1 + _HIDDEN_SIZE)[0],
    ]

    def build_network() -> Network:
        input_weights = parameters[0] / scales[:, None]
        arrays = input_weights, parameters[1] - means @ input_weights, parameters[2]
        return Network(*(array.astype(np.float32) for array in arrays))

    batch_count = len(data.targets) // _BATCH_SIZE
    orders = (rng.permutation(len(data.targets)) for _ in range(_EPOCHS if batch_count else 0))
    batches = [batch for order in orders for batch in np.array_split(order, batch_count)]
    moments = [np.zeros((2, *parameter.shape)) for parameter in parameters]
    for step, batch in enumerate(batches, 1):
        gradients = compute_gradients(build_network(), data.select_rows(batch[data.targets[batch] >= 0]))
        gradients[0] = (gradients[0] - np.outer(means, gradients[1])) / scales[:, None]
        for parameter, gradient, moment in zip(parameters, gradients, moments, strict=True):
            _apply_adam_step(parameter, gradient, moment, step, _LEARNING_RATE * (1 - step / (len(batches) + 1)))
    return build_network()


def compute_gradients(network: Network, batch: TrainingSet) -> list[np.ndarray]:
    """Return the gradient of the summed cross-entropy for each field of `network`."""
    units = network.compute_units(batch.features)
    logits = (units @ network.output_weights).reshape(batch.is_candidate.shape)
    errors = np.exp(compute_log_softmax(logits, batch.is_candidate))
    errors[np.arange(len(errors)), batch.targets] -= 1
    unit_errors = (units > 0).astype(np.float32)
    unit_errors[:, 0] = 1
    unit_errors *= errors.reshape(-1, 1)
    features = batch.features.reshape(len(units), batch.features.shape[2])
    bias_gradient = np.ones(len(units), np.float32) @ unit_errors
    output_gradient = errors.ravel() @ units
    return [features.T @ unit_errors * network.output_weights, bias_gradient * network.output_weights, output_gradient]


def _apply_adam_step(
    parameter: np.ndarray, gradient: np.ndarray, moments: np.ndarray, step: int, learning_rate: float
) -> None:
    """AdamW, in place. This avoids importing torch, which would double the time of a small job."""
    for moment, beta, value in zip(moments, _ADAM_BETAS, (gradient, gradient**2), strict=True):
        moment += (1 - beta) * (value - moment)
    mean, variance = (moment / (1 - beta**step) for moment, beta in zip(moments, _ADAM_BETAS, strict=True))
    parameter -= learning_rate * (mean / (np.sqrt(variance) + 1e-3) + _WEIGHT_DECAY * parameter)
