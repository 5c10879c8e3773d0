"""Decides whether pretraining uses several threads. They share the weights without locks, so their runs differ."""

import logging
from pathlib import Path

from gogi.io.formats import read_metadata

logger = logging.getLogger(__name__)

MIN_LOCK_FREE_TOKENS = 100_000_000


def limit_thread_count(thread_count: int, word_counts_path: Path) -> int:
    """Return `thread_count` if the corpus of `word_counts_path` reaches MIN_LOCK_FREE_TOKENS, and otherwise 1."""
    token_count = sum(read_metadata(word_counts_path)["tokens"])
    if thread_count == 1 or token_count < MIN_LOCK_FREE_TOKENS:
        logger.info(f"training on {token_count:,} tokens with 1 thread, which is repeatable")
        return 1
    logger.info(f"training on {token_count:,} tokens with {thread_count} lock-free threads, so runs differ slightly")
    return thread_count
