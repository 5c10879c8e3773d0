"""GloVe (Pennington et al. 2014): fit  w_i · c_j + b_i + b_j  to  log X_ij,  weighted by f(X_ij)."""

import logging
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from gogi import progress
from gogi.arrays import FloatArray
from gogi.config.model import GloveConfig
from gogi.devices.jit import FLOATS_PER_CACHE_LINE, compile_kernel, prefetch
from gogi.embeddings.glove.buckets import sum_into_buckets
from gogi.embeddings.glove.cooccurrence import COOCCURRENCE_DTYPE, CooccurrenceArray
from gogi.embeddings.lock_free import limit_thread_count
from gogi.embeddings.vocabulary import read_vocabulary
from gogi.embeddings.word_vectors import WordVectors
from gogi.errors import GogiError
from gogi.io.checkpoint_file import iterate_resumable_steps

logger = logging.getLogger(__name__)

ALPHA = 0.75
_ENTRIES_PER_CHUNK = 100_000
_PREFETCH_DISTANCE = 2  # entries


def train_glove(
    cooccurrence_paths: Sequence[Path],
    word_counts_path: Path,
    config: GloveConfig,
    memory_mb: float,
    thread_count: int,
    scratch_directory: Path,
) -> WordVectors:
    """Return vectors trained with `config` on `cooccurrence_paths`, the outputs of `count_shard`.

    `word_counts_path` holds the word counts of the corpus, and `scratch_directory` receives the buckets and the
    checkpoint. `memory_mb` limits the size of a bucket, and so affects the order of the training steps. Only a very
    large corpus uses `thread_count` threads: see `limit_thread_count`. Raises GogiError if the corpus has no
    co-occurrence or training diverges.
    """
    thread_count = limit_thread_count(thread_count, word_counts_path)
    vocabulary = list(read_vocabulary(word_counts_path, config.min_count))
    bucket_paths = sum_into_buckets(cooccurrence_paths, len(vocabulary), memory_mb, config.seed, scratch_directory)
    if not bucket_paths:
        raise GogiError("no two words co-occur on a line of the corpus. Use running text, not a word list.")
    return WordVectors(
        vocabulary, fit_glove(bucket_paths, len(vocabulary), config, thread_count, scratch_directory / "state")[0]
    )


def fit_glove(
    bucket_paths: Sequence[Path], word_count: int, config: GloveConfig, thread_count: int, checkpoint_path: Path
) -> tuple[FloatArray, float]:
    """Return the sum of the word and context vectors, (word_count, dimensions), and the last epoch's mean loss.

    Trains on `bucket_paths` with `config`, and resumes from `checkpoint_path` if it exists. Raises GogiError if the
    loss is not finite.
    """
    entry_count = sum(bucket.stat().st_size for bucket in bucket_paths) // COOCCURRENCE_DTYPE.itemsize
    logger.info(f"{word_count:,} words, {entry_count:,} co-occurrences")
    # (word or context, words, dimensions + bias)
    weights = np.random.default_rng(config.seed).random((2, word_count, config.dimensions + 1), np.float32)
    weights -= 0.5
    weights /= config.dimensions
    squared_steps, loss = np.ones_like(weights), math.nan

    chunk_bytes = _ENTRIES_PER_CHUNK * COOCCURRENCE_DTYPE.itemsize
    chunks = [(path, offset) for path in bucket_paths for offset in range(0, path.stat().st_size, chunk_bytes)]

    def train_chunk(chunk: tuple[Path, int]) -> float:
        path, offset = chunk
        entries = np.fromfile(path, COOCCURRENCE_DTYPE, _ENTRIES_PER_CHUNK, offset=offset)
        return run_adagrad_steps(entries, weights, squared_steps, config.learning_rate, config.x_max)

    with ThreadPoolExecutor(thread_count) as pool:
        for epoch in iterate_resumable_steps(
            config.epochs, {"weights": weights, "squares": squared_steps}, checkpoint_path
        ):
            # Several threads share the weights without locks. One thread takes the chunks in order.
            chunk_losses = []
            for chunk_loss in pool.map(train_chunk, chunks):
                chunk_losses.append(chunk_loss)
                progress.update("training GloVe", epoch * len(chunks) + len(chunk_losses), config.epochs * len(chunks))
            loss = sum(chunk_losses) / entry_count
            if not math.isfinite(loss):
                raise GogiError(
                    f"GloVe's loss is {loss} at epoch {epoch + 1} with "
                    f"vectors.glove.learning_rate={config.learning_rate}. Reduce it."
                )
            logger.info(f"epoch {epoch + 1}/{config.epochs}, loss {loss:.4f}")
    return weights[0, :, :-1] + weights[1, :, :-1], loss


@compile_kernel
def run_adagrad_steps(
    entries: CooccurrenceArray, weights: FloatArray, squared_steps: FloatArray, learning_rate: float, x_max: float
) -> float:
    """Take an AdaGrad step on `weights` for each of `entries`, and return the sum of the losses f(X) error² / 2.

    f(X) = min(1, X / x_max) ** ALPHA. As in the reference implementation, `squared_steps` starts at one and accumulates
    squared steps (the gradient times `learning_rate`), not squared gradients.
    """
    bias_index = weights.shape[2] - 1
    rate, max_count = np.float32(learning_rate), np.float32(x_max)
    loss = 0.0
    for index in range(len(entries)):
        upcoming_entry = entries[min(index + _PREFETCH_DISTANCE, len(entries) - 1)]  # most rows miss the CPU cache
        for k in range(0, bias_index + FLOATS_PER_CACHE_LINE, FLOATS_PER_CACHE_LINE):
            prefetch(weights[0, upcoming_entry["word"]], min(k, bias_index))
            prefetch(weights[1, upcoming_entry["context"]], min(k, bias_index))
            prefetch(squared_steps[0, upcoming_entry["word"]], min(k, bias_index))
            prefetch(squared_steps[1, upcoming_entry["context"]], min(k, bias_index))
        i, j, count = entries[index]["word"], entries[index]["context"], entries[index]["count"]
        word = weights[0, i]
        context = weights[1, j]
        word_squares = squared_steps[0, i]
        context_squares = squared_steps[1, j]
        error = word[bias_index] + context[bias_index] - np.log(count)
        for k in range(bias_index):
            error += word[k] * context[k]
        weighted_error = error if count >= max_count else error * (count / max_count) ** np.float32(ALPHA)
        loss += 0.5 * weighted_error * error
        step = rate * weighted_error
        for k in range(bias_index):
            word_step, context_step = step * context[k], step * word[k]
            word[k] -= word_step / np.sqrt(word_squares[k])
            context[k] -= context_step / np.sqrt(context_squares[k])
            word_squares[k] += word_step * word_step
            context_squares[k] += context_step * context_step
        word[bias_index] -= step / np.sqrt(word_squares[bias_index])
        context[bias_index] -= step / np.sqrt(context_squares[bias_index])
        word_squares[bias_index] += step * step
        context_squares[bias_index] += step * step
    return loss
