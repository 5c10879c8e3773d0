"""Train ConvE on the triples alone, and rank the validation and test queries."""

from pathlib import Path
from typing import Any

from gogi.config.model import HierarchyConfig
from gogi.pipeline.arguments import Input, Output, Wildcard
from gogi.pipeline.stage import run_stage


def main(
    triples: Input[Path],
    config: dict[str, Any],
    seed: Wildcard[int],
    outputs: Output[list[Path]],
    device: str = "auto",
    threads: int = 1,
) -> None:
    from gogi.tasks.hierarchy.train_init import train_init

    train_init(triples, HierarchyConfig(**config), seed, device, outputs[0].parent)


if __name__ == "__main__":
    run_stage(main, cache_name="train_init")
