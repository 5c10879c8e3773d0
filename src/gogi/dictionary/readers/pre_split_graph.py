"""Reads a pre-split graph: a directory of knowledge graph triples with a predefined train/valid/test split."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from gogi.dictionary.builder import DictionaryBuilder, SourceLocation, normalize_id
from gogi.dictionary.model import Conventions, Dictionary, Link, Sense, SenseSource
from gogi.dictionary.plain_text import convert_cell_text
from gogi.errors import GogiError
from gogi.io.schema import Schema
from gogi.io.tables import read_user_table

_PARTITION_STEMS = {"train": ("train",), "valid": ("valid", "dev", "validation"), "test": ("test",)}
_TEXT_STEMS = ("entity2text", "texts")
_ALL_STEMS = (*_TEXT_STEMS, *(stem for stems in _PARTITION_STEMS.values() for stem in stems))
_TRIPLE_COLUMNS = {"head": ("head", "subject"), "relation": ("relation", "predicate"), "tail": ("tail", "object")}
_TEXT_COLUMNS = {"entity": ("entity",), "text": ("text",)}
_FORMAT_HINT = (
    "a pre-split graph is a directory with train.txt, valid.txt and test.txt, each of head<TAB>relation<TAB>tail"
)


def read_pre_split_graph(directory: Path, language: str) -> Dictionary:
    """Return the graph in `directory`, whose texts are in `language`.

    An entity with no text gets its name as its text. A triple that an earlier partition also has is dropped, and
    counted in `Dictionary.left_out`.

    Raises:
        GogiError: a partition is missing or has no unique triple, or a line is malformed.
    """
    builder, conventions = DictionaryBuilder(), Conventions(language)
    links: dict[tuple[str, ...], Link] = {}
    entities: dict[str, SourceLocation] = {}
    for partition, stems in _PARTITION_STEMS.items():
        if (file := _find_file(directory, stems)) is None:
            message = f"{partition}.txt is missing. Specify a table file, or check the directory: {_FORMAT_HINT}."
            raise GogiError(message, directory)
        previous_count = len(links)
        for line, cells in _read_rows(file, _TRIPLE_COLUMNS, language):
            head, relation, tail = triple = tuple(map(_normalize_name, cells))
            first_link = links.setdefault(triple, Link(head, tail, relation, partition))
            if first_link.part != partition:
                description = f"{partition} triples that are also in {first_link.part}"
                builder.add_excluded_item(description, (file, line), " ".join(triple))
            entities.setdefault(head, (file, line))
            entities.setdefault(tail, (file, line))
        if len(links) == previous_count:
            raise GogiError("this file has no unique triple. Each partition requires at least one.", file)

    def add_entity(entity: str, text: str, location: SourceLocation) -> None:
        definition = convert_cell_text(text, language)
        builder.add_sense(Sense(entity, entity, "", (), definition, conventions, SenseSource(text)), location)

    if text_file := _find_file(directory, _TEXT_STEMS):
        for line, (entity, text) in _read_rows(text_file, _TEXT_COLUMNS, language):
            add_entity(_normalize_name(entity), text, (text_file, line))
    for entity, location in entities.items():
        if entity not in builder.senses:
            add_entity(entity, entity.replace("_", " "), location)
    return replace(builder.build_dictionary(directory, _FORMAT_HINT), edges=list(links.values()))


def _normalize_name(name: str) -> str:
    """A name is repeated on many lines, so a pasted no-break space would silently create a second entity."""
    return normalize_id(name.replace("\xa0", " "))


def list_graph_files(directory: Path, stems: Sequence[str] = _ALL_STEMS) -> list[Path]:
    """Return the files in `directory` whose name, without suffixes and in lower case, is in `stems`."""
    return sorted(file for file in directory.iterdir() if file.name.partition(".")[0].lower() in stems)


def _find_file(directory: Path, stems: Sequence[str]) -> Path | None:
    matches = list_graph_files(directory, stems)
    if len(matches) > 1:
        raise GogiError(f"both {matches[0].name} and {matches[1].name} exist. Remove one.", directory)
    return matches[0] if matches else None


def _read_rows(file: Path, columns: Mapping[str, Sequence[str]], language: str) -> Iterator[tuple[int, Sequence[str]]]:
    """Yield the cells of `columns`. Without a header, they are the non-empty cells in order."""
    width = len(columns)
    schema = Schema(
        columns,
        required=list(columns),
        min_header_matches=width,
        min_width=width,
        is_record=lambda cells: sum(map(bool, cells)) == width,
        delimiters="\t;,| ",
        max_space_splits=1 if "text" in columns else -1,
        allows_comments=True,
    )
    table = read_user_table(file, schema, language)
    rows: Iterable[tuple[int, Sequence[str]]] = table.rows if table.header is None else table.select_columns(*columns)
    for line, cells in rows:
        if len(non_empty_cells := list(filter(None, cells))) != width:
            message = f"this line must be {'<TAB>'.join(columns)}. Correct it, or add a header with those names."
            raise GogiError(message, file, line)
        yield line, non_empty_cells
