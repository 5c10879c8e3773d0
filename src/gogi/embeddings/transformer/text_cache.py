"""A directory of vectors by text, which concurrent jobs share.

Texts are divided into buckets, each with a file lock and immutable shards. A job holds a bucket's lock from looking
up its texts until it has written the missing ones, so no text is encoded twice, and other jobs use other buckets.
Which texts are encoded together depends on the order of the jobs, so an encoder's vectors must not depend on that.
"""

import hashlib
import inspect
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from gogi import progress
from gogi.arrays import FloatArray
from gogi.cache.fingerprint import compute_digest, compute_stage_digest
from gogi.embeddings.transformer.source import EncoderSource
from gogi.errors import GogiError
from gogi.io.formats import read_arrays, write_arrays

TEXTS_PER_SHARD = 1024  # the most that a killed job loses
_CHARACTERS_PER_BUCKET, _MAX_BUCKET = 4, 63
_KEY_BYTES = 16
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class EncoderCache:
    """A subclass encodes with `source`, through the directory `entry`."""

    source: EncoderSource
    device_name: str  # auto, cpu or cuda
    cache_directory: Path  # of the artifact cache

    @property
    def entry(self) -> Path:
        """It is never committed, so `gogi prune` deletes it only with --unfinished."""
        key = compute_digest(self.source.digest, compute_stage_digest(Path(inspect.getfile(type(self)))))
        return self.cache_directory / "text_vectors" / key


def get_or_encode(directory: Path, texts: Sequence[str], encode_texts: Callable[[list[str]], FloatArray]) -> FloatArray:
    """Return (texts, dimensions). Those of `texts` that `directory` lacks are passed to `encode_texts`, and stored."""
    if not texts:
        return encode_texts([])
    unique_texts, buckets = sorted(set(texts)), defaultdict[int, list[str]](list)
    for text in unique_texts:
        # By length, so that a batch needs little padding.
        buckets[min(len(text) // _CHARACTERS_PER_BUCKET, _MAX_BUCKET)].append(text)
    directory.mkdir(parents=True, exist_ok=True)
    vectors: dict[str, FloatArray] = {}
    encoded_count = 0
    for bucket in _lock_buckets(directory, buckets):
        vectors |= _read_bucket(directory, bucket, buckets[bucket])
        missing_texts = [text for text in buckets[bucket] if text not in vectors]
        for start in range(0, len(missing_texts), TEXTS_PER_SHARD):
            progress.update("encoding texts with the transformer", len(vectors), len(unique_texts))
            shard_texts = missing_texts[start : start + TEXTS_PER_SHARD]
            shard_vectors = encode_texts(shard_texts)
            _write_shard(directory, bucket, shard_texts, shard_vectors)
            vectors.update(zip(shard_texts, shard_vectors, strict=True))
        encoded_count += len(missing_texts)
    logger.info("reused %d texts and encoded %d, in %s", len(vectors) - encoded_count, encoded_count, directory)
    return np.stack([vectors[text] for text in texts])


def _lock_buckets(directory: Path, buckets: Iterable[int]) -> Iterator[int]:
    """Yield each of `buckets` while holding its lock. One that another job holds is postponed."""
    pending = sorted(buckets)
    while pending:
        postponed = []
        for bucket in pending:
            try:
                lock = FileLock(directory / f"{bucket}.lock").acquire(timeout=0.1)
            except Timeout:
                postponed.append(bucket)
                continue
            with lock:
                yield bucket
        if postponed == pending:
            progress.update("waiting for another job that is encoding texts")
        pending = postponed


def _read_bucket(directory: Path, bucket: int, texts: list[str]) -> dict[str, FloatArray]:
    """Return the stored vectors of `texts`. A damaged shard is deleted."""
    text_by_key, vectors = {_hash_text(text): text for text in texts}, dict[str, FloatArray]()
    for path in sorted(directory.glob(f"{bucket}-*.safetensors")):
        try:
            arrays, _ = read_arrays(path)
        except GogiError:
            logger.warning("%s: this cache file is damaged, so its texts are encoded again", path)
            path.unlink()
            continue
        for key, vector in zip(arrays["keys"], arrays["vectors"], strict=True):
            if (text := text_by_key.get(key.tobytes())) is not None:
                vectors[text] = vector.copy()  # a view would keep the whole shard in memory
    return vectors


def _write_shard(directory: Path, bucket: int, texts: list[str], vectors: FloatArray) -> None:
    keys = b"".join(map(_hash_text, texts))
    path = directory / f"{bucket}-{hashlib.sha256(keys).hexdigest()[:24]}.safetensors"
    write_arrays(path, {"keys": np.frombuffer(keys, np.uint8).reshape(-1, _KEY_BYTES), "vectors": vectors})


def _hash_text(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:_KEY_BYTES]
