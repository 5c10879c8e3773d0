import shutil

import pytest

from gogi.config.model import DictionaryConfig
from gogi.dictionary.readers.wordnet import read_wordnet
from gogi.errors import GogiError


def read_directory(path, language="ja", graph=()):
    return read_wordnet(path, DictionaryConfig(language=language, graph=list(graph)))


def index_senses_by_id(dictionary):
    return {sense.sense_id: sense for sense in dictionary.senses}


def test_japanese_synsets_are_formatted_in_the_notation(nltk_data):
    senses = index_senses_by_id(read_directory(nltk_data))
    assert senses["00000020-v"].definition == "（ゆっくり）足で進む。徒歩で行く。「4×3キロ―長い道を歩く」"
    assert senses["00000020-v"].spellings == ("歩く", "歩む")
    assert senses["00000010-v"].headword == "移動する"


def test_english_synsets_are_formatted_in_the_notation(nltk_data):
    senses = index_senses_by_id(read_directory(nltk_data, "en"))
    assert (
        senses["00000020-v"].definition == "use the legs （slowly）. 「we walk 4×3 km」 「walk on - or off」（A Poet）"
    )
    assert senses["00000020-v"].spellings == ("walk", "go on foot")
    assert senses["00000010-a"].headword == "quick"


@pytest.mark.parametrize(
    ("language", "graph", "children"),
    [
        ("ja", [], ["00000020-n", "00000020-v", "00000030-v"]),
        ("ja", ["verb"], ["00000020-v", "00000030-v"]),
        ("ja", ["verb.motion", "noun"], ["00000020-n", "00000030-v"]),
        ("en", ["verb"], ["00000020-v", "00000030-v", "00000040-v"]),
    ],
)
def test_graph_option_filters_edges_but_not_senses(nltk_data, language, graph, children):
    dictionary = read_directory(nltk_data, language, graph)
    assert [edge.child for edge in dictionary.edges] == children
    assert dictionary.senses == read_directory(nltk_data, language).senses


def test_zipped_corpora_equal_extracted_corpora(nltk_data):
    expected = read_directory(nltk_data)
    for name in ("wordnet", "omw-1.4"):
        shutil.make_archive(nltk_data / "corpora" / name, "zip", nltk_data / "corpora", name)
        shutil.rmtree(nltk_data / "corpora" / name)
    assert read_directory(nltk_data) == expected


def test_invalid_input_raises_error_with_location(nltk_data, tmp_path, write):
    with pytest.raises(GogiError, match=r"no 'verbs'.*verb\.motion"):
        read_directory(nltk_data, graph=["verbs"])
    with pytest.raises(GogiError, match=r"NLTK data .*corpora/"):
        read_directory(tmp_path)
    write("00000010 00 r 01 fast 0 000 | so\n" * 2, "nltk/corpora/wordnet/data.adv")
    with pytest.raises(GogiError, match=r"data\.adv, line 2: 00000010-r is also on line 1"):
        read_directory(nltk_data)
    write("00000010 00 r 01 fast 0 002 @ | so\n", "nltk/corpora/wordnet/data.adv")
    with pytest.raises(GogiError, match=r"data\.adv, line 1: .*WordNet's format"):
        read_directory(nltk_data)
