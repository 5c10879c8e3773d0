"""Word vectors from a dictionary's own text, by latent semantic analysis."""

import numpy as np

from gogi.arrays import FloatArray, Matrix, normalize_rows
from gogi.dictionary.inventory import SenseInventory
from gogi.text.tfidf import normalize_matrix_rows

_TOPIC_COUNT = 160


def compute_term_topics(documents: Matrix, inventory: SenseInventory) -> FloatArray:
    """Return (terms, topics) from the sparse (senses, terms) `documents`. Each also gets its neighbors' text."""
    from sklearn.utils.extmath import randomized_svd

    documents = normalize_matrix_rows(documents)
    neighbors = normalize_matrix_rows((inventory.parents + inventory.relatives) @ documents)
    documents = normalize_matrix_rows(documents + neighbors * np.float32(0.5))
    if len(inventory.entry_senses):
        documents = documents[np.unique(inventory.entry_senses)]
    terms, topics = np.unique(documents.indices), np.zeros((documents.shape[1], _TOPIC_COUNT), np.float32)
    if count := min(_TOPIC_COUNT, len(terms), documents.shape[0]):
        # The random start has a row per sense, so it is the same for settings with different vocabularies.
        vectors = randomized_svd(documents[:, terms].T, count, n_iter=1, transpose=False, random_state=0)[0]
        topics[terms, :count] = normalize_rows(vectors)
    return topics
