"""Reads WordNet, in Japanese or English, as a dictionary: a synset is a sense, and a hypernym is its parent."""

from pathlib import Path

from gogi.cache.downloads.nltk_data import get_nltk_directory
from gogi.config.model import DictionaryConfig
from gogi.dictionary import notation
from gogi.dictionary.builder import format_definition
from gogi.dictionary.model import Conventions, Dictionary, Edge, Sense, SenseSource
from gogi.dictionary.plain_text import format_source_text
from gogi.dictionary.readers.wordnet_files import (
    PARTS_OF_SPEECH,
    Gloss,
    read_glossed_synsets,
    read_lexfiles,
)
from gogi.errors import GogiError
from gogi.io.text_files import normalize_characters

HYPERNYM = "@"


def read_wordnet(path: Path | None, options: DictionaryConfig) -> Dictionary:
    """Return every synset in `options.language`, and the edges among those with a lemma in `options.graph`.

    `path` is an NLTK data directory, or None for gogi's copy. `options.graph` lists parts of speech or
    lexicographer files; an empty list selects all of them.

    Raises:
        GogiError: `options.graph` has an unknown name, or a WordNet file is missing or malformed.
    """
    nltk_directory, language, graph = get_nltk_directory(path), options.language, options.graph
    valid_names = [*PARTS_OF_SPEECH, *read_lexfiles(nltk_directory).values()]
    if unknown_names := [name for name in graph if name not in valid_names]:
        raise GogiError(f"WordNet has no {unknown_names[0]!r}. In `dictionary.graph`, use: {', '.join(valid_names)}.")
    conventions = Conventions(language)
    senses, parents_by_id = [], {}
    for synset, gloss in read_glossed_synsets(nltk_directory, language):
        definition = format_gloss(gloss, language)
        try:
            notation.check_limits(definition)
        except GogiError as error:
            raise GogiError(f"synset {synset.synset_id}: {error}", nltk_directory) from None
        lemmas = tuple(dict.fromkeys(map(normalize_characters, gloss.lemmas)))
        source = SenseSource(format_source_text(language, gloss.definitions, gloss.examples))
        senses.append(Sense(synset.synset_id, "".join(lemmas[:1]), "", lemmas, definition, conventions, source))
        if lemmas and (not graph or synset.lexfile in graph or synset.lexfile.partition(".")[0] in graph):
            parents_by_id[synset.synset_id] = [target for symbol, target in synset.pointers if symbol == HYPERNYM]
    edges = []
    for child_id, parent_ids in parents_by_id.items():
        for parent_id in parent_ids:
            if parent_id in parents_by_id:
                edges.append(Edge(child_id, parent_id))
    return Dictionary(senses, list(dict.fromkeys(edges)))


def format_gloss(gloss: Gloss, language: str) -> str:
    """Return the definitions and examples of `gloss` in the notation, punctuated for `language`."""
    return normalize_characters(format_definition(language, gloss.definitions, gloss.examples))
