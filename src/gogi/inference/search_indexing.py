"""Writes a run's search index."""

from pathlib import Path

import numpy as np

from gogi.dictionary.inventory import read_inventory
from gogi.dictionary.tables import read_senses
from gogi.embeddings.transformer.cached_encoder import RunTransformer
from gogi.embeddings.word_vectors import read_vectors
from gogi.models.search.fields import build_sense_fields
from gogi.models.search.index import build_search_index, save_search_index


def write_search_index(
    senses_path: Path,
    inventory_path: Path,
    vectors_path: Path,
    transformer: RunTransformer | None,
    index_path: Path,
) -> None:
    """Index the unedited definitions."""
    senses, inventory, vectors = read_senses(senses_path), read_inventory(inventory_path), None
    definitions = [sense.definition for sense in senses]
    fields = build_sense_fields(definitions, inventory, read_vectors(vectors_path))
    if transformer:
        # These are the placement task's texts, so its vectors are reused. It also omits senses without a headword.
        has_headwords, texts = any(sense.headword for sense in senses), list[str]()
        for sense in senses:
            lemmas = ", ".join(dict.fromkeys(filter(None, [*sense.spellings, sense.reading])))
            texts += [lemmas, sense.definition if sense.headword or not has_headwords else ""]
        vectors = np.reshape(transformer.encode_texts(texts), (len(senses), 2, -1))
    index = build_search_index(fields, inventory, definitions, vectors)
    save_search_index(index_path, index, transformer=transformer and transformer.record)
