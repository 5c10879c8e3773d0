"""Statistics of each setting's cleaned dictionary. They require no training, and the target `check` prints them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from gogi.cache.fingerprint import compute_digest
from gogi.config.model import CleaningConfig, DictionaryConfig
from gogi.io.formats import read_columns, read_metadata, read_table
from gogi.report.hierarchy.published import find_comparable_rows
from gogi.report.terminal import format_table


@dataclass(frozen=True)
class SettingFiles:
    """The files in results/cleaned/ of the setting `name`."""

    name: str
    senses: Path
    edits: Path
    tokens: Path
    vocabulary: Path


def build_settings_table(settings: Sequence[SettingFiles]) -> pd.DataFrame:
    """Return the table `settings`, with a row of counts for each of `settings`.

    `same_text_as` names the first setting whose graph has the same tokens, and whose trainings are therefore reused.
    """
    settings_by_digest: dict[str, str] = {}
    rows = []
    for files in settings:
        first_setting = settings_by_digest.setdefault(compute_digest(files.tokens), files.name)
        rows.append(
            {
                "setting": files.name,
                **read_metadata(files.edits),
                "vocabulary": len(read_columns(files.vocabulary, "count")[0]),
                "same_text_as": "" if first_setting == files.name else first_setting,
            }
        )
    return pd.DataFrame(rows)


def build_edits_table(settings: Sequence[SettingFiles]) -> pd.DataFrame:
    """Return the table `edits`, with a row for each edit of each of `settings`."""
    rows = [(files.name, *row) for files in settings for row in zip(*read_columns(files.edits), strict=True)]
    column_types = {"setting": str, "edit": str, "senses_changed": int, "examples": object}
    return pd.DataFrame(rows, columns=list(column_types)).astype(column_types)


def format_check_message(
    settings_file: Path, dictionary: DictionaryConfig, cleaning: CleaningConfig, details: Sequence[str] = ()
) -> str:
    """Return the counts and warnings in `settings_file` as text, with the published counts that are comparable.

    The paragraphs in `details` follow the reader's counts, so that the warnings are last.
    """
    counts = read_metadata(settings_file)
    published_rows = find_comparable_rows(dictionary, counts["senses"], cleaning)
    rows = []
    for row in read_table(settings_file).itertuples():
        published = published_rows.get(row.setting)
        rows.append(
            [
                row.setting,
                f"{row.senses:,}",
                f"{row.duplicates:,}",
                f"{row.graph_senses:,}",
                f"{row.triples:,}",
                f"{published.triple_count:,}" if published else "",
                f"{row.vocabulary:,}",
                f"{published.vocabulary_size:,}" if published else "",
                row.same_text_as,
            ]
        )
    header = [
        "setting",
        "senses",
        "duplicates",
        "in graph",
        "triples",
        "(paper)",
        "vocabulary",
        "(paper)",
        "same text as",
    ]
    exclusions = "".join(f"\nExcluded: {count:,} {description}." for description, count in counts["left_out"].items())
    table = format_table(header, rows, drop_empty_columns=True)
    warnings = "".join(f"\nWarning: {warning}\n" for warning in counts["warnings"])
    unsampled_count = counts.get("unsampled_senses", 0)
    sample = f"\nThe sample of `dictionary.headwords` has {counts['senses']:,} senses." if unsampled_count else ""
    paragraphs = "".join(f"\n{paragraph}" for paragraph in details if paragraph)
    return (
        f"\nRead {counts['senses'] + unsampled_count:,} senses. Unread lines: {counts['unread_lines']:,}. "
        f"Unclosed brackets: {counts['unclosed_brackets']:,}.{exclusions}{sample}\n{paragraphs}\n{table}\n{warnings}"
    )
