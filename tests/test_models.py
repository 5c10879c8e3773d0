from copy import deepcopy

import numpy as np
import pytest
import torch
from torch.nn import functional

from gogi.config.model import ConvEConfig, EncoderConfig
from gogi.embeddings.word_vectors import EmbeddedTexts, WordVectors
from gogi.models.conve.loss import compute_smoothed_cross_entropy
from gogi.models.conve.network import ConvE
from gogi.models.encoders import bilstm
from gogi.models.encoders.bilstm import BiLstmEncoder, TokenCollator
from gogi.models.inputs import ModelData


def test_conve_scores_equal_equation_1_in_loops():
    torch.manual_seed(0)
    model = ConvE(5, 4, ConvEConfig(dimensions=30, filters=2)).eval()
    for name, tensor in model.state_dict().items():
        if tensor.is_floating_point():
            tensor.copy_(torch.rand_like(tensor) + 0.5 if name.endswith("var") else torch.randn_like(tensor))
    weights = {name: tensor.double().numpy() for name, tensor in model.state_dict().items()}

    def normalize_batch(layer, values, index=slice(None)):
        mean, var, scale, shift = (
            weights[f"layers.{layer}.{k}"][index] for k in ("running_mean", "running_var", "weight", "bias")
        )
        return (values - mean) / np.sqrt(var + 1e-5) * scale + shift

    image = normalize_batch(
        0, np.vstack([weights["entities"][3].reshape(3, 10), weights["relations"][2].reshape(3, 10)])
    )
    features = [
        max(
            0, normalize_batch(3, (image[y : y + 3, x : x + 3] * weights["layers.2.weight"][channel, 0]).sum(), channel)
        )
        for channel in range(2)
        for y in range(4)
        for x in range(8)
    ]
    hidden = np.maximum(0, normalize_batch(9, weights["layers.7.weight"] @ features + weights["layers.7.bias"]))
    expected = [hidden @ weights["entities"][tail] + weights["bias"][tail] for tail in range(5)]
    assert model(model.entities[[3]], torch.tensor([2]))[0].tolist() == pytest.approx(expected, rel=1e-3)


def test_conve_training_equals_its_layers_in_sequence():
    torch.manual_seed(0)
    model = ConvE(7, 4, ConvEConfig(dimensions=30, filters=3, hidden_dropout=0)).double()
    reference, relations = deepcopy(model), torch.tensor([0, 3, 1, 1, 2])
    image = torch.cat([reference.entities[:5], reference.relations[relations]], dim=1).view(5, 1, 6, 10)
    (reference.layers(image) @ reference.entities.T + reference.bias).sin().sum().backward()
    model(model.entities[:5], relations).sin().sum().backward()
    torch.testing.assert_close(model.state_dict(), reference.state_dict())  # the running statistics
    torch.testing.assert_close(*([weights.grad for weights in net.parameters()] for net in (model, reference)))


def test_channel_dropout_zeroes_whole_feature_maps_of_one_example():
    torch.manual_seed(0)
    model, inputs = ConvE(200, 1, ConvEConfig(dimensions=50, filters=5, channel_dropout=0.3)), []
    model.layers[7].weight.data = torch.eye(50, 5).repeat_interleave(64, dim=1)  # unit i sums the 64 values of map i
    model.layers[7].bias.data.zero_()
    model.layers[8].register_forward_pre_hook(lambda _, arguments: inputs.extend(arguments))
    model(model.entities, torch.zeros(200, dtype=torch.long))
    is_dropped = (inputs[0][:, :5] == 0).float()
    assert is_dropped.mean(dim=0).tolist() == pytest.approx([0.3] * 5, abs=0.1)


@pytest.mark.parametrize(("entities", "negative_target"), [(900, 1 / 900), (40, 1 / 40), (4, 0.1)])
def test_loss_and_its_gradient_equal_those_from_a_label_matrix(entities, negative_target):
    torch.manual_seed(0)
    logits = (4 * torch.randn(3, entities)).requires_grad_()
    rows, columns = torch.tensor([0, 0, 1, 2]), torch.tensor([1, 3, 0, 3])
    labels = torch.zeros_like(logits)
    labels[rows, columns] = 1
    expected = functional.binary_cross_entropy(
        logits.double().sigmoid(), 0.9 * labels.double() + negative_target
    ).float()
    actual = compute_smoothed_cross_entropy(logits, rows, columns, 0.1)
    torch.testing.assert_close(actual, expected)
    torch.testing.assert_close(
        *(torch.autograd.grad(3 * loss, logits) for loss in (actual, expected)), atol=1e-7, rtol=1e-5
    )


@pytest.fixture
def encoder():
    torch.manual_seed(0)
    data = ModelData(None, WordVectors([], np.empty((0, 6))), None, None)
    return BiLstmEncoder(data, 10, EncoderConfig(hidden=4)).eval()


@pytest.fixture
def words():
    rng = np.random.default_rng(0)
    token_indices = [rng.integers(9, size=length).tolist() for length in (5, 0, 17, 1, 5, 30, 4)]
    return EmbeddedTexts(rng.normal(size=(9, 6)).astype(np.float32), token_indices)


@pytest.mark.parametrize("is_packed", [True, False])
def test_encoder_equals_a_bilstm_on_one_text_at_a_time(encoder, words, is_packed, monkeypatch):
    monkeypatch.setattr(bilstm, "_MAX_TOKENS_PER_BUCKET", 40)
    reference = torch.nn.LSTM(6, 4, bidirectional=True)
    forward, backward = (lstm.state_dict() for lstm in encoder.directions)
    reference.load_state_dict(forward | {f"{name}_reverse": weight for name, weight in backward.items()})
    text_indices = np.array([3, 5, 0, 1, 3, 6, 2, 4])
    collate = TokenCollator(words, torch.device("cpu"))
    collate.is_packed = is_packed
    batch = collate(text_indices)
    texts = [batch.embeddings[[9, *words.token_indices[index], 10]] for index in text_indices]
    expected, actual = torch.stack([encoder.output(reference(text)[0].amax(dim=0)) for text in texts]), encoder(batch)
    assert len(batch.buckets) == 3
    torch.testing.assert_close(actual, expected)
    torch.testing.assert_close(
        torch.autograd.grad(actual.square().sum(), list(encoder.directions.parameters())),
        torch.autograd.grad(expected.square().sum(), list(reference.parameters())),
    )


def test_packed_encoder_equals_torch_with_saturated_gates(encoder, words):
    collate = TokenCollator(words, torch.device("cpu"))
    collate.embeddings *= 500
    actual = encoder(collate(np.arange(7)))
    collate.is_packed = False
    torch.testing.assert_close(actual, encoder(collate(np.arange(7))), atol=1e-4, rtol=0)


def test_encoding_does_not_depend_on_the_rest_of_the_batch(encoder, words):
    collate = TokenCollator(words, torch.device("cpu"))
    expected = torch.cat([encoder(collate(np.array([index]))) for index in range(7)])
    for text_indices in ([0, 1, 2, 3, 4, 5, 6], [5, 1], [6, 6, 0]):
        torch.testing.assert_close(encoder(collate(np.array(text_indices))), expected[text_indices])
