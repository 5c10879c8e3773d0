"""`gogi export`."""

from pathlib import Path
from typing import Annotated

import typer

from gogi.cli.options import RESULTS_DIRECTORY, ConfigFileOption, ModelOption, ResultsOption, load_selected_model
from gogi.cli.output import print_notice
from gogi.pipeline.output_guard import check_output_path


def export_sense_vectors(
    output_directory: Annotated[Path, typer.Argument(metavar="DIR", help="The output directory.")],
    model_directory: ModelOption = None,
    config_file: ConfigFileOption = None,
    results: ResultsOption = RESULTS_DIRECTORY,
) -> None:
    """Write a model's vector of every sense.

    The files are DIR/senses.parquet and, in word2vec format, DIR/senses.bin.
    """
    from gogi.cache.run_manifest import is_current, require_current
    from gogi.inference.export import export_embeddings

    for name in ("senses.parquet", "senses.bin"):
        check_output_path(output_directory / name, results, must_be_new=True)
    model = load_selected_model(model_directory, results, config_file)
    require_current(results, "dictionary/senses.parquet")
    manifest, results_root = model.directory.resolve() / "model.json", results.resolve()
    if manifest.is_relative_to(results_root) and not is_current(results_root, str(manifest.relative_to(results_root))):
        print_notice(f"{model.directory} is from an earlier run than the dictionary it encodes")
    export_embeddings(model, results / "dictionary" / "senses.parquet", output_directory)
