"""The features of `combined`. For word pairs, none depends on which word comes first."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import normalize

from gogi import progress
from gogi.arrays import DoubleArray, FloatArray, Matrix, normalize_rows
from gogi.dictionary.examples import remove_examples
from gogi.dictionary.lexicon import Lexicon
from gogi.embeddings.sense_vectors import SenseVectors
from gogi.embeddings.word_vectors import WordVectors
from gogi.tasks.similarity.glosses import GlossGraph
from gogi.tasks.similarity.lexicon_graphs import LexiconGraphs
from gogi.tasks.similarity.measures import compute_measures, get_word_vector
from gogi.tasks.similarity.pairs import Pair, PairSide
from gogi.tasks.similarity.taxonomy import TAXONOMY_FEATURE_COUNT, Taxonomy
from gogi.text.kana_width import widen_kana

_NEIGHBOR_VOCABULARY_SIZE = 30_000  # neighbors are counted among this many most frequent words
_PAIRS_PER_BATCH, _MAX_ENCODED_LEMMAS = 200, 4
_CONCRETE_LEXFILES = {f"noun.{name}" for name in ("animal", "artifact", "body", "food", "object", "plant", "substance")}


@dataclass(frozen=True)
class WeightedSenses:
    """The candidate senses of one side of a pair."""

    indices: list[int]  # indices into the lexicon
    rows: list[int]  # rows of the matrices that hold only the senses of the data set
    weights: DoubleArray  # the prior probability of each sense


TextEncoder = Callable[[Sequence[str]], FloatArray]  # returns unit vectors
SensePairs = Sequence[tuple[WeightedSenses, WeightedSenses]]


def compute_pair_features(
    pairs: Sequence[Pair],
    graphs: LexiconGraphs,
    vector_sets: Iterable[tuple[WordVectors, SenseVectors]],
    encode_texts: TextEncoder | None = None,
) -> DoubleArray:
    """Return (pairs, features), with NaN where a word lacks the senses or the vector that a feature requires.

    Each of `vector_sets` adds a block of features, as does the transformer `encode_texts`.
    """
    lexicon, taxonomy, glosses = graphs
    progress.update("computing pair features")
    # Sort the two words of each pair, so that rounding does not depend on their order.
    pairs = [pair if pair.second.given else pair._replace(first=min(pair[:2]), second=max(pair[:2])) for pair in pairs]
    sense_indices = sorted(
        {lexicon.index_by_sense_id[sense] for pair in pairs for side in pair[:2] for sense in side.senses}
    )
    row_by_sense = {sense: row for row, sense in enumerate(sense_indices)}
    sense_pairs = [
        (_weight_senses(pair.first, lexicon, row_by_sense), _weight_senses(pair.second, lexicon, row_by_sense))
        for pair in pairs
    ]
    neighborhood_tfidf = glosses.compute_walk_distributions(sense_indices, 1) @ glosses.tfidf
    two_step_walks = glosses.compute_walk_distributions(sense_indices, 2)

    blocks = [
        _aggregate_sense_comparisons(
            sense_pairs,
            TAXONOMY_FEATURE_COUNT,
            lambda first, second: taxonomy.compare_senses(first.indices, second.indices),
        )[:, :, :2],
        *(
            _compute_cosine_features(sense_pairs, sense_matrix)
            for sense_matrix in (glosses.tfidf[sense_indices], neighborhood_tfidf, two_step_walks.sqrt())
        ),
        _compute_for_both_sides(
            pairs,
            sense_pairs,
            lambda side, side_senses, _: _compute_lexical_features(side, side_senses, lexicon, taxonomy),
        ),
        _compute_mention_features(pairs, sense_pairs, glosses, neighborhood_tfidf),
    ]
    for words, senses in vector_sets:
        mean = words.matrix[:_NEIGHBOR_VOCABULARY_SIZE].mean(axis=0)
        gloss_vectors = glosses.embed_glosses(words, mean)
        zero_vector = np.zeros_like(mean)
        synset_vectors = [senses.synsets.get_vector(lexicon.sense_ids[sense]) for sense in sense_indices]
        sense_matrices = [
            gloss_vectors[sense_indices],
            two_step_walks @ gloss_vectors,
            np.array([zero_vector if vector is None else vector for vector in synset_vectors]).reshape(-1, len(mean)),
        ]
        vector_by_word = {side.word: _compute_centered_vector(side, words, mean) for pair in pairs for side in pair[:2]}
        blocks += [
            compute_measures(pairs, words, senses).cosines,
            _compute_neighborhood_features(
                pairs, vector_by_word, normalize_rows(words.matrix[:_NEIGHBOR_VOCABULARY_SIZE] - mean)
            ),
            *(_compute_cosine_features(sense_pairs, sense_matrix) for sense_matrix in sense_matrices),
            *(
                _compute_word_to_sense_features(pairs, sense_pairs, vector_by_word, normalize_rows(sense_matrix))
                for sense_matrix in sense_matrices[:2]
            ),
        ]
    if encode_texts:
        blocks += _compute_transformer_features(pairs, sense_pairs, lexicon, sense_indices, encode_texts)
    return np.hstack([block.reshape(len(pairs), -1) for block in blocks])


def _compute_transformer_features(
    pairs: Sequence[Pair],
    sense_pairs: SensePairs,
    lexicon: Lexicon,
    sense_indices: list[int],
    encode_texts: TextEncoder,
) -> list[DoubleArray]:
    """Compare the encodings of the words, and of each sense's `lemmas: gloss`."""
    words = sorted({side.word for pair in pairs for side in pair[:2]})
    glosses = [
        ", ".join(lexicon.lemmas[sense][:_MAX_ENCODED_LEMMAS])
        + ": "
        + remove_examples(lexicon.definitions[sense], lexicon.language)
        for sense in sense_indices
    ]
    word_matrix, sense_matrix = np.split(encode_texts([*words, *glosses]), [len(words)])
    vector_by_word = dict(zip(words, word_matrix, strict=True))
    return [
        np.array([vector_by_word[pair.first.word] @ vector_by_word[pair.second.word] for pair in pairs], float),
        _compute_cosine_features(sense_pairs, sense_matrix),
        _compute_word_to_sense_features(pairs, sense_pairs, vector_by_word, sense_matrix),
    ]


def _weight_senses(side: PairSide, lexicon: Lexicon, row_by_sense: dict[int, int]) -> WeightedSenses:
    indices = [lexicon.index_by_sense_id[sense] for sense in side.senses]
    usage = [_get_sense_usage(side, sense, lexicon) for sense in indices]
    weights = np.array([(count + 1) / sense_number for count, sense_number in usage])
    return WeightedSenses(indices, [row_by_sense[sense] for sense in indices], weights**0.5 / (weights**0.5).sum())


def _get_sense_usage(side: PairSide, sense: int, lexicon: Lexicon) -> tuple[int, int]:
    """Return the tagged frequency and the sense number of `sense` for the lemma of `side`."""
    lemma_index = lexicon.lemmas[sense].index(side.lemma) if side.lemma in lexicon.lemmas[sense] else 0
    return lexicon.counts[sense][lemma_index], lexicon.numbers[sense][lemma_index]


def _aggregate_sense_comparisons(
    sense_pairs: SensePairs, feature_count: int, compare_senses: Callable[[WeightedSenses, WeightedSenses], DoubleArray]
) -> DoubleArray:
    """Return (pairs, feature_count, 3): `compare_senses` aggregated over all combinations of senses.

    The three aggregates are the maximum with rare senses discounted, the weighted mean, and the maximum.
    """
    aggregates = np.full((len(sense_pairs), feature_count, 3), np.nan)
    for row, (first, second) in enumerate(sense_pairs):
        if first.rows and second.rows:
            values = compare_senses(first, second).reshape(feature_count, -1)
            weights = np.outer(first.weights, second.weights).ravel()
            weighted_max = (values * (weights / weights.max()) ** 0.25).max(axis=1)
            aggregates[row] = np.stack([weighted_max, values @ weights, values.max(axis=1)], axis=1)
    return aggregates


def _compute_cosine_features(sense_pairs: SensePairs, sense_matrix: Matrix) -> DoubleArray:
    """Return (pairs, 4): three aggregates of the cosines between senses, and the cosine of their weighted means."""
    normalized = normalize(sense_matrix) if sense_matrix.shape[0] else sense_matrix

    def compare_senses(first: WeightedSenses, second: WeightedSenses) -> DoubleArray:
        rows, first_count = normalized[first.rows + second.rows], len(first.rows)
        gram = rows @ rows.T
        gram = gram if isinstance(gram, np.ndarray) else gram.toarray()
        cross_cosines = gram[:first_count, first_count:]
        squared_norm_product = (first.weights @ gram[:first_count, :first_count] @ first.weights) * (
            second.weights @ gram[first_count:, first_count:] @ second.weights
        )
        return np.stack([cross_cosines, cross_cosines / max(squared_norm_product, 1e-12) ** 0.5])

    aggregates = _aggregate_sense_comparisons(sense_pairs, 2, compare_senses)
    return np.hstack([aggregates[:, 0], aggregates[:, 1, 1:2]])


def _compute_for_both_sides(
    pairs: Sequence[Pair],
    sense_pairs: SensePairs,
    compute_values: Callable[[PairSide, WeightedSenses, WeightedSenses], Sequence[float]],
) -> DoubleArray:
    """Apply `compute_values(side, its senses, the other side's senses)` to both sides of each pair.

    For word pairs, return the minimum and the maximum of each value, which do not depend on the word order.
    """
    values = np.array(
        [
            (compute_values(pair.first, first, second), compute_values(pair.second, second, first))
            for pair, (first, second) in zip(pairs, sense_pairs, strict=True)
        ]
    )
    return values if pairs[0].second.given else np.stack([np.fmin.reduce(values, 1), np.fmax.reduce(values, 1)], axis=1)


def _compute_lexical_features(
    side: PairSide, side_senses: WeightedSenses, lexicon: Lexicon, taxonomy: Taxonomy
) -> list[float]:
    """Return polysemy, frequency, and the weighted means of six properties of `side_senses`."""
    if not side_senses.indices:
        return [0.0, *[np.nan] * 7]
    usage = np.array([_get_sense_usage(side, sense, lexicon) for sense in side_senses.indices])
    lexfiles = [lexicon.lexfiles[sense] for sense in side_senses.indices]
    sense_features = [
        np.log(usage[:, 1]),
        [taxonomy.information_content[sense] for sense in side_senses.indices],
        [lexfile in _CONCRETE_LEXFILES for lexfile in lexfiles],
        *([lexfile.startswith(pos) for lexfile in lexfiles] for pos in ("noun", "verb", "adj")),
    ]
    return [
        np.log1p(len(side_senses.indices)),
        np.log1p(usage[:, 0].sum()),
        *(np.array(sense_features, float) @ side_senses.weights),
    ]


def _compute_mention_features(
    pairs: Sequence[Pair], sense_pairs: SensePairs, glosses: GlossGraph, neighborhood_tfidf: Matrix
) -> DoubleArray:
    """Return each word's TF-IDF weight in the glosses of the other word's senses and of their neighbors."""

    def compute_mention_weights(side: PairSide, _: WeightedSenses, other_senses: WeightedSenses) -> list[float]:
        column = glosses.index_by_term.get(widen_kana(side.lemma))
        weights = np.array([0.0 if column is None else neighborhood_tfidf[row, column] for row in other_senses.rows])
        return [weights.max() ** 0.5, (weights @ other_senses.weights) ** 0.5] if other_senses.rows else [np.nan] * 2

    return _compute_for_both_sides(pairs, sense_pairs, compute_mention_weights)


def _compute_centered_vector(side: PairSide, words: WordVectors, mean: FloatArray) -> FloatArray:
    """Return the unit vector of the word minus `mean`. An unknown compound uses its parts; otherwise it is NaN."""
    vector = get_word_vector(side, words)
    parts = (
        [vector] if vector is not None else [words.get_vector(part) for part in re.split("[-_ ]", side.word.lower())]
    )
    centered_parts = [part - mean for part in parts if part is not None]
    return normalize_rows(np.sum(centered_parts, axis=0)) if centered_parts else np.full_like(mean, np.nan)


def _compute_neighborhood_features(
    pairs: Sequence[Pair], vector_by_word: dict[str, FloatArray], neighbor_matrix: FloatArray
) -> DoubleArray:
    """Return (pairs, 4): the cosine, its lower and higher log rank among each word's neighbors, and their overlap."""
    blocks = []
    for start in range(0, len(pairs), _PAIRS_PER_BATCH):
        pair_vectors = np.array(
            [[vector_by_word[side.word] for side in pair[:2]] for pair in pairs[start : start + _PAIRS_PER_BATCH]]
        )
        cosine = pair_vectors.prod(axis=1).sum(axis=1)
        neighbor_cosines = pair_vectors.reshape(-1, pair_vectors.shape[2]) @ neighbor_matrix.T
        neighbor_cosines = neighbor_cosines.reshape(len(pair_vectors), 2, -1)  # (pairs, 2 sides, neighbors)
        # The pair's own words may be in `neighbor_matrix`; the tolerance counts them regardless of rounding.
        log_ranks = np.log1p((neighbor_cosines > cosine[:, None, None] - 1e-4).sum(axis=2))
        neighbor_weights = np.maximum(neighbor_cosines - 0.2, 0)
        overlap = normalize_rows(neighbor_weights).prod(axis=1).sum(axis=1)
        block = np.stack([cosine, log_ranks.min(axis=1), log_ranks.max(axis=1), overlap], axis=1)
        blocks.append(np.where(np.isnan(cosine)[:, None], np.nan, block))
    return np.concatenate(blocks)


def _compute_word_to_sense_features(
    pairs: Sequence[Pair], sense_pairs: SensePairs, vector_by_word: dict[str, FloatArray], sense_matrix: FloatArray
) -> DoubleArray:
    """Return the cosines between each word's vector and the other word's senses.

    These are defined even if one of the words is not in the lexicon.
    """

    def compute_proximity(side: PairSide, side_senses: WeightedSenses, other_senses: WeightedSenses) -> list[float]:
        cosines = sense_matrix[other_senses.rows] @ vector_by_word[side.word]
        return [float(cosines.max()), float(cosines @ other_senses.weights)] if other_senses.rows else [np.nan] * 2

    return _compute_for_both_sides(pairs, sense_pairs, compute_proximity)
