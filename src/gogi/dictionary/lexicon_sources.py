"""Builds a lexicon from WordNet or from a parsed dictionary."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from gogi.dictionary.lexicon import Lexicon, format_pointers
from gogi.dictionary.model import Dictionary
from gogi.dictionary.readers.wordnet import HYPERNYM, format_gloss
from gogi.dictionary.readers.wordnet_files import (
    read_exceptions,
    read_glossed_synsets,
    read_sense_keys,
)
from gogi.io.text_files import normalize_characters


def build_wordnet_lexicon(nltk_directory: Path, language: str) -> Lexicon:
    """Return the lexicon of the WordNet for `language` in `nltk_directory`."""
    sense_keys = read_sense_keys(nltk_directory) if language == "en" else {}
    rows = []
    for synset, gloss in read_glossed_synsets(nltk_directory, language):
        lemmas = _normalize_lemmas(map(normalize_characters, gloss.lemmas), language)
        entry_by_lemma = {entry.lemma: entry for entry in sense_keys.get(synset.synset_id, [])}
        lemma_entries = [entry_by_lemma.get(lemma.lower()) for lemma in lemmas]
        rows.append(
            (
                synset.synset_id,
                lemmas,
                [entry.sense_number if entry else 1 for entry in lemma_entries],
                synset.lexfile,
                format_gloss(gloss, language),
                [entry.tag_count if entry else 0 for entry in lemma_entries],
                " ".join(entry.key for entry in sense_keys.get(synset.synset_id, [])),
                format_pointers(synset.pointers),
            )
        )
    return Lexicon(
        language, read_exceptions(nltk_directory) if language == "en" else {}, *map(list, zip(*rows, strict=True))
    )


def build_dictionary_lexicon(dictionary: Dictionary) -> Lexicon:
    """Return the lexicon of `dictionary`. A sense's lemmas are its spellings and reading; edges become pointers."""
    language = dictionary.senses[0].conventions.language
    pointers: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for child, parent, *_ in dictionary.edges:
        pointers[child].append((HYPERNYM, parent))
        pointers[parent].append(("~", child))
    rows = []
    for sense in dictionary.senses:
        lemmas = _normalize_lemmas([*sense.spellings, sense.reading or sense.headword], language)
        formatted_pointers = format_pointers(pointers[sense.sense_id])
        rows.append(
            (sense.sense_id, lemmas, [1] * len(lemmas), "", sense.definition, [0] * len(lemmas), "", formatted_pointers)
        )
    return Lexicon(language, {}, *map(list, zip(*rows, strict=True)))


def _normalize_lemmas(lemmas: Iterable[str], language: str) -> list[str]:
    # Tokenizers split 呼吸する, so only the noun 呼吸 has a vector.
    stems = (re.sub("(?<=..)する$", "", lemma) if language == "ja" else lemma for lemma in lemmas)
    return list(dict.fromkeys(filter(None, stems)))
