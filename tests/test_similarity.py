import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.feature_extraction.text import TfidfVectorizer

from gogi.config.model import AutoExtendConfig, TokenizerConfig
from gogi.dictionary.lexicon import Lexicon
from gogi.embeddings.autoextend.problem import derive_sense_vectors
from gogi.embeddings.sense_vectors import SenseVectors
from gogi.embeddings.word_vectors import WordVectors
from gogi.tasks.similarity import protocols
from gogi.tasks.similarity.combined import predict_combined
from gogi.tasks.similarity.correlations import KEY_COLUMNS, build_correlation_table, compute_correlations
from gogi.tasks.similarity.features import compute_pair_features
from gogi.tasks.similarity.glosses import build_gloss_graph
from gogi.tasks.similarity.lexicon_graphs import build_lexicon_graphs
from gogi.tasks.similarity.look_up import look_up_word
from gogi.tasks.similarity.measures import MEASURES, compute_measures
from gogi.tasks.similarity.pairs import Pair, PairSide
from gogi.tasks.similarity.predictions import predict_from_measures
from gogi.tasks.similarity.protocols import (
    build_paper_folds,
    build_strict_folds,
    predict_from_measure,
    predict_out_of_fold,
)
from gogi.tasks.similarity.regressions import compute_importances, predict_by_regressions
from gogi.tasks.similarity.taxonomy import Taxonomy


def build_side(text, **fields):
    return PairSide(text, [text], text, fields.pop("senses", []), **fields)


def test_measures_match_hand_computed_cosines():
    words = WordVectors(["a", "b"], np.array([[1, 0], [3, 4]], np.float32))
    synsets = WordVectors(["1-n", "2-v", "3-n"], np.array([[0, 2], [2, 0], [-3, 4]], np.float32))
    lexemes = np.array([[1, 0], [0, 1], [1, 0]], np.float32)
    senses = SenseVectors(synsets, ["a", "a", "b"], ["1-n", "2-v", "3-n"], lexemes)
    pairs = [
        Pair(build_side("a"), build_side("b"), 0),
        Pair(build_side("a", pos="v"), build_side("b", senses=["3-n"], given=True), 0),
        Pair(build_side("a"), build_side("unknown"), 0),
    ]
    np.testing.assert_allclose(
        compute_measures(pairs, words, senses).cosines,
        [[0.6, 0.5**0.5, 1, 0.2 * 0.5**0.5, 0.8], [0.6, 0, 0, -0.6, -0.6], [np.nan] * 5],
        atol=1e-6,
    )


@pytest.fixture(scope="module")
def synthetic_data():
    """Random vectors and a random wordnet. A pair's gold score is its words' cosine, with some noise."""
    rng = np.random.default_rng(0)
    vocabulary = ["".join(rng.choice(list("abcdfhjk"), 7)) for _ in range(400)]
    lemmas = [sorted({vocabulary[sense % 400], rng.choice(vocabulary)}) for sense in range(600)]
    lexicon = Lexicon(
        "en",
        {},
        [f"{sense}-n" for sense in range(600)],
        lemmas,
        [[1] * len(group) for group in lemmas],
        ["noun.animal"] * 600,
        [" ".join(rng.choice(vocabulary, 4)) for _ in lemmas],
        [[0] * len(group) for group in lemmas],
        pointers=["", *(f"@ {rng.integers(sense)}-n" for sense in range(1, 600))],
    )
    words = WordVectors(vocabulary[:-10], rng.normal(size=(390, 6)).astype(np.float32))
    senses = derive_sense_vectors(words, lexicon, AutoExtendConfig(steps=20), 1)
    pairs = [Pair(*(look_up_word(name, lexicon) for name in rng.choice(vocabulary, 2)), 0) for _ in range(200)]
    gold = np.nan_to_num(compute_measures(pairs, words, senses).cosines[:, 0]) + rng.normal(0, 0.1, 200)
    return [pair._replace(gold=score) for pair, score in zip(pairs, gold, strict=True)], lexicon, words, senses


def predict_all_methods(pairs, lexicon, words, senses):
    measure_vectors = compute_measures(pairs, words, senses)
    features = compute_pair_features(pairs, build_lexicon_graphs(lexicon, TokenizerConfig()), [(words, senses)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(protocols, "FOLD_COUNT", 4)
        return (
            predict_from_measures(pairs, measure_vectors, MEASURES, 0)
            | predict_by_regressions(pairs, measure_vectors, 0)
            | predict_combined(pairs, features, 0)
        )


@pytest.fixture(scope="module")
def predictions(synthetic_data):
    return predict_all_methods(*synthetic_data)


def compute_pearson(pairs, predicted):
    return pd.Series([pair.gold for pair in pairs]).corr(pd.Series(predicted))


def test_methods_correlate_with_gold_and_strict_scores_all_pairs(synthetic_data, predictions):
    assert len(predictions) == 2 * (5 + 10) + 1
    for (method, protocol), values in predictions.items():
        assert np.isnan(values).any() == (protocol == "paper")
        if method not in (*MEASURES[1:], "Linear+v"):
            assert compute_pearson(synthetic_data[0], values) > 0.6, (method, protocol)


def test_shuffled_gold_gives_chance_correlation(synthetic_data):
    gold = np.random.default_rng(0).permutation([pair.gold for pair in synthetic_data[0]])
    pairs = [pair._replace(gold=score) for pair, score in zip(synthetic_data[0], gold, strict=True)]
    assert (
        max(compute_pearson(pairs, values) for values in predict_all_methods(pairs, *synthetic_data[1:]).values())
        < 3 / 200**0.5
    )


def test_strict_predictions_are_invariant_to_word_order(synthetic_data, predictions):
    pairs = [
        pair._replace(first=pair.second, second=pair.first) if row % 3 else pair
        for row, pair in enumerate(synthetic_data[0])
    ]
    swapped = predict_all_methods(pairs, *synthetic_data[1:])
    for key in (key for key in predictions if key[1] == "strict"):
        np.testing.assert_array_equal(swapped[key], predictions[key], str(key))
    assert not np.allclose(swapped["Ridge+v", "paper"], predictions["Ridge+v", "paper"], equal_nan=True)


def test_generating_feature_has_highest_importance(synthetic_data):
    pairs, _, words, senses = synthetic_data
    table = compute_importances(pairs, compute_measures(pairs, words, senses)).set_index("feature")["importance"]
    assert (len(table), table.idxmax(), table.sum()) == (15, "word", pytest.approx(1))
    sense_pairs = [pair._replace(second=pair.second._replace(given=True)) for pair in pairs]
    assert len(compute_importances(sense_pairs, compute_measures(sense_pairs, words, senses))) == 13


def test_strict_folds_share_no_word_and_predict_each_pair_once(synthetic_data):
    pairs = synthetic_data[0]
    folds = build_strict_folds(pairs, 0)
    assert sorted(row for _, test in folds for row in test) == list(range(200))
    for train, test in folds:
        train_words, test_words = ({side.word for row in rows for side in pairs[row][:2]} for rows in (train, test))
        assert len(train) > 100
        assert not train_words & test_words


def test_training_pairs_are_excluded_from_test_folds(synthetic_data):
    pairs = [pair._replace(training=row < 120) for row, pair in enumerate(synthetic_data[0])]
    for train, test in [*build_paper_folds(pairs, np.ones(200, bool), 0), *build_strict_folds(pairs, 0)]:
        assert train.max() < 120 <= test.min()


def test_missing_measure_is_imputed_with_training_mean():
    folds = [(np.array([0, 1, 2]), np.array([3, 4]))]
    np.testing.assert_array_equal(predict_from_measure(np.array([1, np.nan, 3, np.nan, 90]), folds)[3:], [2, 90])
    assert np.isnan(predict_out_of_fold(None, np.ones((5, 1)), np.ones(5), folds)).all()


def test_taxonomy_features_match_hand_computed_values():
    pointers = [[], [("@", 0), ("!", 2)], [("@", 0), ("!", 1)], [("@", 1)]]
    taxonomy = Taxonomy(Lexicon("en", {}, [], [], [], ["x"] * 4), pointers.__getitem__)
    path, _, _, same, ancestor, siblings, _, _, antonym, indirect_antonym = taxonomy.compare_senses([3, 1], [2, 0])[
        :10
    ].tolist()
    assert path == [[1 / 4, 1 / 3], [1 / 3, 1 / 2]]
    assert (same, ancestor, siblings) == ([[0, 0], [0, 0]], [[0, 1], [0, 1]], [[0, 0], [1, 0]])
    assert (antonym[1][0], antonym[0][0], indirect_antonym[0][0]) == (1, 0, 1)


def test_gloss_tfidf_equals_scikit_learn_exactly(synthetic_data):
    lexicon = synthetic_data[1]
    glosses = build_gloss_graph(lexicon, [[] for _ in lexicon.sense_ids], TokenizerConfig())
    documents = [lemmas * 2 + text.split() for lemmas, text in zip(lexicon.lemmas, lexicon.definitions, strict=True)]
    vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True, dtype=np.float32)
    expected = vectorizer.fit_transform(documents).toarray()
    columns = [vectorizer.vocabulary_[term] for term in glosses.index_by_term]
    np.testing.assert_array_equal(glosses.tfidf.toarray(), expected[:, columns])


def test_correlations_match_scipy():
    rng = np.random.default_rng(0)
    gold = rng.integers(10, size=300).astype(float)
    predicted = gold + rng.normal(0, 4, 300)
    row = compute_correlations(pd.Series([*gold, 1]), pd.Series([*predicted, np.nan]), "word")
    assert (row["scored"], row["total"], row["undefined"]) == (300, 301, "")
    expected = stats.pearsonr(gold, predicted)
    assert (row["pearson"], row["spearman"]) == pytest.approx((expected[0], stats.spearmanr(gold, predicted)[0]))
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(expected.confidence_interval(), abs=0.02)


def test_correlation_table_groups_pairs_by_dataset():
    rng = np.random.default_rng(0)
    pairs = pd.DataFrame({"gold": rng.random(30), "predicted": rng.random(30)})
    pairs = pairs.assign(**dict.fromkeys(KEY_COLUMNS, None) | {"dataset": ["x"] * 20 + ["y"] * 10, "method": "word"})
    table = build_correlation_table(pairs.assign(group=["verbs"] * 5 + [""] * 25))
    assert list(table["dataset"]) == ["x", "x_verbs", "y"]
    expected = [subset["gold"].corr(subset["predicted"]) for subset in (pairs[:20], pairs[:5], pairs[20:])]
    assert list(table["pearson"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("gold", "predicted", "reason"),
    [
        ([1, 2, 3], [4, 4, 4], "prediction is constant"),
        ([2, 2, 2], [1, 2, 3], "all the same"),
        ([1, 2], [1, 2], "too few"),
    ],
)
def test_undefined_correlation_reports_reason(gold, predicted, reason):
    row = compute_correlations(pd.Series(gold, dtype=float), pd.Series(predicted, dtype=float), "RF")
    assert np.isnan(row["pearson"])
    assert reason in row["undefined"]
