"""Reads the `table` format: a table with one row per sense, or a pre-split graph's directory."""

import re
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.builder import DictionaryBuilder, normalize_id, widen_parentheses
from gogi.dictionary.model import Conventions, Dictionary, Sense
from gogi.dictionary.notation import split_spellings
from gogi.dictionary.readers.pre_split_graph import read_pre_split_graph
from gogi.errors import GogiError
from gogi.io.schema import Schema
from gogi.io.tables import read_user_table

REQUIRED_COLUMNS = ("sense_id", "headword", "definition")
OPTIONAL_COLUMNS = ("parent_id", "reading", "spellings")
_PARENT_HEADER = re.compile("parent|hypernym|broader|親|上位", re.IGNORECASE)
# How R, pandas and databases write a missing value.
_MISSING_VALUES = {"NA", "N/A", "<NA>", "nan", "NaN", "null", "NULL", "None", "\\N"}


def read_table_dictionary(path: Path, options: DictionaryConfig) -> Dictionary:
    """Return the dictionary in `path`, which is a sense table or a pre-split graph's directory.

    `options.columns` maps gogi's column names to the headers of a sense table, and `options.placeholders` says
    whether a dash in its examples represents the headword.

    Raises:
        GogiError: a required column or file is missing, or a row is malformed.
    """
    return read_pre_split_graph(path, options.language) if path.is_dir() else _read_sense_table(path, options)


def _read_sense_table(path: Path, options: DictionaryConfig) -> Dictionary:
    language, placeholders, columns = options.language, options.placeholders, options.columns
    headers = {name: [name] for name in REQUIRED_COLUMNS + OPTIONAL_COLUMNS}
    headers |= {name: [header] for name, header in columns.items()}
    schema = Schema(
        headers,
        required=list(dict.fromkeys([*REQUIRED_COLUMNS, *columns])),
        header_hint="Map your headers in `dictionary.columns`, as in {definition: gloss}, or check the format.",
    )
    table = read_user_table(path, schema, language)
    if "parent_id" not in columns and any(map(_PARENT_HEADER.search, table.header or [])):
        # A column of parents under another name must not pass for a dictionary without a hierarchy.
        table = replace(table, schema=replace(schema, required=[*schema.required, "parent_id"]))
    rows = table.select_columns(*REQUIRED_COLUMNS, *OPTIONAL_COLUMNS)
    builder, conventions = DictionaryBuilder(), Conventions(language, placeholders, rare_marks=placeholders)
    senses: dict[str, Sense] = {}
    edges = []
    for line, (raw_id, headword, definition, parent_id, reading, spelling_list) in rows:
        if not (sense_id := normalize_id(raw_id)):
            raise GogiError("this row has no `sense_id`. Give it one, or remove the row.", path, line)
        if not (headword or definition or parent_id):
            raise GogiError(f"this row has only {sense_id[:40]!r}. Complete it or remove it.", path, line)
        spellings: tuple[str, ...] = (headword,) if headword else ()
        if headword and spelling_list not in ("", headword) and spelling_list not in _MISSING_VALUES:
            spellings = split_spellings(spelling_list) or spellings
        reading = "" if reading in _MISSING_VALUES and reading != headword else reading
        definition = widen_parentheses(definition) if language != "ja" else definition
        sense = Sense(sense_id, headword, reading, spellings, definition, conventions)
        # A sense with several parents has a row for each.
        if senses.get(sense_id) != sense:
            builder.add_sense(sense, (path, line))
            senses[sense_id] = sense
        if parent_id:
            edges.append((sense_id, normalize_id(parent_id), line))
    for child_id, parent_id, line in edges:
        if resolved_id := _resolve_parent_id(parent_id, senses):
            builder.add_edge(child_id, resolved_id, (path, line))
    return builder.build_dictionary(
        path, f"a `table` has a header with {', '.join(REQUIRED_COLUMNS)}, and a row for each sense"
    )


def _resolve_parent_id(parent_id: str, sense_ids: Container[str]) -> str | None:
    """Return the id that `parent_id` refers to, or None for a missing value. An exact match takes precedence."""
    if parent_id in sense_ids:
        return parent_id
    if parent_id in _MISSING_VALUES:
        return None
    # pandas writes an integer column with missing values as floats.
    equivalent_id = parent_id.removesuffix(".0") if parent_id.endswith(".0") else f"{parent_id}.0"
    is_integer = parent_id.removesuffix(".0").isdecimal()
    return equivalent_id if is_integer and equivalent_id in sense_ids else parent_id
