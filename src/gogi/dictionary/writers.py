"""Writes a dictionary as a table or as WN-LMF. The readers `table` and `wn-lmf` read these back."""

from pathlib import Path

from gogi.dictionary.hierarchy import Hierarchy
from gogi.dictionary.model import Dictionary, Sense
from gogi.dictionary.plain_text import format_spellings, select_cell_text
from gogi.errors import GogiError
from gogi.io.output_tables import is_table_output, write_rows

_COLUMNS = dict.fromkeys(["sense_id", "headword", "reading", "spellings", "definition", "parent_id"], str)


def is_lmf_output(path: Path) -> bool:
    return path.suffix.lower() == ".xml"


def check_output_suffix(path: Path) -> None:
    if not (is_table_output(path) or is_lmf_output(path)):
        raise GogiError("this suffix names no format. Use .csv, .xlsx, .parquet or .jsonl, or .xml for WN-LMF.", path)


def write_dictionary(dictionary: Dictionary, path: Path, mode: int | None = None) -> None:
    """Write `path` with the permissions `mode`, in the format of its suffix. A table has a row for each edge."""
    check_output_suffix(path)
    if is_lmf_output(path):
        from gogi.dictionary.lmf_resource import build_lmf_resource
        from gogi.io.lmf import write_lmf

        write_lmf(path, build_lmf_resource(dictionary), mode)
        return
    hierarchy = Hierarchy(dictionary.edges)
    rows = (
        (*_list_cells(sense), parent_id)
        for sense in dictionary.senses
        for parent_id in hierarchy.list_parents(sense.sense_id) or [""]
    )
    write_rows(path, _COLUMNS, rows, mode=mode)


def _list_cells(sense: Sense) -> tuple[str, ...]:
    has_only_headword = sense.spellings == ((sense.headword,) if sense.headword else ())
    spellings = sense.headword if has_only_headword else format_spellings(sense.spellings)
    return sense.sense_id, sense.headword, sense.reading, spellings, select_cell_text(sense) or sense.definition
