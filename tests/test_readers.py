"""The readers of structured dictionaries, on synthetic entries."""

import gzip
import json
import subprocess
import sys

import pandas as pd
import pytest
from examples import ENTRY

import gogi
from gogi import GogiError
from gogi.config.model import DictionaryConfig
from gogi.config.registry import READERS, ReaderEntry
from gogi.dictionary.load import read_dictionary
from gogi.dictionary.sampling import sample_headwords

XML = """\
<?xml version="1.0" encoding="Shift_JIS"?>
<gda><entry id="07001" entry="たたむ 畳む" type="x"><hd>たたむ</hd><hst>たゝむ</hst><orth>畳む</orth>
  <sense senseid="07001.0.0.0"><pos>五他</pos>
    <sense senseid="07001.0.1.0">&lt;1&gt;<su>折って小さくする。</su><eg>布団（ふとん）を―</eg>
      <rem>「たとむ」とも言った。</rem></sense>
    <sense senseid="07001.0.2.0">&lt;2&gt;<usg>商</usg><su>続けてきた事をやめる。</su>
      <sense senseid="07001.0.2.1">&lt;ア&gt;（店などを）閉じる。「<eg>店を―</eg>」</sense>
      <sense senseid="07001.0.2.2">&lt;イ&gt;<gram>《多く「…に―」の形で》</gram>心にしまう。派生｜たたみ</sense>
    </sense>
  </sense>
</entry></gda>
"""
GCIDE = """\
00-database-short
   An invented dictionary

Florp \\Florp\\ (fl[^o]rp), Florpe
\\Florpe\\, v. t. [OE. florpen. See
   {Flap}.]
   1. To fold (a caf['e] cloth) twice. [Obs.] "Florp it
      well." --Anon.
      [1913 Webster]

            She florped the sail.                 --A. Poet.
      [1913 Webster]

   Note: Said of sails, as in Acts i.
         2. and elsewhere.

   2. (Naut.)
      (a) To {reef}.
      (b) To furl.
          [1913 Webster + PJC]

   2. To give up.

   {To florp out} (Law), to withdraw.
      (a) From a suit.

Florp \\Florp\\, n.
   A fold.
"""
TABLE = 'sense_id,headword,definition,parent_id\n007,null,"NA, or ""nan""",\n8,畳む,折る。,007\n'
ROWS = [("007", "null", 'NA, or "nan"'), ("8", "畳む", "折る。")]


def get_definitions(dictionary):
    return {sense.sense_id: sense.definition for sense in dictionary.senses}


@pytest.mark.parametrize("encoding", ["cp932", "utf-8-sig", "euc_jp", "utf-16"])
def test_both_forms_of_iwanami_give_the_same_dictionary(write, encoding):
    dash = "―" if encoding != "euc_jp" else "‐"
    directory = write(XML.replace("―", dash), "辞書 1/dict01/07/07001.dict", encoding).parents[2]
    assert gogi.read_dictionary(directory, "iwanami-xml") == gogi.read_dictionary(
        write(ENTRY.replace("―", dash)), "iwanami"
    )


def test_xml_sub_entry_is_a_compound_with_labels_in_its_root(write):
    text = (
        '<entry entry="めいし"><pos>名</pos><sense senseid="00012-1.0.1.0"><orth>名刺／名札</orth>札。</sense></entry>'
    )
    dictionary = gogi.read_dictionary(write(text, "00012-1.dict"), "iwanami-xml")
    assert get_definitions(dictionary) == {"12-1-0-0-0": "((名))", "12-1-0-1-0": "【名刺／名札】札。"}
    assert (dictionary.senses[1].spellings, dictionary.edges) == (("名刺", "名札"), [("12-1-0-1-0", "12-1-0-0-0")])


def test_gcide_entries_are_parsed_into_sense_trees(write):
    dictionary = gogi.read_dictionary(write(gzip.compress(GCIDE.encode()), "gcide.dict.dz"), "gcide")
    assert get_definitions(dictionary) == {
        "Florp:1": "((v. t.)) ▽OE. florpen. See Flap.",
        "Florp:1.1": "<1>《Obs.》 To fold （a cafe cloth） twice. 「Florp it well.」（Anon） "
        "「She florped the sail.」（A. Poet） ▽Note: Said of sails, as in Acts i. 2. and elsewhere.",
        "Florp:1.2": "<2>〔Naut.〕",
        "Florp:1.2.1": "<a> To reef.",
        "Florp:1.2.2": "<b> To furl.",
        "Florp:1.3": "<2> To give up.",
        "To florp out:1": "〔Law〕 to withdraw.",
        "To florp out:1.1": "<a> From a suit.",
        "Florp:2": "((n.)) A fold.",
    }
    assert all(child.rpartition(".")[0] == parent for child, parent in dictionary.edges)
    assert (len(dictionary.edges), sum(dictionary.left_out.values())) == (6, 1)
    assert get_definitions(gogi.clean(dictionary, "B12345"))["Florp:1.1"].split() == ["To", "fold", "twice."]
    assert "Florp:1.2" not in get_definitions(gogi.clean(dictionary, "B"))


def test_kaikki_resolves_parents_by_gloss(write):
    senses = [
        {"glosses": ["折る"], "tags": ["dated"], "topics": ["craft"], "examples": [{"text": "紙(かみ)を畳む"}]},
        {"glosses": ["折る", "しまう。"]},
        {"glosses": ["しまう。", "閉じる。"]},
        {"glosses": ["見出しだけ", "やめる。"]},
        {"tags": ["no-gloss"]},
    ]
    entry = {"word": "たたむ", "lang_code": "ja", "pos": "verb", "pos_title": "動詞", "senses": senses}
    entries = [
        entry | {"forms": [{"form": "畳む", "tags": ["kanji"]}]},
        entry | {"senses": senses[:1]},
        entry | {"pos": "character"},
        entry | {"lang_code": "en"},
    ]
    dictionary = gogi.read_dictionary(write("\n\n".join(map(json.dumps, entries))), "kaikki")
    first_definition = "〔craft〕《dated》折る。「紙（かみ）を畳む」"
    assert {key.removeprefix("たたむ:verb:"): text for key, text in get_definitions(dictionary).items()} == {
        "1": "((動詞))",
        "1.1": first_definition,
        "1.1.1": "しまう。",
        "1.1.1.1": "閉じる。",
        "1.2": "見出しだけ。",
        "1.2.1": "やめる。",
        "2.1": f"((動詞)){first_definition}",
    }
    assert [child.rpartition(".")[0] == parent for child, parent in dictionary.edges] == [True] * 5
    assert (dictionary.senses[0][2:4], list(dictionary.left_out.values())) == (("たたむ", ("畳む",)), [1, 1, 1])


def test_kaikki_reads_ruby_and_spelling_entries_and_skips_romanizations(write):
    senses = [{"glosses": ["語釈。"]}]
    ruby = [["取", "と"], ["出", "だ"]]
    entries = [
        {"word": "畳む", "pos": "character", "senses": [{"form_of": [{"word": "たたむ"}]}]},
        {"word": "取り出す", "forms": [{"form": "取り出す", "tags": ["canonical"], "ruby": ruby}]},
        {"word": "toridasu", "pos": "romanization"},
        {"word": "たたむ", "pos_title": None},
        {"word": "fold", "lang_code": "en", "senses": "not validated"},
    ]
    lines = [json.dumps({"lang_code": "ja", "pos": "verb", "senses": senses} | entry) for entry in entries]
    dictionary = gogi.read_dictionary(write("\n".join(lines)), "kaikki")
    assert [sense[1:4] for sense in dictionary.senses] == [
        ("取り出す", "とりだす", ("取り出す",)),
        ("たたむ", "たたむ", ("畳む",)),
    ]
    assert dictionary.left_out["romanizations"] == 1
    assert gogi.read_dictionary(write("[\n" + ",\n".join(lines) + "\n]"), "kaikki") == dictionary


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((TABLE, encoding) for encoding in ("utf-8", "utf-8-sig", "cp932", "euc_jp", "utf-16")),
        ("My dictionary,,,\r\n\r\n" + TABLE.replace("\n", "\r\n") + ",,,\r\n", "utf-8"),
        (
            'sep=;\nParent ID;x;SENSE_ID;Headword;Definition\n;1,5;007;null;"NA, or ""nan"""\n007;;8;畳む;折る。',
            "utf-8",
        ),
        ('sense_id\theadword\tdefinition\tparent_id\n007\tnull\tNA, or "nan"\n8\t畳む\t折る。\t007', "utf-8"),
        (
            '{"sense_id": "007", "headword": "null", "definition": "NA, or \\"nan\\""}\n\n'
            '{"sense_id": 8, "headword": "畳む", "definition": "折る。", "parent_id": "007"}',
            "utf-8",
        ),
    ],
)
def test_table_is_read_in_any_encoding_and_dialect(write, text, encoding):
    dictionary = gogi.read_dictionary(write(text, encoding=encoding), "table")
    assert [(sense.sense_id, sense.headword, sense.definition) for sense in dictionary.senses] == ROWS
    assert dictionary.edges == [("8", "007")]


@pytest.mark.parametrize("writer_method", ["to_parquet", "to_csv"])
def test_pandas_floats_are_ids_and_a_repeated_row_adds_a_parent(tmp_path, writer_method):
    columns = {"sense_id": [1, 2, 3, 3], "headword": [*"abcc"], "definition": [*"xyzz"], "parent_id": [None, 1, 1, 2]}
    getattr(pd.DataFrame(columns), writer_method)(tmp_path / "table")
    dictionary = gogi.read_dictionary(tmp_path / "table", "table")
    assert dictionary.edges == [("2", "1"), ("3", "1"), ("3", "2")]
    assert {edge.parent for edge in sample_headwords(dictionary, 1).edges} in ({"1"}, {"2"})


def test_pre_split_graph_preserves_relations_and_partitions(write):
    write('# made today\r\n007\tisa\tbig_cat\r\n\r\n"007"\t"isa"\t"big_cat"\r\n', "graph/train.txt")
    write("head,relation,tail\nnull,eats,007\n", "graph/dev.csv")
    write("null isa big_cat\n", "graph/TEST.txt")
    directory = write("007\ta spy (secret)\n", "graph/entity2text.txt").parent
    graph = gogi.read_dictionary(directory, "table", "en")
    assert get_definitions(graph) == {"007": "a spy （secret）", "big_cat": "big cat", "null": "null"}
    assert graph.edges == [
        ("007", "big_cat", "isa", "train"),
        ("null", "007", "eats", "valid"),
        ("null", "big_cat", "isa", "test"),
    ]
    write("007\tisa\tbig_cat\n", "graph/TEST.txt")
    with pytest.raises(GogiError, match=r"TEST\.txt: this file has no unique triple"):
        gogi.read_dictionary(directory, "table")


@pytest.mark.parametrize(
    "train",
    [
        "My own graph\n\ncat\t\tisa\tbig cat\n",
        "cat;isa;big cat\n",
        "My graph\nNote,Tail,Head,Relation\nnew,big cat,cat,isa\n",
        '"subject"\t"predicate"\t"object"\n"cat"\t"isa"\t"big cat"\n',
    ],
)
def test_pre_split_graph_accepts_spreadsheet_exports(write, train):
    write("a\tisa\tb\n", "graph/valid.txt")
    write("b\tisa\tc\n", "graph/test.txt")
    directory = write(train, "graph/train.txt").parent
    assert gogi.read_dictionary(directory, "table").edges[:-2] == [("cat", "big cat", "isa", "train")]
    write("cat\tisa\t\ndog\tisa\tpet\n", "graph/train.txt")
    with pytest.raises(GogiError, match="line 1: this line must be"):
        gogi.read_dictionary(directory, "table")


XML_WITH_ENTITIES = '<!DOCTYPE gda [\n<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><gda>&b;</gda>'
DEEPLY_NESTED_ENTRY = json.dumps({"word": "語", "lang_code": "ja", "senses": [{"glosses": list(map(str, range(60)))}]})


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("table", TABLE.replace(",\n", ",8\n", 1), r"line \d: the parent ids form a cycle \(.* → .* → "),
        ("table", TABLE + "9,語,x,7", "line 4: the parent '7' of 9 is not a sense id"),
        ("table", TABLE + "8,語,x,", "line 4: sense 8 is also on line 3"),
        ("table", TABLE + "9,語,x, and y,8", "line 4: this row has more cells"),
        ("table", TABLE + '9,語,"x,8\n10,語,y,8', "line 4: can't read this row"),
        ("table", TABLE + f"9,語,{'長' * 30_000},8", "line 4: this definition has over 20,000"),
        ("table", TABLE + f"9,語,{'（' * 60},8", "line 4: more than 50 brackets"),
        ("table", ENTRY, "no column `sense_id`"),
        ("table", b"PK\x03\x04", "truncated or damaged"),
        ("table", b"PAR1", "damaged or truncated"),
        ("table", '{"sense_id": ' + "[" * 100_000, "line 1: this line is not a JSON object"),
        ("kaikki", TABLE, "line 1: can't read this line"),
        ("kaikki", DEEPLY_NESTED_ENTRY, "nested over 50 deep"),
        ("gcide", ENTRY, "no senses found"),
        ("iwanami", XML, "no senses found"),
        ("iwanami-xml", ENTRY, "line 1: this is not well-formed XML"),
        ("iwanami-xml", XML[:-30], "line 9: this is not well-formed XML"),
        ("iwanami-xml", XML_WITH_ENTITIES, "line 2: this XML defines entities"),
        ("iwanami-xml", XML.replace("五他", "<su>" * 9000 + "</su>" * 9000), "nested over 200 deep"),
    ],
    ids=lambda value: value[:25],
)
def test_malformed_dictionary_raises_error(write, format, text, message):
    with pytest.raises(GogiError, match=message):
        gogi.read_dictionary(write(text), format)


def test_triples_of_an_earlier_partition_are_dropped_and_counted(write):
    write("a\tr\tb\nb\tr\tc\n", "graph/train.txt")
    write("b\tr\tc\na\tr\tc\n", "graph/valid.txt")
    graph = gogi.read_dictionary(write("a\tr\tb\na\tr\tc\nc\tr\td\n", "graph/test.txt").parent, "table")
    assert graph.edges[2:] == [("a", "c", "r", "valid"), ("c", "d", "r", "test")]
    assert graph.left_out == {
        "valid triples that are also in train": 1,
        "test triples that are also in train": 1,
        "test triples that are also in valid": 1,
    }


def test_registered_reader_receives_path_and_options(write, monkeypatch):
    code = "def read_toy(path, options):\n    return path.read_text(), options.language\n"
    monkeypatch.syspath_prepend(write(code, "toy_reader.py").parent)
    monkeypatch.setitem(READERS, "gcide", ReaderEntry("toy_reader:read_toy"))
    assert read_dictionary(DictionaryConfig(format="gcide", path=write("text"), language="en")) == ("text", "en")


def test_reading_one_format_imports_no_other_reader(write):
    code = "import sys, gogi; gogi.read_dictionary(sys.argv[1], 'iwanami'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, write(ENTRY)], text=True).split()
    imported = [name for name, entry in READERS.items() if entry.target.partition(":")[0] in modules]
    assert imported == ["iwanami"]


def test_format_without_default_path_requires_one():
    with pytest.raises(GogiError, match="the kaikki format requires a path"):
        gogi.read_dictionary(None, "kaikki")
