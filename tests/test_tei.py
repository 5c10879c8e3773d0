import gzip

import pytest
from runs import run_snakemake

import gogi
from gogi.dictionary.tables import read_senses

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
        '<form type="inflected"> elements': 1,
        '<gram type="number"> elements': 1,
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


def read_entry(write, content, language="en", form="<orth>reel</orth>"):
    text = f"<entry><form>{form}</form>{content}</entry>"
    return gogi.read_dictionary(write(text), "tei", language).senses[0]


@pytest.mark.parametrize(
    ("content", "definition", "source_text"),
    [
        (
            "<def>a spool</def><cit><quote>two <oRef/>s</quote></cit><cit><quote>a ~ of film</quote></cit>",
            "a spool. 「two reels」 「a reel of film」",
            'a spool; "two reels"; "a reel of film"',
        ),
        (
            "<def>a <choice><abbr>sp.</abbr><expan>spool</expan></choice> of<lb/>th<lb break='no'/>read"
            "<note>Of wood (rarely).</note></def>",
            "a spool of thread. ▽Of wood （rarely）.",
            "a spool of thread — Of wood (rarely).",
        ),
        ('<sense><pos>n</pos><cit><quote type="trans">bobine</quote></cit></sense>', "((n))bobine.", "[n] bobine"),
    ],
    ids=["headword", "inline", "translation"],
)
def test_inline_markup_gives_the_running_text(write, content, definition, source_text):
    sense = read_entry(write, content)
    assert (sense.definition, sense.source.text) == (definition, source_text)


def test_ruby_is_the_reading(write):
    form = "<orth><ruby><rb>糸巻</rb><rt>いとま</rt></ruby>き</orth>"
    assert read_entry(write, "<def>糸を巻く物</def>", "ja", form)[1:4] == ("糸巻き", "いとまき", ("糸巻き",))


def test_inflected_and_partial_forms_are_no_spellings(write):
    form = '<orth>larva</orth><orth extent="suff">-vae</orth><form type="inflected"><orth>larvas</orth></form>'
    assert read_entry(write, "<def>a young insect</def>", form=form).spellings == ("larva",)


def test_language_of_the_text_may_be_that_of_the_translations(write):
    entry = '<entry><form><orth>reel</orth></form><cit type="trans"><quote>Spule</quote></cit></entry>'
    assert gogi.read_dictionary(write(f'<text xml:lang="de">{entry}</text>'), "tei").senses[0].definition == "Spule."


@pytest.mark.parametrize("label", ["<pos>s.</pos>", "<pos>s. f.</pos>", '<gram type="pos" norm="NOUN">a.</gram>'])
def test_substantive_is_a_noun(tmp_path, write, label):
    sense = read_entry(write, f"<gramGrp>{label}</gramGrp><sense><def>un carrete</def></sense>", "es")
    gogi.write_dictionary(gogi.Dictionary([sense], []), tmp_path / "copy.xml")
    assert 'partOfSpeech="n"' in (tmp_path / "copy.xml").read_text("utf-8")


def test_hypernym_is_an_edge_and_no_note(write):
    links = '<xr type="hypernymy"><ref target="#kiln.1">kiln</ref></xr><xr type="hypernymy"><ref>pit</ref></xr>'
    dictionary = gogi.read_dictionary(write(DOCUMENT.replace("a ditch</def>", f"a ditch</def>{links}", 1)), "tei")
    assert (dictionary.edges[-1], dictionary.senses[5].definition) == (("moat:1", "kiln.1"), "((n))a ditch. ▽pit")


INCLUDING = '<body xmlns:xi="http://www.w3.org/2001/XInclude">\n<xi:include href="{}"/></body>'


def test_included_file_is_read_and_is_an_input_of_the_run(tmp_path, write):
    write(INCLUDING.format("parts/k.xml"), "main.xml")
    write(DOCUMENT, "parts/k.xml")
    assert list_rows(gogi.read_dictionary(tmp_path / "main.xml", "tei")) == EXPECTED
    config = {"dictionary": {"format": "tei", "path": "main.xml", "language": "en"}, "tokenizer": {"name": "nltk"}}
    config["similarity"] = {"datasets": []}
    for word in ("oven", "furnace"):
        write(DOCUMENT.replace("oven", word), "parts/k.xml")
        run = run_snakemake(tmp_path, target := "results/dictionary/senses.parquet", config=config)
        assert run.status == 0, run.output
        assert word in read_senses(tmp_path / target)[1].definition


@pytest.mark.parametrize("href", ["../outside.xml", "https://example.com/a.xml", "missing.xml", "main.xml"])
def test_any_other_inclusion_is_refused_by_name(write, href):
    write(DOCUMENT, "outside.xml")
    with pytest.raises(gogi.GogiError, match=f"line 2: .*'{href}'"):
        gogi.read_dictionary(write(INCLUDING.format(href), "project/main.xml"), "tei")


@pytest.mark.parametrize("format_name", ["table", "tei"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("LIFT", '<lift version="0.13"><entry id="a"/></lift>'),
        ("Toolbox", "\\lx reel\n\\de a spool\n"),
        ("JMdict", '<!DOCTYPE JMdict [<!ENTITY n "noun">]><JMdict/>'),
        ("SKOS", "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"),
        ("OBO", "format-version: 1.2\n\n[Term]\nid: X:1\n"),
        ("WN-LMF", "<LexicalResource>\n</LexicalResource>"),
    ],
    ids=lambda value: value[:7],
)
def test_another_format_is_named(write, format_name, name, text):
    with pytest.raises(gogi.GogiError, match=f"this file is {name}"):
        gogi.read_dictionary(write(text), format_name)
