"""GloVe against Stanford's programs, and fastText against Facebook's."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks.inputs import THREAD_COUNT, WORK_DIRECTORY, Corpus, sample_corpus
from benchmarks.measure import Comparison, Contender, Skipped
from gogi.arrays import normalize_rows
from gogi.config.model import Dataset, FastTextConfig, GloveConfig
from gogi.embeddings.fasttext import fit_fasttext
from gogi.embeddings.files.word2vec import read_word2vec_text
from gogi.embeddings.glove.buckets import sum_into_buckets
from gogi.embeddings.glove.cooccurrence import count_shard
from gogi.embeddings.glove.training import fit_glove
from gogi.embeddings.vocabulary import read_vocabulary
from gogi.embeddings.word_vectors import WordVectors, write_vectors
from gogi.tasks.similarity.datasets import read_records

_MEMORY_MB = 1000
_SAMPLE_STRIDES = (4, 1)


def benchmark_glove() -> Iterator[Comparison | Skipped]:
    """Yield a comparison for each corpus size, with the programs in the directory that GLOVE names."""
    program_directory = Path(os.environ.get("GLOVE", "")).absolute()
    if not (program_directory / "cooccur").is_file():
        yield Skipped("Stanford GloVe", "GLOVE names no directory with its programs")
        return
    yield from (_build_glove_comparison(sample_corpus(stride), program_directory) for stride in _SAMPLE_STRIDES)


def benchmark_fasttext() -> Iterator[Comparison | Skipped]:
    """Yield a comparison for each corpus size, with the `fasttext` program on the PATH."""
    if not shutil.which("fasttext"):
        yield Skipped("fasttext", "it is not on the PATH")
        return
    yield from (_build_fasttext_comparison(sample_corpus(stride)) for stride in _SAMPLE_STRIDES)


def _build_glove_comparison(corpus: Corpus, program_directory: Path) -> Comparison:
    """Time the stages from tokens and word counts to trained vectors. The quality is the last epoch's loss."""
    config = GloveConfig()
    vocabulary = read_vocabulary(corpus.word_counts_path, config.min_count)
    (WORK_DIRECTORY / "vocab").write_text("".join(f"{word} {count}\n" for word, count in vocabulary.items()), "utf-8")

    def run_gogi(run_index: int) -> float:
        with tempfile.TemporaryDirectory(dir=WORK_DIRECTORY) as directory:
            counts_path = Path(directory, "counts")
            count_shard(
                corpus.tokens_path, corpus.word_counts_path, config.min_count, config.window, _MEMORY_MB, counts_path
            )
            buckets = sum_into_buckets([counts_path], len(vocabulary), _MEMORY_MB, run_index, counts_path.parent)
            matrix, loss = fit_glove(buckets, len(vocabulary), config, THREAD_COUNT, counts_path.with_name("state"))
            write_vectors(counts_path.with_name("vectors"), WordVectors(list(vocabulary), matrix))
            return loss

    def run_program(command: str, source: Path, target: str) -> str:
        name, *options = command.split()
        with source.open("rb") as input_file, (WORK_DIRECTORY / target).open("wb") as output:
            streams = {"stdin": input_file, "stdout": output, "stderr": subprocess.PIPE}
            return subprocess.run(
                [program_directory / name, *options], cwd=WORK_DIRECTORY, check=True, text=True, **streams
            ).stderr

    def run_peer(run_index: int) -> float:
        memory = f"-memory {_MEMORY_MB / 1000}"
        run_program(f"cooccur {memory} -vocab-file vocab -window-size {config.window}", corpus.tokens_path, "pairs")
        run_program(f"shuffle {memory}", WORK_DIRECTORY / "pairs", "shuffled")
        sizes = f"-vector-size {config.dimensions} -iter {config.epochs} -x-max {config.x_max} -threads {THREAD_COUNT}"
        log = run_program(
            f"glove -input-file shuffled -vocab-file vocab -binary 1 {sizes}", corpus.tokens_path, "output"
        )
        return float(re.findall(r"cost: ([\d.]+)", log)[-1])

    run_gogi(0)  # triggers JIT compilation
    return Comparison(
        "Stanford GloVe", corpus.size, THREAD_COUNT, "loss", -0.03, Contender(run_gogi), Contender(run_peer)
    )


def _build_fasttext_comparison(corpus: Corpus) -> Comparison:
    config = FastTextConfig(min_n=3, max_n=6)

    def run_gogi(run_index: int) -> WordVectors:
        with tempfile.TemporaryDirectory(dir=WORK_DIRECTORY) as directory:
            vectors = fit_fasttext(
                [corpus.tokens_path], corpus.word_counts_path, config, THREAD_COUNT, Path(directory, "state")
            )
            write_vectors(Path(directory, "vectors"), vectors)
            return vectors

    def run_peer(run_index: int) -> Path:
        options = {"dim": config.dimensions, "minCount": config.min_count, "ws": config.window, "epoch": config.epochs}
        options |= {"minn": config.min_n, "maxn": config.max_n, "bucket": config.buckets, "thread": THREAD_COUNT}
        arguments = [word for name, value in options.items() for word in (f"-{name}", str(value))]
        command = [
            "fasttext",
            "skipgram",
            "-input",
            corpus.tokens_path,
            "-output",
            WORK_DIRECTORY / "peer",
            "-verbose",
            "0",
            *arguments,
        ]
        subprocess.run(command, check=True)
        return WORK_DIRECTORY / "peer.vec"

    peer = Contender(run_peer, lambda file: _compute_mean_spearman(read_word2vec_text(file)))
    return Comparison(
        "fasttext", corpus.size, THREAD_COUNT, "Spearman", 0.02, Contender(run_gogi, _compute_mean_spearman), peer
    )


def _compute_mean_spearman(vectors: WordVectors) -> float:
    """Return the mean Spearman correlation on WordSim353 and SimLex-999, over the pairs that `vectors` covers."""
    normalized, index_by_word, correlations = normalize_rows(vectors.matrix), vectors.index_by_word, []
    for name in ("wordsim353", "simlex999"):
        pairs = [
            (record.first.lower(), record.second.lower(), record.gold) for record in read_records(Dataset(name=name))
        ]
        scored_pairs = [
            (normalized[index_by_word[first]] @ normalized[index_by_word[second]], gold)
            for first, second, gold in pairs
            if first in index_by_word and second in index_by_word
        ]
        correlations.append(spearmanr(*zip(*scored_pairs, strict=True)).statistic)
    return float(np.mean(correlations))
