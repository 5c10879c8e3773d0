"""Record the hash of each input of the run."""

from pathlib import Path

from gogi.io.formats import write_table
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.input_table import build_input_columns
from gogi.pipeline.stage import run_stage
from gogi.pipeline.user_inputs import InputIdentity


def main(
    package_markers: Input[list[Path]], identities: dict[str, InputIdentity], datasets: list[str], table: Output[Path]
) -> None:
    write_table(table, build_input_columns(identities, package_markers, datasets))


if __name__ == "__main__":
    run_stage(main)
