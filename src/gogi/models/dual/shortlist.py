"""Scoring in a large graph: a linear approximation selects each query's shortlist, and only that is scored exactly."""

from collections import defaultdict

import numpy as np
import torch
from scipy.sparse import hstack, issparse
from torch import Tensor

from gogi.arrays import FloatArray, Matrix
from gogi.models.dual.feature_scorer import FeatureBatch, FeatureScorer
from gogi.models.features.pairs import SenseFeatures
from gogi.models.scoring.kernels import build_inverted_index, compute_row_products

SHORTLIST_SIZE = 256
_TYPICAL_SIMILARITY = 0.1  # the value of each pair feature at which the scorer is linearized


class ShortlistScorer:
    """Holds the features of all senses as `candidates`. It does not depend on any weights."""

    def __init__(self, candidates: SenseFeatures) -> None:
        self.candidates, features_by_operand = candidates, defaultdict[int, list[int]](list)
        for feature, matrix in enumerate(candidates.vectors):
            features_by_operand[id(matrix)].append(feature)
        # The features of a group have the same candidate matrix, so their weighted sum takes one product.
        groups = features_by_operand.values()
        self.sparse_groups = [group for group in groups if issparse(candidates.vectors[group[0]])]
        self.dense_groups = [group for group in groups if group not in self.sparse_groups]
        self.index = build_inverted_index(hstack([candidates.vectors[group[0]] for group in self.sparse_groups]))

    def add_scores(self, scores: Tensor, queries: SenseFeatures, scorer: FeatureScorer) -> Tensor:
        """Return (queries, senses) `scores` plus those of `scorer`. Senses outside a shortlist rank below it."""
        approximate = scores + self._approximate_scores(queries, scorer, scores.device)
        cutoffs, shortlists = approximate.topk(SHORTLIST_SIZE, sorted=False)
        indices = shortlists.cpu().numpy().astype(np.int32)
        operands = zip(queries.vectors, self.candidates.vectors, strict=True)
        pairs = np.stack([compute_row_products(*matrices, indices).T for matrices in operands])
        arrays = np.ascontiguousarray(pairs), queries.scalars, self.candidates.scalars[indices.T]
        exact = scores.gather(1, shortlists) + scorer(FeatureBatch(*(scores.new_tensor(array) for array in arrays)))
        approximate += (exact.amin(dim=1) - cutoffs.amin(dim=1) - 1)[:, None]
        return approximate.scatter_(1, shortlists, exact)

    def _approximate_scores(self, queries: SenseFeatures, scorer: FeatureScorer, device: torch.device) -> Tensor:
        priors, gradient = self._linearize_scorer(scorer, device)

        def sum_operands(group: list[int]) -> Matrix:
            return sum(queries.vectors[feature] * gradient[feature] for feature in group)

        scores = (hstack(list(map(sum_operands, self.sparse_groups)), format="csr") @ self.index).toarray()
        for group in self.dense_groups:
            scores += sum_operands(group) @ self.candidates.vectors[group[0]].T
        return torch.from_numpy(scores).to(device) + priors

    @torch.enable_grad()
    def _linearize_scorer(self, scorer: FeatureScorer, device: torch.device) -> tuple[Tensor, FloatArray]:
        """Return each candidate's score for a typical query, and the gradient with respect to the pair features."""
        scalars = torch.from_numpy(self.candidates.scalars).to(device)
        features = torch.full((len(self.candidates.vectors), 1, 1), _TYPICAL_SIMILARITY, device=device)
        pairs = features.requires_grad_().expand(-1, len(scalars), 1)
        priors = scorer(FeatureBatch(pairs, scalars.mean(dim=0, keepdim=True), scalars))
        (gradient,) = torch.autograd.grad(priors.logsumexp(dim=1).sum(), features)
        return priors.detach(), gradient.flatten().cpu().numpy()
