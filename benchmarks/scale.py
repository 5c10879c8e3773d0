"""Time and memory of each stage at one and ten times the default size, or of one epoch on all of WordNet."""

import argparse
import json
import random
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

import gogi
from benchmarks.inputs import WORK_DIRECTORY
from gogi.config.model import Config, DictionaryConfig
from gogi.dictionary.graph import build_graph
from gogi.dictionary.load import read_dictionary
from gogi.dictionary.triples import read_triples
from gogi.embeddings.word_vectors import read_vectors
from gogi.evaluation.ranking import compute_ranks
from gogi.installation import WORKFLOW_ROOT
from gogi.io.text_files import open_bytes
from gogi.models.conve.joint import JointConvE
from gogi.models.inputs import ModelData
from gogi.training.device import configure_training_device
from gogi.training.trainer import Trainer

_ONE_EPOCH = {"epochs": 1}
_CONFIG: dict[str, Any] = {
    "dictionary": {"format": "table", "path": "senses.parquet"},
    "corpus": {"path": "corpus.txt"},
    "cleaning": {"run": ["B12345"]},
    "vectors": {"fasttext": _ONE_EPOCH, "glove": _ONE_EPOCH},
    "hierarchy": {"models": ["conve", "dual"], "init": _ONE_EPOCH, "joint": _ONE_EPOCH, "dual": _ONE_EPOCH},
    "similarity": {"datasets": [{"name": "pairs", "path": "pairs.csv"}], "autoextend": {"steps": 30}},
}
_PAIR_COUNT = 300
_HEADWORD_PREFIXES = "甲乙丙丁戊己庚辛壬癸"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="Japanese text; with none, train on all of WordNet")
    corpus_path = parser.parse_args().corpus
    tables = (
        {f"{scale_factor}x": _measure_scaled_run(corpus_path, scale_factor) for scale_factor in (1, 10)}
        if corpus_path
        else {"all": _measure_full_wordnet()}
    )
    print(pd.concat(tables, axis=1).round(1).to_string())


def _measure_scaled_run(corpus_path: Path, scale_factor: int) -> pd.DataFrame:
    """Time the workflow on `scale_factor` copies of the default dictionary and the corpus, with random word pairs."""
    directory, dictionary = _create_empty_directory(f"{scale_factor}x"), read_dictionary(DictionaryConfig())
    _write_sense_table(directory, dictionary.senses, dict(dictionary.edges), scale_factor)
    with open_bytes(corpus_path) as file:
        (directory / "corpus.txt").write_bytes(file.read() * scale_factor)
    words = sorted({sense.headword for sense in gogi.read_dictionary(None, "wordnet", "en").senses[:20_000]})
    rng, words = random.Random(0), [word for word in words if word.isalpha() and word.islower() and len(word) < 7]
    pairs = [(*rng.sample(words, 2), rng.random()) for _ in range(_PAIR_COUNT * scale_factor)]
    pd.DataFrame(pairs, columns=["word1", "word2", "score"]).to_csv(directory / "pairs.csv", index=False)
    return _time_workflow(directory, _CONFIG, "all")


def _measure_full_wordnet() -> pd.DataFrame:
    """Time one joint epoch on all synsets. Adjectives have no hypernyms, so the graph is a synthetic 4-ary tree."""
    directory, dictionary = _create_empty_directory("all"), gogi.read_dictionary(None, "wordnet")
    sense_ids = [sense.sense_id for sense in dictionary.senses]
    _write_sense_table(
        directory,
        dictionary.senses,
        {sense: sense_ids[(index - 1) // 4] for index, sense in enumerate(sense_ids) if index},
        1,
    )
    files = ["graphs/whole/triple/triples.parquet", "cleaned/A/tokens.parquet", "vectors/glove.safetensors"]
    config = _CONFIG | {"corpus": {}, "cleaning": {"run": ["A"]}, "similarity": {"datasets": []}}
    _time_workflow(directory, config, *(f"results/{file}" for file in files))
    triples, tokens, vectors = (directory / "results" / file for file in files)
    graph, config = build_graph(read_triples(triples)), Config().hierarchy
    torch.set_num_threads(1)
    configure_training_device("cpu", 0)
    model = JointConvE(ModelData(graph, read_vectors(vectors), tokens, None), config)
    model.collate_batch(np.arange(2))  # embeds the texts, which is not part of an epoch
    start_time = time.process_time()
    Trainer(model, config.joint, 0).train_epoch(1)
    seconds = time.process_time() - start_time
    # Includes ranking in the peak memory, which does not grow with more queries.
    compute_ranks(model.score_candidates, graph.partitions["valid"][:_PAIR_COUNT], graph)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return pd.DataFrame({"seconds": [seconds], "megabytes": [megabytes]}, ["joint epoch"])


def _create_empty_directory(name: str) -> Path:
    shutil.rmtree(directory := WORK_DIRECTORY / f"scale-{name}", ignore_errors=True)
    directory.mkdir(parents=True)
    return directory


def _write_sense_table(directory: Path, senses: list[gogi.Sense], parents: dict[str, str], scale_factor: int) -> None:
    """Each copy has its own headwords. Otherwise a word would have ten times the senses and examples, for `wsd`."""
    rows = []
    for copy_index, prefix in enumerate(_HEADWORD_PREFIXES[:scale_factor]):
        for sense in senses:
            headword, parent = sense.headword and prefix + sense.headword, parents.get(sense.sense_id)
            definition = sense.definition.replace(sense.headword, headword)
            rows.append((f"{sense.sense_id}{copy_index}", headword, definition, parent and f"{parent}{copy_index}"))
    pd.DataFrame(rows, columns=["sense_id", "headword", "definition", "parent_id"]).to_parquet(
        directory / "senses.parquet"
    )


def _time_workflow(directory: Path, config: dict[str, Any], *targets: str) -> pd.DataFrame:
    (directory / "config.yaml").write_text(json.dumps(config))
    command = [sys.executable, "-m", "snakemake", *targets, "-s", WORKFLOW_ROOT / "Snakefile", "--cores", "all"]
    subprocess.run(command, cwd=directory, check=True, stdout=sys.stderr)
    jobs = []
    for file in (timings_directory := directory / "results" / "timings").rglob("*.tsv"):
        parts = file.relative_to(timings_directory).with_suffix("").parts
        jobs.append(
            pd.read_csv(file, sep="\t").assign(
                stage="/".join(parts) if parts[0] in ("pretrain", "extend") else parts[0]
            )
        )
    return pd.concat(jobs).groupby("stage").agg(seconds=("s", "sum"), megabytes=("max_rss", "max"))


if __name__ == "__main__":
    main()
