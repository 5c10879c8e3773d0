"""The similarity of two senses' glosses, from 0 to 1. Nearest neighbors and duplicates use it."""

import numpy as np

from gogi.arrays import FloatArray, IntArray
from gogi.models.scoring.kernels import IndexMatrix, compute_row_products
from gogi.models.search.index import SearchIndex

_VIEW_WEIGHTS = {"terms": 0.3, "characters": 0.2, "vectors": 0.25, "topics": 0.25}
_TRANSFORMER_WEIGHT = 0.4


def compare_glosses(index: SearchIndex, senses: IntArray, candidates: IndexMatrix) -> FloatArray:
    """Return the similarity of each of `senses` to its row of `candidates`. The index -1 is padding, and scores 0."""
    others, inverse = np.unique(np.r_[0, candidates.ravel().clip(0)], return_inverse=True)
    columns = np.where(candidates >= 0, inverse[1:].reshape(candidates.shape), -1).astype(np.int32)
    views, other_views = (index.encoder.compute_views(index.glosses[rows]) for rows in (senses, others))
    total, total_weight = np.zeros(candidates.shape, np.float32), np.zeros((len(senses), 1), np.float32)
    for name, weight in _VIEW_WEIGHTS.items():
        total += weight * compute_row_products(views[name], other_views[name], columns)
        total_weight += weight * (abs(views[name]).sum(axis=1) > 0)[:, None]  # a view may not represent this script
    similarities = total / np.maximum(total_weight, 1e-9)
    if index.transformer:
        vectors = index.transformer["glosses"]
        cosines = compute_row_products(vectors[senses], vectors, candidates)
        similarities += _TRANSFORMER_WEIGHT * (cosines != 0) * (cosines - similarities)
    return np.asarray(similarities.clip(0, 1), np.float32)
