"""Reads files of scored pairs, in their published formats or as spreadsheets export them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gogi.errors import GogiError
from gogi.io.schema import Row, Schema, Table, format_names
from gogi.io.tables import read_user_table
from gogi.io.text_files import normalize_characters
from gogi.text.kana_width import widen_kana

MAX_PAIRS = 20_000
MAX_WORD_LENGTH = 200
VERB_GROUP = "verbs"
COLUMN_ALIASES = {
    "word1": ("word1", "w1", "term1", "word_a", "単語1", "語1"),
    "word2": ("word2", "w2", "term2", "word_b", "単語2", "語2"),
    "score": (
        *("score", "similarity", "sim", "gold", "類似度", "スコア"),
        *("SimLex999", "Human (mean)", "mean(remove_extreme_annotator)"),
    ),
    "mean": ("mean", "average", "avg", "平均"),  # the score, if no header names one
    "pos": ("pos", "品詞"),
}
_INVALID_SCORE = re.compile(r"\W*(n/?a|nan|inf|null|none|なし)?\W*|[#\d].*|.*\s\d[\d.,]*", re.IGNORECASE)
_SUMMARY_LABEL = re.compile("total|sum|mean|average|合計|計|平均", re.IGNORECASE)
_POS_SUFFIX = re.compile(r".+-[nvjar]", re.DOTALL)
_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")


@dataclass(frozen=True)
class PairRecord:
    """A scored pair as read from a file, before the lexicon lookup."""

    first: str
    second: str
    gold: float
    file: Path
    line: int
    group: str = ""  # a subset of the data set that is also scored separately
    training: bool = False  # from a train file, and so not scored
    pos: str = ""  # WordNet's part-of-speech letter for the first word
    sense_key: str = ""  # of the second word, in word-to-sense
    second_pos: str = ""


def read_pair_file(path: Path) -> list[PairRecord]:
    """Return the pairs of the table `path`, which has two words and a score per row and an optional header.

    Raises:
        GogiError: a row is incomplete, or the score column is ambiguous.
    """
    schema = Schema(
        COLUMN_ALIASES,
        min_width=3,
        is_record=_has_score,
        delimiters="\t;,| ",
        allows_comments=True,
        max_rows=2 * MAX_PAIRS,
    )
    table = _split_unrecognized_header(read_user_table(path, schema))
    first_index, second_index, score_index = _find_pair_columns(table)
    pos_index, records = table.find_column("pos"), []
    for row_index, (line, cells) in enumerate(table.rows):
        first, second, score = (_get_cell(cells, index) for index in (first_index, second_index, score_index))
        is_units_row = row_index == 0 and not (first or second or any(map(is_number, cells)))
        is_summary_row = row_index == len(table.rows) - 1 and not (first and second)
        if is_units_row or (is_summary_row and _SUMMARY_LABEL.fullmatch(first + second)):
            continue
        if not (first and second and score):
            raise GogiError("this row needs two words and a score. Complete it or remove it.", path, line)
        if table.header and any(cells[len(table.header) :]):
            raise GogiError("this row has more cells than the header. Quote a value that holds a comma.", path, line)
        if max(len(first), len(second)) > MAX_WORD_LENGTH:
            raise GogiError(f"a word has more than {MAX_WORD_LENGTH} characters. Check the columns.", path, line)
        group = VERB_GROUP if _get_cell(cells, pos_index).lower() in ("v", "verb", "動詞") else ""
        gold = _parse_score(score, path, line)
        records.append(PairRecord(normalize_word(first), normalize_word(second), gold, path, line, group))
    return _split_pos_suffixes(_check_pair_count(records, path))


def read_scws(path: Path) -> list[PairRecord]:
    """Return the pairs of Huang et al.'s SCWS file `path`, without contexts. Raises GogiError for an invalid row."""
    records = []
    for line, cells in _read_tsv_rows(path, 8, "id, word, POS, word, POS, two contexts and the mean rating"):
        records.append(
            PairRecord(
                normalize_word(cells[1]), normalize_word(cells[3]), _parse_score(cells[7], path, line), path, line
            )
        )
    return _check_pair_count(records, path)


def read_word2sense(directory: Path) -> list[PairRecord]:
    """Return the train and test pairs of SemEval-2014 Task 3 in `directory`.

    Each input file has a parallel file of scores. Raises GogiError if a file is missing or invalid.
    """
    records = []
    for partition in ("train", "test"):
        input_path, gold_path = (
            _find_file(directory, f"word2sense.{partition}.{kind}.tsv") for kind in ("input", "gs")
        )
        rows, scores = (
            _read_tsv_rows(input_path, 2, "word#pos and a sense key"),
            _read_tsv_rows(gold_path, 1, "a score"),
        )
        if len(rows) != len(scores):
            raise GogiError(
                f"this file has {len(scores)} scores for {len(rows)} pairs. Give each pair one score.", gold_path
            )
        for (line, (tagged_word, key, *_)), (gold_line, (gold, *_)) in zip(rows, scores, strict=True):
            word, _, pos = tagged_word.partition("#")
            lemma, score = key.partition("%")[0], _parse_score(gold, gold_path, gold_line)
            records.append(
                PairRecord(word, lemma, score, input_path, line, training=partition == "train", pos=pos, sense_key=key)
            )
        _check_pair_count([record for record in records if record.file == input_path], input_path)
    return records


def is_japanese(text: str) -> bool:
    """Return whether `text` contains kana or kanji."""
    return bool(_JAPANESE.search(text))


def detect_language(records: Sequence[PairRecord]) -> str:
    """Return "ja" if most of `records` are Japanese, and otherwise "en"."""
    japanese_count = sum(is_japanese(record.first + record.second) for record in records)
    return "ja" if 2 * japanese_count > len(records) else "en"


def _read_tsv_rows(path: Path, column_count: int, description: str) -> list[Row]:
    schema = Schema({}, min_width=column_count, is_record=bool, delimiters="\t", max_rows=MAX_PAIRS)
    rows = read_user_table(path, schema).rows
    for line, cells in rows:
        if len(cells) < column_count:
            raise GogiError(f"this line needs {description}, separated by tabs. Correct it.", path, line)
    return rows


def _split_unrecognized_header(table: Table) -> Table:
    """A first row without a number is a header, unless it is a pair whose score is missing or malformed."""
    if table.header is not None or not table.rows:
        return table
    line, cells = table.rows[0]
    names = list(filter(None, cells))
    if len(names) < 3 or _has_score(cells) or _INVALID_SCORE.fullmatch(names[2]):
        return table
    return replace(table, header=cells, header_line=line, rows=table.rows[1:])


def _find_pair_columns(table: Table) -> tuple[int, int, int]:
    """Return the indices of the two words and the score. Unnamed columns are inferred from their values."""
    first, second, score, mean, pos = map(table.find_column, COLUMN_ALIASES)
    filled_counts = Counter(index for _, cells in table.rows for index, cell in enumerate(cells) if cell)
    number_counts = Counter(index for _, cells in table.rows for index, cell in enumerate(cells) if is_number(cell))
    filled_indices = sorted(filled_counts)
    numeric_indices = [index for index in filled_indices if 2 * number_counts[index] >= filled_counts[index]]
    if (first is None) != (second is None):
        message = "this header names only one column of words. Name them word1 and word2."
        raise GogiError(message, table.path, table.header_line)
    if first is None or second is None:
        unassigned_indices = [index for index in filled_indices if index not in (score, mean, pos)]
        text_indices = [index for index in unassigned_indices if number_counts[index] < filled_counts[index]]
        first, second = next(indices for indices in (text_indices, unassigned_indices, [0, 1]) if len(indices) >= 2)[:2]
    if (score_index := mean if score is None else score) is not None:
        return first, second, score_index
    candidates = [index for index in numeric_indices if index not in (first, second)]
    # Numbers to the left of the words are row ids, unless there are no others.
    candidates = [index for index in candidates if index > max(first, second)] or candidates
    if table.header and len(candidates) > 1:
        names = format_names([_get_cell(table.header, index) or f"column {index + 1}" for index in candidates])
        message = f"the score could be any of the numeric columns {names}. Rename one to `score`."
        raise GogiError(message, table.path, table.header_line)
    return first, second, candidates[0] if candidates else max(first, second) + 1


def _get_cell(cells: Sequence[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""


def normalize_word(word: str) -> str:
    return normalize_characters(" ".join(unicodedata.normalize("NFC", widen_kana(word)).split()))


def _split_pos_suffixes(records: list[PairRecord]) -> list[PairRecord]:
    """If every word ends in -n, -v, -j, -a or -r, move those suffixes to the part-of-speech fields."""
    if not all(_POS_SUFFIX.fullmatch(word) for record in records for word in (record.first, record.second)):
        return records
    return [
        replace(
            record,
            first=record.first[:-2],
            second=record.second[:-2],
            pos=record.first[-1].replace("j", "a"),
            second_pos=record.second[-1].replace("j", "a"),
        )
        for record in records
    ]


def _has_score(cells: Sequence[str]) -> bool:
    return any(map(is_number, cells[2:]))


def _parse_number(cell: str) -> float:
    """Return NaN if `cell` is not a number. A decimal comma is accepted."""
    try:
        return float(unicodedata.normalize("NFKC", cell).replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def is_number(cell: str) -> bool:
    return math.isfinite(_parse_number(cell))


def _parse_score(cell: str, path: Path, line: int) -> float:
    if not is_number(cell):
        raise GogiError(f"the score {cell[:40]!r} is not a number. Correct it, or remove the row.", path, line)
    return _parse_number(cell)


def _find_file(directory: Path, name: str) -> Path:
    if matches := sorted(directory.rglob(name)):
        return matches[0]
    raise GogiError(f"{name} is missing. Specify the directory of SemEval-2014 Task 3's files.", directory)


def _check_pair_count(records: list[PairRecord], path: Path) -> list[PairRecord]:
    if len(records) > MAX_PAIRS:
        raise GogiError(f"this file has over {MAX_PAIRS:,} pairs. Split it.", path)
    if not records:
        raise GogiError("no pair found. Each row needs two words and a score, as in `cat,dog,7.5`.", path, 1)
    return records
