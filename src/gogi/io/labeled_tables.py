"""Concatenates the tables of many jobs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from gogi.io.formats import read_table


@dataclass(frozen=True)
class LabeledPath:
    """The path of a job's table, and constant `labels` to add to it as columns."""

    path: Path
    labels: dict[str, str | int]


def concatenate_tables(files: Iterable[LabeledPath], leading_columns: Sequence[str]) -> pd.DataFrame:
    """Return the rows of all `files` with their labels. `leading_columns` come first, in that order."""
    table = pd.concat([read_table(file.path).assign(**file.labels) for file in files], ignore_index=True)
    return table[
        sorted(table, key=lambda name: leading_columns.index(name) if name in leading_columns else len(leading_columns))
    ]
