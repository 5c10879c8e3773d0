"""Rank the common clean queries of a setting and its base among their common candidates."""

from pathlib import Path

from gogi.models.model_files import ModelFiles
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage


def main(pairs: tuple[tuple[ModelFiles, ModelFiles], ...], ranks: Output[Path]) -> None:
    from gogi.io.formats import write_table

    triple_paths = {(base.triples, setting.triples) for base, setting in pairs}
    if all(base.read_bytes() == setting.read_bytes() for base, setting in triple_paths):
        write_table(ranks, {})  # the ranks from training are comparable already
        return
    from gogi.tasks.hierarchy.reranking import rerank_models

    write_table(ranks, rerank_models(pairs))


if __name__ == "__main__":
    run_stage(main, cache_name="rerank")
