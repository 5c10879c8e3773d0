"""Pretrained word vectors in the workflow: import, and the coverage check that precedes training."""

import gzip
import shutil

import numpy as np
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from runs import QUICK, merge_configs, run_snakemake

from gogi.embeddings.word_vectors import WordVectors, read_vectors, write_vectors


def list_training_logs(directory):
    return [*directory.glob("results/logs/*train*"), *directory.glob("results/logs/extend")]


def test_workflow_imports_each_format(tmp_path, write):
    model = FastText([["辞書", "語義"]], vector_size=2, min_count=1, min_n=2, max_n=4, bucket=50)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    write(gzip.compress((tmp_path / "model.bin").read_bytes()), "model.bin.gz")
    write("4 2\nの 1 2\n\t 9 9\n".encode() + b"\xe8\xaa 9 9\n" + "犬 3 4\n".encode(), "text.bin.txt")
    write_vectors(tmp_path / "native.safetensors", WordVectors(["語"], np.array([[5, 6]], np.float32)))
    KeyedVectors(2).save(str(tmp_path / "pickled.kv"))
    paths = {
        "facebook": "model.bin.gz",
        "text": "text.bin.txt",
        "native": "native.safetensors",
        "pickled": "pickled.kv",
    }
    config = {"vectors": {"run": list(paths), "pretrained": {name: {"path": path} for name, path in paths.items()}}}

    run = run_snakemake(
        tmp_path, "--keep-going", *(f"results/vectors/{name}.safetensors" for name in paths), config=config
    )

    facebook, text, native = (
        read_vectors(tmp_path / f"results/vectors/{name}.safetensors") for name in list(paths)[:3]
    )
    np.testing.assert_allclose(facebook.get_vector("語義"), model.wv["語義"], atol=1e-6)
    assert (text.words, text.matrix.tolist()) == (["の", "犬"], [[1, 2], [3, 4]])
    assert (native.words, native.matrix.tolist()) == (["語"], [[5, 6]])
    assert "text.bin.txt: skipped 2 of 4 rows" in run.output
    assert "save_word2vec_format" in run.output.splitlines()[-1]
    assert "Traceback" not in run.output


def test_zero_definition_coverage_stops_a_later_run_before_training(tmp_path, write):
    write("の 1 2\nを 3 4\n", "vectors.txt")
    vectors = {"run": ["custom"], "pretrained": {"custom": {"path": "vectors.txt"}}}
    config = merge_configs(QUICK, {"vectors": vectors, "similarity": {"datasets": []}, "cleaning": {"run": ["B"]}})
    first_run = run_snakemake(tmp_path, "results/checked", "results/vectors/custom.checked", config=config)
    assert first_run.status == 0, first_run.output
    shutil.rmtree(tmp_path / "results/logs")

    write("cat 1 2\n1 3 4\n。 5 6\n", "vectors.txt")
    run = run_snakemake(tmp_path, "--keep-going", config=config)
    assert "vectors.txt: these vectors cover no word of the definitions" in run.output.splitlines()[-1]
    assert list_training_logs(tmp_path) == []


def test_zero_lexicon_coverage_stops_the_run_before_training(tmp_path, write, nltk_data):
    write("猫 1 2\n犬 3 4\n", "vectors.txt")
    write("".join(f"cat,{word},{score}\n" for score, word in enumerate(["animal", "walk", "move"])), "pairs.csv")
    similarity = {
        "datasets": [{"name": "english", "path": "pairs.csv"}],
        "vectors": [{"name": "custom", "path": "vectors.txt"}],
    }
    config = merge_configs(QUICK, {"nltk_data": str(nltk_data), "similarity": similarity, "cleaning": {"run": ["B"]}})
    run = run_snakemake(tmp_path, "--keep-going", config=config)
    assert "vectors.txt: these vectors cover no word of the lexicon `wordnet-en`" in run.output
    assert list_training_logs(tmp_path) == []
