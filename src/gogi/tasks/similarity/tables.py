"""Concatenates the predictions of all scoring jobs."""

from collections.abc import Iterable

import pandas as pd

from gogi.io.labeled_tables import LabeledPath, concatenate_tables
from gogi.tasks.similarity.correlations import KEY_COLUMNS


def concatenate_predictions(files: Iterable[LabeledPath]) -> pd.DataFrame:
    """Return the tables in `files` as one. The columns that describe an encoder are null for other vectors."""
    table = concatenate_tables(files, KEY_COLUMNS)
    table = table.reindex(columns=[*KEY_COLUMNS, *(name for name in table if name not in KEY_COLUMNS)])
    return table.astype({**dict.fromkeys(["setting", "model", "split"], "string"), "seed": "Int64"})
