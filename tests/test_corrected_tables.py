"""`gogi correct` on a table gives the user's file back, with only the accepted changes."""

import csv
import datetime
import gzip
import io
import json
import random
import stat
import zipfile

import openpyxl
import pandas as pd
import pytest
from corrections import accept_random_findings, merge, move, parse_source

import gogi
from gogi.cli import main

COLUMNS = {"sense_id": "番号", "headword": "語", "definition": "説明", "parent_id": "上位"}
HEADER = ["備考", "番号", "語", "上位", "説明"]
NOTES = ["", "=1+1", 'a "quoted", note', "髙橋\n確認", "-x", "～的 (半角)", "a;b|c"]
FORMATS = ["csv", "cp932.csv", "utf16.tsv", "csv.gz", "jsonl", "json", "parquet", "xlsx"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def generate_rows(rng):
    rows = []
    for number in range(1, rng.randint(4, 12)):
        text = f"意味{number}。" + rng.choice(["", f"「例{number}」", "(～の)", "二\n行"])
        parents = rng.sample(range(1, number), min(number - 1, rng.choice([0, 1, 1, 2])))
        rows += [[rng.choice(NOTES), number, f"語{number}", parent, text] for parent in parents or [None]]
    return rows


def write_table(path, rows):
    records = [dict(zip(HEADER, row, strict=True)) for row in rows]
    if path.suffix == ".parquet":
        pd.DataFrame(records).to_parquet(path)
    elif path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        for row in [["title"], HEADER, *rows]:
            workbook.active.append([None, *row])
        workbook.save(path)
    elif path.suffix == ".json":
        path.write_text(json.dumps(records, indent=2))
    elif path.suffix == ".jsonl":
        records = [{key: value for key, value in record.items() if value is not None} for record in records]
        path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")
    else:
        stream = io.StringIO()
        csv.writer(stream, delimiter="\t" if path.suffix == ".tsv" else ";").writerows([["title"], [], HEADER, *rows])
        encoding = "cp932" if "cp932" in path.name else "utf-16" if "utf16" in path.name else "utf-8"
        content = stream.getvalue().encode(encoding)
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


def read_rows(path):
    """Return the data rows, by a reader other than gogi's. An id is an int, and an empty cell is None."""
    if path.suffix == ".parquet":
        rows = pd.read_parquet(path).astype(object).where(pd.notna, None).to_numpy().tolist()
    elif path.suffix == ".xlsx":
        rows = [row[1:] for row in openpyxl.load_workbook(path).active.iter_rows(min_row=3, values_only=True)]
    elif path.suffix in (".json", ".jsonl"):
        text = path.read_text("utf-8")
        records = json.loads(text) if path.suffix == ".json" else map(json.loads, text.splitlines())
        rows = [list(map(record.get, HEADER)) for record in records]
    else:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        text = content.decode("cp932" if "cp932" in path.name else "utf-16" if "utf16" in path.name else "utf-8")
        cells = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t" if path.suffix == ".tsv" else ";"))
        rows = [[int(cell) if cell.isdecimal() else cell for cell in row] for row in cells[3:]]
    return [[cell or None for cell in row] for row in rows if any(row)]


@pytest.mark.parametrize("suffix", FORMATS)
def test_random_decisions_change_only_their_cells(tmp_path, suffix):
    for seed in range(15):
        rng = random.Random(seed)
        (directory := tmp_path / str(seed)).mkdir()
        write_table(source := directory / f"source.{suffix}", generate_rows(rng))
        review = parse_source(directory, source.name, "table", "ja", columns=COLUMNS)
        gogi.write_corrected_dictionary(copy := directory / f"copy.{suffix}", directory / "results")
        assert (gzip.decompress if suffix == "csv.gz" else bytes)(copy.read_bytes()) == (
            gzip.decompress if suffix == "csv.gz" else bytes
        )(source.read_bytes())

        dictionary = gogi.read_dictionary(source, "table", columns=COLUMNS)
        corrections = accept_random_findings(review, dictionary, rng, rng.randint(1, 8))
        gogi.write_corrected_dictionary(output := directory / f"output.{suffix}", directory / "results")
        actual, expected = gogi.read_dictionary(output, "table", columns=COLUMNS), corrections.build_dictionary()
        assert sorted(actual.edges) == sorted(expected.edges), seed
        assert {sense.sense_id: sense.definition for sense in actual.senses} == {
            sense.sense_id: sense.definition for sense in expected.senses
        }
        merges = corrections.original_by_duplicate
        changed_ids = {child for child, _ in {*dictionary.edges} ^ {*expected.edges}} | {*merges, *merges.values()}
        source_rows, output_rows = read_rows(source), read_rows(output)
        assert [row for row in output_rows if str(row[1]) not in changed_ids] == [
            row for row in source_rows if str(row[1]) not in changed_ids
        ]
        assert {tuple(row[:3]) for row in output_rows} <= {tuple(row[:3]) for row in source_rows}
        assert all(isinstance(row[3], int | float | None) for row in output_rows)


def test_workbook_retains_its_sheets_styles_and_types(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in [
        HEADER,
        [datetime.date(2026, 4, 1), 1, "器", None, "入れ物。"],
        [None, 2, "道具", None, "使う物。"],
        [None, 3, "皿", 2, "浅い器。"],
    ]:
        sheet.append(row)
    sheet["D4"].font = openpyxl.styles.Font(bold=True)
    workbook.create_sheet("凡例").append(["=COUNT(Sheet!B:B)", "説明"])
    workbook.save("source.xlsx")
    parse_source(tmp_path, "source.xlsx", "table", "ja", columns=COLUMNS).record_decision(
        move("3", "2", "1"), "accepted"
    )
    main(["correct", "output.xlsx"])
    source, output = zipfile.ZipFile("source.xlsx"), zipfile.ZipFile("output.xlsx")
    assert [name for name in source.namelist() if source.read(name) != output.read(name)] == [
        "xl/worksheets/sheet1.xml"
    ]
    cells = {cell.coordinate: cell for row in openpyxl.load_workbook("output.xlsx").active for cell in row}
    changes = {key: cell.value for key, cell in cells.items() if cell.value != sheet[key].value and key != "A2"}
    assert (changes, cells["D4"].font.bold, cells["A2"].value.year) == ({"D4": 1}, True, 2026)
    assert gogi.read_dictionary("output.xlsx", "table", columns=COLUMNS).left_out == {
        "rows of the sheet `凡例`": 1,
        "values in the column `備考`": 1,
    }


def test_changed_cell_leaves_a_merged_range_and_a_shared_formula_intact(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [HEADER, *([None, number, f"語{number}", None, f"意味{number}。"] for number in range(1, 7))]:
        workbook.active.append(row)
    workbook.active["D4"] = 1
    workbook.active.merge_cells("D4:D5")
    workbook.active["D6"] = workbook.active["D7"] = 77
    workbook.save(stream := io.BytesIO())
    with zipfile.ZipFile(stream) as template, zipfile.ZipFile("source.xlsx", "w") as archive:
        for name in template.namelist():
            content = template.read(name).replace(b"<v>77</v>", b'<f t="shared" si="0" ref="D6:D7">B2</f><v>1</v>', 1)
            archive.writestr(name, content.replace(b"<v>77</v>", b'<f t="shared" si="0"/><v>2</v>'))
    review = parse_source(tmp_path, "source.xlsx", "table", "ja", columns=COLUMNS)
    for sense_id in "35":
        review.record_decision(move(sense_id, "1", "2"), "accepted")
    main(["correct", "output.xlsx"])
    assert [cell.value for cell in openpyxl.load_workbook("output.xlsx").active["D"][3:]] == [2, 1, 2, "=B3"]


def test_text_that_nobody_decided_on_retains_its_bytes(tmp_path, write):
    lines = [
        "sense_id,headword,definition,parent_id",
        "1,梯子,昇る道具 (木の)～的",
        '2,"脚立", "二\r\n行",1',
        "3,道具,物",
    ]
    tall = b"4,\xfb\xfc,\x8d\x82\x82\xa2\x8d\x82\x82\xa2\x95\xa8\x81\x42\r\n"  # Windows' code for a rare kanji
    write("\r\n".join([*lines, ""]).encode("cp932") + tall, "source.csv").chmod(0o600)
    parse_source(tmp_path, "source.csv", "table", "ja").record_decision(move("2", "1", "3"), "accepted")
    main(["correct", "output.csv"])
    assert (tmp_path / "output.csv").read_bytes() == (tmp_path / "source.csv").read_bytes().replace(b'",1', b'",3')
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("output.csv*")} == {0o600}


def test_merge_retains_the_examples_and_logs_the_removed_row(tmp_path, write, capsys):
    rows = [
        "a,mug,a tall cup (for tea) ▽informal,,mug,",
        "b,beaker,a tall cup. 「fill the beaker」,,beaker,ask Editor 2",
    ]
    write("\n".join(["sense_id,headword,definition,parent_id,spellings,memo", *rows, ""]), "source.csv")
    parse_source(tmp_path, "source.csv", "table").record_decision(merge("b", "a"), "accepted")
    main(["correct", "output.csv"])
    assert "output.csv.changes.csv" in capsys.readouterr().out
    (sense,) = gogi.read_dictionary("output.csv", "table", "en").senses
    assert sense.spellings == ("mug", "beaker")
    assert sense.source.text == "a tall cup (for tea). 「fill the beaker」 ▽informal"
    (row,) = pd.read_csv("output.csv.changes.csv").itertuples()
    assert (row.outcome, row.file, row.line, json.loads(row.removed)["memo"]) == (
        "applied",
        "source.csv",
        3,
        "ask Editor 2",
    )


def test_conversion_retains_the_columns_and_the_text_and_names_what_it_omits(tmp_path, capsys):
    write_table(tmp_path / "source.xlsx", [["-x", 1, "語", None, "(～の)二\n行"]])
    parse_source(tmp_path, "source.xlsx", "table", "ja", columns=COLUMNS)
    main(["correct", "output.csv"])
    assert "does not hold these parts of the source: 1 rows above the header" in capsys.readouterr().err
    (sense,) = gogi.read_dictionary("output.csv", "table", columns=COLUMNS).senses
    assert (sense.source.text, pd.read_csv("output.csv")["備考"].item()) == ("(～の)二\n行", "'-x")


FRAGMENTS = [*"ab1 ,;\"'=-+@・／()（）「」。.▽猫ア<&[", "_x0041_", "((n))", "'-", "-5", "NA", "\u3000"]


def generate_dictionary(rng, language):
    """Return a dictionary as the table reader gives it, from random cells."""

    def generate_text():
        return "".join(rng.choices(FRAGMENTS, k=rng.randint(1, 7))).strip() or "x"

    sense_ids = list(dict.fromkeys(generate_text() for _ in range(6)))
    records = [
        {
            "sense_id": sense_id,
            "headword": generate_text(),
            "reading": rng.choice(["", "よみ"]),
            "spellings": list(dict.fromkeys(generate_text() for _ in range(rng.randrange(3)))),
            "definition": generate_text() + rng.choice(["", "\n"]) + generate_text(),
            "parent_id": rng.choice(["", *sense_ids[:index]]),
        }
        for index, sense_id in enumerate(sense_ids)
    ]
    with open("random.jsonl", "w", encoding="utf-8") as file:  # noqa: PTH123
        file.writelines(json.dumps(record) + "\n" for record in records)
    return gogi.read_dictionary("random.jsonl", "table", language)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl", "xml"])
def test_random_dictionary_reads_back_equal(suffix):
    for seed in range(60):
        language = ("en", "ja")[seed % 2]
        dictionary = generate_dictionary(random.Random(seed), language)
        gogi.write_dictionary(dictionary, path := f"{seed}.{suffix}")
        copy = gogi.read_dictionary(path, "wn-lmf" if suffix == "xml" else "table", language)
        assert (copy.senses, copy.edges, copy.left_out) == (dictionary.senses, dictionary.edges, {}), seed
        if suffix != "xml":
            assert [sense.source.text for sense in copy.senses] == [sense.source.text for sense in dictionary.senses]


def test_csv_has_no_formula_and_an_apostrophe_of_the_user_is_text(write):
    text = "sense_id,headword,definition\n-ish,-ish,=SUM(A1)\n2,sign,'=' in sums\n"
    dictionary = gogi.read_dictionary(write(text, encoding="utf-8-sig"), "table", "en")
    assert [sense.source.text for sense in dictionary.senses] == ["=SUM(A1)", "'=' in sums"]
    gogi.write_dictionary(dictionary, "copy.csv")
    assert pd.read_csv("copy.csv")["definition"].tolist() == ["'=SUM(A1)", "''=' in sums"]
    assert gogi.read_dictionary("copy.csv", "table", "en") == dictionary


def test_text_that_is_too_long_for_a_cell_is_an_error(tmp_path, write):
    write(f"sense_id,headword,definition,memo\n1,a,b,{'x' * 32_768}\n", "source.csv")
    parse_source(tmp_path, "source.csv", "table")
    with pytest.raises(SystemExit, match="32,768 characters, and a cell holds 32,767"):
        main(["correct", "output.xlsx"])
    assert not list(tmp_path.glob("*output*"))
