"""What `TrainedModel` requires of each kind of model."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from gogi.arrays import FloatArray
from gogi.text.token_tables import SenseText


class Parent(NamedTuple):
    score: float  # the probability that this is the parent
    sense_id: str
    headword: str  # from the reranker, all its lemmas, most frequent first
    definition: str


class Predictor(Protocol):
    @property
    def relations(self) -> list[str]: ...

    def encode_texts(self, texts: Sequence[SenseText]) -> FloatArray:
        """Return (texts, dimensions) vectors. `texts` may be empty."""

    def rank_parents(self, texts: Sequence[SenseText], count: int, relation: str) -> list[list[Parent]]:
        """Return up to `count` parents of each of `texts`, most probable first."""
