"""Sense ids with spaces and other characters survive the lexicon, AutoExtend and the export."""

import json

import numpy as np
from gensim.models import KeyedVectors

import gogi
from gogi.config.model import AutoExtendConfig
from gogi.dictionary.lexicon import read_lexicon, write_lexicon
from gogi.dictionary.lexicon_sources import build_dictionary_lexicon
from gogi.embeddings.autoextend.problem import derive_sense_vectors
from gogi.embeddings.export import export_sense_vectors
from gogi.embeddings.word_vectors import WordVectors
from gogi.tasks.similarity.look_up import look_up_word

SENSE_IDS = ["bank 1", "bank_1", "bank%201", "bank\u3000@ 2"]


def test_table_ids_retain_pointers_and_get_distinct_keys(write, tmp_path):
    rows = [f"{sense_id},bank,a slope,{'bank 1' if index else ''}\n" for index, sense_id in enumerate(SENSE_IDS)]
    dictionary = gogi.read_dictionary(write("sense_id,headword,definition,parent_id\n" + "".join(rows)), "table", "en")
    write_lexicon(tmp_path / "lexicon", build_dictionary_lexicon(dictionary))
    lexicon = read_lexicon(tmp_path / "lexicon", "*")
    assert [lexicon.list_pointers(index) for index in range(4)] == [[("~", 1), ("~", 2), ("~", 3)], *[[("@", 0)]] * 3]
    assert look_up_word("bank", lexicon, pos="n").senses == SENSE_IDS

    senses = derive_sense_vectors(
        WordVectors(["bank"], np.ones((1, 4), np.float32)), lexicon, AutoExtendConfig(steps=0), 1
    )
    export_sense_vectors(senses, tmp_path / "lexemes.bin", tmp_path / "synsets.bin")
    lexemes, synsets = (
        KeyedVectors.load_word2vec_format(str(tmp_path / name), binary=True).index_to_key
        for name in ("lexemes.bin", "synsets.bin")
    )
    assert synsets == ["bank_1~2", "bank_1", "bank%201", "bank\u3000@_2"]
    assert lexemes == [f"bank-{key}" for key in synsets]


def test_kaikki_phrase_retains_pointers(write):
    senses = [{"glosses": ["To stop."]}, {"glosses": ["To hand over."]}]
    path = write(json.dumps({"word": "give up", "lang_code": "en", "pos": "verb", "senses": senses}))
    lexicon = build_dictionary_lexicon(gogi.read_dictionary(path, "kaikki", "en"))
    assert (lexicon.sense_ids[0], lexicon.list_pointers(0)) == ("give up:verb:1", [("~", 1), ("~", 2)])
