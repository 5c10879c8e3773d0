"""Predict a data set's scores with `combined`, from one or several sets of vectors."""

from pathlib import Path

from gogi.pipeline.arguments import EncoderManifest, Input, Output
from gogi.pipeline.stage import run_stage
from gogi.pipeline.tokenizer_argument import TokenizerArgument


def main(
    pairs: Input[Path],
    lexicon: Input[Path],
    vectors: Input[list[Path]],
    senses: Input[list[Path]],
    tokenizer: TokenizerArgument,
    encoder: Input[EncoderManifest[Path | None]],
    transformer_name: list[str],
    seed: int,
    predictions: Output[Path],
    model: Output[Path],
    device: str = "cpu",
    threads: int = 1,
) -> None:
    from gogi.embeddings.transformer.cached_encoder import load_run_transformer
    from gogi.tasks.similarity.combined_model import score_combined

    transformer = load_run_transformer(encoder, transformer_name, device)
    score_combined(pairs, lexicon, vectors, senses, tokenizer, transformer, seed, predictions, model)


if __name__ == "__main__":
    run_stage(main, cache_name="score_combined")
