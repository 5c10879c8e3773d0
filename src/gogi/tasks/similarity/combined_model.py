"""Scores `combined` on a data set, and stores it for new pairs.

The file holds the training features. Loading fits the regressions again, as scikit-learn can only pickle them.
"""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gogi.arrays import DoubleArray
from gogi.config.model import TokenizerConfig
from gogi.dictionary.lexicon import Lexicon, read_lexicon
from gogi.embeddings.sense_vectors import SenseVectors, read_sense_vectors
from gogi.embeddings.transformer.cached_encoder import RunTransformer
from gogi.embeddings.word_vectors import WordVectors, read_vectors
from gogi.io.formats import read_arrays, write_arrays, write_table
from gogi.io.state import flatten_state, unflatten_state
from gogi.tasks.similarity.combined import fit_combined, predict_combined
from gogi.tasks.similarity.features import TextEncoder, compute_pair_features
from gogi.tasks.similarity.lexicon_graphs import build_lexicon_graphs, restore_lexicon_graphs
from gogi.tasks.similarity.pairs import Pair, read_pairs
from gogi.tasks.similarity.predictions import build_prediction_table


def score_combined(
    pairs_path: Path,
    lexicon_path: Path,
    word_vector_paths: list[Path],
    sense_vector_paths: list[Path],
    tokenizer: TokenizerConfig,
    transformer: RunTransformer | None,
    seed: int,
    predictions_path: Path,
    model_path: Path,
) -> None:
    """Write the out-of-fold predictions for the pairs in `pairs_path`, and the model of all those pairs.

    `word_vector_paths` and `sense_vector_paths` are parallel lists, with one item per vector set. `tokenizer` splits
    the glosses of `lexicon_path` unless they are English. `seed` determines the folds and the tree ensembles.
    """
    pairs, graphs = read_pairs(pairs_path), build_lexicon_graphs(read_lexicon(lexicon_path, "*"), tokenizer)
    vector_sets = zip(map(read_vectors, word_vector_paths), map(read_sense_vectors, sense_vector_paths), strict=True)
    features = compute_pair_features(pairs, graphs, vector_sets, transformer.encode_texts if transformer else None)
    predictions = predict_combined(pairs, features, seed)
    write_table(predictions_path, build_prediction_table(pairs, predictions))
    gold = np.array([pair.gold for pair in pairs])
    write_arrays(
        model_path,
        flatten_state({"features": features, "gold": gold, "graphs": graphs.get_state()}),
        seed=seed,
        transformer=transformer and transformer.record,
        scale=[math.floor(gold.min()), math.ceil(gold.max())],
        # Word-to-sense data has other features, and too few pairs have no out-of-fold score.
        compares_words=not pairs[0].second.given and not np.isnan(predictions["combined", "strict"]).all(),
    )


class CombinedModel:
    """`lexicon`, `vector_sets` and `encode_texts` are those that the file `path` was written with."""

    def __init__(
        self,
        path: Path,
        lexicon: Lexicon,
        vector_sets: Sequence[tuple[WordVectors, SenseVectors]],
        encode_texts: TextEncoder | None,
    ) -> None:
        arrays, metadata = read_arrays(path)
        state, self._scale = unflatten_state(arrays), metadata["scale"]
        self._inputs = restore_lexicon_graphs(lexicon, state["graphs"]), vector_sets, encode_texts
        self._predict_scores = fit_combined(state["features"], state["gold"], metadata["seed"])

    def score_pairs(self, pairs: Sequence[Pair]) -> DoubleArray:
        return np.asarray(self._predict_scores(compute_pair_features(pairs, *self._inputs)).clip(*self._scale))
