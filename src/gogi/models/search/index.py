"""The search index: the weighted sum of the senses' fields under each view, and its file."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import issparse

from gogi.arrays import FloatArray, Matrix
from gogi.dictionary.inventory import SenseInventory
from gogi.errors import GogiError
from gogi.io.formats import read_arrays, write_arrays
from gogi.io.state import flatten_state, unflatten_state
from gogi.models.features.term_vectorizer import TermVectorizer
from gogi.models.features.whitening import center_transformer_vectors
from gogi.models.search.fields import SenseFields
from gogi.models.search.views import ViewEncoder, Views
from gogi.models.search.weights import FIELD_WEIGHTS, PRIOR_WEIGHTS, TRANSFORMER_WEIGHTS
from gogi.text.morphology import create_analyzer
from gogi.text.tfidf import TfIdf, TokenLists


@dataclass(frozen=True)
class SearchIndex:
    inventory: SenseInventory
    headwords: list[str]  # each sense's spellings, most frequent first
    definitions: list[str]
    encoder: ViewEncoder
    postings: Views  # (the view's dimensions, senses)
    priors: FloatArray  # (senses,)
    glosses: Matrix  # sparse (senses, terms), for comparing two senses
    transformer: dict[str, FloatArray]  # `mean`, and the centered vectors of the `lemmas` and the `glosses`; or empty

    def score_senses(self, token_lists: TokenLists, transformer_vectors: FloatArray | None) -> FloatArray:
        """Return (descriptions, senses) logits, given the descriptions' terms and their vectors if there are any."""
        scores = np.tile(self.priors, (len(token_lists), 1))
        views = self.encoder.compute_query_views(token_lists)
        for name, postings in self.postings.items():
            if not issparse(queries := views[name]):
                scores += queries @ postings
                continue
            for row, (start, stop) in enumerate(pairwise(queries.indptr)):  # the product is too dense for a sparse one
                scores[row] += queries.data[start:stop] @ postings[queries.indices[start:stop]]
        if transformer_vectors is not None:
            vectors = center_transformer_vectors(transformer_vectors, self.transformer["mean"][1])
            for name, weight in TRANSFORMER_WEIGHTS.items():
                scores += np.float32(weight) * vectors @ self.transformer[name].T
        return scores


def build_search_index(
    fields: SenseFields, inventory: SenseInventory, definitions: list[str], transformer_vectors: FloatArray | None
) -> SearchIndex:
    """`transformer_vectors` is (senses, 2, dimensions): those of the lemmas and of the definition, or zero."""
    sums: Views = {}
    for name, weight in FIELD_WEIGHTS.items():
        view, term = name.partition("/")[0], fields.compute_matrix(name) * np.float32(weight)
        sums[view] = sums[view] + term if view in sums else term
    postings = {view: matrix.T.tocsr() if issparse(matrix) else matrix.T for view, matrix in sums.items()}
    priors = np.sum([fields.priors[name] * weight for name, weight in PRIOR_WEIGHTS.items()], axis=0, dtype=np.float32)
    transformer = {}
    if transformer_vectors is not None:
        mean = transformer_vectors.sum(axis=0) / np.float32(max(1, int(transformer_vectors[:, 1].any(axis=1).sum())))
        lemmas, glosses = center_transformer_vectors(transformer_vectors, mean).swapaxes(0, 1)
        transformer = {"mean": mean, "lemmas": lemmas, "glosses": glosses}
    return SearchIndex(
        inventory, fields.headwords, definitions, fields.encoder, postings, priors, fields.bags["gloss"], transformer
    )


def save_search_index(path: Path, index: SearchIndex, **metadata: Any) -> None:
    vectorizer = index.encoder.vectorizer
    state = vars(index) | {
        "inventory": index.inventory.get_state(),
        "encoder": {
            "tfidf": vectorizer.tfidf.get_state(),
            "embeddings": vectorizer.embeddings,
            "characters": vectorizer.characters,
            "term_topics": index.encoder.term_topics,
            "synonyms": index.encoder.synonyms,
            "part_of_speech_odds": index.encoder.part_of_speech_odds,
        },
    }
    write_arrays(path, flatten_state(state), **metadata)


def load_search_index(path: Path) -> tuple[SearchIndex, dict[str, Any]]:
    """Return the index and its metadata. Raises GogiError if the file is damaged."""
    arrays, metadata = read_arrays(path)
    try:
        state = {"transformer": {}} | unflatten_state(arrays)
        inventory, parts = SenseInventory.from_state(state["inventory"]), state["encoder"]
        tfidf = TfIdf.from_state(**parts["tfidf"])
        vectorizer = TermVectorizer(create_analyzer(inventory), tfidf, parts["embeddings"], parts["characters"])
        encoder = ViewEncoder(vectorizer, parts["term_topics"], parts["synonyms"], parts["part_of_speech_odds"])
        return SearchIndex(**state | {"inventory": inventory, "encoder": encoder}), metadata
    except (LookupError, TypeError, ValueError) as error:
        raise GogiError(f"this file is damaged ({error!r}). Delete it and run again.", path) from None
