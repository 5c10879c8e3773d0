"""Make each model directory self-contained, and copy the best one."""

from pathlib import Path

from gogi.config.model import Config
from gogi.inference.model_completion import complete_model_directories
from gogi.io.formats import read_metadata
from gogi.models.model_files import ModelFiles
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(
    scores: Input[Path],
    recommendation: Input[Path],
    senses: Input[Path],
    unsampled_senses: Input[Path],
    sources: Input[Path],
    models: tuple[ModelFiles, ...],
    common_ranks: dict[str, Path],
    config: Config,
    best_manifest: Output[Path],
) -> list[Path]:
    usable_settings = read_metadata(recommendation)["usable_settings"]["hierarchy"]
    return complete_model_directories(
        models, usable_settings, scores, senses, unsampled_senses, sources, config, common_ranks, best_manifest.parent
    )


if __name__ == "__main__":
    run_stage(main)
