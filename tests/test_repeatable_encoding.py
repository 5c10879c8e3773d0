"""A cached vector depends on its text alone: not on the other texts, the order of the jobs or the thread count."""

import random

import numpy as np
import pytest
import torch
import transformers
from tiny_encoders import WORDS, save_encoder

from gogi.devices.token_budget import split_into_fixed_shapes
from gogi.embeddings.transformer.cached_encoder import CachedEncoder
from gogi.embeddings.transformer.cached_spans import CachedSpanEncoder
from gogi.embeddings.transformer.source import resolve_encoder

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]


def test_fixed_shapes_have_one_length_and_are_filled():
    assert list(split_into_fixed_shapes([9, 3, 3, 3, 2], 6)) == [[0], [1, 2], [3, 3], [4, 4, 4]]


def encode_texts(texts, *arguments):
    return CachedEncoder(*arguments).encode_texts(texts)


def encode_spans(texts, *arguments):
    return CachedSpanEncoder(*arguments).encode_spans([(text, 0, text.index(" ")) for text in texts])


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("encode", [encode_texts, encode_spans])
def test_cached_vectors_do_not_depend_on_earlier_jobs_or_threads(tmp_path, monkeypatch, encode, device):
    sizes = {"hidden_size": 96, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 96}
    save_encoder(tmp_path / "model", transformers.BertModel(transformers.BertConfig(vocab_size=len(WORDS), **sizes)))
    source = resolve_encoder(str(tmp_path / "model"))
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS[2:], k=rng.randrange(2, 12))) for _ in range(100)]
    monkeypatch.setenv("GOGI_JOB_THREADS", "1")
    expected = encode(texts, source, device, tmp_path / "first")
    monkeypatch.setenv("GOGI_JOB_THREADS", "3")
    encode(texts[::7], source, device, tmp_path / "second")
    np.testing.assert_array_equal(encode(texts, source, device, tmp_path / "second"), expected)
