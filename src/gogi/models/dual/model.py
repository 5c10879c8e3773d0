"""`dual` reads both senses of an edge from text, so it can rank senses that are in no training edge.

A score is the sum of two terms, each with its own softmax loss: a small network's score of the pair features, and the
cosine similarity of two learned encodings. Under one joint loss, the encoder would memorize the training edges and
suppress the features.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gogi.arrays import IntArray, ScoreMatrix
from gogi.config.model import HierarchyConfig
from gogi.devices.precision import use_mixed_precision
from gogi.dictionary.triples import PARTITIONS
from gogi.models.base import SenseModel
from gogi.models.dual.compatibility import GLOSS_VERSION, add_missing_gloss_version, get_gloss_function
from gogi.models.dual.feature_scorer import FeatureScorer, collate_features
from gogi.models.dual.sampling import (
    EncoderSample,
    FeatureSample,
    collate_in_batch_negatives,
    sample_feature_negatives,
)
from gogi.models.dual.shortlist import ShortlistScorer
from gogi.models.encoders.base import Collator, create_text_encoder
from gogi.models.features.edges import EdgeSet, collect_edges
from gogi.models.features.pairs import SenseFeatures, build_sense_features, list_representation_pairs
from gogi.models.features.representations import FeatureExtractor, Representations
from gogi.models.inputs import ModelData, ModelInputs

_INVERSE_TEMPERATURE = 10
MAX_EXHAUSTIVE_SENSES = 8192  # in a larger graph, the features are computed for a shortlist only
_PAIRS_PER_BLOCK = 1 << 18
_FEATURE_LEARNING_RATE_MULTIPLIER = 7
_KNOWN_EDGE_BONUS, _MASKED_SCORE = 1e4, -1e4


class DualBatch(NamedTuple):
    edge_type: int
    encoder_sample: EncoderSample
    feature_samples: list[FeatureSample]


class DualModel(SenseModel):
    """An example is a training edge. Example indices run through the edge types in order."""

    shuffles_batches = True
    ties_inverse_relations = True
    encoded: Tensor  # (senses, dimensions): the encodings as of the last `prepare_scoring`
    gloss_version: Tensor

    def __init__(self, data: ModelData, config: HierarchyConfig) -> None:
        super().__init__(data, config)
        type_count, dimensions = self.graph.edge_type_count, self.dimensions
        feature_count = len(list_representation_pairs(data.transformer_path is not None))
        # These attribute names are keys of stored weights. By edge type and direction, `roles` holds a residual
        # projection of the encodings, and `judges` a feature scorer.
        self.encoder = create_text_encoder(data, dimensions, config.encoder)
        self.roles = nn.Parameter(torch.zeros(type_count, 2, dimensions, dimensions))
        self.judges = nn.ModuleList(FeatureScorer(feature_count, config.dual.hidden) for _ in range(2 * type_count))
        self.register_buffer("encoded", torch.zeros(len(self.graph.entities), dimensions))
        self.register_buffer("gloss_version", torch.tensor(GLOSS_VERSION))
        self.register_load_state_dict_pre_hook(add_missing_gloss_version)  # type: ignore[no-untyped-call]
        self._candidate_blocks: dict[tuple[int, bool, int, int], SenseFeatures] = {}
        self._shortlist_scorers: dict[tuple[int, bool], ShortlistScorer] = {}

    @property
    def dimensions(self) -> int:
        return self.config.dual.dimensions

    @property
    def learning_rate_multipliers(self) -> Mapping[str, float]:
        return {"judges": _FEATURE_LEARNING_RATE_MULTIPLIER}

    @cached_property
    def collator(self) -> Collator:
        return self.encoder.build_collator(self.graph_inputs, self.device)

    @cached_property
    def extractor(self) -> FeatureExtractor:
        return FeatureExtractor(self.graph_inputs, get_gloss_function(int(self.gloss_version)))

    @cached_property
    def lemma_free_representations(self) -> Representations | None:
        """The graph's senses without their lemmas, or None if the texts have no lemmas."""
        if not any(text.lemmas for text in self.data.texts):
            return None
        texts, vectors = [text.remove_lemmas() for text in self.data.texts], self.data.transformer_vectors
        vectors = None if vectors is None else vectors * np.array([[0], [1]], np.float32)
        return self.extractor.transform(texts, vectors)

    @cached_property
    def training_edges(self) -> list[EdgeSet]:
        return collect_edges(self.graph, ["train"])

    @cached_property
    def all_edges(self) -> list[EdgeSet]:
        """For new senses only, from which no edge is held out."""
        return collect_edges(self.graph, PARTITIONS)

    @cached_property
    def example_offsets(self) -> IntArray:
        """The index of the first example of each edge type."""
        return np.cumsum([0, *map(len, self.training_edges[:-1])])

    def shuffle_examples(self, rng: np.random.Generator) -> list[IntArray]:
        groups = zip(self.example_offsets, self.training_edges, strict=True)
        return [offset + rng.permutation(len(edges)) for offset, edges in groups]

    def collate_batch(self, example_indices: IntArray) -> DualBatch:
        edge_type = int(np.searchsorted(self.example_offsets, example_indices[0], side="right")) - 1
        edges, batch_indices = self.training_edges[edge_type], example_indices - self.example_offsets[edge_type]
        representations = self.extractor.graph_representations, self.lemma_free_representations
        return DualBatch(
            edge_type,
            collate_in_batch_negatives(edges, batch_indices, self.collator, self.device),
            list(
                sample_feature_negatives(
                    edges, batch_indices, *representations, self.config.dual.negatives, self.device
                )
            ),
        )

    def compute_loss(self, batch: DualBatch) -> Tensor:
        encoder_loss = self._compute_encoder_loss(batch.encoder_sample, batch.edge_type)
        feature_losses = [self._compute_feature_loss(sample, batch.edge_type) for sample in batch.feature_samples]
        return encoder_loss + torch.stack(feature_losses).sum()

    @torch.no_grad()
    def prepare_scoring(self) -> None:
        self.encoded.copy_(self.eval().encoder(self.collator(np.arange(len(self.encoded)))))

    def score_candidates(self, heads: IntArray, relations: IntArray) -> ScoreMatrix:
        graph, representations = self.graph, self.extractor.graph_representations
        scores = np.empty((len(heads), len(graph.entities)), np.float32)
        scorer_indices = 2 * graph.edge_types[relations] + graph.points_to_parent(relations)
        for scorer_index in np.unique(scorer_indices).tolist():
            mask, edge_type, to_parent = scorer_indices == scorer_index, scorer_index // 2, bool(scorer_index % 2)
            edges = self.training_edges[edge_type]
            queries = build_sense_features(representations, edges, heads[mask], to_parent)
            scores[mask] = self._score_queries(queries, self.encoded[heads[mask]], edges, edge_type, to_parent)
        scores[np.arange(len(heads)), heads] = _MASKED_SCORE
        scores[graph.find_leaked_targets(heads, relations)] += _KNOWN_EDGE_BONUS
        return scores

    def encode_senses(self, inputs: ModelInputs) -> Tensor:
        return self.encoder.encode_texts(inputs)

    def score_new_senses(self, inputs: ModelInputs, relation: int) -> ScoreMatrix:
        edge_type = int(self.graph.edge_types[relation])
        edges, to_parent = self.all_edges[edge_type], bool(self.graph.points_to_parent(np.array(relation)))
        sense_indices, replacement = (
            np.full(len(inputs.texts), -1),
            self.extractor.transform(inputs.texts, inputs.transformer_vectors),
        )
        queries = build_sense_features(
            self.extractor.graph_representations, edges, sense_indices, to_parent, replacement
        )
        return self._score_queries(queries, self.encode_senses(inputs), edges, edge_type, to_parent)

    def _project_encodings(self, encodings: Tensor, edge_type: int, as_child: bool) -> Tensor:
        return functional.normalize(encodings + encodings @ self.roles[edge_type, int(as_child)])

    def _compute_encoder_loss(self, sample: EncoderSample, edge_type: int) -> Tensor:
        with use_mixed_precision(sample.children.device):
            encodings = self.encoder(sample.texts).float()
        children = self._project_encodings(encodings, edge_type, True)
        scores = _INVERSE_TEMPERATURE * children @ self._project_encodings(encodings, edge_type, False).T
        positives = scores[sample.children, sample.parents]
        negatives = scores.masked_fill(sample.is_excluded, _MASKED_SCORE)
        parent_loss = _compute_softmax_loss(positives, negatives[sample.children])
        return parent_loss + _compute_softmax_loss(positives, negatives.T[sample.parents])

    def _compute_feature_loss(self, sample: FeatureSample, edge_type: int) -> Tensor:
        scores = self.judges[2 * edge_type + sample.to_parent](sample.features)  # (queries, queries + negatives)
        negatives = scores[:, len(scores) :].masked_fill(sample.is_excluded, _MASKED_SCORE)
        negatives = negatives + sample.log_sampling_correction
        return _compute_softmax_loss(scores.diagonal(), negatives)

    @torch.no_grad()
    def _score_queries(
        self, queries: SenseFeatures, encodings: Tensor, edges: EdgeSet, edge_type: int, to_parent: bool
    ) -> ScoreMatrix:
        candidates = self._project_encodings(self.encoded, edge_type, not to_parent)
        scores = self._project_encodings(encodings, edge_type, to_parent) @ candidates.T
        scores *= _INVERSE_TEMPERATURE * self.config.dual.encoder_weight
        scorer = cast(FeatureScorer, self.judges[2 * edge_type + to_parent])
        if edges.sense_count > MAX_EXHAUSTIVE_SENSES:
            if (key := (id(edges), to_parent)) not in self._shortlist_scorers:
                senses = self._get_candidates(edges, not to_parent, 0, edges.sense_count)
                self._shortlist_scorers[key] = ShortlistScorer(senses)
            return np.asarray(self._shortlist_scorers[key].add_scores(scores, queries, scorer).cpu())
        block_size = _PAIRS_PER_BLOCK >> math.ceil(math.log2(max(len(scores), 64)))
        for start in range(0, edges.sense_count, block_size):
            stop = min(start + block_size, edges.sense_count)
            features = collate_features(queries, self._get_candidates(edges, not to_parent, start, stop), self.device)
            scores[:, start:stop] += scorer(features)
        return np.asarray(scores.cpu())

    def _get_candidates(self, edges: EdgeSet, as_child: bool, start: int, stop: int) -> SenseFeatures:
        """Return the features of senses `start` to `stop`. They do not depend on the weights, so they are cached."""
        if (key := (id(edges), as_child, start, stop)) not in self._candidate_blocks:
            representations = self.extractor.graph_representations
            self._candidate_blocks[key] = build_sense_features(representations, edges, np.arange(start, stop), as_child)
        return self._candidate_blocks[key]


def _compute_softmax_loss(positives: Tensor, negatives: Tensor) -> Tensor:
    return (torch.cat([positives[:, None], negatives], dim=1).logsumexp(dim=1) - positives).mean()
