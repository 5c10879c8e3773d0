"""Half-width katakana gives the results of full-width katakana, in a query and in a dictionary."""

import pytest
from examples import SAMPLE
from runs import run_snakemake

import gogi
from gogi.dictionary.examples import find_examples
from gogi.dictionary.notation import split_spellings
from gogi.inference.similar import WordComparer
from gogi.text.kana_width import narrow_kana, widen_kana, widen_kana_with_offsets, widen_span

pytestmark = pytest.mark.xdist_group("kana width")
SENSES = [  # headword, definition, the parent's headword
    ("トラック", "荷物を運ぶ、エンジンで走る車。「トラックに荷物を積む」", ""),
    ("ダンプ", "荷台を傾けるトラック。「ダンプが砂を運ぶ」", "トラック"),
    ("バン", "屋根のある小さなトラック。", "トラック"),
    ("バッテリー", "電気をためる装置。「バッテリーが上がる」", ""),
    ("パック", "小さなバッテリー。", "バッテリー"),
]
CONFIG = {
    "dictionary": {"format": "table", "path": "dictionary.csv", "placeholders": True},
    "corpus": {"path": "corpus.txt"},
    "tokenizer": {"name": "mecab"},
    "cleaning": {"run": ["A"]},
    "vectors": {"run": ["fasttext"]},
    "hierarchy": {"models": []},
    "placement": {"folds": 2},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The results directories of one dictionary and corpus, written in full width and in half width."""
    sample = gogi.read_dictionary(SAMPLE, "iwanami")
    conventions = sample.senses[0].conventions
    directories = []
    for convert in (str, narrow_kana):
        directory = tmp_path_factory.mktemp("width")
        senses = [
            gogi.Sense(word, convert(word), "", (convert(word),), convert(text), conventions)
            for word, text, _ in SENSES
        ]
        edges = [gogi.Edge(word, parent) for word, _, parent in SENSES if parent]
        dictionary = gogi.Dictionary([*sample.senses, *senses], [*sample.edges, *edges])
        gogi.write_dictionary(dictionary, directory / "dictionary.csv")
        corpus = SAMPLE.with_name("corpus.txt").read_text("utf-8") + "\n".join(text for _, text, _ in SENSES)
        (directory / "corpus.txt").write_text(convert(corpus), "utf-8")
        run = run_snakemake(directory, config=CONFIG)
        assert run.status == 0, run.output
        directories.append(directory / "results")
    return directories


def get_scores(senses):
    return {sense.sense_id: sense.score for sense in senses}


def test_widening_changes_only_half_width_kana_and_their_punctuation():
    assert widen_kana("ﾊﾞｯﾃﾘｰ､ﾊﾟﾝ｡｢ｳﾞ･カﾞ｣(a)（Ａ）｟①｠") == "バッテリー、パン。「ヴ・ガ」(a)（Ａ）｟①｠"
    assert narrow_kana("バッテリーで走る（パン）") == "ﾊﾞｯﾃﾘｰで走る（ﾊﾟﾝ）"


def test_offsets_skip_composed_voicing_marks():
    assert widen_kana_with_offsets("ﾊﾞｽとｱﾞ") == ("バスとア\u3099", [0, 2, 3, 4, 5, 6])
    assert widen_span("ﾊﾞｽとﾊﾟﾝ", 4, 7) == ("バスとパン", 3, 5)


def test_notation_accepts_half_width_punctuation():
    assert find_examples("車｡｢ﾊﾞｽに乗る｣", "ja") == [("ﾊﾞｽに乗る", 2, 10)]
    assert split_spellings("ｱｲｽ･ｸﾘｰﾑ･氷菓") == ("ｱｲｽ･ｸﾘｰﾑ", "氷菓")


@pytest.mark.parametrize("query", ["バッテリーで走るトラック。", "ダンプトラック\t砂を運ぶ、大きな車。"])
def test_place_ignores_width(results, query):
    rankings = [
        get_scores(gogi.load_model(directory / "model").place([text], top=5)[0])
        for directory in results
        for text in (query, narrow_kana(query))
    ]
    assert rankings == [pytest.approx(rankings[0], abs=1e-4)] * 4


@pytest.mark.parametrize(("query", "expected_id"), [("小さなバッテリー", "パック"), ("ダンプ", "ダンプ")])
def test_search_ignores_width(results, query, expected_id):
    rankings = [
        get_scores(gogi.load_searcher(directory).search(text, top=3))
        for directory in results
        for text in (query, narrow_kana(query))
    ]
    assert next(iter(rankings[0])) == expected_id
    assert rankings == [pytest.approx(rankings[0], abs=1e-4)] * 4


def test_disambiguate_ignores_width_and_returns_offsets_in_the_input(results):
    for directory in results:
        model = gogi.load_disambiguator(directory / "wsd/model")
        expected = model.disambiguate("ダンプのバッテリーが上がる")
        words = model.disambiguate("ﾀﾞﾝﾌﾟのﾊﾞｯﾃﾘｰが上がる")
        assert [word[1:4] for word in words] == [("ﾀﾞﾝﾌﾟ", 0, 5), ("ﾊﾞｯﾃﾘｰ", 6, 12), ("上がる", 13, 16)]
        assert [word.senses for word in words] == [word.senses for word in expected]
        (word,) = model.disambiguate("ｺﾞﾑのﾊﾞﾝﾄﾞ", "バン")  # inside a longer token
        assert word[1:4] == ("ﾊﾞﾝ", 4, 7)


def test_similar_ignores_width(results):
    similarities = [
        WordComparer(directory).compare_words(*words)
        for directory in results
        for words in (("ダンプ", "トラック"), ("ﾀﾞﾝﾌﾟ", "ﾄﾗｯｸ"))
    ]
    for similarity in similarities:
        assert [sense_id for _, sense_id, _ in similarity.senses] == ["ダンプ", "トラック"]
        assert similarity.score == pytest.approx(similarities[0].score, abs=1e-4)


def test_results_retain_the_source_text(results):
    assert gogi.load_searcher(results[1]).search("パック")[0].definition == "小さなﾊﾞｯﾃﾘｰ｡"
