"""Count the words of each setting that have a vector."""

from pathlib import Path

import pandas as pd

from gogi.embeddings.coverage import build_coverage_rows
from gogi.io.formats import write_table
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage


def main(vocabularies: dict[str, Path], vectors: dict[str, Path], coverage: Output[Path]) -> None:
    write_table(coverage, pd.DataFrame(build_coverage_rows(vocabularies, vectors)))


if __name__ == "__main__":
    run_stage(main)
