"""Split the corpus into shards: the user's file, or else the language's default corpus."""

from pathlib import Path

from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.text.shards import shard_file, shard_lines


def main(
    language: str,
    shards: Output[list[Path]],
    senses: Input[Path | None] = None,
    corpus: Path | None = None,
    nltk_data: Path | None = None,
) -> None:
    if corpus:
        shard_file(corpus, shards, language)
        return
    from gogi.text.default_corpus import read_default_corpus, read_definition_corpus  # slow to import

    if senses:
        shard_lines(read_definition_corpus(senses), shards)
    else:
        shard_lines(read_default_corpus(language, nltk_data), shards)


if __name__ == "__main__":
    run_stage(main)
