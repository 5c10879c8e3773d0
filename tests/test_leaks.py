"""The leak check, on the sample dictionary and on an invented English one."""

import hashlib
import random
import re

import pytest
from examples import SAMPLE

import gogi
from gogi.cleaning.lookup import build_lookup
from gogi.config.model import CustomEdit
from gogi.dictionary.examples import remove_examples
from gogi.dictionary.model import Conventions, Dictionary, Edge, Sense
from gogi.io.formats import read_arrow_table
from gogi.tasks.leaks.check import Leak, find_example_leaks, find_leaks, write_leaks
from gogi.tasks.leaks.sampling import compare_rates
from gogi.tasks.leaks.terms import extract_added_terms

# The names that the expression of an edit can use, besides `sense`, `lookup`, `text`, `checksum`, `parent_id` and
# `parent_text`.
EDIT_FILE = """
import re, zlib
PARENT_IDS = {parent_ids!r}
TEXTS = {texts!r}
PARENT_TEXTS = {{sense_id: TEXTS.get(PARENT_IDS.get(sense_id), "") for sense_id in TEXTS}}

def join_child_texts(parent_id, excluded_id=None):
    return " ".join(TEXTS[key] for key, value in PARENT_IDS.items() if value == parent_id and key != excluded_id)

def edit(sense, lookup):
    text = sense.definition
    checksum = zlib.crc32(sense.sense_id.encode())
    parent_id = PARENT_IDS.get(sense.sense_id, "")
    parent_text = PARENT_TEXTS.get(sense.sense_id, "")
    return {expression}
"""
LEAKING_EDITS = {
    "append_parent": "text + parent_text",
    "prepend_parent": "parent_text + ' ' + text",
    "replace_by_parent": "parent_text or text",
    "parent_by_id_lookup": "text + (lookup[parent_id].definition if parent_id else '')",
    "parent_opening": "text + ' ' + parent_text[:16]",
    "parent_id": "text + ' ' + parent_id",
    "parent_id_hash": "text + ' ' + str(zlib.crc32(parent_id.encode()))",
    "siblings": "text + join_child_texts(parent_id, sense.sense_id)",
    "children": "text + join_child_texts(sense.sense_id)",
    "one_tenth": "text + (parent_text if checksum % 10 == 0 else '')",
    "diluted_by_constant": "text + (parent_text if checksum % 10 == 0 else '') + ' zzz'",
    "diluted_by_noise": "text + (parent_text if checksum % 10 == 0 else '') + f' z{checksum % 997}'",
}
HARMLESS_EDITS = {
    "erase": "''",
    "uppercase": "text.upper()",
    "stem": "re.sub(r'[aeiou]\\b', 'y', text).replace('る', 'ル')",
    "reorder_examples": "re.sub('(「.*?」)(「.*?」)', r'\\2\\1', text) if checksum % 5 == 0 else text",
    "remove_parentheses": "re.sub('（.*?）', '', text)",
    "append_constant": "text + ' all rights reserved 無断転載禁止'",
    "correct_by_id": "text + f' corrected{checksum}' if checksum % 10 == 1 else text",
    "first_sentence": "re.split('[。.]', text)[0]",
    "prepend_headword": "sense.headword + text",
    "fill_placeholders": "text.replace('―', ''.join(sense.spellings[:1]))",
}


def build_taxonomy(mentions_parent=False):
    """Return 40 trees of a parent and six children, with a distinct headword and random words for each sense."""
    rng = random.Random(0)
    words = ["".join(rng.choice("bdgklmnprst") + rng.choice("aeiou") for _ in range(3)) for _ in range(4000)]
    senses = []
    edges = []
    for index in range(280):
        parent_index = index - index % 7
        genus = f"word{parent_index:03}" if mentions_parent and index != parent_index else "thing"
        gloss, first_example, second_example = (" ".join(rng.sample(words, 5)) for _ in range(3))
        definition = f"{gloss} {genus}. 「{first_example}」「{second_example}」"
        sense_id = hashlib.sha256(bytes(index)).hexdigest()[:8]
        senses.append(Sense(sense_id, f"word{index:03}", "", (f"word{index:03}",), definition, Conventions("en")))
        if index != parent_index:
            edges.append(Edge(sense_id, senses[parent_index].sense_id))
    return Dictionary(senses, edges)


@pytest.fixture(scope="module", params=["sample", "taxonomy"])
def dictionary(request):
    return gogi.read_dictionary(SAMPLE, "iwanami") if request.param == "sample" else build_taxonomy()


def write_edit(write, dictionary, expression):
    texts = {sense.sense_id: sense.definition for sense in dictionary.senses}
    code = EDIT_FILE.format(parent_ids=dict(dictionary.edges), texts=texts, expression=expression)
    name = hashlib.sha256(code.encode()).hexdigest()  # a process loads each path only once
    return {"edit": CustomEdit(file=write(code, f"{name}.py"))}


def list_reasons(write, dictionary, expression):
    edit_pipeline = write_edit(write, dictionary, expression)
    leaks = find_leaks(dictionary.senses, dictionary.edges, edit_pipeline, build_lookup(dictionary.senses))
    return [leak.reason for leak in leaks]


@pytest.mark.parametrize("name", LEAKING_EDITS)
def test_edit_that_reveals_the_hierarchy_is_a_leak(write, dictionary, name):
    (reason,) = list_reasons(write, dictionary, LEAKING_EDITS[name])
    assert re.match(r"(adds|copies) .* \d+% of the senses", reason)


def test_retaining_only_the_characters_of_the_parent_is_a_leak(write):
    expression = "''.join(character for character in text if character in parent_text)"
    assert list_reasons(write, gogi.read_dictionary(SAMPLE, "iwanami"), expression)


@pytest.mark.parametrize("name", HARMLESS_EDITS)
def test_harmless_edit_is_no_leak(write, dictionary, name):
    assert list_reasons(write, dictionary, HARMLESS_EDITS[name]) == []


def test_resolving_references_is_no_leak(dictionary):
    lookup = build_lookup(dictionary.senses)
    assert find_leaks(dictionary.senses, dictionary.edges, {"resolve_references": None}, lookup) == []


def test_parent_found_by_headword_is_a_leak(write):
    expression = "text + ''.join(other.definition for other in lookup.find_senses(sense.headword)[:1])"
    assert list_reasons(write, gogi.read_dictionary(SAMPLE, "iwanami"), expression)


def test_parent_headword_is_a_leak(write):
    assert list_reasons(write, build_taxonomy(), "text + (lookup[parent_id].headword if parent_id else '')")


def test_parent_that_the_text_names_is_a_leak_only_if_found_by_identity(write):
    dictionary = build_taxonomy(mentions_parent=True)
    expression = "text + ''.join(s.definition for w in re.findall(r'word\\d+', text) for s in lookup.find_senses(w))"
    assert list_reasons(write, dictionary, expression) == []
    assert list_reasons(write, dictionary, "text + parent_text")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("TEXTS[sense.sense_id]", "fails on a new sense (KeyError: '')"),
        ("TEXTS.get(sense.sense_id)", "fails on a new sense (it returns None)"),
        (
            "sense.headword[0] and text",
            "fails on a new sense without a headword (IndexError: string index out of range)",
        ),
    ],
)
def test_edit_that_fails_on_a_new_sense_is_reported(write, dictionary, expression, expected):
    assert list_reasons(write, dictionary, expression) == [expected]


@pytest.mark.parametrize(
    ("expression", "is_leak"),
    [
        ("TEXTS.get(sense.sense_id, text)", True),
        ("text + ' '.join(re.findall('「(.*?)」', TEXTS.get(sense.sense_id, ''))).upper()", True),
        ("lookup.get(sense.sense_id, sense).definition", False),
        ("text + sense.headword", False),
    ],
)
def test_restoring_held_out_examples_is_a_leak(write, dictionary, expression, is_leak):
    reduced_senses = [
        sense._replace(definition=remove_examples(sense.definition, sense.conventions.language))
        for sense in dictionary.senses
    ]
    edit_pipeline = write_edit(write, dictionary, expression)
    leaks = find_example_leaks(dictionary.senses, reduced_senses, edit_pipeline, build_lookup(reduced_senses))
    assert [leak.reason[:20] for leak in leaks] == ["restores the example"] * is_leak


def test_dictionary_without_edges_has_no_hierarchy_to_leak(write):
    assert list_reasons(write, Dictionary(build_taxonomy().senses, []), "text + ' more'") == []


def test_added_terms_exclude_previous_text_and_spellings():
    sense = Sense("1", "たたむ", "たたむ", ("畳む",), "店を―。Folded", Conventions())
    assert extract_added_terms(sense, "店を畳む。fold") == []
    assert extract_added_terms(sense, "店を―。Folded閉じる fold:2") == ["2", "fold:2", "閉じ", "じる"]


def test_sign_test_requires_seven_unopposed_pairs():
    assert not compare_rates([True] * 6, [False] * 6).is_significant  # 1/64
    assert compare_rates([True] * 7, [False] * 7).is_significant  # 1/128


@pytest.mark.parametrize("leaks", [[], [Leak("edit", "fails")]])
def test_table_has_string_columns(tmp_path, leaks):
    write_leaks(tmp_path / "leaks.parquet", leaks)
    table = read_arrow_table(tmp_path / "leaks.parquet")
    assert {field.name: str(field.type) for field in table.schema} == {"edit": "string", "reason": "string"}
    assert table.to_pylist() == [leak._asdict() for leak in leaks]
