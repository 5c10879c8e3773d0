"""Splits sequences into batches whose padded size is bounded."""

from collections.abc import Iterator, Sequence


def split_by_token_budget(lengths: Sequence[int], max_tokens: int) -> Iterator[slice]:
    """Split `lengths` (descending) into batches of at most `max_tokens` tokens with padding, or of one sequence."""
    start = 0
    while start < len(lengths):
        stop = start + max(1, max_tokens // lengths[start])
        yield slice(start, stop)
        start = stop
