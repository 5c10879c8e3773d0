"""The table reader, through `gogi.read_dictionary`."""

import csv
import gzip
import json
import random
import zipfile

import openpyxl
import pandas as pd
import pytest

import gogi
from gogi import GogiError

COLUMNS = ["sense_id", "headword", "definition", "parent_id"]
HEADER = ",".join(COLUMNS) + "\n"
JAPANESE_COLUMNS = {"sense_id": "語義ID", "headword": "見出し語", "definition": "語釈", "parent_id": "親ID"}
FRAGMENTS = [*"ab1 ,;|\"'\\#{}[]%=_-.猫éア😀", "NA", "null", "007", "1.0", '""', "# ", "// ", "\t", "\n"]


def read_definitions(path, **options):
    return [sense.definition for sense in gogi.read_dictionary(path, "table", **options).senses]


def write_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            cell.data_type = "s"  # text that starts with =, not a formula
    workbook.save(path)
    return workbook


def write_rows(path, header, rows):
    if path.suffix == ".xlsx":
        write_workbook(path, senses=[header, *rows])
    elif path.suffix == ".parquet":
        pd.DataFrame(rows, columns=header).to_parquet(path)
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows))
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows([header, *rows])
    return path


def generate_text(rng, fragments):
    """Return non-empty text without surrounding whitespace or adjacent control characters."""
    while True:
        text = "".join(rng.choices(fragments, k=rng.randint(1, 6))).strip()
        if text and "\n\n" not in text.replace("\t", "\n"):
            return text


def generate_rows(rng, text_fragments):
    sense_ids = list(dict.fromkeys(generate_text(rng, FRAGMENTS[:-2]) for _ in range(rng.randint(1, 12))))
    return [
        [sense_id, *(generate_text(rng, text_fragments) for _ in range(2)), rng.choice(["", *sense_ids[:index]])]
        for index, sense_id in enumerate(sense_ids)
    ]


def assert_dictionary_equals_rows(dictionary, rows):
    expected = [tuple(cell.replace("\t", " ").replace("\n", " ") for cell in row[:3]) for row in rows]
    assert [(sense.sense_id, sense.headword, sense.definition) for sense in dictionary.senses] == expected
    assert dictionary.edges == [(row[0], row[3]) for row in rows if row[3]]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".xlsx", ".parquet"])
def test_random_tables_round_trip(tmp_path, suffix):
    for seed in range(40):
        rng = random.Random(seed)
        rows, order = generate_rows(rng, FRAGMENTS), rng.sample(range(4), 4)
        header, *shuffled_rows = ([row[index] for index in order] for row in [COLUMNS, *rows])
        path = write_rows(tmp_path / f"{seed}{suffix}", header, shuffled_rows)
        assert_dictionary_equals_rows(gogi.read_dictionary(path, "table"), rows)


def test_random_unquoted_tsv_round_trips(write):
    for seed in range(100):
        # One literal quote inside a cell shows that the writer does not quote.
        rows = [*generate_rows(random.Random(seed), FRAGMENTS[:-2]), ["inch", "inch", 'as in 12"', ""]]
        path = write("".join("\t".join(row) + "\n" for row in [COLUMNS, *rows]), "senses.tsv")
        assert_dictionary_equals_rows(gogi.read_dictionary(path, "table"), rows)


def test_literal_quotes_in_a_tsv_do_not_join_rows(write):
    definitions = ["a sign", '" for ditto', "a pause", "a list", 'as in 12"']
    rows = [f"{index}\tmark\t\t{text}\n" for index, text in enumerate(definitions)]
    assert read_definitions(write("sense_id\theadword\tparent_id\tdefinition\n" + "".join(rows))) == definitions


def test_quoted_header_shows_that_a_tsv_is_quoted(write):
    text = '"sense_id"\t"headword"\t"parent_id"\t"definition"\n1\ta\t\t"w\nw\tx\ty\tz"\n'
    assert read_definitions(write(text)) == ["w w x y z"]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_windows_1252_is_not_read_as_shift_jis(write, language):
    path = write(HEADER + "1,shop,one’s cafés,\n", encoding="cp1252")
    assert read_definitions(path, language=language) == ["one’s cafés"]


def test_english_in_shift_jis_is_not_read_as_windows_1252(write):
    path = write(HEADER + "1,shop,one’s store「a shop」,\n", encoding="cp932")
    assert read_definitions(path, language="en") == ["one’s store「a shop」"]


@pytest.mark.parametrize(
    ("encoding", "newline", "filler", "last_definition"),
    [("utf-16-be", "\n", "語", "𠮷"), ("cp932", "\r", "言葉の意味を示す。", "表"), ("cp932", "\n", "x", "表示。")],
)
def test_encoding_is_detected_above_one_megabyte(write, encoding, newline, filler, last_definition):
    for padding in ("", "x"):  # shifts the bytes at which the sample ends
        definitions = [padding + "x", *[(filler * 2001)[:2001]] * 600, last_definition]
        text = HEADER + "".join(f"{index},a,{text},\n" for index, text in enumerate(definitions))
        bom = "\ufeff" if encoding == "utf-16-be" else ""
        assert read_definitions(write(bom + text.replace("\n", newline), encoding=encoding)) == definitions


def test_missing_column_error_lists_the_columns_found(write):
    path = write('{"sense_id": "1", "headword": "結ぶ", "gloss": "つなぐ。", "parent": null}\n', "senses.jsonl")
    with pytest.raises(
        GogiError, match=r"no column `definition`, `parent_id`; .* `gloss`, `parent`.*dictionary.columns"
    ):
        read_definitions(path)
    assert read_definitions(path, columns={"definition": "gloss", "parent_id": "parent"}) == ["つなぐ。"]
    with pytest.raises(GogiError, match=r"`columns`: .*not 'gloss'"):
        read_definitions(path, columns={"gloss": "definition"})


@pytest.mark.parametrize("name", ["senses.xlsx", "senses.csv"])
def test_columns_map_the_headers(tmp_path, name):
    rows = [[1, "結ぶ", "つなぐ。", None, "unused"], [2, "結ぶ", "しばる。", 1, "unused"]]
    path = write_rows(tmp_path / name, [*JAPANESE_COLUMNS.values(), "definition"], rows)
    if name == "senses.csv":
        path.write_bytes(path.read_text("utf-8").encode("cp932"))
    assert read_definitions(path, columns=JAPANESE_COLUMNS) == ["つなぐ。", "しばる。"]
    assert gogi.read_dictionary(path, "table", columns=JAPANESE_COLUMNS).edges == [("2", "1")]
    with pytest.raises(GogiError, match=r"no column `sense_id`.* found are `語義ID`, `見出し語`"):
        read_definitions(path)


def test_na_is_no_parent_unless_a_sense_has_that_id(write):
    text = '"","sense_id","headword","definition","parent_id","reading"\n"1",1,"a","x",NA,NA\n"2",2,"a","y",1,NA\n'
    dictionary = gogi.read_dictionary(write(text), "table")
    assert (dictionary.edges, dictionary.senses[0].reading) == ([("2", "1")], "")
    assert gogi.read_dictionary(write(text + '"3","NA","a","z",,\n'), "table").edges == [("1", "NA"), ("2", "1")]


def test_last_suffix_decides_the_format(write):
    text = HEADER + "1,a,x,\n"
    assert read_definitions(write(text, "senses.json.csv")) == ["x"]
    assert read_definitions(write(gzip.compress(text.encode()), "senses.json.csv.gz")) == ["x"]


def test_middle_dot_in_a_loanword_does_not_split_spellings(write):
    text = HEADER.replace("\n", ",spellings\n") + "1,アイス,菓子。,,アイス・クリーム\n2,あう,会う。,,合う・遇う／逢う\n"
    senses = gogi.read_dictionary(write(text), "table").senses
    assert [sense.spellings for sense in senses] == [("アイス・クリーム",), ("合う", "遇う", "逢う")]


def test_ids_that_differ_only_in_jis_variants_stay_distinct(write):
    assert gogi.read_dictionary(write(HEADER + "a～,a,x,\na〜,a,y,a～\n"), "table").edges == [("a〜", "a～")]


def test_workbook_with_notes_title_and_merged_cells(tmp_path):
    path = tmp_path / "senses.xlsx"
    rows = [["Title"], [], [None, *COLUMNS], [None, 1, "a", "x"], [None, 2, "b", "y", 1], [None, 3, None, "z"]]
    workbook = write_workbook(path, notes=[["Read me"]], senses=rows)
    workbook["senses"].merge_cells("C5:C6")
    workbook["senses"].merge_cells("E5:E6")
    workbook.save(path)
    dictionary = gogi.read_dictionary(path, "table")
    assert [sense.headword for sense in dictionary.senses] == ["a", "b", "b"]
    assert dictionary.edges == [("2", "1"), ("3", "1")]
    workbook["senses"]["E4"] = "#REF!"
    workbook.save(path)
    with pytest.raises(GogiError, match="line 4: the parent '#REF!'"):
        read_definitions(path)


def test_workbook_with_two_tables_is_ambiguous(tmp_path):
    path = tmp_path / "senses.xlsx"
    workbook = write_workbook(path, old=[COLUMNS, [1, "a", "x"]], new=[COLUMNS, [1, "a", "y"]])
    with pytest.raises(GogiError, match="the sheets `old`, `new` each hold a table"):
        read_definitions(path)
    workbook["old"].sheet_state = "hidden"
    workbook.active = 1
    workbook.save(path)
    assert read_definitions(path) == ["y"]


def test_workbook_limits(tmp_path):
    path = tmp_path / "senses.xlsx"
    workbook = write_workbook(path, senses=[COLUMNS, [1, "a", "x"]])
    workbook["senses"]["XFD1048576"] = "stray"
    workbook.save(path)
    with pytest.raises(GogiError, match="spans 1,048,576 rows and 16,384 columns"):
        read_definitions(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 51_000_000)
    with pytest.raises(GogiError, match="expands to 51 MB"):
        read_definitions(path)


@pytest.mark.parametrize(
    ("language", "encoding", "definition"),
    [
        ("ko", "cp949", "글을 쓰는 도구"),
        ("zh", "gbk", "写字用的工具"),
        ("zh", "big5", "寫字用的工具"),
        ("th", "cp874", "เครื่องมือสำหรับเขียน"),
        ("pl", "cp1250", "narzędzie służące do pisania"),
        ("ru", "cp1251", "предмет для письма"),
    ],
)
def test_legacy_encoding_of_the_language_is_read(write, language, encoding, definition):
    assert read_definitions(write(f"{HEADER}1,a,{definition},\n", encoding=encoding), language=language) == [definition]


def test_uncertain_encoding_is_named(write, caplog):
    assert read_definitions(write(f"{HEADER}1,a,20°C,\n", encoding="cp1252"), language="en") == ["20°C"]
    assert "the encoding is uncertain, and was read as cp1252: '1,a,20°C,'" in caplog.text


@pytest.mark.parametrize("root_parent", ["#N/A", 0, 1])
def test_root_and_padded_parent_id(tmp_path, root_parent):
    rows = [[1, "pen", "a tool", root_parent], [2, "quill", "#REF!", "0001"]]
    dictionary = gogi.read_dictionary(write_rows(tmp_path / "senses.xlsx", COLUMNS, rows), "table", "en")
    assert (dictionary.edges, dictionary.senses[1].definition) == ([("2", "1")], "")
    assert dictionary.left_out == {"definitions that are a spreadsheet's error value": 1}


def test_formula_without_a_stored_value_is_named(tmp_path):
    workbook = write_workbook(path := tmp_path / "senses.xlsx", senses=[COLUMNS, [1, "a", "x"], [2, "b", "y"]])
    workbook["senses"]["D3"] = "=A2"
    workbook.save(path)
    with pytest.raises(GogiError, match="line 3: the cell D3 has a formula with no stored value"):
        read_definitions(path)
