"""A new reader and a new model, each added to a checkout as one module and one registry line."""

import pandas as pd
import pytest
from runs import QUICK, copy_checkout, merge_configs, run_snakemake

pytestmark = pytest.mark.xdist_group("seams")
READER = '''\
from gogi.dictionary.model import Conventions, Dictionary, Edge, Sense


def read_numbers(path, options):
    """The file holds a sense count. The parent of sense n is n // 3."""
    numbers = range(int(path.read_text()))
    senses = [Sense(str(n), "数", "", (), "山川水木火"[n % 5] + "を見る。" * (n % 3), Conventions()) for n in numbers]
    return Dictionary(senses, [Edge(str(n), str(n // 3)) for n in numbers[1:]])
'''
MODEL = '''\
import numpy as np
import torch
from torch import nn

from gogi.models.base import SenseModel


class ToyModel(SenseModel):
    """A linear map of the mean word vector, scored against an entity table."""

    dimensions = 6

    def __init__(self, data, config):
        super().__init__(data, config)
        self.projection = nn.Linear(data.word_vectors.matrix.shape[1], self.dimensions)
        self.output = nn.Linear(self.dimensions, len(self.graph.entities))

    def shuffle_examples(self, rng):
        return [rng.permutation(len(self.graph.partitions["train"]))]

    def collate_batch(self, example_indices):
        queries = self.graph.partitions["train"][example_indices]
        means = self.graph_inputs.words.compute_mean_vectors()[queries.heads]
        return torch.from_numpy(means), torch.from_numpy(queries.targets)

    def compute_loss(self, batch):
        return nn.functional.cross_entropy(self.output(self.projection(batch[0])), batch[1])

    def score_candidates(self, heads, relations):
        return self.score_new_senses(self.graph_inputs, 0)[heads]

    @torch.no_grad()
    def encode_senses(self, inputs):
        return self.projection(torch.from_numpy(inputs.words.compute_mean_vectors()))

    @torch.no_grad()
    def score_new_senses(self, inputs, relation):
        return np.asarray(self.output(self.encode_senses(inputs)))
'''
CONFIG = merge_configs(
    QUICK,
    {
        "dictionary": {"format": "numbers", "path": "numbers.txt"},
        "cleaning": {"run": ["A"]},
        "similarity": {"datasets": []},
        "hierarchy": {"models": ["toy"], "toy": {"epochs": 3}, "export": True},
    },
)


def replace_text(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def plan_jobs(directory, config):
    run = run_snakemake(directory, "-n", config=config)
    assert run.status == 0, run.output
    return run.count_planned_jobs()


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    directory = copy_checkout(tmp_path_factory.mktemp("seams"))
    package = directory / "src/gogi"
    (package / "dictionary/readers/numbers.py").write_text(READER, "utf-8")
    (package / "models/toy.py").write_text(MODEL, "utf-8")
    reader_entry = '"numbers": ReaderEntry("gogi.dictionary.readers.numbers:read_numbers"),'
    model_entry = '"toy": ModelEntry("gogi.models.toy:ToyModel", "toy", "A toy model"),'
    replace_text(package / "config/registry.py", "READERS = {", "READERS = {" + reader_entry)
    replace_text(package / "config/registry.py", "MODELS = {", "MODELS = {" + model_entry)
    replace_text(package / "config/model.py", "    export:", "    toy: TrainingConfig = TrainingConfig()\n    export:")
    (directory / "numbers.txt").write_text("60")
    run = run_snakemake(directory, config=CONFIG)
    assert run.status == 0, run.output
    return directory


def test_new_reader_and_model_reach_the_tables_the_export_and_the_report(checkout):
    results = checkout / "results"
    scores = pd.read_parquet(results / "tables/hierarchy.parquet").query("model == 'toy' and subset == 'all'")
    assert scores["queries"].tolist() == [22]  # 59 edges have 118 triples; 11 are test triples, with 2 queries each
    assert pd.read_parquet(results / "tables/curves.parquet")["epoch"].tolist() == [1, 2, 3]
    assert pd.read_parquet(results / "embeddings/senses.parquet")["vector"].map(len).tolist() == [6] * 60
    assert "A toy model" in (results / "report.html").read_text("utf-8")


def test_code_change_reruns_only_its_own_model_or_reader(checkout):
    config = merge_configs(CONFIG, {"hierarchy": {"models": ["toy", "conve", "dual"], "dual": {"epochs": 1}}})
    run = run_snakemake(checkout, config=config)
    assert run.status == 0, run.output
    assert "train_toy" not in run.count_planned_jobs()
    cases = {
        "models/toy.py": {"train_toy"},
        "models/dual/sampling.py": {"train_dual"},
        "models/features/pairs.py": {"train_dual"},
        "models/conve/joint.py": {"train_joint"},
        "models/conve/network.py": {"train_init", "train_joint"},
        "models/encoders/frozen_transformer.py": set(),
        "dictionary/readers/gcide.py": set(),
        "dictionary/readers/numbers.py": {"train_toy", "train_init", "train_joint", "train_dual"},
    }
    for name, expected_rules in cases.items():
        path = checkout / "src/gogi" / name
        original = path.read_bytes()
        path.write_bytes(original + b"CHANGED = True\n")
        planned = plan_jobs(checkout, config)
        path.write_bytes(original)
        assert {rule for rule in planned if rule.startswith("train_")} == expected_rules, name
