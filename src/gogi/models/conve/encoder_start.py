"""Initializes the encoder's output layer from the init's entity table.

A random encoder gives nearly the same vector for every text, and joint training spends its first epochs separating
them. Here its features are whitened, and rotated to lie as near as possible to the senses' rows of the table.
"""

import torch
from torch import Tensor, nn

# Added to each eigenvalue, as a multiple of their mean. Full whitening amplifies noise, and lowers the clean MRR.
_SHRINKAGE = 3


@torch.no_grad()
def fit_output_layer(layer: nn.Linear, features: Tensor, targets: Tensor) -> None:
    """Set `layer` to map `features` (senses, inputs) toward `targets` (senses, outputs), by orthogonal Procrustes."""
    centered = features - features.mean(dim=0)
    eigenvalues, eigenvectors = torch.linalg.eigh(centered.T @ centered / len(centered))
    whitening = eigenvectors * (eigenvalues + _SHRINKAGE * eigenvalues.mean() + 1e-8).rsqrt()
    left, _, right = torch.linalg.svd(whitening.T @ (centered.T @ targets), full_matrices=False)
    weights = whitening @ left @ right * (targets - targets.mean(dim=0)).std()
    layer.weight.copy_(weights.T)
    layer.bias.copy_(targets.mean(dim=0) - features.mean(dim=0) @ weights)
