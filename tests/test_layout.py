"""The layout baseline, and the masking of queries whose layout reveals their parent."""

import numpy as np
import pytest
from examples import SAMPLE, build_random_tree

import gogi
from gogi.dictionary.model import Conventions, Edge, Sense
from gogi.tasks.placement.layout import rank_by_layout
from gogi.tasks.placement.masking import has_nested_senses, mask_layout


def build_sense(sense_id, headword, definition="", spellings=None, reading=""):
    return Sense(sense_id, headword, reading, spellings or (headword,), definition, Conventions())


def compute_accuracy(senses, edges):
    table = rank_by_layout(senses, edges, 5, 0).to_pandas()
    assert len(table) == len(edges)
    return table["correct"].mean()


def test_layout_alone_finds_the_parents_of_nested_senses():
    sample = gogi.read_dictionary(SAMPLE, "iwanami")
    assert has_nested_senses(sample.senses, sample.edges)
    assert compute_accuracy(sample.senses, sample.edges) > 0.95


def test_layout_learns_an_entry_without_sense_numbers():
    senses = [build_sense(f"{word}.{index}", f"word{word}") for word in range(60) for index in range(4)]
    edges = [Edge(f"{word}.{index}", f"{word}.0") for word in range(60) for index in range(1, 4)]
    assert compute_accuracy(senses, edges) > 0.95


def test_layout_finds_no_parent_in_a_random_tree_of_distinct_headwords():
    edges = build_random_tree(400)
    senses = [build_sense(f"s{index:03}", f"w{index:03}x") for index in np.random.default_rng(0).permutation(400)]
    assert not has_nested_senses(senses, edges)
    assert compute_accuracy(senses, edges) < 0.05


@pytest.mark.parametrize(
    ("sense", "expected"),
    [
        (build_sense("1", "Fold", "<2>〔Naut.〕To FOLD; folded, not unfold."), "〔Naut.〕To ; , not unfold."),
        (build_sense("1", "A", "<a>A letter, as in a alphabet."), "letter, as in  alphabet."),
        (build_sense("1", "Set out", "To start. 「We set out.」"), "To start. 「We .」"),
        (
            build_sense("1", "たた-む", "<1>【畳む】折る。「紙を畳む」「店をたたむ」", ("畳む",), "たたむ"),
            "折る。「紙を」「店を」",
        ),
        (build_sense("1", "DVD", "映像をDVDに記録する。"), "映像をに記録する。"),
        (build_sense("1", "ปลา", "เนื้อปลาสด"), "เนื้อสด"),
    ],
)
def test_masked_query_has_no_number_and_no_form_of_its_headword(sense, expected):
    masked = mask_layout(sense)
    assert (masked.definition, masked.headword, masked.reading, masked.spellings) == (expected, "", "", ())
