import math
import random
from collections import Counter

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import ft_ngram_hashes

from gogi.arrays import normalize_rows
from gogi.config.model import FastTextConfig, GloveConfig
from gogi.embeddings.coverage import build_coverage_rows
from gogi.embeddings.fasttext import Chunk, SkipGramModel, train_chunk, train_fasttext
from gogi.embeddings.glove import cooccurrence
from gogi.embeddings.glove.buckets import sum_into_buckets
from gogi.embeddings.glove.training import run_adagrad_steps, train_glove
from gogi.embeddings.ngram_hashes import compute_ngram_buckets
from gogi.embeddings.vocabulary import read_vocabulary
from gogi.embeddings.word_vectors import Subwords, WordVectors, embed_texts, read_vectors, write_vectors
from gogi.errors import GogiError
from gogi.io.checkpoint_file import iterate_resumable_steps
from gogi.io.formats import write_table
from gogi.text.corpus import merge_word_counts


def write_word_counts(tokens_path):
    counts = Counter(tokens_path.read_text("utf-8").split())
    write_table(
        word_counts_path := tokens_path.with_name("words"), {"word": list(counts), "count": list(counts.values())}
    )
    merge_word_counts([word_counts_path], word_counts_path)
    return word_counts_path


def train_glove_on_tokens(tokens_path, config, thread_count):
    word_counts_path, counts = write_word_counts(tokens_path), tokens_path.with_name("counts")
    cooccurrence.count_shard(tokens_path, word_counts_path, config.min_count, config.window, 1, counts)
    return train_glove([counts], word_counts_path, config, 1, thread_count, tokens_path.parent)


def train_fasttext_on_tokens(tokens_path, config, thread_count):
    return train_fasttext(
        [tokens_path], write_word_counts(tokens_path), config, thread_count, tokens_path.with_name("state")
    )


@pytest.fixture
def two_topic_corpus(write):
    """Words of one topic co-occur only with each other."""
    rng = random.Random(0)
    return write("".join(" ".join(rng.choices(topic, k=8)) + "\n" for topic in ["甲乙丙丁", "春夏秋冬"] * 1000))


@pytest.mark.parametrize("memory_mb", [1, 0.002])
def test_cooccurrences_match_naive_count_for_any_memory_limit(write, tmp_path, monkeypatch, memory_mb):
    monkeypatch.setattr(cooccurrence, "_TOKENS_PER_BLOCK", 20)
    rng = random.Random(1)
    lines = [[f"w{int(rng.paretovariate(0.5))}" for _ in range(rng.randrange(12))] for _ in range(60)]
    frequency, expected = Counter(word for line in lines for word in line), Counter()
    for line in lines:
        retained = [word for word in line if frequency[word] >= 2]
        for i, word in enumerate(retained):
            for j, context in enumerate(retained):
                if 0 < abs(i - j) <= 3:
                    expected[word, context] += 1 / abs(i - j)

    word_counts_path = write_word_counts(write("\n".join(map(" ".join, lines))))
    shards, vocabulary = [tmp_path / "first", tmp_path / "second"], list(read_vocabulary(word_counts_path, 2))
    for shard, shard_lines in zip(shards, (lines[:25], lines[25:]), strict=True):
        cooccurrence.count_shard(write("\n".join(map(" ".join, shard_lines))), word_counts_path, 2, 3, memory_mb, shard)
    buckets = sum_into_buckets(shards, len(vocabulary), memory_mb, 0, tmp_path)
    entries = [entry for bucket in buckets for entry in np.fromfile(bucket, cooccurrence.COOCCURRENCE_DTYPE).tolist()]
    assert (len(entries), len(buckets) > 1) == (len(expected), memory_mb < 1)
    assert {(vocabulary[i], vocabulary[j]): count for i, j, count in entries} == pytest.approx(expected)


def test_pretraining_resumes_from_checkpoint(tmp_path):
    first, second = np.zeros(2), np.zeros(2)
    for step in iterate_resumable_steps(5, {"weights": first}, tmp_path / "state", first_save_seconds=0):
        first += 1
        if step == 1:
            break
    assert list(iterate_resumable_steps(5, {"weights": second}, tmp_path / "state")) == [1, 2, 3, 4]
    assert second.tolist() == [1, 1]


def test_adagrad_steps_match_formula():
    entries = np.array([(0, 1, 2.5), (1, 1, 40), (0, 2, 0.3), (0, 1, 7)], cooccurrence.COOCCURRENCE_DTYPE)
    weights = np.random.default_rng(0).normal(size=(2, 3, 20)).astype(np.float32)
    squared_steps = np.ones_like(weights)

    expected_weights, expected_squared_steps, expected_loss = weights.astype(float), squared_steps.astype(float), 0
    for i, j, count in entries.tolist():
        word, context = expected_weights[0, i].copy(), expected_weights[1, j].copy()
        error = word[:-1] @ context[:-1] + word[-1] + context[-1] - math.log(count)
        weight = min(1, (count / 10) ** 0.75)
        expected_loss += weight * error**2 / 2
        for index, other_vector in (((0, i), context), ((1, j), word)):
            step = 0.05 * weight * error * np.append(other_vector[:-1], 1)
            expected_weights[index] -= step / np.sqrt(expected_squared_steps[index])
            expected_squared_steps[index] += step**2

    assert run_adagrad_steps(entries, weights, squared_steps, 0.05, 10.0) == pytest.approx(expected_loss, rel=1e-4)
    np.testing.assert_allclose(weights, expected_weights, atol=1e-4)
    np.testing.assert_allclose(squared_steps, expected_squared_steps, atol=1e-4)


def test_fasttext_steps_equal_those_that_update_every_row_for_every_context():
    rng, rows_by_word = np.random.default_rng(0), [[word, 9 + word % 2, 11] for word in range(9)]
    inputs, outputs = (rng.normal(0, 0.5, (count, 20)).astype(np.float32) for count in (12, 9))
    noise, token_ids = np.tile(np.array([2, 5, 6, 7, 8], np.int32), 3), np.array([0, 1, 2, 3, -1, 4, 0, -1], np.int32)
    expected_inputs, expected_outputs = inputs.astype(float), outputs.astype(float)
    for word, context in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 3), (3, 2), (4, 0), (0, 4)]:
        hidden, step = expected_inputs[rows_by_word[word]].mean(axis=0), 0
        for target in (context, *(negative for negative in noise[:5] if negative != context)):
            error = 0.1 * ((target == context) - 1 / (1 + math.exp(-hidden @ expected_outputs[target])))
            step += error * expected_outputs[target]
            expected_outputs[target] += error * hidden
        expected_inputs[rows_by_word[word]] += step

    model = SkipGramModel(inputs, outputs, 3 * np.arange(10), np.ravel(rows_by_word), noise)
    train_chunk(model, Chunk(token_ids, np.array([2, 1, 2, 1, 1, 3, 3, 1]), np.full(8, 0.1, np.float32), 0))
    np.testing.assert_allclose(inputs, expected_inputs, atol=1e-5)
    np.testing.assert_allclose(outputs, expected_outputs, atol=1e-5)


@pytest.mark.parametrize(
    ("train_vectors", "config"),
    [
        (train_glove_on_tokens, GloveConfig(dimensions=16, epochs=100)),
        (train_fasttext_on_tokens, FastTextConfig(dimensions=16, buckets=1000, epochs=20)),
    ],
)
def test_same_topic_words_have_highest_cosine(two_topic_corpus, train_vectors, config):
    vectors = train_vectors(two_topic_corpus, config, 2)
    normalized = normalize_rows(np.stack([vectors.get_vector(word) for word in "甲乙丙丁春夏秋冬"]))
    cosines = normalized @ normalized.T
    assert min(cosines[:4, :4].min(), cosines[4:, 4:].min()) > cosines[:4, 4:].max()


@pytest.mark.parametrize(
    ("train_vectors", "config"), [(train_glove_on_tokens, GloveConfig()), (train_fasttext_on_tokens, FastTextConfig())]
)
def test_corpus_below_min_count_is_rejected(write, train_vectors, config):
    with pytest.raises(GogiError, match="lower `min_count`"):
        train_vectors(write("a b c\n"), config, 1)


def test_saved_subwords_match_gensim_for_unseen_word(tmp_path):
    trained = FastText([["辞書", "語義"]], vector_size=4, min_count=1, min_n=2, max_n=4, bucket=50).wv
    write_vectors(
        tmp_path / "v", WordVectors(trained.index_to_key, trained.vectors, Subwords(trained.vectors_ngrams, 2, 4))
    )
    vectors = read_vectors(tmp_path / "v")
    for word in ("語義", "国語辞書"):
        np.testing.assert_allclose(vectors.get_vector(word), trained[word], atol=1e-6)
    assert vectors.get_vector("国語辞書", subwords=False) is None


def test_embed_texts_drops_unknown_tokens():
    vectors = WordVectors(["a", "b"], np.array([[3, 1], [1, 1]], np.float32))
    texts = embed_texts([["b", "?", "a"], ["?"]], vectors, subwords=True, standardise=True)
    np.testing.assert_allclose(texts.embeddings[texts.token_indices[0]], [[-(2**0.5), 0], [2**0.5, 0]])
    assert texts.token_indices[1] == []


def test_coverage_excludes_subword_vectors(tmp_path):
    ones = np.ones((2, 2), np.float32)
    write_vectors(tmp_path / "v", WordVectors(["a", "z"], ones, Subwords(ones, 1, 2)))
    write_table(tmp_path / "words", {"word": ["a", "b", "c", "d"], "count": [7, 1, 1, 1]})
    (row,) = build_coverage_rows({"A": tmp_path / "words"}, {"fasttext": tmp_path / "v"})
    assert [row[name] for name in ("vocabulary", "with_vector", "share", "token_share")] == [4, 1, 0.25, 0.7]


@pytest.mark.parametrize(("min_n", "max_n"), [(1, 1), (1, 3), (2, 4), (3, 6)])
def test_ngram_buckets_equal_those_of_gensim(min_n, max_n):
    for word in ("", "a", "boiling", "沸騰する", "naïve😀"):
        assert compute_ngram_buckets(word, min_n, max_n, 1009).tolist() == ft_ngram_hashes(word, min_n, max_n, 1009)
