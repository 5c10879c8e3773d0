"""Tokenizes corpus shards, and counts their words."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from gogi import progress
from gogi.config.model import TokenizerConfig
from gogi.errors import GogiError
from gogi.io.atomic import atomic_write
from gogi.io.formats import read_columns, write_table
from gogi.io.text_files import normalize_characters
from gogi.text.tokenizers import tokenize_texts

logger = logging.getLogger(__name__)


def write_tokens(texts: Iterable[str], tokenizer: TokenizerConfig, tokens_path: Path, words_path: Path) -> None:
    """Tokenize `texts` with `tokenizer`. Write the token lines to `tokens_path`, and word counts to `words_path`."""
    counts, token_count = Counter[str](), 0
    with atomic_write(tokens_path) as temporary_path, temporary_path.open("w", encoding="utf-8", newline="\n") as file:
        for text in texts:
            lines = "".join(
                f"{line}\n" for line in tokenize_texts(normalize_characters(text).split("\n"), tokenizer) if line
            )
            file.write(lines)
            counts.update(text_tokens := lines.split())
            token_count += len(text_tokens)
            progress.update("writing tokens", token_count)
    write_table(words_path, {"word": list(counts), "count": list(counts.values())})


def merge_word_counts(shard_paths: Sequence[Path], words_path: Path) -> None:
    """Sum the word counts in `shard_paths`, and write them to `words_path` in descending order.

    The metadata key `tokens` lists each shard's token count.

    Raises:
        GogiError: the corpus has no words.
    """
    counts, shard_token_counts = Counter[str](), []
    for shard_path in shard_paths:
        shard_words, shard_counts = read_columns(shard_path, "word", "count")
        counts.update(dict(zip(shard_words, shard_counts, strict=True)))
        shard_token_counts.append(sum(shard_counts))
    if not counts:
        raise GogiError("the corpus has no words. Set `corpus.path` to plain text or a MediaWiki dump.")
    sorted_words = sorted(sorted(counts), key=counts.__getitem__, reverse=True)
    write_table(
        words_path, {"word": sorted_words, "count": [counts[word] for word in sorted_words]}, tokens=shard_token_counts
    )
    logger.info(f"{sum(shard_token_counts):,} tokens, {len(sorted_words):,} words")
