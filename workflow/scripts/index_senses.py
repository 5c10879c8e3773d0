"""List the run's sense vectors, each with its language and lexicon, and its `combined` models, for `gogi similar`."""

from pathlib import Path

from gogi.io.formats import read_metadata, write_table
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(lexicons: dict[str, Path], combined_models: Input[list[Path]], index: Output[Path]) -> None:
    languages = [read_metadata(path)["language"] for path in lexicons.values()]
    relative_paths = [str(path.relative_to(index.parents[1])) for path in lexicons.values()]
    columns = {"vectors": list(lexicons), "language": languages, "lexicon": relative_paths}
    write_table(index, columns, combined=[str(path.relative_to(index.parents[1])) for path in combined_models])


if __name__ == "__main__":
    run_stage(main)
