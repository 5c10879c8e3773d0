"""Training a model and ranking held-out parents with it: the reranker against `dual`, to the same MRR."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch

from benchmarks.inputs import build_targets
from benchmarks.measure import Comparison, Contender
from gogi.arrays import IntArray, ScoreMatrix
from gogi.config.model import HierarchyConfig
from gogi.dictionary.graph import build_graph
from gogi.dictionary.triples import HYPERNYM, read_triples
from gogi.embeddings.word_vectors import read_vectors
from gogi.evaluation.ranking import Scorer, compute_ranks
from gogi.models.dual.model import DualModel
from gogi.models.features.edges import collect_edges
from gogi.models.inputs import ModelData
from gogi.models.reranker.candidate_features import CandidateFeaturizer
from gogi.models.reranker.model import rank_candidates, train_scorer
from gogi.models.reranker.sense_index import build_sense_index
from gogi.training.trainer import Trainer

_TOLERANCE = 0.02


def benchmark_placement() -> Iterator[Comparison]:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    word_vectors = read_vectors(*build_targets("vectors/fasttext.safetensors"))
    for graph in ("default", "verbs"):
        files = "graphs/whole/edge/triples.parquet", "cleaned/A/tokens.parquet"
        triples, tokens = build_targets(*files, graph=graph, is_leak_free=True)
        yield _compare_models(ModelData(build_graph(read_triples(triples)), word_vectors, tokens, None))


def _compare_models(data: ModelData) -> Comparison:
    graph, valid = data.graph, data.graph.partitions["valid"]
    queries, (edges,) = valid[valid.relations == graph.relations.index(HYPERNYM)], collect_edges(graph, ["train"])

    def compute_mrr(scorer: Scorer) -> float:
        return float(compute_ranks(scorer, queries, graph).compute_reciprocal_ranks().mean())

    def run_reranker(seed: int) -> float:
        index = build_sense_index(replace(data).texts, data.word_vectors, None)
        scorer = train_scorer(index, edges, np.random.default_rng(seed).permutation(np.unique(edges.children)), 1)

        def score_candidates(heads: IntArray, relations: IntArray) -> ScoreMatrix:
            ranking = rank_candidates(CandidateFeaturizer(index, edges), scorer, index.get_queries(heads))
            scores = np.zeros((len(heads), len(graph.entities) + 1), np.float32)  # the last column is for padding
            np.put_along_axis(scores, ranking.candidates, ranking.scores, axis=1)
            return scores[:, :-1]

        return compute_mrr(score_candidates)

    def run_dual(seed: int) -> float:
        """Stop at the reranker's MRR, or else after the default number of epochs."""
        torch.manual_seed(seed)
        model, best_mrr = DualModel(replace(data), HierarchyConfig()), 0.0
        trainer = Trainer(model, model.config.dual, seed)
        for epoch in range(1, model.config.dual.epochs + 1):
            trainer.train_epoch(epoch)
            model.prepare_scoring()
            if (best_mrr := max(best_mrr, compute_mrr(model.score_candidates))) >= target_mrr:
                break
        return best_mrr

    target_mrr = run_reranker(0)  # this also triggers JIT compilation
    size = f"{len(graph.entities):,} senses"
    return Comparison("dual", size, 1, "validation MRR", _TOLERANCE, Contender(run_reranker), Contender(run_dual))
