"""Rejects pretrained vectors that cover no word, before any training starts."""

from collections.abc import Iterable
from pathlib import Path

from gogi.config.model import TokenizerConfig
from gogi.dictionary.lexicon import read_lexicon
from gogi.errors import GogiError
from gogi.io.formats import read_columns
from gogi.text.forms import list_case_variants
from gogi.text.tokenizers import load_tokenizer


def check_definition_coverage(words: list[str], source: str, senses_path: Path, tokenizer: TokenizerConfig) -> None:
    """Raise GogiError, naming `source`, unless a token of the definitions in `senses_path` is in `words`.

    Reads the uncleaned definitions, so that a change of settings does not rerun this check and every job after it.
    """
    tokenize = load_tokenizer(tokenizer)
    tokens = (token for definition in read_columns(senses_path, "definition")[0] for token in tokenize(definition))
    _check_overlap(words, (form for token in tokens for form in (token, token.lower())), source, "the definitions")


def check_lexicon_coverage(words: list[str], source: str, lexicon_path: Path) -> None:
    """Raise GogiError, naming `source`, unless a lemma of the lexicon in `lexicon_path` is in `words`."""
    forms = (
        form for lemmas in read_lexicon(lexicon_path).lemmas for lemma in lemmas for form in list_case_variants(lemma)
    )
    _check_overlap(words, forms, source, f"the lexicon `{lexicon_path.stem}`")


def _check_overlap(words: list[str], required_words: Iterable[str], source: str, description: str) -> None:
    vocabulary = set(words)
    # Digits and punctuation do not count: vectors of any language have them.
    if not any(word in vocabulary and any(map(str.isalpha, word)) for word in required_words):
        raise GogiError(
            f"these vectors cover no word of {description}; their first words are {', '.join(map(repr, words[:5]))}. "
            "Use vectors of the same language and tokenization.",
            source,
        )
