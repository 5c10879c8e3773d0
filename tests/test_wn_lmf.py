import io
import lzma
import tarfile

import pandas as pd
import pytest
from examples import SAMPLE
from lmf_data import format_entry, format_lexicon, format_resource, format_synset, list_validation_codes, wrap_lexicons
from runs import run_snakemake

import gogi
from gogi.dictionary.inventory import read_inventory

ENGLISH = [
    ("en-vessel", "vessel", "", ("vessel",), "a container （for liquid）."),
    ("en-jug", "jug", "", ("jug", "pitcher"), "a vessel that pours. 「a jug of milk」"),
    ("en-ewer", "jug", "", ("jug", "ewer"), "a pouring vessel."),
    ("en-spout", "spout", "", ("spout",), ""),
]
EDGES = [("en-ewer", "en-vessel"), ("en-spout", "en-ewer"), ("en-jug", "en-vessel")]


@pytest.mark.parametrize("version", ["1.0", "1.1", "1.3", "relaxed-1.4", "1.5"])
def test_each_version_gives_the_synsets_of_the_language(write, version):
    dictionary = gogi.read_dictionary(write(format_resource(version)), "wn-lmf", "en")
    assert ([sense[:5] for sense in dictionary.senses], dictionary.edges) == (ENGLISH, EDGES)
    assert dictionary.left_out == {
        "synsets of lexicons in other languages": 2,
        '<SynsetRelation relType="mero_part"> elements': 1,
    }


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
        (' synset="en-spout"', "", "line 9: this <Sense> lacks the required attribute `synset`"),
        ("en-GB", "fr", "Set `dictionary.language` to one of: fr, ja"),
        ("LexicalResource>", "TEI>", "this file is TEI, not `wn-lmf`"),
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
    assert gogi.read_dictionary(path, "wn-lmf" if suffix == "xml" else "table", "ja", placeholders=True) == source
    with pytest.raises(gogi.GogiError, match="this file exists"):
        gogi.write_dictionary(source, path)


@pytest.mark.parametrize("name", ["release.tar.xz", "release.tar.gz", "release.tgz"])
def test_release_archive_is_read(tmp_path, name):
    with tarfile.open(tmp_path / name, "w:xz" if name.endswith("xz") else "w:gz") as archive:
        for member_name, text in (("wn/LICENSE", "MIT"), ("wn/wn.xml", format_resource()), ("wn/README.md", "")):
            member = tarfile.TarInfo(member_name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    assert [sense[:5] for sense in gogi.read_dictionary(tmp_path / name, "wn-lmf").senses] == ENGLISH


BATS = wrap_lexicons(
    format_lexicon(
        "x",
        "en",
        '<LexicalEntry id="x-bat"><Lemma writtenForm="bat" partOfSpeech="n"/>'
        '<Sense id="x-bat__1.05.00.." synset="x-a" n="2"/>'
        '<Sense id="x-bat-b" synset="x-b" n="1" dc:identifier="bat%1:06:00::"/></LexicalEntry>',
        format_entry("x", "mole", "d", "c"),
        format_entry("x", "flier", "c", "a"),
        format_synset("x", "a", "", "<Definition>a mammal that flies</Definition>"),
        format_synset("x", "b", "", "<Definition>a club that hits a ball</Definition>"),
        format_synset("x", "c", "", "<Definition>a spy</Definition>"),
        format_synset("x", "d", "", "<Definition>a mammal that digs</Definition>"),
    )
)


def test_senses_are_in_the_order_of_their_entry(write):
    senses = gogi.read_dictionary(write(BATS), "wn-lmf").senses
    assert [sense.sense_id for sense in senses] == ["x-b", "x-a", "x-d", "x-c"]


def test_corpus_with_sense_keys_and_untagged_text_is_scored(tmp_path, write):
    write(BATS, "bats.xml")
    sentences = [("hits a ball", "bat", "bat%1:06:00::"), ("flies", "bat", "bat%1:05:00::"), ("", "flier", "x-c")]
    elements = [
        f'<sentence>The <instance id="t{index}" lemma="{lemma}" pos="NOUN">{lemma}</instance> {text}</sentence>'
        for index, (text, lemma, _) in enumerate(sentences)
    ]
    write(f"<corpus>{''.join(elements)}</corpus>", "test.data.xml")
    write("".join(f"t{index} {key}\n" for index, (*_, key) in enumerate(sentences)), "test.gold.key.txt")
    config = {
        "dictionary": {"format": "wn-lmf", "path": "bats.xml", "language": "en"},
        "tokenizer": {"name": "nltk"},
        "wsd": {"datasets": [{"name": "test", "path": "test.data.xml"}]},
        "similarity": {"datasets": []},
    }
    run = run_snakemake(tmp_path, target := "results/wsd/corpora/test.parquet", config=config)
    assert run.status == 0, run.output
    instances = pd.read_parquet(tmp_path / target)
    assert instances["text"].tolist() == ["The bat hits a ball", "The bat flies", "The flier"]
    assert instances["gold"].map(list).tolist() == [[0], [1], [3]]
    inventory = read_inventory(tmp_path / "results/wsd/inventory.safetensors")
    assert [inventory.entry_senses[entries].tolist() for entries in instances["candidates"]] == [[0, 1], [0, 1], [3, 1]]


def test_japanese_forms_are_the_reading_and_the_variants(write):
    scripts = {"みかん": "hira", "ミカン": "kana", "mikan": "latn", "密柑": ""}
    forms = "".join(f'<Form writtenForm="{form}" script="{script}"/>' for form, script in scripts.items())
    lexicon = format_lexicon("x", "ja", format_entry("x", "蜜柑", "a", extra=forms), format_synset("x", "a", ""))
    dictionary = gogi.read_dictionary(write(wrap_lexicons(lexicon)), "wn-lmf", "ja")
    assert dictionary.senses[0][1:4] == ("蜜柑", "みかん", ("蜜柑", "ミカン", "密柑"))
    assert dictionary.left_out == {'<Form script="latn"> elements': 1}


def test_part_of_speech_is_the_attribute_and_not_the_end_of_the_id(tmp_path, write):
    synset = format_synset("x", "00001-n", "").replace('partOfSpeech="n"', 'partOfSpeech="v"')
    dictionary = gogi.read_dictionary(write(wrap_lexicons(format_lexicon("x", "en", synset))), "wn-lmf")
    gogi.write_dictionary(dictionary, tmp_path / "copy.xml")
    assert 'partOfSpeech="v"' in (tmp_path / "copy.xml").read_text("utf-8")


def test_extension_adds_to_its_base_or_is_counted(write):
    extension = (
        '<LexiconExtension id="e" language="en"><Extends id="en" version="1"/>'
        '<ExternalLexicalEntry id="en-spout"><ExternalSense id="en-spout-spout"><Example>a bent spout</Example>'
        '</ExternalSense></ExternalLexicalEntry><ExternalSynset id="en-spout"><Definition>a lip</Definition>'
        f"</ExternalSynset>{format_synset('e', 'new', '')}</LexiconExtension>"
    )
    text = format_resource().replace("</LexicalResource>", f"{extension}</LexicalResource>")
    assert gogi.read_dictionary(write(text), "wn-lmf").senses[3].source.text == 'a lip; "a bent spout"'
    counts = gogi.read_dictionary(write(wrap_lexicons(extension)), "wn-lmf").left_out
    assert (counts["<ExternalSynset> elements"], counts["<ExternalLexicalEntry> elements"]) == (1, 1)


def test_synset_without_a_parent_borrows_its_nearest_ancestor(write):
    synsets = [format_synset("ja", "spout", "i4"), format_synset("ja", "jug", "i2", hypernym="spout")]
    text = format_resource().replace(format_synset("ja", "b", "i2"), "".join(synsets))
    assert gogi.read_dictionary(write(text), "wn-lmf", "ja").edges == [("ja-jug", "ja-spout"), ("ja-spout", "ja-a")]
