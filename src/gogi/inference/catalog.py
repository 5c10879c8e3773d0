"""A run's senses by id, with their hierarchy and their text under each setting."""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.compute as pc

from gogi.dictionary.hierarchy import Hierarchy
from gogi.dictionary.model import Edges, Sense
from gogi.dictionary.sources import attach_sources
from gogi.dictionary.tables import read_edges, read_senses
from gogi.errors import GogiError
from gogi.inference.run_files import SEARCH_INDEX, SENSES, SOURCES, find_output, require_output
from gogi.io.formats import read_arrays, read_arrow_table, read_columns
from gogi.io.state import unflatten_state


class SenseSummary(NamedTuple):
    sense_id: str
    headword: str  # its spellings
    definition: str  # the source's text


class Catalog:
    """Raises GogiError if `results_directory` has no current dictionary."""

    def __init__(self, results_directory: Path) -> None:
        self.directory = results_directory
        senses = read_senses(require_output(results_directory, SENSES))
        if sources_path := find_output(results_directory, SOURCES):
            senses = attach_sources(senses, sources_path)
        self.senses = {sense.sense_id: sense for sense in senses}

    @cached_property
    def edges(self) -> Edges:
        """For WordNet, the placement task's edges are not limited by `dictionary.graph`."""
        path = find_output(self.directory, "placement/edges.parquet")
        return read_edges(path or require_output(self.directory, "dictionary/edges.parquet"))

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.edges)

    @cached_property
    def setting_paths(self) -> dict[str, Path]:
        """The cleaned senses of each setting of the run."""
        table = find_output(self.directory, "tables/settings.parquet")
        names = read_columns(table, "setting")[0] if table else []
        return {name: path for name in names if (path := find_output(self.directory, f"cleaned/{name}/senses.parquet"))}

    def get_sense(self, sense_id: str) -> Sense:
        if sense_id not in self.senses:
            raise GogiError(f"the dictionary has no sense {sense_id!r}.")
        return self.senses[sense_id]

    def summarize_sense(self, sense_id: str) -> SenseSummary:
        """An unknown id has no headword or definition."""
        if not (sense := self.senses.get(sense_id)):
            return SenseSummary(sense_id, "", "")
        return SenseSummary(
            sense_id, self._headwords.get(sense_id) or ", ".join(sense.spellings) or sense.headword, sense.source_text
        )

    def read_cleaned_definitions(self, sense_id: str) -> dict[str, str | None]:
        """Return the definition of `sense_id` under each setting, or None if the setting drops the sense."""
        rows = {name: pc.index(table["sense_id"], sense_id).as_py() for name, table in self._cleaned_tables.items()}
        return {
            name: self._cleaned_tables[name]["definition"][row].as_py() if row >= 0 else None
            for name, row in rows.items()
        }

    @cached_property
    def _headwords(self) -> dict[str, str]:
        """The search index orders each sense's spellings by frequency."""
        path = find_output(self.directory, SEARCH_INDEX)
        state = unflatten_state(read_arrays(path, "headwords/#lines")[0]) if path else {}
        return dict(zip(self.senses, state.get("headwords", []), strict=False))

    @cached_property
    def _cleaned_tables(self) -> dict[str, Any]:
        return {name: read_arrow_table(path) for name, path in self.setting_paths.items()}
