"""Sense-annotated corpora: the XML and key files, SemCor, and training on them."""

import gzip

import pytest
from wsd_data import build_corpus_rows, build_senses, compute_accuracies, list_lemmas, prepare_task, run_task

import gogi
from gogi.dictionary.inventory_sources import build_wordnet_inventory
from gogi.io.formats import read_metadata
from gogi.io.wsd_files import iterate_targets
from gogi.models.wsd.instances import read_instances
from gogi.tasks.wsd.corpora import read_labeled_targets, read_semcor, write_corpus

XML = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus><text id="d0">
<sentence id="d0.s0">
<wf lemma="we" pos="PRON">We</wf>
<instance id="d0.s0.t0" lemma="go_on_foot" pos="VERB">went on foot</instance>
<wf>&amp;</wf> <instance id="d0.s0.t1" lemma="猫" pos="NOUN">猫たちの家</instance>
</sentence></text></corpus>
"""
KEYS = "d0.s0.t0 go_on_foot%2:38:00:: x\nd0.s0.t1 cat%1:05:00::\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.data.xml", XML),
        ("a.data.xml", ("\ufeff\n" + XML).replace("\n", "\r\n")),
        ("a.data.xml", XML.encode("cp932")),
        ("a.data.xml", XML.encode("utf-16")),
        ("a.data.xml", XML.replace("instance", "INSTANCE").replace("lemma=", "Lemma=")),
        ("a.data.xml.gz", gzip.compress(XML.encode())),
    ],
)
def test_xml_gives_each_instance_with_its_span_and_keys(write, name, content):
    write("\ufeff\r\n" + KEYS.replace(" ", "\t"), "a.gold.key.txt")
    (first, first_keys), (second, _) = read_labeled_targets(write(content, name), "en")
    assert first[:6] == ("d0.s0.t0", "go_on_foot", "VERB", "We went on foot & 猫たちの家", 3, 15)
    assert first_keys == ["go_on_foot%2:38:00::", "x"]
    assert second.text[second.start : second.end] == "猫たちの家"


def test_japanese_words_are_joined_without_spaces(write):
    assert next(iterate_targets(write(XML, "a.xml"), "ja")).text == "Wewent on foot&猫たちの家"


@pytest.mark.parametrize(
    ("xml", "keys", "message"),
    [
        (XML.replace("</wf>", "", 1), KEYS, "a.data.xml, line 5: this <instance> is not directly inside a <sentence>"),
        (XML[:-12], KEYS, "a.data.xml, line 7: this is not well-formed XML"),
        (XML.replace(' lemma="猫"', ""), KEYS, "a.data.xml, line 6: this <instance> requires"),
        (XML.replace("went on foot", ""), KEYS, "a.data.xml, line 5: this <instance> has no text"),
        (XML.replace("t1", "t0"), KEYS, "a.data.xml, line 6: the id d0.s0.t0 is also on line 5"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a/>', KEYS, "a.data.xml, line 1: this XML defines entities"),
        ("<a>" * 60, KEYS, "nested over 50 deep"),
        ("<corpus/>", KEYS, "there is no <instance"),
        (XML, KEYS.splitlines()[0], "a.data.xml, line 6: d0.s0.t1 has no line in a.gold.key.txt"),
        (XML, KEYS + "d9 x\n", "a.gold.key.txt, line 3: a.data.xml has no instance d9"),
        (XML, KEYS + "d9\n", "a.gold.key.txt, line 3: this line has no sense key"),
        (XML, KEYS + KEYS, "a.gold.key.txt, line 3: d0.s0.t0 is also on line 1"),
    ],
)
def test_malformed_file_gets_its_line_and_cause(write, xml, keys, message):
    write(keys, "a.gold.key.txt")
    with pytest.raises(gogi.GogiError, match=message):
        list(read_labeled_targets(write(xml, "a.data.xml"), "en"))


def test_semcor_resolves_through_sense_keys_and_omits_proper_names(nltk_data, write, tmp_path):
    words = (
        '<wf lemma="cat" lexsn="1:05:00::" pn="person">Tom</wf>'
        '<wf lemma="go_on_foot" lexsn="2:38:00::">went_on_foot</wf>'
        '<punc>,</punc><wf lemma="cat" lexsn="1:99:00::;1:05:00::">cats</wf>'
    )
    for part, content in (("brown1", words), ("brown2", ""), ("brownv", "")):
        write(f"<contextfile><s>{content}</s></contextfile>", f"nltk/corpora/semcor/{part}/tagfiles/{part}.xml")
    inventory = build_wordnet_inventory(gogi.read_dictionary(nltk_data, "wordnet", "en").senses, nltk_data)
    write_corpus(tmp_path / "semcor", read_semcor(nltk_data), inventory, "SemCor")
    actual = [(item.context.target, inventory.sense_ids[item.gold[0]]) for item in read_instances(tmp_path / "semcor")]
    assert actual == [("went on foot", "00000020-v"), ("cats", "00000020-n")]


def test_unknown_lemmas_and_keys_are_counted_and_stay_in_the_denominator(tmp_path):
    rows = [*build_corpus_rows(list_lemmas(5), 8, 0), ("a", "absent", "b", "x"), ("a", "zabak", "b", "zabak_moon")]
    predictions = run_task(tmp_path, build_senses(), test=rows)
    metadata = read_metadata(tmp_path / "test")
    assert (metadata["unknown_lemmas"], metadata["unknown_keys"]) == (1, 1)
    assert compute_accuracies(predictions, "test")["wsd"] == pytest.approx(8 / 10)


def test_corpus_for_another_dictionary_is_refused(tmp_path):
    with pytest.raises(gogi.GogiError, match="1 of 1 instances have a sense key that the dictionary lacks"):
        prepare_task(tmp_path, build_senses(), test=[("a", "zabak", "b", "zabak%1:01:00::")])


def test_model_learns_from_a_corpus_what_the_definitions_do_not_say(tmp_path):
    train, test = (build_corpus_rows(list_lemmas(4), count, seed, shift=1) for seed, count in enumerate((400, 50)))
    senses = [sense._replace(definition=sense.definition.partition("「")[0]) for sense in build_senses()]
    accuracies = compute_accuracies(run_task(tmp_path, senses, train=train, test=test), "test")
    assert accuracies["wsd"] > 0.95
    assert accuracies["mean-vector"] == 0


def test_model_trained_on_a_corpus_chooses_senses_that_the_corpus_lacks(tmp_path):
    lemmas = list_lemmas(60)
    train, test = build_corpus_rows(lemmas[:50], 200, 0), build_corpus_rows(lemmas[50:], 50, 1)
    assert compute_accuracies(run_task(tmp_path, build_senses(60), train=train, test=test), "test")["wsd"] > 0.95
