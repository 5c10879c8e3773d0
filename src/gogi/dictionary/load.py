"""Reads a dictionary with the registered reader of its format."""

import hashlib
from dataclasses import replace

from gogi.cache.downloads.urls import get_local_path
from gogi.config.model import DictionaryConfig
from gogi.config.registry import READERS, import_target
from gogi.dictionary.model import Dictionary
from gogi.errors import GogiError


def read_dictionary(config: DictionaryConfig) -> Dictionary:
    """Return the dictionary that `config` describes, with its edges sampled if `config.headwords` is set.

    The reader is imported dynamically, so that no reader's code is part of another reader's cache key.

    Raises:
        GogiError: `config.path` is required but not set, or the input is malformed.
    """
    path = get_local_path(config.path) if config.path else None
    if path is None and config.format != "wordnet":  # WordNet is the only dictionary that gogi downloads by default
        raise GogiError(f"the {config.format} format requires a path. Set `dictionary.path`.")
    reader = import_target(READERS[config.format].target)
    dictionary: Dictionary = reader(path, config)
    return sample_headwords(dictionary, config.headwords) if config.headwords else dictionary


def sample_headwords(dictionary: Dictionary, sample_size: int) -> Dictionary:
    """Return `dictionary` with all its senses, but only the edges of `sample_size` parent headwords.

    The sample is deterministic: headwords are ordered by their hash.
    """
    headword_by_id = {sense.sense_id: sense.headword for sense in dictionary.senses}
    candidates = {headword_by_id[edge.parent] for edge in dictionary.edges}
    sampled = set(sorted(candidates, key=lambda word: hashlib.sha256(word.encode()).digest())[:sample_size])
    return replace(dictionary, edges=[edge for edge in dictionary.edges if headword_by_id[edge.parent] in sampled])
