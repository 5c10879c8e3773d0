"""Joins the selected setting's trained `wsd` model with the complete dictionary, into a model directory."""

from pathlib import Path
from typing import Any

from gogi.dictionary.inventory import read_inventory
from gogi.embeddings.word_vectors import read_vectors
from gogi.inference.wsd_directory import TransformerRecord, write_wsd_directory
from gogi.io.formats import read_arrays
from gogi.io.state import unflatten_state
from gogi.models.features.term_vectorizer import build_vectorizer
from gogi.models.wsd.profiles import analyze_senses, build_sense_profiles
from gogi.models.wsd.storage import get_dictionary_state
from gogi.tasks.wsd.files import read_definitions
from gogi.text.morphology import create_analyzer
from gogi.text.tfidf import TfIdf


def complete_wsd_directory(
    weights: Path,
    inventory_path: Path,
    cleaned_senses: Path,
    vectors: Path,
    labels: dict[str, Any],
    transformer: TransformerRecord | None,
    directory: Path,
) -> None:
    """`cleaned_senses` has all examples, including those that were held out for testing."""
    state, inventory = unflatten_state(read_arrays(weights)[0]), read_inventory(inventory_path)
    analyzer = create_analyzer(inventory)
    vectorizer = build_vectorizer(analyzer, TfIdf.from_state(**state["tfidf"]), read_vectors(vectors))
    texts = analyze_senses(read_definitions(cleaned_senses), inventory, analyzer)
    state |= get_dictionary_state(inventory, vectorizer, build_sense_profiles(texts, inventory, vectorizer))
    write_wsd_directory(directory, state, labels, transformer)
