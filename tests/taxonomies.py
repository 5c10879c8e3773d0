"""A random taxonomy in which a definition usually names its parent's lemma, which several senses share."""

import numpy as np
from examples import build_random_tree

from gogi.embeddings.word_vectors import WordVectors
from gogi.models.features.edges import EdgeSet
from gogi.tasks.placement.dataset import PlacementData
from gogi.text.token_tables import SenseText

WORDS = [f"word{index}" for index in range(60)]
WORD_VECTORS = WordVectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 8)).astype(np.float32))


def build_text(sense_id, lemma, definition):
    return SenseText(sense_id, f"{lemma} ： {definition}", [lemma], lemma, definition, lemma)


def build_taxonomy(size, seed=0, noise_seed=0):
    """`noise_seed` changes only the words that carry no information."""
    rng, noise_rng = np.random.default_rng(seed), np.random.default_rng([seed, noise_seed])
    parents = np.array([0, *(int(edge.parent[1:]) for edge in build_random_tree(size, seed))])
    lemmas = [f"lemma{index}" for index in rng.integers(size // 2, size=size)]
    texts = []
    for index, parent in enumerate(parents):
        genus = lemmas[parent] if rng.random() < 0.8 else "thing"
        definition = " ".join(["a", genus, *noise_rng.choice(WORDS, 3), "."])
        texts.append(build_text(f"s{index:04}", lemmas[index], definition))
    return PlacementData(texts, None, size, EdgeSet(np.arange(1, size), parents[1:], size), [])
