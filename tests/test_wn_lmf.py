import lzma

import pytest
from examples import SAMPLE
from lmf_data import format_resource, list_validation_codes
from wn import lmf

import gogi

ENGLISH = [
    ("en-vessel", "vessel", "", ("vessel",), "a container （for liquid）."),
    ("en-jug", "jug", "", ("jug", "pitcher"), "a vessel that pours. 「a jug of milk」"),
    ("en-ewer", "jug", "", ("jug", "ewer"), "a pouring vessel."),
    ("en-spout", "spout", "", ("spout",), ""),
]
EDGES = [("en-ewer", "en-vessel"), ("en-spout", "en-ewer"), ("en-jug", "en-vessel")]


@pytest.mark.parametrize("version", sorted(lmf.SUPPORTED_VERSIONS))
def test_each_version_gives_the_synsets_of_the_language(write, version):
    dictionary = gogi.read_dictionary(write(format_resource(version)), "wn-lmf", "en")
    assert ([sense[:5] for sense in dictionary.senses], dictionary.edges) == (ENGLISH, EDGES)
    assert dictionary.left_out == {"synsets of lexicons in other languages": 2}


def test_lexicon_without_hypernyms_takes_them_through_the_interlingual_index(write):
    dictionary = gogi.read_dictionary(write(format_resource()), "wn-lmf", "ja")
    assert [sense[:5] for sense in dictionary.senses] == [
        ("ja-a", "器", "うつわ", ("器",), "物を入れるもの。"),
        ("ja-b", "水差し", "", ("水差し",), ""),
    ]
    assert dictionary.edges == [("ja-b", "ja-a")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom.xml", format_resource().replace("\n", "\r\n").encode("utf-8-sig")),
        ("shift-jis.xml", format_resource().encode("cp932")),
        ("one-line.xml", format_resource().replace("\n", "").encode()),
        ("no-prolog.xml", format_resource().split("\n", 2)[2].encode()),
        ("packed.xml.xz", lzma.compress(format_resource().encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_saved_variants_give_the_same_senses(write, name, content):
    assert [sense[:5] for sense in gogi.read_dictionary(write(content, name), "wn-lmf").senses] == ENGLISH


def test_cycle_and_absent_target_are_counted(write):
    relations = '<SynsetRelation relType="hyponym" target="en-vessel"/><SynsetRelation relType="hypernym" target="x"/>'
    text = format_resource().replace('target="en-ewer"/>', f'target="en-ewer"/>{relations}')
    dictionary = gogi.read_dictionary(write(text), "wn-lmf")
    assert dictionary.edges == EDGES
    assert [count for reason, count in dictionary.left_out.items() if reason.startswith("hypernym")] == [1, 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</Example>", "", "line 11: this is not well-formed XML"),
        ("Example>", "Sample>", "unexpected element at line 11: Sample"),
        (' ili="i4"', "", "lacks a required attribute"),
        ("en-GB", "fr", "Set `dictionary.language` to one of: fr, ja"),
        ("LMF-1.1", "LMF-9.0", "does not read WN-LMF 9.0"),
        ("LexicalResource>", "TEI>", "not WN-LMF"),
        ('.dtd">', '.dtd" [<!ENTITY a "b">]>', "line 2: this XML defines entities"),
    ],
)
def test_bad_input_is_reported(write, old, new, message):
    with pytest.raises(gogi.GogiError, match=message):
        gogi.read_dictionary(write(format_resource().replace(old, new)), "wn-lmf")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_exported_wordnet_is_valid_and_reads_back_equal(nltk_data, tmp_path, language):
    source = gogi.read_dictionary(nltk_data, "wordnet", language)
    gogi.write_dictionary(source, path := tmp_path / "wordnet.xml")
    assert list_validation_codes(path) == ({"W301"} if language == "ja" else set())  # a synset has no Japanese lemma
    assert gogi.read_dictionary(path, "wn-lmf", language) == source
    assert 'id="gogi-s-00000020-v" ili="" partOfSpeech="v"' in path.read_text("utf-8")


@pytest.mark.parametrize("suffix", ["xml", "csv", "xlsx", "parquet", "jsonl"])
def test_exported_sample_retains_ids_notation_and_edges(tmp_path, suffix):
    source = gogi.read_dictionary(SAMPLE, "iwanami")
    gogi.write_dictionary(source, path := tmp_path / f"copy.{suffix}")
    copy = gogi.read_dictionary(path, "wn-lmf" if suffix == "xml" else "table", "ja")
    assert [(sense.sense_id, sense.reading, sense.definition) for sense in copy.senses] == [
        (sense.sense_id, sense.reading, sense.definition) for sense in source.senses
    ]
    assert sorted(copy.edges) == sorted(source.edges)
    with pytest.raises(gogi.GogiError, match="this file exists"):
        gogi.write_dictionary(source, path)
