"""Reads pretrained word vectors."""

from pathlib import Path

from gogi.cache.downloads.nltk_data import get_nltk_directory
from gogi.cache.downloads.sources import fetch_package, get_source
from gogi.cache.downloads.urls import get_local_path
from gogi.config.model import VectorSet
from gogi.embeddings.files.load import read_vector_file, validate_vectors
from gogi.embeddings.files.word2vec import read_word2vec_text
from gogi.embeddings.word_vectors import WordVectors
from gogi.errors import GogiError


def read_pretrained(config: VectorSet, nltk_data: Path | None) -> WordVectors:
    """Return the vectors that `config` specifies: a user's file, spaCy's, or the word2vec sample in `nltk_data`.

    Raises GogiError if they are missing or invalid.
    """
    if config.path:
        return read_vector_file(get_local_path(config.path), config.format, config.words)
    if config.name == "spacy":
        archive = get_source("spacy")
        return _read_spacy_vectors(fetch_package(archive) / archive.directories[0])
    path = get_nltk_directory(nltk_data) / "models" / "word2vec_sample" / "pruned.word2vec.txt"
    if not path.is_file():
        raise GogiError("this file is missing. Run `python -m nltk.downloader -d DIRECTORY word2vec_sample`.", path)
    return read_word2vec_text(path)


def _read_spacy_vectors(directory: Path) -> WordVectors:
    try:
        from spacy.vocab import Vocab
    except ImportError:
        raise GogiError("the `spacy` vectors need spaCy. Install it: pip install spacy") from None
    vocabulary = Vocab().from_disk(directory, exclude=["lookups"])
    row_by_word = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    words = sorted((word for word in row_by_word if word.split() == [word]), key=lambda word: (row_by_word[word], word))
    return validate_vectors(
        WordVectors(words, vocabulary.vectors.data[[row_by_word[word] for word in words]]), directory
    )
