"""`gogi correct` on WN-LMF and TEI gives the user's document back, with only the accepted changes."""

import random
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from corrections import accept_random_findings, merge, move, parse_source
from lmf_data import format_entry, format_lexicon, format_resource, format_synset, list_validation_codes, wrap_lexicons

import gogi
from gogi.cli import main


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def generate_wordnet(rng):
    """Return a document with an element on each line, and with what `wn` or an XML serializer would rewrite."""
    size = rng.randint(4, 10)
    edges = [
        (child, parent) for child in range(size) for parent in rng.sample(range(child), min(child, rng.randrange(3)))
    ]
    directions = rng.choice([["hypernym"], ["hyponym"], ["hypernym", "hyponym"]])
    words = {word: rng.sample(range(size), 2) for word in range(size)}
    lines = [format_entry("x", f"w{word}", *(f"s{index}" for index in indices)) for word, indices in words.items()]
    for index in range(size):
        relations = [("hypernym", parent) for child, parent in edges if child == index]
        relations += [("hyponym", child) for child, parent in edges if parent == index]
        relations = [relation for relation in relations if relation[0] in directions]
        relations += [("also", other) for other in [rng.randrange(size)] if other != index]
        content = f"<Definition xml:space='preserve'>it&apos;s  sense {index}</Definition><!-- checked -->"
        content += "".join(f'<SynsetRelation target="x-s{other}" relType="{kind}" />' for kind, other in relations)
        content += f"<Example>example {index}</Example>" * rng.randrange(2)
        lines.append(format_synset("x", f"s{index}", rng.choice(["", f"i{index}"]), content))
    return wrap_lexicons(format_lexicon("x", "en", *lines), version="relaxed-1.3").replace("\n", "\r\n")


def generate_tei(rng):
    numbers = iter(range(100))

    def format_sense(depth):
        number = next(numbers)
        attribute = f" xml:id='s{number}'" if number % 3 else ""
        content = f"<def>sense <hi>{number}</hi></def><cit><quote>example {number}</quote></cit>"
        if (target := rng.randrange(number + 1)) % 3 and target < number and rng.random() < 0.5:
            content += f'<xr type="hypernymy"><ref target="#s{target}">word</ref></xr>'
        content += "".join(format_sense(depth + 1) for _ in range(rng.randrange(3 - depth)))
        return f"<sense{attribute} >{content}</sense>"

    entries = []
    for index in range(rng.randint(3, 5)):
        count = rng.randint(1, 2)
        content = f"<def>entry {index}</def>" * (count > 1) + "".join(format_sense(1) for _ in range(count))
        entries.append(f"<entry><form><orth>w{index}</orth><pron>p</pron></form><!-- c -->{content}</entry>\n")
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>\n{"".join(entries)}</body></text></TEI>\n'


def describe_dictionary(dictionary):
    """Return the senses and the edges by gloss, since a sense without an id is numbered by its position."""
    glosses = {sense.sense_id: sense.definition.partition(".")[0] for sense in dictionary.senses}
    examples = {glosses[sense.sense_id]: set(re.findall("「.*?」", sense.definition)) for sense in dictionary.senses}
    return examples, sorted((glosses[child], glosses[parent]) for child, parent in dictionary.edges)


@pytest.mark.parametrize(("format_name", "generate_document"), [("wn-lmf", generate_wordnet), ("tei", generate_tei)])
def test_random_decisions_change_only_their_elements(tmp_path, format_name, generate_document):
    for seed in range(60):
        rng = random.Random(seed)
        (directory := tmp_path / str(seed)).mkdir()
        (source := directory / "source.xml").write_bytes(generate_document(rng).encode())
        review = parse_source(directory, source.name, format_name)
        gogi.write_corrected_dictionary(directory / "copy.xml", directory / "results")
        assert (directory / "copy.xml").read_bytes() == source.read_bytes()

        dictionary = gogi.read_dictionary(source, format_name)
        corrections = accept_random_findings(review, dictionary, rng, rng.randint(1, 7))
        gogi.write_corrected_dictionary(output := directory / "output.xml", directory / "results")
        actual, expected = gogi.read_dictionary(output, format_name), corrections.build_dictionary()
        assert describe_dictionary(actual) == describe_dictionary(expected), seed
        assert {word for sense in actual.senses for word in sense.spellings} == {
            word for sense in dictionary.senses for word in sense.spellings
        }
        elements = list(ElementTree.parse(output).iter())
        ids = [value for node in elements for name, value in node.items() if name.endswith("id")]
        assert len(ids) == len(set(ids))
        assert {node.get(name, "").lstrip("#") for node in elements for name in ("target", "synset")} <= {"", *ids}

        merges = corrections.original_by_duplicate
        changed_ids = {key for edge in {*dictionary.edges} ^ {*expected.edges} for key in edge}
        changed_ids |= {*merges, *merges.values()}
        changed_lines = {sense.source.line for sense in dictionary.senses if sense.sense_id in changed_ids}
        output_lines = output.read_bytes().splitlines(keepends=True)
        for number, line in enumerate(source.read_bytes().splitlines(keepends=True), 1):
            names_duplicate = any(f'{key}"'.encode() in line for key in merges)
            assert line in output_lines or number in changed_lines or names_duplicate, (seed, number)


def test_corrected_wordnet_retains_what_gogi_does_not_read(tmp_path, write):
    write(format_resource(), "source.xml")
    review = parse_source(tmp_path, "source.xml", "wn-lmf")
    review.record_decision(merge("en-ewer", "en-jug"), "accepted")
    review.record_decision(move("en-spout", "en-ewer", "en-vessel"), "accepted")
    gogi.write_corrected_dictionary(path := tmp_path / "corrected.xml")
    corrected = gogi.read_dictionary(path, "wn-lmf")
    assert sorted(corrected.edges) == [("en-jug", "en-vessel"), ("en-spout", "en-vessel")]
    assert corrected.senses[1].spellings == ("jug", "pitcher", "ewer")
    jug = ElementTree.parse(path).find(".//Synset[@id='en-jug']")
    assert [(node.tag, node.get("relType")) for node in jug] == [
        ("Definition", None),
        ("SynsetRelation", "hypernym"),
        ("SynsetRelation", "mero_part"),
        ("Example", None),
    ]
    assert list_validation_codes(path) <= list_validation_codes(tmp_path / "source.xml")
    assert 'ili="i3"' in pd.read_csv("corrected.xml.changes.csv")["removed"][0]
    assert (tmp_path / "source.xml").read_text("utf-8") == format_resource()


def test_original_without_an_ili_takes_the_duplicates_and_a_table_has_both_examples(tmp_path, write, capsys):
    text = format_resource().replace('ili="i2"', 'ili=""', 1)
    write(text.replace('target="en-spout"/>', 'target="en-spout"/><Example>a silver ewer</Example>'), "source.xml")
    parse_source(tmp_path, "source.xml", "wn-lmf").record_decision(merge("en-ewer", "en-jug"), "accepted")
    main(["correct", "output.xml"])
    assert ElementTree.parse("output.xml").find(".//Synset[@id='en-jug']").get("ili") == "i3"
    main(["correct", "output.csv"])
    assert (
        "does not hold these parts of the source: 2 synsets of lexicons in other languages; 1 <Syn"
        in capsys.readouterr().err
    )
    jug = gogi.read_dictionary("output.csv", "table", "en").senses[1]
    assert jug.definition == "a vessel that pours. 「a jug of milk」 「a silver ewer」"


def test_borrowed_edges_stay_borrowed_unless_they_change(tmp_path, write):
    japanese = [format_synset("ja", name, ili) for name, ili in (("a", "i1"), ("b", "i2"), ("c", "i3"))]
    english = format_resource().partition("<LexicalResource>\n")[2].partition('<Lexicon id="ja"')[0]
    write(wrap_lexicons(english, format_lexicon("ja", "ja", *japanese)), "source.xml")
    parse_source(tmp_path, "source.xml", "wn-lmf", "ja").record_decision(move("ja-c", "ja-a", "ja-b"), "accepted")
    main(["correct", "output.xml"])
    assert sorted(gogi.read_dictionary("output.xml", "wn-lmf", "ja").edges) == [("ja-b", "ja-a"), ("ja-c", "ja-b")]
    assert (tmp_path / "output.xml").read_text("utf-8").count('target="ja-') == 1


TEI = """<TEI xmlns:xi="http://www.w3.org/2001/XInclude"><text><body>
<entry xml:id="peg"><form><orth>peg</orth></form>
  <sense xml:id="peg.1">
    <def>a pin of wood</def>
  </sense>
  <sense xml:id="peg.2">
    <def>a pin for a tent</def>
  </sense>
  <sense xml:id="peg.3">
    <def>a wooden pin</def>
    <cit><quote>a square peg</quote></cit>
  </sense>
  <sense xml:id="peg.4"><def>a drink</def></sense>
</entry>
<xi:include href="more.tei"/>
</body></text></TEI>
"""
INCLUDED = "<entry><form><orth>dowel</orth></form><etym>old</etym><sense><def>a wood pin</def></sense></entry>"


def test_tei_copy_nests_a_moved_sense_and_retains_its_inclusion(tmp_path, write):
    write(TEI, "source.tei")
    write(INCLUDED, "more.tei")
    review = parse_source(tmp_path, "source.tei", "tei")
    review.record_decision(move("peg.2", "peg", "peg.1"), "accepted")
    review.record_decision(merge("peg.3", "peg.1"), "accepted")
    main(["correct", "output.tei"])
    text = (tmp_path / "output.tei").read_text("utf-8")
    first, last = ElementTree.fromstring(text).findall(".//entry/sense")
    assert ([node.tag for node in first], "".join(last.itertext())) == (["def", "cit", "sense"], "a drink")
    assert '<xi:include href="more.tei"/>' in text


def test_duplicate_in_another_entry_becomes_an_alias_and_retains_its_entry(tmp_path, write):
    write(TEI, "source.tei")
    write(INCLUDED, "more.tei")
    parse_source(tmp_path, "source.tei", "tei").record_decision(merge("dowel:1", "peg.1"), "accepted")
    main(["correct", "output.tei"])
    expected = '<entry><form><orth>dowel</orth></form><etym>old</etym><sense sameAs="#peg.1"></sense></entry>'
    assert (tmp_path / "output.tei").read_text("utf-8") == TEI.replace('<xi:include href="more.tei"/>', expected)
    assert (tmp_path / "more.tei").read_text("utf-8") == INCLUDED
    main(["correct", "output.xml", "--wn-lmf"])
    for path, format_name in (("output.tei", "tei"), ("output.xml", "wn-lmf")):
        assert gogi.read_dictionary(path, format_name).senses[1].spellings == ("peg", "dowel")
