"""The benchmarks' inputs, which the workflow builds from the default data."""

import json
import subprocess
import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from gogi.config.model import TokenizerConfig
from gogi.installation import WORKFLOW_ROOT
from gogi.text.corpus import merge_word_counts, write_tokens
from gogi.text.default_corpus import read_default_corpus

WORK_DIRECTORY = Path("results/bench").absolute()
THREAD_COUNT = 2
_CONFIGS = {
    "default": {},
    "verbs": {"dictionary": {"graph": ["verb"]}},
    "english": {
        "dictionary": {"language": "en"},
        "vectors": {"run": ["fasttext"], "fasttext": {"min_n": 3, "max_n": 6}},
    },
}


def build_targets(*targets: str, graph: str = "default", is_leak_free: bool = False) -> list[Path]:
    """Build `targets` (relative to results/) for the dictionary subset `graph`, and return their paths."""
    (directory := WORK_DIRECTORY / (graph + "-leak-free" * is_leak_free)).mkdir(parents=True, exist_ok=True)
    hierarchy = {"splits": ["edge"], "headwords_in_text": True} if is_leak_free else {}
    config = _CONFIGS[graph] | {"cleaning": {"run": ["A"]}, "hierarchy": hierarchy}
    (directory / "config.yaml").write_text(json.dumps(config))
    paths = [f"results/{target}" for target in targets]
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *paths,
        "-s",
        WORKFLOW_ROOT / "Snakefile",
        "--cores",
        "all",
        "--quiet",
        "all",
    ]
    subprocess.run(command, cwd=directory, check=True)
    return [directory / path for path in paths]


def build_triples(graph: str) -> Path:
    """Return the path of the triples of the dictionary subset `graph`, building them if necessary."""
    return build_targets("graphs/whole/triple/triples.parquet", graph=graph)[0]


@dataclass(frozen=True)
class Corpus:
    tokens_path: Path
    word_counts_path: Path
    size: str


def sample_corpus(stride: int) -> Corpus:
    """Return every `stride`-th line of WordNet's English text, tokenized. The similarity data sets are English."""
    WORK_DIRECTORY.mkdir(parents=True, exist_ok=True)
    tokens_path, word_counts_path = WORK_DIRECTORY / f"corpus-{stride}.txt", WORK_DIRECTORY / f"corpus-{stride}.parquet"
    if not word_counts_path.exists():
        lines = (line.lower() for line in islice(read_default_corpus("en", None), 0, None, stride))
        write_tokens(
            lines,
            TokenizerConfig(name="nltk"),
            tokens_path,
            shard_counts_path := word_counts_path.with_suffix(".shard"),
        )
        merge_word_counts([shard_counts_path], word_counts_path)
    return Corpus(tokens_path, word_counts_path, f"{len(tokens_path.read_text('utf-8').split()) / 1e6:.1f} M tokens")
