"""The search for recurring patterns, on invented definitions with planted boilerplate."""

import random
import re

import pytest
import yaml

from gogi.cleaning.lookup import build_lookup
from gogi.cleaning.patterns.table import find_patterns, read_patterns, write_patterns
from gogi.dictionary.model import Conventions, Sense
from gogi.report.patterns import format_patterns

KANJI = "山川海空森石火水金土花鳥風月雪星雲雨草木米茶糸布紙筆門橋道船車馬牛羊犬猫魚貝虫竹"
JAPANESE_TEMPLATES = [
    "{}の{}を{}する。",
    "{}に{}がある{}。",
    "{}や{}などの{}のこと。",
    "{}で{}を{}するもの。また、その{}。",
]
ENGLISH_TEMPLATES = [
    "A {} of the {}.",
    "To {} with a {}; to {}.",
    "One who has the {} of a {}, or {}.",
    "In the {} of {}.",
]
JAPANESE_JUNK = {
    "source tag": lambda rng: f"［出典：{rng.choice(['甲辞典', '乙百科', '丙事典', '丁字引'])}］",
    "constant tag": lambda rng: "【要確認】",
    "HTML tag": lambda rng: rng.choice(["<br>", "<br/>", "</span>"]),
    "character reference": lambda rng: "&nbsp;",
    "boilerplate ending": lambda rng: "詳しくは別冊の解説を参照してください。",
    "id": lambda rng: f"ID:{rng.randrange(10**6)}",
    "id in parentheses": lambda rng: f"（整理番号{rng.randrange(10**4)}-{rng.randrange(99)}）",
    "marked remark": lambda rng: f"※{generate_kanji_word(rng)}は{generate_kanji_word(rng)}とも書く。",
    "hash": lambda rng: f" uid=a{rng.getrandbits(32):08x}1",
    "undelimited ending": lambda rng: "と一般に言われている",
    "address": lambda rng: f"https://example.org/entry/{rng.randrange(999)}",
}


def generate_kanji_word(rng):
    return "".join(rng.choices(KANJI, k=2))


def generate_latin_word(rng):
    return "".join(rng.choice("bdfgklmnprst") + rng.choice("aeiou") for _ in range(3))


def generate_definitions(templates, generate_word, count, rng):
    return [rng.choice(templates).format(*(generate_word(rng) for _ in range(4))) for _ in range(count)]


def find_rows(definitions, language="ja"):
    senses = [
        Sense(str(index), f"w{index}", "", (), text, Conventions(language)) for index, text in enumerate(definitions)
    ]
    return find_patterns(senses, build_lookup(senses))


def find_removing_rows(rows, planted, originals):
    """Return the `rows` whose edit restores the original text of each of the `planted` definitions."""
    return [row for row in rows if [re.sub(row.pattern, "", text).strip() for text in planted] == originals]


@pytest.mark.parametrize(("sense_count", "planted_count"), [(400, 12), (400, 20), (3000, 90), (400, 120)])
@pytest.mark.parametrize("junk_kind", JAPANESE_JUNK)
def test_planted_junk_has_one_row_whose_edit_removes_it(junk_kind, sense_count, planted_count):
    rng = random.Random(0)
    originals = generate_definitions(JAPANESE_TEMPLATES, generate_kanji_word, sense_count, rng)
    planted = [text + JAPANESE_JUNK[junk_kind](rng) for text in originals[:planted_count]]
    rows = find_rows(planted + originals[planted_count:])
    (row,) = find_removing_rows(rows[:3], planted, originals[:planted_count])
    assert row.senses == planted_count
    assert set(row.examples) <= set(planted)
    assert row.examples == [planted[int(sense_id)] for sense_id in row.example_ids]


def test_all_kinds_of_junk_are_found_together():
    rng = random.Random(1)
    originals = generate_definitions(JAPANESE_TEMPLATES[:3], generate_kanji_word, 400, rng)
    planted = [text + junk(rng) for index, junk in enumerate(JAPANESE_JUNK.values()) for text in originals[index::25]]
    expected = [text for index in range(len(JAPANESE_JUNK)) for text in originals[index::25]]
    for row in find_rows(planted + originals[len(planted) :])[:20]:
        planted = [re.sub(row.pattern, "", text) for text in planted]
    assert planted == expected


@pytest.mark.parametrize(
    ("templates", "generate_word"),
    [(JAPANESE_TEMPLATES[:3], generate_kanji_word), (ENGLISH_TEMPLATES, generate_latin_word)],
)
def test_function_words_are_not_patterns(templates, generate_word):
    rng = random.Random(0)
    definitions = generate_definitions(templates, generate_word, 500, rng)
    assert len(find_rows(definitions)) <= len(templates)


def test_citations_examples_references_and_lost_characters_are_found():
    rng = random.Random(0)

    def generate_name():
        return generate_latin_word(rng).title()

    originals = [f"<1> {text}" for text in generate_definitions(ENGLISH_TEMPLATES, generate_latin_word, 1000, rng)]
    citations = [f"{text} --{rng.choice(['', 'J. '])}{generate_name()}." for text in originals[:100]]
    examples = [f"{text[:-1]}; as, a {generate_latin_word(rng)} day." for text in originals[100:200]]
    references = [f"((n.)) {rng.choice(['See', 'Same as'])} {generate_name()}." for _ in range(30)]
    etymologies = [f"{text} ▽{generate_name()}, Gr. ? {generate_latin_word(rng)}" for text in originals[200:215]]
    rows = find_rows([*citations, *examples, *references, *etymologies, *originals[215:]], "en")[:20]

    assert find_removing_rows(rows, citations, originals[:100])
    assert find_removing_rows(rows, examples, originals[100:200])
    assert find_removing_rows(rows, references, ["((n.))"] * 30)
    (lost_characters,) = [row for row in rows if r"Gr\. \?" in row.pattern]
    assert (lost_characters.senses, lost_characters.built_in_edit) == (15, "strip_notes")


def test_variants_of_a_bracket_have_a_common_row():
    rng = random.Random(0)
    originals = generate_definitions(JAPANESE_TEMPLATES, generate_kanji_word, 400, rng)
    planted = [f"［{'甲乙丙'[index % 3]}辞典］{text}" for index, text in enumerate(originals[:30])]
    assert find_removing_rows(find_rows(planted + originals[30:]), planted, originals[:30])


def test_reference_that_ends_with_fixed_words_is_matched_whole():
    rng = random.Random(0)
    references = [f"{generate_kanji_word(rng)}に同じ。" for _ in range(12)]
    others = ["大きさが同じ二つの物。", *generate_definitions(JAPANESE_TEMPLATES, generate_kanji_word, 400, rng)]
    (row,) = find_removing_rows(find_rows(references + others), references, [""] * 12)
    assert row.senses == 12


def test_converted_brackets_do_not_count_as_removed():
    rows = find_rows([f"{word}の名。【要確認】" for word in KANJI] + [f"〔{word}〕" for word in KANJI])
    edits = {row.pattern: row.built_in_edit for row in rows}
    assert edits["〔[^〔〕]*〕"] == "strip_categories"
    assert [edit for pattern, edit in edits.items() if "要確認" in pattern] == [""]


def test_printed_edits_are_valid_yaml_without_control_characters(tmp_path):
    rng = random.Random(0)
    originals = generate_definitions(ENGLISH_TEMPLATES, generate_latin_word, 100, rng)
    planted = [f"{text} it's \x1b[31m\u202e#1: {{red}}" for text in originals[:20]]
    rows = find_rows(planted + originals[20:], "en")
    message = format_patterns(rows, tmp_path)
    assert message.replace("\n", "").isprintable()
    edits = yaml.safe_load(message[message.index("cleaning:") :])["cleaning"]["edits"]
    assert [edit["pattern"] for edit in edits.values()] == [row.pattern for row in rows]
    assert find_removing_rows(rows, planted, originals[:20])


@pytest.mark.parametrize(
    "definitions", [[], [""] * 30, ["一つだけ。"], ["。"] * 30, ["（" * 40] * 30, ["a" * 20_000] * 6]
)
def test_degenerate_definitions_give_a_readable_table(tmp_path, definitions):
    rows = find_rows(definitions)
    write_patterns(tmp_path / "patterns.parquet", rows)
    assert read_patterns(tmp_path / "patterns.parquet") == rows
    assert format_patterns(rows, tmp_path)
