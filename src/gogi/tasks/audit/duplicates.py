"""Finds senses whose glosses are identical, or nearly so."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import eye_array, hstack

from gogi import progress
from gogi.arrays import Matrix
from gogi.models.scoring.kernels import build_inverted_index, compute_row_products, search_top_k
from gogi.models.search.index import SearchIndex
from gogi.models.search.sense_similarity import compare_glosses
from gogi.models.search.views import split_definition
from gogi.text.tfidf import normalize_matrix_rows

MIN_SCORE = 0.62
_MAX_NEAR_SCORE = 0.99
# The weight of the glosses' distance: with a common spelling, and without one or between a sense and its parent.
_DISTANCE_WEIGHTS = 0.6, 2
_CANDIDATE_COUNT, _SENSES_PER_CHUNK = 12, 8192


class Duplicate(NamedTuple):
    score: float  # 1 for identical glosses
    sense: int
    original: int  # it is earlier in the dictionary


def find_duplicates(index: SearchIndex) -> list[Duplicate]:
    """Return each sense that resembles an earlier one, with the most similar of those."""
    spellings = normalize_matrix_rows(index.inventory.build_spelling_matrix())
    best = {duplicate.sense: duplicate for duplicate in sorted(_iterate_near_duplicates(index, spellings))}
    best |= {duplicate.sense: duplicate for duplicate in _iterate_exact_duplicates(index)}
    return sorted(best.values(), key=lambda duplicate: (-duplicate.score, duplicate.sense))


def _iterate_exact_duplicates(index: SearchIndex) -> Iterator[Duplicate]:
    """Case, spaces, punctuation, labels and examples are ignored. A sense with a common spelling is preferred."""
    inventory, first_by_key = index.inventory, dict[tuple[str, str | None], int]()
    for sense, definition in enumerate(index.definitions):
        gloss = unicodedata.normalize("NFKC", split_definition(definition, inventory.conventions.language)[0])
        if key := "".join(
            character for character in gloss.casefold() if unicodedata.category(character)[0] not in "PZ"
        ):
            originals = [first_by_key.setdefault((key, word), sense) for word in inventory.list_spellings(sense)]
            if (original := min(originals, default=sense)) != sense:
                yield Duplicate(1.0, sense, original)
            elif (original := first_by_key.setdefault((key, None), sense)) != sense:
                yield Duplicate(_MAX_NEAR_SCORE, sense, original)


def _iterate_near_duplicates(index: SearchIndex, spellings: Matrix) -> Iterator[Duplicate]:
    characters = index.encoder.compute_views(index.glosses, ["characters"])["characters"]
    profiles = hstack([index.glosses, characters * np.float32(0.5), spellings * np.float32(0.7)], format="csr")
    inverted_index, sense_count = build_inverted_index(profiles), profiles.shape[0]
    parts_of_speech, parents = index.inventory.parts_of_speech, index.inventory.parents
    links, identity = (parents + parents.T).tocsr(), eye_array(sense_count, dtype=np.float32, format="csr")
    for start in range(0, sense_count, _SENSES_PER_CHUNK):
        progress.update("comparing glosses", start, sense_count)
        senses = np.arange(start, min(start + _SENSES_PER_CHUNK, sense_count))
        candidates = search_top_k(profiles[senses], inverted_index, _CANDIDATE_COUNT)[0]
        candidates[candidates == senses[:, None]] = -1
        candidates[(parts_of_speech[candidates] & parts_of_speech[senses, None]) == 0] = -1
        has_common_spelling = compute_row_products(spellings[senses], spellings, candidates) > 0
        is_linked = compute_row_products(links[senses], identity, candidates) > 0
        weights = np.where(has_common_spelling & ~is_linked, *_DISTANCE_WEIGHTS)
        scores = _MAX_NEAR_SCORE * (1 - weights * (1 - compare_glosses(index, senses, candidates)))
        for row, column in zip(*np.nonzero((scores >= MIN_SCORE) & (candidates >= 0)), strict=True):
            pair = int(senses[row]), int(candidates[row, column])
            yield Duplicate(float(scores[row, column]), max(pair), min(pair))
