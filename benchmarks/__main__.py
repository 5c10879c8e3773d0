"""Time each stage against its peer implementation, and write results/benchmarks.parquet."""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.cases import autoextend, conve, corpus, joint, placement, pretraining, transformer, wsd
from benchmarks.measure import run_comparison
from gogi.io.formats import read_table, write_table

CASES = {
    "joint": joint.benchmark_joint,
    "joint-to-quality": joint.benchmark_joint_to_quality,
    "init": conve.benchmark_init,
    "ranking": conve.benchmark_ranking,
    "glove": pretraining.benchmark_glove,
    "fasttext": pretraining.benchmark_fasttext,
    "autoextend": autoextend.benchmark_autoextend,
    "corpus": corpus.benchmark_corpus,
    "transformer": transformer.benchmark_transformer,
    "wsd": wsd.benchmark_wsd,
    "placement": placement.benchmark_placement,
}
COLUMNS = ["case", "peer", "size", "ratio", "seconds", "peer_seconds", "threads"]
COLUMNS += ["measure", "quality", "peer_quality", "equal_quality", "skipped"]
RESULTS_PATH = Path("results/benchmarks.parquet")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--cases",
        nargs="+",
        choices=CASES,
        default=list(CASES),
        help="the cases to run; the saved rows of other cases are retained",
    )
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    rows = read_table(RESULTS_PATH).to_dict("records") if RESULTS_PATH.exists() else []
    for case in arguments.cases:
        rows = [row for row in rows if row["case"] != case]
        rows += [run_comparison(case, comparison, arguments.repeats) for comparison in CASES[case]()]
        write_table(RESULTS_PATH, pd.DataFrame(rows, columns=COLUMNS))
    print(
        read_table(RESULTS_PATH)[[*COLUMNS[:4], *COLUMNS[-2:]]]
        .round({"ratio": 1})
        .astype(object)
        .fillna("")
        .to_string(index=False)
    )


if __name__ == "__main__":
    main()
