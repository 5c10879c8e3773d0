"""The five cosines of Kanada, Kobayashi and Hayashi, section 4, and the vectors that each compares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from gogi.arrays import FloatArray, normalize_rows
from gogi.embeddings.sense_vectors import SenseVectors
from gogi.embeddings.word_vectors import WordVectors
from gogi.tasks.similarity.pairs import Pair, PairSide

MEASURES = ("word", "LexemeSum", "LexemeMax", "SynsetSum", "SynsetMax")


@dataclass(frozen=True)
class MeasureVectors:
    """The two vectors that each measure compares, with NaN where a vector is missing."""

    vectors: FloatArray  # (pairs, measures, 2 sides, dimensions), of unit length

    @property
    def cosines(self) -> npt.NDArray[np.float64]:
        products: npt.NDArray[np.float64] = self.vectors.prod(axis=2).sum(axis=2, dtype=np.float64)
        return products


def compute_measures(pairs: Sequence[Pair], words: WordVectors, senses: SenseVectors) -> MeasureVectors:
    """Return the vectors of all MEASURES for `pairs`, from the word vectors `words` and sense vectors `senses`."""
    vectors = np.full((len(pairs), len(MEASURES), 2, words.matrix.shape[1]), np.nan, np.float32)
    for row, pair in enumerate(pairs):
        sides = pair.first, pair.second
        for column, side in enumerate(sides):
            if (vector := get_word_vector(side, words)) is not None:
                vectors[row, 0, column] = vector
        vectors[row, 1:3] = _compute_sum_and_max_vectors(
            *(senses.lexemes[list_lexeme_indices(side, senses)] for side in sides)
        )
        vectors[row, 3:5] = _compute_sum_and_max_vectors(*(get_synset_vectors(side, senses) for side in sides))
    return MeasureVectors(normalize_rows(vectors))


def compute_synset_measures(pairs: Sequence[Pair], synsets: WordVectors) -> MeasureVectors:
    """Return the vectors of only SynsetSum and SynsetMax for `pairs`. `synsets` is keyed by sense id."""

    def get_sense_vectors(side: PairSide) -> FloatArray:
        return synsets.matrix[[synsets.index_by_word[sense] for sense in side.senses if sense in synsets.index_by_word]]

    return MeasureVectors(
        normalize_rows(
            np.stack(
                [
                    _compute_sum_and_max_vectors(get_sense_vectors(pair.first), get_sense_vectors(pair.second))
                    for pair in pairs
                ]
            )
        )
    )


def get_word_vector(side: PairSide, words: WordVectors) -> FloatArray | None:
    """Return the vector of the first form of `side` that is in `words`, or None."""
    form = words.find_known_form(side.forms)
    return None if form is None else words.get_vector(form)


def list_lexeme_indices(side: PairSide, senses: SenseVectors) -> list[int]:
    """Return the indices in `senses` of the lexemes of the first form of `side` that has any."""
    for form in side.forms:
        rows, id_suffix = senses.lexeme_indices_by_word.get(form, []), side.senses[0] if side.given else side.pos
        if rows := [row for row in rows if senses.sense_ids[row].endswith(id_suffix)]:
            return rows
    return []


def list_synset_ids(side: PairSide, senses: SenseVectors) -> list[str]:
    """Return the ids of the synsets of `side` that have a vector in `senses`."""
    ids = side.senses if side.given else [senses.sense_ids[row] for row in list_lexeme_indices(side, senses)]
    return [sense_id for sense_id in ids if sense_id in senses.synsets.index_by_word]


def get_synset_vectors(side: PairSide, senses: SenseVectors) -> FloatArray:
    """Return (synsets, dimensions): the vectors of `list_synset_ids(side, senses)`."""
    return senses.synsets.matrix[[senses.synsets.index_by_word[sense_id] for sense_id in list_synset_ids(side, senses)]]


def find_closest_rows(first: FloatArray, second: FloatArray) -> tuple[int, int]:
    """Return the indices of the rows of `first` and `second` with the highest cosine.

    Swapping the arguments selects the same rows, even in a tie.
    """
    if first.tobytes() > second.tobytes():
        return find_closest_rows(second, first)[::-1]
    return divmod(int((normalize_rows(first) @ normalize_rows(second).T).argmax()), len(second))


def _compute_sum_and_max_vectors(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return (2 measures, 2 sides, dimensions): the sums of `first` and `second`, and their closest rows."""
    if not (len(first) and len(second)):
        return np.full((2, 2, first.shape[1]), np.nan, np.float32)
    first_row, second_row = find_closest_rows(first, second)
    return np.array([[first.sum(axis=0), second.sum(axis=0)], [first[first_row], second[second_row]]])
