"""The `wsd` model with a tiny transformer: span vectors, frozen features, and fine-tuning."""

import logging

import numpy as np
import pytest
import torch
import transformers
from tiny_encoders import save_encoder
from wsd_data import WORDS, build_corpus_rows, build_senses, compute_accuracies, list_lemmas, run_task

import gogi
from gogi.embeddings.transformer.source import resolve_cached_encoder
from gogi.embeddings.transformer.span_encoder import SpanEncoder
from gogi.inference.wsd_directory import TransformerRecord
from gogi.io.formats import read_arrays
from gogi.tasks.wsd import transformer_training
from gogi.training.trainer import Trainer

LEMMAS = list_lemmas(4)
VOCABULARY = ["[PAD]", "[UNK]", "a", *WORDS, *LEMMAS]
TRAIN, TEST = build_corpus_rows(LEMMAS, 200, 0), build_corpus_rows(LEMMAS, 30, 1)
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 1, "intermediate_size": 16}
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(VOCABULARY), hidden_dropout_prob=0, **sizes)
    return save_encoder(tmp_path / "encoder", transformers.BertModel(config), VOCABULARY)


@pytest.fixture
def train(encoder, tmp_path, monkeypatch):
    config = transformer_training.FINE_TUNING_CONFIG.model_copy(
        update={"learning_rate": 0.01, "batch": 16, "epochs": 6}
    )
    monkeypatch.setattr(transformer_training, "FINE_TUNING_CONFIG", config)
    source = resolve_cached_encoder(str(tmp_path / "encoder"), None, None)
    record = TransformerRecord(name=str(tmp_path / "encoder"), revision=None, digest=source.digest)

    def train_model(name, fine_tunes, device="cpu", **corpora):
        (directory := tmp_path / name).mkdir(exist_ok=True)

        def create_trainer(featurizer):
            return transformer_training.TransformerTrainer(featurizer, source, fine_tunes, 0, device, directory)

        return run_task(directory, build_senses(), create_trainer, record, **corpora)

    return train_model


def test_span_vectors_are_normalized_means_of_hidden_states(encoder, tmp_path):
    text, long_text = "goat hay tide drum", "a " * 200 + "goat"
    spans = [(text, 5, 13), ("a", 0, 1), (text, 0, 0), (long_text, 400, 404)]
    actual = SpanEncoder(tmp_path / "encoder", torch.device("cpu"), force_float32=True).encode_spans(spans)

    @torch.no_grad()
    def compute_expected(words, positions):
        layers = encoder(torch.tensor([[VOCABULARY.index(word) for word in words]]), output_hidden_states=True)
        middle, last = (layer[0] for layer in layers.hidden_states[1:])
        vectors = np.stack([middle[positions].mean(0), last[positions].mean(0), last.mean(0)])
        return (vectors - vectors.mean(1, keepdims=True)) / vectors.std(1, keepdims=True)

    np.testing.assert_allclose(actual[0], compute_expected(text.split(), [1, 2]), atol=3e-3)
    np.testing.assert_allclose(actual[2], compute_expected(text.split(), [0, 1, 2, 3]), atol=3e-3)
    np.testing.assert_allclose(actual[3], compute_expected(["a"] * 64 + ["goat"], [64]), atol=3e-3)


@pytest.mark.parametrize(("fine_tunes", "corpora"), [(False, {}), (False, {"train": TRAIN}), (True, {"train": TRAIN})])
def test_model_directory_gives_the_scores_of_the_experiment(train, tmp_path, fine_tunes, corpora):
    predictions = train("run", fine_tunes, test=TEST, **corpora).query("dataset == 'test' and model == 'wsd'")
    words = gogi.load_disambiguator(tmp_path / "run/model").disambiguate_file(tmp_path / "run/test.data.xml")
    assert [word.senses[0].score for word in words] == pytest.approx(predictions["score"].tolist(), abs=0.02)
    assert predictions["correct"].mean() > 0.9
    assert b"transformer/gloss/text" in read_arrays(tmp_path / "run/weights")[0]["feature_names/#lines"].tobytes()


def test_second_setting_encodes_no_text_again(train, caplog):
    train("first", False)
    caplog.clear()
    with caplog.at_level(logging.INFO, "gogi"):
        train("second", False)
    messages = [message for message in caplog.messages if message.startswith("reused")]
    assert messages
    assert all("and encoded 0," in message for message in messages)


@pytest.mark.parametrize("device", DEVICES)
def test_fine_tuning_lowers_the_loss_and_resumes_to_the_same_weights(train, tmp_path, monkeypatch, device):
    train_epoch, losses, failing_epochs = Trainer.train_epoch, [], []

    def record_epoch(self, epoch):
        if not isinstance(self.model, transformer_training.FineTuningObjective):
            return train_epoch(self, epoch)
        if epoch in failing_epochs:
            raise KeyboardInterrupt
        losses.append(train_epoch(self, epoch))
        return losses[-1]

    monkeypatch.setattr(Trainer, "train_epoch", record_epoch)
    assert compute_accuracies(train("whole", True, device, train=TRAIN, test=TEST), "test")["wsd"] > 0.9
    assert losses[-1] < 0.7 * losses[0]
    failing_epochs.append(2)
    with pytest.raises(KeyboardInterrupt):
        train("resumed", True, device, train=TRAIN)
    failing_epochs.clear()
    train("resumed", True, device, train=TRAIN)
    assert len(losses) == 12  # no epoch ran twice
    expected, actual = (read_arrays(tmp_path / name / "weights")[0] for name in ("whole", "resumed"))
    names = [name for name in expected if name.startswith("encoder/")]
    assert names
    for name in names if device == "cpu" else ():
        np.testing.assert_array_equal(actual[name], expected[name])
