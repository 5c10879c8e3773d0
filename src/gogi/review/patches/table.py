"""Applies corrections to the cells of a sense table."""

import json
from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.hierarchy import Hierarchy
from gogi.dictionary.model import Sense
from gogi.dictionary.plain_text import append_examples, format_spellings
from gogi.dictionary.readers.table import read_sense_table
from gogi.io.output_tables import write_rows
from gogi.io.table_copies.changes import CellReference, CellValue, ListValue, TableChanges, list_changed_rows
from gogi.io.table_copies.copy import build_changed_copy
from gogi.review.corrections import Corrections


class TableSource:
    def __init__(self, path: Path, config: DictionaryConfig) -> None:
        sense_table = read_sense_table(path, config)
        self.dictionary = sense_table.dictionary
        self.notices: list[str] = []
        self._table = sense_table.table
        self._parents_by_row = sense_table.parents_by_row
        self._language = config.language
        self._header = list(self._table.header or [])
        indices = {name: self._table.find_column(name) for name in self._table.schema.columns}
        self._columns = {name: index for name, index in indices.items() if index is not None}

    def build_copy(self, corrections: Corrections, directory: Path) -> bytes:
        return build_changed_copy(self._table, self._list_changes(corrections), self._language)

    def write_conversion(self, corrections: Corrections, output: Path, mode: int | None) -> None:
        """Write the table's own columns to `output`, a table in another format, and any merged spellings."""
        if "spellings" not in self._columns and corrections.original_by_duplicate:
            self._columns["spellings"] = len(self._header)
            self._header.append("spellings")
            for _, cells in self._table.rows:
                cells.append("")
        rows = list_changed_rows(self._table, self._list_changes(corrections))
        write_rows(output, dict.fromkeys(self._list_unique_headers(), str), rows, mode=mode)
        omissions = [f"{count:,} {description}" for description, count in self._table.unread_counts.items() if count]
        if self._table.delimiter is None:
            omissions.append("the types and the formatting of its values, which are all text here")
        if omissions:
            self.notices.append(f"this format does not hold these parts of the source: {'; '.join(omissions)}.")

    def get_record(self, sense_id: str) -> str:
        headers = self._list_unique_headers()
        rows = [dict(zip(headers, self._table.rows[row][1], strict=True)) for row in self._parents_by_row[sense_id]]
        return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)

    def _list_unique_headers(self) -> list[str]:
        return [
            header if header and header not in self._header[:index] else f"{header or 'column'} {index + 1}"
            for index, header in enumerate(self._header)
        ]

    def _list_changes(self, corrections: Corrections) -> TableChanges:
        changes = TableChanges()
        duplicate_ids = corrections.original_by_duplicate
        changes.removed_rows.update(row for sense_id in duplicate_ids for row in self._parents_by_row[sense_id])
        source_hierarchy = Hierarchy(self.dictionary.edges)
        source_senses = {sense.sense_id: sense for sense in self.dictionary.senses}
        duplicates_by_original = corrections.group_duplicates()
        lost_spelling_count = 0
        for sense in corrections.build_dictionary().senses:
            values: dict[int, CellValue] = {}
            if duplicates := duplicates_by_original.get(sense.sense_id):
                previous = source_senses[sense.sense_id]
                values = self._list_merged_values(previous, sense, [source_senses[key] for key in duplicates])
                lost_spelling_count += (len(sense.spellings) - len(previous.spellings)) * (
                    "spellings" not in self._columns
                )
            parent_ids = corrections.hierarchy.list_parents(sense.sense_id)
            rows = list(self._parents_by_row[sense.sense_id])
            if set(parent_ids) != set(source_hierarchy.list_parents(sense.sense_id)):
                rows = self._change_parents(changes, sense.sense_id, parent_ids)
            for row in rows:
                for column, value in values.items():
                    changes.set_cell(row, column, value)
        if lost_spelling_count:
            self.notices.append(
                f"the table has no column `spellings`, so {lost_spelling_count:,} spellings of merged senses are only "
                "in the change log."
            )
        return changes

    def _list_merged_values(self, previous: Sense, sense: Sense, duplicates: list[Sense]) -> dict[int, CellValue]:
        """Return the new cells of `sense`, by column. It is `previous` after its merge with `duplicates`."""
        values: dict[str, CellValue] = {}
        for name in ("headword", "reading"):
            if getattr(sense, name) != getattr(previous, name):
                values[name] = getattr(sense, name)
        if sense.spellings != previous.spellings:
            text = format_spellings(sense.spellings)
            if "／" in text and self._language not in ("ja", "ko", "zh"):  # other code pages lack that separator
                text = json.dumps(sense.spellings, ensure_ascii=False)
            values["spellings"] = ListValue(sense.spellings, text)
        if sense.definition != previous.definition:
            text = previous.source.text
            for duplicate in duplicates:
                text = append_examples(text, duplicate.source.text, self._language)
            values["definition"] = text
        return {self._columns[name]: value for name, value in values.items() if name in self._columns}

    def _change_parents(self, changes: TableChanges, sense_id: str, parent_ids: list[str]) -> list[int]:
        """Give `sense_id` a row for each of `parent_ids`, and return its rows. A correct row is not changed."""
        parents_by_row = self._parents_by_row[sense_id]
        rows = [row for row, parent_id in parents_by_row.items() if parent_id in parent_ids]
        free_rows = sorted((row for row in parents_by_row if row not in rows), key=lambda row: not parents_by_row[row])
        values: list[CellValue] = [
            self._refer_to_cell(parent_id, "sense_id")
            for parent_id in parent_ids
            if parent_id not in parents_by_row.values()
        ]
        for value in values or [""] * (not rows):
            if free_rows:
                row = free_rows.pop(0)
            else:  # it takes several parents from a duplicate, which had a row for each
                changes.removed_rows.remove(row := min(changes.removed_rows))
                for column in range(len(self._header)):
                    changes.set_cell(row, column, CellReference(next(iter(parents_by_row)), column))
            changes.set_cell(row, self._columns["parent_id"], value)
            rows.append(row)
        changes.removed_rows.update(row for row in free_rows if parents_by_row[row])
        return [*rows, *(row for row in free_rows if not parents_by_row[row])]

    def _refer_to_cell(self, sense_id: str, column_name: str) -> CellReference:
        return CellReference(next(iter(self._parents_by_row[sense_id])), self._columns[column_name])
