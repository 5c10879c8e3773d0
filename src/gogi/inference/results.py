"""A run's tables as DataFrames, with the text of each sense beside its id."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from gogi.config.checks import describe_unknown_name
from gogi.errors import GogiError
from gogi.inference.catalog import Catalog
from gogi.inference.run_files import find_output
from gogi.io.formats import read_table

# For each column of sense ids, the prefix of the columns with its text.
_TEXT_PREFIXES = {"sense_id": "", "parent_id": "parent_", "other_id": "other_"}
_TEXT_PREFIXES |= {name: f"{name}_" for name in ("head", "answer", "guess", "prediction", "child", "parent")}


class Results:
    """Raises GogiError if `directory` has no tables."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        if not self.table_names:
            raise GogiError("there are no tables here. Run the workflow, or name its results directory.", directory)

    @property
    def table_names(self) -> list[str]:
        """The names of the current run's tables."""
        names = sorted(path.stem for path in self.directory.glob("tables/[!.]*.parquet"))
        return [name for name in names if find_output(self.directory, f"tables/{name}.parquet")]

    def read_table(self, name: str, with_text: bool = True) -> Any:
        """Return the table `name` as a DataFrame.

        With `with_text`, each column of sense ids is followed by the sense's headword and unedited definition, as in
        `parent_id`, `parent_headword` and `parent_definition`.

        Raises:
            GogiError: the current run has no such table.
        """
        if name not in self.table_names:
            raise GogiError(describe_unknown_name("current table", name, self.table_names), self.directory)
        table = read_table(self.directory / "tables" / f"{name}.parquet")
        return self._join_texts(table) if with_text else table

    def read_senses(self) -> Any:
        """Return `headword`, `definition` and a column per setting, by `sense_id`. A dropped sense has a null there."""
        senses = self._texts.copy()
        for setting, path in self._catalog.setting_paths.items():
            senses[setting] = read_table(path).set_index("sense_id")["definition"]
        return senses

    def read_edges(self) -> Any:
        """Return each edge's `child` and `parent`, with their text."""
        return self._join_texts(
            pd.DataFrame(list(self._catalog.edges), columns=None if self._catalog.edges else ["child", "parent"])
        )

    @cached_property
    def _catalog(self) -> Catalog:
        return Catalog(self.directory)

    @cached_property
    def _texts(self) -> Any:
        return pd.DataFrame(map(self._catalog.summarize_sense, self._catalog.senses)).set_index("sense_id")

    def _join_texts(self, table: Any) -> Any:
        for column in [column for column in table.columns if column in _TEXT_PREFIXES]:
            for field in ("definition", "headword"):
                if (name := _TEXT_PREFIXES[column] + field) not in table:
                    table.insert(table.columns.get_loc(column) + 1, name, table[column].map(self._texts[field]))
        return table
