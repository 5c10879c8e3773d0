import numpy as np
import pytest
from gensim.models import KeyedVectors

from gogi.arrays import normalize_rows
from gogi.config.model import AutoExtendConfig
from gogi.dictionary.lexicon import read_lexicon, write_lexicon
from gogi.dictionary.lexicon_sources import build_wordnet_lexicon
from gogi.embeddings.autoextend.problem import derive_sense_vectors
from gogi.embeddings.autoextend.rothe import read_rothe
from gogi.embeddings.autoextend.solver import (
    SIMD_WIDTH,
    LexemeGraph,
    advance_state,
    initialize_state,
    run_autoextend,
)
from gogi.embeddings.export import export_sense_vectors
from gogi.embeddings.sense_vectors import read_sense_vectors, write_sense_vectors
from gogi.embeddings.word_vectors import WordVectors
from gogi.errors import GogiError


def build_random_problem(word_count, synset_count, dimensions):
    rng = np.random.default_rng(0)
    members = [
        sorted({synset % word_count, *rng.integers(word_count, size=synset % 3)}) for synset in range(synset_count)
    ]
    relations = np.array([(synset, rng.integers(synset)) for synset in range(1, synset_count)], np.int32)
    graph = LexemeGraph(
        np.concatenate(members, dtype=np.int32), np.cumsum([0, *map(len, members)], dtype=np.int32), relations
    )
    return rng.normal(size=(word_count, dimensions)).astype(np.float32), graph


def compute_reference_loss(point, w, graph, weights):
    (e, d), (word_indices, lexeme_offsets, relations) = point, graph
    synset_indices = np.repeat(np.arange(len(lexeme_offsets) - 1), np.diff(lexeme_offsets))
    s = np.array([(e * w[word_indices])[synset_indices == j].sum(axis=0) for j in range(len(lexeme_offsets) - 1)])
    x = np.array([(d * s[synset_indices])[word_indices == i].sum(axis=0) - w[i] for i in range(len(w))])
    t = e * w[word_indices] - d * s[synset_indices]
    return weights @ [(residuals**2).sum(axis=0) for residuals in (x, t, s[relations[:, 0]] - s[relations[:, 1]])]


def test_loss_matches_formula_and_gradient_matches_finite_differences():
    w, graph = build_random_problem(5, 8, SIMD_WIDTH)
    point = np.random.default_rng(1).normal(size=(2, len(graph.word_indices), SIMD_WIDTH)).astype(np.float32)
    weights = np.array([0.2, 0.3, 0.5], np.float32)
    state, step = initialize_state(*point, w, weights, 8), np.full(SIMD_WIDTH, 0.01, np.float32)
    zeros = np.zeros(SIMD_WIDTH, np.float32)
    advance_state(state, graph, zeros, zeros, zeros)
    advance_state(state, graph, zeros, zeros + 1, step)  # computes the initial gradient
    loss = advance_state(state, graph, step, np.float32(np.arange(SIMD_WIDTH) % 3 > 0), zeros)
    point, gradient = np.stack([state.e, state.d]), np.stack([state.e_gradient, state.d_gradient])
    np.testing.assert_allclose(loss, compute_reference_loss(point, w, graph, weights), rtol=1e-4)
    for index in np.ndindex(point.shape[:2]):
        perturbation = np.zeros(point.shape)
        perturbation[index] = 1e-5
        loss_above, loss_below = (
            compute_reference_loss(point + sign * perturbation, w, graph, weights) for sign in (1, -1)
        )
        np.testing.assert_allclose(gradient[index], (loss_above - loss_below) / 2e-5, rtol=1e-3, atol=1e-3)


def test_lexemes_sum_to_word_vector_and_related_synsets_converge():
    w, graph = build_random_problem(60, 150, 20)
    lexemes, synsets = run_autoextend(w, graph, AutoExtendConfig(), thread_count=2)
    sums = np.array([lexemes[graph.word_indices == word].sum(axis=0) for word in range(60)])
    assert np.median((normalize_rows(sums) * normalize_rows(w)).sum(axis=1)) > 0.95
    untrained = run_autoextend(w, graph, AutoExtendConfig(steps=0), thread_count=1)[1]
    after, before = (np.abs(np.diff(matrix[graph.relations], axis=1)).mean() for matrix in (synsets, untrained))
    assert after < 0.7 * before
    np.testing.assert_array_equal(lexemes, run_autoextend(w, graph, AutoExtendConfig(), thread_count=1)[0])


def test_exported_sense_vectors_load_in_gensim(nltk_data, tmp_path):
    write_lexicon(tmp_path / "lexicon", build_wordnet_lexicon(nltk_data, "en"))
    words = WordVectors(["walk", "go on foot", "Move", "moon"], np.eye(4, dtype=np.float32))
    senses = derive_sense_vectors(words, read_lexicon(tmp_path / "lexicon", "*"), AutoExtendConfig(), 1)
    write_sense_vectors(tmp_path / "senses", senses)
    export_sense_vectors(read_sense_vectors(tmp_path / "senses"), tmp_path / "lexemes", tmp_path / "synsets")
    lexemes, synsets = (
        KeyedVectors.load_word2vec_format(tmp_path / name, binary=True) for name in ("lexemes", "synsets")
    )
    assert lexemes.index_to_key == ["Move-00000010-v", "walk-00000020-v", "go_on_foot-00000020-v"]
    np.testing.assert_array_equal(lexemes.vectors, senses.lexemes)
    np.testing.assert_array_equal(synsets["00000020-v"], senses.synsets.matrix[1])


def test_rothe_files_are_joined_by_sense_key(nltk_data, write, tmp_path):
    write(
        "wn-2.1-00000010-v walk%2:38:00::,go_on_foot%2:38:00::,\nwn-2.1-7-n cat%1:05:00::,\nwn-2.1-8-n x%1:05:00::,\n",
        "mapping.txt",
    )
    write("3 2\nwn-2.1-00000010-v 1 2\nwn-2.1-7-n 0 0\nwn-2.1-8-n 3 4\n", "synsets.txt")
    write("go_on_foot-wn-2.1-00000010-v 5 6\nx-wn-2.1-8-n 7 8\n", "lexemes.txt")
    lexicon = build_wordnet_lexicon(nltk_data, "en")
    senses = read_rothe(tmp_path, lexicon, 2)
    assert (senses.synsets.words, senses.synsets.matrix.tolist()) == (["00000020-v"], [[1, 2]])
    assert (senses.words, senses.sense_ids, senses.lexemes.tolist()) == (["go on foot"], ["00000020-v"], [[5, 6]])
    with pytest.raises(GogiError, match=r"synsets\.txt, line 2: .*2 numbers, not 300"):
        read_rothe(tmp_path, lexicon, 300)
