"""Read WordNet, in one language, as a lexicon."""

from pathlib import Path

from gogi.cache.downloads.nltk_data import get_nltk_directory
from gogi.dictionary.lexicon import write_lexicon
from gogi.dictionary.lexicon_sources import build_wordnet_lexicon
from gogi.pipeline.arguments import Output, Wildcard
from gogi.pipeline.stage import run_stage


def main(language: Wildcard[str], lexicon: Output[Path], nltk_data: Path | None = None) -> None:
    write_lexicon(lexicon, build_wordnet_lexicon(get_nltk_directory(nltk_data), language))


if __name__ == "__main__":
    run_stage(main)
