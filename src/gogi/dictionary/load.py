"""Reads a dictionary with the registered reader of its format."""

from contextlib import nullcontext
from dataclasses import replace

from gogi.cache.downloads.urls import get_local_path
from gogi.config.model import DictionaryConfig
from gogi.config.registry import READERS, import_target
from gogi.dictionary.model import Dictionary
from gogi.dictionary.readers.other_formats import check_other_format
from gogi.dictionary.sampling import sample_headwords
from gogi.errors import GogiError
from gogi.io.pipes import spool_input


def read_dictionary(config: DictionaryConfig) -> Dictionary:
    """Return the whole dictionary that `config` describes. `select_sample` applies `config.headwords`.

    The reader is imported dynamically, so that no reader's code is part of another reader's cache key.

    Raises:
        GogiError: `config.path` is required but not set, or the input is malformed.
    """
    path = get_local_path(config.path) if config.path else None
    if path is None and config.format != "wordnet":  # WordNet is the only dictionary that gogi downloads by default
        raise GogiError(f"the {config.format} format requires a path. Set `dictionary.path`.")
    reader = import_target(READERS[config.format].target)
    with spool_input(path) if path else nullcontext() as file:
        try:
            dictionary: Dictionary = reader(file, config)
        except GogiError:
            if file and file.is_file():
                check_other_format(file, config.format)
            raise
    return dictionary


def select_sample(dictionary: Dictionary, config: DictionaryConfig) -> Dictionary:
    """Return the sample of `config.headwords` from `dictionary`, which `config` describes, or else all of it.

    The sampled senses do not depend on `config.graph`, because tasks that ignore that key share them.
    """
    if not config.headwords:
        return dictionary
    if not (config.format == "wordnet" and config.graph):
        return sample_headwords(dictionary, config.headwords)
    sample = sample_headwords(read_dictionary(config.model_copy(update={"graph": []})), config.headwords)
    graph_edges = set(dictionary.edges)
    return replace(sample, edges=[edge for edge in sample.edges if edge in graph_edges])
