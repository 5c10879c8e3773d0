"""Write the selected setting's `wsd` model as a self-contained directory."""

from pathlib import Path

from gogi.embeddings.transformer.source import read_encoder_manifest
from gogi.evaluation.conclusions import read_task_setting
from gogi.inference.wsd_completion import complete_wsd_directory
from gogi.inference.wsd_directory import TransformerRecord
from gogi.io.atomic import copy_file
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(
    recommendation: Input[Path],
    inventory: Input[Path],
    vectors: Input[Path],
    sources: Input[Path],
    encoder: Input[Path | None],
    weights: dict[str, Path],
    cleaned_senses: dict[str, Path],
    labels: dict[str, str | int],
    transformer_name: list[str],
    manifest: Output[Path],
    source_texts: Output[Path],
) -> None:
    setting = read_task_setting(recommendation, "wsd")
    record = None
    if encoder:
        source = read_encoder_manifest(encoder)
        record = TransformerRecord(name=transformer_name[0], revision=source.revision, digest=source.digest)
    copy_file(sources, source_texts)
    inputs = weights[setting], inventory, cleaned_senses[setting], vectors
    complete_wsd_directory(*inputs, {"setting": setting} | labels, record, manifest.parent)


if __name__ == "__main__":
    run_stage(main)
