import gzip

import pytest

import gogi

DOCUMENT = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>
<entry xml:id="kiln" xml:lang="en">
  <form type="lemma"><orth>kiln</orth></form>
  <form type="inflected"><orth>kilns</orth></form>
  <gramGrp><gram type="pos">noun</gram><gram type="number">singular</gram></gramGrp>
  <sense xml:id="kiln.1">
    <def>an oven (of brick)
      for <hi>firing</hi> clay</def>
    <cit type="example"><quote>the kiln cooled</quote><bibl><author>A Potter</author></bibl></cit>
    <sense><usg type="domain">brewing</usg><usg type="temporal">dated</usg><def>one for drying hops</def></sense>
    <sense/>
    <entry type="relatedEntry"><form><orth>lime kiln</orth></form><sense><def>one for lime</def></sense></entry>
  </sense>
  <sense><cit type="translationEquivalent"><form><orth>four</orth></form></cit><note>rare</note></sense>
</entry>
<superEntry>
  <form><orth>mo·at</orth></form>
  <entry><hom><gramGrp><pos>n</pos></gramGrp><def>a ditch</def></hom>
    <hom><gramGrp><pos>vt</pos></gramGrp><sense><def>to ring with a ditch</def></sense></hom></entry>
</superEntry>
<entry><form><orth>stub</orth></form></entry>
<entry><def>a definition of nothing</def></entry>
</body></text></TEI>
"""
EXPECTED = [
    ("kiln", "kiln", "((noun))"),
    ("kiln.1", "kiln", "an oven （of brick） for firing clay. 「the kiln cooled」（A Potter）"),
    ("kiln.1.1", "kiln", "〔brewing〕《dated》one for drying hops."),
    ("kiln.2", "kiln", "four. ▽rare"),
    ("lime kiln:1", "lime kiln", "one for lime."),
    ("moat:1", "moat", "((n))a ditch."),
    ("moat:2", "moat", "((vt))to ring with a ditch."),
]


def list_rows(dictionary):
    return [(sense.sense_id, sense.headword, sense.definition) for sense in dictionary.senses]


def test_nested_senses_become_edges_and_every_entry_is_read_or_counted(write):
    dictionary = gogi.read_dictionary(write(DOCUMENT), "tei")
    assert list_rows(dictionary) == EXPECTED
    assert dictionary.edges == [("kiln.1", "kiln"), ("kiln.1.1", "kiln.1"), ("kiln.2", "kiln")]
    assert dictionary.left_out == {
        "senses with no definition or translation": 1,
        "entries with no definition or translation": 1,
        "entries with no headword": 1,
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("utf16.xml", DOCUMENT.encode("utf-16")),
        ("bom.xml", DOCUMENT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("packed.xml.gz", gzip.compress(DOCUMENT.encode())),
        ("prefixed.xml", DOCUMENT.replace("<sense", "<t:sense").replace("</sense", "</t:sense").encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_saved_variants_give_the_same_senses(write, name, content):
    assert list_rows(gogi.read_dictionary(write(content, name), "tei")) == EXPECTED


def test_japanese_entry_has_a_reading_and_no_space_at_a_line_break(write):
    text = "<entry><form><orth>窯</orth><pron>かま</pron></form><def>粘土を\n    焼く炉</def></entry>"
    (sense,) = gogi.read_dictionary(write(text, encoding="cp932"), "tei", "ja").senses
    assert sense[:5] == ("窯:1", "窯", "かま", ("窯",), "粘土を焼く炉。")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DOCUMENT.replace("</hi>", ""), "line 9: this is not well-formed XML"),
        (DOCUMENT.replace("<sense><cit", '<sense xml:id="kiln.1"><cit'), "line 15: sense kiln.1 is also on line 7"),
        (DOCUMENT.replace("<TEI", '<!DOCTYPE TEI [<!ENTITY a "b">]><TEI'), "line 2: this XML defines entities"),
        (DOCUMENT.replace("<TEI", '<!DOCTYPE TEI SYSTEM "t.dtd"><TEI').replace("four", "&f;"), "line 15: the entity"),
        ('<body xml:lang="pt-BR"><entry/></body>', "Set `dictionary.language` to one of: pt"),
        ("<entry>" + "<sense>" * 300, "nested over 200 deep"),
        ("<html/>", "no senses found"),
    ],
    ids=["syntax", "id", "entity", "external entity", "language", "depth", "other format"],
)
def test_bad_input_is_reported_with_its_line(write, text, message):
    with pytest.raises(gogi.GogiError, match=message):
        gogi.read_dictionary(write(text), "tei")
