"""The shard and thread counts for a corpus, from its estimated size."""

import math
from pathlib import Path

from gogi.config.model import CorpusConfig

_DEFAULT_CORPUS_MEGABYTES, _URL_MEGABYTES = 25, 500
_MEGABYTES_PER_SHARD, _MAX_SHARDS = 16, 64
_COMPRESSION_RATIO = 4
_MIN_LOCK_FREE_MEGABYTES = 400  # MIN_LOCK_FREE_TOKENS, at 4 bytes per token


def choose_thread_count(corpus: CorpusConfig) -> int:
    """Request only as many cores as pretraining on `corpus` can use. The job decides from the real token count."""
    return 1 if _estimate_megabytes(corpus.path) < _MIN_LOCK_FREE_MEGABYTES else 16


def choose_shard_count(corpus: CorpusConfig) -> int:
    return corpus.shards or min(_MAX_SHARDS, max(1, math.ceil(_estimate_megabytes(corpus.path) / _MEGABYTES_PER_SHARD)))


def _estimate_megabytes(path_or_url: Path | str | None) -> float:
    """For a URL the estimate is a constant, because it must not change once the file is downloaded."""
    if not isinstance(path_or_url, Path):
        return _URL_MEGABYTES if path_or_url else _DEFAULT_CORPUS_MEGABYTES
    is_compressed = path_or_url.suffix.lower() in (".gz", ".bz2", ".xz")
    return path_or_url.stat().st_size / 1e6 * (_COMPRESSION_RATIO if is_compressed else 1)
