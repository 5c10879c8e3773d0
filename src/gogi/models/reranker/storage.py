"""A reranker that is fitted to a whole dictionary, and its file."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from gogi.errors import GogiError
from gogi.io.formats import NamedArrays, read_arrays, write_arrays
from gogi.io.state import flatten_state, unflatten_state
from gogi.models.features.edges import EdgeSet
from gogi.models.reranker.candidate_features import CandidateFeaturizer
from gogi.models.reranker.scorer import CandidateScorer
from gogi.models.reranker.sense_index import SenseIndex
from gogi.models.scoring.network import Network


@dataclass(frozen=True)
class Reranker:
    index: SenseIndex
    edges: EdgeSet
    scorers: dict[str, CandidateScorer]  # by what a query has: `headword`, or only a `definition`
    transformer: dict[str, Any] | None  # its name, revision and digest
    transformer_weights: NamedArrays  # empty unless it was fine-tuned

    @cached_property
    def featurizer(self) -> CandidateFeaturizer:
        return CandidateFeaturizer(self.index, self.edges)


def save_reranker(path: Path, reranker: Reranker) -> None:
    state = {
        "index": reranker.index.get_state(),
        "edges": {"children": reranker.edges.children, "parents": reranker.edges.parents},
        "scorers": {
            name: scorer._asdict() | {"network": scorer.network._asdict()} for name, scorer in reranker.scorers.items()
        },
        "transformer_weights": reranker.transformer_weights,
    }
    write_arrays(path, flatten_state(state), transformer=reranker.transformer)


def load_reranker(path: Path) -> Reranker:
    """Raises GogiError if the file is damaged."""
    arrays, metadata = read_arrays(path)
    try:
        state = unflatten_state(arrays)
        index = SenseIndex.from_state(state["index"])
        scorers = {
            name: CandidateScorer(Network(**weights["network"]), weights["calibration_weights"])
            for name, weights in state["scorers"].items()
        }
        edges = EdgeSet(**state["edges"], sense_count=index.sense_count)
        return Reranker(index, edges, scorers, metadata["transformer"], state.get("transformer_weights", {}))
    except (LookupError, TypeError, ValueError) as error:
        raise GogiError(f"this file is damaged ({error!r}). Copy the model directory again.", path) from None
