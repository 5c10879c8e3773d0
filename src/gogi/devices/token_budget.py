"""Splits sequences into batches whose padded size is bounded."""

from collections.abc import Iterator, Sequence
from itertools import batched, groupby


def split_by_token_budget(lengths: Sequence[int], max_tokens: int) -> Iterator[slice]:
    """Split `lengths` (descending) into batches of at most `max_tokens` tokens with padding, or of one sequence."""
    start = 0
    while start < len(lengths):
        stop = start + max(1, max_tokens // lengths[start])
        yield slice(start, stop)
        start = stop


def split_into_fixed_shapes(lengths: Sequence[int], max_tokens: int) -> Iterator[list[int]]:
    """Yield batches of indices into `lengths` (sorted), such that a sequence's length determines its batch's shape.

    Padding and the shape of a matrix product affect rounding. So a batch has sequences of one length, and repeats its
    last index to fill `max_tokens`. A sequence's result then does not depend on the other sequences.
    """
    for length, group in groupby(range(len(lengths)), lengths.__getitem__):
        batch_size = max(1, max_tokens // length)
        for batch in batched(group, batch_size):
            yield [*batch, *[batch[-1]] * (batch_size - len(batch))]
