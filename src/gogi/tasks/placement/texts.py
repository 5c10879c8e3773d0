"""Tokenizes the senses that the task can place or propose as a parent."""

from collections.abc import Iterable
from pathlib import Path

from gogi.config.model import TokenizerConfig
from gogi.dictionary.model import Edges, Sense
from gogi.dictionary.tables import read_edges, read_senses
from gogi.io.formats import read_columns
from gogi.tasks.placement.masking import has_nested_senses, mask_layout
from gogi.text.definitions import build_sense_texts
from gogi.text.token_tables import write_texts


def select_candidates(senses: Iterable[Sense], edges: Edges, linked_only: bool) -> list[Sense]:
    """Return the `senses` that are in one of `edges` and, unless `linked_only`, all others that have a headword."""
    linked_ids = {sense_id for edge in edges for sense_id in edge[:2]}
    return [sense for sense in senses if sense.sense_id in linked_ids or (sense.headword and not linked_only)]


def tokenize_candidates(
    senses_path: Path,
    cleaned_path: Path,
    edges_path: Path,
    tokenizer: TokenizerConfig,
    linked_only: bool,
    texts_path: Path,
    queries_path: Path,
) -> None:
    """Write the cleaned candidates to `texts_path`. With nested senses, `queries_path` gets each child, masked."""
    edges = read_edges(edges_path)
    senses = select_candidates(read_senses(senses_path), edges, linked_only)
    definitions = dict(zip(*read_columns(cleaned_path, "sense_id", "definition"), strict=True))
    candidates = [
        sense._replace(definition=definitions[sense.sense_id]) for sense in senses if sense.sense_id in definitions
    ]
    write_texts(texts_path, build_sense_texts(candidates, tokenizer, True))
    masked_ids = {edge.child for edge in edges} if has_nested_senses(senses, edges) else set()
    queries = (mask_layout(sense) for sense in candidates if sense.sense_id in masked_ids)
    write_texts(queries_path, build_sense_texts(queries, tokenizer, True))
