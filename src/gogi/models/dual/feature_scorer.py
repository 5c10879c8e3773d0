"""The network that scores pair features."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from gogi.devices.precision import move_to_device
from gogi.models.features.pairs import SENSE_FEATURE_COUNT, SenseFeatures, compute_pair_features

_SIMILARITY_SCALE = 4  # cosine similarities are small beside the sense features


class FeatureBatch(NamedTuple):
    pairs: Tensor  # (features, candidates, queries)
    queries: Tensor  # (queries, SENSE_FEATURE_COUNT)
    candidates: Tensor  # (candidates, SENSE_FEATURE_COUNT), or (candidates, queries, …) if each query has its own


def collate_features(queries: SenseFeatures, candidates: SenseFeatures, device: torch.device) -> FeatureBatch:
    arrays = compute_pair_features(queries, candidates), queries.scalars, candidates.scalars
    return FeatureBatch(*(move_to_device(array, device) for array in arrays))


class FeatureScorer(nn.Module):
    """One hidden layer plus a linear term, over the features of a pair and of each of its senses."""

    def __init__(self, pair_feature_count: int, hidden_size: int) -> None:
        super().__init__()
        # These attribute names are keys of stored weights. `clues` projects the pair features.
        self.clues = nn.Linear(pair_feature_count, 1 + hidden_size)
        self.query = nn.Linear(SENSE_FEATURE_COUNT, 1 + hidden_size)
        self.candidate = nn.Linear(SENSE_FEATURE_COUNT, 1 + hidden_size)
        self.output = nn.Linear(hidden_size, 1, bias=False)

    def forward(self, batch: FeatureBatch) -> Tensor:
        """Return (queries, candidates) scores."""
        shape = batch.pairs.shape[1:]
        units = (_SIMILARITY_SCALE * self.clues.weight @ batch.pairs.flatten(1)).view(-1, *shape)
        units += self.query(batch.queries).T[:, None, :]
        units += self.candidate(batch.candidates).movedim(-1, 0).reshape(len(units), shape[0], -1)
        linear, hidden = units.flatten(1).split([1, len(units) - 1])
        return torch.addmm(linear, self.output.weight, hidden.relu()).view(shape).T
