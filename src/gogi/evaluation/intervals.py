"""The confidence interval of a mean paired difference, with a variance component for each source of noise."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from gogi.arrays import DoubleArray, IntArray
from gogi.evaluation.bootstrap import resample_means

ALPHA = 0.05


def compute_margin_of_error(
    differences: DoubleArray, units: IntArray, alpha: float, replicate_assignments: Sequence[IntArray] = ()
) -> float:
    """Return the half-width of the interval of the mean of `differences`, at the confidence level 1 - `alpha`.

    A few seeds or replicates estimate their own variance poorly, so each component has its own quantile of Student's
    t. Welch's pooled quantile is too small whenever they happen to agree.

    Args:
        differences: (instances, seeds).
        units: each instance's resampling unit, numbered from 0.
        alpha: ALPHA, divided by the number of comparisons.
        replicate_assignments: each instance's replicate; one array, or two if the compared sides have other folds.
    """
    means = differences.mean(axis=1)
    margins = [_compute_t_margin(resample_means(means, units).var(), int(units.max()), alpha)]
    if (seed_count := differences.shape[1]) > 1:
        margins.append(_compute_t_margin(differences.mean(axis=0).var(ddof=1) / seed_count, seed_count - 1, alpha))
    min_margin = 0.0
    for replicates in replicate_assignments:
        if degrees := len(np.unique(replicates)) - 1:
            between, within = estimate_replicate_variances(means, units, replicates)
            # The bootstrap has the noise of single instances already, and lacks what a whole replicate shares.
            margins.append(_compute_t_margin(max(0, between - within), degrees, alpha))
            # That estimate is often zero by chance. The plain t interval keeps the coverage at 1 - ALPHA even so.
            min_margin = max(min_margin, _compute_t_margin(between, degrees, ALPHA))
    return max(math.hypot(*margins), min_margin)


def compute_zero_count_margin(instance_count: int) -> float:
    """Return the rule of three: the fraction of instances that can differ although none of `instance_count` does.

    A bootstrap of no differences has no variance. Scores are from 0 to 1, so this bounds their mean.
    """
    return -math.log(ALPHA) / instance_count


def estimate_replicate_variances(values: DoubleArray, units: IntArray, replicates: IntArray) -> tuple[float, float]:
    """Return the variance of the mean of `values` from the spread between `replicates`, and from that within them."""
    labels, indices, sizes = np.unique(replicates, return_inverse=True, return_counts=True)
    sums = np.bincount(indices, values)
    between = ((sums - sizes * values.mean()) ** 2).sum() * len(labels) / (len(labels) - 1)
    cells = units * len(labels) + indices
    within = (np.bincount(cells, values - (sums / sizes)[indices]) ** 2).sum()
    return between / len(values) ** 2, within / len(values) ** 2


def _compute_t_margin(variance: float, degrees_of_freedom: int, alpha: float) -> float:
    return float(stdtrit(degrees_of_freedom, 1 - alpha / 2) * math.sqrt(variance))
