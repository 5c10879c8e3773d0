"""Converts the `wsd` model to a state and back. The trained part is separate from what the dictionary determines."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

from gogi.dictionary.inventory import SenseInventory
from gogi.io.state import State
from gogi.models.features.term_vectorizer import TermVectorizer
from gogi.models.scoring.network import Network
from gogi.models.wsd.model import Featurizer, WsdModel
from gogi.models.wsd.profiles import CorpusProfiles, SenseProfiles
from gogi.models.wsd.scorer import PairScorer
from gogi.text.morphology import create_analyzer
from gogi.text.tfidf import TfIdf

if TYPE_CHECKING:
    from gogi.models.wsd.transformer_features import SpanFunction


def get_trained_state(model: WsdModel) -> State:
    featurizer = model.featurizer
    return {
        "tfidf": featurizer.vectorizer.tfidf.get_state(),
        "feature_names": model.scorer.feature_names,
        "network": model.scorer.network._asdict(),
        "corpus": _list_fields(featurizer.corpus),
        "transformer": featurizer.transformer.get_state() if featurizer.transformer else {},
    }


def get_dictionary_state(inventory: SenseInventory, vectorizer: TermVectorizer, profiles: SenseProfiles) -> State:
    return {
        "inventory": inventory.get_state(),
        "embeddings": vectorizer.embeddings,
        "characters": vectorizer.characters,
        "profiles": _list_fields(profiles),
    }


def restore_model(state: State, encode_spans: "SpanFunction") -> WsdModel:
    """`state` has both parts. `encode_spans` is called only if the model has a transformer."""
    inventory, transformer = SenseInventory.from_state(state["inventory"]), None
    analyzer = create_analyzer(inventory)
    if "transformer" in state:
        from gogi.models.wsd.transformer_features import TransformerFeatures

        transformer = TransformerFeatures(encode_spans, inventory, analyzer)
        transformer.load_state(state["transformer"])
    tfidf = TfIdf.from_state(**state["tfidf"])
    vectorizer = TermVectorizer(analyzer, tfidf, state["embeddings"], state["characters"])
    profiles, corpus = SenseProfiles(**state["profiles"]), CorpusProfiles(**state["corpus"])
    scorer = PairScorer(state["feature_names"], Network(**state["network"]))
    return WsdModel(Featurizer(inventory, vectorizer, profiles, corpus, transformer), scorer)


def _list_fields(record: Any) -> State:
    return {field.name: getattr(record, field.name) for field in fields(record)}
