"""fastText (Bojanowski et al. 2017): skip-gram with negative sampling, on character n-grams."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gogi import progress
from gogi.arrays import FloatArray, IntArray
from gogi.config.model import FastTextConfig
from gogi.devices.jit import FLOATS_PER_CACHE_LINE, compile_kernel, prefetch
from gogi.embeddings.lock_free import limit_thread_count
from gogi.embeddings.ngram_hashes import compute_ngram_buckets
from gogi.embeddings.vocabulary import LINE_END, TokenIdArray, read_id_chunks, read_vocabulary
from gogi.embeddings.word_vectors import Subwords, WordVectors
from gogi.io.checkpoint_file import iterate_resumable_steps
from gogi.io.formats import read_metadata

# The defaults of fastText.
_LEARNING_RATE, _SUBSAMPLING_THRESHOLD, NEGATIVE_COUNT = 0.05, 1e-4, 5
_NOISE_EXPONENT = 0.75  # as in word2vec
_MIN_LEARNING_RATE = 1e-4
_NOISE_SAMPLES_PER_WORD, _MIN_NOISE_SAMPLES = 30, 200_000
_TOKENS_PER_CHUNK = 30_000
_MAX_CACHED_TOKENS = 25_000_000  # 100 MB of token ids


class SkipGramModel(NamedTuple):
    inputs: FloatArray  # (words + buckets, dimensions)
    outputs: FloatArray  # (words, dimensions)
    row_offsets: IntArray  # with `rows`, the rows of `inputs` whose mean is each word's vector
    rows: IntArray
    noise: TokenIdArray  # a sample of the noise distribution, from which negatives are taken in order


class Chunk(NamedTuple):
    token_ids: TokenIdArray  # after subsampling. The last is LINE_END
    windows: IntArray  # each token's number of contexts on either side
    learning_rates: FloatArray
    noise_index: int  # of the first negative


def train_fasttext(
    shard_paths: Sequence[Path],
    word_counts_path: Path,
    config: FastTextConfig,
    thread_count: int,
    checkpoint_path: Path,
) -> WordVectors:
    """Return vectors trained with `config` on the tokenized `shard_paths`.

    `word_counts_path` holds the word counts of the corpus. Only a very large corpus uses `thread_count` threads: see
    `limit_thread_count`. Training resumes from `checkpoint_path` if it exists. Raises GogiError if fewer than two words
    reach `config.min_count`.
    """
    thread_count = limit_thread_count(thread_count, word_counts_path)
    return fit_fasttext(shard_paths, word_counts_path, config, thread_count, checkpoint_path)


def fit_fasttext(
    shard_paths: Sequence[Path],
    word_counts_path: Path,
    config: FastTextConfig,
    thread_count: int,
    checkpoint_path: Path,
) -> WordVectors:
    """As `train_fasttext`, with `thread_count` threads for a corpus of any size."""
    vocabulary = read_vocabulary(word_counts_path, config.min_count)
    words, counts = list(vocabulary), np.array(list(vocabulary.values()), np.float64)
    model, shard_sizes = _create_model(words, counts, config), read_metadata(word_counts_path)["tokens"]
    ratios = _SUBSAMPLING_THRESHOLD * counts.sum() / counts
    retention_probabilities = np.append(np.sqrt(ratios) + ratios, 1)  # the last is that of LINE_END
    schedule = [(path, size) for path, size in zip(shard_paths, shard_sizes, strict=True) if size] * config.epochs
    step_offsets = np.cumsum([0, *(size for _, size in schedule)])
    tokens_per_id = sum(shard_sizes) / counts.sum()  # the sizes include the tokens outside the vocabulary

    cached_ids: dict[Path, list[TokenIdArray]] = {}

    def read_shard(path: Path) -> Iterable[TokenIdArray]:
        if sum(shard_sizes) > _MAX_CACHED_TOKENS:
            return read_id_chunks(path, words, _TOKENS_PER_CHUNK)
        if path not in cached_ids:
            cached_ids[path] = list(read_id_chunks(path, words, _TOKENS_PER_CHUNK))
        return cached_ids[path]

    def iterate_chunks(step: int) -> Iterator[Chunk]:
        rng, position = np.random.default_rng([config.seed, step]), float(step_offsets[step])
        for token_ids in read_shard(schedule[step][0]):
            positions = position + tokens_per_id * np.cumsum(token_ids != LINE_END)
            is_retained = rng.random(len(token_ids)) < retention_probabilities[token_ids]
            rates = np.maximum(_LEARNING_RATE * (1 - positions[is_retained] / step_offsets[-1]), _MIN_LEARNING_RATE)
            windows, position = rng.integers(config.window, size=len(rates)) + 1, positions[-1]
            yield Chunk(token_ids[is_retained], windows, rates.astype(np.float32), int(rng.integers(len(model.noise))))
            progress.update("training fastText", int(min(position, step_offsets[step + 1])), int(step_offsets[-1]))

    weights = {"inputs": model.inputs, "outputs": model.outputs}
    with ThreadPoolExecutor(thread_count) as pool:
        for step in iterate_resumable_steps(len(schedule), weights, checkpoint_path):
            # Several threads share the weights without locks. One thread takes the chunks in order.
            chunks = iterate_chunks(step)
            list(pool.map(lambda chunk: train_chunk(model, chunk), chunks, buffersize=2 * thread_count))
    row_counts = np.diff(model.row_offsets)
    means = np.repeat(1 / row_counts, row_counts).astype(np.float32), model.rows, model.row_offsets
    matrix = csr_array(means, (len(words), len(model.inputs))) @ model.inputs
    return WordVectors(words, matrix, Subwords(model.inputs[len(words) :], config.min_n, config.max_n))


def _create_model(words: list[str], counts: np.ndarray, config: FastTextConfig) -> SkipGramModel:
    rng, noise_weights = np.random.default_rng(config.seed), counts**_NOISE_EXPONENT
    inputs = rng.random((len(words) + config.buckets, config.dimensions), np.float32)
    inputs -= 0.5
    inputs *= 2 / config.dimensions
    buckets = [compute_ngram_buckets(word, config.min_n, config.max_n, config.buckets) for word in words]
    offsets = np.cumsum([0, *map(len, buckets)])
    rows = np.insert(np.concatenate(buckets) + len(words), offsets[:-1], np.arange(len(words)))
    sample_count = max(_MIN_NOISE_SAMPLES, _NOISE_SAMPLES_PER_WORD * len(words))
    noise = rng.choice(len(words), sample_count, p=noise_weights / noise_weights.sum()).astype(np.int32)
    outputs = np.zeros((len(words), config.dimensions), np.float32)
    return SkipGramModel(inputs, outputs, offsets + np.arange(len(offsets)), rows, noise)


@compile_kernel
def train_chunk(model: SkipGramModel, chunk: Chunk) -> None:
    """Take a gradient step for each pair of a token and a context.

    fastText adds each step to all of the word's rows, which moves their mean by the same step. So the mean is updated
    directly, and the rows only once per token.
    """
    (inputs, outputs, row_offsets, rows, noise), (token_ids, windows, learning_rates, noise_index) = model, chunk
    size, flat_inputs, flat_outputs = inputs.shape[1], inputs.ravel(), outputs.ravel()
    initial, hidden = np.empty(size, np.float32), np.empty(size, np.float32)
    step = np.empty(size, np.float32)
    targets, errors = np.empty(1 + NEGATIVE_COUNT, np.uint32), np.empty(1 + NEGATIVE_COUNT, np.float32)
    line_start = 0
    for center in range(len(token_ids)):
        word = token_ids[center]
        if word == LINE_END:
            line_start = center + 1
            continue
        upcoming = token_ids[center + 1]
        if upcoming != LINE_END:  # most rows miss the CPU cache
            for index in range(row_offsets[upcoming], row_offsets[upcoming + 1]):
                for k in range(0, size, FLOATS_PER_CACHE_LINE):
                    prefetch(flat_inputs, rows[index] * size + k)
        initial[:], weight = 0, np.float32(1 / (row_offsets[word + 1] - row_offsets[word]))
        for index in range(row_offsets[word], row_offsets[word + 1]):
            row = np.uint32(rows[index])
            for k in range(size):
                initial[k] += weight * inputs[row, k]
        for k in range(size):
            hidden[k] = initial[k]
        for context in range(max(line_start, center - windows[center]), center + windows[center] + 1):
            if token_ids[context] == LINE_END:
                break
            if context == center:
                continue
            if noise_index + 2 * NEGATIVE_COUNT > len(noise):
                noise_index = 0
            targets[0] = token_ids[context]
            for index in range(NEGATIVE_COUNT):
                targets[1 + index] = noise[noise_index + index]
                for k in range(0, size, FLOATS_PER_CACHE_LINE):
                    prefetch(flat_outputs, noise[noise_index + NEGATIVE_COUNT + index] * size + k)
            noise_index += NEGATIVE_COUNT
            for index in range(1 + NEGATIVE_COUNT):
                row, logit = targets[index], np.float32(0)
                for k in range(size):
                    logit += hidden[k] * outputs[row, k]
                errors[index] = logit
            for index in range(1 + NEGATIVE_COUNT):
                error = np.float32(index == 0) - np.float32(1) / (np.float32(1) + np.exp(-errors[index]))
                errors[index] = learning_rates[center] * error * np.float32(index == 0 or targets[index] != targets[0])
            step[:] = 0
            for index in range(1 + NEGATIVE_COUNT):
                row, error = targets[index], errors[index]
                for k in range(size):
                    step[k] += error * outputs[row, k]
                    outputs[row, k] += error * hidden[k]
            for k in range(size):
                hidden[k] += step[k]
        for index in range(row_offsets[word], row_offsets[word + 1]):
            row = np.uint32(rows[index])
            for k in range(size):
                inputs[row, k] += hidden[k] - initial[k]
