import gzip

import pytest
from examples import ENTRY, SAMPLE

from gogi.config.model import DictionaryConfig
from gogi.dictionary.readers.iwanami import read_iwanami
from gogi.dictionary.tables import read_edges, read_senses, write_edges, write_senses
from gogi.errors import GogiError

TREE = """\
Headword あ-う【△逢う】
5-0-1-0-0 <一>【合う・×遇う】((五自))
5-0-1-1-0 <1>一つになる。↓あわす【合わす】
5-0-1-2-3 <ウ>親がない。
5-0-2-0-0 <二>人と出くわす。
5-0-2-1-0 <1>【会う】顔を見る。
5-1-0-1-0 <1>別の木。
"""


def read_file(path):
    return read_iwanami(path, DictionaryConfig(format="iwanami"))


def test_parent_is_nearest_ancestor_in_same_compound(write):
    assert dict(read_file(write(TREE)).edges) == {
        "5-0-1-1-0": "5-0-1-0-0",
        "5-0-1-2-3": "5-0-1-0-0",
        "5-0-2-1-0": "5-0-2-0-0",
    }


def test_spellings_are_inherited_from_nearest_ancestor(write):
    senses = read_file(write(TREE)).senses
    assert [sense.spellings for sense in senses] == [("合う", "遇う")] * 3 + [("逢う",), ("会う",), ("逢う",)]
    assert {(sense.headword, sense.reading) for sense in senses} == {("あ-う", "あう")}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "shift_jis", "euc_jp"])
@pytest.mark.parametrize(
    "text", [ENTRY + "7001-0-0-3-0 1〜3の「−」\n", SAMPLE.read_text("utf-8")], ids=["entry", "sample"]
)
def test_result_is_independent_of_encoding_and_whitespace(write, text, encoding):
    expected = read_file(write(text))
    reformatted = "私の辞書 2027年版\n\n" + text.replace("Headword ", "\n HEADWORD\t")
    actual = read_file(write(reformatted.replace("\n", " \r\n"), encoding=encoding))
    assert (actual.senses, actual.edges, actual.unread_lines) == (expected.senses, expected.edges, 1)


def test_gzip_file_is_read_unless_truncated(write):
    compressed = gzip.compress(ENTRY.encode())
    assert read_file(write(compressed, "complete.gz")) == read_file(write(ENTRY))
    with pytest.raises(GogiError, match=r"truncated\.gz: can't read"):
        read_file(write(compressed[:-20], "truncated.gz"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("7001-0-0-3 <3>短い", "can't read"),
        ("7001-0-0-3-0-1 長い", "can't read"),
        ("続きの行", "can't read"),
        ("7001-0-0-2-1 二度目", "also on line 5"),
        ("7002-0-0-0-0 次の語", "Put its `Headword` line above"),
        ("7001-0-0-3-03人で", "Put a space after it"),
        ("Headword 【畳む】", "has no headword"),
        ("7001-0-0-3-0 " + "語" * 20_001, "over 20,000 characters"),
        ("7001-0-0-3-0 " + "（" * 51, "more than 50 brackets"),
    ],
    ids=lambda value: value[:20],
)
def test_malformed_line_error_has_line_number(write, line, message):
    with pytest.raises(GogiError, match=rf"dictionary\.txt, line 7: .*{message}"):
        read_file(write(ENTRY + line))


def test_invalid_byte_error_has_line_number(write):
    with pytest.raises(GogiError, match="line 7: this line contains bytes"):
        read_file(write(ENTRY.encode() + b"7001-0-0-3-0 \xe3\x81"))


@pytest.mark.parametrize("text", ["", "sense_id,definition\n1,箱\n"])
def test_file_without_senses_raises_error(write, text):
    with pytest.raises(GogiError, match="no senses found"):
        read_file(write(text))


def test_senses_and_edges_round_trip_through_parquet(write, tmp_path):
    dictionary = read_file(write(TREE))
    write_senses(tmp_path / "senses", dictionary)
    write_edges(tmp_path / "edges", dictionary.edges)
    assert (read_senses(tmp_path / "senses"), read_edges(tmp_path / "edges")) == (dictionary.senses, dictionary.edges)
