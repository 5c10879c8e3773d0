"""Reads the `table` format: a table with one row per sense, or a pre-split graph's directory."""

import re
from collections.abc import Container
from dataclasses import dataclass, field, replace
from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.builder import DictionaryBuilder, normalize_id
from gogi.dictionary.model import Conventions, Dictionary, Sense, SenseSource
from gogi.dictionary.plain_text import convert_cell_text, parse_spellings
from gogi.dictionary.readers.pre_split_graph import read_pre_split_graph
from gogi.errors import GogiError
from gogi.io.schema import Schema, Table
from gogi.io.tables import read_user_table

REQUIRED_COLUMNS = ("sense_id", "headword", "definition")
OPTIONAL_COLUMNS = ("parent_id", "reading", "spellings")
_PARENT_HEADER = re.compile("parent|hypernym|broader|親|上位", re.IGNORECASE)
# How R, pandas, databases and spreadsheets write a missing value.
_MISSING_VALUES = {"NA", "N/A", "#N/A", "<NA>", "nan", "NaN", "null", "NULL", "None", "\\N"}
_ERROR_VALUES = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!"}
_INTEGER = re.compile(r"0*([0-9]+?)(?:\.0)?")


@dataclass
class SenseTable:
    """A dictionary, and where its table states each sense and each edge."""

    dictionary: Dictionary
    table: Table
    # By sense id: the index in `table.rows` of each of its rows, and the parent that this row names.
    parents_by_row: dict[str, dict[int, str | None]] = field(default_factory=dict)


def read_table_dictionary(path: Path, options: DictionaryConfig) -> Dictionary:
    """Return the dictionary in `path`, which is a sense table or a pre-split graph's directory.

    `options.columns` maps gogi's column names to the headers of a sense table, and `options.placeholders` says
    whether a dash in its examples represents the headword.

    Raises:
        GogiError: a required column or file is missing, or a row is malformed.
    """
    return read_pre_split_graph(path, options.language) if path.is_dir() else read_sense_table(path, options).dictionary


def read_sense_table(path: Path, options: DictionaryConfig) -> SenseTable:
    table = _read_table(path, options)
    builder = DictionaryBuilder()
    conventions = Conventions(options.language, options.placeholders, rare_marks=options.placeholders)
    senses: dict[str, Sense] = {}
    references = []
    for row, cells in table.select_indexed_columns(*REQUIRED_COLUMNS, *OPTIONAL_COLUMNS):
        raw_id, headword, text, parent_id, reading, spelling_list = cells
        location = path, table.rows[row][0]
        if not (sense_id := normalize_id(raw_id)):
            raise GogiError("this row has no `sense_id`. Give it one, or remove the row.", *location)
        if not (headword or text or parent_id):
            raise GogiError(f"this row has only {sense_id[:40]!r}. Complete it or remove it.", *location)
        if text in _ERROR_VALUES:
            builder.add_excluded_item("definitions that are a spreadsheet's error value", location, text)
            text = ""
        spellings: tuple[str, ...] = (headword,) if headword else ()
        if spelling_list not in ("", headword) and spelling_list not in _MISSING_VALUES:
            spellings = parse_spellings(spelling_list)
        reading = "" if reading in _MISSING_VALUES and reading != headword else reading
        definition = convert_cell_text(text, options.language)
        sense = Sense(sense_id, headword, reading, spellings, definition, conventions, SenseSource(text))
        if senses.get(sense_id) != sense:  # a sense with several parents has a row for each
            builder.add_sense(sense, location)
            senses[sense_id] = sense
        references.append((row, sense_id, normalize_id(parent_id), location))
    parents_by_row: dict[str, dict[int, str | None]] = {}
    for row, sense_id, parent_id, location in references:
        resolved_id = _resolve_parent_id(parent_id, sense_id, senses)
        parents_by_row.setdefault(sense_id, {})[row] = resolved_id
        if resolved_id:
            builder.add_edge(sense_id, resolved_id, location)
    builder.excluded_counts.update(table.count_unread_input())
    format_hint = f"a `table` has a header with {', '.join(REQUIRED_COLUMNS)}, and a row for each sense"
    return SenseTable(builder.build_dictionary(path, format_hint), table, parents_by_row)


def _read_table(path: Path, options: DictionaryConfig) -> Table:
    headers = {name: [name] for name in REQUIRED_COLUMNS + OPTIONAL_COLUMNS}
    headers |= {name: [header] for name, header in options.columns.items()}
    schema = Schema(
        headers,
        required=list(dict.fromkeys([*REQUIRED_COLUMNS, *options.columns])),
        reads_all_columns=True,
        header_hint="Map your headers in `dictionary.columns`, as in {definition: gloss}, or check the format.",
    )
    table = read_user_table(path, schema, options.language)
    if "parent_id" not in options.columns and any(map(_PARENT_HEADER.search, table.header or [])):
        # A column of parents under another name must not pass for a dictionary without a hierarchy.
        table = replace(table, schema=replace(schema, required=[*schema.required, "parent_id"]))
    return table


def _resolve_parent_id(parent_id: str, child_id: str, sense_ids: Container[str]) -> str | None:
    """Return the id that `parent_id` refers to, or None for a root. An exact match takes precedence."""
    if parent_id not in sense_ids:
        # pandas writes an integer column with missing values as floats, and a spreadsheet shows 1 as 0001.
        number = match[1] if (match := _INTEGER.fullmatch(parent_id)) else ""
        if number and (equivalents := [key for key in (number, f"{number}.0") if key in sense_ids]):
            parent_id = equivalents[0]
        elif not parent_id or number == "0" or parent_id in _MISSING_VALUES:
            return None
    return None if parent_id == child_id else parent_id
