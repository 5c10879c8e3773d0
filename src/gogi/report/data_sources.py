"""Names the dictionary and the word vectors that a config selects. Several tasks read these."""

from collections.abc import Collection

import pandas as pd

from gogi.cache.downloads.urls import get_local_path
from gogi.config.model import Config


def get_dictionary_name(config: Config) -> str:
    """Return the display name of the dictionary in `config`."""
    if config.dictionary.format != "wordnet" and config.dictionary.path:
        return get_local_path(config.dictionary.path).name
    return "Japanese WordNet" if config.dictionary.language == "ja" else "WordNet 3.0"


def format_cleaning_question(config: Config) -> str:
    return f"Which cleaning helps on {get_dictionary_name(config)}?"


def get_vector_seeds(config: Config, vectors: Collection[str]) -> dict[str, str]:
    """Return the seed of each of `vectors` that is trained."""
    return {name: str(getattr(config.vectors, name).seed) for name in vectors if name not in config.vectors.pretrained}


def describe_word_vectors(config: Config, vectors: Collection[str]) -> str:
    """Return a sentence that names the corpus or the files behind `vectors`."""
    origins = []
    if _trains_word_vectors(config, vectors):
        origins.append(f"trained on {_get_corpus_name(config)}")
    for name, vector_file in config.vectors.pretrained.items():
        if name in vectors:
            origins.append(f"read from {get_local_path(vector_file.path).name}")
    return f"The word vectors were {' or '.join(origins)}."


def describe_model_inputs(config: Config, settings: pd.DataFrame, vectors: Collection[str], model_name: str) -> str:
    """Return sentences on the dictionary in the table `settings`, `vectors`, and the transformer of `model_name`."""
    first_row = settings.iloc[0]
    description = (
        f"The dictionary is {get_dictionary_name(config)}, with {first_row.senses:,} senses under setting "
        f"{first_row.setting}. {describe_word_vectors(config, vectors)}"
    )
    if config.transformer.name:
        state = "fine-tuned" if config.transformer.fine_tune else "frozen"
        description += f" The {model_name} also uses the {state} transformer {config.transformer.name}."
    return description


def list_dictionary_and_corpus_sources(config: Config, vectors: Collection[str]) -> list[str]:
    """Return the sources of the dictionary in `config`, and of the default corpus if `vectors` are trained on it."""
    is_japanese = config.dictionary.language == "ja"
    wordnets = ["wordnet", "japanese_wordnet"] if is_japanese else ["wordnet"]
    sources = [*wordnets] if config.dictionary.format == "wordnet" else [str(config.dictionary.format)]
    if _trains_word_vectors(config, vectors) and not (config.corpus.path or config.uses_definition_corpus):
        sources += [*wordnets, "jeita"] if is_japanese else wordnets
    return sources


def _trains_word_vectors(config: Config, vectors: Collection[str]) -> bool:
    return any(name not in config.vectors.pretrained for name in vectors)


def _get_corpus_name(config: Config) -> str:
    if config.corpus.path:
        return get_local_path(config.corpus.path).name
    if config.uses_definition_corpus:
        return "the dictionary's own text"
    return "the JEITA corpus and Japanese WordNet" if config.dictionary.language == "ja" else "the text of WordNet 3.0"
