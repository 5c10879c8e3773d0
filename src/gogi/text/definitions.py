"""Tokenizes a setting's definitions."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from gogi import progress
from gogi.config.model import TokenizerConfig
from gogi.dictionary.model import Sense
from gogi.dictionary.tables import read_edges, read_senses
from gogi.io.formats import read_columns, write_table
from gogi.text.token_tables import SenseText, write_texts
from gogi.text.tokenizers import load_tokenizer, tokenize_texts


def build_sense_texts(
    senses: Iterable[Sense], tokenizer: TokenizerConfig, include_headwords: bool
) -> Iterator[SenseText]:
    """Yield the text of each of `senses`, tokenized with `tokenizer`.

    With `include_headwords`, a text starts with its sense's spellings and reading.
    """
    tokenize = load_tokenizer(tokenizer)
    for sense in senses:
        words = list(dict.fromkeys(filter(None, [*sense.spellings, sense.reading]))) if include_headwords else []
        lemmas = [" ".join(tokenize(word)) for word in words]
        separators = ["、"] * (len(words) - 1) + ["："]
        prefix_tokens = [f"{lemma} {separator}" for lemma, separator in zip(lemmas, separators, strict=False)]
        tokens = " ".join([*prefix_tokens, *tokenize(sense.definition)])
        yield SenseText(sense.sense_id, tokens, lemmas, ", ".join(words), sense.definition, sense.headword)


def read_cleaned_senses(parsed_path: Path, cleaned_path: Path, sense_ids: Container[str] | None = None) -> list[Sense]:
    """Return the senses of `parsed_path` that remain in `cleaned_path`, with their cleaned definitions.

    If `sense_ids` is given, only those senses are returned.
    """
    definitions = dict(zip(*read_columns(cleaned_path, "sense_id", "definition"), strict=True))
    retained_senses = (sense for sense in read_senses(parsed_path, sense_ids) if sense.sense_id in definitions)
    return [sense._replace(definition=definitions[sense.sense_id]) for sense in retained_senses]


def tokenize_definitions(
    parsed_path: Path,
    cleaned_path: Path,
    edges_path: Path,
    tokenizer: TokenizerConfig,
    include_headwords: bool,
    tokens_path: Path,
    vocabulary_path: Path,
) -> None:
    """Write the texts of the graph's senses to `tokens_path`, and all word counts to `vocabulary_path`.

    The senses are those of `read_cleaned_senses(parsed_path, cleaned_path)`, and the graph is in `edges_path`.
    `tokenizer` and `include_headwords` are as in `build_sense_texts`. Training reads only `tokens_path`, so an
    edit that changes only senses outside the graph causes no retraining.
    """
    graph_sense_ids = {sense_id for edge in read_edges(edges_path) for sense_id in edge[:2]}
    graph_senses = read_cleaned_senses(parsed_path, cleaned_path, graph_sense_ids)
    write_texts(tokens_path, build_sense_texts(graph_senses, tokenizer, include_headwords))
    counts = Counter[str]()
    definitions = read_columns(cleaned_path, "definition")[0]
    for completed, line in enumerate(tokenize_texts(definitions, tokenizer), 1):
        counts.update(line.split())
        progress.update("tokenizing definitions", completed, len(definitions))
    write_table(vocabulary_path, {"word": list(counts), "count": list(counts.values())})
