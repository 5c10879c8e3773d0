"""A language that has no tokenizer or corpus of its own."""

import random

import pandas as pd
import pytest
from runs import run_snakemake

import gogi
from gogi.config.model import TokenizerConfig
from gogi.text.tokenizers import load_tokenizer


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L'été, à 9 h.", "L ' été , à 9 h ."),
        ("हिन्दी भाषा।", "हिन्दी भाषा ।"),
        ("ключ（от двери）「a_b」", "ключ （ от двери ） 「 a b 」"),
        ("词典 사전", "词 典 사전"),
    ],
)
def test_unicode_tokenizer_retains_combining_marks(text, expected):
    assert load_tokenizer(TokenizerConfig(name="unicode"))(text) == expected.split()


def test_tei_dictionary_in_a_third_language_runs_with_no_corpus_or_tokenizer(tmp_path, write):
    rng = random.Random(0)
    words = ["".join(rng.choice("бвгдклмн") + rng.choice("аеиоу") for _ in range(3)) for _ in range(300)]

    def format_sense(headword, topic):
        examples = "".join(f"<cit><quote>{word} {headword} {topic}</quote></cit>" for word in rng.sample(words, 2))
        return f"<sense><def>{topic} {' '.join(rng.sample(words[:100], 2))}</def>{examples}</sense>"

    senses = {word: "".join(format_sense(word, topic) for topic in rng.sample(words, 2)) for word in words[:40]}
    entries = (f"<entry><form><orth>{word}</orth></form>{text}</entry>" for word, text in senses.items())
    write(f'<TEI><body xml:lang="ru">{"".join(entries)}</body></TEI>', "dictionary.xml")
    config = {
        "dictionary": {"format": "tei", "language": "ru", "path": "dictionary.xml"},
        "corpus": {"path": None},
        "tokenizer": {"name": "auto"},
        "cleaning": {"run": ["A"]},
        "vectors": {"run": ["fasttext"]},
        "hierarchy": {"models": []},
        "similarity": {"datasets": []},
    }
    run = run_snakemake(tmp_path, config=config)
    assert run.status == 0, run.output
    results = gogi.load_results(tmp_path / "results")
    scores = results.read_table("wsd").query("model == 'wsd' and subset == 'all'")
    assert (scores["instances"].item(), scores["f1"].item() > 0.9) == (80, True)  # none is in the corpus
    assert results.read_table("placement").query("model == 'layout'")["mrr"].item() > 0.8
    assert gogi.load_model(tmp_path / "results/model").place([f"{words[0]}\t{words[50]}"])[0][0].headword == words[0]
    sense = pd.read_parquet(tmp_path / "results/dictionary/senses.parquet").iloc[1]
    description = sense["definition"].partition(".")[0].upper()
    assert gogi.load_searcher(tmp_path / "results").search(description)[0].sense_id == sense["sense_id"]
    assert "the dictionary&#39;s own text" in (tmp_path / "results/report.html").read_text("utf-8")
