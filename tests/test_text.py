import pytest

from gogi.config.model import TokenizerConfig
from gogi.errors import GogiError
from gogi.text.tokenizers import load_tokenizer, tokenize_texts


@pytest.mark.parametrize("name", ["mecab", "janome"])
def test_japanese_tokenizers_split_words(name):
    tokens = tokenize_texts(["店を閉じる。　「本を読んだ」", ""], TokenizerConfig(name=name))
    assert list(tokens) == ["店 を 閉じる 。 「 本 を 読ん だ 」", ""]


def test_english_tokens_split_off_the_notation_and_each_full_stop():
    tokens = load_tokenizer(TokenizerConfig(name="nltk"))("go （fast）. leave the U.S. now. 「don't run」")
    assert " ".join(tokens) == "go （ fast ） . leave the U.S. now . 「 do n't run 」"


def test_invalid_dicdir_raises_error(tmp_path):
    with pytest.raises(GogiError, match=r"contains sys\.dic"):
        load_tokenizer(TokenizerConfig(dicdir=tmp_path))
