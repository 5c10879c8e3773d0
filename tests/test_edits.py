import random

import pytest
from examples import ROOT, SAMPLE

from gogi import read_dictionary
from gogi.cleaning.clean import apply_edits, filter_edges
from gogi.cleaning.settings import build_edit_pipeline
from gogi.cleaning.tables import count_duplicates
from gogi.config.registry import BUILT_IN_EDITS
from gogi.dictionary.model import Conventions, Edge, Sense
from gogi.dictionary.notation import scan_brackets

IWANAMI_CONVENTIONS = Conventions("ja", placeholders=True, rare_marks=True)


def clean_definition(text, *edits, spellings=("畳む",), conventions=IWANAMI_CONVENTIONS):
    senses = apply_edits(
        [Sense("1", "たたむ", "たたむ", spellings, text, conventions)], build_edit_pipeline(edits, {})
    ).senses
    return senses[0].definition if senses else None


@pytest.mark.parametrize(
    ("edit", "before", "after"),
    [
        ("drop_label_only", "<1> ((名)) 《…に》〔数〕", None),
        ("drop_label_only", "＜二＞（（名））｟副｠", None),
        ("drop_label_only", "", None),
        ("drop_label_only", "<一>【畳む】((五他))", "<一>【畳む】((五他))"),
        ("drop_label_only", "《閉じない", "《閉じない"),
        ("strip_labels", "〈ア〉((名))《「a」の《形》で》箱。<2>を見よ", "箱。<2>を見よ"),
        ("strip_labels", "〈俗〉箱", "〈俗〉箱"),
        ("strip_labels", "（（伸びた）髪を）切る", "（（伸びた）髪を）切る"),
        ("strip_labels", "（（甲）（乙））の形", "（（甲）（乙））の形"),
        ("strip_categories", "〔商〕店〔古〕", "店"),
        (
            "strip_notes",
            "箱（はこ・ボックス）と籠（かご・かー）(1)((名))。▽注。続き",
            "箱（はこ・ボックス）と籠((名))。",
        ),
        ("strip_notes", "「a▽b」（派生|c）派生|さ", "「a▽b」（派生|c）"),
        ("strip_notes", "派生する語", "派生する語"),
        ("strip_notes", "（（する））語", "（（する））語"),
        ("fill_spelling", "―「―と—と－と−と‐と-」", "―「畳むと畳むと畳むと畳むと畳むと畳む」"),
        ("fill_spelling", "「ケーキ一つ、A-1、B-」", "「ケーキ一つ、A-1、B畳む」"),
        ("fill_reading", "「『本』を（すぐ―）」「閉じない―", "「『本』を（すぐたたむ）」「閉じない―"),
        ("strip_parentheses", "（a（b）c）語(1)（閉じない", "語(1)（閉じない"),
        ("strip_examples", "意味。「a。b」（c）「d」(e)。次。「f」", "意味。次。"),
        ("strip_examples", "「亜細亜」の略。（a）「b」", "「亜細亜」の略。（a）「b」"),
        ("strip_examples", "意味。「a」▽注。", "意味。▽注。"),
        ("strip_examples", "意味。「閉じない", "意味。「閉じない"),
        ("normalise_symbols", "【△零・×溢】↓ＡｂＣ１", "『零・溢』AbC１"),
        ("normalise_symbols", "▽甲。▽乙▽▽丙▽。丁", "甲。乙。丙。丁"),
    ],
)
def test_edit_returns_expected_definition(edit, before, after):
    assert clean_definition(before, edit) == after


def test_fill_spelling_requires_exactly_one_spelling():
    assert clean_definition("「―」", "fill_spelling", "fill_reading", spellings=("明ける", "開ける")) == "「たたむ」"


def test_result_is_independent_of_listed_edit_order():
    assert (
        clean_definition("「―」▽注", "normalise_symbols", "fill_reading", "fill_spelling", "strip_notes") == "「畳む」"
    )


def test_symbols_are_preserved_without_placeholder_and_rare_mark_conventions():
    text = "4×3の△。「東京―大阪」"
    assert (
        clean_definition(text, "fill_spelling", "fill_reading", "normalise_symbols", conventions=Conventions()) == text
    )


def test_full_stop_terminates_only_english_sentences():
    assert clean_definition("go. 「a. b」 「c」（D）", "strip_examples", conventions=Conventions("en")) == "go."
    assert clean_definition("約3.「a」", "strip_examples") == "約3.「a」"


def test_sense_with_emptied_definition_is_retained():
    assert clean_definition("（a）", "drop_label_only", "strip_parentheses") == ""


def test_dropping_a_sense_removes_its_edges_without_reattaching_children():
    senses = [
        Sense(name, "", "", (), text, IWANAMI_CONVENTIONS)
        for name, text in zip("abcd", ["甲", "〔数〕", "乙", "丙"], strict=True)
    ]
    cleaned = apply_edits(senses, build_edit_pipeline(["drop_label_only", "strip_categories"], {}))
    assert filter_edges(cleaned.senses, [Edge("b", "a"), Edge("c", "b"), Edge("d", "a")]) == [Edge("d", "a")]
    assert {edit: len(changes) for edit, changes in cleaned.changes.items()} == {
        "drop_label_only": 1,
        "strip_categories": 0,
    }


def test_unclosed_brackets_are_counted():
    assert [scan_brackets(text)[1] for text in ("「a（b」", "a）", "《（", "((a))")] == [1, 0, 2, 0]


def test_duplicates_count_every_sense_that_shares_a_definition():
    assert count_duplicates(["a", "b", "a", "c", "a", "c"]) == 5


def test_strip_edits_return_a_subsequence_of_random_text():
    rng = random.Random(0)
    strip_edits = [name for name in BUILT_IN_EDITS if name.startswith("strip")]
    for _ in range(2000):
        text = "".join(rng.choices("「」（）()《》〔〕▽。あ語―<1>", k=rng.randrange(14)))
        remaining = iter(text)
        assert all(character in remaining for character in clean_definition(text, *strip_edits)), text


def test_every_edit_has_a_module_and_changes_the_sample():
    assert sorted(BUILT_IN_EDITS) == sorted(file.stem for file in ROOT.glob("src/gogi/cleaning/edits/[a-z]*.py"))
    senses = read_dictionary(SAMPLE, "iwanami").senses
    assert len({sense.sense_id.split("-")[0] for sense in senses}) >= 60
    assert all(apply_edits(senses, build_edit_pipeline(BUILT_IN_EDITS, {})).changes.values())
