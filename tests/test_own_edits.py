import pytest

from gogi.cleaning.clean import apply_edits
from gogi.cleaning.load_edit import compute_edit_digest
from gogi.cleaning.settings import build_edit_pipeline, get_graph_name, select_graph_edits
from gogi.config.model import CustomEdit
from gogi.dictionary.model import Conventions, Sense
from gogi.errors import GogiError

SENSES = [Sense(str(index), "語", "ご", (), text, Conventions()) for index, text in enumerate(["甲↓乙。", "丙（古）"])]


def clean_definitions(custom_edits, *built_in_edits):
    return [
        sense.definition
        for sense in apply_edits(SENSES, build_edit_pipeline([*custom_edits, *built_in_edits], custom_edits)).senses
    ]


def test_pattern_edit_applies_last_unless_before_is_set():
    pattern = {"pattern": "↓(.)", "replacement": r"（\1）"}
    assert clean_definitions({"x": CustomEdit(**pattern)}, "normalise_symbols")[0] == "甲乙。"
    assert clean_definitions({"x": CustomEdit(**pattern, before="strip_parentheses")}, "strip_parentheses")[0] == "甲。"


def test_edit_that_drops_senses_has_distinct_graph_name():
    custom_edits = {"old": CustomEdit(pattern="（古）", drops=True, before="strip_parentheses")}
    assert clean_definitions(custom_edits, "strip_parentheses") == ["甲↓乙。"]
    graph = select_graph_edits(build_edit_pipeline(["old", "strip_labels", "strip_examples"], custom_edits))
    assert list(graph) == ["strip_labels", "old"]
    assert get_graph_name(list(graph)) not in (get_graph_name(["old"]), get_graph_name([]))


def test_python_edit_receives_sense(write):
    file = write("def custom_edit(sense):\n    return sense.headword + '\\n' + sense.definition[0]", "edits.py")
    assert clean_definitions({"custom_edit": CustomEdit(file=file)}) == ["語 甲", "語 丙"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def custom_edit(sense):\n    return 1 / 0", "line 2: `custom_edit` failed on sense 0 .ZeroDivisionError"),
        ("def custom_edit(sense):\n    sense.definition", "returned None.*`drops: true`"),
        ("def other(sense): ...", "no function `custom_edit`"),
        ("\nimport absent_module", "line 2: this file failed to load"),
    ],
)
def test_invalid_python_edit_raises_error(write, code, message):
    with pytest.raises(GogiError, match=message):
        clean_definitions({"custom_edit": CustomEdit(file=write(code, "edits.py"))})


def test_edit_digest_depends_only_on_used_code_and_declared_files(write):
    files = {
        "edits.py": "import lists\nN = 1\ndef custom_edit(s): return f()\ndef f(): return 2\ndef other(): return 3\n",
        "lists/__init__.py": "from . import words",
        "lists/words.py": "WORDS = 4",
        "stop.txt": "5",
    }

    def compute_variant_digest(directory, old="", new=""):
        file, *_, stopword_file = [write(text.replace(old, new), f"{directory}/{path}") for path, text in files.items()]
        return compute_edit_digest({"custom_edit": CustomEdit(file=file, reads=[stopword_file])})

    assert (
        compute_variant_digest("a")
        == compute_variant_digest("b", "3", "9")
        == compute_variant_digest("c", "N = 1", "# why\nN = (1)")
    )
    assert len({compute_variant_digest("a"), *(compute_variant_digest(digit, digit, "9") for digit in "1245")}) == 5
    with pytest.raises(GogiError, match=r"edits\.py, line 2: .*valid Python"):
        compute_variant_digest("d", "N = 1", "N = = 1")
