"""Locates sheets and cells in the XML parts of an .xlsx file."""

import posixpath
import zipfile
from pathlib import Path

from gogi.io.xml_files import parse_xml

WORKBOOK_PART = "xl/workbook.xml"
RELATIONSHIPS_PART = "xl/_rels/workbook.xml.rels"


def find_sheet_part(archive: zipfile.ZipFile, sheet_name: str, path: Path) -> str | None:
    """Return the name in `archive`, the workbook `path`, of the XML of a sheet. A binary workbook has none."""
    names = archive.namelist()
    if WORKBOOK_PART not in names or RELATIONSHIPS_PART not in names:
        return None
    relationships = parse_xml(archive.read(RELATIONSHIPS_PART), path)
    targets = {node.get("Id"): node.get("Target", "") for node in relationships}
    for sheet in parse_xml(archive.read(WORKBOOK_PART), path).iter("sheet"):
        if sheet.get("name") == sheet_name:
            key = next((value for name, value in sheet.items() if name.endswith(":id")), None)
            part = posixpath.normpath(posixpath.join("/xl", targets.get(key, ""))).lstrip("/")
            return part if part in names else None
    return None


def parse_column_number(letters: str) -> int:
    """Return 1 for A, and 27 for AA."""
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def parse_cell_reference(reference: str) -> tuple[int, int]:
    """Return the 1-based row number and the 0-based column index of a reference such as D3."""
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]), parse_column_number(letters) - 1
