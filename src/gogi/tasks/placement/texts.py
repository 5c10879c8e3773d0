"""Tokenizes the senses that the task can place or propose as a parent."""

from pathlib import Path

from gogi.config.model import TokenizerConfig
from gogi.dictionary.tables import read_edges
from gogi.text.definitions import build_sense_texts, read_cleaned_senses
from gogi.text.token_tables import write_texts


def tokenize_candidates(
    senses: Path, cleaned_senses: Path, edges: Path, tokenizer: TokenizerConfig, linked_only: bool, texts: Path
) -> None:
    """Write the senses that are in an edge and, unless `linked_only`, all others that have a headword."""
    linked_ids = {sense_id for edge in read_edges(edges) for sense_id in edge[:2]}
    candidates = [
        sense
        for sense in read_cleaned_senses(senses, cleaned_senses, linked_ids if linked_only else None)
        if sense.headword or sense.sense_id in linked_ids
    ]
    write_texts(texts, build_sense_texts(candidates, tokenizer, True))
