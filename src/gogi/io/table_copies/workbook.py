"""Applies changes to the XML of one sheet of an .xlsx file. Its other parts are copied as they are.

A removed row is emptied and not deleted, so that every formula, range and comment still refers to the same cells.
"""

import io
import zipfile
from xml.sax.saxutils import escape

from openpyxl.formula.translate import Translator
from openpyxl.utils import get_column_letter

from gogi.errors import GogiError
from gogi.io.output_tables import escape_cell_text
from gogi.io.schema import Table
from gogi.io.table_copies.changes import CellReference, CellValue, TableChanges, get_text
from gogi.io.workbook_parts import RELATIONSHIPS_PART, find_sheet_part, parse_cell_reference
from gogi.io.xml_editor import XmlEditor, format_element, get_markup
from gogi.io.xml_files import Node, parse_xml

Position = tuple[int, int]  # the 1-based row number and the 0-based column index in the sheet
# This cache lists the cells with formulas. Excel rebuilds it, but reports a wrong one as damage.
_CALCULATION_CHAIN_PART = "xl/calcChain.xml"


def change_workbook(content: bytes, table: Table, changes: TableChanges) -> bytes:
    """Return `content`, the source of `table`, with `changes`. Raises GogiError if the sheet is not XML."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if not (sheet_part := find_sheet_part(archive, table.sheet or "", table.path)):
        raise GogiError("this type of workbook cannot be changed. Save it as .xlsx, and run again.", table.path)
    sheet = _SheetEditor(parse_xml(archive.read(sheet_part), table.path), table)
    parts = {sheet_part: sheet.apply_changes(changes)}
    for name in ("[Content_Types].xml", RELATIONSHIPS_PART):
        root = parse_xml(archive.read(name), table.path)
        editor = XmlEditor()
        for node in root.children:
            if node.get("PartName", node.get("Target", "")).endswith("calcChain.xml"):
                editor.remove_node(node)
        parts[name] = editor.render_document(root.document)
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as copy:
        for member in archive.infolist():
            if member.filename != _CALCULATION_CHAIN_PART:
                copy.writestr(member, parts.get(member.filename) or archive.read(member))
    return output.getvalue()


class _SheetEditor:
    def __init__(self, root: Node, table: Table) -> None:
        self._root = root
        self._table = table
        self._editor = XmlEditor()
        self._rows: dict[int, Node] = {}
        self._cells: dict[int, dict[int, Node]] = {}  # by row number and column index
        number = 0
        for row in root.list_descendants("row"):  # a row or a cell without a reference follows the previous one
            number = int(row.get("r", number + 1))
            self._rows[number] = row
            cells = self._cells[number] = {}
            column = -1
            for cell in row.list_children("c"):
                column = parse_cell_reference(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                cells[column] = cell

    def apply_changes(self, changes: TableChanges) -> str:
        """Return the XML of the sheet with `changes`."""
        values = {
            self._locate_cell(CellReference(row, column)): value
            for row, cells in changes.cells.items()
            for column, value in cells.items()
        }
        removed_rows = {self._table.rows[row][0] for row in changes.removed_rows}
        values = self._unmerge_cells(set(values), removed_rows) | values
        values |= {(row, column): "" for row in removed_rows for column in self._cells.get(row, {})}
        for position, value in sorted(values.items(), key=lambda item: item[0]):
            self._write_cell(position, value)
        self._expand_shared_formulas(set(values))
        return self._editor.render_document(self._root.document)

    def _locate_cell(self, reference: CellReference) -> Position:
        return self._table.rows[reference.row][0], self._table.first_column + reference.column

    def _get_cell(self, position: Position) -> Node | None:
        return self._cells.get(position[0], {}).get(position[1])

    def _unmerge_cells(self, changed: set[Position], removed_rows: set[int]) -> dict[Position, CellValue]:
        """Split each vertical range that has a change in it, and return the value of each of its other rows."""
        values: dict[Position, CellValue] = {}
        index_by_number = {number: index for index, (number, _) in enumerate(self._table.rows)}
        for group in self._root.list_children("mergeCells"):
            remaining_count = len(group)
            for node in group.children:
                corners = node.get("ref", "A1").split(":")
                (top, column), (bottom, _) = map(parse_cell_reference, (corners[0], corners[-1]))
                numbers = range(top, min(bottom, max(self._rows)) + 1)
                if top == bottom or not any(row in removed_rows or (row, column) in changed for row in numbers):
                    continue
                self._editor.remove_node(node)
                self._editor.set_attribute(group, "count", str(remaining_count := remaining_count - 1))
                if top in index_by_number and 0 <= column - self._table.first_column < len(self._table.header or []):
                    source = CellReference(index_by_number[top], column - self._table.first_column)
                    values |= {(row, column): source for row in numbers[1:] if row in self._rows}
            if not remaining_count:
                self._editor.remove_node(group)
        return values

    def _write_cell(self, position: Position, value: CellValue) -> None:
        row = self._rows[position[0]]
        cell = self._get_cell(position)
        source = self._get_cell(self._locate_cell(value)) if isinstance(value, CellReference) else None
        attributes = {"r": f"{get_column_letter(position[1] + 1)}{position[0]}"}
        if style := next((node.get("s") for node in (cell, source) if node is not None and node.get("s")), None):
            attributes["s"] = style
        content = ""
        if source is not None and source.get("t", "n") == "n" and source.findtext("v"):
            content = get_markup(source.list_children("v")[0])
        elif text := get_text(self._table, value):
            attributes["t"] = "inlineStr"
            text_element = format_element(row, "t", {"xml:space": "preserve"}, escape(escape_cell_text(text)))
            content = format_element(row, "is", {}, text_element)
        markup = format_element(row, "c", attributes, content)
        following = [node for column, node in self._cells[position[0]].items() if column > position[1]]
        if cell is not None:
            self._editor.replace_node(cell, markup)
        elif following:
            self._editor.insert_before(following[0], markup)
        else:
            self._editor.insert_child(row, markup)

    def _expand_shared_formulas(self, changed: set[Position]) -> None:
        """Give cells their own formula if the cell that stored it for them has changed."""
        translators = {}
        for row, cells in self._cells.items():
            for column, cell in cells.items():
                for formula in cell.list_children("f"):
                    reference = f"{get_column_letter(column + 1)}{row}"
                    if (row, column) in changed:
                        if formula.get("t") == "shared" and formula.text:
                            translators[formula.get("si")] = Translator(f"={formula.text}", reference)
                    elif translator := translators.get(formula.get("si")):
                        text = escape(translator.translate_formula(reference).removeprefix("="))
                        self._editor.replace_node(formula, format_element(cell, "f", {}, text))
