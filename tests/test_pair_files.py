import pytest

from gogi.config.model import Dataset
from gogi.dictionary.lexicon_sources import build_wordnet_lexicon
from gogi.embeddings.files.word2vec import read_word2vec_text
from gogi.errors import GogiError
from gogi.tasks.similarity.datasets import read_records
from gogi.tasks.similarity.look_up import look_up_word, resolve_pairs
from gogi.tasks.similarity.pair_files import read_pair_file
from gogi.text.forms import list_japanese_forms

PAIRS = [("猫", "null", 7.5), ("007", "NA", 1.0), ("nan", "犬", 0.25)]


@pytest.mark.parametrize(
    "text",
    [
        "猫,null,7.5\n007,NA,1\nnan,犬,.25",
        "猫 null  7.5\n007 NA 1\nnan 犬 0.25\n",
        "# notes\n# Word 1\tWord 2\tscore\n猫\tnull\t7.5\n007\tNA\t1\nnan\t犬\t0.25\n",
        "Word 1\tWord 2\tHuman (mean)\r\n猫\tnull\t7.5\r\n007\tNA\t1\r\nnan\t犬\t0.25\r\n",
        "My pairs;;\n\nWORD1;WORD2;Score\n猫;null;7,5\n;;\n007;NA;1\nnan;犬;0,25\n",
        'Pairs, 2027, 3\n,word1,word2,raters,score\n0,猫,null,9,"7,5"\n1,007,NA,9,1\n2,nan,犬,9,0.25\n',
        ",word1,,word2,score\n,猫,,null,７．５\n,007,,NA,1\n,nan,,犬,0.25\n",
        "left,right,POS,mean,rater 1\n猫,null,N,7.5,9\n007,NA,N,1,9\nnan,犬,A,0.25,9\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932"])
def test_pair_file_layouts_parse_to_same_pairs(write, text, encoding):
    assert [(pair.first, pair.second, pair.gold) for pair in read_pair_file(write(text, encoding=encoding))] == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: no pair found"),
        ("word1,word2,score\n", "line 1: no pair found"),
        ("word1,word2,score\na,b,high\nc,d,1\n", "line 2: the score 'high' is not a number"),
        ("word1,word2,mean,rater\na,b,?,3\nc,d,1,2\n", "line 2: the score '\\?' is not a number"),
        ("a,b,1\n\nc,d,nan\n", "line 3: the score 'nan' is not a number"),
        ("a,b,N/A\nc,d,1\n", "line 1: the score 'N/A' is not a number"),
        ("a,b,#DIV/0!\nc,d,1\n", "line 1: the score '#DIV/0!' is not a number"),
        ("a,b,about 7\nc,d,1\n", "line 1: the score 'about 7' is not a number"),
        ("a,b\nc,d,1\n", "line 1: this row needs two words and a score"),
        ("a,b,1\nc,d\n", "line 2: this row needs two words and a score"),
        ("word1,POS,score\na,N,1\n", "line 1: this header names only one"),
        ("word1,word2,score\na,b,7,5\n", "line 2: this row has more cells"),
    ],
)
def test_invalid_pair_file_error_names_file_and_line(write, text, message):
    with pytest.raises(GogiError, match=rf"pairs\.csv, {message}"):
        read_pair_file(write(text, "pairs.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "word1,word2,n_raters,mean\ncat,dog,10,7.5\ncar,bus,11,6.2\n",
        "word1,word2,n_raters,mean\n,,-,-\ncat,dog,10,7.5\ncar,bus,11,6.2\nTotal,,21,13.7\n",
        ",word_a,word_b,score\n0,cat,dog,7.5\n1,car,bus,6.2\n",
        ",left,right,judgement\n0,cat,dog,7.5\n1,car,bus,6.2\n",
        "1\tcat\tdog\t7.5\n2\tcar\tbus\t6.2\n",
        '{"word1": "cat", "word2": "dog", "score": 7.5}\n{"score": 6.2, "word1": "car", "word2": "bus"}\n',
    ],
)
def test_index_and_count_columns_are_not_words_or_scores(write, text):
    records = read_records(Dataset(name="x", path=write(text)))
    assert [(pair.first, pair.second, pair.gold) for pair in records] == [("cat", "dog", 7.5), ("car", "bus", 6.2)]


def test_ambiguous_score_lists_the_numeric_columns(write):
    with pytest.raises(GogiError, match=r"line 1: .* numeric columns `n`, `judgement`"):
        read_records(Dataset(name="x", path=write("word1,word2,n,judgement\ncat,dog,10,7.5\n")))


def test_pos_suffixes_select_wordnet_senses(write, nltk_data):
    records = read_records(Dataset(name="x", path=write("cat-n walk-v 41\nquick-j walk-n 2\n")))
    pairs = resolve_pairs(records, build_wordnet_lexicon(nltk_data, "en"))
    assert [(pair.first.senses, pair.second.senses) for pair in pairs] == [
        (["00000020-n"], ["00000020-v"]),
        (["00000010-a"], []),
    ]
    records = read_records(Dataset(name="x", path=write("vitamin-a cat 1\n")))
    assert records[0].first == "vitamin-a"


def test_pair_limit_excludes_the_header(write):
    text = "word1,word2,score\n" + "cat,dog,1\n" * 20_000
    assert len(read_records(Dataset(name="x", path=write(text)))) == 20_000
    with pytest.raises(GogiError, match="over 20,000 pairs"):
        read_records(Dataset(name="x", path=write(text + "car,bus,2\n")))


def test_bundled_datasets_have_published_sizes():
    simlex, wordsim = (read_records(Dataset(name=name)) for name in ("simlex999", "wordsim353"))
    assert (len(simlex), sum(pair.group == "verbs" for pair in simlex), len(wordsim)) == (999, 222, 353)


def test_directory_files_become_groups(write, tmp_path):
    write("a,b,1", "set/nouns.csv")
    write("c\td\t2", "set/verbs.tsv")
    assert [pair.group for pair in read_records(Dataset(name="x", path=tmp_path / "set"))] == ["nouns", "verbs"]


def test_scws_excludes_test_set_pairs(write):
    path = write("1\tCat\tn\ttiger\tn\tx\ty\t7\n2\tcat\tn\twalk\tv\tx\ty\t1.5\t2\n")
    assert [(pair.second, pair.gold) for pair in read_records(Dataset(name="x", path=path, format="scws"))] == [
        ("walk", 1.5)
    ]


def test_word2sense_resolves_sense_keys(write, tmp_path, nltk_data):
    def read_task_pairs(test_key):
        for partition, key in (("train", "cat%1:05:00::"), ("test", test_key)):
            write(f"walk#v\t{key}\tx#v#1\tid\n", f"task/data/word2sense.{partition}.input.tsv")
            write("2.5\n", f"task/keys/word2sense.{partition}.gs.tsv")
        return resolve_pairs(
            read_records(Dataset(name="x", path=tmp_path / "task")), build_wordnet_lexicon(nltk_data, "en")
        )

    train, test = read_task_pairs("go_on_foot%2:38:00::")
    assert (train.training, test.training, test.gold) == (True, False, 2.5)
    assert (test.second.lemma, test.second.senses, train.second.senses) == (
        "go on foot",
        ["00000020-v"],
        ["00000020-n"],
    )
    with pytest.raises(GogiError, match=r"test\.input\.tsv, line 1: .*no sense key 'dog%1:05:00::'"):
        read_task_pairs("dog%1:05:00::")


@pytest.mark.parametrize(
    ("language", "word", "lemma"),
    [
        *[("en", word, "walk") for word in ("walk", "Walk", "walks", "walked", "WALKING")],
        ("en", "moved", "move"),
        ("en", "glid", "glide"),
        ("en", "go_on_foot", "go on foot"),
        ("en", "dogs", ""),
        ("ja", "歩いていた", "歩く"),
        ("ja", "移動させられた", "移動"),
        ("ja", "猫背", ""),
    ],
)
def test_inflected_words_resolve_to_lemmas(nltk_data, language, word, lemma):
    assert look_up_word(word, build_wordnet_lexicon(nltk_data, language)).lemma == lemma


def test_japanese_phrase_retains_content_words():
    assert list_japanese_forms("肩に乗せた") == ["肩に乗せた", "肩に乗せる"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 1 2\nb 1 2 3\n", ", line 2: 'b' has 3 numbers, not 2"),
        ("2 3\na 1 2\n", ", line 2: 'a' has 2 numbers, not 3"),
        ("a 1 2\nb 1 x\n", ", line 2: .*non-numeric value"),
        ("3 2\na 1 2\n", ": this file ends after 1 vectors"),
    ],
)
def test_invalid_vector_file_error_names_file(write, text, message):
    with pytest.raises(GogiError, match=rf"v\.txt{message}"):
        read_word2vec_text(write(text, "v.txt"))
