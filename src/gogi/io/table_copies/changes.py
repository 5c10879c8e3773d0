"""The changes to a table, independent of its format."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gogi.io.schema import Table


class CellReference(NamedTuple):
    """A cell of the unchanged table. A copy of it has its type, so a numeric id stays a number."""

    row: int  # an index in `Table.rows`
    column: int


class ListValue(NamedTuple):
    items: tuple[str, ...]
    text: str  # for a format or a column that has no lists


CellValue = str | CellReference | ListValue


@dataclass
class TableChanges:
    cells: dict[int, dict[int, CellValue]] = field(default_factory=dict)  # by row index and column index
    removed_rows: set[int] = field(default_factory=set)

    def set_cell(self, row: int, column: int, value: CellValue) -> None:
        self.cells.setdefault(row, {})[column] = value


def get_text(table: Table, value: CellValue) -> str:
    if isinstance(value, CellReference):
        return table.rows[value.row][1][value.column]
    return value.text if isinstance(value, ListValue) else value


def list_changed_rows(table: Table, changes: TableChanges) -> list[list[str]]:
    """Return the text of the cells of `table` after `changes`."""
    return [
        [get_text(table, changes.cells.get(row, {}).get(column, cell)) for column, cell in enumerate(cells)]
        for row, (_, cells) in enumerate(table.rows)
        if row not in changes.removed_rows
    ]
