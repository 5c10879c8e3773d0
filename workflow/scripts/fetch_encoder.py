"""Download the pretrained transformer if it is on the Hugging Face Hub, and record its revision and digest."""

from pathlib import Path

from gogi.embeddings.transformer.source import resolve_encoder
from gogi.io.atomic import atomic_write
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage


def main(name: str, manifest: Output[Path]) -> None:
    source = resolve_encoder(name)
    with atomic_write(manifest) as temporary_path:
        temporary_path.write_text(source.model_dump_json(indent=1), "utf-8")


if __name__ == "__main__":
    run_stage(main)
