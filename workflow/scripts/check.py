"""Print the dictionary's counts, examples of what was unreadable, its recurring patterns, and any warnings."""

import sys
from pathlib import Path

from gogi.cleaning.patterns.table import read_patterns
from gogi.config.model import CleaningConfig, DictionaryConfig
from gogi.dictionary.unread import read_unread_items
from gogi.pipeline.arguments import Input
from gogi.pipeline.stage import run_stage
from gogi.report.overview import format_check_message
from gogi.report.patterns import format_patterns
from gogi.report.unread import format_unread_items


def main(
    settings: Input[Path],
    unread: Input[Path],
    patterns: Input[Path],
    dictionary: DictionaryConfig,
    cleaning: CleaningConfig,
) -> None:
    details = [
        format_unread_items(read_unread_items(unread), unread),
        format_patterns(read_patterns(patterns), patterns),
    ]
    print(format_check_message(settings, dictionary, cleaning, details), file=sys.stderr)


if __name__ == "__main__":
    run_stage(main)
