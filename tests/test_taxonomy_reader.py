"""The `semeval-verb` format, on an invented taxonomy."""

import pytest

from gogi.config.model import DictionaryConfig
from gogi.dictionary.load import read_dictionary
from gogi.dictionary.model import Conventions, Link, Sense
from gogi.errors import GogiError

NODES = [
    ("move.v.01", "move", "move is to change position"),
    ("walk.v.06", "walk", "walk is to move on foot"),
    ("stroll.v.01", "stroll", "stroll is to walk (slowly) when it is sunny"),
    ("new.1", "wander_off", "wander off is to stroll away"),
    ("think.v.01", "think", "think is to use the mind"),
    ("mull_over.v.01", "mull_over", "mull_over is to think at length"),
    ("play.v.01", "play", "play is to have fun"),
    ("dream.v.01", "dream", "dream is to think while asleep"),
]
EDGES = [(0, 1), (1, 2), (2, 3), (6, 3), (4, 5), (4, 7)]
FILES = {
    "terms": "".join(f"{node}\t{lemma}||{node}\n" for node, lemma, _ in NODES),
    "desc": "".join(f"{lemma}||{node}\t{description}\n" for node, lemma, description in NODES),
    "taxo": "".join(f"{NODES[parent][0]}\t{NODES[child][0]}\n" for parent, child in EDGES),
    "terms.train": "0\n2\n5\n6",
    "terms.validation": "1\n4",
    "terms.test": "3\n7\n3",
}


@pytest.fixture
def read_files(write, tmp_path):
    def read_taxonomy_files(files):
        for suffix, text in files.items():
            write(text, f"benchmark/toy.{suffix}")
        return read_dictionary(DictionaryConfig(format="semeval-verb", language="en", path=tmp_path / "benchmark"))

    return read_taxonomy_files


def test_edges_lead_to_the_nearest_training_ancestors(read_files):
    assert read_files(FILES).edges == [
        Link("walk.v.06", "move.v.01", "hypernym", "valid"),
        Link("stroll.v.01", "move.v.01", "hypernym", "train"),
        Link("new.1", "play.v.01", "hypernym", "test"),
        Link("new.1", "stroll.v.01", "hypernym", "test"),
    ]


def test_only_held_out_nodes_without_a_training_ancestor_are_omitted(read_files):
    dictionary = read_files(FILES)
    headwords = [sense.headword for sense in dictionary.senses]
    assert headwords == ["move", "walk", "stroll", "wander off", "mull over", "play"]
    assert dictionary.left_out == {
        "valid nodes with no ancestor in train": 1,
        "test nodes with no ancestor in train": 1,
    }


def test_a_sense_has_its_lemma_and_the_text_after_it(read_files):
    senses = read_files(FILES).senses
    assert senses[3] == Sense("new.1", "wander off", "", ("wander off",), "to stroll away", Conventions("en"))
    assert senses[2].definition == "to walk （slowly） when it is sunny"
    assert senses[4].definition == "to think at length"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bom_crlf_and_trailing_blank_lines_change_nothing(read_files, encoding):
    converted = {suffix: f"{text}\n\n".replace("\n", "\r\n").encode(encoding) for suffix, text in FILES.items()}
    assert read_files(converted) == read_files(FILES)


@pytest.mark.parametrize(
    ("suffix", "old", "new", "expected"),
    [
        ("terms", "walk.v.06\t", "walk.v.06 ", r"toy.terms, line 2: this line must be id<TAB>name"),
        ("terms", "walk.v.06\t", "move.v.01\t", r"toy.terms, line 2: sense move.v.01 is also on line 1"),
        ("terms", "dream.v.01\tdream||dream.v.01\n", "", r"toy.desc, line 8: toy.terms has 7 nodes"),
        ("desc", "walk||", "run||", r"toy.desc, line 2: expected 'walk\|\|walk.v.06'"),
        ("desc", "walk is", "walk means", r"toy.desc, line 2: the description must be 'walk is '"),
        ("taxo", "play.v.01", "play.v.02", r"toy.taxo, line 4: 'play.v.02' is not an id"),
        ("taxo", "play.v.01\tnew.1", "new.1\twalk.v.06", r"toy.taxo, line [234]: the parent ids form a cycle"),
        ("taxo", "play.v.01", "new.1", r"toy.taxo, line 4: the parent ids form a cycle"),
        ("terms.test", "7", "8", r"toy.terms.test, line 2: '8' is not .* from 0 to 7"),
        ("terms.test", "7", "-1", r"toy.terms.test, line 2: '-1' is not"),
        ("terms.test", "7", "0", r"toy.terms.test, line 2: index 0 is also in the \*.terms.train file"),
        ("terms.test", "7", "", r"toy.terms, line 8: this node is in no partition. Add its index, 7"),
    ],
)
def test_bad_input_is_reported_with_its_location(read_files, suffix, old, new, expected):
    with pytest.raises(GogiError, match=expected):
        read_files(FILES | {suffix: FILES[suffix].replace(old, new)})


def test_a_missing_or_ambiguous_file_is_reported(read_files):
    with pytest.raises(GogiError, match=r"there is no \*.taxo file"):
        read_files({suffix: text for suffix, text in FILES.items() if suffix != "taxo"})
    with pytest.raises(GogiError, match=r"both toy.old.taxo and toy.taxo exist"):
        read_files(FILES | {"old.taxo": ""})
