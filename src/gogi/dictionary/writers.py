"""Writes a dictionary as a table or as WN-LMF. The readers `table` and `wn-lmf` read these back."""

import os
from pathlib import Path

from gogi.dictionary.hierarchy import Hierarchy
from gogi.dictionary.model import Dictionary
from gogi.errors import GogiError
from gogi.io.output_tables import is_table_output, write_rows

_COLUMNS = dict.fromkeys(["sense_id", "headword", "reading", "spellings", "definition", "parent_id"], str)


def check_new_file(path: Path) -> None:
    """Raise GogiError unless `write_dictionary` can write `path`. It never replaces a file."""
    if not (is_table_output(path) or path.suffix.lower() == ".xml"):
        raise GogiError("this suffix names no format. Use .csv, .xlsx, .parquet or .jsonl, or .xml for WN-LMF.", path)
    if os.path.lexists(path):
        raise GogiError("this file exists, and gogi does not replace a dictionary. Choose a new name.", path)


def write_dictionary(dictionary: Dictionary, path: Path) -> None:
    """Write the new file `path`, in the format of its suffix. In a table, a sense has a row for each parent."""
    check_new_file(path)
    if path.suffix.lower() == ".xml":
        from gogi.dictionary.lmf_resource import build_lmf_resource
        from gogi.io.lmf import write_lmf

        write_lmf(path, build_lmf_resource(dictionary))
        return
    hierarchy = Hierarchy(dictionary.edges)
    rows = (
        (sense.sense_id, sense.headword, sense.reading, "／".join(sense.spellings), sense.definition, parent_id)
        for sense in dictionary.senses
        for parent_id in hierarchy.list_parents(sense.sense_id) or [""]
    )
    write_rows(path, _COLUMNS, rows)
