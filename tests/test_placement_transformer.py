"""The placement task's transformer: its per-text cache, fine-tuning, and its rules."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from runs import QUICK, merge_configs, run_snakemake

pytest.importorskip("sentence_transformers")

import transformers
from examples import SAMPLE
from tiny_encoders import BERT_SIZES, configure_cls_pooling, save_encoder, write_modules

import gogi
from gogi.cache.prune import prune_cache
from gogi.config.model import TrainingConfig
from gogi.embeddings.transformer import text_cache
from gogi.embeddings.transformer.cached_encoder import CachedEncoder
from gogi.embeddings.transformer.encoder import PretrainedEncoder
from gogi.embeddings.transformer.source import resolve_encoder
from gogi.embeddings.transformer.text_cache import get_or_encode
from gogi.embeddings.transformer.trainable import TrainableEncoder
from gogi.errors import GogiError
from gogi.io.formats import read_arrays
from gogi.models.features.edges import EdgeSet
from gogi.models.reranker.storage import load_reranker
from gogi.tasks.placement import fine_tuning
from gogi.text.token_tables import SenseText, read_texts
from gogi.training.trainer import Trainer

CPU = torch.device("cpu")
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))]

# Each of 8 parents has 8 children. A child's genus word identifies its parent, but is not in the parent's text.
WORDS = ["[PAD]", "[UNK]", "a", *(f"{kind}{index}" for kind in ("parent", "genus", "detail") for index in range(8))]
CHILDREN = np.arange(8, 72)
EDGES = EdgeSet(CHILDREN, CHILDREN % 8, 72)
TRAINING_EDGES, HELD_OUT_EDGES = EDGES[CHILDREN < 56], EDGES[CHILDREN >= 56]


def build_sense(lemmas, definition):
    return SenseText(definition, definition, [], lemmas, definition, lemmas)


TEXTS = [  # the first two children have no lemmas
    *(build_sense(f"parent{index}", f"a parent{index}") for index in range(8)),
    *(
        build_sense(f"genus{index % 8}" if index > 1 else "", f"detail{index // 8} genus{index % 8}")
        for index in range(64)
    ),
]


@pytest.fixture
def encoder_directory(tmp_path):
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(WORDS), **BERT_SIZES | {"hidden_size": 32, "num_hidden_layers": 1})
    save_encoder(tmp_path / "encoder", transformers.BertModel(config), WORDS)
    return tmp_path / "encoder"


@pytest.fixture
def build_fine_tuner(encoder_directory, tmp_path, monkeypatch):
    """A randomly initialized encoder requires a higher learning rate than a pretrained one."""
    monkeypatch.setattr(fine_tuning, "TRAINING_CONFIG", TrainingConfig(epochs=8, batch=16, learning_rate=0.005))
    manifest = tmp_path / "transformer.json"
    manifest.write_text(resolve_encoder(str(encoder_directory)).model_dump_json())
    return lambda name, device="cpu": fine_tuning.build_fine_tuner(manifest, TEXTS, 0, device, tmp_path / name)


def build_negatives(edges):
    other_parents = (edges.parents[:, None] + np.arange(1, 8)) % 8
    return np.pad(other_parents, [(0, 0), (0, 93)], constant_values=-1)


def compute_accuracy(vectors, edges):
    sums = vectors.sum(axis=1)
    sums /= np.linalg.norm(sums, axis=1, keepdims=True)
    return np.mean((sums[edges.children] @ sums[:8].T).argmax(axis=1) == edges.parents)


class RecordingEncoder:
    """Encodes a numeric text as its value. It fails on the call after `max_calls`."""

    def __init__(self, max_calls=None):
        self.texts, self.call_count, self.max_calls = [], 0, max_calls

    def __call__(self, texts):
        if self.call_count == self.max_calls:
            raise InterruptedError
        self.texts += texts
        self.call_count += 1
        return np.array([[float(text)] for text in texts], np.float32)


def test_the_cache_encodes_only_new_texts(tmp_path):
    encoder = RecordingEncoder()
    assert get_or_encode(tmp_path, ["20000", "1", "20000"], encoder).tolist() == [[20000], [1], [20000]]
    assert get_or_encode(tmp_path, ["3", "20000", "1"], encoder).tolist() == [[3], [20000], [1]]
    assert encoder.texts == ["1", "20000", "3"]


def test_an_interrupted_job_keeps_its_finished_shards(tmp_path, monkeypatch):
    monkeypatch.setattr(text_cache, "TEXTS_PER_SHARD", 2)
    with pytest.raises(InterruptedError):
        get_or_encode(tmp_path, list("12345"), RecordingEncoder(max_calls=2))
    encoder = RecordingEncoder()
    assert get_or_encode(tmp_path, list("12345"), encoder).ravel().tolist() == [1, 2, 3, 4, 5]
    assert encoder.texts == ["5"]


def test_a_damaged_shard_is_encoded_again(tmp_path):
    encoder = RecordingEncoder()
    get_or_encode(tmp_path, ["1", "20000"], encoder)
    [shard] = tmp_path.glob("0-*")
    shard.write_bytes(shard.read_bytes()[:-1])
    assert get_or_encode(tmp_path, ["1", "20000"], encoder).tolist() == [[1], [20000]]
    assert encoder.texts == ["1", "20000", "1"]


def test_concurrent_jobs_divide_the_texts(tmp_path):
    encoder, barrier = RecordingEncoder(), threading.Barrier(2, timeout=60)

    def encode_concurrently(texts):
        barrier.wait()
        return encoder(texts)

    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(get_or_encode, tmp_path, ["1", "20000"], encode_concurrently) for _ in range(2)]
        assert [job.result().tolist() for job in jobs] == [[[1], [20000]]] * 2
    assert sorted(encoder.texts) == ["1", "20000"]


@pytest.mark.parametrize("device", DEVICES)
def test_cached_vectors_are_those_of_the_current_encoder(encoder_directory, tmp_path, caplog, device):
    caplog.set_level(logging.INFO, "gogi")

    def check_vectors(senses, expected_message):
        encoder = CachedEncoder(resolve_encoder(str(encoder_directory)), device, tmp_path / "store")
        expected = PretrainedEncoder(encoder_directory, CPU).encode_senses(senses)
        np.testing.assert_allclose(encoder.encode_senses(senses), expected, atol=0.02)
        assert expected_message in caplog.messages[-1]

    check_vectors(TEXTS[6:9], "reused 0 texts and encoded 6")
    check_vectors([TEXTS[8], TEXTS[6]._replace(definition="a")], "reused 3 texts and encoded 1")
    save_encoder(encoder_directory, words=WORDS)
    check_vectors(TEXTS[6:9], "reused 0 texts and encoded 6")


def test_prune_deletes_cached_vectors_only_with_unfinished(encoder_directory, tmp_path):
    results = tmp_path / "results"
    encoder = CachedEncoder(resolve_encoder(str(encoder_directory)), "cpu", results / "store")
    encoder.encode_senses(TEXTS[:2])
    assert list(prune_cache(results)) == []
    assert [entry for entry, _ in prune_cache(results, include_unfinished=True)] == [encoder.entry]
    assert not encoder.entry.exists()


def test_training_uses_the_prompt_and_pooling_of_inference(tmp_path):
    model = save_encoder(tmp_path, words=WORDS)
    with torch.no_grad():  # so that the first token's state depends strongly on the others
        for parameter in model.encoder.parameters():
            parameter.normal_()
    save_encoder(tmp_path, model, WORDS)
    configure_cls_pooling(tmp_path, "a ")
    write_modules(tmp_path)
    encoder = TrainableEncoder(tmp_path, CPU).eval()
    actual = encoder(encoder.tokenize_senses(TEXTS)).detach().numpy()
    np.testing.assert_allclose(actual, PretrainedEncoder(tmp_path, CPU).encode_senses(TEXTS), atol=0.1)
    assert not actual[8, 0].any()


def test_no_true_parent_is_a_negative(encoder_directory):
    edges = EdgeSet(np.array([8, 8, 9]), np.array([0, 1, 8]), 72)
    negatives = np.array([[2, -1, -1], [-1, -1, -1], [-1, -1, 1]])
    model = fine_tuning.BiEncoder(TrainableEncoder(encoder_directory, CPU), TEXTS, edges, negatives)
    model.shuffle_examples(np.random.default_rng(0))
    batch = model.collate_batch(np.arange(3))  # the candidates are 0, 1, 2 and 8
    assert batch.targets.tolist() == [0, 1, 3]
    assert batch.is_excluded.int().tolist() == [[0, 1, 0, 1], [1, 0, 0, 1], [0, 0, 0, 0]]
    assert model.collate_batch(np.array([1])).is_excluded.shape == (1, 1)


@pytest.mark.parametrize("device", DEVICES)
def test_fine_tuning_improves_held_out_edges(build_fine_tuner, encoder_directory, device):
    vectors, weights = build_fine_tuner("checkpoints", device)(TRAINING_EDGES, build_negatives(TRAINING_EDGES))
    encoder = PretrainedEncoder(encoder_directory, CPU)
    assert compute_accuracy(encoder.encode_senses(TEXTS), HELD_OUT_EDGES) < 0.4
    assert compute_accuracy(vectors, HELD_OUT_EDGES) > 0.9
    assert all(array.dtype == np.float32 and "/" not in name for name, array in weights.items())
    encoder.load_weights(weights)
    np.testing.assert_allclose(encoder.encode_senses(TEXTS), vectors, atol=0.02)


def test_a_fold_is_independent_of_earlier_folds(build_fine_tuner):
    fine_tune, negatives = build_fine_tuner("shared"), build_negatives(HELD_OUT_EDGES)
    first_vectors, _ = fine_tune(EDGES[CHILDREN < 24], negatives)
    actual, _ = fine_tune(HELD_OUT_EDGES, negatives)
    np.testing.assert_array_equal(actual, build_fine_tuner("separate")(HELD_OUT_EDGES, negatives)[0])
    assert not np.allclose(actual, first_vectors)


@pytest.mark.parametrize("device", DEVICES)
def test_a_resumed_job_equals_an_uninterrupted_one(build_fine_tuner, tmp_path, monkeypatch, device):
    arguments = TRAINING_EDGES, build_negatives(TRAINING_EDGES)
    expected, _ = build_fine_tuner("uninterrupted", device)(*arguments)
    epochs, train_epoch = [], Trainer.train_epoch

    def interrupt_once(trainer, epoch):
        epochs.append(epoch)
        if epochs == [1, 2]:
            raise InterruptedError
        return train_epoch(trainer, epoch)

    monkeypatch.setattr(Trainer, "train_epoch", interrupt_once)
    with pytest.raises(InterruptedError):
        build_fine_tuner("resumed", device)(*arguments)
    for _ in range(2):  # the second call finds the finished weights
        actual, _ = build_fine_tuner("resumed", device)(*arguments)
        np.testing.assert_allclose(actual, expected, atol=0 if device == "cpu" else 0.02)
        assert epochs == [1, 2, *range(2, 9)]
    assert [path.is_file() for path in (tmp_path / "resumed").iterdir()] == [True]


def test_weights_of_another_encoder_are_rejected(encoder_directory, tmp_path):
    save_encoder(tmp_path / "other")
    weights = TrainableEncoder(tmp_path / "other", CPU).export_weights()
    with pytest.raises(GogiError, match="the fine-tuned weights do not match"):
        PretrainedEncoder(encoder_directory, CPU).load_weights(weights)


def test_the_workflow_saves_a_model_that_uses_the_fine_tuned_weights(tmp_path, monkeypatch):
    directory, characters = tmp_path / "encoder", ["[PAD]", "[UNK]", *sorted(set(SAMPLE.read_text("utf-8")))]
    save_encoder(directory, words=characters, split_characters=True)
    overrides = {
        "cleaning": {"run": ["B"]},
        "vectors": {"glove": {"epochs": 1}},
        "hierarchy": {"models": []},
        "placement": {"folds": 2},
        "transformer": {"name": str(directory), "fine_tune": True},
        "device": "cpu",
    }
    run = run_snakemake(tmp_path, "results/model/model.json", config=merge_configs(QUICK, overrides))
    assert run.status == 0, run.output
    assert "reused 0 texts and encoded" in run.job_logs["encode_placement_texts/B"]
    encoder, texts = PretrainedEncoder(directory, CPU), read_texts(tmp_path / "results/placement/B/texts.parquet")
    frozen_vectors = read_arrays(tmp_path / "results/placement/B/transformer.safetensors")[0]["vectors"]
    np.testing.assert_allclose(frozen_vectors, encoder.encode_senses(texts), atol=0.02)

    queries = [texts[0].remove_lemmas()]
    pretrained = encoder.encode_senses(queries)
    encoder.load_weights(load_reranker(tmp_path / "results/model/model.safetensors").transformer_weights)
    expected, actual, encode_senses = encoder.encode_senses(queries), [], PretrainedEncoder.encode_senses

    def record_vectors(self, senses):
        actual.append(encode_senses(self, senses))
        return actual[-1]

    monkeypatch.setattr(PretrainedEncoder, "encode_senses", record_vectors)
    [parents] = gogi.load_model(tmp_path / "results/model").place([texts[0].definition], top=3)
    assert len(parents) == 3
    np.testing.assert_array_equal(actual, [expected])
    assert not np.array_equal(expected, pretrained)
