import numpy as np
import pytest
import torch
from examples import build_random_tree

from gogi.config.model import ConvEConfig, EncoderConfig, HierarchyConfig, JointConfig, TrainingConfig
from gogi.dictionary.graph import build_graph
from gogi.dictionary.triples import Triple, read_triples, write_triples
from gogi.embeddings.word_vectors import WordVectors, read_vectors, write_vectors
from gogi.errors import GogiError
from gogi.io import checkpoint_file
from gogi.io.formats import read_table
from gogi.models.base import TrainableModel
from gogi.models.conve.encoder_start import fit_output_layer
from gogi.models.inputs import ModelData
from gogi.models.model_files import ModelFiles
from gogi.models.storage import create_model
from gogi.tasks.hierarchy.reranking import rerank_models
from gogi.tasks.hierarchy.split import split_edges
from gogi.tasks.hierarchy.train import train_sense_model
from gogi.tasks.hierarchy.train_init import train_init
from gogi.text.token_tables import SenseText, write_texts
from gogi.training.batching import split_into_batches
from gogi.training.trainer import Trainer

CONVE = ConvEConfig(dimensions=40, filters=4, input_dropout=0.1, channel_dropout=0.1)
requires_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


@pytest.fixture(scope="module")
def init_directory(tmp_path_factory):
    """A tree whose definitions name the sense and its parent, with its trained init."""
    directory, edges = tmp_path_factory.mktemp("init"), build_random_tree(100)
    write_triples(directory / "triples", split_edges(edges, "triple", 0))
    texts = {"s000": "s000"} | {child: f"{child} {parent}" for child, parent in edges}
    write_texts(directory / "tokens", (SenseText(name, text, [], "", text, name) for name, text in texts.items()))
    matrix = np.random.default_rng(0).normal(size=(100, 24)).astype(np.float32)
    write_vectors(directory / "vectors", WordVectors(list(texts), matrix))
    config = HierarchyConfig(conve=CONVE, init=TrainingConfig(epochs=40, batch=32))
    train_init(directory / "triples", config, 0, "cpu", directory)
    return directory


def load_data(directory, triples=None):
    graph = build_graph(triples or read_triples(directory / "triples"))
    return ModelData(graph, read_vectors(directory / "vectors"), directory / "tokens", None)


def train_joint(init_directory, output_directory, seed=0, device="cpu", selection="disjoint", triples=None, **options):
    joint = JointConfig(**{"epochs": 4, "batch": 32, "learning_rate": 0.01} | options)
    encoder = EncoderConfig(hidden=24, dropout=0.1)
    config = HierarchyConfig(conve=CONVE, encoder=encoder, joint=joint, selection=selection)
    data, initial_weights = load_data(init_directory, triples), init_directory / "model.safetensors"
    train_sense_model("conve", data, config, initial_weights, seed, device, output_directory)
    return read_table(output_directory / "ranks.parquet"), read_table(output_directory / "curve.parquet")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=requires_gpu)])
def test_init_and_joint_training_learn_the_leaked_queries(init_directory, tmp_path, device):
    joint_ranks, _ = train_joint(init_directory, tmp_path, device=device, epochs=40)
    for ranks in (read_table(init_directory / "ranks.parquet"), joint_ranks):
        assert ranks["reciprocal_rank"][ranks["leaked"]].mean() > 0.5  # chance is 0.05


def test_fitted_output_layer_recovers_a_rotation_and_an_offset():
    torch.manual_seed(0)
    features, rotation, layer = torch.randn(5000, 6) + 2, torch.randn(6, 6).svd().U[:, :4], torch.nn.Linear(6, 4)
    fit_output_layer(layer, features, features @ rotation + 7)
    # Unit eigenvalues, plus three times their mean, scale the deviations by one half.
    expected = (features - 2) @ rotation / 2 + 2 * rotation.sum(dim=0) + 7
    assert (layer(features) - expected).abs().mean() < 0.03
    fit_output_layer(layer, torch.ones(3, 6), torch.eye(3, 4))  # identical texts
    assert layer.weight.isfinite().all()


def test_fitted_encoder_learns_sooner_than_a_random_one(init_directory, tmp_path):
    fitted, random = (
        train_joint(init_directory, tmp_path / start, encoder_start=start, learning_rate=0.002)[1]["valid_mrr"].max()
        for start in ("fitted", "random")
    )
    assert fitted > random + 0.05


def test_same_seed_gives_same_ranks(init_directory, tmp_path):
    first, repeated, other = (
        train_joint(init_directory, tmp_path / str(index), seed)[0] for index, seed in enumerate([1, 1, 2])
    )
    assert first.equals(repeated)
    assert not first.equals(other)


@pytest.mark.parametrize(("selection", "query"), [("disjoint", "not in_test"), ("paper", "in_test or not in_test")])
def test_training_stops_early_and_restores_the_best_epoch(init_directory, tmp_path, selection, query):
    triples = split_edges(build_random_tree(100), "triple", 0)
    test_triple = next(triple for triple in triples if triple.part == "test")
    triples = [
        triple._replace(part="valid") if (triple.tail, triple.head) == (test_triple.head, test_triple.tail) else triple
        for triple in triples
    ]
    options = {"epochs": 200, "patience": 2, "schedule": "constant"}
    ranks, history = train_joint(init_directory, tmp_path, selection=selection, triples=triples, **options)
    best_index, valid = history["valid_mrr"].argmax(), ranks.query("part == 'valid'")
    assert len(history) == best_index + 3 < 200
    assert history["best"].tolist() == [index == best_index for index in range(len(history))]
    assert valid["in_test"].sum() == 2
    assert valid.query(query)["reciprocal_rank"].mean() == pytest.approx(history["valid_mrr"].max())


@pytest.mark.parametrize("selection", ["disjoint", "paper"])
def test_init_selects_the_last_epoch_if_no_validation_query_remains(tmp_path, selection):
    triples = [triple._replace(part="train") for triple in split_edges(build_random_tree(20), "edge", 0)]
    triples += [Triple("x", "hypernym", "s000", "valid"), Triple("s000", "hyponym", "x", "test")]
    write_triples(tmp_path / "triples", triples)
    config = HierarchyConfig(conve=CONVE, init=TrainingConfig(epochs=4, patience=1), selection=selection)
    train_init(tmp_path / "triples", config, 0, "cpu", tmp_path)
    history = read_table(tmp_path / "curve.parquet")
    if selection == "paper":
        assert history["valid_mrr"].notna().all()
    else:
        assert history["valid_mrr"].isna().all()
        assert history["best"].tolist() == [False, False, False, True]


def test_restored_model_reproduces_its_clean_test_ranks(init_directory, tmp_path):
    expected = train_joint(init_directory, tmp_path)[0].query("part == 'test' and not leaked")["better"].tolist()
    inputs = [init_directory / name for name in ("triples", "tokens", "vectors")]
    files = ModelFiles({"model": "conve"}, tmp_path / "model.safetensors", *inputs, None)
    assert rerank_models([(files, files)]).query("part == 'test'")["better"].tolist() == expected * 2 != []


@pytest.mark.parametrize(("is_truncated", "expected_epochs"), [(False, [3, 4]), (True, [1, 2, 3, 4])])
def test_resumed_training_equals_uninterrupted_training(
    init_directory, tmp_path, monkeypatch, is_truncated, expected_epochs
):
    expected_ranks, _ = train_joint(init_directory, tmp_path / "uninterrupted")
    train_epoch, epochs = Trainer.train_epoch, []

    def interrupt_third_call(trainer, epoch):
        epochs.append(epoch)
        if len(epochs) == 3:
            raise KeyboardInterrupt
        return train_epoch(trainer, epoch)

    monkeypatch.setattr(checkpoint_file, "_SAVE_INTERVAL_RATIO", 0)
    monkeypatch.setattr(Trainer, "train_epoch", interrupt_third_call)
    with pytest.raises(KeyboardInterrupt):
        train_joint(init_directory, tmp_path)
    if is_truncated:
        (tmp_path / "checkpoint").write_bytes((tmp_path / "checkpoint").read_bytes()[:-9])
    assert train_joint(init_directory, tmp_path)[0].equals(expected_ranks)
    assert epochs[3:] == expected_epochs


def test_divergence_error_names_the_config_key(init_directory, tmp_path):
    with pytest.raises(GogiError, match=r"hierarchy\.joint\.learning_rate=1e\+30"):
        train_joint(init_directory, tmp_path, learning_rate=1e30)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_cuda_without_a_gpu_is_rejected(init_directory, tmp_path):
    with pytest.raises(GogiError, match="no usable GPU"):
        train_joint(init_directory, tmp_path, device="cuda")


def test_no_batch_has_a_single_example():
    assert [len(batch) for batch in split_into_batches(np.arange(5), 2)] == [3, 2]
    assert [len(batch) for batch in split_into_batches(np.arange(129), 128)] == [65, 64]


class ConstantGradientModel(TrainableModel):
    """Its only weight has the gradient 3 on each of 4 batches."""

    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.zeros(()))

    def shuffle_examples(self, rng):
        return [np.arange(8)]

    def collate_batch(self, example_indices):
        return example_indices

    def compute_loss(self, batch):
        return 3 * self.weight


@pytest.mark.parametrize(
    ("schedule", "options", "expected_weight"),
    [
        ("constant", {}, -(1 + 1 + 1 + 1)),
        ("decay", {}, -(1 + 1 + 1 + 0.5)),
        ("constant", {"warmup_fraction": 0.5}, -(0 + 0.5 + 1 + 1)),
        ("constant", {"weight_decay": 0.5}, -(0.125 + 0.25 + 0.5 + 1)),
        ("constant", {"max_gradient_norm": 1e-8}, -0.5 * 4),  # the gradient then equals Adam's epsilon
    ],
)
def test_trainer_applies_optimizer_schedule_warmup_and_clipping(schedule, options, expected_weight):
    """With a constant gradient, each step of Adam has the length of the learning rate."""
    model, config = ConstantGradientModel(), TrainingConfig(epochs=1, batch=2, learning_rate=1, schedule=schedule)
    Trainer(model, config, 0, **options).train_epoch(1)
    assert model.weight.item() == pytest.approx(expected_weight, abs=1e-4)


def test_training_steps_equal_those_of_torch_adam(init_directory):
    config = HierarchyConfig(conve=ConvEConfig(dimensions=20, hidden_dropout=0), encoder=EncoderConfig(hidden=8))
    model, reference = (create_model("conve", load_data(init_directory), config) for _ in range(2))
    reference.load_state_dict(model.state_dict())
    table, *other_weights = reference.parameters()
    groups = [{"params": [table], "lr": 0.01 * config.joint.table_pace}, {"params": other_weights}]
    trainer, optimizer = Trainer(model, config.joint, 0), torch.optim.Adam(groups, 0.01, fused=True)
    for batch in map(model.collate_batch, np.arange(60).reshape(3, 20)):
        trainer.train_step(batch, 0.01)
        optimizer.zero_grad()
        reference.compute_loss(batch).backward()
        optimizer.step()
    torch.testing.assert_close(model.state_dict(), reference.state_dict())


@requires_gpu
def test_training_step_never_synchronizes_with_the_gpu(init_directory):
    config = HierarchyConfig(conve=CONVE, encoder=EncoderConfig(hidden=24))
    model = create_model("conve", load_data(init_directory), config).cuda()
    trainer = Trainer(model, config.joint, 0)
    try:
        for mode in ("default", "error"):  # the first step initializes cuDNN and the optimizer
            torch.cuda.set_sync_debug_mode(mode)
            trainer.train_step(model.collate_batch(np.arange(32)), 0.001)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert model.encoder.directions[0].weight_hh_l0.grad.abs().sum() > 0


def test_joint_training_learns_in_mixed_precision(init_directory, tmp_path, monkeypatch):
    monkeypatch.setattr("gogi.devices.precision.has_bfloat16", lambda device: True)  # emulated on other CPUs
    ranks, _ = train_joint(init_directory, tmp_path, epochs=40)
    assert ranks["reciprocal_rank"][ranks["leaked"]].mean() > 0.5


@requires_gpu
def test_two_gpu_trainings_with_one_seed_are_equal(init_directory, tmp_path):
    first, second = (train_joint(init_directory, tmp_path / name, device="cuda")[1] for name in ("first", "second"))
    assert first["loss"].tolist() == second["loss"].tolist()
