"""The models read the gloss that `gogi.dictionary.examples` defines."""

import numpy as np
import pytest

from gogi.config.model import EncoderConfig, TokenizerConfig
from gogi.dictionary.examples import remove_examples
from gogi.embeddings.word_vectors import WordVectors
from gogi.models.features.lemma_mentions import MentionExtractor
from gogi.models.features.representations import FeatureExtractor
from gogi.models.inputs import build_model_inputs
from gogi.models.search.views import split_definition
from gogi.text.glosses import extract_gloss
from gogi.text.token_tables import SenseText
from gogi.text.tokenizers import load_tokenizer

CASES = [
    ("ja", "俗に「蛍の光」と呼ばれる曲。", "俗に「蛍の光」と呼ばれる曲。"),
    ("ja", "「蛍の光」の原曲。「―を歌う」", "「蛍の光」の原曲。"),
    ("ja", "歌う。「歌を―」（万葉集）「春を―」。詩を作る。", "歌う。詩を作る。"),
    ("ja", "歌う。「歌を―」▽古い語。", "歌う。▽古い語。"),
    ("ja", "略してNo.「ナンバー」", "略してNo.「ナンバー」"),
    ("ja", "歌う。「閉じない", "歌う。「閉じない"),
    ("ja", "「例だけ」", ""),
    ("ja", "", ""),
    (
        "en",
        "a song called 「Auld Lang Syne」 in Scots. 「they sang it」（Burns）",
        "a song called 「Auld Lang Syne」 in Scots.",
    ),
    ("en", "to eat. 「ご飯を食べる」", "to eat."),
]


@pytest.mark.parametrize(("language", "definition", "gloss"), CASES)
def test_tokens_and_text_have_the_same_gloss(language, definition, gloss):
    tokenize = load_tokenizer(TokenizerConfig(name="mecab" if language == "ja" else "nltk"))
    assert "".join(extract_gloss(tokenize(definition))) == gloss.replace(" ", "")
    assert remove_examples(definition, language) == gloss
    assert split_definition(definition, language)[0] == gloss


def test_reranker_features_include_words_after_a_quotation_but_no_example():
    tokenize = load_tokenizer(TokenizerConfig(name="mecab"))
    definitions = {
        "別れ歌": "俗に「蛍の光」と呼ばれる曲。「卒業で歌う」",
        "曲": "音楽の作品。",
        "卒業": "学業を終える。",
    }
    texts = [SenseText(word, " ".join(tokenize(text)), [], "", text, word) for word, text in definitions.items()]
    vectors = WordVectors(["曲", "音楽", "学業"], np.eye(3, dtype=np.float32))
    extractor = FeatureExtractor(build_model_inputs(texts, vectors, EncoderConfig(), None))
    gloss_weights = extractor.graph_representations["gloss"].toarray()[0]
    assert gloss_weights[extractor.word_tfidf.index_by_term["曲"]] > 0
    assert gloss_weights[extractor.word_tfidf.index_by_term["卒業"]] == 0
    mentions = MentionExtractor.fit_transform(texts)[1]["mention"].toarray()[0]
    assert (mentions > 0).tolist() == [False, True, False]
