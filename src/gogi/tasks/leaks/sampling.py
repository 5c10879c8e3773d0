"""Samples senses, and compares an outcome on the sample with its control."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scipy.special import bdtrc

from gogi.dictionary.model import Sense

SAMPLE_SIZE = 2000
_MAX_P_VALUE = 0.01


class RateComparison(NamedTuple):
    rate: float
    control_rate: float
    is_significant: bool

    def exceeds_control(self, min_gain: float) -> bool:
        """Return whether `rate` significantly closes over `min_gain` of the gap between `control_rate` and 1."""
        return self.is_significant and self.rate - self.control_rate > min_gain * (1 - self.control_rate)


def sample_senses(senses: Iterable[Sense]) -> list[Sense]:
    """Return at most SAMPLE_SIZE of `senses`, ordered by a hash of their ids."""
    # Personalized, so that the sample is independent of any hash by which an edit selects senses.
    return sorted(senses, key=lambda sense: hashlib.blake2s(sense.sense_id.encode(), person=b"leaks").digest())[
        :SAMPLE_SIZE
    ]


def compare_rates(outcomes: Sequence[bool], control_outcomes: Sequence[bool]) -> RateComparison:
    """Compare the paired `outcomes` and `control_outcomes` by a one-sided sign test."""
    pairs = list(zip(outcomes, control_outcomes, strict=True))
    win_count = pairs.count((True, False))
    loss_count = pairs.count((False, True))
    is_significant = win_count > 0 and bdtrc(win_count - 1, win_count + loss_count, 0.5) < _MAX_P_VALUE
    pair_count = max(1, len(pairs))
    return RateComparison(sum(outcomes) / pair_count, sum(control_outcomes) / pair_count, bool(is_significant))
