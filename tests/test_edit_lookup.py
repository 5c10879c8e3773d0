"""The lookup that an edit can take, and the built-in edit that resolves cross-references with it."""

import pytest

import gogi
from gogi.cleaning.clean import apply_edits
from gogi.cleaning.load_edit import list_nonlocal_edits, uses_lookup
from gogi.cleaning.lookup import SenseLookup, build_lookup
from gogi.config.model import CustomEdit
from gogi.dictionary.model import Conventions, Dictionary, Sense
from gogi.dictionary.tables import write_senses


def build_senses(language, *entries):
    return [
        Sense(str(index), headword, "", (spelling,), definition, Conventions(language))
        for index, (headword, spelling, definition) in enumerate(entries)
    ]


ENGLISH_SENSES = build_senses(
    "en",
    ("Wherry", "Wherry", "((n.)) ▽Origin unknown."),
    ("Wherry", "Wherry", "<1>〔Naut.〕 A light boat. 「We took a wherry.」（Anon）"),
    ("Wherry", "Wherry", "<2> A crab liquor. See Skiff."),
    ("Wherry", "Wherry", "((v. t.)) To carry over water."),
    ("Skiff", "Skiff", "((n.)) Same as Wherry."),
    ("clearly", "clearly", "In a clear manner."),
)
JAPANESE_SENSES = build_senses(
    "ja",
    ("はし", "橋", "((名))"),
    ("はし", "橋", "<1>川に渡した道。「―を渡る」▽古くは木製。"),
    ("はし", "橋", "<2>仲立ち。"),
    ("はし", "箸", "食事に使う二本の棒。"),
)


def resolve_definition(definition, senses, headword="new"):
    sense = Sense("", headword, "", (headword,), definition, senses[0].conventions)
    return apply_edits([sense], {"resolve_references": None}, lookup=build_lookup(senses)).senses[0].definition


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("See Wherry.", "A light boat."),
        ("See wherry", "A light boat."),
        ("<1>〔Naut.〕 Same as Wherry. 「A quotation.」", "<1>〔Naut.〕 A light boat. 「A quotation.」"),
        ("<2> A ferry. See also Wherry. ▽Rare.", "<2> A ferry. A light boat. ▽Rare."),
        ("See Wherry, 2.", "A crab liquor."),
        ("See Wherry, n., 2.", "A crab liquor."),
        ("See Wherry, v. t.", "To carry over water."),
        ("See Wherry, under Boat, n.", "A light boat."),
        ("↓Wherry", "A light boat."),
    ],
)
def test_english_reference_becomes_the_gloss(definition, expected):
    assert resolve_definition(definition, ENGLISH_SENSES) == expected


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("「橋」に同じ。", "川に渡した道。"),
        ("<1>箸に同じ。「―を持つ」", "<1>食事に使う二本の棒。「―を持つ」"),
        ("((名))→はし", "((名))川に渡した道。"),
        ("⇒はし【箸】。", "食事に使う二本の棒。"),
        ("「箸」を見よ。", "食事に使う二本の棒。"),
        ("間に立つ人。↓はし(2)。派生｜さ", "間に立つ人。仲立ち。派生｜さ"),
        ("道。「―を行く」↓橋↓箸", "道。「―を行く」。川に渡した道。食事に使う二本の棒。"),
    ],
)
def test_japanese_reference_becomes_the_gloss(definition, expected):
    assert resolve_definition(definition, JAPANESE_SENSES) == expected


@pytest.mark.parametrize(
    "definition",
    ["See Dinghy.", "See Skiff.", "see clearly.", "To See Wherry.", "A boat. 「See Wherry.」", "A boat. ▽See Wherry."],
)
def test_text_without_a_resolvable_reference_is_unchanged(definition):
    assert resolve_definition(definition, ENGLISH_SENSES) == definition


@pytest.mark.parametrize("definition", ["道→橋。", "「橋」と同じ高さ。", "形が橋に同じ。", "↓かわ"])
def test_japanese_prose_is_unchanged(definition):
    assert resolve_definition(definition, JAPANESE_SENSES) == definition


def test_reference_to_own_headword_is_unchanged():
    assert resolve_definition("See Wherry, 2.", ENGLISH_SENSES, "Wherry") == "See Wherry, 2."
    assert resolve_definition("↓箸", JAPANESE_SENSES, "はし") == "↓箸"


def test_api_resolves_references_before_other_edits():
    cleaned = gogi.clean(Dictionary(ENGLISH_SENSES, []), edits=["strip_labels", "resolve_references"])
    assert cleaned.senses[4].definition == "A light boat."


def test_lookup_finds_unedited_senses_by_id_and_word(write):
    code = "def edit(sense, lookup):\n    return lookup['2'].definition + lookup.find_senses('箸')[0].sense_id"
    edit_pipeline = {"strip_labels": None, "edit": CustomEdit(file=write(code, "edits.py"))}
    assert apply_edits(JAPANESE_SENSES, edit_pipeline).senses[0].definition == "<2>仲立ち。3"


def test_lookup_includes_tables_and_is_read_only(tmp_path):
    write_senses(tmp_path / "senses.parquet", Dictionary(ENGLISH_SENSES[2:], []))
    lookup = build_lookup(ENGLISH_SENSES[:2], tmp_path / "senses.parquet", None)
    assert lookup.find_senses("WHERRY") == tuple(ENGLISH_SENSES[:4])
    assert lookup.find_senses("") == ()
    assert lookup.get("") is None
    with pytest.raises(TypeError):
        lookup["0"] = ENGLISH_SENSES[1]


@pytest.mark.parametrize("parameters", ["sense", "sense, count=1", "sense, *others", "sense, *, count=1"])
def test_edit_without_a_second_required_parameter_gets_no_lookup(write, parameters):
    edit = CustomEdit(file=write(f"def edit({parameters}):\n    return str(list(locals().values())[1:])", "edits.py"))
    result = apply_edits(JAPANESE_SENSES, {"edit": edit}, lookup=SenseLookup(pytest.fail))
    assert result.senses[0].definition in ("[]", "[1]", "[()]")
    assert not uses_lookup("edit", edit)


def test_only_python_edits_and_lookups_are_nonlocal(tmp_path):
    edit_pipeline = {
        "resolve_references": None,
        "strip_labels": None,
        "pattern": CustomEdit(pattern="a"),
        "python": CustomEdit(file=tmp_path / "not_executed.py"),
    }
    assert list_nonlocal_edits(edit_pipeline) == ["resolve_references", "python"]
