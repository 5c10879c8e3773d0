"""Make results/model the reranker's self-contained directory."""

from pathlib import Path

from gogi.config.model import Config
from gogi.inference.reranker_completion import complete_reranker_directory
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.placement.selection import read_selection


def main(
    selection: Input[Path],
    weights: Input[Path],
    candidates: Input[Path],
    senses: Input[Path],
    unsampled_senses: Input[Path],
    sources: Input[Path],
    encoder_model: Input[Path | None],
    config: Config,
    manifest: Output[Path],
) -> list[Path]:
    return complete_reranker_directory(
        read_selection(selection),
        weights,
        candidates,
        senses,
        unsampled_senses,
        sources,
        bool(encoder_model),
        config,
        manifest.parent,
    )


if __name__ == "__main__":
    run_stage(main)
