"""Loading and validation of pretrained encoders."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

pytest.importorskip("sentence_transformers")

import transformers
from tiny_encoders import (
    BERT_SIZES,
    WORDS,
    compute_states,
    configure_cls_pooling,
    normalize_vector,
    save_encoder,
    update_json,
    write_modules,
)

import gogi
from gogi.embeddings.transformer.encoder import PretrainedEncoder
from gogi.errors import GogiError

FIXTURE_DIRECTORY = Path(__file__).with_name("stored") / "format-1"
DENSE_MODULE = ("sentence_transformers.models.Dense", "2_Dense")


@pytest.fixture(autouse=True)
def float32_precision(monkeypatch):
    monkeypatch.setattr("gogi.embeddings.transformer.loading.has_bfloat16", lambda device: False)


def encode_texts(directory, texts):
    return PretrainedEncoder(directory, torch.device("cpu")).encode_texts(texts)


def build_model(architecture):
    sizes = BERT_SIZES | {"vocab_size": len(WORDS)}
    if architecture == "gpt":
        return transformers.GPT2Model(transformers.GPT2Config(vocab_size=len(WORDS), n_embd=8, n_head=1, n_layer=1))
    if architecture == "t5":
        config = transformers.T5Config(vocab_size=len(WORDS), d_model=8, d_kv=8, d_ff=8, num_layers=1, num_heads=1)
        return transformers.T5EncoderModel(config)
    if architecture == "short roberta":
        config = transformers.RobertaConfig(max_position_embeddings=16, pad_token_id=0, **sizes)
        return transformers.RobertaModel(config, add_pooling_layer=False)
    positions = 16 if architecture == "short bert" else 512
    return transformers.BertModel(transformers.BertConfig(max_position_embeddings=positions, **sizes))


@pytest.mark.parametrize(
    ("architecture", "max_length"),
    [("bert", 128), ("short bert", 16), ("short roberta", 15), ("gpt", 128), ("t5", 128)],
)
def test_plain_model_gives_mean_of_truncated_text(tmp_path, architecture, max_length):
    model = save_encoder(tmp_path, build_model(architecture), pad_token=None if architecture == "gpt" else "[PAD]")
    texts = ["a cat", "dog sleeps a " * 100, "a cat", "dog"]
    expected = [normalize_vector(compute_states(model, text.split()[:max_length]).mean(axis=0)) for text in texts]
    np.testing.assert_allclose(encode_texts(tmp_path, [*texts, "", " "]), [*expected, *np.zeros((2, 8))], atol=1e-5)


def test_parallel_batches_give_the_vectors_of_one_thread(tmp_path):
    save_encoder(tmp_path)
    texts, original_count, results = [f"cat {'a ' * length}dog" for length in range(100)], torch.get_num_threads(), []
    for thread_count in (1, 3):
        torch.set_num_threads(thread_count)
        results.append(encode_texts(tmp_path, texts))
        assert torch.get_num_threads() == thread_count
    torch.set_num_threads(original_count)
    np.testing.assert_allclose(*results, atol=1e-6)


@pytest.mark.skipif(torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"), reason="no x86 SIMD")
@pytest.mark.parametrize("has_outliers", [False, True])
def test_encoder_is_quantized_only_if_it_stays_accurate(tmp_path, has_outliers):
    torch.manual_seed(0)
    config = BERT_SIZES | {"hidden_size": 128, "intermediate_size": 128, "initializer_range": 0.1}
    model = transformers.BertModel(transformers.BertConfig(vocab_size=len(WORDS), **config))
    if has_outliers:  # one unit that the next layer ignores, but that sets the scale of each token
        model.encoder.layer[0].intermediate.dense.bias.data[0] = 1e4
        model.encoder.layer[0].output.dense.weight.data[:, 0] = 0
    save_encoder(tmp_path, model)
    encoder, texts = PretrainedEncoder(tmp_path, torch.device("cpu")), ["a cat", "dog sleeps a dog", "cat"]
    expected = encoder.encode_texts(texts)
    assert encoder.quantize_layers() != has_outliers
    actual = encoder.encode_texts(texts)
    assert np.array_equal(actual, expected) == has_outliers
    assert (actual * expected).sum(axis=1).min() > 0.998
    np.testing.assert_allclose(encoder.encode_texts(texts[:1]), actual[:1], atol=2e-3)  # whatever else is in the batch


@pytest.mark.parametrize("has_modules_json", [True, False])
def test_encoder_applies_configured_pooling_and_prompt(tmp_path, has_modules_json):
    model = save_encoder(tmp_path)
    configure_cls_pooling(tmp_path, "dog ")
    if has_modules_json:
        write_modules(tmp_path)
    expected = normalize_vector(compute_states(model, ["dog", "a", "cat"])[0])
    np.testing.assert_allclose(encode_texts(tmp_path, ["a cat"])[0], expected, atol=1e-5)


@pytest.mark.parametrize(("bfloat16", "tolerance"), [(False, 1e-5), (True, 0.02)])
def test_dense_module_loads_only_from_safetensors(tmp_path, monkeypatch, bfloat16, tolerance):
    monkeypatch.setattr("gogi.embeddings.transformer.loading.has_bfloat16", lambda device: bfloat16)
    model = save_encoder(tmp_path)
    configure_cls_pooling(tmp_path, "")
    write_modules(tmp_path, DENSE_MODULE)
    update_json(tmp_path / "2_Dense/config.json", in_features=8, out_features=3, bias=False)
    weights = {"linear.weight": torch.eye(3, 8)}
    torch.save(weights, tmp_path / "2_Dense/pytorch_model.bin")
    with pytest.raises(GogiError, match=r"2_Dense: .*does not unpickle"):
        encode_texts(tmp_path, ["cat"])
    save_file(weights, tmp_path / "2_Dense/model.safetensors")
    expected = normalize_vector(np.tanh(compute_states(model, ["cat"])[0, :3]))
    np.testing.assert_allclose(encode_texts(tmp_path, ["cat"])[0], expected, atol=tolerance)


def edit_weights(directory, edit):
    weights = {name: tensor.clone() for name, tensor in load_file(directory / "model.safetensors").items()}
    save_file(dict(edit(name, tensor) for name, tensor in weights.items()), directory / "model.safetensors")


def corrupt_encoder(directory, defect):
    config_path, weights_path = directory / "config.json", directory / "model.safetensors"
    match defect:
        case "no tokenizer":
            for path in directory.glob("tokenizer*"):
                path.unlink()
        case "larger tokenizer":
            save_encoder(directory, build_model("bert"), [*WORDS, "extra"])
        case "missing package":
            (directory / "tokenizer.json").unlink()
            (directory / "vocab.txt").write_text("\n".join(WORDS))
            update_json(
                directory / "tokenizer_config.json",
                tokenizer_class="BertJapaneseTokenizer",
                word_tokenizer_type="sudachi",
            )
        case "renamed weights":
            edit_weights(directory, lambda name, tensor: (f"other.{name}", tensor))
        case "nan weights":
            edit_weights(directory, lambda name, tensor: (name, tensor * torch.nan))
        case "truncated weights":
            weights_path.write_bytes(weights_path.read_bytes()[:-100])
        case "pickled weights":
            torch.save(load_file(weights_path), directory / "pytorch_model.bin")
            weights_path.unlink()
        case "pickled shard":
            torch.save(load_file(weights_path), directory / "shard.bin")
            update_json(directory / "model.safetensors.index.json", weight_map={"pooler.dense.bias": "shard.bin"})
        case "other shape":
            update_json(config_path, intermediate_size=4)
        case "fewer layers":
            update_json(config_path, num_hidden_layers=1)
        case "invalid json":
            config_path.write_text("{\n,")
        case "custom module":
            write_modules(directory, ("custom.Module", "2_Custom"))
        case "custom architecture":
            update_json(config_path, model_type="custom", auto_map={"AutoConfig": "custom.Config"})
            (directory / "custom.py").write_text("raise SystemExit('imported')")


@pytest.mark.parametrize(
    ("defect", "message"),
    [
        ("no tokenizer", "the tokenizer has no vocabulary"),
        ("larger tokenizer", "token ids up to 6, but the model has 6 embeddings"),
        ("missing package", "requires a package that is not installed.*sudachipy"),
        ("renamed weights", "tensors are missing"),
        ("nan weights", "outputs NaN or infinity"),
        ("truncated weights", "weights file is truncated"),
        ("pickled weights", "does not unpickle"),
        ("pickled shard", "does not unpickle"),
        ("other shape", "tensors have another shape"),
        ("fewer layers", "tensors belong to extra layers"),
        ("invalid json", "config.json, line 2: invalid JSON"),
        ("custom module", "`custom.Module` is not supported"),
        ("custom architecture", "requires its own Python code"),
    ],
)
def test_invalid_encoder_is_rejected(tmp_path, defect, message):
    save_encoder(tmp_path)
    corrupt_encoder(tmp_path, defect)
    with pytest.raises(GogiError, match=message):
        encode_texts(tmp_path, ["a cat"])


def test_format_1_model_rejects_another_encoder(tmp_path, monkeypatch):
    shutil.copytree(FIXTURE_DIRECTORY / "encoder", tmp_path / "encoder")
    monkeypatch.chdir(tmp_path)
    assert gogi.load_model(FIXTURE_DIRECTORY / "models/conve-transformer").encode(["動く"]).shape[0] == 1
    edit_weights(tmp_path / "encoder", lambda name, tensor: (name, tensor.flip(0)))
    with pytest.raises(GogiError, match="not the encoder that the model was trained with"):
        gogi.load_model(FIXTURE_DIRECTORY / "models/conve-transformer")
