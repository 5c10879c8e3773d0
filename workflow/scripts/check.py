"""Print the counts of senses, triples, vocabulary and unread lines, and any warnings about the graph."""

import sys
from pathlib import Path

from gogi.config.model import CleaningConfig, DictionaryConfig
from gogi.pipeline.arguments import Input
from gogi.pipeline.stage import run_stage
from gogi.report.overview import format_check_message


def main(settings: Input[Path], dictionary: DictionaryConfig, cleaning: CleaningConfig) -> None:
    print(format_check_message(settings, dictionary, cleaning), file=sys.stderr)


if __name__ == "__main__":
    run_stage(main)
