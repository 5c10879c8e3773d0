"""The confidence interval of a mean paired difference, with a variance component for each source of noise."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from gogi.arrays import DoubleArray, IntArray
from gogi.evaluation.bootstrap import resample_means


def compute_margin_of_error(
    differences: DoubleArray, units: IntArray, alpha: float, replicate_assignments: Sequence[IntArray] = ()
) -> float:
    """Return the half-width of the interval of the mean of `differences`, at the confidence level 1 - `alpha`.

    A few seeds or replicates estimate their own variance poorly, so each component has its own quantile of Student's
    t. Welch's pooled quantile is too small whenever they happen to agree.

    Args:
        differences: (instances, seeds).
        units: each instance's resampling unit, numbered from 0.
        replicate_assignments: each instance's replicate; one array, or two if the compared sides have other folds.
    """
    means = differences.mean(axis=1)
    components = [(float(resample_means(means, units).var()), int(units.max()))]  # variance, degrees of freedom
    if (seed_count := differences.shape[1]) > 1:
        components.append((differences.mean(axis=0).var(ddof=1) / seed_count, seed_count - 1))
    for replicates in replicate_assignments:
        if (replicate_count := len(np.unique(replicates))) > 1:
            components.append((estimate_training_variance(means, units, replicates), replicate_count - 1))
    return math.sqrt(sum(stdtrit(degrees, 1 - alpha / 2) ** 2 * variance for variance, degrees in components))


def estimate_training_variance(values: DoubleArray, units: IntArray, replicates: IntArray) -> float:
    """Return the variance that pretraining, folds and fitting add to the mean of `values`, by the method of moments.

    Noise that moves single instances is in the bootstrap already. Noise that moves all instances of a replicate is
    not, and equals the spread between replicates, less the spread that their units would cause alone.
    """
    labels, indices, sizes = np.unique(replicates, return_inverse=True, return_counts=True)
    sums = np.bincount(indices, values)
    between = ((sums - sizes * values.mean()) ** 2).sum() * len(labels) / (len(labels) - 1)
    cells = units * len(labels) + indices
    within = (np.bincount(cells, values - (sums / sizes)[indices]) ** 2).sum()
    return max(0, float(between - within)) / len(values) ** 2
