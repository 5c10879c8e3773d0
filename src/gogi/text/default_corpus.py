"""The corpus that is used when `corpus.path` is not set."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

from gogi.cache.downloads.nltk_data import find_corpus, get_nltk_directory, read_data_lines
from gogi.dictionary.examples import compute_example_key, find_examples, remove_examples, select_held_out_key
from gogi.dictionary.readers.wordnet_files import Gloss, parse_english_gloss, read_japanese_glosses, read_synsets
from gogi.dictionary.tables import read_senses
from gogi.io.text_files import normalize_characters


def read_default_corpus(language: str, nltk_data: Path | None) -> Iterator[str]:
    """Return the lines of the default corpus for `language`: WordNet's glosses, after JEITA for Japanese.

    `nltk_data` is an NLTK data directory, or None for gogi's copy.
    """
    nltk_directory = get_nltk_directory(nltk_data)
    if language == "en":
        return _iterate_gloss_lines(map(parse_english_gloss, read_synsets(nltk_directory)))
    return chain(
        _read_jeita_sentences(nltk_directory), _iterate_gloss_lines(read_japanese_glosses(nltk_directory).values())
    )


def read_definition_corpus(senses_path: Path) -> Iterator[str]:
    """Return the lines of the default corpus for any other language: the dictionary's own text."""
    glosses = []
    for sense in read_senses(senses_path):
        language, text = sense.conventions.language, sense.definition
        prose = " ".join([*sense.spellings, remove_examples(text, language)])
        glosses.append(Gloss([], [prose], [(example.text, "") for example in find_examples(text, language)]))
    return _iterate_gloss_lines(glosses)


def _iterate_gloss_lines(glosses: Iterable[Gloss]) -> Iterator[str]:
    glosses = list(glosses)
    held_out_keys = {
        select_held_out_key(compute_example_key(normalize_characters(text)) for text, _ in gloss.examples)
        for gloss in glosses
    }
    for gloss in glosses:
        yield from gloss.definitions
        # The `wsd` task tests on one example of each sense, so no word vectors may be trained on it.
        examples = [normalize_characters(text) for text, _ in gloss.examples]
        yield from (text for text in examples if compute_example_key(text) not in held_out_keys)


def _read_jeita_sentences(nltk_directory: Path) -> Iterator[str]:
    """Yield JEITA's sentences detokenized, so that one tokenizer splits both the corpus and the definitions."""
    for file in sorted(find_corpus(nltk_directory, "jeita").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".chasen"):
            for is_end, lines in groupby((line for _, line in read_data_lines(file)), "EOS".__eq__):
                if not is_end:
                    words = (line.partition("\t")[0] for line in lines)
                    yield "".join(f" {word} " if word.isascii() and word.isalpha() else word for word in words)
