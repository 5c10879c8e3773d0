"""A MediaWiki dump to tokens, against gensim's WikiCorpus with the same tokenizer."""

import bz2
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.inputs import THREAD_COUNT, WORK_DIRECTORY
from benchmarks.measure import Comparison, Contender, Skipped
from gogi.installation import WORKFLOW_ROOT

_PEER_SCRIPT = """
import multiprocessing
import sys
from gensim.corpora import WikiCorpus
from gogi.config.model import TokenizerConfig
from gogi.text.tokenizers import load_tokenizer

def tokenize(text, *_):
    return [token for line in text.split("\\n") for token in load_tokenizer(TokenizerConfig())(line)]

multiprocessing.set_start_method("fork")  # WikiCorpus passes a generator to a process
dump = WikiCorpus(sys.argv[1], int(sys.argv[3]), dictionary={}, tokenizer_func=tokenize, article_min_tokens=0)
with open(sys.argv[2], "w", encoding="utf-8") as file:
    file.writelines(" ".join(tokens) + "\\n" for tokens in dump.get_texts())
"""
_SMALL_BYTES, _LARGE_BYTES = 10**7, 10**8


def benchmark_corpus() -> Iterator[Comparison | Skipped]:
    """Yield a comparison for each of two sizes of the dump that the environment variable DUMP names."""
    if not (dump := Path(os.environ.get("DUMP", ""))).is_file():
        yield Skipped("gensim WikiCorpus", "DUMP names no .xml.bz2 dump of Japanese Wikipedia")
        return
    yield from (
        _build_comparison(_resize_dump(dump, size), f"{size // 10**6} MB of XML")
        for size in (_SMALL_BYTES, _LARGE_BYTES)
    )


def _resize_dump(dump: Path, byte_count: int) -> Path:
    """Return the path of a dump of about `byte_count` bytes: the first pages of `dump`, repeated if necessary."""
    with bz2.open(dump) as file:
        header, page_tag, remainder = file.read(byte_count).partition(b"<page>")
    pages = page_tag + b"".join(remainder.rpartition(b"</page>")[:2])
    WORK_DIRECTORY.mkdir(parents=True, exist_ok=True)
    resized_path = WORK_DIRECTORY / f"dump-{byte_count}.xml.bz2"
    resized_path.write_bytes(
        bz2.compress(header) + bz2.compress(pages) * (byte_count // len(pages)) + bz2.compress(b"</mediawiki>")
    )
    return resized_path


def _build_comparison(dump: Path, size: str) -> Comparison:
    shards = [WORK_DIRECTORY / f"shard-{index}" for index in range(THREAD_COUNT)]

    def run_script(name: str, *arguments: object) -> None:
        command = [sys.executable, WORKFLOW_ROOT / "workflow" / "scripts" / f"{name}.py", *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True)

    def tokenize_shard(shard: Path) -> Path:
        tokens, words = shard.with_suffix(".txt"), shard.with_suffix(".parquet")
        run_script(
            "tokenize_shard", "--shard", shard, "--tokenizer", json.dumps({}), "--tokens", tokens, "--words", words
        )
        return tokens

    def run_gogi(run_index: int) -> list[Path]:
        run_script("cut_corpus", "--corpus", dump, "--language", "ja", "--shards", *shards)
        with ThreadPoolExecutor(THREAD_COUNT) as pool:
            return list(pool.map(tokenize_shard, shards))

    def run_peer(run_index: int) -> list[Path]:
        subprocess.run(
            [sys.executable, "-c", _PEER_SCRIPT, dump, WORK_DIRECTORY / "peer.txt", str(THREAD_COUNT)], check=True
        )
        return [WORK_DIRECTORY / "peer.txt"]

    def count_sentences(files: list[Path]) -> float:
        """The quality is this count as a fraction of the peer's, which also retains captions and tables."""
        return sum(len(re.findall("[ぁ-ん] 。", file.read_text("utf-8"))) for file in files)

    peer_sentence_count = count_sentences(run_peer(0))
    gogi_contender, peer_contender = (
        Contender(run_function, lambda files: count_sentences(files) / peer_sentence_count)
        for run_function in (run_gogi, run_peer)
    )
    return Comparison("gensim WikiCorpus", size, THREAD_COUNT, "sentences kept", 0.03, gogi_contender, peer_contender)
